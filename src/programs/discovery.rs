//! Finding out how a program takes its size and what it prints, from how its output changes with n.

use std::rc::Rc;

use regex::Regex;

use super::output::{Amount, Reading, Sampled, sizes};
use super::{Feed, Program, Ran, Runner};
use crate::error::Result;
use crate::sys::wording::ranges;

/// Two small sizes with different counts tell whether a program follows its input.
const FIRST_PROBES: [usize; 2] = [5, 6];
/// These show its layout with the fewest accidents, and whether it prints all solutions.
const LATER_PROBES: [usize; 2] = [7, 8];
/// A program is taken for a random search if so many runs do not all give one answer.
const RUNS_FOR_RANDOMNESS: usize = 3;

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
    /// Whether it gives different answers for one size, as a local search does.
    pub is_random: bool,
}

impl Understanding {
    pub fn discover(runner: &mut Runner<'_>, overrides: &Overrides) -> Result<Self> {
        let found = match overrides.feed {
            None => find_feed(runner)?,
            given => given,
        };
        let mut understood = Self {
            feed: found.unwrap_or(if is_given_arguments(runner.program) {
                Feed::Argument
            } else {
                Feed::Stdin
            }),
            reading: Reading::default(),
            follows_size: found.is_some_and(|feed| feed != Feed::Nothing),
            fixed_sizes: Vec::new(),
            takes_several: false,
            is_random: false,
        };
        if found.is_none() && ignores_size(runner, understood.feed, overrides.only_size)? {
            understood.feed = Feed::Nothing;
        }
        understood.settle_reading(runner, overrides.only_size)?;
        understood.obey(overrides);
        understood.is_random =
            understood.reading.amount() <= Some(Amount::One) && understood.answers_vary(runner)?;
        understood.takes_several = match overrides.takes_several {
            Some(given) => given,
            None => understood.answers_twice(runner)?,
        };
        Ok(understood)
    }

    /// The parts of a run of a program that takes no size.
    pub fn sections<'a>(
        program: &Program,
        ran: &'a Ran,
        only_size: Option<usize>,
    ) -> Vec<Sampled<'a>> {
        let mut sections = sizes::sections(ran.text.content());
        let in_source = program.built.as_ref().and_then(|built| built.fixed_size);
        if let Some(size) =
            only_size.filter(|_| sections.len() <= 1).or(in_source.filter(|_| sections.is_empty()))
        {
            sections = vec![ran.sampled(size)];
        }
        sections
    }

    /// The one run that a program without a size needs.
    pub fn fixed_run(runner: &mut Runner<'_>, only_size: Option<usize>) -> Result<Rc<Ran>> {
        runner.run(Feed::Nothing, &[only_size.unwrap_or(FIRST_PROBES[0])])
    }

    fn settle_reading(&mut self, runner: &mut Runner<'_>, only_size: Option<usize>) -> Result<()> {
        if self.feed == Feed::Nothing {
            let ran = Self::fixed_run(runner, only_size)?;
            let sections = Self::sections(runner.program, &ran, only_size);
            self.fixed_sizes = sections.iter().map(|section| section.size).collect();
            self.reading = Reading::settle(&sections);
            return Ok(());
        }
        let mut runs = Vec::new();
        for size in FIRST_PROBES.into_iter().chain(LATER_PROBES) {
            let ran = runner.run(self.feed, &[size])?;
            if ran.was_stopped() {
                break;
            }
            runs.push((size, ran));
        }
        self.reading = settle(&runs);
        // It may solve only the size that the user asks for, or only the smallest boards.
        for size in only_size.into_iter().chain([FIRST_PROBES[0] - 1]) {
            if self.reading.amount().is_none() && !self.reading.has_count() && !runs.is_empty() {
                self.reading = settle(&[(size, runner.run(self.feed, &[size])?)]);
            }
        }
        Ok(())
    }

    fn obey(&mut self, overrides: &Overrides) {
        if !overrides.prints.is_empty() {
            let amounts = [
                (Prints::All, Amount::All),
                (Prints::Some, Amount::Some),
                (Prints::One, Amount::One),
            ];
            let amount = amounts
                .into_iter()
                .find(|(kind, _)| overrides.prints.contains(kind))
                .map(|(_, amount)| amount);
            self.reading.insist_on(amount, overrides.prints.contains(&Prints::Count));
        }
        if let Some(pattern) = &overrides.answer {
            self.reading.set_answer(pattern.clone());
        }
    }

    fn answers_vary(&self, runner: &mut Runner<'_>) -> Result<bool> {
        if self.reading.amount().is_none() && self.reading.has_count() {
            return Ok(false);
        }
        let size = self.fixed_sizes.first().copied().unwrap_or(FIRST_PROBES[0]);
        let answer = |ran: &Ran| {
            let mut queens = Vec::new();
            self.reading.read(ran.sampled(size), &mut |_, placement| queens.push(placement.queens));
            queens
        };
        let first = runner.run(self.feed, &[size])?;
        for _ in (1..RUNS_FOR_RANDOMNESS).filter(|_| !first.was_stopped()) {
            if answer(&*runner.run_again(self.feed, &[size])?) != answer(&first) {
                return Ok(true);
            }
        }
        Ok(false)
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
        let answers = |ran: Rc<Ran>| {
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
        let random = if self.is_random { ", at random" } else { "" };
        format!("{input}{several}; it prints {}{random}", self.reading)
    }
}

