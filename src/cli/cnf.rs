//! `queenlab cnf`, and the flags for a formula that `export` shares.

use std::io::{self, BufWriter};

use super::done::Done;
use super::problem_args::ProblemArgs;
use crate::board::Problem;
use crate::contract::{Context, Task};
use crate::error::{Error, Result};
use crate::model::cnf::Encoding;
use crate::model::cnf::dimacs::Projection;
use crate::model::{Formulation, Language, Model};

/// Write the problem as DIMACS CNF, for any SAT solver or model counter
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queenlab cnf 50 --encoding product | cadical")]
pub(super) struct Args {
    #[command(flatten)]
    formula: FormulaArgs,
    #[command(flatten)]
    problem: ProblemArgs,
}

#[derive(clap::Args)]
pub(super) struct FormulaArgs {
    /// The at-most-one encoding: pairwise, sequential, binary, commander or product [default: pairwise]
    #[arg(long, value_name = "E")]
    encoding: Option<Encoding>,
    /// Which comment line tells a model counter to count only over the variables of the squares
    /// [default: auto]
    #[arg(long, value_name = "LINE", ignore_case = true)]
    projection: Option<Projection>,
    /// Shuffle the variables and the constraints, with this random seed
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl FormulaArgs {
    /// Writes `problem` in `language` to standard output. `name` is the command, for error messages.
    pub fn write(
        &self,
        name: &str,
        problem: &Problem,
        language: Language,
        formulation: Formulation,
    ) -> Result<Done> {
        if language != Language::Dimacs
            && (self.encoding.is_some() || self.projection.is_some() || self.seed.is_some())
        {
            return Err(Error::Input(
                "--encoding, --projection and --seed are only for --to dimacs".into(),
            ));
        }
        let encoding = self.encoding.unwrap_or(Encoding::PAIRWISE);
        let model = Model {
            formulation,
            is_silent: false,
            problem,
            language,
            encoding,
            projection: self.projection.unwrap_or(Projection::Auto),
            seed: self.seed,
        };
        model.require_writable(name, Task::First)?;
        model.write(&mut BufWriter::new(io::stdout().lock()), &Context::new())?;
        Ok(Done::Answered)
    }
}

pub(super) fn run(args: &Args) -> Result<Done> {
    args.formula.write("cnf", &args.problem.problem()?, Language::Dimacs, Formulation::default())
}
