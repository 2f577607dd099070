//! What a solve is given besides its problem, and what it reports besides its answer.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Threads, seed, deadline, cancellation, progress and counters of a solve.
///
/// ```
/// use std::time::Duration;
/// use queenlab::{Context, Error, Problem, Registry};
///
/// let context = Context::new().with_timeout(Duration::from_millis(10));
/// let count = Registry::standard().get("bitmask")?.count(&Problem::open(20), &context);
/// assert!(matches!(count, Err(Error::TimedOut)));
/// # Ok::<(), Error>(())
/// ```
pub struct Context {
    threads: usize,
    seed: Option<u64>,
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    progress: Option<Box<dyn Fn(f64) + Send + Sync>>,
    counters: Mutex<Counters>,
}

#[derive(Debug, Default)]
struct Counters {
    nodes: Option<u64>,
    formula: Option<FormulaSize>,
    simd: Option<&'static str>,
}

/// The size of the CNF that a solve built, summed if it built several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FormulaSize {
    pub variables: u64,
    pub clauses: u64,
    pub encode_time: Duration,
}

impl Context {
    /// One thread, no seed, and no way to be stopped.
    pub fn new() -> Self {
        Self {
            threads: 1,
            seed: None,
            deadline: None,
            cancel: None,
            progress: None,
            counters: Mutex::default(),
        }
    }

    /// Lets the solver use up to `threads` threads, and at least one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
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
        self.threads
    }

    /// The seed, if one was given. With or without one, a solver must be repeatable.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Whether to go on. It may read the clock, so call it once per thousands of cheap steps.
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

    /// Tells the caller that the share `done` of the work, from 0 to 1, is finished.
    pub fn report_progress(&self, done: f64) {
        if let Some(report) = &self.progress {
            report(done);
        }
    }

    /// Adds to the number of search nodes visited.
    pub fn add_nodes(&self, nodes: u64) {
        *self.counters().nodes.get_or_insert(0) += nodes;
    }

    /// The search nodes of all solves in this context, if the solvers count any.
    pub fn nodes(&self) -> Option<u64> {
        self.counters().nodes
    }

    pub(crate) fn add_formula(&self, size: FormulaSize) {
        let mut counters = self.counters();
        let total = counters.formula.get_or_insert_default();
        total.variables += size.variables;
        total.clauses += size.clauses;
        total.encode_time += size.encode_time;
    }

    pub(crate) fn formula(&self) -> Option<FormulaSize> {
        self.counters().formula
    }

    pub(crate) fn set_simd(&self, path: &'static str) {
        self.counters().simd = Some(path);
    }

    /// The vector instructions that the solver chose, if it uses any.
    pub(crate) fn simd(&self) -> Option<&'static str> {
        self.counters().simd
    }

    fn counters(&self) -> MutexGuard<'_, Counters> {
        self.counters.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}

/// Counts search nodes in a plain integer, and asks the context whether to stop now and then.
pub(crate) struct NodeCounter<'a> {
    context: &'a Context,
    nodes: u64,
    stopped: Result<()>,
}

impl<'a> NodeCounter<'a> {
    const NODES_PER_CHECK: u64 = 1 << 13;

    /// Starts at one node, the root.
    pub fn start(context: &'a Context) -> Result<Self> {
        context.check()?;
        Ok(Self { context, nodes: 1, stopped: Ok(()) })
    }

    /// Counts a node. After `false` the search must unwind and call [`finish`](Self::finish).
    #[inline]
    #[must_use]
    pub fn tick(&mut self) -> bool {
        self.nodes += 1;
        !self.nodes.is_multiple_of(Self::NODES_PER_CHECK) || self.may_go_on()
    }

    #[cold]
    fn may_go_on(&mut self) -> bool {
        self.stopped = self.context.check();
        self.stopped.is_ok()
    }

    /// Reports the nodes, and fails if the search was stopped.
    pub fn finish(self) -> Result<()> {
        self.context.add_nodes(self.nodes);
        self.stopped
    }
}
