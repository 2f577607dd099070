//! Writing a problem in the input language of an outside engine, and reading the queens from that engine's
//! answer.

use std::io::Write;

use queenlab_core::board::{Problem, Square};
use queenlab_core::cnf::dimacs::{self, Projection};
use queenlab_core::cnf::{self, Encoding, Formula};
use queenlab_core::contract::{Context, Task, require_size};
use queenlab_core::error::{Error, Result};
use serde::Deserialize;

use super::{Formulation, asp, lp, minizinc, smt};

/// The largest board for the languages other than DIMACS. Their models name squares one by one, and no engine
/// for them manages a larger board.
pub const MAX_SIZE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// CNF, for SAT solvers and model counters
    Dimacs,
    /// For constraint solvers
    Minizinc,
    /// Answer set programming, for clingo
    Asp,
    /// SMT-LIB 2, in linear integer arithmetic
    Smt2,
    /// The CPLEX LP format, for integer programming
    Lp,
}

impl Language {
    /// The file extension for this language, from which some engines tell the language.
    pub fn file_ending(self) -> &'static str {
        match self {
            Self::Dimacs => ".cnf",
            Self::Minizinc => ".mzn",
            Self::Asp | Self::Lp => ".lp",
            Self::Smt2 => ".smt2",
        }
    }

    /// The lineage of an engine that takes this language, that is, the code on which its answers depend. The
    /// CNF formula and the integer program share one, since both are written from the same
    /// [`Constraints`](queenlab_core::constraints::Constraints).
    pub fn lineage(self) -> &'static str {
        match self {
            Self::Dimacs | Self::Lp => cnf::LINEAGE,
            Self::Minizinc => "minizinc",
            Self::Asp => "asp",
            Self::Smt2 => "smt2",
        }
    }
}

/// One problem, ready to be written.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub problem: &'a Problem,
    pub language: Language,
    /// `encoding`, `projection` and `seed` matter only for DIMACS.
    pub encoding: &'a Encoding,
    pub projection: Projection,
    pub seed: Option<u64>,
    /// `formulation` and `is_silent` matter only for MiniZinc. A silent model prints nothing for a solution.
    pub formulation: Formulation,
    pub is_silent: bool,
}

impl Model<'_> {
    /// Refuses a problem that is too large to be written in this language. `name` is the solver or command,
    /// for the error message.
    pub fn require_writable(&self, name: &str, task: Task) -> Result<()> {
        match self.language {
            Language::Dimacs => cnf::require_encodable(name, self.problem, task, self.encoding),
            _ => require_size(name, self.problem, task, MAX_SIZE),
        }
    }

    /// Writes the model to `out`. For DIMACS, the size of the formula is added to the counters of `context`.
    pub fn write(&self, out: &mut dyn Write, context: &Context) -> Result<()> {
        let written = match self.language {
            Language::Dimacs => {
                dimacs::write(&self.formula(context)?, self.projection, out, context)?
                    .report_to(context);
                Ok(())
            }
            Language::Minizinc => {
                minizinc::write(self.problem, self.formulation, self.is_silent, out)
            }
            Language::Asp => asp::write(self.problem, out),
            Language::Smt2 => smt::write(self.problem, out),
            Language::Lp => lp::write(self.problem, out),
        };
        written.and_then(|()| out.flush()).map_err(Error::io("write the model"))
    }

    /// The queens of each color in an engine's `reply`, or why they cannot be read.
    pub fn queens_in(&self, reply: &str) -> Result<Vec<Vec<Square>>, String> {
        let queens = match self.language {
            Language::Dimacs => {
                let formula = self.formula(&Context::new()).map_err(|error| error.to_string())?;
                dimacs::queens_in(&formula, reply)?
            }
            Language::Minizinc => minizinc::queens_in(reply),
            Language::Asp => asp::queens_in(reply),
            Language::Smt2 => smt::queens_in(reply),
            Language::Lp => lp::queens_in(reply),
        };
        if queens.is_empty() && self.problem.size() > 0 && self.language != Language::Dimacs {
            return Err("it says that there is a solution, but shows none".into());
        }
        let of_color = |color| {
            queens.iter().filter(|queen| queen.color == color).map(|queen| queen.square).collect()
        };
        Ok((0..self.problem.colors()).map(of_color).collect())
    }

    fn formula(&self, context: &Context) -> Result<Formula> {
        Formula::new(self.problem, self.encoding, self.seed, context)
    }
}
