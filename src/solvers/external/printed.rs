//! What a program printed, as the answer of a solver.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::board::{Problem, Solution, Violation, validate};
use crate::error::{Error, Result};
use crate::formats::contests::{Claim, Listed};
use crate::programs::output::{Amount, Denial, Oddity, Reading, Said, Stated};
use crate::programs::{Ran, Understanding};
use crate::sys::wording::{excerpt, joined};

/// An output whose placements have all passed the validator.
pub(super) struct Printed {
    said: Said,
    first: Option<Solution>,
    /// How many it lists, if it is meant to list all.
    listed: Option<usize>,
    /// Whether an output without an answer means that there is no solution.
    means_none: bool,

    /// For a message.
    start: String,
}

impl Printed {
    pub fn of_claim(problem: &Problem, claim: Claim, listed: Listed) -> Result<Self> {
        let is_whole_list = claim.count.is_none() && listed != Listed::FirstThree;
        for solution in &claim.solutions {
            validate(problem, solution).map_err(invalid)?;
        }
        let stated = |count: u128| Stated {
            value: count.try_into().unwrap_or(i128::MAX),
            all: Vec::new(),
            line: String::new(),
        };
        Ok(Self {
            said: Said { counts: Vec::from_iter(claim.count.map(stated)), ..Said::default() },
            listed: is_whole_list.then(|| HashSet::<_>::from_iter(&claim.solutions).len()),
            first: claim.solutions.into_iter().next(),
            means_none: true,

            start: String::new(),
        })
    }

    /// Reads `ran` as the program is `understood`, or else by itself.
    pub fn read(problem: &Problem, ran: &Ran, understood: Option<&Understanding>) -> Result<Self> {
        let sample = ran.sampled(problem.size());
        let known = understood
            .map(|understood| &understood.reading)
            .filter(|reading| !reading.finds_nothing());
        let reading = known.cloned().unwrap_or_else(|| Reading::of_one(sample, problem.colors()));
        let mut first = None;
        let mut fault = None;
        let mut distinct: BTreeMap<_, HashSet<_>> = BTreeMap::new();
        let said = reading.read(sample, &mut |form, placement| match placement
            .to_solution(sample.size)
            .and_then(|solution| validate(problem, &solution).map(|()| solution))
        {
            Ok(solution) => {
                distinct.entry(form).or_default().insert(solution.key());
                first.get_or_insert(solution);
            }
            Err(violation) => fault = fault.take().or(Some(violation)),
        });
        if let Some(violation) = fault.filter(|_| said.admission.is_none()) {
            return Err(invalid(violation));
        }
        if let Some(Oddity { line, cause }) = &said.oddity {
            return Err(Error::Unreadable(format!("line {line}: {cause}")));
        }
        if distinct.iter().any(|(form, distinct)| distinct.len() < said.placements[form]) {
            return Err(Error::Unreadable("it prints the same solution more than once".into()));
        }
        let most = distinct.values().map(HashSet::len).max().unwrap_or(0);
        Ok(Self {
            listed: (reading.amount() == Some(Amount::All)).then_some(most),
            means_none: said.denial.is_some() || known.is_some(),
            said,
            first,
            start: excerpt(sample.text.trim()),
        })
    }

    pub fn count(self) -> Result<u128> {
        let stated: BTreeSet<_> = self.said.counts.iter().map(|count| count.value).collect();
        let all: BTreeSet<_> =
            stated.iter().copied().chain(self.listed.map(|listed| listed as i128)).collect();
        match Vec::from_iter(all)[..] {
            [0] if self.said.denial == Some(Denial::Refused) && stated.is_empty() => {
                self.no_answer("a count").map(|()| 0)
            }
            [count] => u128::try_from(count)
                .map_err(|_| Error::Unreadable(format!("it gives the count {count}"))),
            [] if self.first.is_some() => Err(Error::Unsupported(
                "it prints a solution and no count; --task first times that".into(),
            )),
            [] => self.no_answer("a count").map(|()| 0),
            ref several => Err(Error::Unreadable(format!(
                "its list and its totals disagree: {}",
                joined(several, ", ")
            ))),
        }
    }

    pub fn first(self) -> Result<Option<Solution>> {
        if self.first.is_none() && self.said.counts.iter().any(|count| count.value != 0) {
            return Err(Error::Unreadable(format!(
                "expected a placement or \"no solution\", found {}",
                self.start
            )));
        }
        match self.first {
            None => self.no_answer("a placement or \"no solution\"").map(|()| None),
            found => Ok(found),
        }
    }

    /// Succeeds if the program says that there is no solution.
    fn no_answer(&self, expected: &str) -> Result<()> {
        if self.said.denial == Some(Denial::Refused) {
            Err(Error::Unsupported(format!("it refuses this board: {}", self.start)))
        } else if self.said.has_given_up {
            Err(Error::Limit(format!("it gave up: {}", self.start)))
        } else if self.means_none || !self.said.counts.is_empty() {
            Ok(())
        } else {
            Err(Error::Unreadable(format!("expected {expected}, found {}", self.start)))
        }
    }
}

fn invalid(violation: Violation) -> Error {
    Error::InvalidPlacement(violation.to_string())
}
