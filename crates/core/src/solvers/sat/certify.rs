//! Checking a count from varisat's proof, so that the solver need not be trusted.
//!
//! varisat's checker verifies each step, but it also accepts a run that stopped early or added a clause of
//! its own. So an [`Auditor`] reads the checked steps, rejects such runs, and takes the solutions from the
//! proof.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::{fmt, io, thread};

use anyhow::{bail, ensure};
use varisat::Lit;
use varisat::checker::{Checker, ProofProcessor, ProofTranscriptProcessor, ProofTranscriptStep};

use super::{Method, ModelVisitor, Sat, models};
use crate::board::{Problem, Solution, validate};
use crate::cnf::Formula;
use crate::contract::Context;
use crate::error::{Error, Result};
use crate::sys::wording::counted;

/// The text that tells the user what was checked, and what remains trusted.
pub(super) fn certificate(solver: &Sat, proofs: usize, models: usize) -> String {
    let proofs = counted(proofs, "varisat proof");
    let split = if solver.method == Method::Cubes {
        ", the split into cubes with its symmetry weights,"
    } else if solver.encoding.breaks_symmetry() {
        ", the weight of each model for its rotations and reflections,"
    } else {
        ""
    };
    let lines = [
        format!("checked: {proofs}, step by step; the models ({models}) are valid and distinct placements;"),
        "         each added clause blocks exactly the model before it; each proof shows that no other exists".into(),
        format!("trusted: the CNF encoder{split} and the proof checker"),
    ];
    lines.join("\n")
}

/// Solves `formula` while a second thread checks the proof, and returns the number of solutions. `visit` gets
/// each solution that the proof shows, but they can be trusted only if this function returns `Ok`.
pub(super) fn check_all_models(
    problem: &Problem,
    formula: &Formula,
    context: &Context,
    visit: &mut (dyn FnMut(&Solution) + Send),
) -> Result<usize> {
    let never_stop = &mut |_: &[usize]| Ok(ControlFlow::Continue(()));
    solve_and_check(formula, context, never_stop, |proof| {
        check(problem, formula, proof, context, visit, None)
    })
}

/// Runs varisat on `formula`, and `check` on its proof in a second thread.
pub(super) fn solve_and_check(
    formula: &Formula,
    context: &Context,
    visit: &mut ModelVisitor<'_>,
    check: impl FnOnce(io::PipeReader) -> Result<usize> + Send,
) -> Result<usize> {
    let (reader, mut writer) = io::pipe().map_err(Error::io("open a pipe for the proof"))?;
    thread::scope(|scope| {
        let checking = thread::Builder::new().spawn_scoped(scope, || check(reader));
        let checking = checking.map_err(Error::io("start the proof checker"))?;
        let solved = models::visit_all(formula, context, Some(&mut writer), visit);
        drop(writer);
        let checked = checking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // Report the root cause. A request to stop cuts the proof short, and a rejected proof makes the
        // solver fail, so the errors are looked at in that order.
        context.check()?;
        checked.and_then(|models| solved.map(|_| models))
    })
}

/// Checks that `proof` finds all models of `formula`, and returns their number. A `listener` gets each step
/// that was checked.
pub(super) fn check(
    problem: &Problem,
    formula: &Formula,
    proof: impl io::Read,
    context: &Context,
    visit: &mut dyn FnMut(&Solution),
    listener: Option<&mut dyn ProofProcessor>,
) -> Result<usize> {
    let rejected =
        |cause: &dyn fmt::Display| Error::Check(format!("the proof is rejected: {cause}"));
    let loading = Cell::new(true);
    let mut auditor = Auditor {
        problem,
        formula,
        context,
        visit,
        loading: &loading,
        seen: HashSet::new(),
        to_block: None,
        exhausted: false,
    };
    let mut checker = Checker::new();
    checker.add_transcript(&mut auditor);
    if let Some(listener) = listener {
        checker.add_processor(listener);
    }
    let mut loaded = Ok(());
    models::load(formula, context, |clause| {
        if loaded.is_ok() {
            loaded = checker.add_clause(clause);
        }
    })?;
    loading.set(false);
    loaded.and_then(|()| checker.check_proof(proof)).map_err(|error| rejected(&error))?;
    drop(checker);
    if !auditor.exhausted {
        return Err(rejected(&"it ends without showing that no other solution exists"));
    }
    Ok(auditor.seen.len())
}

