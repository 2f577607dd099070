//! Finding out how a program is used and what it prints, from a few runs on small boards.

use std::sync::Arc;
use std::time::{Duration, Instant};

use regex::Regex;

use super::feed::{self, FIRST_PROBES, own_sections};
use super::output::{Amount, Reading, Sampled};
use super::{Feed, Program, Ran, Runner};
use crate::error::Result;
use crate::sys::wording::ranges;

/// These show its layout with the fewest accidents, and whether it prints all solutions.
const LATER_PROBES: [usize; 2] = [7, 8];
/// The smallest size that shows a layout, for a program that solves no other.
const LAST_RESORT: usize = 4;
/// So many runs on one size show whether a program is random. A slow one gets fewer, but at least two.
const MOST_RUNS: usize = 8;
const TIME_FOR_RERUNS: Duration = Duration::from_millis(1500);

/// A kind of answer in the output.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Prints {
    /// The number of solutions
    Count,
    /// Every solution
    All,
    /// One solution
    One,
    /// Any number of solutions
    Some,
    /// The states of a local search, which end in a solution
    States,
}

/// What the user has said, and so need not be found out.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub feed: Option<Feed>,
    pub takes_several: Option<bool>,
    pub prints: Vec<Prints>,
    pub answer: Option<Regex>,
    /// The one size to judge it at, even if it ignores its input.
    pub only_size: Option<usize>,
}

pub(crate) struct Understanding {
    pub feed: Feed,
    pub reading: Reading,
    /// Whether its answer was seen to follow the size.
    pub follows_size: bool,
    /// For [`Feed::Nothing`], the sizes that it solves.
    pub fixed_sizes: Vec<usize>,
    pub takes_several: bool,
    /// What the run of a program that takes no size is given all the same.
    pub idle_input: usize,
    /// The runs on one size that showed whether it is random. Any of them may be wrong.
    pub reruns: Vec<Probe>,
}

/// A run, and the size that it is about.
pub(crate) struct Probe {
    pub size: usize,
    pub ran: Arc<Ran>,
}

impl Understanding {
    pub fn discover(runner: &mut Runner<'_>, overrides: &Overrides) -> Result<Self> {
        let found = match overrides.feed {
            None => feed::find(runner)?,
            given => given,
        };
        let feed = match found {
            Some(feed) => feed,
            None if feed::has_own_size(runner, overrides.only_size)? => Feed::Nothing,
            None => Feed::Stdin,
        };
        let mut understood = Self {
            feed,
            reading: Reading::default(),
            follows_size: found.is_some() && feed != Feed::Nothing,
            fixed_sizes: Vec::new(),
            takes_several: false,
            reruns: Vec::new(),
            idle_input: overrides.only_size.unwrap_or(FIRST_PROBES[0]),
        };
        understood.settle_reading(runner, overrides)?;
        understood.takes_several = match overrides.takes_several {
            Some(given) => given,
            None => understood.answers_twice(runner)?,
        };
        Ok(understood)
    }

    fn settle_reading(&mut self, runner: &mut Runner<'_>, overrides: &Overrides) -> Result<()> {
        let probes = self.probes(runner, overrides.only_size)?;
        let samples = match &probes[..] {
            [only] if self.feed == Feed::Nothing => {
                let sections = own_sections(runner.program, &only.ran, overrides.only_size);
                self.fixed_sizes = sections.iter().map(|section| section.size).collect();
                sections
            }
            probes => samples_of(probes),
        };
        self.reading = Reading::settle(&samples);

        if let (Some(probe), Some(sample)) = (probes.last(), samples.last())
            && self.reading.could_be_random()
            && probe.ran.is_orderly()
        {
            let runs = self.run_repeatedly(runner, probe)?;
            self.reruns = runs.into_iter().map(|ran| Probe { size: sample.size, ran }).collect();
            let outputs = self.reruns.iter().map(|rerun| rerun.ran.sampled(rerun.size));
            self.reading.allow_for_chance(&samples, &Vec::from_iter(outputs));
        }
        self.obey(overrides, &samples);
        Ok(())
    }

    /// The run of `probe`, and more of the same.
    fn run_repeatedly(&self, runner: &mut Runner<'_>, probe: &Probe) -> Result<Vec<Arc<Ran>>> {
        let start = Instant::now();
        let mut runs = vec![Arc::clone(&probe.ran)];
        while runs.len() < MOST_RUNS && start.elapsed() < TIME_FOR_RERUNS {
            let ran = runner.run_again(self.feed, &[probe.size])?;
            // A run that was cut short tells something only if it got further than the first.
            if !ran.was_stopped() || ran.text.content().len() > probe.ran.text.content().len() {
                runs.push(ran);
            }
        }
        Ok(runs)
    }

