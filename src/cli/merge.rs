//! `queenlab merge`

use std::path::PathBuf;

use clap::Parser;
use queenlab_core::checkpoint;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::sys::machine;

use super::done::Done;
use super::problem_args::ProblemArgs;
use super::terminal;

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
struct Meant {
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let is_given = !args.problem.is_empty();
    let meant = is_given.then(|| Meant::parse_from(&args.problem).problem.problem()).transpose()?;
    let context = Context::new().with_threads(machine::cores());
    let merged = checkpoint::merge(&args.files, meant.as_ref(), &context)?;
    for note in &merged.notes {
        terminal::say("note", note);
    }
    terminal::conclude(format_args!("{}\n", merged.total), Done::Answered)
}
