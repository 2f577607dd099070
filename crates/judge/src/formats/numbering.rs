//! The value of `--variables`, which says what the variables of a user's formula mean.

use std::fmt;
use std::str::FromStr;

use queenlab_core::board::Problem;
use queenlab_core::cnf::{Legend, Literal};
use queenlab_core::constraints::Queen;

use super::dimacs::MAX_VARIABLES;

/// What the variables of a formula mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// One variable for each square, row by row.
    Rows,
    /// The same, column by column.
    Columns,
    /// A square is the variable `per_row * row + per_column * column + first`, with both counted from 0.
    Linear { per_row: i64, per_column: i64, first: i64 },
    /// The bits of each row's column.
    Log,
    /// The bounds on each row's column.
    Order,
}

impl Numbering {
    /// The legend that this gives a formula for `problem`. The black queens' variables follow the white ones'.
    pub(crate) fn legend(self, problem: &Problem) -> Result<Legend, String> {
        let (size, colors) = (problem.size(), problem.colors());
        let (per_row, per_column, first) = match self {
            Self::Log => return Ok(Legend::log(size, colors)),
            Self::Order => return Ok(Legend::order(size, colors)),
            Self::Rows => (size as i64, 1, 1),
            Self::Columns => (1, size as i64, 1),
            Self::Linear { per_row, per_column, first } => (per_row, per_column, first),
        };
        let variable = |Queen { color, square }| {
            let within_its_color =
                per_row * square.row() as i64 + per_column * square.column() as i64 + first;
            (color * size * size) as i64 + within_its_color
        };
        let is_possible = |variable: &i64| (1..=MAX_VARIABLES as i64).contains(variable);
        if let Some(impossible) = Queen::all(size, colors).map(variable).find(|it| !is_possible(it))
        {
            return Err(format!(
                "a square of the {size}x{size} board would be variable {impossible}; see --variables"
            ));
        }
        Ok(Legend::new(size, colors, |queen| {
            Some(vec![Literal::positive(variable(queen) as usize - 1)])
        }))
    }
}

impl FromStr for Numbering {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "");
        let malformed =
            || "expected rows, columns, log, order, or a sum such as 10*row+column+11".to_string();
        match text.as_str() {
            "rows" => return Ok(Self::Rows),
            "columns" => return Ok(Self::Columns),
            "log" => return Ok(Self::Log),
            "order" => return Ok(Self::Order),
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
            Self::Log => f.write_str("log"),
            Self::Order => f.write_str("order"),
            Self::Linear { per_row, per_column, first } => {
                write!(f, "{per_row}*row{per_column:+}*column{first:+}")
            }
        }
    }
}
