//! `queenlab count`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::options::SolverArgs;
use super::problem_args::ProblemArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt};
use crate::checkpoint::{self, Shard};
use crate::known::published_count;
use crate::solvers::sat::{Method, Sat};
use crate::solvers::{Join, unique};
use crate::{Error, Problem, Registry, Result, Solver, Task};

/// Count the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab count 16\n  queenlab count 4..12 --unique\n  queenlab count 8 --block 0,0 --two-color\n  queenlab count 21 --checkpoint 21.ckpt"
)]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverArgs,
    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long)]
    unique: bool,
    /// Count with a SAT solver, and check the count from its proof
    #[arg(long, conflicts_with = "unique")]
    certify: bool,
    /// Save the finished work in this file every few seconds, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["unique", "certify"])]
    checkpoint: Option<PathBuf>,
    /// Count only part I of K, for `merge` to add up
    #[arg(long, value_name = "I/K", requires = "checkpoint")]
    shard: Option<Shard>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    if let Some(path) = &args.checkpoint {
        return run_with_checkpoint(args, path, registry);
    }
    let (solver, problems) = (args.solver.solver(registry)?, args.problem.problems()?);
    let start = Instant::now();
    for problem in &problems {
        if args.unique {
            unique::require_meaning(problem, Task::Count)?;
        }
        match args.certify {
            true => certifier(args, solver, problem)?.supports(problem, Task::Count)?,
            false => solver.supports(problem, Task::Count)?,
        }
    }

    for problem in &problems {
        let mut context = args.solver.context(start, None);
        // The bar must be wiped on Ctrl-C, but only a built-in solver is sure to stop when asked.
        if Progress::is_visible()
            && (args.solver.solver.is_none() || Registry::standard().get(solver.name()).is_ok())
        {
            context = context.with_cancel_flag(interrupt::defer());
        }
        let (progress, context) = Progress::follow(context);
        let (count, certificate) = if args.certify {
            certifier(args, solver, problem)?
                .count_certified(problem, &context)
                .map(|(count, certificate)| (count, Some(certificate)))?
        } else if args.unique {
            (unique::count(solver, problem, &context)?, None)
        } else {
            (solver.count(problem, &context)?, None)
        };
        drop(progress);
        if !args.unique {
            require_published(solver.name(), problem, count)?;
        }
        match problems.len() {
            1 => terminal::print(format_args!("{count}\n"))?,
            _ => terminal::print(format_args!("{} {count}\n", problem.size()))?,
        }
        if let Some(certificate) = certificate {
            let _ = writeln!(io::stderr(), "{certificate}");
        }
    }
    Ok(Done::Answered)
}

fn run_with_checkpoint(args: &Args, path: &Path, registry: &Registry) -> Result<Done> {
    let solver = args.solver.solver(registry)?;
    if args.solver.solver.is_some() && solver.name() != Join::NAME {
        return Err(Error::Unsupported(format!(
            "--checkpoint works only with {}, not with {}",
            Join::NAME,
            solver.name()
        )));
    }
    let problem = args.problem.problem()?;
    let (progress, context) = Progress::follow(
        args.solver.context(Instant::now(), None).with_cancel_flag(interrupt::defer()),
    );
    let counted = checkpoint::count(&problem, args.shard.unwrap_or(Shard::WHOLE), path, &context);
    drop(progress);
    if matches!(counted, Err(Error::Cancelled | Error::TimedOut)) && path.exists() {
        terminal::say(
            "note",
            format_args!("the finished work is in {}; the same command resumes", path.display()),
        );
    }
    let sum = counted?;
    let result = match args.shard {
        // A shard's sum is not printed, so that nobody takes it for the count.
        Some(shard) => format!("shard {shard} is finished; `queenlab merge` gives the count\n"),
        None => require_published(Join::NAME, &problem, sum).map(|()| format!("{sum}\n"))?,
    };
    terminal::conclude(result, Done::Answered)
}

/// A count that contradicts the published one is an error, not an answer.
pub(super) fn require_published(counter: &str, problem: &Problem, count: u128) -> Result<()> {
    match published_count(problem) {
        Some(published) if published != count => Err(Error::Check(format!(
            "{counter} gives {count} for n = {}, but the published count is {published}",
            problem.size()
        ))),
        _ => Ok(()),
    }
}

/// The SAT solver that was named, or else the one that suits `problem`.
fn certifier(args: &Args, named: &dyn Solver, problem: &Problem) -> Result<Sat> {
    if args.solver.solver.is_none() {
        // A board beyond this size can be counted only if it has few solutions, and then cubes do not help.
        return Ok(Sat::new(
            if problem.size() <= 20 { Method::Cubes } else { Method::Whole },
            None,
        ));
    }
    let mut all = Sat::variants(Method::Whole).chain(Sat::variants(Method::Cubes));
    let refusal = || {
        Error::Unsupported(format!(
            "--certify needs a proof, and {} writes none; use sat or sat-cubes",
            named.name()
        ))
    };
    all.find(|sat| sat.name() == named.name()).ok_or_else(refusal)
}
