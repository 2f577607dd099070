//! `queenlab check`

use std::path::{Path, PathBuf};

use super::problem_args::ProblemArgs;
use super::{Done, terminal};
use crate::board::Problem;
use crate::check::listing::Listing;
use crate::check::{Fault, reference};
use crate::contract::Context;
use crate::error::{Error, Result};
use crate::formats::placements::{self, Placements};
use crate::formats::text::Text;
use crate::sys::wording::counted;

/// More faults than this are only counted.
const FAULTS_SHOWN: usize = 5;

/// Check placements of queens, and show what is wrong with them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 1 3 0 2 | queenlab check --solutions -\n  queenlab check 8 --solutions mine.txt --complete"
)]
pub(super) struct Args {
    /// The placements, in any style that `list` writes or as 0/1 matrices; - for standard input
    #[arg(long, value_name = "FILE")]
    solutions: PathBuf,
    /// Also check that no solution is missing
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    if args.solutions == Path::new("-") && args.problem.reads_standard_input() {
        return Err(Error::Input(
            "the board and the solutions cannot both come from standard input".into(),
        ));
    }
    let text = Text::read(&args.solutions)?;
    let found = placements::read(&text, args.problem.origin() == 1)?;
    let problem = problem_of(args, &text, &found)?;
    if found.one_based && args.problem.origin() == 0 {
        terminal::say(
            "note",
            "read as 1-based, since no number is 0 and one is the size of the board",
        );
    }
    if found.captions > 0 {
        terminal::say(
            "note",
            format_args!("passed over {} of text", counted(found.captions, "line")),
        );
    }
    let origin = args.problem.origin().max(found.one_based.into());

    let mut listing = Listing::new(&problem);
    let mut faults = Vec::new();
    for placement in &found.all {
        let Err(fault) = listing.add(placement.line, placement) else { continue };
        let cause = match &fault {
            Fault::Repeated { earlier, .. } => format!("it is a duplicate of line {earlier}"),
            Fault::Invalid { violation, .. } => violation.describe(origin),
            other => other.describe(origin),
        };
        faults.push(if faults.len() < FAULTS_SHOWN {
            format!("line {}: {cause}\n{}", placement.line, fault.draw(&problem, origin))
        } else {
            String::new()
        });
    }
    let omission = if found.says_none {
        reference::fault_in_denial(&problem, &Context::new())?
    } else if args.complete && problem.size() > 0 {
        // The one solution of the empty board is written as an empty line.
        listing.missing(&Context::new())?
    } else {
        None
    };
    let omission = omission
        .map(|fault| format!("{}\n{}", fault.describe(origin), fault.draw(&problem, origin)));

    let placements = counted(found.all.len(), "placement");
    let (verdict, done) = match (faults.len(), &omission) {
        (0, None) if found.all.is_empty() && problem.size() > 0 => {
            ("OK: there is no solution.".into(), Done::Answered)
        }
        (0, None) if args.complete => {
            (format!("OK: {placements}, valid, distinct and complete."), Done::Answered)
        }
        (0, None) if found.all.len() > 1 => {
            (format!("OK: {placements}, valid and distinct."), Done::Answered)
        }
        (0, None) => ("OK: the placement is valid.".into(), Done::Answered),
        (0, Some(_)) => {
            (format!("FAILED: a solution is missing from the {placements}."), Done::CheckFailed)
        }
        (faulty, _) => {
            (format!("FAILED: {faulty} of {placements} invalid or repeated."), Done::CheckFailed)
        }
    };
    terminal::conclude(
        format_args!("{}{}{verdict}\n", faults.concat(), omission.unwrap_or_default()),
        done,
    )
}

/// The problem that was given, or else the open board of the first placement.
fn problem_of(args: &Args, text: &Text, found: &Placements) -> Result<Problem> {
    let problem =
        match found.all.first() {
            _ if args.problem.is_given() => args.problem.problem()?,
            Some(_) if args.complete && found.shows_blocked => {
                return Err(text.error(
                    "the drawings have blocked squares, so --complete needs the board too",
                ));
            }
            Some(first) if first.queens.len() == 2 => {
                args.problem.complete(Problem::open(first.size).with_two_colors()?)?
            }
            Some(first) => args.problem.complete(Problem::open(first.size))?,
            None => return Err(text.error(
                "found no placement; to check that there is none, give the board and --complete",
            )),
        };
    if found.all.is_empty() && !found.says_none && !args.complete && problem.size() > 0 {
        return Err(text.error("found no placement; to check that there is none, add --complete"));
    }
    Ok(problem)
}
