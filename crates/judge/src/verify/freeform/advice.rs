//! The hint for a program that fails.

use std::collections::BTreeSet;

use queenlab_core::board::Problem;
use queenlab_core::board::published::published_count;
use queenlab_core::error::Result;

use super::tester::{LARGEST_USUAL, Tester};
use crate::check::{Failure, FailureKind, Fault, output};
use crate::programs::RunOutput;
use crate::verify::Examination;
use crate::verify::hints::{self, Observation};

/// The number of extra runs that a program with threads gets, to see whether its wrong count varies.
const RERUNS: usize = 3;

const NO_CALL: &str =
    "If it only defines functions, add the lines that read n, call them and print the result.";
const STORED_REFERENCE: &str = "It has one board for each solution, but they are all alike. Does it store the board itself, and not a copy of it?";
const RACE: &str = "Its count differs from run to run. Do threads share a variable without a lock, or is one never initialized?";

pub(super) fn hint(
    tester: &Tester<'_>,
    failure: &Failure,
    examination: &Examination,
) -> Result<Option<String>> {
    let Some(run) = &failure.run else { return Ok(None) };
    let source = tester.runner.program.built.as_ref().map(|built| &built.source);
    if run.is_orderly()
        && run.text.content().trim().is_empty()
        && source.is_some_and(|source| !source.has_explicit_start())
    {
        return Ok(Some(NO_CALL.into()));
    }
    let Some(size) = failure.size.filter(|_| !run.was_stopped() && !run.is_long()) else {
        return Ok(None);
    };
    let by_size = hints::for_size(size)
        .filter(|_| examination.right_at.contains_key(&(size - 1)) && !examination.has_fixed_size);
    match failure.kind {
        FailureKind::Crash => return Ok(by_size),
        FailureKind::Wrong if tester.profile.own_sizes.len() <= 1 => {}
        _ => return Ok(None),
    }
    if matches!(failure.fault, Some(Fault::Count { .. })) && count_varies(tester, run, size)? {
        return Ok(Some(RACE.into()));
    }

    let mut observations = Vec::new();
    let small = (1..=LARGEST_USUAL).filter(|_| !examination.has_fixed_size);
    for size in small.chain([size]).collect::<BTreeSet<_>>() {
        let call = tester.profile.call(&tester.runner.program, size);
        let known = tester.runner.earlier(&call).into_iter().next();
        let run = known
            .map_or_else(|| tester.runner.guess(&[call]).map(|mut runs| runs.remove(0)), Ok)?;
        if run.was_stopped() {
            break;
        }
        if run.is_orderly() {
            if stores_a_reference(tester, &run, size)? {
                return Ok(Some(STORED_REFERENCE.into()));
            }
            observations.extend(Observation::of_output(&tester.profile.reading, run.sized(size)));
        }
    }
    let by_size = by_size.filter(|_| examination.searches_everything);
    Ok(hints::explain(&observations).map(String::from).or(by_size))
}

fn count_varies(tester: &Tester<'_>, run: &RunOutput, size: usize) -> Result<bool> {
    let count = |run: &RunOutput| {
        tester
            .profile
            .reading
            .read(run.sized(size), &mut |_| {})
            .counts
            .first()
            .map(|count| count.value)
    };
    let reruns = if tester.runner.program.facts().uses_threads { RERUNS } else { 1 };
    for _ in 0..reruns {
        let again = tester.runner.again(&run.call)?;
        if again.is_orderly() && count(&again) != count(run) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `run` shows as many placements as there are solutions, and all are the same. That is the sign of a
/// program that stores a reference to its board instead of a copy.
fn stores_a_reference(tester: &Tester<'_>, run: &RunOutput, size: usize) -> Result<bool> {
    let problem = Problem::open(size);
    let mut different = BTreeSet::new();
    tester
        .profile
        .reading
        .read(run.sized(size), &mut |shown| different.extend([shown.placement.queens]));
    let answers =
        output::judge(&problem, run.sized(size).text, tester.inputs())?.placements.answers();
    Ok(different.len() == 1 && answers > 1 && published_count(&problem) == Some(answers as u128))
}