/// Follows the steps of a checked proof, and requires that each model is a new, valid solution and that each
/// added clause blocks exactly the model before it.
struct Auditor<'a> {
    problem: &'a Problem,
    formula: &'a Formula,
    context: &'a Context,
    visit: &'a mut dyn FnMut(&Solution),
    /// Whether clauses still come from the formula, and not yet from the proof.
    loading: &'a Cell<bool>,
    seen: HashSet<Solution>,
    /// The only clause that the proof may add next, which is the last model's blocking clause. Its literals
    /// are sorted.
    to_block: Option<Vec<Lit>>,
    /// Whether the proof has shown that no further model exists.
    exhausted: bool,
}

impl ProofTranscriptProcessor for Auditor<'_> {
    fn process_step(&mut self, step: &ProofTranscriptStep<'_>) -> anyhow::Result<()> {
        let sorted = |mut clause: Vec<Lit>| {
            clause.sort_unstable();
            clause
        };
        match step {
            ProofTranscriptStep::AddClause { clause } => {
                let expected =
                    self.loading.get() || self.to_block.take() == Some(sorted(clause.to_vec()));
                ensure!(expected, "it adds a clause that is not the last model's blocking clause");
                // An empty clause makes the formula unsatisfiable, but varisat writes no `Unsat` step after
                // it.
                self.exhausted |= clause.is_empty();
            }
            ProofTranscriptStep::Model { assignment } => {
                self.context.check()?;
                let queens = models::queens_in(self.formula, assignment);
                let Some(solution) = self.formula.decode(&queens) else {
                    bail!("a model is not a placement")
                };
                validate(self.problem, &solution)?;
                (self.visit)(&solution);
                ensure!(self.seen.insert(solution), "a model is repeated");
                self.to_block = Some(sorted(models::blocking_clause(self.formula, &queens)));
            }
            ProofTranscriptStep::Unsat => self.exhausted = true,
            other => bail!("it has a step that counting does not need: {other:?}"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use varisat::{ExtendFormula, ProofFormat, Solver};

    use super::*;
    use crate::cnf::Encoding;

    /// Checks the proof of a run on the 6x6 board. `add` gets each model's index and blocking clause, and
    /// returns the clause to add, or `None` to end the run. `keep` says how many of the proof's bytes are
    /// checked.
    fn check_run(
        mut add: impl FnMut(usize, Vec<Lit>) -> Option<Vec<Lit>>,
        keep: impl Fn(usize) -> usize,
    ) -> Result<usize> {
        let problem = Problem::open(6);
        let context = Context::new();
        let mut proof = Vec::new();
        let formula = Formula::new(&problem, &Encoding::PAIRWISE, None, &context).unwrap();
        let mut solver = Solver::new();
        solver.write_proof(&mut proof, ProofFormat::Varisat);
        models::load(&formula, &context, |clause| solver.add_clause(clause)).unwrap();
        for index in 0.. {
            if !solver.solve().unwrap() {
                break;
            }
            let queens = models::queens_in(&formula, &solver.model().unwrap());
            let Some(clause) = add(index, models::blocking_clause(&formula, &queens)) else {
                break;
            };
            solver.add_clause(&clause);
        }
        drop(solver);
        check(&problem, &formula, &proof[..keep(proof.len())], &context, &mut |_| {}, None)
    }

    fn assert_rejected(outcome: Result<usize>, cause: &str) {
        let Err(Error::Check(message)) = outcome else { panic!("{outcome:?}") };
        assert!(message.contains(cause), "{message}");
    }

    #[test]
    fn an_honest_run_is_accepted() {
        assert_eq!(check_run(|_, clause| Some(clause), |all| all).unwrap(), 4);
    }

    #[test]
    fn a_run_that_stops_early_is_rejected() {
        let only_two = |index, clause| if index < 2 { Some(clause) } else { None };
        assert_rejected(check_run(only_two, |all| all), "no other solution");
    }

    #[test]
    fn a_proof_that_is_cut_off_is_rejected() {
        assert_rejected(check_run(|_, clause| Some(clause), |all| all / 2), "end of proof");
    }

    #[test]
    fn a_smuggled_clause_is_rejected() {
        let stronger =
            |index, clause: Vec<Lit>| Some(if index == 1 { clause[..1].to_vec() } else { clause });
        assert_rejected(check_run(stronger, |all| all), "not the last model's blocking clause");
        let empty = |_, _| Some(Vec::new());
        assert_rejected(check_run(empty, |all| all), "not the last model's blocking clause");
    }
}
