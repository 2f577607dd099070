//! `queenlab trace`

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::options::parse_seconds;
use super::problem_args::ProblemArgs;
use super::{Done, terminal};
use crate::files::Destination;
use crate::report::trace_page;
use crate::solver::require_size;
use crate::solver::trace::Trace;
use crate::solvers::traced::recorder;
use crate::{Context, Registry, Result, Task};

const BAR_WIDTH: f64 = 40.0;

/// Show the nodes of a search at each depth, or step through it in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab trace 8\n  queenlab trace 20 --first --solver propagate --html search.html"
)]
pub(super) struct Args {
    /// whole-board, array, column, permutation, bitmask or propagate
    #[arg(long = "solver", value_name = "NAME", default_value = "bitmask")]
    traced: String,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// Write a page that steps through the search
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Give up after this many seconds, with exit code 3
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    let (solver, problem) = (registry.get(&args.traced)?, args.problem.problem()?);
    let record = recorder(solver.name())?;
    solver.supports(&problem, if args.first { Task::First } else { Task::Count })?;
    if args.html.is_some() {
        require_size("the trace page", &problem, Task::First, trace_page::MAX_SIZE)?;
    }
    let page = args.html.as_deref().map(Destination::prepare).transpose()?;

    let mut trace = Trace::new(args.first);
    record(
        &problem,
        &args.timeout.into_iter().fold(Context::new(), Context::with_timeout),
        &mut trace,
    )?;
    if let Some(page) = page {
        page.write(&trace_page::page(solver.name(), &problem, &trace, args.problem.origin()))?;
        if trace.is_capped() {
            terminal::say(
                "note",
                format_args!(
                    "the page has the first {} of {} placements",
                    trace.steps.len(),
                    trace.nodes() - 1
                ),
            );
        }
    }
    terminal::conclude(profile(&trace), Done::Answered)
}

fn profile(trace: &Trace) -> String {
    let most = trace.profile.iter().copied().max().unwrap_or(1);
    let width = most.to_string().len().max("nodes".len());
    let mut text = format!("depth  {:>width$}\n", "nodes");
    for (depth, &nodes) in trace.profile.iter().enumerate() {
        let _ = writeln!(
            text,
            "{depth:>5}  {nodes:>width$}  {}",
            "#".repeat((BAR_WIDTH * nodes as f64 / most as f64).ceil() as usize)
        );
    }
    let in_a_line: Vec<_> = trace.profile.iter().map(u64::to_string).collect();
    format!(
        "{text}profile: {}\nnodes: {}; full boards: {}\n",
        in_a_line.join(", "),
        trace.nodes(),
        trace.full_boards
    )
}
