//! `queenlab check`

use std::path::PathBuf;

use super::problem_args::ProblemArgs;
use super::{Done, terminal};
use crate::check::placement_file::Request;
use crate::contract::Context;
use crate::error::{Error, Result};
use crate::formats::text;
use crate::programs::output;
use crate::sys::wording::counted;
use crate::sys::{files, machine};

/// Check placements of queens, and show what is wrong with them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 1 3 0 2 | queenlab check --solutions -\n  queenlab check 8 --solutions mine.txt --complete\n  queenlab cnf 8 | cadical | queenlab check 8 --solutions -"
)]
pub(super) struct Args {
    /// The placements, as any program or SAT solver printed them; - for standard input
    #[arg(long, value_name = "FILE")]
    solutions: PathBuf,
    /// Also check that no solution is missing
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    if files::is_standard_input(&args.solutions) && args.problem.reads_standard_input() {
        return Err(Error::Input(
            "the board and the solutions cannot both come from standard input".into(),
        ));
    }
    let text = output::clean(
        &files::name_of(&args.solutions),
        &files::read(&args.solutions, text::MAX_BYTES)?,
    );
    let request =
        Request { text: &text, complete: args.complete, one_based: args.problem.origin() == 1 };
    let problem = if args.problem.is_given() {
        args.problem.problem()?
    } else {
        args.problem.complete(request.apparent_problem()?)?
    };
    let checked = request.check(&problem, &Context::new().with_threads(machine::cores()))?;
    for note in &checked.notes {
        terminal::say("note", note);
    }

    let placements = counted(checked.placements, "placement");
    let verdict = if checked.faulty > 0 {
        format!("FAILED: {} of {placements} invalid or repeated.", checked.faulty)
    } else if checked.lacks_a_solution {
        format!("FAILED: a solution is missing from the {placements}.")
    } else if checked.has_wrong_total {
        format!("FAILED: the total beside the {placements} is wrong.")
    } else if checked.placements == 0 && problem.size() > 0 {
        "OK: there is no solution.".into()
    } else if args.complete {
        format!("OK: {placements}, valid, distinct and complete.")
    } else if checked.placements > 1 {
        format!("OK: {placements}, valid and distinct.")
    } else {
        "OK: the placement is valid.".into()
    };
    let done = if checked.shown.is_empty() { Done::Answered } else { Done::CheckFailed };
    terminal::conclude(format_args!("{}{verdict}\n", checked.shown), done)
}
