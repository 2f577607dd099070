//! The right answer to a case, and what is wrong with another.

use super::Fault;
use super::alone::require_published;
use super::listing::Listing;
use crate::board::Problem;
use crate::contract::{Context, Solver, Task, list, require_size};
use crate::error::{Error, Result};
use crate::formats::contests::{Case, Claim};
use crate::solvers::default_solver;

/// The largest board whose solutions, over two million, are all held at once.
const MAX_LISTED: usize = 15;

/// Refuses a case that [`solve`] could not answer.
pub(crate) fn require_answerable(case: &Case) -> Result<()> {
    match (case.task, case.only_first) {
        (Task::List, None) => {
            require_size("a judge's full list", &case.problem, Task::List, MAX_LISTED)
        }
        (Task::List, Some(_)) => default_solver().supports(&case.problem, Task::Count),
        (task, _) => default_solver().supports(&case.problem, task),
    }
}

/// What `solver` says. A list comes with the number of all solutions.
pub(crate) fn solve(solver: &dyn Solver, case: &Case, context: &Context) -> Result<Claim> {
    let problem = &case.problem;
    let solutions = match case.task {
        Task::Count => Vec::new(),
        Task::First => Vec::from_iter(solver.first(problem, context)?),
        Task::List => list(solver, problem, case.only_first.unwrap_or(usize::MAX), context)?,
    };
    let count = match (case.task, case.only_first) {
        (Task::First, _) => None,
        (Task::List, None) => Some(solutions.len() as u128),
        _ => Some(solver.count(problem, context)?),
    };
    if let Some(count) = count {
        require_published(solver.name(), problem, count)?;
    }
    Ok(Claim { count, solutions })
}

/// The answer that a judge expects. No judge's format has a way to say "no solution".
pub(crate) fn solve_for_a_judge(case: &Case, context: &Context) -> Result<Claim> {
    require_answerable(case)?;
    let answer = solve(default_solver(), case, context)?;
    if case.task == Task::First && answer.solutions.is_empty() {
        let size = case.problem.size();
        return Err(Error::Input(format!(
            "this {size}x{size} board has no solution, which the format cannot say"
        )));
    }
    Ok(answer)
}

/// What is wrong with `claim`, given the `expected` answer.
pub(crate) fn fault_in(case: &Case, claim: &Claim, expected: &Claim) -> Option<Fault> {
    let listing = match Listing::of(&case.problem, &claim.solutions) {
        Ok(listing) => listing,
        Err(fault) => return Some(fault),
    };
    let omission = match (case.task, case.only_first) {
        (Task::First, _) if claim.solutions.is_empty() => {
            expected.solutions.first().cloned().map(Fault::Solvable)
        }
        (Task::List, None) => listing.missing_from(&expected.solutions),
        (Task::List, Some(_)) if claim.solutions != expected.solutions => {
            Some(Fault::NotTheFirstThree)
        }
        _ => None,
    };
    omission.or(match (claim.count, expected.count) {
        (Some(claimed), Some(expected)) if claimed != expected => {
            Some(Fault::Count { claimed, expected })
        }
        _ => None,
    })
}

/// What is wrong with saying that `problem` has no solution.
pub(crate) fn fault_in_denial(problem: &Problem, context: &Context) -> Result<Option<Fault>> {
    Ok(default_solver().first(problem, context)?.map(Fault::Solvable))
}
