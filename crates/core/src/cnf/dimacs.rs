//! Writing a formula as DIMACS CNF for an outside SAT solver, and reading the model that it prints.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Deserialize;

use super::legend::bits_per_row;
use super::{Formula, FormulaSize, Scheme, models};
use crate::constraints::Queen;
use crate::contract::Context;
use crate::error::{Error, Result};

/// How a formula tells a model counter to ignore the auxiliary variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// A `c p show` line after the header, as in the model counting competition
    Show,
    /// A `c ind` line, which every version of CryptoMiniSat reads
    Ind,
    /// Both lines before the header; CryptoMiniSat from 5.11.22 on refuses that
    Both,
    /// Neither line
    None,
}

/// Writes `formula`, with the meaning of its variables in comments.
pub fn write(
    formula: &Formula,
    projection: Projection,
    out: &mut dyn Write,
    context: &Context,
) -> Result<FormulaSize> {
    // The header comes first and needs the totals, so the clauses are produced twice.
    let size = formula.emit(context, &mut |_| {})?;
    // The sink of `emit` cannot fail, so the first error is kept here.
    let mut written = write_header(formula, projection, size, out);
    formula.emit(context, &mut |clause| {
        if written.is_ok() {
            let literals = clause.iter().try_for_each(|literal| write!(out, "{literal} "));
            written = literals.and_then(|()| out.write_all(b"0\n"));
        }
    })?;
    written.map_err(Error::io("write the formula"))?;
    Ok(size)
}

fn write_header(
    formula: &Formula,
    projection: Projection,
    size: FormulaSize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (n, colors) = (formula.constraints.size(), formula.constraints.colors());
    let (rules, encoding) = (formula.constraints.groups().rules(), &formula.encoding);
    let rules = if rules.is_plain() { String::new() } else { format!(", rules = {rules}") };
    writeln!(out, "c N-Queens: n = {n}, colors = {colors}{rules}, encoding = {encoding}")?;
    if formula.is_direct() {
        let color_names: &[&str] = if colors == 1 { &[""] } else { &[" white", " black"] };
        writeln!(
            out,
            "c Each \"c var\" line gives a variable, then the row and column of its queen, from 0."
        )?;
        for (index, Queen { color, square }) in formula.queens().iter().enumerate() {
            let (row, column) = (square.row(), square.column());
            writeln!(out, "c var {} {row} {column}{}", index + 1, color_names[*color])?;
        }
    } else if formula.constraints.is_shuffled() {
        writeln!(out, "c The variables are shuffled.")?;
    } else if matches!(formula.encoding.scheme, Scheme::Log) {
        writeln!(
            out,
            "c Bit b of the column in row r is variable {} * r + b + 1, all from 0.",
            bits_per_row(n)
        )?;
    } else if matches!(formula.encoding.scheme, Scheme::Order) {
        let bounds = n.saturating_sub(1);
        writeln!(
            out,
            "c Variable {bounds} * r + c + 1 says that the column in row r is at most c, both from 0."
        )?;
    }

    let variables = formula.board_variables();
    let queens: String = variables.iter().map(|variable| format!(" {}", variable + 1)).collect();
    let show = format!("c t pmc\nc p show{queens} 0\n");
    let ind = format!("c ind{queens} 0\n");
    let header = format!("p cnf {} {}\n", size.variables, size.clauses);
    // Strict SAT solvers allow comments only before the header, but some model counters want the projection
    // line after it.
    match projection {
        Projection::Both => write!(out, "{show}{ind}{header}"),
        Projection::Show => write!(out, "{header}{show}"),
        Projection::Ind => write!(out, "{ind}{header}"),
        Projection::None => write!(out, "{header}"),
    }
}

/// The queens of the first model in `reply`.
pub fn queens_in(formula: &Formula, reply: &str) -> Result<Vec<Queen>, String> {
    let models = models::read(reply).map_err(|(_, cause)| cause)?;
    let model =
        models.first().ok_or("it says satisfiable, but printed no \"v\" lines that end in 0")?;
    let true_variables: HashSet<_> = model.true_variables.iter().collect();
    let queens = formula.queens_in(|variable| true_variables.contains(&variable));
    Ok(queens.into_iter().map(|queen| formula.queens()[queen]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::cnf::Encoding;
    use crate::sys::wording::joined;

    #[test]
    fn a_model_is_read_and_anything_else_is_named() {
        let formula =
            Formula::new(&Problem::open(2), &Encoding::PAIRWISE, None, &Context::new()).unwrap();
        let squares = |reply| {
            let queens = queens_in(&formula, reply);
            queens.map(|queens| joined(queens.iter().map(|queen| queen.square), " "))
        };
        let on_two_lines = "c hello\r\ns SATISFIABLE\r\nv 1 -2\r\nv 3 9 0\r\n";
        assert_eq!(squares(on_two_lines).unwrap(), "(0,0) (1,0)");
        assert_eq!(squares("SAT\n-1 2 -3 -4 0\n").unwrap(), "(0,1)");
        assert!(squares("v 1 2\n").unwrap_err().contains("end in 0"));
        assert!(squares("v 99999999999 0\n").unwrap_err().contains("not a literal"));
    }
}
