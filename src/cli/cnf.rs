//! `queenlab cnf`, and the flags for a formula that `export` shares.

use std::io::{self, BufWriter};

use clap::builder::TypedValueParser;
use queenlab_core::board::Problem;
use queenlab_core::cnf::Encoding;
use queenlab_core::cnf::dimacs::Projection;
use queenlab_core::contract::{Context, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;
use queenlab_judge::engines::languages::{Formulation, Language, Model};

use super::Done;
use super::options::one_of;
use super::problem_args::ProblemArgs;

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
    #[arg(long, value_name = "E", help = format!("The encoding: {}; add +mirror or +lex to break symmetry [default: pairwise]", joined(Encoding::all(), ", ")))]
    encoding: Option<Encoding>,
    /// Which comment line tells a model counter to count only over the variables of the squares
    /// [default: show]
    #[arg(long, value_name = "LINE", value_parser = projections(), ignore_case = true)]
    projection: Option<Projection>,
    /// Shuffle the variables and the constraints, with this random seed
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

fn projections() -> impl TypedValueParser<Value = Projection> {
    one_of(&[
        (
            "show",
            Projection::Show,
            "A `c p show` line after the header, as in the model counting competition",
        ),
        ("ind", Projection::Ind, "A `c ind` line, which every version of CryptoMiniSat reads"),
        (
            "both",
            Projection::Both,
            "Both lines before the header; CryptoMiniSat from 5.11.22 on refuses that",
        ),
        ("none", Projection::None, "Neither line"),
    ])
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
        let has_dimacs_flags =
            self.encoding.is_some() || self.projection.is_some() || self.seed.is_some();
        if has_dimacs_flags && language != Language::Dimacs {
            return Err(Error::Input(
                "--encoding, --projection and --seed are only for --to dimacs".into(),
            ));
        }
        let model = Model {
            formulation,
            is_silent: false,
            problem,
            language,
            encoding: &self.encoding.clone().unwrap_or(Encoding::PAIRWISE),
            projection: self.projection.unwrap_or(Projection::Show),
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
