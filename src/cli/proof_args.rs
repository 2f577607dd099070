//! The arguments of `first` that ask for evidence of "no solution".

use std::io::{self, Write};
use std::path::PathBuf;

use queenlab_core::board::Problem;
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::sat::refute::{self, PROOF_START, Refutation};
use queenlab_core::sys::files::{Destination, Kind, require_distinct};

use super::terminal;

const COMMENT: Option<[&str; 2]> = Some(["c ", ""]);
const PROOF: Kind =
    Kind { name: "a proof that queenlab wrote", start: PROOF_START, comment: COMMENT };
const FORMULA: Kind =
    Kind { name: "a formula that queenlab wrote", start: "c N-Queens: ", comment: COMMENT };
const CERTIFICATE: &str = "checked: a varisat proof that the formula has no model, step by step\n\
    trusted: the CNF encoder and the proof checker";

#[derive(clap::Args)]
pub(super) struct ProofArgs {
    /// If there is no solution, have a SAT solver prove that, and check its proof
    #[arg(long)]
    certify: bool,
    /// Like --certify, and also save the proof in this file, in DRAT format; the formula is saved beside it,
    /// with the extension .cnf
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Replace the files of the proof and the formula even if queenlab did not write them, or they were edited
    #[arg(long, requires = "proof")]
    force: bool,
}

impl ProofArgs {
    /// Fails before any solving if the proof could not be saved: if the number of `boards` is more than one,
    /// or if the files must not be written.
    pub fn require_possible(&self, boards: usize) -> Result<()> {
        if self.proof.is_some() && boards > 1 {
            return Err(Error::Input(format!(
                "--proof saves the proof for one board, and there are {boards}"
            )));
        }
        self.destinations().map(drop)
    }

    fn destinations(&self) -> Result<Option<[Destination; 2]>> {
        let Some(proof) = &self.proof else { return Ok(None) };
        let formula = proof.with_extension("cnf");
        require_distinct(&[("--proof", Some(proof)), ("its formula", Some(&formula))])?;
        // What `queenlab cnf` prints starts like our formula but has no digest, and may well be edited.
        if !self.force && FORMULA.describes(&formula) && FORMULA.is_edited(&formula).is_none() {
            return Err(Error::Input(format!(
                "{} may have been edited, so it is not replaced without --force",
                formula.display()
            )));
        }
        Ok(Some([
            Destination::prepare(proof, PROOF, self.force)?,
            Destination::prepare(&formula, FORMULA, self.force)?,
        ]))
    }

    /// Carries out `--certify` and `--proof`. `is_solvable` is the answer that the solver named `solver` gave
    /// for `problem`.
    pub fn certify(
        &self,
        solver: &str,
        problem: &Problem,
        is_solvable: bool,
        context: &Context,
    ) -> Result<()> {
        if !self.certify && self.proof.is_none() {
            return Ok(());
        }
        if is_solvable {
            let remark = "the placement is valid, so there is nothing to prove";
            terminal::print_labelled("checked", remark);
            return Ok(());
        }
        let drat = match refute::refute(problem, self.proof.is_some(), context)? {
            Refutation::Proved { drat } => drat,
            Refutation::Solvable(solution) => {
                let columns = solution.describe(0);
                return Err(Error::Check(format!(
                    "{solver} found no solution, but the columns {columns} are one"
                )));
            }
        };
        if let Some([proof, formula]) = self.destinations()? {
            formula.write(&refute::formula_in_dimacs(problem, context)?)?;
            proof.write(&drat)?;
        }
        let _ = writeln!(io::stderr(), "{CERTIFICATE}");
        Ok(())
    }
}
