//! The right answer to a judge's case, and what is wrong with another.

use std::ops::ControlFlow;

use super::fault::{Fault, check_complete, check_each};
use crate::formats::judges::{Case, Claim, Demand};
use crate::solver::require_size;
use crate::{Context, Error, Result, Solution, Solver, Task, default_solver};

/// The largest board whose solutions, over two million, are all held at once.
const MAX_LISTED: usize = 15;

/// Refuses a case that [`solve`] could not answer.
pub(crate) fn require_answerable(case: &Case) -> Result<()> {
    match case.demand {
        Demand::Count | Demand::ThreeAndCount => {
            default_solver().supports(&case.problem, Task::Count)
        }
        Demand::One => default_solver().supports(&case.problem, Task::First),
        Demand::All | Demand::AllAndCount => {
            require_size("a judge's full list", &case.problem, Task::List, MAX_LISTED)
        }
    }
}

/// The first `limit` solutions that `solver` lists.
pub(super) fn list(
    solver: &dyn Solver,
    problem: &crate::Problem,
    limit: usize,
    context: &Context,
) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    solver.enumerate(problem, context, &mut |solution| {
        solutions.push(solution.clone());
        if solutions.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(solutions)
}

/// The reference answer.
pub(crate) fn solve(case: &Case, context: &Context) -> Result<Claim> {
    require_answerable(case)?;
    let (solver, problem) = (default_solver(), &case.problem);
    let solutions = match case.demand {
        Demand::Count => Vec::new(),
        Demand::One => {
            let unsolvable = || {
                Error::Input(format!(
                    "this {0}x{0} board has no solution, which the format cannot say",
                    problem.size()
                ))
            };
            vec![solver.first(problem, context)?.ok_or_else(unsolvable)?]
        }
        Demand::All | Demand::AllAndCount => list(solver, problem, usize::MAX, context)?,
        Demand::ThreeAndCount => list(solver, problem, 3, context)?,
    };
    let counted =
        matches!(case.demand, Demand::Count | Demand::AllAndCount | Demand::ThreeAndCount);
    Ok(Claim { count: counted.then(|| solver.count(problem, context)).transpose()?, solutions })
}

/// What is wrong with `claim`, given the `expected` answer.
pub(super) fn fault_in(case: &Case, claim: &Claim, expected: &Claim) -> Option<Fault> {
    let listed = check_each(&case.problem, &claim.solutions).and_then(|()| match case.demand {
        Demand::Count | Demand::One => Ok(()),
        Demand::All | Demand::AllAndCount => check_complete(&claim.solutions, &expected.solutions),
        Demand::ThreeAndCount if claim.solutions == expected.solutions => Ok(()),
        Demand::ThreeAndCount => Err(Fault::NotTheFirstThree),
    });
    let miscounted =
        claim.count.zip(expected.count).filter(|(claimed, expected)| claimed != expected);
    listed.err().or(miscounted.map(|(claimed, expected)| Fault::Count { claimed, expected }))
}
