//! Computes the right answer to a test case, and finds what is wrong with a claimed answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use queenlab_core::board::published::{published_count, require_published};
use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::{Context, Solver, Task, list, require_size};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::default_solver;

use super::listing::Listing;
use super::{Failure, Fault};
use crate::formats::contests::{Case, Claim, Listed};

/// The largest board whose solutions, over two million, are all held at once.
const MAX_LISTED: usize = 15;

/// Refuses a case that [`solve_for_a_judge`] could not answer.
pub fn require_answerable(case: &Case) -> Result<()> {
    match (case.task, case.listed) {
        (Task::List, Listed::FirstThree) => default_solver().supports(&case.problem, Task::Count),
        (Task::List, _) => {
            require_size("a judge's full list", &case.problem, Task::List, MAX_LISTED)
        }
        (task, _) => default_solver().supports(&case.problem, task),
    }
}

/// The answer of `solver` to `case`. A list of solutions comes with the total number of solutions.
pub(crate) fn solve(solver: &dyn Solver, case: &Case, context: &Context) -> Result<Claim> {
    let problem = &case.problem;
    let mut solutions = match (case.task, case.listed) {
        (Task::Count, _) => Vec::new(),
        (Task::First, _) => solver.first(problem, context)?.into_iter().collect(),
        (Task::List, Listed::FirstThree) => list(solver, problem, 3, context)?,
        (Task::List, _) => list(solver, problem, usize::MAX, context)?,
    };
    if case.listed == Listed::ByRowOfEachColumn {
        solutions.sort_by_cached_key(Solution::transposed);
    }
    let count = match (case.task, case.listed) {
        (Task::First, _) => None,
        (Task::Count, _) | (_, Listed::FirstThree) => Some(solver.count(problem, context)?),
        (Task::List, _) => Some(solutions.len() as u128),
    };
    if let Some(count) = count {
        require_published(solver.name(), problem, count)?;
    }
    Ok(Claim { count, solutions })
}

/// The answer that an online judge expects. If the case asks for one solution and there is none, that is an
/// error, because no judge's format has a way to say "no solution".
pub fn solve_for_a_judge(case: &Case, context: &Context) -> Result<Claim> {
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
    let listing = match Listing::from_solutions(&case.problem, &claim.solutions) {
        Ok(listing) => listing,
        Err(fault) => return Some(fault),
    };
    let differs = claim.solutions != expected.solutions;
    let omission = match (case.task, case.listed) {
        (Task::First, _) if claim.solutions.is_empty() => {
            expected.solutions.first().cloned().map(Fault::Solvable)
        }
        (Task::List, Listed::AnyOrder) => listing.missing_from(&expected.solutions),
        (Task::List, Listed::FirstThree) if differs => Some(Fault::NotTheFirstThree),
        (Task::List, _) if differs => {
            listing.missing_from(&expected.solutions).or(Some(Fault::OutOfOrder))
        }
        _ => None,
    };
    omission.or_else(|| Fault::in_count(claim.count?, expected.count?))
}

/// Reference answers, each computed once however many programs are judged by it.
#[derive(Default)]
pub struct Answers(Mutex<HashMap<Case, Arc<Claim>>>);

impl Answers {
    /// The result of [`solve_for_a_judge`], which is computed on first use and then cached.
    pub fn get(&self, case: &Case, context: &Context) -> Result<Arc<Claim>> {
        // The lock is held while solving, so that two threads never solve the same case.
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(case) {
            known.insert(case.clone(), Arc::new(solve_for_a_judge(case, context)?));
        }
        Ok(Arc::clone(&known[case]))
    }

    pub fn is_right(&self, case: &Case, claim: &Claim, context: &Context) -> Result<bool> {
        Ok(fault_in(case, claim, &*self.get(case, context)?).is_none())
    }

    /// The right number of solutions: the published count if there is one, or else a computed count.
    pub fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        if let Some(published) = published_count(problem) {
            return Ok(published);
        }
        let answer = self.get(&Case::new(problem.clone(), Task::Count), context)?;
        Ok(answer.count.unwrap_or_default())
    }
}

/// The failure of saying that `problem` has no solution, if it has one.
pub(crate) fn wrong_denial(problem: &Problem, context: &Context) -> Result<Option<Failure>> {
    let solution = default_solver().first(problem, context)?;
    Ok(solution.map(|solution| Failure::from_fault(Fault::Solvable(solution), problem)))
}
