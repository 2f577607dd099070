//! `queenlab check`

use std::path::PathBuf;

use queenlab_core::cnf::Inference;
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::{self, Text};
use queenlab_core::sys::wording::{counted, joined};
use queenlab_core::sys::{files, machine};
use queenlab_judge::check::formula::Declaration;
use queenlab_judge::check::placement_file::Request;
use queenlab_judge::check::{Failure, FailureKind, formula};

use super::formula_args::DeclarationArgs;
use super::problem_args::ProblemArgs;
use super::{Done, terminal};

/// Check placements of queens or a CNF formula, and show what is wrong
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 1 3 0 2 | queenlab check --solutions -\n  queenlab check 8 --solutions mine.txt --complete\n  queenlab cnf 8 | cadical | queenlab check 8 --solutions -\n  queenlab check 8 --cnf mine.cnf"
)]
pub(super) struct Args {
    /// The file with the placements to check, as any program or SAT solver printed them; - for standard input
    #[arg(long, value_name = "FILE", required_unless_present = "cnf", conflicts_with_all = ["variables", "breaks_symmetry"])]
    solutions: Option<PathBuf>,
    /// Instead of placements, check whether this DIMACS formula encodes the problem correctly; - for standard
    /// input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["solutions", "complete"])]
    cnf: Option<PathBuf>,
    #[command(flatten)]
    formula: DeclarationArgs,
    /// Also check that no solution is missing
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    let path = args.cnf.as_ref().or(args.solutions.as_ref()).cloned().unwrap_or_default();
    if files::is_standard_input(&path) && args.problem.reads_standard_input() {
        return Err(Error::Input(
            "the board and what is checked cannot both come from standard input".into(),
        ));
    }
    let text = queenlab_reader::clean(&files::name_of(&path), &text::read_bytes(&path)?);
    if args.cnf.is_some() { check_formula(args, &text) } else { check_placements(args, &text) }
}

fn check_formula(args: &Args, text: &Text) -> Result<Done> {
    let (problem, declared, context) =
        (args.problem.problem()?, args.formula.declaration(), Context::new());
    let findings = formula::check(&problem, text, declared, &context)?;
    if let Some(Failure { kind, cause, drawing, .. }) = findings.failure {
        if kind == FailureKind::Unreadable {
            return Err(text.error(cause));
        }
        let verdict = format!("{cause}\n{drawing}FAILED: this formula is not the problem.\n");
        return terminal::print_result(verdict, Done::CheckFailed);
    }
    if let Some(Failure { cause, drawing, .. }) = findings.undeclared_breaking {
        let verdict =
            format!("{cause}\n{drawing}FAILED: this formula lacks solutions of the problem.\n");
        return terminal::print_result(verdict, Done::CheckFailed);
    }
    terminal::print(joined(&findings.remarks, ".\n") + ".\n")?;
    if problem.size() <= Inference::MAX_SIZE {
        let declared = Declaration { numbering: findings.numbering, ..declared };
        terminal::print(describe(formula::inference(&problem, text, declared, &context)?))?;
    }
    if findings.is_undecided {
        return Err(Error::Limit(
            "the formula is neither proved nor refuted; try it on a smaller board".into(),
        ));
    }
    terminal::print_result("OK: no fault in this formula.\n", Done::Answered)
}

fn describe(inference: Inference) -> String {
    let steps = [
        (inference.closes_attacked_squares, "a queen closes every square that she attacks"),
        (inference.fills_rows, "the last open square of a row gets its queen"),
        (inference.fills_columns, "the last open square of a column gets its queen"),
    ];
    let lines = steps.map(|(is_inferred, step)| {
        format!("    {step}: {}\n", if is_inferred { "yes" } else { "no" })
    });
    format!("What unit propagation infers, without any search:\n{}", lines.concat())
}

fn check_placements(args: &Args, text: &Text) -> Result<Done> {
    let request = Request { text, complete: args.complete, one_based: args.problem.origin() == 1 };
    let problem = if args.problem.is_given() {
        args.problem.problem()?
    } else {
        args.problem.complete(request.apparent_problem(args.problem.rules())?)?
    };
    let checked = request.check(&problem, &Context::new().with_threads(machine::cores()))?;
    checked.notes.iter().for_each(terminal::note);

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
    let not_judged =
        joined(checked.not_judged.iter().map(|what| format!("Not judged: {what}.\n")), "");
    terminal::print_result(format_args!("{}{verdict}\n{not_judged}", checked.shown), done)
}
