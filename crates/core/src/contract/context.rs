//! What a solve is given besides its problem, and what it reports besides its answer.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Counter, Counters, Usage};
use crate::error::{Error, Result};
use crate::sys::simd::SimdPath;

/// Threads, seed, deadline, cancellation, progress and counters of a solve.
///
/// ```
/// use std::time::Duration;
/// use queenlab_core::{Context, Error, Problem, Registry};
///
/// let context = Context::new().with_timeout(Duration::from_millis(10));
/// let count = Registry::standard().get("bitmask")?.count(&Problem::open(20), &context);
/// assert!(matches!(count, Err(Error::TimedOut)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Context {
    threads: Option<usize>,
    seed: Option<u64>,
    deadline: Option<Instant>,
    /// The time limit of each run of an outside program. The time to prepare the program's input does not
    /// count.
    program_timeout: Option<Duration>,
    /// The memory limit of each outside program, in bytes.
    program_memory: Option<u64>,
    wants_statistics: bool,
    simd_path: Option<SimdPath>,
    cancel: Option<Arc<AtomicBool>>,
    progress: Option<Box<dyn Fn(f64) + Send + Sync>>,
    reported: Mutex<Reported>,
}

/// What the solves in a context have reported.
#[derive(Default)]
struct Reported {
    counters: Counters,
    simd: Option<&'static str>,
    program_usage: Option<Usage>,
}

impl Context {
    /// A context with one thread, no seed, no time limit and no cancel flag.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the solver use up to `threads` threads, and at least one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Seeds the solver's random choices.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Stops the solver with [`Error::TimedOut`] once `timeout` has passed, counted from now.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..self }
    }

    /// Sets the seed, or removes it with `None`.
    pub fn with_optional_seed(self, seed: Option<u64>) -> Self {
        Self { seed, ..self }
    }

    /// Like [`with_timeout`](Self::with_timeout), but `None` changes nothing.
    pub fn with_optional_timeout(self, timeout: Option<Duration>) -> Self {
        match timeout {
            Some(timeout) => self.with_timeout(timeout),
            None => self,
        }
    }

    /// A new context with another seed, which is stopped when this one is.
    pub fn reseeded(&self, seed: u64) -> Self {
        Self { deadline: self.deadline, cancel: self.cancel.clone(), ..Self::new().with_seed(seed) }
    }

    /// Says whether the solver should also keep the counters that slow it down.
    pub fn with_statistics(self, wants_statistics: bool) -> Self {
        Self { wants_statistics, ..self }
    }

    /// Limits the time, and the bytes of memory, of each run of an outside program.
    pub fn with_program_limits(self, timeout: Duration, memory: Option<u64>) -> Self {
        Self { program_timeout: Some(timeout), program_memory: memory, ..self }
    }

    /// Stops the solver with [`Error::Cancelled`] once `flag` is set.
    #[must_use]
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `report` with the share of the work done, from 0 to 1, if the solver knows it.
    #[must_use]
    pub fn with_progress(self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Box::new(report)), ..self }
    }

    /// The most threads that the solver may use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(1)
    }

    /// The seed, if one was given. With or without one, a solver must be repeatable.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Whether the solver should also keep the counters that slow it down.
    pub fn wants_statistics(&self) -> bool {
        self.wants_statistics
    }

    /// Checks whether the solve must stop. This may read the clock, so call it only once in thousands of
    /// cheap steps.
    ///
    /// # Errors
    /// [`Error::Cancelled`] or [`Error::TimedOut`], which the solver passes on.
    pub fn check(&self) -> Result<()> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Error::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::TimedOut)
        } else {
            Ok(())
        }
    }

    /// Whether [`check`](Self::check) can ever fail.
    pub(crate) fn is_stoppable(&self) -> bool {
        self.cancel.is_some() || self.deadline.is_some()
    }

    /// The time that an outside program may take if it starts now.
    pub fn program_timeout(&self) -> Option<Duration> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        left.into_iter().chain(self.program_timeout).min()
    }

    /// The bytes of memory that an outside program may use.
    pub fn program_memory(&self) -> Option<u64> {
        self.program_memory
    }

    /// The flag that stops the solve, for code that waits instead of calling [`check`](Self::check).
    pub fn cancel_flag(&self) -> Option<&AtomicBool> {
        self.cancel.as_deref()
    }

    /// Tells the caller that the share `done` of the work, from 0 to 1, is finished.
    pub fn report_progress(&self, done: f64) {
        if let Some(report) = &self.progress {
            report(done);
        }
    }

    /// Adds to the number of search nodes visited.
    pub fn add_nodes(&self, nodes: u64) {
        self.add(Counter::Nodes, nodes);
    }

    /// The search nodes of all solves in this context, if the solvers count any.
    pub fn nodes(&self) -> Option<u64> {
        self.counters().get(Counter::Nodes)
    }

    /// Adds `amount` to the total of `counter`.
    pub fn add(&self, counter: Counter, amount: u64) {
        self.reported().counters.add(counter, amount);
    }

    /// The totals of all solves in this context.
    pub fn counters(&self) -> Counters {
        self.reported().counters
    }

    /// Makes the solver use these vector instructions, so that a test or a benchmark can try each kind.
    #[doc(hidden)]
    pub fn with_simd(self, path: SimdPath) -> Self {
        Self { simd_path: Some(path), ..self }
    }

    /// The vector instructions to use. The choice is recorded for [`simd`](Self::simd).
    pub(crate) fn choose_simd(&self) -> Result<SimdPath> {
        let path = self.simd_path.map_or_else(SimdPath::selected, Ok)?;
        self.reported().simd = Some(path.name());
        Ok(path)
    }

    /// The vector instructions that the solver chose, if it uses any.
    pub fn simd(&self) -> Option<&'static str> {
        self.reported().simd
    }

    /// Records what the outside program of this solve used.
    pub fn set_program_usage(&self, usage: Usage) {
        self.reported().program_usage = Some(usage);
    }

    /// The resources that the last outside program used, measured for its whole process.
    pub fn program_usage(&self) -> Option<Usage> {
        self.reported().program_usage
    }

    fn reported(&self) -> MutexGuard<'_, Reported> {
        self.reported.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("threads", &self.threads())
            .field("seed", &self.seed)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}
