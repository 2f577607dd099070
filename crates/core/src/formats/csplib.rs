//! The instance files of CSPLib problems 079 (completion, excluded diagonals) and 080 (blocked).

use std::fmt;

use super::text::Text;
use crate::board::{Problem, Square};
use crate::error::{Error, Result};
use crate::sys::wording::{counted, excerpt, joined};

/// The most squares that the excluded diagonals may cover. A limit is needed because each of those squares is
/// stored.
const MAX_BLOCKED_BY_DIAGONALS: usize = 1 << 24;

/// The two CSPLib problems count rows and columns differently: the list `blocks` from 1, and the list `init`
/// (the pre-placed queens) from 0.
const BLOCKS_ORIGIN: usize = 1;
const INIT_ORIGIN: usize = 0;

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
pub(super) fn starts_statement(line: &str) -> bool {
    let mut tokens = tokens(line).map(str::to_lowercase);
    match (tokens.next().as_deref(), tokens.next().as_deref()) {
        (Some("letting"), Some(_)) => true,
        (Some(name), Some("=")) => NAMES.contains(&name),
        _ => false,
    }
}

/// Whether `text` is a CSPLib instance. A line `n = 8` alone could be the title of a grid, so there must be
/// another kind of statement, or one that starts with `letting`.
pub(super) fn recognizes(text: &Text) -> bool {
    let only_sets_n =
        |line: &str| tokens(line).next().is_some_and(|name| name.eq_ignore_ascii_case("n"));
    text.lines().any(|line| starts_statement(line) && !only_sets_n(line))
}

#[derive(Clone, Copy)]
struct Number<'a> {
    value: usize,
    /// The number as a slice of the text, so that an error can name its line and column.
    place: &'a str,
}

type Pairs<'a> = Vec<[Number<'a>; 2]>;

/// The value of each name that the file gives.
#[derive(Default)]
struct Statements<'a> {
    n: Option<Number<'a>>,
    numdiags: Option<Number<'a>>,
    blocks: Option<Pairs<'a>>,
    init: Option<Pairs<'a>>,
    diags: Option<Pairs<'a>>,
}

struct Parser<'a, I: Iterator<Item = &'a str>> {
    text: &'a Text,
    tokens: std::iter::Peekable<I>,
}

impl<'a, I: Iterator<Item = &'a str>> Parser<'a, I> {
    fn unexpected(&mut self, expected: &str) -> Error {
        let (place, found) = match self.tokens.peek() {
            Some(&token) => (token, excerpt(token)),
            None => (self.text.end(), "the end of the file".into()),
        };
        self.text.error_at(place, format_args!("expected {expected}, found {found}"))
    }

    fn accept(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| token.eq_ignore_ascii_case(word)).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(&format!("{word:?}"))) }
    }

    fn number(&mut self) -> Result<Number<'a>> {
        if let Some(&place) = self.tokens.peek()
            && let Ok(value) = place.parse::<u32>()
        {
            self.tokens.next();
            return Ok(Number { value: value as usize, place });
        }
        Err(self.unexpected("a whole number below 4294967296"))
    }

    fn statements(&mut self) -> Result<Statements<'a>> {
        let mut found = Statements::default();
        while self.tokens.peek().is_some() {
            self.accept("letting");
            let place = self.tokens.peek().copied().unwrap_or(self.text.end());
            let Some(name) = NAMES.into_iter().find(|name| self.accept(name)) else {
                return Err(self.unexpected("n, blocks, init, numdiags or diags"));
            };
            if !self.accept("be") {
                self.expect("=")?;
            }
            let repeated = match name {
                "n" => found.n.replace(self.number()?).is_some(),
                "numdiags" => found.numdiags.replace(self.number()?).is_some(),
                "blocks" => found.blocks.replace(self.pairs()?).is_some(),
                "init" => found.init.replace(self.pairs()?).is_some(),
                _ => found.diags.replace(self.pairs()?).is_some(),
            };
            if repeated {
                return Err(self.text.error_at(place, format_args!("{place} is given twice")));
            }
        }
        Ok(found)
    }

    fn pairs(&mut self) -> Result<Pairs<'a>> {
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
    let Statements { n, numdiags, blocks, init, diags } = parser.statements()?;

    let size = n.ok_or_else(|| text.error("expected a line such as `letting n = 8`"))?.value;
    if blocks.is_none() && init.is_none() && diags.is_none() {
        return Err(parser.unexpected("a list of `blocks`, `init` or `diags`"));
    }
    if diags.is_none() && diagonals.is_some() {
        return Err(no_diagonals_error(text));
    }
    let diags = diags.unwrap_or_default();
    let listed = diags.len();
    if let Some(Number { value, place }) = numdiags
        && value != listed
    {
        let listed = counted(listed, "diagonal");
        let message = format!("numdiags is {value}, but the file lists {listed}");
        return Err(text.error_at(place, message));
    }
    let taken = diagonals.unwrap_or(listed);
    if taken > listed {
        let message = format!("--diagonals is {taken}, but the file lists only {listed}");
        return Err(text.error(message));
    }
    Problem::open(size)
        .with_blocked(squares(text, &blocks.unwrap_or_default(), size, BLOCKS_ORIGIN)?)?
        .with_blocked(diagonal_squares(text, &diags, taken, size)?)?
        .with_queens(squares(text, &init.unwrap_or_default(), size, INIT_ORIGIN)?)
}

pub(super) fn write(problem: &Problem, out: &mut impl fmt::Write) -> fmt::Result {
    let pairs = |squares: &[Square], origin: usize| {
        let pair =
            |square: &Square| format!("[{},{}]", square.row() + origin, square.column() + origin);
        joined(squares.iter().map(pair), ", ")
    };
    writeln!(out, "letting n = {}", problem.size())?;
    writeln!(out, "letting blocks = [{}]", pairs(problem.blocked(), BLOCKS_ORIGIN))?;
    if !problem.queens().is_empty() {
        writeln!(out, "letting init = [{}]", pairs(problem.queens(), INIT_ORIGIN))?;
    }
    Ok(())
}

pub(super) fn no_diagonals_error(text: &Text) -> Error {
    text.error("--diagonals needs a CSPLib file with a list of `diags`")
}

fn squares(
    text: &Text,
    pairs: &[[Number<'_>; 2]],
    size: usize,
    origin: usize,
) -> Result<Vec<Square>> {
    let index = |Number { value, place }: Number<'_>| {
        if value >= origin && value - origin < size {
            return Ok(value - origin);
        }
        let message =
            format!("{value} is off the {size}x{size} board; this list counts from {origin}");
        Err(text.error_at(place, message))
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
    for (index, &[diagonal, direction]) in diagonals.iter().enumerate() {
        let number = diagonal.value;
        let kind = direction.value;
        if number + 1 >= 2 * size {
            let message = format!("the {size}x{size} board has no diagonal {number}");
            return Err(text.error_at(diagonal.place, message));
        }
        if kind > 1 {
            let message = format!("expected the direction 0 or 1, found {kind}");
            return Err(text.error_at(direction.place, message));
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
