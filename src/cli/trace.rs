//! `queenlab trace`

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::options::parse_seconds;
use super::problem_args::ProblemArgs;
use super::{Done, terminal};
use crate::contract::trace::Trace;
use crate::contract::{Context, Task, require_size};
use crate::error::{Error, Result};
use crate::report::pages;
use crate::solvers::Registry;
use crate::sys::files::Destination;

const BAR_WIDTH: f64 = 40.0;

/// Show the nodes of a search at each depth, or step through it in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab trace 8\n  queenlab trace 20 --first --solver propagate --html search.html"
)]
pub(super) struct Args {
    /// The solver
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
    let solver = registry.get(&args.traced)?;
    let problem = args.problem.problem()?;
    let Some(traceable) = solver.abilities().traceable else {
        let able = registry.names_with(|abilities| abilities.can_trace()).join(", ");
        return Err(Error::Unsupported(format!(
            "{} cannot be traced; choose from {able}",
            solver.name()
        )));
    };
    solver.supports(&problem, if args.first { Task::First } else { Task::Count })?;
    if args.html.is_some() {
        require_size("the trace page", &problem, Task::First, pages::trace::MAX_SIZE)?;
    }
    let page = args.html.as_deref().map(Destination::for_markup).transpose()?;

    let mut trace = Trace::new(args.first);
    traceable.record(&problem, &Context::new().with_optional_timeout(args.timeout), &mut trace)?;
    if let Some(page) = page {
        page.write(&pages::trace::page(solver.name(), &problem, &trace, args.problem.origin()))?;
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
