//! Judging a solver's answer by the answers of other solvers. A majority decides nothing: only a published
//! value or a valid placement settles a disagreement.

use std::collections::BTreeSet;

use crate::measurements::{Row, Verdict};

/// The sources that a row's `message` names for a verdict which a SAT solver has proved.
pub(crate) const CHECKED_PROOF: &str = "a checked proof";
pub(crate) const CHECKED_PLACEMENT: &str = "a valid placement from varisat";
/// How the `message` starts if a proof or a file of answers confirms the answer, and if it refutes it.
pub(crate) const CONFIRMED_BY: &str = "confirmed by ";
pub(crate) const REFUTED_BY: &str = "by ";

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The validator, a published count or a checked proof. Nothing overrules it.
    Proof,
    /// The user's file of answers, which may have a mistake.
    File,
    /// The answers of the other solvers.
    Solvers,
}

/// An answer with the verdict that it has so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub answer: u128,
    pub verdict: Verdict,
    pub basis: Basis,
}

impl Row {
    /// What the row's verdict rests on. The CSV keeps that only in the message.
    pub(crate) fn basis(&self) -> Basis {
        let source =
            self.message.strip_prefix(CONFIRMED_BY).or(self.message.strip_prefix(REFUTED_BY));
        let is_proof = |source: &str| {
            source.starts_with(CHECKED_PROOF) || source.starts_with(CHECKED_PLACEMENT)
        };
        match (self.verdict, source) {
            (Verdict::Correct | Verdict::Wrong, Some(source)) if !is_proof(source) => Basis::File,
            (Verdict::Correct, _) => Basis::Proof,
            (Verdict::Wrong, _) if !self.message.is_empty() => Basis::Proof,
            _ => Basis::Solvers,
        }
    }

    pub(crate) fn claim(&self) -> Option<Claim> {
        Some(Claim { answer: self.answer?, verdict: self.verdict, basis: self.basis() })
    }
}

/// The code that gave an answer.
#[derive(PartialEq, Eq)]
struct Witness {
    lineage: String,
    /// The digest of a user's program, which also shows a copy under another name. It is empty for others.
    digest: String,
}

impl Witness {
    fn is_independent_of(&self, other: &Self) -> bool {
        let is_a_copy = !self.digest.is_empty() && self.digest == other.digest;
        self.lineage != other.lineage && !is_a_copy
    }
}

/// All the answers to one problem, reduced to what it takes to judge any of them.
#[derive(Default)]
pub(crate) struct Evidence {
    /// The answers that are proved right. Unless a CSV was edited, there is at most one.
    proved: BTreeSet<u128>,
    /// The answers that a file of answers confirms, and those that one refutes.
    expected: BTreeSet<u128>,
    unexpected: BTreeSet<u128>,
    /// The answers that nothing has refuted, and who gave them.
    standing: BTreeSet<u128>,
    witnesses: Vec<Witness>,
    has_independent_witnesses: bool,
}

impl Evidence {
    fn add(&mut self, Claim { answer, verdict, basis }: Claim, witness: Witness) {
        match (verdict, basis) {
            (Verdict::Correct, Basis::Proof) => self.proved.insert(answer),
            (Verdict::Correct, _) => self.expected.insert(answer),
            (Verdict::Wrong, Basis::File) => self.unexpected.insert(answer),
            _ => false,
        };
        if verdict == Verdict::Wrong {
            return;
        }
        self.standing.insert(answer);
        if !self.has_independent_witnesses && !self.witnesses.contains(&witness) {
            self.has_independent_witnesses =
                self.witnesses.iter().any(|other| witness.is_independent_of(other));
            self.witnesses.push(witness);
        }
    }

    pub fn add_row(&mut self, row: &Row) {
        let Some(claim) = row.claim() else { return };
        let digest =
            if row.engine_version.starts_with("sha256:") { &*row.engine_version } else { "" };
        self.add(claim, Witness { lineage: row.lineage.clone(), digest: digest.into() });
    }

    /// The verdict on `claim` in the light of all the evidence. An earlier `agreed` stands only if the answers
    /// that confirm it are still here. An earlier `wrong` or `disputed` stands unless something here overrules
    /// it, since its cause may be in another file.
    pub fn judge(&self, Claim { answer, verdict, basis }: Claim) -> Verdict {
        let is_proved = !self.proved.is_empty();
        let known = if is_proved { &self.proved } else { &self.expected };
        let files_disagree = !is_proved && !self.expected.is_disjoint(&self.unexpected);
        match (verdict, known.contains(&answer)) {
            (Verdict::Wrong, _) if basis == Basis::Proof => Verdict::Wrong,
            _ if known.len() > 1 || files_disagree => Verdict::Disputed,
            (Verdict::Correct, true) => Verdict::Correct,
            (_, true) => Verdict::Agreed,
            _ if !known.is_empty() || self.unexpected.contains(&answer) => Verdict::Wrong,
            (Verdict::Wrong | Verdict::Disputed, _) => verdict,
            _ if self.standing.difference(&self.unexpected).count() > 1 => Verdict::Disputed,
            _ if self.has_independent_witnesses => Verdict::Agreed,
            _ => Verdict::Unchecked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Basis::{File, Proof, Solvers};
    use super::Verdict::{Agreed, Correct, Disputed, Unchecked, Wrong};
    use super::*;

    fn verdicts(answers: &[(&str, u128, Verdict, Basis)]) -> Vec<Verdict> {
        let claim = |&(_, answer, verdict, basis): &_| Claim { answer, verdict, basis };
        let mut evidence = Evidence::default();
        for given in answers {
            evidence.add(claim(given), Witness { lineage: given.0.into(), digest: String::new() });
        }
        answers.iter().map(|given| evidence.judge(claim(given))).collect()
    }

    #[test]
    fn only_solvers_of_different_lineages_agree() {
        let cnf = ("cnf", 7, Agreed, Solvers);
        assert_eq!(verdicts(&[cnf, cnf]), [Unchecked; 2]);
        assert_eq!(verdicts(&[cnf, ("array", 7, Unchecked, Solvers)]), [Agreed; 2]);
    }

    #[test]
    fn a_majority_does_not_decide_but_a_valid_placement_does() {
        let [a, b] = ["a", "b"].map(|lineage| (lineage, 0, Agreed, Solvers));
        assert_eq!(verdicts(&[a, b, ("c", 8, Unchecked, Solvers)]), [Disputed; 3]);
        assert_eq!(verdicts(&[a, b, ("c", 1, Correct, Proof)]), [Wrong, Wrong, Correct]);
        assert_eq!(verdicts(&[a, b, ("c", 1, Wrong, Proof)]), [Agreed, Agreed, Wrong]);
    }

    #[test]
    fn a_proof_overrules_a_file_and_files_that_disagree_settle_nothing() {
        let expected = ("a", 0, Correct, File);
        assert_eq!(verdicts(&[expected, ("b", 1, Correct, Proof)]), [Wrong, Correct]);
        assert_eq!(verdicts(&[("a", 0, Wrong, File), ("b", 0, Correct, Proof)]), [Agreed, Correct]);
        assert_eq!(verdicts(&[expected, ("b", 5, Correct, File)]), [Disputed; 2]);
        assert_eq!(verdicts(&[expected, ("b", 0, Wrong, File)]), [Disputed; 2]);
    }
}
