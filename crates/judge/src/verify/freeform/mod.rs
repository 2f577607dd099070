//! Verifying a program as it was written, whatever it takes and prints.
//!
//! | Module | Job |
//! |---|---|
//! | [`obstacles`] | Sees whether there is anything to test |
//! | [`tester`] | Runs and judges the program at one size |
//! | [`success_rate`] | Says how often a random search must succeed for a mark |
//! | [`remarks`] | Collects what the runs show besides their answers |
//! | [`copies`], [`several`] | Try other values of a fixed size, and several sizes in one run |
//! | [`doubts`] | Asks whether a failure is the program's fault |
//! | [`advice`] | Finds the hint for a failure |

mod advice;
mod copies;
mod doubts;
mod obstacles;
mod remarks;
mod several;
mod success_rate;
mod tester;

use std::sync::Arc;

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_reader::Amount;

use super::test_loop::{Demand, open_boards};
use super::{Examination, Settings};
use crate::check::output::{self, Judged};
use crate::check::{Failure, LARGEST_USUAL, Ruling};
use crate::programs::{InputMode, ProgramProfile, RunOutput, Runner};
use remarks::{Remarks, SIGNIFICANT_SIZE};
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
    let tester = Tester { runner, profile, settings, context: settings.context() };
    let mut examination = Examination {
        understood: Some(profile.describe(&runner.program)),
        searches_everything: profile.reading.has_count()
            || profile.reading.amount >= Amount::Classes,
        has_fixed_size: profile.mode == InputMode::Nothing,
        failure: obstacles::find(&tester)?,
        ..Examination::default()
    };
    let mut remarks = Remarks::default();
    let mut right_in_copies = None;
    if examination.failure.is_none() {
        test_sizes(&tester, &mut examination, &mut remarks)?;
    }
    if examination.failure.is_none() {
        several::test(&tester, &mut examination)?;
        right_in_copies = copies::test(&tester, &mut examination.warnings)?;
    }
    if examination.failure.is_none() && right_in_copies.is_none() {
        examination.failure = lack_of_evidence(&examination);
    }
    if let Some(failure) = examination.failure.take() {
        let mut failure = doubts::reconsider(&tester, failure)?;
        let hint = advice::hint(&tester, &failure, &examination)?;
        // If a known mistake predicts all the answers, they were understood.
        if hint.is_none() {
            failure = doubts::unless_understood(&tester, failure)?;
        }
        examination.failure = Some(Failure { hint: failure.hint.take().or(hint), ..failure });
    } else {
        examination.has_thin_evidence &= right_in_copies.is_none();
        examination.coverage = remarks.coverage(&examination, right_in_copies);
        remarks.add_to(&mut examination, profile, &runner.program);
    }
    Ok(examination)
}

/// The failure of a program for which every board that could show much was left out.
fn lack_of_evidence(examination: &Examination) -> Option<Failure> {
    let least = if examination.has_fixed_size { 1 } else { SIGNIFICANT_SIZE };
    let has_solved_one = examination.right_at.keys().any(|&size| size >= least);
    let has_left_one_out = examination.left_out.values().flatten().any(|&size| size >= least);
    let omissions = examination.omissions().join("; ");
    let cause = format!("it solved no board that could show whether it is right: {omissions}");
    (has_left_one_out && !has_solved_one).then(|| Failure::unreadable(cause))
}

/// Judges one `run` on the open board `problem`, by the same rules as [`examine`].
pub(super) fn judge_one_run<'a>(
    runner: &Runner,
    profile: &ProgramProfile,
    settings: &Settings<'_>,
    problem: &'a Problem,
    run: &Arc<RunOutput>,
) -> Result<Judged<'a>> {
    let tester = Tester { runner, profile, settings, context: settings.context() };
    let mut judged = output::judge_run(problem, run, tester.inputs())?;
    if let Ruling::Failed(failure) = judged.ruling {
        judged.ruling = doubts::reconsider(&tester, failure.in_run(run, problem.size()))?.into();
    }
    Ok(judged)
}

fn test_sizes(
    tester: &Tester<'_>,
    examination: &mut Examination,
    remarks: &mut Remarks,
) -> Result<()> {
    let Tester { runner, profile, settings, .. } = *tester;
    let sizes = match settings.sizes() {
        Some(sizes) => sizes.to_vec(),
        None if profile.mode == InputMode::Nothing => profile.fixed_sizes.clone(),
        // If no count or placement was recognized in the trial runs, the output for a tiny board cannot be
        // judged.
        None if profile.reading.finds_nothing() => (runner.probes.first..=LARGEST).collect(),
        None if profile.reading.amount == Amount::All => {
            (1..=LARGEST_LISTED.max(runner.probes.second)).collect()
        }
        None => (1..=LARGEST).collect(),
    };
    let mut cases = open_boards(&sizes, settings.sizes().is_some(), settings.rules);
    if profile.mode == InputMode::Nothing && settings.sizes().is_none() {
        // The program has chosen these sizes itself. A large one is excused only if copies can be judged.
        for case in &mut cases {
            let may_be_slow = profile.constant.is_some() && case.input > LARGEST_USUAL;
            case.demand = if may_be_slow { Demand::Optional } else { Demand::Usual };
        }
    }
    settings.test_loop().run(&cases, examination, |case| {
        let size = case.input;
        let call = profile.call(runner, size);
        let mut trial = tester.test(&call, size)?;
        if tester.needs_a_success_rate(&trial, size)? {
            trial = tester.test_success_rate(&call, size)?;
        }
        remarks.add(size, &trial);
        let mut trial = tester.with_excuses(trial, size)?;
        if let Ruling::Failed(failure) = &trial.ruling
            && !(trial.has_hit_a_limit() && case.demand == Demand::Optional)
            && let Some(contest) = doubts::judge_that_never_asks_for(tester, size)?
        {
            let (name, cause) = (contest.name, &failure.cause);
            remarks.warnings.push(format!(
                "it keeps to the format {name}, which has no n = {size}, and there {cause}"
            ));
            trial.excuse = Some("its format has no n = {n}");
        }
        Ok(Some(trial))
    })?;
    Ok(())
}
