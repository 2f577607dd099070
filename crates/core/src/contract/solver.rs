//! The trait that every solver implements.

use std::ops::ControlFlow;

use super::{Abilities, Context, Task, cannot_do};
use crate::board::{Problem, Solution};
use crate::error::{Error, Result};

/// Receives solutions one by one, and can end the search early with [`ControlFlow::Break`].
pub type Visitor<'a> = dyn FnMut(&Solution) -> ControlFlow<()> + 'a;

/// A way to solve N-Queens problems.
///
/// A solver needs a name and [`enumerate`](Self::enumerate); `count` and `first` follow from it.
/// One that cannot list implements the task that it can do, and says so in
/// [`abilities`](Self::abilities). A long search should call [`Context::check`] now and then.
pub trait Solver: Send + Sync {
    /// The name on the command line and in measurements.
    ///
    /// A name such as `sat:binary` marks a variant of `sat`.
    fn name(&self) -> &str;

    /// The method, in one line.
    fn description(&self) -> &str {
        ""
    }

    /// What the solver can do. By default it is complete, and does every task for plain queens.
    fn abilities(&self) -> Abilities<'_> {
        Abilities::new()
    }

    /// A name for the code on which the solver's answers depend. Solvers of one lineage could share a bug, so
    /// their agreement verifies nothing. By default it is the solver's name, without the variant.
    fn lineage(&self) -> &str {
        let name = self.name();
        name.split_once(':').map_or(name, |(family, _)| family)
    }

    /// A description of any settings, besides the name, that decide what runs, such as an encoding. Samples
    /// with different setups are never pooled in a report.
    fn setup(&self) -> String {
        String::new()
    }

    /// The version of the code that does the work, if that is not part of this program.
    fn engine_version(&self) -> String {
        String::new()
    }

    /// Checks, without any solving, whether `task` can be attempted on `problem`.
    ///
    /// # Errors
    /// [`Unsupported`](crate::Error::Unsupported) for a task or a kind of board that the solver does
    /// not do, and [`Limit`](crate::Error::Limit) for a problem that is too large.
    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        require_rules(self, problem)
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
        require_able(self, problem, Task::Count)?;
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
        require_able(self, problem, Task::First)?;
        first_of(|visit| self.enumerate(problem, context, visit))
    }
}

/// `Continue` if `condition` holds, and otherwise `Break`.
#[inline]
pub(crate) fn continue_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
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

/// The first `limit` solutions that `solver` lists.
pub fn list(
    solver: &dyn Solver,
    problem: &Problem,
    limit: usize,
    context: &Context,
) -> Result<Vec<Solution>> {
    require_rules(solver, problem)?;
    let mut solutions = Vec::new();
    solver.enumerate(problem, context, &mut |solution| {
        solutions.push(solution.clone());
        continue_if(solutions.len() < limit)
    })?;
    Ok(solutions)
}

/// Refuses a task or rules that `solver` does not declare in its abilities, and a problem that its `supports`
/// rejects.
pub fn require_able(solver: &(impl Solver + ?Sized), problem: &Problem, task: Task) -> Result<()> {
    require_task(solver, task)?;
    require_rules(solver, problem)?;
    solver.supports(problem, task)
}

/// Refuses other rules than those of plain queens, unless `solver` declares that it takes them.
pub fn require_rules(solver: &(impl Solver + ?Sized), problem: &Problem) -> Result<()> {
    if problem.rules().is_plain() || solver.abilities().takes_any_rules() {
        return Ok(());
    }
    let (name, rules) = (solver.name(), problem.rules());
    Err(Error::Unsupported(format!(
        "{name} is for plain queens, and does not know the rules {rules}"
    )))
}

/// Refuses a task that `solver` does not declare.
pub fn require_task(solver: &(impl Solver + ?Sized), task: Task) -> Result<()> {
    if solver.abilities().does(task) { Ok(()) } else { Err(cannot_do(solver.name(), task)) }
}
