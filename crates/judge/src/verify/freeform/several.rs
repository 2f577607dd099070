//! Gives a program several sizes in one run, to reveal state that it fails to reset between cases.

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;
use queenlab_core::sys::wording::joined;
use queenlab_reader::{Amount, SizedOutput};

use super::tester::Tester;
use crate::check::output::{self, Placements};
use crate::check::{Failure, Ruling};
use crate::programs::RunOutput;
use crate::verify::score::{CaseResult, ScoredCase};
use crate::verify::{Examination, hints};

/// The sequences of sizes to try. They repeat, rise and fall, so that any state left from one case spoils the
/// next.
const SEVERAL: [&[usize]; 4] = [&[5, 5], &[4, 5, 6], &[6, 5, 4], &[8, 4, 8]];

/// Runs the program on each sequence of sizes, provided that it answered each of those sizes correctly alone.
pub(super) fn test(tester: &Tester<'_>, examination: &mut Examination) -> Result<()> {
    let profile = tester.profile;
    if !profile.takes_several || profile.reading.is_local_search {
        return Ok(());
    }
    let is_caller = tester.runner.program.called_function().is_some();
    // Placements of different sizes in one text cannot be told apart with certainty.
    let can_mix_sizes = is_caller || profile.reading.amount == Amount::None;
    for &sizes in if can_mix_sizes { &SEVERAL } else { &SEVERAL[..1] } {
        if !sizes.iter().all(|size| examination.right_at.contains_key(size)) {
            continue;
        }
        let run = tester.runner.run(profile.mode, sizes)?;
        let failure = failure_in(tester, &run, sizes)?;
        let result = CaseResult::from_failure(failure.as_ref());
        examination.cases.push(ScoredCase { size: None, answer: joined(sizes, " "), result });
        let Some(failure) = failure else { continue };
        let hint = Some(if is_caller { hints::STATE_SURVIVES } else { hints::LEFT_OVER }.into());
        examination.failure = Some(Failure { hint, ..failure.in_run(&run, None) });
        break;
    }
    Ok(())
}

fn failure_in(tester: &Tester<'_>, run: &RunOutput, sizes: &[usize]) -> Result<Option<Failure>> {
    if !run.ended_normally() {
        return Ok(Some(Failure::from_ending(run)));
    }
    let parts = run.parts();
    for (index, &size) in sizes.iter().enumerate() {
        let problem = tester.board(size);
        let ruling = match tester.runner.program.called_function() {
            Some(_) => {
                output::judge(&problem, parts.get(index).unwrap_or(&""), tester.inputs())?.ruling
            }
            None => judge_case(tester, &problem, parts[0], index, sizes.len())?,
        };
        if let Ruling::Failed(failure) = ruling {
            let (sizes, case) = (joined(sizes, ", "), index + 1);
            let cause = format!("given n = {sizes} in one run, in case {case}, {}", failure.cause);
            return Ok(Some(Failure { cause, ..*failure }));
        }
    }
    Ok(None)
}

/// Judges case number `index` in `text`, which is the output for `cases` cases. The placements are divided so
/// that each case but the last gets as many as the program prints for that size alone, and the last gets the
/// rest.
fn judge_case(
    tester: &Tester<'_>,
    problem: &Problem,
    text: &str,
    index: usize,
    cases: usize,
) -> Result<Ruling> {
    let (reading, size) = (&tester.profile.reading, problem.size());
    let alone = tester.placements(&*tester.runner.run(tester.profile.mode, &[size])?, size).len();
    let mut placements = Placements::new(problem);
    let mut earlier = 0;
    let mut parsed = reading.read(SizedOutput::new(problem, text), &mut |shown| {
        if (earlier / alone.max(1)).min(cases - 1) == index {
            placements.add(shown);
        }
        earlier += 1;
    });
    for count in &mut parsed.counts {
        // A count that does not appear exactly once per case cannot be divided among the cases, so it is
        // replaced by the right value and passes.
        let value = if count.all.len() == cases { count.all[index] } else { None };
        count.is_up_to_symmetry &= value.is_some();
        count.value = value.unwrap_or(known_count(problem).unwrap_or_default() as i128);
    }
    Ok(output::judge_parsed(problem, text, placements, parsed, tester.inputs())?.ruling)
}