    /// The runs that the reading is settled on.
    fn probes(&self, runner: &mut Runner<'_>, only_size: Option<usize>) -> Result<Vec<Probe>> {
        let mut probe = |size| feed::probe(runner, self.feed, size).map(|ran| Probe { size, ran });
        if self.feed == Feed::Nothing {
            return Ok(vec![probe(self.idle_input)?]);
        }
        let mut probes = Vec::new();
        for size in FIRST_PROBES.into_iter().chain(LATER_PROBES) {
            let next = probe(size)?;
            if next.ran.was_stopped() {
                break;
            }
            probes.push(next);
        }
        // It may solve only the size that the user asks for, or only the smallest boards.
        for size in only_size.into_iter().chain([LAST_RESORT]) {
            if probes.is_empty() || !Reading::settle(&samples_of(&probes)).finds_nothing() {
                break;
            }
            probes = vec![probe(size)?];
        }
        probes.retain(|probe| probe.ran.is_orderly());
        Ok(probes)
    }

    fn obey(&mut self, overrides: &Overrides, samples: &[Sampled<'_>]) {
        let prints = |kind| overrides.prints.contains(&kind);
        if !overrides.prints.is_empty() {
            let amount = if prints(Prints::All) {
                Some(Amount::All)
            } else if prints(Prints::Some) {
                Some(Amount::Some)
            } else if prints(Prints::One) || prints(Prints::States) {
                Some(Amount::One)
            } else {
                None
            };
            // `one` is true of a local search too, whether it shows its states or not.
            if prints(Prints::States) || amount != Some(Amount::One) {
                self.reading.insist_on_states(prints(Prints::States), samples);
            }
            self.reading.insist_on(amount, prints(Prints::Count));
        }
        if let Some(pattern) = &overrides.answer {
            self.reading.set_answer(pattern.clone());
        }
    }

    /// Whether the same size, given twice, gets more answers than given once.
    fn answers_twice(&self, runner: &mut Runner<'_>) -> Result<bool> {
        if runner.program.called_function().is_some() {
            return Ok(true);
        }
        if !self.follows_size || !matches!(self.feed, Feed::Stdin | Feed::UntilZero | Feed::Cases) {
            return Ok(false);
        }
        let size = FIRST_PROBES[0];
        let answers = |ran: Arc<Ran>| {
            let said = self.reading.read(ran.sampled(size), &mut |_, _| {});
            said.placements.values().sum::<usize>()
                + said.counts.iter().map(|count| count.all.len()).sum::<usize>()
        };
        let once = answers(runner.run(self.feed, &[size])?);
        // A second number may be a menu choice, which prints something else or the same once more.
        let twice = answers(runner.run(self.feed, &[size, size])?);
        Ok(once > 0 && twice >= 2 * once)
    }

    /// What was understood, in one line.
    pub fn describe(&self, program: &Program) -> String {
        let input = match (program.called_function(), self.feed) {
            (Some(function), _) => format!("a generated caller calls {function}(n)"),
            (_, Feed::Stdin) if !self.follows_size => {
                "no sign of how it takes n, so n goes to standard input".into()
            }
            (_, Feed::Stdin) => "it reads n from standard input".into(),
            (_, Feed::Argument) => "it takes n as an argument".into(),
            (_, Feed::UntilZero) => "it reads n from standard input until a 0".into(),
            (_, Feed::Cases) => "it reads the number of cases and then n".into(),
            (_, Feed::Twice) => "it reads n twice".into(),
            (_, Feed::Nothing) if self.fixed_sizes.is_empty() => "it takes no n".into(),
            (_, Feed::Nothing) => {
                format!("it takes no n and solves n = {}", ranges(&self.fixed_sizes))
            }
        };
        let several = if self.takes_several { ", for several sizes in one run" } else { "" };
        let random = if self.reading.is_random() { ", at random" } else { "" };
        format!("{input}{several}; it prints {}{random}", self.reading)
    }
}

fn samples_of(probes: &[Probe]) -> Vec<Sampled<'_>> {
    let orderly = probes.iter().filter(|probe| probe.ran.is_orderly());
    orderly.map(|probe| probe.ran.sampled(probe.size)).collect()
}
