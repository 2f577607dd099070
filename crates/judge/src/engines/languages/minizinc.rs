//! MiniZinc: the four classic models of N-Queens.

use std::io::{self, Write};
use std::str::FromStr;

use queenlab_core::board::{Problem, Square};
use queenlab_core::constraints::Queen;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::further_rules::{has_plain_diagonals, listed};
use super::names::{color_names, queen_at, title};

/// A choice of variables and constraints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formulation {
    /// A variable for the column of each row's queen, and three global `alldifferent` constraints.
    #[default]
    Alldifferent,
    /// A variable for the column of each row's queen, and constraints on each pair of rows.
    Binary,
    /// Variables for the column of each row's queen and for the row of each column's queen, tied together by
    /// a channelling constraint.
    Dual,
    /// A variable for each square, and a sum for each line.
    Boolean,
}

impl Formulation {
    const ALL: [Self; 4] = [Self::Alldifferent, Self::Binary, Self::Dual, Self::Boolean];

    pub fn name(self) -> &'static str {
        match self {
            Self::Alldifferent => "alldifferent",
            Self::Binary => "binary",
            Self::Dual => "dual",
            Self::Boolean => "boolean",
        }
    }
}

impl FromStr for Formulation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|model| model.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown_name("model", name, &Self::ALL.map(Self::name)))
    }
}

/// Writes the MiniZinc model of `problem`. If `is_silent`, the model prints nothing for a solution.
pub(super) fn write(
    problem: &Problem,
    formulation: Formulation,
    is_silent: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let colors = color_names(problem);
    writeln!(out, "% {}", title(problem))?;
    if matches!(formulation, Formulation::Alldifferent | Formulation::Dual) {
        writeln!(out, "include \"alldifferent.mzn\";")?;
    }
    writeln!(out, "\nint: n = {};", problem.size())?;
    for name in colors {
        write!(out, "\n{}", rules(formulation, name, has_plain_diagonals(problem)))?;
    }
    write_further_rules(problem, formulation, out)?;
    write_board(problem, formulation, out)?;
    writeln!(out, "\n{}", search(formulation, colors))?;

    let line = |name: &&str| match formulation {
        Formulation::Boolean => format!(
            "\"{name} = \\([column | row, column in 1..n where fix({name}[row, column])])\\n\""
        ),
        _ => format!("\"{name} = \\({name})\\n\""),
    };
    // When the output is empty, MiniZinc takes all solutions for duplicates of the first, unless it is told
    // otherwise.
    let shown = if is_silent { &[] } else { colors };
    writeln!(out, "output [{}];", joined(shown.iter().map(line), ", "))
}

/// The variables of one color, which are called `name`, with the rules for rows, columns and perhaps diagonals.
fn rules(formulation: Formulation, name: &str, has_diagonals: bool) -> String {
    let columns = format!(
        "% The column of the {name} piece in each row.\narray [1..n] of var 1..n: {name};\n"
    );
    let rooks = match formulation {
        Formulation::Alldifferent => {
            format!("{columns}% No two share a column.\nconstraint alldifferent({name});\n")
        }
        Formulation::Binary => format!(
            "{columns}\
            % No two share a column.\n\
            constraint forall (a, b in 1..n where a < b) ({name}[a] != {name}[b]);\n"
        ),
        Formulation::Dual => format!(
            "{columns}\
            % Its row in each column. Both views must agree, so no two share a row or a column.\n\
            array [1..n] of var 1..n: {name}_row;\n\
            constraint forall (row, column in 1..n) ({name}[row] = column <-> {name}_row[column] = row);\n"
        ),
        Formulation::Boolean => format!(
            "% Whether a {name} piece is on each square.\n\
            array [1..n, 1..n] of var bool: {name};\n\
            % Each row and each column has exactly one.\n\
            constraint forall (row in 1..n) (sum (column in 1..n) ({name}[row, column]) = 1);\n\
            constraint forall (column in 1..n) (sum (row in 1..n) ({name}[row, column]) = 1);\n"
        ),
    };
    if !has_diagonals {
        return rooks;
    }
    let diagonals = match formulation {
        Formulation::Alldifferent | Formulation::Dual => format!(
            "constraint alldifferent([{name}[row] + row | row in 1..n]);\n\
            constraint alldifferent([{name}[row] - row | row in 1..n]);\n"
        ),
        Formulation::Binary => format!(
            "constraint forall (a, b in 1..n where a < b) ({name}[a] + a != {name}[b] + b);\n\
            constraint forall (a, b in 1..n where a < b) ({name}[a] - a != {name}[b] - b);\n"
        ),
        Formulation::Boolean => format!(
            "constraint forall (d in 2..2*n) (sum (row in 1..n where d - row in 1..n) ({name}[row, d - row]) <= 1);\n\
            constraint forall (d in 1-n..n-1) (sum (row in 1..n where row - d in 1..n) ({name}[row, row - d]) <= 1);\n"
        ),
    };
    format!("{rooks}% No two share a rising diagonal or a falling one.\n{diagonals}")
}