fn is_given_arguments(program: &Program) -> bool {
    program.has_placeholder() || program.called_function().is_some()
}

fn settle(runs: &[(usize, Rc<Ran>)]) -> Reading {
    let orderly = runs.iter().filter(|(_, ran)| ran.is_orderly());
    Reading::settle(&Vec::from_iter(orderly.map(|(size, ran)| ran.sampled(*size))))
}

/// The first way of passing the size that the answer follows.
fn find_feed(runner: &mut Runner<'_>) -> Result<Option<Feed>> {
    if is_given_arguments(runner.program) {
        return Ok(Some(Feed::Argument));
    }
    // It follows, but then waits for more input. Another way may satisfy it.
    let mut fallback = None;
    let mut is_hopeless = false;
    for feed in [Feed::Stdin, Feed::UntilZero, Feed::Argument, Feed::Cases, Feed::Twice] {
        // Each run of a program that hangs costs the whole time limit.
        if is_hopeless && feed != Feed::Argument {
            continue;
        }
        let small = runner.run(feed, &FIRST_PROBES[..1])?;
        if small.was_stopped() {
            is_hopeless |= feed != Feed::Stdin;
            continue;
        }
        let large = runner.run(feed, &FIRST_PROBES[1..])?;
        let is_satisfied = !small.ran_out_of_input();
        let drawn = [&small, &large].map(|ran| sizes::of_placements(ran.text.content()));
        if drawn[0].is_some() && drawn[0] == drawn[1] {
            is_hopeless = true;
        } else if follows_size([small, large], drawn) {
            if is_satisfied {
                return Ok(Some(feed));
            }
            fallback = fallback.or(Some(feed));
        }
    }
    Ok(fallback)
}

/// `runs` are those of the first probes, and `drawn` the sizes of their placements.
fn follows_size(runs: [Rc<Ran>; 2], drawn: [Option<usize>; 2]) -> bool {
    if drawn.iter().zip(FIRST_PROBES).any(|(drawn, size)| *drawn == Some(size)) {
        return true;
    }
    let runs: Vec<_> = FIRST_PROBES.into_iter().zip(runs).collect();
    let reading = settle(&runs);
    let counts = |(size, ran): &(usize, Rc<Ran>)| -> Vec<_> {
        reading
            .read(ran.sampled(*size), &mut |_, _| {})
            .counts
            .iter()
            .map(|count| count.value)
            .collect()
    };
    drawn == [None; 2] && counts(&runs[0]) != counts(&runs[1])
}

/// Whether a program whose answer follows no input has a size of its own.
fn ignores_size(runner: &mut Runner<'_>, feed: Feed, only_size: Option<usize>) -> Result<bool> {
    let small = runner.run(feed, &FIRST_PROBES[..1])?;
    if small.was_stopped() {
        return Ok(false);
    }
    let large = runner.run(feed, &FIRST_PROBES[1..])?;
    let own_sizes = |ran: &Ran| -> Vec<_> {
        Understanding::sections(runner.program, ran, None)
            .iter()
            .map(|section| section.size)
            .collect()
    };
    if !own_sizes(&small).is_empty() {
        return Ok(own_sizes(&small) == own_sizes(&large));
    }
    // The same failure for two sizes may be a wrong answer for each, so a third size must match too.
    let Some(size) = only_size else { return Ok(false) };
    let without_digits = |ran: &Ran| ran.text.content().replace(|c: char| c.is_ascii_digit(), "");
    Ok(without_digits(&small) == without_digits(&*runner.run(feed, &[size])?))
}
