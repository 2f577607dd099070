//! Reading a user's DIMACS formula, and working out which of its variables stands for which square.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use queenlab_core::board::{Problem, Square};
use queenlab_core::cnf::Literal;
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;

use super::unexpected;

/// More variables than this would not fit in a SAT solver's memory.
const MAX_VARIABLES: usize = 20_000_000;

pub(crate) struct Clause {
    /// The number of the line on which the clause starts.
    pub line: usize,
    pub literals: Vec<Literal>,
}

pub(crate) struct Cnf {
    pub variables: usize,
    pub clauses: Vec<Clause>,
    /// The variable (counted from 0) of each color and square, as the formula's `c var` lines declare it.
    named: HashMap<(usize, Square), usize>,
}

/// How a formula numbers the variables of the squares: row by row, column by column, or as
/// `per_row * row + per_column * column + first`, with rows and columns counted from 0.
#[derive(Clone, Copy)]
pub enum Numbering {
    Rows,
    Columns,
    Linear { per_row: i64, per_column: i64, first: i64 },
}

impl Numbering {
    /// The variable, counted from 1, for a queen of `color` on `square`.
    fn variable(self, size: usize, color: usize, square: Square) -> i64 {
        let [size, color, row, column] =
            [size, color, square.row(), square.column()].map(|number| number as i64);
        let within_its_color = match self {
            Self::Rows => size * row + column + 1,
            Self::Columns => row + size * column + 1,
            Self::Linear { per_row, per_column, first } => {
                per_row * row + per_column * column + first
            }
        };
        color * size * size + within_its_color
    }
}

impl FromStr for Numbering {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "");
        let malformed = || "expected rows, columns, or a sum such as 10*row+column+11".to_string();
        match text.as_str() {
            "rows" => return Ok(Self::Rows),
            "columns" => return Ok(Self::Columns),
            _ => {}
        }
        // These are the factor of the row, the factor of the column, and the constant term.
        let mut factors = [0i64; 3];
        for term in text.replace('-', "+-").split('+').filter(|term| !term.is_empty()) {
            let (index, factor) = match (term.strip_suffix("row"), term.strip_suffix("column")) {
                (Some(factor), _) => (0, factor),
                (_, Some(factor)) => (1, factor),
                _ => (2, term),
            };
            factors[index] += match factor.trim_end_matches('*') {
                "" if index < 2 => 1,
                "-" if index < 2 => -1,
                number => i64::from(number.parse::<i32>().map_err(|_| malformed())?),
            };
        }
        let [per_row, per_column, first] = factors;
        if per_row == 0 || per_column == 0 {
            return Err(malformed());
        }
        Ok(Self::Linear { per_row, per_column, first })
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows => f.write_str("rows"),
            Self::Columns => f.write_str("columns"),
            Self::Linear { per_row, per_column, first } => {
                write!(f, "{per_row}*row{per_column:+}*column{first:+}")
            }
        }
    }
}

/// The `p cnf` header with which a formula starts in a program's output. A prompt may stand before it on the
/// same line.
pub(crate) fn header_in(text: &str) -> Option<&str> {
    text.find("p cnf ").map(|start| text[start..].lines().next().unwrap_or_default())
}

impl Cnf {
    pub fn read(text: &Text) -> Result<Self> {
        let mut cnf = Self { variables: 0, clauses: Vec::new(), named: HashMap::new() };
        let mut header = None;
        let mut unfinished: Option<Clause> = None;
        // SATLIB's files end with a percent sign and a stray 0.
        for (line, number) in text.lines().take_while(|line| line.trim() != "%").zip(1..) {
            let words: Vec<_> = line.split_whitespace().collect();
            match words[..] {
                [] => {}
                // A `c var` line names a variable only if it has exactly this form. Any other is an ordinary
                // comment.
                ["c", "var", variable, row, column, ref color @ ..]
                    if [variable, row, column].iter().all(|word| word.parse::<u64>().is_ok())
                        && matches!(color, [] | ["white" | "black"]) =>
                {
                    cnf.name_variable(text, line, [variable, row, column], color == ["black"])?
                }
                [first, ..] if first.starts_with('c') => {}
                [.., "p", "cnf", variables, clauses] if header.is_none() => {
                    let expected = "a number of variables up to 20 million";
                    cnf.variables = number_in(text, variables, 0..=MAX_VARIABLES, expected)?;
                    let stated = number_in(text, clauses, 0..=usize::MAX, "a number of clauses")?;
                    header = Some((clauses, stated));
                }
                // Other text may come before the header, such as a program's prompt.
                _ if header.is_none() && line.contains(char::is_alphabetic) && words[0] != "p" => {}
                _ if header.is_none() => {
                    let cause = "expected a header such as `p cnf 64 744` before the clauses";
                    return Err(text.error_at(line, cause));
                }
                _ => {
                    for word in words {
                        let clause =
                            unfinished.get_or_insert(Clause { line: number, literals: Vec::new() });
                        match cnf.literal(text, word)? {
                            Some(literal) => clause.literals.push(literal),
                            None => cnf.clauses.extend(unfinished.take()),
                        }
                    }
                }
            }
        }
        let Some((stated_at, stated)) = header else {
            return Err(text.error("expected a header such as `p cnf 64 744`"));
        };
        if unfinished.is_some() {
            return Err(text.error_at(text.end(), "expected the 0 that ends the last clause"));
        }
        let found = cnf.clauses.len();
        if found != stated {
            let cause = format!("the header says {stated} clauses, but there are {found}");
            return Err(text.error_at(stated_at, cause));
        }
        Ok(cnf)
    }

