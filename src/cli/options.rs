//! Values and options that several commands share.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queenlab_core::board::Problem;
use queenlab_core::contract::{Context, Counter, Solver, nanoseconds};
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::style::{MAX_DRAWN, Style};
use queenlab_core::solvers::default_solver;
use queenlab_core::sys::files::Destination;
use queenlab_core::sys::machine;
use queenlab_judge::engines::Catalog;
use queenlab_judge::formats::sizes::Sizes;

use super::terminal;
use super::watchdog::Watchdog;

const MAX_THREADS: usize = 1024;
/// The largest board whose solutions are drawn by default. Those of a larger board are written as lists of
/// columns, unless `--style` asks for a drawing.
const DRAWN_BY_DEFAULT: usize = 200;

pub(super) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let positive = seconds.filter(|duration| !duration.is_zero());
    positive.ok_or_else(|| "expected a positive number of seconds".into())
}

pub(super) fn bytes_of_megabytes(megabytes: u32) -> u64 {
    u64::from(megabytes) * 1_000_000
}

/// The sizes, each once and in rising order.
pub(super) fn sorted(sizes: &Sizes) -> Vec<usize> {
    sizes.0.iter().copied().collect::<BTreeSet<_>>().into_iter().collect()
}

/// The destination of `--html`, if that flag is given.
pub(super) fn prepare_page(path: Option<&Path>, is_forced: bool) -> Result<Option<Destination>> {
    path.map(|path| Destination::for_page(path, is_forced)).transpose()
}

pub(super) fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// Which solver runs, and for how long.
#[derive(clap::Args)]
pub(super) struct SolverArgs {
    /// The solver to use, instead of the best one for the problem
    #[arg(long, value_name = "NAME")]
    pub solver: Option<String>,
    /// Give up after this many seconds in all, with exit code 3
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "T", value_parser = parse_threads, allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl SolverArgs {
    pub fn solver<'a>(&self, catalog: &Catalog<'a>) -> Result<&'a dyn Solver> {
        self.solver.as_ref().map_or(Ok(default_solver()), |name| catalog.get(name))
    }

    /// A context for one of the solves of a command that began at `start`.
    pub fn context(&self, start: Instant, seed: Option<u64>) -> Context {
        Context::new()
            .with_threads(self.threads.unwrap_or_else(machine::cores))
            .with_optional_seed(seed)
            .with_optional_timeout(self.time_left(start))
    }

    fn time_left(&self, start: Instant) -> Option<Duration> {
        self.timeout.map(|timeout| timeout.saturating_sub(start.elapsed()))
    }

    /// A watchdog that enforces `--timeout` while the problems are read and checked.
    pub fn watchdog(&self, start: Instant) -> Watchdog {
        Watchdog::after(self.time_left(start))
    }

    /// A watchdog that enforces `--timeout` during a solve. It does nothing for an outside engine: that solve
    /// must stop by itself, so that the engine is killed and its files are removed.
    pub fn watchdog_for(&self, solver: &dyn Solver, start: Instant) -> Watchdog {
        let is_an_engine = solver.abilities().runs_a_program();
        Watchdog::after(if is_an_engine { None } else { self.time_left(start) })
    }
}

/// Prints the time and the counters of a solve to standard error.
pub(super) fn print_statistics(context: &Context, time: Duration) {
    let counters = context.counters();
    let seconds = |nanoseconds: u64| format!("{:.6} s", nanoseconds as f64 / 1e9);
    let number = |counter| counters.get(counter).map(|total| total.to_string());
    let figures = [
        ("time", Some(seconds(nanoseconds(time)))),
        ("time by the engine's account", counters.get(Counter::ReportedNs).map(seconds)),
        ("nodes", number(Counter::Nodes)),
        ("checks", number(Counter::Checks)),
        ("steps", number(Counter::Steps)),
        ("variables", number(Counter::Variables)),
        ("clauses", number(Counter::Clauses)),
        ("decisions", number(Counter::Decisions)),
        ("propagations", number(Counter::Propagations)),
        ("conflicts", number(Counter::Conflicts)),
    ];
    for (name, value) in figures {
        if let Some(value) = value {
            terminal::print_labelled(name, value);
        }
    }
}

fn styles() -> impl TypedValueParser<Value = Style> {
    one_of(&[
        (
            "board",
            Style::Board,
            "A drawing, with Q for a queen (W and B in two colors) and x for a blocked square",
        ),
        ("columns", Style::Columns, "The column of each row's queen, on one line"),
        ("coords", Style::Coords, "(row,column) pairs, on one line"),
        ("json", Style::Json, "One JSON object per line"),
    ])
}

/// How solutions are searched for and written.
#[derive(clap::Args)]
pub(super) struct SolutionArgs {
    /// How to write each solution [default: board, or columns above n = 200]
    #[arg(long, value_parser = styles(), ignore_case = true)]
    style: Option<Style>,
    /// The seed for the solver's random choices; for a SAT solver, it shuffles the formula
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl SolutionArgs {
    /// The style in which to write solutions of `problems`.
    pub fn style(&self, problems: &[Problem]) -> Result<Style> {
        let size = problems.iter().map(Problem::size).max().unwrap_or(0);
        match self.style {
            Some(Style::Board) if size > MAX_DRAWN => Err(Error::Limit(format!(
                "n = {size} is too large to draw (the limit is {MAX_DRAWN}); use --style columns"
            ))),
            Some(style) => Ok(style),
            None if size <= DRAWN_BY_DEFAULT => Ok(Style::Board),
            None => {
                terminal::note(format!("n = {size} is large, so the style is columns"));
                Ok(Style::Columns)
            }
        }
    }
}

/// A parser for a flag with a few `choices`. Each is a word, its value and its help.
pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let words = choices.iter().map(|(word, _, help)| PossibleValue::new(word).help(help));
    PossibleValuesParser::new(words).try_map(|typed| {
        let choice = choices.iter().find(|(word, ..)| word.eq_ignore_ascii_case(&typed));
        choice.map(|(_, value, _)| *value).ok_or("there is no such choice")
    })
}
