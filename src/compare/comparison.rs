//! What is compared, and under which settings.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use queenlab_core::board::Problem;
use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::{External, Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;

use super::Log;
use super::executor::InProcess;
use super::outside_evidence::OutsideEvidence;
use crate::measurements::Measurements;

/// Solvers to time on the same boards. Every answer is judged, as by `queenlab compare`.
///
/// ```
/// use queenlab::{Comparison, Registry, Report, Task, Verdict};
///
/// let registry = Registry::standard();
/// let measurements = Comparison::new(Task::Count)
///     .with_solver(registry.get("column")?)
///     .with_solver(registry.get("sat")?)
///     .with_board("corner", "x...\n....\n....\n....".parse()?)
///     .with_rounds(1)
///     .run()?;
/// assert!(measurements.rows().iter().all(|row| row.verdict() == Verdict::Agreed));
/// assert!(Report::new(&measurements).passed());
/// # Ok::<(), queenlab::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Comparison<'a> {
    pub(crate) task: Task,
    /// Whether solutions are counted up to rotation and reflection.
    pub(crate) unique: bool,
    pub(crate) solvers: Vec<&'a dyn Solver>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) rounds: u32,
    pub(crate) timeout: Duration,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) memory_bytes: Option<u64>,
    /// The number of samples that are taken in parallel (`--jobs`).
    pub(crate) jobs: usize,
    /// The command line that describes this comparison, without its limits. Every row records it, so that the
    /// shards of one study can be recognized.
    pub(crate) study: String,
    /// The subset of the boards that this run covers, if the study is split into shards (`--shard`).
    pub(crate) shard: Option<Shard>,
    pub(crate) outside_evidence: OutsideEvidence,
}

impl<'a> Comparison<'a> {
    /// Creates a comparison with no solvers and no boards. The defaults are five rounds, three seconds per
    /// solve, one thread, and the seed 0.
    pub fn new(task: Task) -> Self {
        Self {
            task,
            unique: false,
            solvers: Vec::new(),
            instances: Vec::new(),
            rounds: 5,
            timeout: Duration::from_secs(3),
            threads: 1,
            seed: 0,
            memory_bytes: None,
            jobs: 1,
            study: String::new(),
            shard: None,
            outside_evidence: OutsideEvidence::default(),
        }
    }

    /// Adds a solver.
    pub fn with_solver(mut self, solver: &'a dyn Solver) -> Self {
        self.solvers.push(solver);
        self
    }

    /// Adds an open board (no blocked squares and no pre-placed queens) of each size. A solver whose count
    /// times out on one of them skips the larger ones that follow.
    pub fn with_sizes(mut self, sizes: impl IntoIterator<Item = usize>) -> Self {
        self.instances.extend(sizes.into_iter().map(Instance::open));
        self
    }

    /// Adds a board, with its name in rows and reports.
    pub fn with_board(mut self, name: &str, problem: Problem) -> Self {
        self.instances.push(Instance::named(name, problem));
        self
    }

    /// Sets the number of samples of each solver on each board. A value of 0 is treated as 1.
    pub fn with_rounds(self, rounds: u32) -> Self {
        Self { rounds: rounds.max(1), ..self }
    }

    /// Sets the time limit of one solve.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.max(Duration::from_nanos(1)), ..self }
    }

    /// Lets each solver use up to `threads` threads, and at least one.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Seeds the order of the solvers and, for [`Task::First`], their random choices.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes the samples in this process. A wrong answer, a panic or a time-out is a row, not an error.
    ///
    /// The command line gives each sample a process of its own, but this method does not. So a solver is
    /// stopped only where it calls [`Context::check`](crate::Context::check), memory and CPU time are not
    /// measured, and `sat` may be slower because it has to stay interruptible.
    ///
    /// # Errors
    /// If there is no solver or no board, the task is [`Task::List`], two solvers have one name, or a
    /// solver supports none of the boards.
    pub fn run(&self) -> Result<Measurements> {
        self.require_runnable()?;
        let mut log = Log::default();
        self.take_samples(&InProcess, &mut log, |_, _| {})?;
        Ok(log.into_measurements())
    }

    pub(crate) fn require_runnable(&self) -> Result<()> {
        if self.task == Task::List {
            return Err(Error::Unsupported("a comparison times count or first, not list".into()));
        }
        if self.solvers.is_empty() || self.instances.is_empty() {
            let cause = "a comparison needs at least one solver and one board";
            return Err(Error::Input(cause.into()));
        }
        let boards = self.instances.len();
        if let Some(shard) = self.shard.filter(|shard| shard.count > boards) {
            return Err(Error::Input(format!(
                "--shard {shard}: a shard has whole boards, and this study has only {boards}"
            )));
        }
        let mut names = HashSet::new();
        for solver in &self.solvers {
            let name = solver.name();
            if !names.insert(name.to_ascii_lowercase()) {
                return Err(Error::Input(format!("the solver {name:?} is named twice")));
            }
            self.require_useful(*solver)?;
        }
        Ok(())
    }

    /// The number of threads that `solver` may use. It is 1 for a solver that cannot be given a thread count,
    /// so that its rows do not claim more.
    pub(crate) fn threads_for(&self, solver: &dyn Solver) -> usize {
        let takes_threads = solver.abilities().external().is_none_or(External::takes_threads);
        if takes_threads { self.threads } else { 1 }
    }

    /// The seed for `round`. Each round of `first` has its own seed, since luck affects the time to a first
    /// solution. A count visits all solutions, so its rounds share one seed.
    pub(super) fn seed_for(&self, round: u32) -> u64 {
        match self.task {
            Task::First => self.seed.wrapping_add(u64::from(round.saturating_sub(1))),
            _ => self.seed,
        }
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparison")
            .field("task", &self.task)
            .field("solvers", &self.solvers.iter().map(|solver| solver.name()).collect::<Vec<_>>())
            .field("instances", &self.instances)
            .finish_non_exhaustive()
    }
}
