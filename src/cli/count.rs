//! `queenlab count`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use queenlab_core::board::Problem;
use queenlab_core::board::published::{
    published_classes, published_count, require_equal, require_published,
};
use queenlab_core::checkpoint::{self, Shard};
use queenlab_core::contract::jobs::Resumable;
use queenlab_core::contract::{Certifier, Context, Solver, Task, require_able};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::{Registry, unique};
use queenlab_core::sys::files::require_distinct;
use queenlab_judge::engines::Catalog;
use queenlab_judge::process::own_cpu_time;

use super::options::{SolverArgs, print_statistics};
use super::problem_args::ProblemArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt};

/// Count the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab count 16\n  queenlab count 4..12 --unique\n  queenlab count 8 --block 0,0 --two-color\n  queenlab count 21 --estimate\n  queenlab count 21 --checkpoint 21.ckpt"
)]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverArgs,
    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long)]
    unique: bool,
    /// Count with a SAT solver, and confirm the count by checking the solver's proof
    #[arg(long, conflicts_with = "unique")]
    certify: bool,
    /// Save the finished work in this file every few seconds, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["unique", "certify"])]
    checkpoint: Option<PathBuf>,
    /// Also print the time, nodes, decisions and conflicts, on standard error
    #[arg(long, conflicts_with = "checkpoint")]
    stats: bool,
    /// Split the count into K parts (shards) and count only part I; `merge` adds up the parts
    #[arg(long, value_name = "I/K", requires = "checkpoint")]
    shard: Option<Shard>,
    /// Do not count, but estimate the time and the memory that the count needs, by timing a sample of its
    /// work
    #[arg(long, conflicts_with_all = ["unique", "certify", "checkpoint", "stats"])]
    estimate: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    let registry = catalog.registry;
    let solver = args.solver.solver(catalog)?;
    if let Some(path) = &args.checkpoint {
        return run_with_checkpoint(args, path, solver, registry);
    }
    if args.estimate {
        let (resumable, problem, context) = long_count("--estimate", args, solver, registry)?;
        let (progress, context) = Progress::follow(context);
        let estimate = checkpoint::estimate(resumable, &problem, &context, own_cpu_time)?;
        drop(progress);
        return terminal::print_result(estimate, Done::Answered);
    }
    let start = Instant::now();
    let watchdog = args.solver.watchdog(start);
    let problems = args.problem.problems()?;
    let certifier = if args.certify { Some(certifier(solver, registry)?) } else { None };
    for problem in &problems {
        if args.unique {
            unique::require_supported(problem, Task::Count)?;
        }
        match certifier {
            Some(certifier) => certifier.require_certifiable(problem)?,
            None => require_able(solver, problem, Task::Count)?,
        }
    }

    drop(watchdog);

    // To wipe the progress bar on Ctrl-C, the solver must be asked to stop instead of being ended with the
    // process. Only a built-in solver is sure to stop when asked.
    let stops_when_asked =
        args.solver.solver.as_ref().is_none_or(|name| registry.is_built_in(name));
    for problem in &problems {
        let began = Instant::now();
        let mut context = args.solver.context(start, None).with_statistics(args.stats);
        let must_wipe_bar = Progress::is_visible() && stops_when_asked;
        if must_wipe_bar || solver.abilities().runs_a_program() {
            context = context.with_cancel_flag(interrupt::defer());
        }
        let (progress, context) = Progress::follow(context);
        let watchdog = args.solver.watchdog_for(solver, start);
        let certified =
            certifier.map(|certifier| certifier.count_certified(problem, &context)).transpose()?;
        let count = match &certified {
            Some(certified) => certified.count,
            None if args.unique => unique::count(solver, problem, &context)?,
            None => solver.count(problem, &context)?,
        };
        let published =
            if args.unique { published_classes(problem) } else { published_count(problem) };
        require_equal(solver.name(), problem, count, published)?;
        drop(watchdog);
        drop(progress);
        match problems.len() {
            1 => terminal::print(format_args!("{count}\n"))?,
            _ => terminal::print(format_args!("{} {count}\n", problem.size()))?,
        }
        if args.stats {
            print_statistics(&context, began.elapsed());
        }
        if let Some(certified) = certified {
            let _ = writeln!(io::stderr(), "{}", certified.certificate);
        }
    }
    Ok(Done::Answered)
}

fn certifier<'a>(solver: &'a dyn Solver, registry: &Registry) -> Result<&'a dyn Certifier> {
    solver.abilities().certifier().ok_or_else(|| {
        let able = registry.names_with(|abilities| abilities.can_certify()).join(" or ");
        let name = solver.name();
        Error::Unsupported(format!("--certify needs a proof, and {name} writes none; use {able}"))
    })
}

/// The solver, problem and context for `--estimate` or `--checkpoint`, which both split one count into jobs.
/// `option` is the flag, for the error if the solver cannot split its work.
fn long_count<'a>(
    option: &str,
    args: &Args,
    solver: &'a dyn Solver,
    registry: &Registry,
) -> Result<(&'a dyn Resumable, Problem, Context)> {
    let Some(resumable) = solver.abilities().resumable() else {
        let able = registry.names_with(|abilities| abilities.can_checkpoint()).join(" or ");
        let cause = format!("{option} works only with {able}, not with {}", solver.name());
        return Err(Error::Unsupported(cause));
    };
    let start = Instant::now();
    let watchdog = args.solver.watchdog(start);
    let problem = args.problem.problem()?;
    drop(watchdog);
    Ok((resumable, problem, args.solver.context(start, None).with_cancel_flag(interrupt::defer())))
}

fn run_with_checkpoint(
    args: &Args,
    path: &Path,
    solver: &dyn Solver,
    registry: &Registry,
) -> Result<Done> {
    require_distinct(&[("--checkpoint", Some(path))])?;
    let (resumable, problem, context) = long_count("--checkpoint", args, solver, registry)?;
    let (progress, context) = Progress::follow(context);
    let counted =
        checkpoint::count(resumable, &problem, args.shard.unwrap_or(Shard::WHOLE), path, &context);
    drop(progress);
    if matches!(counted, Err(Error::Cancelled | Error::TimedOut)) && path.exists() {
        let path = path.display();
        terminal::note(format!("the finished work is in {path}; the same command resumes"));
    }
    let sum = counted?;
    let result = match args.shard {
        // A shard's sum is not printed, so that nobody takes it for the count.
        Some(shard) => format!("shard {shard} is finished; `queenlab merge` gives the count\n"),
        None => require_published(solver.name(), &problem, sum).map(|()| format!("{sum}\n"))?,
    };
    terminal::print_result(result, Done::Answered)
}
