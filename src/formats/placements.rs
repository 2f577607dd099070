//! Reading solutions: any style that `list` writes, and matrices of `.`/`Q` or 0/1.

use serde::Deserialize;

use super::grid::{Alphabet, Mark, filled_lines, is_caption, symbols};
use super::text::Text;
use crate::board::{Solution, Square, Violation};
use crate::error::Result;
use crate::sys::wording::excerpt;

const DRAWING: Alphabet = Alphabet {
    symbols: &[
        ("._-", Mark::Free),
        ("xX#", Mark::Blocked),
        ("Qq♛♕Ww", Mark::Queen),
        ("Bb", Mark::BlackQueen),
    ],
    expected: "one of . _ - x # (no queen), Q (queen), or W and B (two colors)",
};
const MATRIX: Alphabet = Alphabet {
    symbols: &[("0", Mark::Free), ("1", Mark::Queen)],
    expected: "0 (no queen) or 1 (queen)",
};

/// Queens as a file gives them, right or wrong.
pub(crate) struct Placement {
    /// Where it starts.
    pub line: usize,
    /// The side of its drawing, or else its number of white queens.
    pub size: usize,
    /// By color.
    pub queens: Vec<Vec<Square>>,
}

#[derive(Default)]
pub(crate) struct Placements {
    pub all: Vec<Placement>,
    /// Whether the numbers were read as counting from 1.
    pub one_based: bool,
    /// Whether the file says `no solution`.
    pub says_none: bool,
    /// Whether a drawing has blocked squares.
    pub shows_blocked: bool,
    /// The lines of text that were passed over, such as `Solution 1:`.
    pub captions: usize,
}

impl Placement {
    fn of_columns(line: usize, by_color: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let squares =
            |columns: Vec<usize>| columns.into_iter().enumerate().map(Square::from).collect();
        Self::of_squares(line, by_color.into_iter().map(squares).collect())
    }

    fn of_squares(line: usize, queens: Vec<Vec<Square>>) -> Self {
        Self { line, size: queens[0].len(), queens }
    }

    /// The column of each row, if each of `size` rows has exactly one queen of each color.
    pub fn to_solution(&self, size: usize) -> Result<Solution, Violation> {
        let mut sequence = Vec::new();
        for queens in &self.queens {
            let mut columns = vec![None; queens.len()];
            for &queen in queens {
                match columns.get_mut(queen.row()).and_then(|column| column.replace(queen.column()))
                {
                    Some(other) => {
                        return Err(Violation::Attack(Square::new(queen.row(), other), queen));
                    }
                    None if queens.len() == size && queen.row() >= size => {
                        return Err(Violation::OffBoard(queen));
                    }
                    None => {}
                }
            }
            if queens.len() != size {
                return Err(Violation::Queens(queens.len()));
            }
            sequence.extend(columns.into_iter().flatten());
        }
        Ok(Solution::from_sequence(sequence, self.queens.len()))
    }
}

/// Numbers count from 1 if `one_based` is set, or if none is 0 and one is too large otherwise.
pub(crate) fn read(text: &Text, one_based: bool) -> Result<Placements> {
    let mut found = Placements::default();
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| symbols(line).next().is_some())
    {
        if line.trim().eq_ignore_ascii_case("no solution") {
            found.says_none = true;
        } else if is_caption(line) && !line.trim_start().starts_with('{') {
            found.captions += 1;
        } else {
            lines.push((number, line));
        }
    }
    let Some(&(_, first)) = lines.first() else {
        return match filled_lines(text).next() {
            Some(line) if !found.says_none => {
                Err(text
                    .error_at(line, format_args!("expected a placement, found {}", excerpt(line))))
            }
            _ => Ok(found),
        };
    };

    let width = symbols(first).count();
    // As columns, only the boards of size 1 and 2 could do with 0 and 1 alone.
    let is_matrix = width > 1
        && lines.iter().all(|(_, line)| MATRIX.fits(line))
        && (width > 2 && lines.len() > 1 || lines.len() % width == 0);
    if is_matrix || !first.contains(|c: char| c.is_ascii_digit()) {
        read_drawings(text, &lines, if is_matrix { &MATRIX } else { &DRAWING }, &mut found)?;
        return Ok(found);
    }

    let has_rows = first.contains('(');
    for &(number, line) in &lines {
        let malformed = |(place, expected): (&str, &str)| {
            text.error_at(place, format_args!("expected {expected}, found {}", excerpt(place)))
        };
        let colors: Vec<_> = line.splitn(2, '|').collect();
        found.all.push(if first.trim_start().starts_with('{') {
            read_json(text, number, line)?
        } else if has_rows {
            let squares = |part| {
                pairs(part)
                    .map(|pairs| pairs.into_iter().map(Square::from).collect())
                    .map_err(malformed)
            };
            Placement::of_squares(number, colors.into_iter().map(squares).collect::<Result<_>>()?)
        } else {
            Placement::of_columns(
                number,
                colors
                    .into_iter()
                    .map(|part| numbers(part).map_err(malformed))
                    .collect::<Result<Vec<_>>>()?,
            )
        });
    }

    let numbers = |placement: &Placement| -> Vec<usize> {
        placement
            .queens
            .iter()
            .flatten()
            .flat_map(|queen| [Some(queen.column()), has_rows.then_some(queen.row())])
            .flatten()
            .collect()
    };
    let with_zero = found.all.iter().find(|placement| numbers(placement).contains(&0));
    if let Some(placement) = with_zero.filter(|_| one_based) {
        let line = text.lines().nth(placement.line - 1).unwrap_or(first);
        return Err(
            text.error_at(line, "this has a 0, but --one-based says that numbers count from 1")
        );
    }
    found.one_based = one_based
        || with_zero.is_none()
            && found.all.iter().any(|placement| numbers(placement).contains(&placement.size));
    if found.one_based {
        for queen in found.all.iter_mut().flat_map(|placement| &mut placement.queens).flatten() {
            *queen = Square::new(queen.row() - usize::from(has_rows), queen.column() - 1);
        }
    }
    Ok(found)
}

