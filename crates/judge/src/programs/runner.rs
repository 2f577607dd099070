//! Running one program again and again.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use queenlab_core::contract::{Context, parallel};
use queenlab_core::error::Result;

use super::source::SizeConstant;
use super::{Call, InputMode, Limits, ProbeSizes, Program, RunOutput};
use crate::process::{Bounds, Clock};

/// The output limit for a guess, which is a trial run with a call that the program may not understand. A
/// guess is about a small board, so it needs less room.
const GUESS_BYTES: usize = 4 << 20;
/// Once a program has used up its time limit without an answer, a round of guesses gets only this long.
const MIN_GUESS_TIME: Duration = Duration::from_millis(300);
/// Once a program has given an answer, a round of guesses gets this long, on top of an allowance that is
/// based on its longest run.
const GUESS_TIME: Duration = Duration::from_secs(1);
/// The most bytes of output that are remembered, over all runs.
const MAX_KEPT_BYTES: usize = 256 << 20;
const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct History {
    runs: HashMap<Call, Vec<Arc<RunOutput>>>,
    kept_bytes: usize,
    /// The sum of the times of all runs, by the clock of the limits.
    time_in_runs: Duration,
    /// The time spent on repeating calls of a random program, which does not count against its time limit.
    time_in_repeats: Duration,
    /// The longest time that a run took to end without being stopped.
    longest_time: Duration,
    has_answered: bool,
    last_start: Option<Instant>,
    /// The copies of the program with another size constant, by size. A copy that does not build is `None`.
    copies: BTreeMap<usize, Option<Program>>,
}

/// Runs a program and remembers the runs, so that the trial runs that show how it is used can be judged too.
pub struct Runner {
    pub program: Program,
    pub limits: Limits,
    pub(crate) probes: ProbeSizes,
    start: Instant,
    history: Mutex<History>,
}

impl Runner {
    pub fn new(program: Program, limits: Limits) -> Self {
        let probes = ProbeSizes::new(program.rules);
        Self { program, limits, probes, start: Instant::now(), history: Mutex::default() }
    }

    /// Restarts the clock for the time that the program gets to show an answer. The remembered runs are kept.
    pub fn with_new_time(self) -> Self {
        self.history().time_in_repeats = Duration::ZERO;
        self.history().time_in_runs = Duration::ZERO;
        Self { start: Instant::now(), ..self }
    }

