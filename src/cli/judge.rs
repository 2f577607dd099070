//! `queenlab judge`

use std::path::Path;

use super::{Done, terminal};
use crate::formats::judges::{self, Judge};
use crate::formats::text::Text;
use crate::verify::answers;
use crate::{Context, Result, machine};

/// Answer an online judge's input, from standard input, exactly as the judge expects
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf '8\\n5\\n' | queenlab judge plain")]
pub(super) struct Args {
    #[arg(help = format!("The format: {}", judges::names()))]
    judge: &'static Judge,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let cases = args.judge.read_input(&Text::read(Path::new("-"))?)?;
    cases.iter().try_for_each(answers::require_answerable)?;
    let context = Context::new().with_threads(machine::cores());
    for (case, number) in cases.iter().zip(1..) {
        terminal::print(args.judge.print_answer(number, case, &answers::solve(case, &context)?))?;
    }
    Ok(Done::Answered)
}
