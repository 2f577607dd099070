//! `queenlab export`

use queenlab_core::error::{Error, Result};
use queenlab_judge::engines::languages::{Formulation, Language};

use super::Done;
use super::cnf::FormulaArgs;
use super::problem_args::ProblemArgs;

/// Write the problem as a model for a SAT, constraint, ASP, SMT or MIP engine
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab export 8 --to minizinc > queens.mzn\n  queenlab export --board board.txt --to asp | clingo"
)]
pub(super) struct Args {
    /// The language in which to write the model
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    to: Language,
    /// With --to minizinc, which formulation to write: alldifferent, binary, dual or boolean
    /// [default: alldifferent]
    #[arg(long, value_name = "NAME")]
    model: Option<Formulation>,
    #[command(flatten)]
    formula: FormulaArgs,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args) -> Result<Done> {
    if args.model.is_some() && args.to != Language::Minizinc {
        return Err(Error::Input("--model is only for --to minizinc".into()));
    }
    args.formula.write("export", &args.problem.problem()?, args.to, args.model.unwrap_or_default())
}
