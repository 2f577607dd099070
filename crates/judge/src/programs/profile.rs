//! Finding out how a program is used and what it prints, from a few runs on small boards.

use std::sync::Arc;

use queenlab_core::error::Result;
use queenlab_core::sys::wording::ranges;
use queenlab_reader::{Amount, Declared, Reading, SizedOutput};
use regex::Regex;

use super::probes::{probe, probe_sizes, probes_of, repeat};
use super::source::{SizeConstant, callers};
use super::{Call, InputMode, Program, RunOutput, Runner, contract, fixed_sizes, input_mode};

/// A kind of answer in the output.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Prints {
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

/// What the user has stated about the program, and so need not be found out by running it.
#[derive(Clone, Default)]
pub struct Overrides {
    pub mode: Option<InputMode>,
    pub takes_several: Option<bool>,
    pub prints: Vec<Prints>,
    pub answer: Option<Regex>,
    /// The sizes that the program must answer, in rising order. If there is only one, the program is judged
    /// at that size even if it ignores its input.
    pub sizes: Option<Vec<usize>>,
}

impl Overrides {
    /// Whether the user has said how the program takes its input, or what it prints.
    pub fn describe_the_program(&self) -> bool {
        self.mode.is_some() || !self.prints.is_empty() || self.answer.is_some()
    }

    pub fn only_size(&self) -> Option<usize> {
        self.sizes.as_ref().filter(|sizes| sizes.len() == 1).map(|sizes| sizes[0])
    }

    fn declared(&self) -> Declared {
        let amount = |prints: &Prints| match prints {
            Prints::Count => Amount::None,
            Prints::One | Prints::States => Amount::One,
            Prints::Some => Amount::Some,
            Prints::All => Amount::All,
        };
        let amount = self.prints.iter().map(amount).max();
        Declared {
            amount,
            has_count: amount.map(|_| self.prints.contains(&Prints::Count)),
            count_pattern: self.answer.clone(),
            is_local_search: self.prints.contains(&Prints::States),
            ..Declared::default()
        }
    }
}

/// How a program is used, and how its output is read.
#[derive(Default)]
pub struct ProgramProfile {
    pub mode: InputMode,
    pub reading: Reading,
    /// Whether the program's answer was seen to depend on the size that it is given.
    pub follows_size: bool,
    /// The sizes that a program solves by itself, if it takes none.
    pub fixed_sizes: Vec<usize>,
    /// The constant in the source that sets the size, if copies of the program with other values solve those
    /// sizes.
    pub constant: Option<SizeConstant>,
    pub takes_several: bool,
}

impl ProgramProfile {
    /// The profile of a program that keeps the contract, or `None` if it does not.
    pub fn from_contract(runner: &Runner, overrides: &Overrides) -> Result<Option<Self>> {
        let (program, declared) = (&runner.program, overrides.declared());
        let gets_n_otherwise = overrides.mode.is_some_and(|mode| mode != InputMode::Stdin)
            || program.has_placeholder()
            || program.has_typed_lines()
            || program.called_function().is_some()
            || program.facts().ignores_standard_input;
        let is_read_otherwise = declared.is_local_search || declared.count_pattern.is_some();
        if gets_n_otherwise || is_read_otherwise || overrides.takes_several == Some(true) {
            return Ok(None);
        }
        let reading = contract::reading(runner, declared)?;
        Ok(reading.map(|reading| Self { reading, follows_size: true, ..Self::default() }))
    }

    pub fn discover(runner: &Runner, overrides: &Overrides) -> Result<Self> {
        let found =
            overrides.mode.map_or_else(|| input_mode::find(runner), |given| Ok(Some(given)))?;
        let fixed_sizes = match found {
            None | Some(InputMode::Nothing) => {
                fixed_sizes::find(runner, overrides.only_size(), found.is_some())?
            }
            _ => None,
        };
        let mode =
            if fixed_sizes.is_some() { InputMode::Nothing } else { found.unwrap_or_default() };
        let mut profile = Self {
            mode,
            follows_size: found.is_some() && mode != InputMode::Nothing,
            fixed_sizes: fixed_sizes.unwrap_or_default(),
            ..Self::default()
        };
        let (runs, probes) = if mode == InputMode::Nothing {
            let runs = repeat(runner, &profile.call(runner, runner.probes.first))?;
            (runs, profile.probe_copies(runner)?)
        } else {
            (Vec::new(), probe_sizes(runner, mode, overrides.sizes.as_deref().unwrap_or_default())?)
        };
        let mut samples: Vec<_> = runs.iter().flat_map(|run| profile.fixed_outputs(run)).collect();
        samples.extend(probes.iter().map(|run| run.sized(run.call.size)));

        let mut declared = overrides.declared();
        // LeetCode's problem 51 asks for every board.
        if probes.iter().any(|run| callers::returns_a_list_of_boards(run.text.content())) {
            declared.amount.get_or_insert(Amount::All);
        }
        profile.reading = Reading::build(&samples, &declared);
        let Reading { has_right_answers, sizes_seen, .. } = profile.reading;
        profile.follows_size |= mode != InputMode::Nothing && has_right_answers && sizes_seen > 1;
        profile.takes_several =
            overrides.takes_several.map_or_else(|| profile.answers_twice(runner), Ok)?;
        Ok(profile)
    }

