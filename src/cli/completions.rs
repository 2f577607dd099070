//! `queenlab completions`

use queenlab_core::error::Result;

use super::{Done, terminal};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(queenlab completions bash)")]
pub(super) struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(super) fn run(args: &Args, mut commands: clap::Command) -> Result<Done> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut commands, "queenlab", &mut script);
    terminal::print_result(String::from_utf8_lossy(&script), Done::Answered)
}