    /// The literal that `word` stands for, or `None` for the 0 that ends a clause.
    fn literal(&self, text: &Text, word: &str) -> Result<Option<Literal>> {
        let number: i32 = word.parse().map_err(|_| unexpected(text, word, "a literal"))?;
        let last = self.variables;
        if number.unsigned_abs() as usize > last {
            let cause = format!("the header allows variables up to {last}, but this is {word}");
            return Err(text.error_at(word, cause));
        }
        Ok(Literal::from_dimacs(number))
    }

    fn name_variable(
        &mut self,
        text: &Text,
        line: &str,
        [variable, row, column]: [&str; 3],
        is_black: bool,
    ) -> Result<()> {
        let index = |word| number_in(text, word, 0..=MAX_VARIABLES, "a row or a column from 0");
        let queen = (usize::from(is_black), Square::new(index(row)?, index(column)?));
        let variable = number_in(text, variable, 1..=MAX_VARIABLES, "a variable")?;
        match self.named.insert(queen, variable - 1) {
            Some(_) => Err(text.error_at(line, "this square has a variable already")),
            None => Ok(()),
        }
    }

    /// Whether `c var` lines say which variable is which square.
    pub fn names_its_variables(&self) -> bool {
        !self.named.is_empty()
    }

    /// The variable of each square, by color and row by row. A square that `c var` lines leave out
    /// has none, and never holds a queen. The black squares follow the white ones.
    pub fn squares(
        &self,
        problem: &Problem,
        numbering: Option<Numbering>,
    ) -> Result<Vec<Option<usize>>, String> {
        let size = problem.size();
        let colors = 0..problem.colors();
        let queens = colors.flat_map(|color| Square::all(size).map(move |square| (color, square)));
        let uses_names = numbering.is_none() && (self.names_its_variables() || self.variables == 0);
        let variables: Vec<_> = if uses_names {
            let is_off_the_board = |(color, square): &&(usize, Square)| {
                *color >= problem.colors() || square.row().max(square.column()) >= size
            };
            if let Some((_, square)) = self.named.keys().filter(is_off_the_board).max() {
                return Err(format!(
                    "a `c var` line names the square {square}, which this board does not have in that color; they count from 0"
                ));
            }
            queens.map(|queen| self.named.get(&queen).map(|&variable| variable as i64)).collect()
        } else {
            let numbering = numbering.unwrap_or(Numbering::Rows);
            queens
                .map(|(color, square)| Some(numbering.variable(size, color, square) - 1))
                .collect()
        };
        let mut used = HashSet::new();
        for variable in variables.iter().flatten() {
            if !(0..self.variables as i64).contains(variable) {
                return Err(format!(
                    "a square of the {size}x{size} board would be variable {}, but the formula has 1 to {}; see --variables",
                    variable + 1,
                    self.variables
                ));
            }
            if !used.insert(variable) {
                return Err(format!("two squares would both be variable {}", variable + 1));
            }
        }
        Ok(variables.iter().map(|variable| variable.map(|variable| variable as usize)).collect())
    }
}

fn number_in(text: &Text, word: &str, range: RangeInclusive<usize>, what: &str) -> Result<usize> {
    let number = word.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| unexpected(text, word, what))
}
