//! Talking to other SAT solvers: DIMACS CNF out, SAT competition output back.

use std::io::{self, Write};

use super::{Formula, FormulaSize, Literal};
use crate::contract::Context;
use crate::error::{Error, Result};
use crate::model::Queen;

/// Writes `formula`, with the meaning of its variables in comments.
pub(crate) fn write(
    formula: &Formula,
    out: &mut dyn Write,
    context: &Context,
) -> Result<FormulaSize> {
    // The header comes first and needs the totals, so the clauses are produced twice.
    let size = formula.emit(context, &mut |_| {})?;
    let mut written = write_header(formula, size, out);
    formula.emit(context, &mut |clause| {
        if written.is_ok() {
            written = clause
                .iter()
                .try_for_each(|literal| write!(out, "{literal} "))
                .and_then(|()| out.write_all(b"0\n"));
        }
    })?;
    written.map_err(Error::io("write the formula"))?;
    Ok(size)
}

fn write_header(formula: &Formula, size: FormulaSize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "c N-Queens: n = {}, colors = {}, encoding = {}",
        formula.constraints.size(),
        formula.constraints.colors(),
        formula.encoding.name()
    )?;
    let colors: &[&str] =
        if formula.constraints.colors() == 1 { &[""] } else { &[" white", " black"] };
    writeln!(
        out,
        "c Each \"c var\" line gives a variable, then the row and column of its queen, from 0."
    )?;
    for (index, Queen { color, square }) in formula.queens().iter().enumerate() {
        writeln!(
            out,
            "c var {} {} {}{}",
            index + 1,
            square.row(),
            square.column(),
            colors[*color]
        )?;
    }
    // A model counter must ignore the auxiliary variables. The model counting competition reads
    // `c p show`; older tools read `c ind`. Strict SAT solvers allow comments only before `p cnf`.
    writeln!(out, "c t pmc")?;
    for prefix in ["c p show", "c ind"] {
        write!(out, "{prefix}")?;
        (1..=formula.queens().len()).try_for_each(|variable| write!(out, " {variable}"))?;
        writeln!(out, " 0")?;
    }
    writeln!(out, "p cnf {} {}", size.variables, size.clauses)
}

/// The model in a solver's output, or `None` if it says that there is none.
/// The `s` line and the exit code (10 or 20; or 0, which says nothing) must not contradict each other.
pub(crate) fn read_answer(output: &str, exit_code: i32) -> Result<Option<Vec<Literal>>, String> {
    let stated =
        output.lines().filter_map(|line| line.strip_prefix("s ")).map(str::trim).next_back();
    match (stated, exit_code) {
        (Some("UNSATISFIABLE"), 0 | 20) | (None, 20) => return Ok(None),
        (Some("SATISFIABLE"), 0 | 10) | (None, 10) => {}
        (Some(stated), _) => {
            return Err(format!("it printed \"s {stated}\" and exited with code {exit_code}"));
        }
        (None, _) => {
            return Err(format!("it printed no \"s\" line and exited with code {exit_code}"));
        }
    }
    let words =
        output.lines().filter_map(|line| line.strip_prefix("v ")).flat_map(str::split_whitespace);
    let mut model = Vec::new();
    for word in words {
        match word.parse().map(|number| (number, Literal::from_dimacs(number))) {
            Ok((0, _)) => return Ok(Some(model)),
            Ok((_, Some(literal))) => model.push(literal),
            _ => return Err(format!("{word:?} on a \"v\" line is not a literal")),
        }
    }
    Err("it says satisfiable, but printed no \"v\" lines that end in 0".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::wording::joined;

    #[test]
    fn competition_output_is_read_and_anything_else_is_named() {
        let model =
            read_answer("c hello\r\ns SATISFIABLE\r\nv 1 -2\r\nv 3 0\r\n", 10).unwrap().unwrap();
        assert_eq!(joined(model, " "), "1 -2 3");
        assert_eq!(read_answer("s UNSATISFIABLE\n", 20), Ok(None));
        for (output, code, cause) in [
            ("s UNSATISFIABLE\n", 10, "exited with code 10"),
            ("s UNKNOWN\n", 0, "UNKNOWN"),
            ("", 0, "no \"s\" line"),
            ("s SATISFIABLE\nv 1 2\n", 10, "end in 0"),
            ("s SATISFIABLE\nv 99999999999 0\n", 10, "not a literal"),
        ] {
            assert!(read_answer(output, code).unwrap_err().contains(cause), "{output}");
        }
    }
}
