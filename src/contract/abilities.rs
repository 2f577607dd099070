//! What a solver says that it can do. Commands, tests and benchmarks go by this, never by a name.

use std::fmt;

use super::Task;
use super::extras::{Certifier, Encoder, Exporter};
use super::jobs::Resumable;
use super::trace::Traceable;

/// What a solver can do, whatever the board.
///
/// ```
/// use queenlab::{Abilities, Task};
///
/// let local_search = Abilities::new().only(&[Task::First]).incomplete();
/// assert!(local_search.does(Task::First) && !local_search.does(Task::Count));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Abilities<'a> {
    tasks: &'static [Task],
    complete: bool,
    compared_by_default: bool,
    /// Whether a solve is a run of another program, which is then timed as a whole process.
    pub(crate) runs_a_program: bool,
    /// Whether the seed (`takes_seed`) and the number of threads (`takes_threads`) are passed on to the code
    /// that does the work.
    pub(crate) takes_seed: bool,
    pub(crate) takes_threads: bool,
    /// The compiler or interpreter of an outside program, and the flags that it was given.
    pub(crate) build: &'a str,
    pub(crate) encoder: Option<&'a dyn Encoder>,
    pub(crate) exporter: Option<&'a dyn Exporter>,
    /// Whether some counters are kept only on request, since they slow the solver down.
    pub(crate) has_costly_statistics: bool,
    pub(crate) traceable: Option<&'a dyn Traceable>,
    pub(crate) certifier: Option<&'a dyn Certifier>,
    pub(crate) resumable: Option<&'a dyn Resumable>,
}

impl<'a> Abilities<'a> {
    /// A complete solver for all tasks, which takes part in the default comparison.
    pub fn new() -> Self {
        Self {
            tasks: &Task::ALL,
            complete: true,
            compared_by_default: true,
            runs_a_program: false,
            takes_seed: true,
            takes_threads: true,
            build: "",
            encoder: None,
            exporter: None,
            has_costly_statistics: false,
            traceable: None,
            certifier: None,
            resumable: None,
        }
    }

    /// The solver does these tasks and no other.
    pub fn only(self, tasks: &'static [Task]) -> Self {
        Self { tasks, ..self }
    }

    /// The solver may give up with [`Error::Limit`](crate::Error::Limit), and cannot prove that there is no solution.
    pub fn incomplete(self) -> Self {
        Self { complete: false, ..self }
    }

    /// `compare` leaves the solver out unless it is named.
    pub fn compared_only_by_name(self) -> Self {
        Self { compared_by_default: false, ..self }
    }

    pub(crate) fn running_a_program(self) -> Self {
        Self { runs_a_program: true, ..self.compared_only_by_name() }
    }

    pub(crate) fn encoded_by(self, solver: &'a dyn Encoder) -> Self {
        Self { encoder: Some(solver), ..self }
    }

    pub(crate) fn with_costly_statistics(self) -> Self {
        Self { has_costly_statistics: true, ..self }
    }

    pub(crate) fn traced_by(self, solver: &'a dyn Traceable) -> Self {
        Self { traceable: Some(solver), ..self }
    }

    pub(crate) fn certified_by(self, solver: &'a dyn Certifier) -> Self {
        Self { certifier: Some(solver), ..self }
    }

    pub(crate) fn resumed_by(self, solver: &'a dyn Resumable) -> Self {
        Self { resumable: Some(solver), ..self }
    }

    /// Whether the solver does `task`, at least on some boards.
    pub fn does(&self, task: Task) -> bool {
        self.tasks.contains(&task)
    }

    /// Whether the solver, given time, always ends with an answer.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether `compare` runs the solver when none is named.
    pub fn is_compared_by_default(&self) -> bool {
        self.compared_by_default
    }

    /// Whether `trace` can record the solver's search.
    pub fn can_trace(&self) -> bool {
        self.traceable.is_some()
    }

    /// Whether `count --certify` can check the solver's count from a proof.
    pub fn can_certify(&self) -> bool {
        self.certifier.is_some()
    }

    /// Whether the solver's count can be saved, resumed and split into shards.
    pub fn can_checkpoint(&self) -> bool {
        self.resumable.is_some()
    }
}

impl Default for Abilities<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Abilities<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Abilities")
            .field("tasks", &self.tasks)
            .field("complete", &self.complete)
            .finish_non_exhaustive()
    }
}
