//! The contract that every solver keeps, and the few tools that solvers share.

mod candidates;
mod context;
pub(crate) mod parallel;
pub(crate) mod trace;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use candidates::{Candidates, ones};
pub use context::Context;
pub(crate) use context::{FormulaSize, NodeCounter};

use crate::{Error, Problem, Result, Solution};

/// What is asked of a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Task {
    /// Count the solutions.
    Count,
    /// Find any one solution.
    First,
    /// List every solution.
    List,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "count",
            Self::First => "first",
            Self::List => "list",
        })
    }
}

/// Receives solutions one by one, and can end the search early with [`ControlFlow::Break`].
pub type Visitor<'a> = dyn FnMut(&Solution) -> ControlFlow<()> + 'a;

/// A way to solve N-Queens problems.
///
/// A solver needs a name and [`enumerate`](Self::enumerate); `count` and `first` follow from it.
/// One that cannot list implements the task that it can do, and says so in
/// [`supports`](Self::supports). A long search should call [`Context::check`] now and then.
pub trait Solver: Send + Sync {
    /// The name on the command line and in measurements.
    ///
    /// A name such as `sat:binary` marks a variant of `sat`. Variants of one solver are not
    /// independent witnesses, so their agreement alone verifies nothing.
    fn name(&self) -> &str;

    /// The method, in one line.
    fn description(&self) -> &str {
        ""
    }

    /// Says at once whether `task` can be attempted on `problem`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a task or a kind of board that the solver does not do, and
    /// [`Error::Limit`] for a problem that is too large.
    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        let _ = (problem, task);
        Ok(())
    }

    /// Passes each solution to `visit` exactly once, until there are no more or `visit` breaks.
    ///
    /// # Errors
    /// If the task is not supported, or the search is stopped through `context`.
    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        let _ = (problem, context, visit);
        Err(cannot_do(self.name(), Task::List))
    }

    /// The number of solutions.
    ///
    /// # Errors
    /// If the task is not supported, or the search is stopped through `context`.
    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        let mut count = 0;
        self.enumerate(problem, context, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }

    /// Any one solution. `None` means that the solver has proved that there is none.
    ///
    /// # Errors
    /// If the task is not supported, or the search is stopped through `context`.
    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        self.supports(problem, Task::First)?;
        first_of(|visit| self.enumerate(problem, context, visit))
    }
}

/// The first solution that `search` passes to its visitor.
pub(crate) fn first_of(
    search: impl FnOnce(&mut Visitor<'_>) -> Result<()>,
) -> Result<Option<Solution>> {
    let mut first = None;
    search(&mut |solution| {
        first.get_or_insert_with(|| solution.clone());
        ControlFlow::Break(())
    })?;
    Ok(first)
}

/// The error for a task that the solver `name` does not do.
pub(crate) fn cannot_do(name: &str, task: Task) -> Error {
    let deed = match task {
        Task::Count => "count solutions",
        Task::First => "find a single solution",
        Task::List => "list solutions",
    };
    Error::Unsupported(format!("{name} does not {deed}"))
}

/// The largest open board that anyone has counted. It took a year on special hardware.
const LARGEST_COUNTED: usize = 27;

/// Refuses a board of more than `max_size` rows, and a count that could never end.
pub(crate) fn require_size(
    name: &str,
    problem: &Problem,
    task: Task,
    max_size: usize,
) -> Result<()> {
    let size = problem.size();
    if size > max_size {
        return Err(Error::Limit(format!(
            "n = {size} is beyond {name}, which takes boards up to n = {max_size}"
        )));
    }
    if task == Task::Count && problem.is_open() && size > LARGEST_COUNTED {
        return Err(Error::Limit(format!(
            "n = {size} is beyond {name}: no open board above n = {LARGEST_COUNTED} has ever been counted"
        )));
    }
    Ok(())
}
