//! Verdicts on answers. A majority decides nothing: only a published value or a valid placement does.

use super::row::Verdict;
use super::sample::Outcome;
use crate::Problem;
use crate::known::{published_count, published_solvable};

/// What can be said about an outcome without other solvers, with the reason if it is wrong.
pub(super) fn alone(problem: &Problem, outcome: &Outcome) -> (Verdict, Option<String>) {
    match (outcome, published_count(problem), published_solvable(problem)) {
        (Outcome::Count(count), Some(published), _) if *count != published => {
            (Verdict::Wrong, Some(format!("the published count is {published}")))
        }
        (Outcome::Invalid(violation), ..) => {
            (Verdict::Wrong, Some(format!("its placement is invalid: {violation}")))
        }
        (Outcome::NoSolution, _, Some(true)) => {
            (Verdict::Wrong, Some("this open board has solutions".into()))
        }
        (Outcome::Count(_), Some(_), _)
        | (Outcome::Valid, ..)
        | (Outcome::NoSolution, _, Some(false)) => (Verdict::Correct, None),
        _ => (Verdict::Unchecked, None),
    }
}

/// All the answers to one problem, reduced to what it takes to judge any of them.
#[derive(Default)]
pub(crate) struct Evidence {
    proven: Option<u128>,
    /// The first answer, and the family of the solver that gave it.
    first: Option<(u128, String)>,
    confirmed: bool,
    contested: bool,
}

impl Evidence {
    pub fn add(&mut self, solver: &str, answer: u128, verdict: Verdict) {
        match verdict {
            Verdict::Wrong => return,
            Verdict::Correct => self.proven = Some(answer),
            _ => {}
        }
        let (first, witness) = self.first.get_or_insert_with(|| (answer, family(solver).into()));
        self.contested |= *first != answer;
        self.confirmed |= witness != family(solver);
    }

    /// The verdict on `answer` in the light of the others, given the one that it had.
    pub fn judge(&self, answer: u128, verdict: Verdict) -> Verdict {
        match (verdict, self.proven) {
            (Verdict::Correct | Verdict::Wrong, _) => verdict,
            (_, Some(proven)) if proven == answer => Verdict::Agreed,
            (_, Some(_)) => Verdict::Wrong,
            _ if self.contested => Verdict::Disputed,
            (Verdict::Unchecked, _) if self.confirmed => Verdict::Agreed,
            _ => verdict,
        }
    }
}

/// Solvers of one family share code that could make them wrong together.
fn family(solver: &str) -> &str {
    match solver.split(':').next().unwrap_or(solver) {
        "sat-cubes" => "sat",
        family => family,
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    fn verdicts(answers: &[(&str, u128, Verdict)]) -> Vec<Verdict> {
        let mut evidence = Evidence::default();
        answers.iter().for_each(|&(solver, answer, verdict)| evidence.add(solver, answer, verdict));
        answers.iter().map(|&(_, answer, verdict)| evidence.judge(answer, verdict)).collect()
    }

    #[test]
    fn only_independent_solvers_agree() {
        assert_eq!(verdicts(&[("array", 7, Unchecked), ("array", 7, Unchecked)]), [Unchecked; 2]);
        assert_eq!(
            verdicts(&[("sat:binary", 7, Unchecked), ("sat-cubes", 7, Unchecked)]),
            [Unchecked; 2]
        );
        assert_eq!(verdicts(&[("sat", 7, Unchecked), ("array", 7, Unchecked)]), [Agreed; 2]);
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
