//! `queenlab first`

use std::io::{self, BufWriter, Write};
use std::time::Instant;

use super::colored_board::write_solution;
use queenlab_core::contract::{Task, require_able};
use queenlab_core::error::Result;
use queenlab_core::formats::style::Style;
use queenlab_judge::engines::Catalog;

use super::explanation::why_unsolvable;
use super::options::{SolutionArgs, SolverArgs, print_statistics};
use super::problem_args::ProblemArgs;
use super::proof_args::ProofArgs;
use super::terminal::{self, unwritable};
use super::{Done, interrupt};
use crate::compare::answer::require_valid;

/// Find one solution, or prove that there is none
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab first 8 --queen 3,3\n  queenlab first 1000000 --style columns"
)]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    solution: SolutionArgs,
    /// Also print the time, nodes, decisions and conflicts, on standard error
    #[arg(long)]
    stats: bool,
    /// If there is no solution, show a minimal set of rows, columns and regions that cannot all get a queen
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    proof: ProofArgs,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    let solver = args.solver.solver(catalog)?;
    let start = Instant::now();
    let watchdog = args.solver.watchdog(start);
    let problems = args.problem.problems()?;
    problems.iter().try_for_each(|problem| require_able(solver, problem, Task::First))?;
    let style = args.solution.style(&problems)?;
    args.proof.require_possible(problems.len())?;
    drop(watchdog);
    let mut out = BufWriter::new(io::stdout());
    for (index, problem) in problems.iter().enumerate() {
        let mut context =
            args.solver.context(start, args.solution.seed).with_statistics(args.stats);
        // On Ctrl-C, an outside engine must be killed and its files removed before this process ends.
        if solver.abilities().runs_a_program() {
            context = context.with_cancel_flag(interrupt::defer());
        }
        let began = Instant::now();
        let watchdog = args.solver.watchdog_for(solver, start);
        let solution = solver.first(problem, &context);
        drop(watchdog);
        if args.stats {
            print_statistics(&context, began.elapsed());
        }
        // An error is returned only now, because the statistics of a search that gave up are useful too.
        let solution = solution?;
        require_valid(solver.name(), problem, solution.as_ref())?;
        args.proof.certify(solver.name(), problem, solution.is_some(), &context)?;
        if index > 0 && style == Style::Board {
            writeln!(out).map_err(unwritable)?;
        }
        match &solution {
            Some(solution) => {
                write_solution(style, problem, solution, args.problem.origin(), &mut out)
            }
            None => writeln!(out, "{}", style.no_solution(problem)),
        }
        .and_then(|()| out.flush())
        .map_err(unwritable)?;
        if args.explain && solution.is_none() {
            let why = why_unsolvable(problem, &context, args.problem.origin())?;
            if style == Style::Json { terminal::print_aside(why) } else { terminal::print(why)? }
        }
    }
    Ok(Done::Answered)
}
