//! Registers a solver of your own, and runs the whole command line with it.
//!
//! ```text
//! cargo run --release --example own_solver                 # a short comparison
//! cargo run --release --example own_solver -- count 10 --solver sets
//! ```

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::process::ExitCode;

use queenlab::{Context, Error, Problem, Registry, Result, Solution, Solver, Task, Visitor};

/// Row by row, with the attacked lines in a hash set.
struct Sets;

impl Solver for Sets {
    fn name(&self) -> &str {
        "sets"
    }

    fn description(&self) -> &str {
        "Row by row, with the attacked lines in a hash set"
    }

    fn supports(&self, problem: &Problem, _task: Task) -> Result<()> {
        if problem.colors() == 1 && problem.queens().is_empty() {
            Ok(())
        } else {
            Err(Error::Unsupported("sets takes only open and blocked boards of one color".into()))
        }
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        fill(problem, context, &mut Vec::new(), &mut HashSet::new(), visit).map(drop)
    }
}

fn fill(
    problem: &Problem,
    context: &Context,
    columns: &mut Vec<usize>,
    taken: &mut HashSet<(char, usize)>,
    visit: &mut Visitor<'_>,
) -> Result<ControlFlow<()>> {
    context.check()?;
    let size = problem.size();
    let row = columns.len();
    if row == size {
        return Ok(visit(&Solution::new(columns.clone())));
    }
    for column in 0..size {
        let lines = [('|', column), ('/', row + column), ('\\', row + size - column)];
        if problem.is_blocked((row, column)) || lines.iter().any(|line| taken.contains(line)) {
            continue;
        }
        taken.extend(lines);
        columns.push(column);
        if fill(problem, context, columns, taken, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        columns.pop();
        for line in &lines {
            taken.remove(line);
        }
    }
    Ok(ControlFlow::Continue(()))
}

pub(crate) fn main() -> ExitCode {
    let mut registry = Registry::standard();
    registry.register(Sets).expect("the name is free");
    if std::env::args_os().len() > 1 {
        return queenlab::run_cli(&registry, std::env::args_os());
    }
    queenlab::run_cli(
        &registry,
        ["own_solver", "compare", "--sizes", "4..10", "--solvers", "sets,column,bitmask"],
    )
}
