//! `queenlab merge`

use std::path::PathBuf;

use super::{Done, terminal};
use crate::checkpoint;
use crate::error::Result;

/// Add up the finished shards of a count
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  queenlab count 16 --shard 1/2 --checkpoint 1.ckpt\n  queenlab count 16 --shard 2/2 --checkpoint 2.ckpt\n  queenlab merge 1.ckpt 2.ckpt"
)]
pub(super) struct Args {
    /// One file for each shard
    #[arg(value_name = "CHECKPOINT", required = true)]
    files: Vec<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let total = checkpoint::merge(&args.files)?;
    terminal::conclude(format_args!("{total}\n"), Done::Answered)
}
