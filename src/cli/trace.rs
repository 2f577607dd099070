//! `queenlab trace`

use std::fmt::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use queenlab_core::board::Problem;
use queenlab_core::contract::trace::{Trace, Traceable};
use queenlab_core::contract::{Context, Solver, Task, require_able, require_size};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::sys::wording::joined;

use super::options::{parse_seconds, prepare_page};
use super::problem_args::ProblemArgs;
use super::watchdog::Watchdog;
use super::{Done, terminal};
use crate::report::pages;
use crate::report::pages::trace::Run;

const BAR_WIDTH: f64 = 40.0;
/// The largest board on which a local search is traced. Each of its steps is recorded as a whole board, and a
/// trace holds thousands of steps.
const MAX_LOCAL_SIZE: usize = 1000;

/// Show the nodes of a search at each depth, or step through it in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab trace 8\n  queenlab trace 20 --first --solver propagate --html search.html\n  \
    queenlab trace 6 --solver csp:rows+none,csp:rows+mac --html both.html\n  queenlab trace 6 --first --solver cdcl,bitmask --html sat.html"
)]
pub(super) struct Args {
    /// The solver to trace, or two with a comma between them, to see them side by side
    #[arg(long = "solver", value_name = "NAME", default_value = "bitmask", value_delimiter = ',')]
    traced: Vec<String>,
    /// Stop at the first solution, as a local search always does
    #[arg(long)]
    first: bool,
    /// The seed for the solver's random choices
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write an HTML page that steps through the search
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace a file even if queenlab did not write it
    #[arg(long)]
    force: bool,
    /// Give up after this many seconds, with exit code 3
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    let start = Instant::now();
    if args.traced.len() > 2 {
        return Err(Error::Input("--solver takes one solver or two".into()));
    }
    let solvers =
        args.traced.iter().map(|name| registry.get(name.trim())).collect::<Result<Vec<_>>>()?;
    let watchdog = Watchdog::after(args.timeout);
    let problem = args.problem.problem()?;
    let search = |solver| Search::new(solver, &problem, args, registry);
    let searches = solvers.into_iter().map(search).collect::<Result<Vec<_>>>()?;
    if args.html.is_some() {
        require_size("the trace page", &problem, Task::First, pages::trace::MAX_SIZE)?;
    }
    let page = prepare_page(args.html.as_deref(), args.force)?;

    let runs = searches.iter().map(|search| {
        let timeout = args.timeout.map(|timeout| timeout.saturating_sub(start.elapsed()));
        search.record(
            &problem,
            &Context::new().with_optional_seed(args.seed).with_optional_timeout(timeout),
        )
    });
    let runs = runs.collect::<Result<Vec<_>>>()?;
    drop(watchdog);
    if let Some(page) = page {
        page.write(&pages::trace::page(&problem, &runs, args.problem.origin()))?;
        for part in runs.iter().filter_map(Run::recorded_part) {
            terminal::note(format!("the page has {part}"));
        }
    }
    let texts = runs.iter().map(|run| {
        let heading = if runs.len() > 1 { format!("{}\n", run.solver) } else { String::new() };
        let body =
            if run.is_local { local_search_summary(&run.trace) } else { profile(&run.trace) };
        let totals = run.sat_totals().map(|[decisions, propagations, conflicts]| {
            format!(
                "decisions: {decisions}; propagations: {propagations}; conflicts: {conflicts}\n"
            )
        });
        heading + &body + &totals.unwrap_or_default()
    });
    terminal::print_result(texts.collect::<Vec<_>>().join("\n"), Done::Answered)
}

/// A solver and its task, after checking that the search can be traced on the problem.
struct Search<'a> {
    solver: &'a dyn Solver,
    traceable: &'a dyn Traceable,
    task: Task,
}

impl<'a> Search<'a> {
    fn new(
        solver: &'a dyn Solver,
        problem: &Problem,
        args: &Args,
        registry: &Registry,
    ) -> Result<Self> {
        let abilities = solver.abilities();
        let Some(traceable) = abilities.traceable() else {
            let able = registry.names_with(|abilities| abilities.can_trace()).join(", ");
            let cause = format!("{} cannot be traced; choose from {able}", solver.name());
            return Err(Error::Unsupported(cause));
        };
        let task =
            if args.first || !abilities.does(Task::Count) { Task::First } else { Task::Count };
        require_able(solver, problem, task)?;
        if !abilities.is_complete() {
            require_size("the trace of a local search", problem, task, MAX_LOCAL_SIZE)?;
        }
        Ok(Self { solver, traceable, task })
    }

    fn record(&self, problem: &Problem, context: &Context) -> Result<Run<'a>> {
        let is_local = !self.solver.abilities().is_complete();
        let mut trace = Trace::for_problem(problem, self.task == Task::First);
        match self.traceable.record(problem, context, &mut trace) {
            Ok(()) if is_local => trace.solutions = 1,
            Err(Error::Limit(_)) if is_local => {}
            outcome => outcome?,
        }
        Ok(Run { solver: self.solver.name(), is_local, trace, counters: context.counters() })
    }
}

/// A bar chart in text of the number of nodes at each depth of a search tree.
fn profile(trace: &Trace) -> String {
    let most = trace.profile.iter().copied().max().unwrap_or(1);
    let width = most.to_string().len().max("nodes".len());
    let mut text = format!("depth  {:>width$}\n", "nodes");
    for (depth, &nodes) in trace.profile.iter().enumerate() {
        let bar = "#".repeat((BAR_WIDTH * nodes as f64 / most as f64).ceil() as usize);
        let _ = writeln!(text, "{depth:>5}  {nodes:>width$}  {bar}");
    }
    let (profile, nodes) = (joined(&trace.profile, ", "), trace.nodes());
    format!("{text}profile: {profile}\nnodes: {nodes}; full boards: {}\n", trace.full_boards)
}

/// A line that says how a local search ended.
fn local_search_summary(trace: &Trace) -> String {
    let ending = if trace.solutions > 0 { "solved" } else { "gave up" };
    match &trace.position {
        Some(last) => format!(
            "{ending}; starts: {}; steps: {}; conflicts left: {}\n",
            trace.starts, last.steps, last.conflicts
        ),
        None => format!("{ending} before the start\n"),
    }
}
