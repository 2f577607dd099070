//! Which solvers take part in a comparison.

use queenlab_core::board::Problem;
use queenlab_core::contract::{self, Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::{Registry, unique};

use super::Comparison;

/// The solvers that the lab exists to compare: three backtracking searches, and SAT.
const USUAL: [&str; 4] = ["array", "column", "bitmask", "sat"];
/// The fastest solvers for counting and for finding one solution. The first that can do all boards is added for scale.
const FASTEST_TO_COUNT: &[&str] = &["join", "lookahead", "propagate"];
const FASTEST_TO_FIND: &[&str] = &["propagate", "min-conflicts"];

/// Refuses a solver that cannot do `task` on `problem`, where a count may be one up to symmetry.
pub(super) fn require_able(
    solver: &dyn Solver,
    problem: &Problem,
    task: Task,
    unique: bool,
) -> Result<()> {
    if unique {
        unique::require_countable(solver, problem)
    } else {
        contract::require_able(solver, problem, task)
    }
}

impl<'a> Comparison<'a> {
    fn outcomes_for(&self, solver: &dyn Solver) -> impl Iterator<Item = Result<()>> {
        self.instances
            .iter()
            .map(move |board| require_able(solver, &board.problem, self.task, self.unique))
    }

    /// Returns an error if `solver` can do none of the boards. The error is its reason for declining the first.
    pub(crate) fn require_useful(&self, solver: &dyn Solver) -> Result<()> {
        let mut outcomes = self.outcomes_for(solver);
        let first = outcomes.next().unwrap_or(Ok(()));
        if first.is_err() && outcomes.any(|outcome| outcome.is_ok()) { Ok(()) } else { first }
    }

    /// The solvers to compare if none is named: the usual ones, the fastest, and those that the user registered.
    pub(crate) fn default_solvers(&self, registry: &'a Registry) -> Result<Vec<&'a dyn Solver>> {
        let fastest = if self.task == Task::Count { FASTEST_TO_COUNT } else { FASTEST_TO_FIND };
        let has_regions = self.instances.iter().any(|board| board.problem.regions().is_some());
        let suits_the_boards = |name: &&str| *name != "lookahead" || !has_regions;
        let does_all = |name: &&str| {
            registry.get(name).is_ok_and(|it| self.outcomes_for(it).all(|one| one.is_ok()))
        };
        let fastest =
            fastest.iter().copied().filter(suits_the_boards).find(does_all).unwrap_or(fastest[0]);
        let mut solvers = self.all_solvers(registry)?;
        solvers.retain(|it| {
            USUAL.contains(&it.name()) || it.name() == fastest || !registry.is_built_in(it.name())
        });
        if solvers.is_empty() { self.all_solvers(registry) } else { Ok(solvers) }
    }

    /// The solvers of `--solvers all` that can do at least one board. If there is none and a solver declined
    /// because of a limit, the last such error is returned.
    pub(crate) fn all_solvers(&self, registry: &'a Registry) -> Result<Vec<&'a dyn Solver>> {
        let mut able = Vec::new();
        let mut last_limit = None;
        for solver in
            registry.main_solvers().filter(|solver| solver.abilities().is_compared_by_default())
        {
            match self.require_useful(solver) {
                Ok(()) => able.push(solver),
                Err(limit @ Error::Limit(_)) => last_limit = Some(limit),
                Err(_) => {}
            }
        }
        match last_limit {
            Some(limit) if able.is_empty() => Err(limit),
            _ => Ok(able),
        }
    }
}
