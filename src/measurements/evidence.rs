//! Judging a solver's answer by the answers of other solvers. A majority decides nothing: only a published
//! value or a valid placement settles a disagreement.

use crate::measurements::{Row, Verdict};

/// All the answers to one problem, reduced to what it takes to judge any of them.
#[derive(Default)]
pub(crate) struct Evidence {
    /// The answer that a published value or a valid placement has proved right, if there is one.
    proven: Option<u128>,
    /// The first answer that was added, and the lineage of its solver.
    first: Option<(u128, String)>,
    /// Whether a solver of another lineage (that is, with independent code) than the first solver has
    /// answered.
    confirmed: bool,
    /// Whether any answer differs from the first.
    contested: bool,
}

impl Evidence {
    /// Adds an `answer`, with the `verdict` that it has so far.
    fn add(&mut self, lineage: &str, answer: u128, verdict: Verdict) {
        match verdict {
            Verdict::Wrong => return,
            Verdict::Correct => self.proven = Some(answer),
            _ => {}
        }
        let (first_answer, first_lineage) =
            self.first.get_or_insert_with(|| (answer, lineage.into()));
        self.contested |= *first_answer != answer;
        self.confirmed |= first_lineage != lineage;
    }

    pub fn add_row(&mut self, row: &Row) {
        if let Some(answer) = row.answer {
            self.add(&row.lineage, answer, row.verdict);
        }
    }

    /// The verdict on `answer` in the light of the other answers, given the `verdict` that it had before. An
    /// earlier `agreed` stands only if the answers that confirm it are still part of this evidence.
    pub fn judge(&self, answer: u128, verdict: Verdict) -> Verdict {
        match (verdict, self.proven) {
            (Verdict::Correct | Verdict::Wrong, _) => verdict,
            (_, Some(proven)) if proven == answer => Verdict::Agreed,
            (_, Some(_)) => Verdict::Wrong,
            (Verdict::Disputed, _) => Verdict::Disputed,
            _ if self.contested => Verdict::Disputed,
            _ if self.confirmed => Verdict::Agreed,
            _ => Verdict::Unchecked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Agreed, Correct, Disputed, Unchecked, Wrong};
    use super::*;

    fn verdicts(answers: &[(&str, u128, Verdict)]) -> Vec<Verdict> {
        let mut evidence = Evidence::default();
        answers
            .iter()
            .for_each(|&(lineage, answer, verdict)| evidence.add(lineage, answer, verdict));
        answers.iter().map(|&(_, answer, verdict)| evidence.judge(answer, verdict)).collect()
    }

    #[test]
    fn only_solvers_of_different_lineages_agree() {
        assert_eq!(verdicts(&[("cnf", 7, Unchecked), ("cnf", 7, Agreed)]), [Unchecked; 2]);
        assert_eq!(verdicts(&[("cnf", 7, Unchecked), ("array", 7, Unchecked)]), [Agreed; 2]);
    }

    #[test]
    fn a_majority_does_not_decide_but_a_valid_placement_does() {
        assert_eq!(
            verdicts(&[("a", 7, Agreed), ("b", 7, Agreed), ("c", 8, Unchecked)]),
            [Disputed; 3]
        );
        assert_eq!(
            verdicts(&[("a", 0, Agreed), ("b", 0, Agreed), ("c", 1, Correct)]),
            [Wrong, Wrong, Correct]
        );
        assert_eq!(
            verdicts(&[("a", 0, Unchecked), ("b", 0, Unchecked), ("c", 1, Wrong)]),
            [Agreed, Agreed, Wrong]
        );
    }
}