    /// The time that was spent on the program so far. If its limit is in CPU time, so is this, and a busy
    /// machine then does not change how many runs it gets.
    pub fn elapsed(&self) -> Duration {
        match self.limits.clock {
            Clock::Wall => self.start.elapsed(),
            Clock::Cpu => self.history().time_in_runs,
        }
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The run for the open boards of `sizes`. If that call was made before, its first run is reused.
    pub fn run(&self, mode: InputMode, sizes: &[usize]) -> Result<Arc<RunOutput>> {
        self.first(&self.program.call(mode, sizes))
    }

    pub fn first(&self, call: &Call) -> Result<Arc<RunOutput>> {
        self.earlier(call).into_iter().next().map_or_else(|| self.again(call), Ok)
    }

    /// The runs of `call` that are remembered.
    pub fn earlier(&self, call: &Call) -> Vec<Arc<RunOutput>> {
        self.history().runs.get(call).cloned().unwrap_or_default()
    }

    /// Whether any output that is remembered passes `test`.
    pub fn has_printed(&self, test: impl Fn(&str) -> bool) -> bool {
        self.history().runs.values().flatten().any(|run| test(run.text.content()))
    }

    /// Runs `call` even if it was run before, so that a random search makes other choices. A program that
    /// seeds its generator with the current second is made to wait for a new seed.
    pub fn again(&self, call: &Call) -> Result<Arc<RunOutput>> {
        let asked = self.elapsed();
        let is_a_repeat = !self.earlier(call).is_empty();
        let last_start = self.history().last_start;
        let needs_a_new_seed = is_a_repeat && self.program.facts().is_seeded_by_the_second;
        if needs_a_new_seed && let Some(last_start) = last_start {
            thread::sleep(SECOND.saturating_sub(last_start.elapsed()));
            self.history().time_in_runs += SECOND;
        }
        let start = Instant::now();
        let run = self.capture(call, self.limits.bounds())?;
        self.history().time_in_runs += run.finished.time;
        self.remember(&run, start);
        if is_a_repeat && self.program.facts().uses_randomness {
            let time = self.elapsed() - asked;
            self.history().time_in_repeats += time;
        }
        Ok(run)
    }

    /// Runs `calls` side by side, to see which of them the program understands. A call that it does
    /// not understand may hang, so all guesses together take little more than one time limit.
    pub fn guess(&self, calls: &[Call]) -> Result<Vec<Arc<RunOutput>>> {
        let start = Instant::now();
        let (has_answered, longest) = {
            let history = self.history();
            (history.has_answered, history.longest_time)
        };
        let timeout = if has_answered {
            GUESS_TIME + 2 * longest * calls.len() as u32
        } else if longest < self.limits.timeout / 10 {
            // Even with a language runtime that is slow to start, all guesses running at once must have time
            // to finish.
            self.time_left().max(MIN_GUESS_TIME + longest * calls.len() as u32)
        } else {
            self.time_left().max(MIN_GUESS_TIME)
        };
        let timeout = timeout.min(self.limits.timeout);
        let bounds = Bounds { timeout, output_bytes: GUESS_BYTES, ..self.limits.bounds() };
        // Runs that write their answer to a file would overwrite each other's files, so they take turns.
        let at_once = if self.program.answers_in_files { 1 } else { calls.len().max(1) };
        let context = Context::new().with_threads(at_once);
        let runs = parallel::map(&context, calls, |call| self.capture(call, bounds))?;
        self.history().time_in_runs +=
            runs.iter().map(|run| run.finished.time).max().unwrap_or_default();
        runs.iter().filter(|run| run.ended_normally()).for_each(|run| self.remember(run, start));
        Ok(runs)
    }

    /// Runs one `call` that the program may not understand, within a short time limit.
    pub fn guess_one(&self, call: Call) -> Result<Arc<RunOutput>> {
        Ok(self.guess(&[call])?.remove(0))
    }

    /// A run that may be remembered keeps its output only once, as text.
    fn capture(&self, call: &Call, bounds: Bounds<'_>) -> Result<Arc<RunOutput>> {
        let mut run = RunOutput::capture(&self.program, call.clone(), bounds)?;
        run.finished.stdout = Vec::new();
        Ok(Arc::new(run))
    }

    fn remember(&self, run: &Arc<RunOutput>, start: Instant) {
        let mut history = self.history();
        history.last_start = Some(start);
        if !run.was_stopped() {
            history.longest_time = history.longest_time.max(run.finished.time);
        }
        let bytes = run.text.content().len();
        if history.kept_bytes + bytes <= MAX_KEPT_BYTES {
            history.kept_bytes += bytes;
            history.runs.entry(run.call.clone()).or_default().push(Arc::clone(run));
        }
    }

    /// The call of a copy of the program in which `constant` is `size`, if that copy builds.
    pub fn call_of_copy(&self, constant: &SizeConstant, size: usize) -> Result<Option<Call>> {
        let Some(source) = self.program.source() else { return Ok(None) };
        if !self.history().copies.contains_key(&size) {
            let copy = self.program.rebuilt(&source.with_size(constant, size), &self.limits)?;
            // Another thread may have built one meanwhile, and be running it.
            self.history().copies.entry(size).or_insert(copy);
        }
        Ok(self.history().copies[&size].as_ref().map(|copy| copy.call(InputMode::Nothing, &[size])))
    }

    /// Notes that a run has shown an answer, so that the program is worth more time.
    pub(super) fn note_an_answer(&self) {
        self.history().has_answered = true;
    }

    /// What is left of the one time limit that a program gets to show any answer.
    fn time_left(&self) -> Duration {
        let allowed = self.limits.timeout.saturating_add(self.history().time_in_repeats);
        allowed.saturating_sub(self.elapsed())
    }

    /// Whether the program has shown no answer, and another run would not fit in its time.
    pub fn is_out_of_time(&self) -> bool {
        let (time_left, elapsed) = (self.time_left(), self.elapsed());
        let history = self.history();
        // Reading a long output takes time too, so the runs so far tell what the next will take.
        let runs = history.runs.values().map(Vec::len).sum::<usize>().max(1) as u32;
        !history.has_answered && time_left <= history.longest_time.max(elapsed / runs)
    }
}
