//! What a solver says that it can do. Commands, tests and benchmarks go by this, never by a name.

use std::fmt;

use super::Task;
use super::jobs::Resumable;
use super::optional::{Certifier, ClassCounter, Encoder, External};
use super::trace::Traceable;
use crate::cnf::Encoding;

/// What a solver can do, whatever the board.
///
/// ```
/// use queenlab_core::{Abilities, Task};
///
/// let local_search = Abilities::new().only(&[Task::First]).incomplete();
/// assert!(local_search.does(Task::First) && !local_search.does(Task::Count));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Abilities<'a> {
    tasks: &'static [Task],
    complete: bool,
    takes_any_rules: bool,
    compared_by_default: bool,
    has_costly_statistics: bool,
    traceable: Option<&'a dyn Traceable>,
    encoder: Option<&'a dyn Encoder>,
    certifier: Option<&'a dyn Certifier>,
    class_counter: Option<&'a dyn ClassCounter>,
    resumable: Option<&'a dyn Resumable>,
    external: Option<&'a dyn External>,
}

impl<'a> Abilities<'a> {
    /// A complete solver for all tasks on plain queens, which `compare` takes without being asked.
    pub fn new() -> Self {
        Self {
            tasks: &Task::ALL,
            complete: true,
            takes_any_rules: false,
            compared_by_default: true,
            has_costly_statistics: false,
            traceable: None,
            encoder: None,
            certifier: None,
            class_counter: None,
            resumable: None,
            external: None,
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

    /// The solver goes by [`Problem::rules`](crate::Problem::rules). Without this, it only gets plain queens.
    pub fn with_any_rules(self) -> Self {
        Self { takes_any_rules: true, ..self }
    }

    /// `compare` leaves the solver out unless it is named.
    pub fn compared_only_by_name(self) -> Self {
        Self { compared_by_default: false, ..self }
    }

    /// Some counters slow the solver down, so it keeps them only if
    /// [`Context::wants_statistics`](super::Context::wants_statistics). `compare` asks in an untimed solve.
    pub fn with_costly_statistics(self) -> Self {
        Self { has_costly_statistics: true, ..self }
    }

    /// `trace` can record the search of `solver`.
    pub fn traced_by(self, solver: &'a dyn Traceable) -> Self {
        Self { traceable: Some(solver), ..self }
    }

    /// `solver` can show its formula.
    pub fn encoded_by(self, solver: &'a dyn Encoder) -> Self {
        Self { encoder: Some(solver), ..self }
    }

    /// `count --certify` can ask `solver` for a checked count.
    pub fn certified_by(self, solver: &'a dyn Certifier) -> Self {
        Self { certifier: Some(solver), ..self }
    }

    /// `--unique` asks `solver` for the count up to symmetry.
    pub fn classes_counted_by(self, solver: &'a dyn ClassCounter) -> Self {
        Self { class_counter: Some(solver), ..self }
    }

    /// `count --checkpoint` can save the count of `solver`, resume it and split it into shards.
    pub fn resumed_by(self, solver: &'a dyn Resumable) -> Self {
        Self { resumable: Some(solver), ..self }
    }

    /// Each solve is a run of another program. Such a solver is compared only by name.
    pub fn run_by(self, solver: &'a dyn External) -> Self {
        Self { external: Some(solver), ..self.compared_only_by_name() }
    }

    /// Whether the solver does `task`, at least on some boards.
    pub fn does(&self, task: Task) -> bool {
        self.tasks.contains(&task)
    }

    /// Whether the solver, given time, always ends with an answer.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether the solver called [`with_any_rules`](Self::with_any_rules).
    pub fn takes_any_rules(&self) -> bool {
        self.takes_any_rules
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

    /// Whether each solve is a run of another program.
    pub fn runs_a_program(&self) -> bool {
        self.external.is_some()
    }

    /// Whether the solver called [`with_costly_statistics`](Self::with_costly_statistics).
    pub fn has_costly_statistics(&self) -> bool {
        self.has_costly_statistics
    }

    /// What the solver gave to [`traced_by`](Self::traced_by).
    pub fn traceable(&self) -> Option<&'a dyn Traceable> {
        self.traceable
    }

    /// What the solver gave to [`encoded_by`](Self::encoded_by).
    pub fn encoder(&self) -> Option<&'a dyn Encoder> {
        self.encoder
    }

    /// The encoding of the solver's formula, if it is one that queenlab knows.
    #[doc(hidden)]
    pub fn encoding(&self) -> Option<&'a Encoding> {
        self.encoder?.encoding()
    }

    /// What the solver gave to [`certified_by`](Self::certified_by).
    pub fn certifier(&self) -> Option<&'a dyn Certifier> {
        self.certifier
    }

    /// What the solver gave to [`classes_counted_by`](Self::classes_counted_by).
    pub fn class_counter(&self) -> Option<&'a dyn ClassCounter> {
        self.class_counter
    }

    /// What the solver gave to [`resumed_by`](Self::resumed_by).
    pub fn resumable(&self) -> Option<&'a dyn Resumable> {
        self.resumable
    }

    /// What the solver gave to [`run_by`](Self::run_by).
    pub fn external(&self) -> Option<&'a dyn External> {
        self.external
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
