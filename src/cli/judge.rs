//! `queenlab judge`

use std::path::Path;

use queenlab_core::board::Rules;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;
use queenlab_core::sys::machine;
use queenlab_judge::check::reference;
use queenlab_judge::formats::contests::{self, Contest};

use super::{Done, terminal};

/// Read an online judge's input from standard input, and print the expected output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '8\\n5\\n' | queenlab judge plain")]
pub(super) struct Args {
    #[arg(help = format!("The format: {}", contests::names()))]
    judge: &'static Contest,
    /// The rules, joined with +: queens, rooks, semiqueens, toroidal, leap:A:B, regions, superqueens or
    /// linkedin [default: queens]
    #[arg(long, value_name = "TERMS")]
    rules: Option<Rules>,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let cases =
        args.judge.read_input(&Text::read(Path::new("-"))?, args.rules.unwrap_or_default())?;
    cases.iter().try_for_each(reference::require_answerable)?;
    let context = Context::new().with_threads(machine::cores());
    for (case, number) in cases.iter().zip(1..) {
        let answer = reference::solve_for_a_judge(case, &context)?;
        terminal::print(args.judge.print_answer(number, case, &answer))?;
    }
    Ok(Done::Answered)
}
