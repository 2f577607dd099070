//! The instance files of CSPLib problems 079 (completion, excluded diagonals) and 080 (blocked).

use super::not_a_family;
use super::text::{Text, excerpt};
use crate::{Error, Problem, Result, Square};

/// Excluded diagonals are stored square by square, so their total length is bounded.
const MAX_BLOCKED_BY_DIAGONALS: usize = 1 << 24;

const NAMES: [&str; 5] = ["n", "numdiags", "blocks", "init", "diags"];

/// The words, numbers and punctuation of `text`, without comments.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let mut rest = line.split('$').next().unwrap_or_default();
        std::iter::from_fn(move || {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            let word_length =
                rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(word_length.max(first.len_utf8()));
            Some(token)
        })
    })
}

/// Whether `line` starts a statement such as `letting n = 8` or `diags = [`.
fn starts_statement(line: &str) -> bool {
    let mut tokens = tokens(line).map(str::to_lowercase);
    match (tokens.next().as_deref(), tokens.next().as_deref()) {
        (Some("letting"), Some(_)) => true,
        (Some(name), Some("=")) => NAMES.contains(&name),
        _ => false,
    }
}

/// `n = 8` alone could be the title of a grid, so it takes a second sign.
pub(super) fn recognizes(text: &Text) -> bool {
    let statements = text.lines().filter(|line| starts_statement(line));
    statements
        .map(|line| line.trim_start())
        .any(|line| !line.starts_with(['n', 'N']) || line.to_lowercase().starts_with("numdiags"))
}

/// A number, and where it stands.
type Number<'a> = (usize, &'a str);

struct Parser<'a, I: Iterator<Item = &'a str>> {
    text: &'a Text,
    tokens: std::iter::Peekable<I>,
}

impl<'a, I: Iterator<Item = &'a str>> Parser<'a, I> {
    fn unexpected(&mut self, expected: &str) -> Error {
        match self.tokens.peek() {
            Some(token) => self
                .text
                .error_at(token, format_args!("expected {expected}, found {}", excerpt(token))),
            None => self.text.error_at(
                self.text.end(),
                format_args!("expected {expected}, found the end of the file"),
            ),
        }
    }

    fn accept(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| token.eq_ignore_ascii_case(word)).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(&format!("{word:?}"))) }
    }

    fn number(&mut self) -> Result<Number<'a>> {
        let number = self.tokens.peek().and_then(|token| token.parse::<u32>().ok());
        let place = number.and_then(|_| self.tokens.next());
        number
            .zip(place)
            .map(|(number, place)| (number as usize, place))
            .ok_or_else(|| self.unexpected("a whole number below 4294967296"))
    }

    fn pairs(&mut self) -> Result<Vec<[Number<'a>; 2]>> {
        let mut pairs = Vec::new();
        self.expect("[")?;
        while !self.accept("]") {
            self.expect("[")?;
            let first = self.number()?;
            self.expect(",")?;
            pairs.push([first, self.number()?]);
            self.expect("]")?;
            if !self.accept(",") && self.tokens.peek() != Some(&"]") {
                return Err(self.unexpected("\",\" or \"]\""));
            }
        }
        Ok(pairs)
    }
}

pub(super) fn read(text: &Text, diagonals: Option<usize>) -> Result<Problem> {
    // A title, or a line such as `language Essence 1.3`, may come first.
    let titles = text.lines().take_while(|line| !starts_statement(line));
    let start: usize = titles.map(|line| line.len() + 1).sum();
    let mut parser = Parser { text, tokens: tokens(&text.content()[start..]).peekable() };
    let (mut numbers, mut lists) = ([None; 2], [const { None }; 3]);
    while parser.tokens.peek().is_some() {
        parser.accept("letting");
        let place = parser.tokens.peek().copied().unwrap_or(text.end());
        let Some(index) = NAMES.iter().position(|name| parser.accept(name)) else {
            return Err(parser.unexpected("n, blocks, init, numdiags or diags"));
        };
        if !parser.accept("be") {
            parser.expect("=")?;
        }
        let repeated = match numbers.get_mut(index) {
            Some(number) => number.replace(parser.number()?).is_some(),
            None => lists[index - 2].replace(parser.pairs()?).is_some(),
        };
        if repeated {
            return Err(text.error_at(place, format_args!("{place} is given twice")));
        }
    }

    let ([size, stated_diagonals], [blocks, init, family]) = (numbers, lists);
    let (size, _) = size.ok_or_else(|| text.error("expected a line such as `letting n = 8`"))?;
    if blocks.is_none() && init.is_none() && family.is_none() {
        return Err(text.error_at(
            text.end(),
            "expected a list of `blocks`, `init` or `diags`, found the end of the file",
        ));
    }
    let listed = family.as_ref().map_or(0, Vec::len);
    if let Some((stated, place)) = stated_diagonals.filter(|(stated, _)| *stated != listed) {
        return Err(text.error_at(
            place,
            format_args!("numdiags is {stated}, but {listed} diagonals are listed"),
        ));
    }
    let mut blocked = squares(text, &blocks.unwrap_or_default(), size, 1)?;
    match (family, diagonals.unwrap_or(listed)) {
        (None, _) if diagonals.is_some() => return Err(not_a_family(text)),
        (_, taken) if taken > listed => {
            return Err(
                text.error(format_args!("--diagonals is {taken}, but only {listed} are listed"))
            );
        }
        (family, taken) => {
            blocked.extend(diagonal_squares(text, &family.unwrap_or_default(), taken, size)?)
        }
    }
    Problem::open(size).with_blocked(blocked)?.with_queens(squares(
        text,
        &init.unwrap_or_default(),
        size,
        0,
    )?)
}

fn squares(
    text: &Text,
    pairs: &[[Number<'_>; 2]],
    size: usize,
    origin: usize,
) -> Result<Vec<Square>> {
    let index = |(number, place): Number<'_>| {
        let off_board = || {
            text.error_at(
                place,
                format_args!(
                    "{number} is off the {size}x{size} board; this list counts from {origin}"
                ),
            )
        };
        number.checked_sub(origin).filter(|&index| index < size).ok_or_else(off_board)
    };
    pairs.iter().map(|&[row, column]| Ok(Square::new(index(row)?, index(column)?))).collect()
}

/// The squares of the first `taken` of `diagonals`. All of them must be well formed.
fn diagonal_squares(
    text: &Text,
    diagonals: &[[Number<'_>; 2]],
    taken: usize,
    size: usize,
) -> Result<Vec<Square>> {
    if taken.saturating_mul(size) > MAX_BLOCKED_BY_DIAGONALS {
        return Err(text.error(format_args!("{taken} diagonals of size {size} could block more than the limit of {MAX_BLOCKED_BY_DIAGONALS} squares")));
    }
    let mut squares = Vec::new();
    for (index, &[(number, number_place), (kind, kind_place)]) in diagonals.iter().enumerate() {
        if number + 1 >= 2 * size {
            return Err(text.error_at(
                number_place,
                format_args!("the {size}x{size} board has no diagonal {number}"),
            ));
        }
        if kind > 1 {
            return Err(text.error_at(
                kind_place,
                format_args!("expected the direction 0 or 1, found {kind}"),
            ));
        }
        if index < taken {
            let rows = number.saturating_sub(size - 1)..=number.min(size - 1);
            squares.extend(rows.map(|row| {
                Square::new(row, if kind == 1 { number - row } else { row + size - 1 - number })
            }));
        }
    }
    Ok(squares)
}
