//! Running one program again and again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::output::{self, Sampled};
use super::source::callers;
use super::{Call, Feed, Program};
use crate::error::Result;
use crate::formats::text::Text;
use crate::sys::process::{self, Bounds, Ending, Finished};

/// A longer output is not kept for a second look.
const MAX_KEPT_BYTES: usize = 4 << 20;

/// A search that fails gets at least so many tries. Hill climbing succeeds about one time in seven,
/// so a quick one gets more, for as long as this patience lasts.
const LEAST_TRIES: usize = 5;
const MOST_TRIES: usize = 50;
const PATIENCE: Duration = Duration::from_secs(2);
const SECOND: Duration = Duration::from_secs(1);

/// One run.
pub(crate) struct Ran {
    pub call: Call,
    pub finished: Finished,
    pub text: Text,
}

impl Ran {
    /// Runs the program. Its standard output is kept only as `text`.
    pub fn of(program: &Program, call: Call, bounds: Bounds<'_>) -> Result<Self> {
        let mut ran = Self::keeping_bytes(program, call, bounds)?;
        ran.finished.stdout = Vec::new();
        Ok(ran)
    }

    /// For a judge, which sees every byte.
    pub fn keeping_bytes(program: &Program, call: Call, bounds: Bounds<'_>) -> Result<Self> {
        let finished = process::run(program.prepare(&call), call.input.clone().into(), bounds)?;
        Ok(Self { call, text: output::clean("output", &finished.stdout), finished })
    }

    /// Whether the program ended in a way that says nothing against its output.
    ///
    /// `void main` leaves an arbitrary exit code, so a code counts only with a complaint. A program
    /// that asks "again?" finds no more input, which is not its fault.
    pub fn is_orderly(&self) -> bool {
        match self.finished.ending {
            Ending::Exited(code) => {
                code == 0 || self.finished.stderr.is_empty() || self.ran_out_of_input()
            }
            _ => false,
        }
    }

    pub fn ran_out_of_input(&self) -> bool {
        [
            "EOFError",
            "NoSuchElementException: No line",
            "NoSuchElementException\n\tat java.base/java.util.Scanner",
        ]
        .iter()
        .any(|sign| self.finished.stderr.contains(sign))
    }

    /// Whether it says which arguments it takes, as a program does that has not got them.
    pub fn shows_usage(&self) -> bool {
        output::shows_usage(self.text.content()) || output::shows_usage(&self.finished.stderr)
    }

    pub fn was_stopped(&self) -> bool {
        !matches!(self.finished.ending, Ending::Exited(_) | Ending::Signal(_))
    }

    /// The output for each call of a generated caller, or else the whole output.
    pub fn parts(&self) -> Vec<&str> {
        callers::results(self.text.content())
    }

    /// The output, taken as the answer for `size`.
    pub fn sampled(&self, size: usize) -> Sampled<'_> {
        Sampled { size, text: self.parts().first().copied().unwrap_or_default() }
    }
}

/// Runs a program, and remembers short outputs, so that finding out and testing share their runs.
pub(crate) struct Runner<'a> {
    pub program: &'a Program,
    bounds: Bounds<'a>,
    earlier: HashMap<Call, Arc<Ran>>,
    /// The calls whose tries have all failed.
    hopeless: HashSet<Call>,
    /// Whether one call has ever given two different outputs.
    has_varied: bool,
    last_start: Instant,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, bounds: Bounds<'a>) -> Self {
        Self {
            program,
            bounds,
            earlier: HashMap::new(),
            hopeless: HashSet::new(),
            has_varied: false,
            last_start: Instant::now(),
        }
    }

    pub fn run(&mut self, feed: Feed, sizes: &[usize]) -> Result<Arc<Ran>> {
        match self.earlier.get(&self.program.call(feed, sizes)) {
            Some(ran) => Ok(Arc::clone(ran)),
            None => self.start(feed, sizes),
        }
    }

    /// Whether any output that is remembered passes `test`.
    pub fn has_printed(&self, test: impl Fn(&str) -> bool) -> bool {
        self.earlier.values().any(|ran| test(ran.text.content()))
    }

    /// A new run, in which a random search makes other choices. It is the one remembered, unless it
    /// is stopped.
    pub fn run_again(&mut self, feed: Feed, sizes: &[usize]) -> Result<Arc<Ran>> {
        if self.program.is_seeded_by_the_second() {
            std::thread::sleep(SECOND.saturating_sub(self.last_start.elapsed()));
        }
        let earlier = self.earlier.remove(&self.program.call(feed, sizes));
        let ran = self.start(feed, sizes)?;
        if let Some(earlier) = earlier {
            self.has_varied |= earlier.text.content() != ran.text.content();
            if ran.was_stopped() {
                self.earlier.insert(earlier.call.clone(), earlier);
            }
        }
        Ok(ran)
    }

    /// The first run that `is_good`, or else the last try.
    pub fn run_until(
        &mut self,
        feed: Feed,
        size: usize,
        mut is_good: impl FnMut(&Arc<Ran>) -> Result<bool>,
    ) -> Result<Arc<Ran>> {
        let start = Instant::now();
        let mut ran = self.run(feed, &[size])?;
        // A program that has failed in the same words every time will not do better on another size.
        let is_in_vain =
            self.hopeless.contains(&ran.call) || !self.hopeless.is_empty() && !self.has_varied;
        let mut tries = 1;
        while !is_in_vain && !is_good(&ran)? {
            if tries >= MOST_TRIES || tries >= LEAST_TRIES && start.elapsed() > PATIENCE {
                self.hopeless.insert(ran.call.clone());
                break;
            }
            ran = self.run_again(feed, &[size])?;
            tries += 1;
        }
        Ok(ran)
    }

    fn start(&mut self, feed: Feed, sizes: &[usize]) -> Result<Arc<Ran>> {
        self.last_start = Instant::now();
        let ran = Arc::new(Ran::of(self.program, self.program.call(feed, sizes), self.bounds)?);
        if ran.text.content().len() <= MAX_KEPT_BYTES {
            self.earlier.insert(ran.call.clone(), Arc::clone(&ran));
        }
        Ok(ran)
    }
}
