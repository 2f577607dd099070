//! `queenlab first`

use std::io::{self, BufWriter, Write};
use std::time::Instant;

use super::Done;
use super::options::{SolverArgs, choose_style, require_valid};
use super::problem_args::ProblemArgs;
use super::terminal::unwritable;
use crate::formats::style::Style;
use crate::{Registry, Result, Task};

/// Find one solution, or prove that there is none
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab first 8 --queen 3,3\n  queenlab first 1000000 --style columns"
)]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverArgs,
    /// How to write the solution [default: board, or columns above n = 200]
    #[arg(long, ignore_case = true)]
    style: Option<Style>,
    /// Seed the solver's random choices; for SAT, shuffle the formula
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    let (solver, problems) = (args.solver.solver(registry)?, args.problem.problems()?);
    problems.iter().try_for_each(|problem| solver.supports(problem, Task::First))?;
    let (style, start) = (choose_style(args.style, &problems)?, Instant::now());
    let mut out = BufWriter::new(io::stdout());
    for (index, problem) in problems.iter().enumerate() {
        let solution = solver.first(problem, &args.solver.context(start, args.seed))?;
        if index > 0 && style == Style::Board {
            writeln!(out).map_err(unwritable)?;
        }
        match solution {
            Some(solution) => {
                require_valid(solver, problem, &solution)?;
                style.write(problem, &solution, args.problem.origin(), &mut out)
            }
            None => writeln!(out, "no solution"),
        }
        .and_then(|()| out.flush())
        .map_err(unwritable)?;
    }
    Ok(Done::Answered)
}
