//! Integer programming in the CPLEX LP format: one binary variable per free square, and a sum per line.

use std::collections::HashMap;
use std::io::{self, Write};

use queenlab_core::board::Problem;
use queenlab_core::constraints::{Constraints, Queen, Scope};
use queenlab_core::sys::wording::joined;

use super::names::{color_names, queens_matching, title};

/// Readers of this format limit the length of a line.
const TERMS_PER_LINE: usize = 8;
/// The name of a dummy variable. The format cannot express an empty sum, so this variable with the
/// coefficient 0 stands in for one.
const NOTHING: &str = "nothing";

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let constraints = Constraints::new(problem, None);
    let name_of = |queen: &Queen| {
        let square = queen.square.counted_from(1);
        format!("{}_{}_{}", color_names(problem)[queen.color], square.row(), square.column())
    };
    let names: Vec<_> = constraints.queens().iter().map(name_of).collect();
    writeln!(out, "\\ {}", title(problem))?;
    writeln!(
        out,
        "\\ A variable is 1 if its square has a piece. A square that is blocked, or that a"
    )?;
    writeln!(out, "\\ pre-placed queen attacks, has no variable.")?;
    writeln!(out, "Minimize\n \\ Any solution will do.\n cost: 0 {NOTHING}")?;
    writeln!(out, "Subject To\n unused: {NOTHING} = 0")?;

    let mut numbers = HashMap::new();
    for constraint in constraints.all() {
        if !constraint.needs_a_queen() && constraint.variables.len() <= 1 {
            continue;
        }
        let label = match constraint.scope {
            Scope::Group(family) => family.name(),
            Scope::Square => "square",
        };
        let number = numbers.entry(label).and_modify(|number| *number += 1).or_insert(1);
        let terms: Vec<_> =
            constraint.variables.iter().map(|&variable| names[variable].as_str()).collect();
        let sum = if terms.is_empty() {
            format!("0 {NOTHING}")
        } else {
            joined(terms.chunks(TERMS_PER_LINE).map(|terms| terms.join(" + ")), "\n   + ")
        };
        let relation = if constraint.needs_a_queen() { "=" } else { "<=" };
        writeln!(out, " {label}_{number}: {sum} {relation} 1")?;
    }
    writeln!(out, "Binary\n {NOTHING}")?;
    for names in names.chunks(TERMS_PER_LINE) {
        writeln!(out, " {}", names.join(" "))?;
    }
    writeln!(out, "End")
}

/// Reads the queens from an engine's `reply`. A line such as `7 queen_1_2 1 0` has a variable's name and then
/// its value, which may differ a little from 1 because of floating-point error.
pub(super) fn queens_in(reply: &str) -> Vec<Queen> {
    let set_to_one = r"\b(queen|white|black)_(\d+)_(\d+)[ \t*]+(?:1(?:\.0\d*)?|0\.99\d*)(?:\s|$)";
    queens_matching(set_to_one, reply)
}
