//! A solver of your own whose search `queenlab trace` can show.
//!
//! ```text
//! cargo run --release --example traced_solver -- trace 6 --solver upwards --html search.html
//! ```

use std::ops::ControlFlow;
use std::process::ExitCode;

use queenlab::{
    Abilities, Context, Error, Problem, Registry, Result, Solution, Solver, Square, Step, Task,
    Trace, Traceable, Visitor, Worth,
};

/// Fills the rows from the bottom up.
struct Upwards;

/// Places a queen in each row above `queens`. `placed` is called with all queens after each new one, so
/// that solving and tracing share this one search.
fn search(
    problem: &Problem,
    context: &Context,
    queens: &mut Vec<Square>,
    placed: &mut dyn FnMut(&[Square]) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    context.check()?;
    let Some(row) = problem.size().checked_sub(queens.len() + 1) else {
        return Ok(ControlFlow::Continue(()));
    };
    for square in (0..problem.size()).map(|column| Square::new(row, column)) {
        if problem.is_blocked(square) || queens.iter().any(|queen| queen.attacks(square)) {
            continue;
        }
        queens.push(square);
        if placed(queens).is_break() || search(problem, context, queens, placed)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        queens.pop();
    }
    Ok(ControlFlow::Continue(()))
}

impl Solver for Upwards {
    fn name(&self) -> &str {
        "upwards"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().traced_by(self)
    }

    fn supports(&self, problem: &Problem, _task: Task) -> Result<()> {
        if problem.size() > 0 && problem.colors() == 1 && problem.queens().is_empty() {
            Ok(())
        } else {
            Err(Error::Unsupported("upwards takes open and blocked boards from n = 1 on".into()))
        }
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        let _ = search(problem, context, &mut Vec::new(), &mut |queens| {
            if queens.len() < problem.size() {
                return ControlFlow::Continue(());
            }
            visit(&Solution::new(queens.iter().rev().map(|queen| queen.column()).collect()))
        })?;
        Ok(())
    }
}

impl Traceable for Upwards {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let _ = search(problem, context, &mut Vec::new(), &mut |queens| {
            let depth = queens.len() - 1;
            trace.place(Step { depth, color: 0, square: queens[depth], forced: false });
            if queens.len() < problem.size() {
                return ControlFlow::Continue(());
            }
            trace.solved(Worth::One)
        })?;
        Ok(())
    }
}

pub(crate) fn main() -> ExitCode {
    let mut registry = Registry::standard();
    registry.register(Upwards).expect("the name is free");
    queenlab::run_cli(&registry, std::env::args_os())
}
