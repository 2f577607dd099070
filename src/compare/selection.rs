//! Which solvers take part in a comparison.

use queenlab_core::contract::{Solver, Task, require_able};
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::solvers::Registry;

/// Returns an error if `solver` can do `task` on none of `instances`. The error is the solver's reason for
/// declining the first instance.
pub(crate) fn require_useful(
    solver: &dyn Solver,
    instances: &[Instance],
    task: Task,
) -> Result<()> {
    let mut outcomes = instances.iter().map(|board| require_able(solver, &board.problem, task));
    let first = outcomes.next().unwrap_or(Ok(()));
    if first.is_err() && outcomes.any(|outcome| outcome.is_ok()) { Ok(()) } else { first }
}

/// The solvers that are compared by default and can do `task` on at least one of `instances`. If there is
/// none and a solver declined because of a limit, the last such error is returned.
pub(crate) fn defaults<'a>(
    registry: &'a Registry,
    instances: &[Instance],
    task: Task,
) -> Result<Vec<&'a dyn Solver>> {
    let mut able = Vec::new();
    let mut last_limit = None;
    let candidates = registry.main_solvers();
    for solver in candidates.filter(|solver| solver.abilities().is_compared_by_default()) {
        match require_useful(solver, instances, task) {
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
