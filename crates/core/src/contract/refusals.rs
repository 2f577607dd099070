//! The errors with which a solver refuses a task or a problem before it starts any work.

use super::Task;
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::sys::machine::require_memory;

/// The largest open board that anyone has counted. It took a year on special hardware.
pub const LARGEST_COUNTED: usize = 27;
/// The largest board with other rules, for which the solvers keep a list of the squares in each group.
const LARGEST_WITH_OTHER_RULES: usize = 1000;

/// The error for a task that the solver `name` does not do.
pub fn cannot_do(name: &str, task: Task) -> Error {
    let action = match task {
        Task::Count => "count solutions",
        Task::First => "find a single solution",
        Task::List => "list solutions",
    };
    Error::Unsupported(format!("{name} does not {action}"))
}

/// Refuses `problem` if the estimated `bytes` that the solver `name` needs for it do not fit in memory.
pub(crate) fn require_solver_memory(name: &str, problem: &Problem, bytes: f64) -> Result<()> {
    require_memory(bytes, || format!("{name} on n = {}", problem.size()))
}

/// Refuses a board of more than `max_size` rows.
pub(crate) fn require_max_size(name: &str, problem: &Problem, max_size: usize) -> Result<()> {
    let size = problem.size();
    if size > max_size {
        let message =
            format!("n = {size} is beyond {name}, which takes boards up to n = {max_size}");
        return Err(Error::Limit(message));
    }
    Ok(())
}

/// Refuses a board of more than `max_size` rows, and a count that could never end.
pub fn require_size(name: &str, problem: &Problem, task: Task, max_size: usize) -> Result<()> {
    require_max_size(name, problem, max_size)?;
    let size = problem.size();
    if !problem.rules().is_plain() {
        let name = format!("{name} with the rules {}", problem.rules());
        return require_max_size(&name, problem, LARGEST_WITH_OTHER_RULES);
    }
    if task == Task::Count && problem.is_open() && size > LARGEST_COUNTED {
        return Err(Error::Limit(format!(
            "n = {size} is beyond {name}: no open board above n = {LARGEST_COUNTED} has ever been counted"
        )));
    }
    Ok(())
}
