//! What keeps a program from being tested at all.

use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;

use super::tester::Tester;
use crate::check::Failure;
use crate::process::Ending;
use crate::programs::{InputMode, RunOutput, is_a_known_count};

const NEEDS_ARGUMENTS: &str = "it asks for other arguments than n; add them at the end, as in `queenlab verify FILE -- --size '{n}'`";

/// Returns a failure if the program's first runs show that there is no size at which its output could be
/// judged.
pub(super) fn find(tester: &Tester<'_>) -> Result<Option<Failure>> {
    let Tester { runner, profile, settings, .. } = *tester;
    let is_fixed = profile.mode == InputMode::Nothing;
    let is_probe_wanted =
        is_fixed || settings.sizes().is_none_or(|sizes| sizes.contains(&runner.probes.first));
    if profile.follows_size && !is_probe_wanted {
        return Ok(None);
    }
    let run = profile.first_run(runner)?;
    if run.was_stopped() && !is_fixed && is_probe_wanted && !profile.reading.has_right_answers {
        // Every further size would cost the whole time limit again.
        return Ok(Some(Failure::from_ending(&run).in_run(&run, runner.probes.first)));
    }
    if profile.follows_size {
        return Ok(None);
    }
    let shows_no_size = is_fixed && profile.fixed_sizes.is_empty();
    let ends_its_own_loop = is_fixed && profile.fixed_sizes.len() > 1 && !run.was_stopped();
    let shows_no_answer = profile.reading.finds_nothing() && run.ended_normally();
    let failure = if run.shows_usage() && (!is_fixed || run.finished.ending != Ending::Exited(0)) {
        // A usage message is not an answer, even if its examples contain numbers.
        Failure::unreadable(NEEDS_ARGUMENTS)
    } else if !run.ended_normally() && (shows_no_size || ends_its_own_loop) {
        Failure::from_ending(&run)
    } else if shows_no_answer && (run.is_long() || runner.is_out_of_time()) {
        // The start and the end of the output have been searched for an answer, and there is no time for
        // more.
        Failure::unreadable("found no count and no placement")
    } else if shows_no_size && run.text.content().trim().is_empty() {
        Failure::unreadable("it prints nothing")
    } else if shows_no_size {
        Failure::unreadable("its output does not show which n it solves; --sizes N decides")
    } else if settings.sizes().is_none()
        && let Some(count) = count_of_another_size(tester, &run)
    {
        Failure::unreadable(format!(
            "it prints the count {count} whatever its input, and does not say for which n; --sizes N decides"
        ))
    } else {
        return Ok(None);
    };
    Ok(Some(failure.in_run(&run, None)))
}

/// The count that a program prints for every input, if it is the published count of a size that the program
/// does not name. The program may be right for that size, but to assume so would be to choose whichever
/// interpretation makes it right.
fn count_of_another_size(tester: &Tester<'_>, run: &RunOutput) -> Option<u128> {
    let profile = tester.profile;
    let is_named = !run.sections().is_empty() || profile.constant.is_some();
    let size = profile.fixed_sizes.first().copied();
    let count = tester.counts(run, size.unwrap_or(run.call.size)).first()?.value.try_into().ok()?;
    let of_its_size = size.and_then(|size| known_count(&tester.board(size)));
    (!is_named && of_its_size != Some(count) && is_a_known_count(count, run.rules)).then_some(count)
}
