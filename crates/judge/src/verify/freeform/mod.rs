//! Verifying a program as it was written, whatever it takes and prints.
//!
//! | Module | Job |
//! |---|---|
//! | [`obstacles`] | Sees whether there is anything to test |
//! | [`tester`] | Runs and judges the program at one size |
//! | [`scorecard`] | Combines the results of all sizes into an examination |
//! | [`copies`], [`several`] | Try other values of a fixed size, and several sizes in one run |
//! | [`doubts`] | Asks whether a failure is the program's fault |
//! | [`advice`] | Finds the hint for a failure |

mod advice;
mod copies;
mod doubts;
mod obstacles;
mod scorecard;
mod several;
mod tester;

use std::sync::Arc;

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_reader::Amount;

use super::score::{CaseResult, StopRule};
use super::{Examination, Settings};
use crate::check::Ruling;
use crate::check::output::{self, Judged};
use crate::programs::{InputMode, ProgramProfile, RunOutput, Runner};
use scorecard::Scorecard;
use tester::Tester;

/// The largest default size, and a lower one for programs that list all solutions, whose output grows too
/// long.
const LARGEST: usize = 14;
const LARGEST_LISTED: usize = 10;

pub(super) fn examine(
    runner: &Runner,
    profile: &ProgramProfile,
    settings: &Settings<'_>,
) -> Result<Examination> {
    let context = settings.context();
    let tester = Tester { runner, profile, settings, context: &context };
    let mut card = Scorecard::new(profile, &runner.program);
    match obstacles::find(&tester)? {
        Some(failure) => card.examination.failure = Some(failure),
        None => test_sizes(&tester, &mut card)?,
    }
    if card.examination.failure.is_none() {
        several::test(&tester, &mut card)?;
        copies::test(&tester, &mut card)?;
    }
    let mut examination = card.conclude(profile);
    if let Some(failure) = examination.failure.take() {
        let mut failure = doubts::reconsider(&tester, failure)?;
        if failure.hint.is_none() {
            failure.hint = advice::hint(&tester, &failure, &examination)?;
        }
        examination.failure = Some(failure);
    }
    Ok(examination)
}

/// Judges one `run` on the open board `problem`, by the same rules as [`examine`].
pub(super) fn judge_one_run<'a>(
    runner: &Runner,
    profile: &ProgramProfile,
    settings: &Settings<'_>,
    problem: &'a Problem,
    run: &Arc<RunOutput>,
) -> Result<Judged<'a>> {
    let tester = Tester { runner, profile, settings, context: &settings.context() };
    let text = run.sized(problem.size()).text;
    let mut judged =
        output::judge_run(problem, run, text, settings.limits.timeout, tester.inputs())?;
    if let Ruling::Failed(failure) = judged.ruling {
        judged.ruling = doubts::reconsider(&tester, failure.in_run(run, problem.size()))?.into();
    }
    Ok(judged)
}

fn test_sizes(tester: &Tester<'_>, card: &mut Scorecard) -> Result<()> {
    let (profile, settings) = (tester.profile, tester.settings);
    let sizes = match settings.sizes() {
        Some(sizes) => sizes.to_vec(),
        None if profile.mode == InputMode::Nothing => profile.fixed_sizes.clone(),
        // If no count or placement was recognized in the trial runs, the output for a tiny board cannot be
        // judged.
        None if profile.reading.finds_nothing() => (5..=LARGEST).collect(),
        None if profile.reading.amount == Amount::All => (1..=LARGEST_LISTED).collect(),
        None => (1..=LARGEST).collect(),
    };
    let mut stop_rule = StopRule::new(settings.is_scored);
    for (index, &size) in sizes.iter().enumerate() {
        (settings.tried)(sizes.len());
        let result = tester.test(&profile.call(&tester.runner.program, size), size)?;
        if let Some(reason) = tester.reason_to_leave_out(&result)? {
            card.leave_out(reason, &result);
            if reason.ends_the_test(size) && profile.mode != InputMode::Nothing {
                break;
            }
            continue;
        }
        if let Ruling::Failed(failure) = &result.ruling
            && let Some(contest) = doubts::judge_that_never_asks_for(tester, size)?
        {
            card.examination.warnings.push(format!(
                "it keeps to the format {}, which has no n = {size}, and there {}",
                contest.name, failure.cause
            ));
            if size > *contest.inputs.sizes.end() {
                break;
            }
            continue;
        }
        let was_stopped = result.run.was_stopped();
        if !card.record(result) && stop_rule.stops_after_failure(was_stopped) {
            card.examination.add_sizes(&sizes[index + 1..], CaseResult::NotTried);
            break;
        }
    }
    Ok(())
}
