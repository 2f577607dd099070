//! The hint for a program that fails.

use std::collections::BTreeSet;

use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;

use super::tester::Tester;
use crate::check::{Failure, FailureKind, Fault, LARGEST_USUAL, output};
use crate::programs::RunOutput;
use crate::verify::Examination;
use crate::verify::hints::{self, Observation};

const SMALLEST_FOR_SUPERQUEENS: usize = 10;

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
    let source = tester.runner.program.source();
    let prints_nothing = run.ended_normally() && run.text.content().trim().is_empty();
    if prints_nothing && source.is_some_and(|source| !source.has_explicit_start()) {
        return Ok(Some(NO_CALL.into()));
    }
    let Some(size) = failure.size else { return Ok(None) };
    if run.was_stopped() || run.is_long() {
        return Ok(None);
    }
    let is_right_below = size > 0 && examination.right_at.contains_key(&(size - 1));
    let by_size =
        if is_right_below && !examination.has_fixed_size { hints::for_size(size) } else { None };
    match failure.kind {
        FailureKind::Crash => return Ok(by_size),
        FailureKind::Wrong if tester.profile.fixed_sizes.len() <= 1 => {}
        _ => return Ok(None),
    }
    if matches!(failure.fault, Some(Fault::Count { .. })) && count_varies(tester, run, size)? {
        return Ok(Some(RACE.into()));
    }

    let mut observations = Vec::new();
    let mut sizes = BTreeSet::from([size]);
    if !examination.has_fixed_size {
        sizes.extend(1..=LARGEST_USUAL);
        // Only there can a program for superqueens be told from one that never finds anything.
        if matches!(failure.fault, Some(Fault::Count { claimed: 0, .. } | Fault::Solvable(_))) {
            sizes.insert(SMALLEST_FOR_SUPERQUEENS);
        }
    }
    for size in sizes {
        let run = tester.quick_run(size)?;
        if run.was_stopped() {
            break;
        }
        if run.ended_normally() {
            if stores_a_reference(tester, &run, size)? {
                return Ok(Some(STORED_REFERENCE.into()));
            }
            observations.extend(Observation::from_output(&tester.profile.reading, run.sized(size)));
        }
    }
    Ok(hints::explain(&observations, if examination.searches_everything { by_size } else { None }))
}

fn count_varies(tester: &Tester<'_>, run: &RunOutput, size: usize) -> Result<bool> {
    let count = |run: &RunOutput| tester.counts(run, size).first().map(|count| count.value);
    let reruns = if tester.runner.program.facts().uses_threads { RERUNS } else { 1 };
    for _ in 0..reruns {
        let again = tester.runner.again(&run.call)?;
        if again.ended_normally() && count(&again) != count(run) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `run` shows as many placements as there are solutions, and all are the same. That is the sign of a
/// program that stores a reference to its board instead of a copy.
fn stores_a_reference(tester: &Tester<'_>, run: &RunOutput, size: usize) -> Result<bool> {
    let problem = tester.board(size);
    let different: BTreeSet<_> = tester.placements(run, size).into_iter().collect();
    // A board that is shown in two forms is two placements, but one answer.
    let answers =
        output::judge(&problem, run.sized(size).text, tester.inputs())?.placements.answers();
    Ok(different.len() == 1 && answers > 1 && known_count(&problem) == Some(answers as u128))
}
