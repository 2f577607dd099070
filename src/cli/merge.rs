//! `queenlab merge`

use std::path::PathBuf;

use clap::Parser;
use queenlab_core::checkpoint;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::sys::machine;

use super::problem_args::ProblemArgs;
use super::{Done, terminal};

/// Add up the finished shards of a count
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  queenlab count 16 --shard 1/2 --checkpoint 1.ckpt\n  queenlab count 16 --shard 2/2 --checkpoint 2.ckpt\n  queenlab merge 1.ckpt 2.ckpt -- 16"
)]
pub(super) struct Args {
    /// The checkpoint file of each shard; for a shard that was counted again as a check, give both files
    #[arg(value_name = "CHECKPOINT", required = true)]
    files: Vec<PathBuf>,
    /// The problem that the checkpoints must be for, in the same arguments that `count` was given
    #[arg(value_name = "PROBLEM", last = true)]
    problem: Vec<String>,
}

#[derive(Parser)]
#[command(name = "queenlab merge CHECKPOINT... --", no_binary_name = true)]
struct ExpectedProblem {
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let expected = match &args.problem[..] {
        [] => None,
        words => Some(ExpectedProblem::parse_from(words).problem.problem()?),
    };
    let context = Context::new().with_threads(machine::cores());
    let merged = checkpoint::merge(&args.files, expected.as_ref(), &context)?;
    merged.notes.iter().for_each(terminal::note);
    terminal::print_result(format_args!("{}\n", merged.total), Done::Answered)
}
