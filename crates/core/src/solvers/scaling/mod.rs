//! `scaling`: search with a bound from iterative scaling. The README.md here has an example.
//!
//! Weights on the columns and the diagonals can show that the open squares cannot hold all queens,
//! long before any row or column runs out of squares. The same weights estimate where the queens are.
//!
//! | Step | Module |
//! |---|---|
//! | Rule out a node, or some of its squares | [`bound`] |
//! | Find good weights, and the square to try | [`shares`], [`weights`] |
//! | Branch | [`search`], [`board`] |
//! | Search the last rows without new weights | [`endgame`], [`position`] |
//! | Share the tree among threads | [`agenda`] |

mod agenda;
mod board;
mod bound;
mod endgame;
mod position;
mod search;
mod shares;
mod vectors;
mod weights;

use crate::board::{Candidates, Problem, Solution};
use crate::contract::{
    Abilities, Context, Solver, Task, Visitor, first_of, require_rules, require_size,
};
use crate::error::{Error, Result};
pub(super) use agenda::Agenda;

pub(crate) struct Scaling;

impl Scaling {
    const NAME: &str = "scaling";

    /// The search of `problem`, before its first step.
    pub(super) fn agenda(problem: &Problem, task: Task, context: &Context) -> Result<Agenda> {
        Self.supports(problem, task)?;
        let path = context.choose_simd()?;
        Ok(Agenda::new(path, &Candidates::from_problem(problem).row_masks(), task))
    }
}

/// Works through `agenda` until it is finished or `visit` breaks. Returns the number of solutions.
fn run(mut agenda: Agenda, context: &Context, visit: &mut Visitor<'_>) -> Result<u128> {
    while !agenda.is_finished() {
        agenda.advance(context)?;
        if agenda.take_solutions().any(|solution| visit(&solution).is_break()) {
            break;
        }
    }
    Ok(agenda.settled_count())
}

impl Solver for Scaling {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Search with a bound from weights on columns and diagonals; for hard boards of one color"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().compared_only_by_name()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_rules(self, problem)?;
        if problem.colors() == 2 {
            let message = format!("{} takes queens of one color only", Self::NAME);
            return Err(Error::Unsupported(message));
        }
        require_size(Self::NAME, problem, task, board::MAX_SIZE)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        run(Self::agenda(problem, Task::List, context)?, context, visit).map(drop)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        let agenda = Self::agenda(problem, Task::Count, context)?;
        run(agenda, context, &mut |_| std::ops::ControlFlow::Continue(()))
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        let agenda = Self::agenda(problem, Task::First, context)?;
        first_of(|visit| run(agenda, context, visit).map(drop))
    }
}