fn write_further_rules(
    problem: &Problem,
    formulation: Formulation,
    out: &mut dyn Write,
) -> io::Result<()> {
    let size = problem.size();
    for kind in listed(problem) {
        let (group, relation) = (kind.name, if kind.needs_queens { "=" } else { "<=" });
        let set = |squares: &Vec<Square>| {
            format!(
                "  {{{}}}",
                joined(squares.iter().map(|it| (it.row() - 1) * size + it.column() - 1), ", ")
            )
        };
        writeln!(out, "\n% {} They are numbered from 0, row by row.", kind.rule())?;
        writeln!(
            out,
            "array [int] of set of int: {group}s = [\n{}\n];",
            joined(kind.groups.iter().map(set), ",\n")
        )?;
        for name in color_names(problem) {
            let has_a_piece = match formulation {
                Formulation::Boolean => format!("{name}[s div n + 1, s mod n + 1]"),
                _ => format!("{name}[s div n + 1] = s mod n + 1"),
            };
            writeln!(
                out,
                "constraint forall (squares in {group}s) (sum (s in squares) ({has_a_piece}) {relation} 1);"
            )?;
        }
    }
    Ok(())
}

/// The constraints that `problem` has beyond those of an open board in one color.
fn write_board(problem: &Problem, formulation: Formulation, out: &mut dyn Write) -> io::Result<()> {
    let colors = color_names(problem);
    let has_squares = formulation == Formulation::Boolean;
    if let [white, black] = colors {
        let rule = if has_squares {
            format!("(row, column in 1..n) (not ({white}[row, column] /\\ {black}[row, column]))")
        } else {
            format!("(row in 1..n) ({white}[row] != {black}[row])")
        };
        writeln!(out, "\n% No square has both colors.\nconstraint forall {rule};")?;
    }
    if !problem.blocked().is_empty() {
        let columns_in = |row| {
            let squares = problem.blocked().iter().filter(move |square| square.row() == row);
            squares.map(|square| square.column() + 1)
        };
        let sets =
            (0..problem.size()).map(|row| format!("  {{{}}}", joined(columns_in(row), ", ")));
        writeln!(out, "\n% The blocked columns of each row.")?;
        writeln!(out, "array [1..n] of set of int: blocked = [\n{}\n];", joined(sets, ",\n"))?;
        for name in colors {
            let rule = if has_squares {
                format!("(row in 1..n, column in blocked[row]) (not {name}[row, column])")
            } else {
                format!("(row in 1..n) ({name}[row] in 1..n diff blocked[row])")
            };
            writeln!(out, "constraint forall {rule};")?;
        }
    }
    if !problem.queens().is_empty() {
        writeln!(out, "\n% Pre-placed queens.")?;
    }
    for queen in problem.queens().iter().map(|queen| queen.counted_from(1)) {
        let (row, column) = (queen.row(), queen.column());
        if has_squares {
            writeln!(out, "constraint queen[{row}, {column}];")?;
        } else {
            writeln!(out, "constraint queen[{row}] = {column};")?;
        }
    }
    Ok(())
}

fn search(formulation: Formulation, colors: &[&str]) -> String {
    let variables_of = |name: &&str| match formulation {
        Formulation::Alldifferent | Formulation::Binary => name.to_string(),
        Formulation::Dual => format!("{name} ++ {name}_row"),
        Formulation::Boolean => format!("array1d({name})"),
    };
    let variables = joined(colors.iter().map(variables_of), " ++ ");
    let comment = match formulation {
        Formulation::Dual => "Fill the row or the column with the fewest squares left first.",
        Formulation::Boolean => "Try a queen on each square in reading order.",
        _ => "Fill the row with the fewest columns left first.",
    };
    let search = match formulation {
        Formulation::Boolean => format!("bool_search({variables}, input_order, indomain_max)"),
        _ => format!("int_search({variables}, first_fail, indomain_min)"),
    };
    format!("% {comment}\nsolve :: {search} satisfy;")
}

/// Reads the queens from an engine's `reply`, where they are lines such as `queen = [2, 4, 1, 3]`.
pub(super) fn queens_in(reply: &str) -> Vec<Queen> {
    let mut queens = Vec::new();
    for (name, list) in reply.lines().filter_map(|line| line.split_once(" = [")) {
        let columns = list.trim_end_matches([']', ';']).split(',');
        for (index, column) in columns.enumerate() {
            queens.extend(queen_at(name, &(index + 1).to_string(), column));
        }
    }
    queens
}
