//! Reading a user's DIMACS formula, and working out which of its variables stands for which square.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use queenlab_core::board::{Problem, Square};
use queenlab_core::cnf::Literal;
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;
use queenlab_core::sys::wording::excerpt;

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

impl FromStr for Numbering {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "");
        let malformed = || "expected rows, columns, or a sum such as 10*row+column+11".to_string();
        let mut factors = [0i64; 3];
        match text.as_str() {
            "rows" => return Ok(Self::Rows),
            "columns" => return Ok(Self::Columns),
            _ => {}
        }
        for term in text.replace('-', "+-").split('+').filter(|term| !term.is_empty()) {
            let named = ["row", "column"]
                .iter()
                .enumerate()
                .find_map(|(index, name)| Some((index, term.strip_suffix(name)?)));
            let (index, factor) = named.unwrap_or((2, term));
            factors[index] += match factor.trim_end_matches('*') {
                "" => 1,
                "-" if named.is_some() => -1,
                number => i64::from(number.parse::<i32>().map_err(|_| malformed())?),
            };
        }
        let [per_row, per_column, first] = factors;
        if per_row == 0 || per_column == 0 {
            Err(malformed())
        } else {
            Ok(Self::Linear { per_row, per_column, first })
        }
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
        let mut open: Option<Clause> = None;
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
                    cnf.variables = number_in(
                        text,
                        variables,
                        0..=MAX_VARIABLES,
                        "a number of variables up to 20 million",
                    )?;
                    header = Some((
                        clauses,
                        number_in(text, clauses, 0..=usize::MAX, "a number of clauses")?,
                    ));
                }
                _ if header.is_none() && line.contains(char::is_alphabetic) && words[0] != "p" => {}
                _ if header.is_none() => {
                    return Err(text.error_at(
                        line,
                        "expected a header such as `p cnf 64 744` before the clauses",
                    ));
                }
                _ => {
                    for word in words {
                        let clause =
                            open.get_or_insert(Clause { line: number, literals: Vec::new() });
                        match cnf.literal(text, word)? {
                            Some(literal) => clause.literals.push(literal),
                            None => cnf.clauses.extend(open.take()),
                        }
                    }
                }
            }
        }
        match header {
            None => Err(text.error("expected a header such as `p cnf 64 744`")),
            Some(_) if open.is_some() => {
                Err(text.error_at(text.end(), "expected the 0 that ends the last clause"))
            }
            Some((place, stated)) if stated != cnf.clauses.len() => Err(text.error_at(
                place,
                format_args!(
                    "the header says {stated} clauses, but there are {}",
                    cnf.clauses.len()
                ),
            )),
            Some(_) => Ok(cnf),
        }
    }

    fn literal(&self, text: &Text, word: &str) -> Result<Option<Literal>> {
        let Ok(number) = word.parse::<i32>() else {
            return Err(
                text.error_at(word, format_args!("expected a literal, found {}", excerpt(word)))
            );
        };
        if number.unsigned_abs() as usize > self.variables {
            return Err(text.error_at(
                word,
                format_args!(
                    "the header allows variables up to {}, but this is {word}",
                    self.variables
                ),
            ));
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
        match self
            .named
            .insert(queen, number_in(text, variable, 1..=MAX_VARIABLES, "a variable")? - 1)
        {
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
        let queens = || {
            (0..problem.colors())
                .flat_map(|color| Square::all(size).map(move |square| (color, square)))
        };
        let variables: Vec<_> = if numbering.is_none()
            && (!self.named.is_empty() || self.variables == 0)
        {
            if let Some((_, square)) = self
                .named
                .keys()
                .filter(|(color, square)| {
                    *color >= problem.colors() || square.row().max(square.column()) >= size
                })
                .max()
            {
                return Err(format!(
                    "a `c var` line names the square {square}, which this board does not have in that color; they count from 0"
                ));
            }
            queens().map(|queen| self.named.get(&queen).map(|&variable| variable as i64)).collect()
        } else {
            let side = size as i64;
            let [per_row, per_column, first] = match numbering.unwrap_or(Numbering::Rows) {
                Numbering::Rows => [side, 1, 1],
                Numbering::Columns => [1, side, 1],
                Numbering::Linear { per_row, per_column, first } => [per_row, per_column, first],
            };
            let variable = |(color, square): (usize, Square)| {
                per_row * square.row() as i64
                    + per_column * square.column() as i64
                    + first
                    + color as i64 * side * side
                    - 1
            };
            queens().map(|queen| Some(variable(queen))).collect()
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
    number.ok_or_else(|| {
        text.error_at(word, format_args!("expected {what}, found {}", excerpt(word)))
    })
}
