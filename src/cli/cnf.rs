//! `queenlab cnf`

use std::io::{self, BufWriter, Write};

use super::problem_args::ProblemArgs;
use super::terminal::unwritable;
use super::{Done, cnf};
use crate::contract::{Context, Task};
use crate::error::Result;
use crate::model::cnf::{Encoding, Formula, dimacs, require_encodable};

/// Write the problem as DIMACS CNF, for any SAT solver or model counter
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queenlab cnf 50 --encoding product | cadical")]
pub(super) struct Args {
    /// The at-most-one encoding: pairwise, sequential, binary, commander or product
    #[arg(long, value_name = "E", default_value = "pairwise")]
    encoding: Encoding,
    /// Shuffle the variables and the constraints
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let problem = args.problem.problem()?;
    cnf::require_encodable("cnf", &problem, Task::First, args.encoding)?;
    let mut out = BufWriter::new(io::stdout().lock());
    dimacs::write(&Formula::of(&problem, args.encoding, args.seed), &mut out, &Context::new())?;
    out.flush().map_err(unwritable)?;
    Ok(Done::Answered)
}
