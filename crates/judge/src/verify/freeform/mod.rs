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

use super::test_loop::{Demand, LARGEST_USUAL, open_boards};
use super::{Examination, Settings};
use crate::check::output::{self, Judged};
use crate::check::{Failure, Ruling};
use crate::process::Ending;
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
    let mut examination = card.conclude(profile, &runner.program);
    if let Some(failure) = examination.failure.take() {
        let mut failure = doubts::reconsider(&tester, failure)?;
        let hint = advice::hint(&tester, &failure, &examination)?;
        // If a known mistake predicts all the answers, they were understood.
        if hint.is_none() {
            failure = doubts::unless_understood(&tester, failure)?;
        }
        examination.failure = Some(Failure { hint: failure.hint.take().or(hint), ..failure });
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
    let mut cases = open_boards(&sizes, settings.sizes().is_some());
    if profile.mode == InputMode::Nothing && settings.sizes().is_none() {
        // The program has chosen these sizes itself. A large one is excused only if copies can be judged.
        for case in &mut cases {
            let may_be_slow = profile.constant.is_some() && case.input > LARGEST_USUAL;
            case.demand = if may_be_slow { Demand::Optional } else { Demand::Usual };
        }
    }
    let Scorecard { examination, remarks, .. } = card;
    settings.test_loop().run(&cases, examination, |case| {
        let result = tester.test(&profile.call(&tester.runner.program, case.input), case.input)?;
        remarks.add(&result);
        let mut trial = tester.trial_of(result)?;
        let has_hit_a_limit = matches!(trial.ending, Ending::TimedOut | Ending::Flooded);
        if let Ruling::Failed(failure) = &trial.ruling
            && !(has_hit_a_limit && case.demand == Demand::Optional)
            && let Some(contest) = doubts::judge_that_never_asks_for(tester, case.input)?
        {
            let (name, size, cause) = (contest.name, case.input, &failure.cause);
            remarks.warnings.push(format!(
                "it keeps to the format {name}, which has no n = {size}, and there {cause}"
            ));
            trial.excuse = Some("its format has no n = {n}");
        }
        Ok(Some(trial))
    })?;
    Ok(())
}
