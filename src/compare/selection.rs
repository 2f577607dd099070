//! Which solvers take part in a comparison.

use crate::contract::{Solver, Task, require_able};
use crate::error::{Error, Result};
use crate::instances::Instance;
use crate::solvers::Registry;

/// Refuses a solver that can do `task` on none of `instances`, with its reason for the first.
pub(crate) fn require_useful(
    solver: &dyn Solver,
    instances: &[Instance],
    task: Task,
) -> Result<()> {
    let mut first_refusal = None;
    for instance in instances {
        match require_able(solver, &instance.problem, task) {
            Ok(()) => return Ok(()),
            Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
        }
    }
    first_refusal.map_or(Ok(()), Err)
}

/// The solvers that are compared by default and can do something here.
/// If none can, the error is the last limit that one of them named.
pub(crate) fn defaults<'a>(
    registry: &'a Registry,
    instances: &[Instance],
    task: Task,
) -> Result<Vec<&'a dyn Solver>> {
    let mut able = Vec::new();
    let mut last_limit = None;
    for solver in
        registry.main_solvers().filter(|solver| solver.abilities().is_compared_by_default())
    {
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