    /// The call whose output has the answer for `size`.
    pub fn call(&self, runner: &Runner, size: usize) -> Call {
        let size = if self.mode == InputMode::Nothing { runner.probes.first } else { size };
        runner.program.call(self.mode, &[size])
    }

    /// The run for the smallest probe.
    pub fn first_run(&self, runner: &Runner) -> Result<Arc<RunOutput>> {
        runner.run(self.mode, &[runner.probes.first])
    }

    /// The answers in `run` of a program that takes no size.
    pub fn fixed_outputs<'r>(&self, run: &'r RunOutput) -> Vec<SizedOutput<'r>> {
        match self.fixed_sizes[..] {
            [] => Vec::new(),
            // A random search that goes through several sizes may have shown only one so far.
            [size] if run.sections().len() <= 1 => {
                run.ended_normally().then(|| run.sized(size)).into_iter().collect()
            }
            _ => run.sections(),
        }
    }

    /// Builds and runs copies of the program with other values of its size constant. If a copy shows an
    /// answer for its new size, the constant is stored in the profile and the runs are returned.
    fn probe_copies(&mut self, runner: &Runner) -> Result<Vec<Arc<RunOutput>>> {
        let mut probes = Vec::new();
        let (&[own_size], Some(source)) = (&self.fixed_sizes[..], runner.program.source()) else {
            return Ok(probes);
        };
        let Some(constant) = source.size_constant(Some(own_size)) else { return Ok(probes) };
        // If the program hangs on its own board although that is small, copies for other small boards would
        // hang too.
        let hangs = self.first_run(runner)?.was_stopped() && own_size <= runner.probes.largest;
        if hangs && !runner.program.facts().uses_randomness {
            return Ok(probes);
        }
        for size in runner.probes.all().into_iter().filter(|&size| size != own_size) {
            let Some(call) = runner.call_of_copy(&constant, size)? else { continue };
            let run = probe(runner, &call)?;
            if run.was_stopped() {
                break;
            }
            // The program's own board may take too long to show that its runs differ.
            if probes.is_empty() && runner.program.facts().uses_randomness {
                repeat(runner, &call)?;
            }
            // Other code may rely on the original size. A copy that crashes, or prints placements of another
            // size, therefore shows nothing about the program.
            let placed = run.placed_size();
            if run.ended_normally() && placed.is_none_or(|placed| placed == size) {
                if placed.is_some() || run.answers(size) {
                    self.constant = Some(constant.clone());
                }
                probes.extend(probes_of(runner, &call));
            }
        }
        Ok(if self.constant.is_some() { probes } else { Vec::new() })
    }

    /// Whether the program answers several sizes in one run. The test is that the same size, given twice,
    /// gets twice the answers.
    fn answers_twice(&self, runner: &Runner) -> Result<bool> {
        if runner.program.called_function().is_some() {
            return Ok(true);
        }
        let reads_lines =
            matches!(self.mode, InputMode::Stdin | InputMode::UntilZero | InputMode::Cases);
        let takes_our_input = self.follows_size && reads_lines && !runner.program.has_typed_lines();
        if !takes_our_input || self.reading.is_local_search {
            return Ok(false);
        }
        let size = runner.probes.first;
        let answers = |run: Arc<RunOutput>| {
            let mut placements = 0;
            let parsed = self.reading.read(run.sized(size), &mut |_| placements += 1);
            placements + parsed.counts.iter().map(|count| count.all.len()).sum::<usize>()
        };
        let once = answers(self.first_run(runner)?);
        // A second number may be a menu choice, which prints something else or the same once more.
        let twice = answers(runner.guess_one(runner.program.call(self.mode, &[size, size]))?);
        Ok(once > 0 && twice >= 2 * once)
    }

    /// A one-line description for the user of how the program takes its size and what it prints.
    pub fn describe(&self, program: &Program) -> String {
        let input = match (program.called_function(), self.mode) {
            (Some(function), _) => format!("a generated caller calls {function}(n)"),
            (_, InputMode::Stdin) if !self.follows_size => {
                "no sign of how it takes n, so n goes to standard input".into()
            }
            (_, InputMode::UntilZero) if !self.takes_several => {
                "it reads n from standard input, and then gets a 0".into()
            }
            (_, InputMode::Nothing) if !self.fixed_sizes.is_empty() => {
                format!("it takes no n and solves n = {}", ranges(&self.fixed_sizes))
            }
            (_, mode) => mode.describe().into(),
        };
        let several = if self.takes_several { ", for several sizes in one run" } else { "" };
        let prints = if program.answers_in_files { "writes to a file" } else { "prints" };
        let random = if self.reading.is_random { ", at random" } else { "" };
        format!("{input}{several}; it {prints} {}{random}", self.reading)
    }
}