fn read_drawings(
    text: &Text,
    lines: &[(usize, &str)],
    alphabet: &Alphabet,
    found: &mut Placements,
) -> Result<()> {
    let size = symbols(lines[0].1).count();
    for rows in lines.chunks(size) {
        let mut queens = vec![Vec::new(), Vec::new()];
        for (row, (_, line)) in rows.iter().enumerate() {
            alphabet.read_row(text, line, size, |column, cell| match cell {
                Mark::Free => {}
                Mark::Blocked => found.shows_blocked = true,
                Mark::Queen | Mark::BlackQueen => {
                    queens[usize::from(cell == Mark::BlackQueen)].push(Square::new(row, column))
                }
            })?;
        }
        if rows.len() < size {
            return Err(text.error_at(
                rows[0].1,
                format_args!("expected {size} rows in this board, found {}", rows.len()),
            ));
        }
        queens.pop_if(|black| black.is_empty());
        found.all.push(Placement { line: rows[0].0, size, queens });
    }
    Ok(())
}

fn read_json(text: &Text, number: usize, line: &str) -> Result<Placement> {
    #[derive(Deserialize)]
    struct Object {
        #[serde(alias = "white")]
        columns: Vec<u32>,
        black: Option<Vec<u32>>,
    }
    let object: Object = serde_json::from_str(line).map_err(|cause| {
        let place = line.get(cause.column().saturating_sub(1)..).unwrap_or(line);
        text.error_at(
            place,
            "expected one JSON object on the line, such as {\"columns\":[1,3,0,2]}",
        )
    })?;
    let by_color = std::iter::once(object.columns).chain(object.black);
    Ok(Placement::of_columns(
        number,
        by_color.map(|columns| columns.into_iter().map(|column| column as usize).collect()),
    ))
}

/// The place of a slip, and what was expected there.
type Slip<'a> = (&'a str, &'static str);

/// The numbers of a list such as `1 3 0 2` or `[1, 3, 0, 2]`.
fn numbers(list: &str) -> Result<Vec<usize>, Slip<'_>> {
    let inner = list.trim().trim_start_matches('[').trim_end_matches([']', ',']);
    super::grid::words(inner)
        .map(|word| {
            word.parse::<u32>().map(|number| number as usize).map_err(|_| (word, "a number"))
        })
        .collect()
}

/// The pairs of a list such as `(0,1) (1,3)` or `[(0, 1), (1, 3)]`.
pub(super) fn pairs(list: &str) -> Result<Vec<(usize, usize)>, Slip<'_>> {
    let is_filler = |c: char| " \t,;\"[]".contains(c);
    let pieces = list
        .trim_end_matches(is_filler)
        .split_inclusive(')')
        .map(|piece| piece.trim_start_matches(is_filler));
    pieces
        .map(|piece| {
            match piece
                .strip_prefix('(')
                .and_then(|rest| rest.strip_suffix(')'))
                .map(numbers)
                .transpose()?
                .as_deref()
            {
                Some(&[row, column]) => Ok((row, column)),
                _ => Err((piece, "a pair such as (0,1)")),
            }
        })
        .collect()
}
