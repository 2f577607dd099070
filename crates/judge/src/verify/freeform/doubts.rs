//! Whether a failure is the program's fault, or comes from input that it was not written for.

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_reader::Meaning;
use queenlab_reader::patterns::pattern;

use super::tester::Tester;
use crate::check::{Failure, FailureKind, Fault, LARGEST_USUAL, Ruling, output};
use crate::formats::contests::{self, Contest, Marks};
use crate::programs::{Call, InputMode, RunOutput};

/// Two lines of a menu, such as `1. Solve` and `2. Quit`.
const MENU: &str = r"(?m)^[^\d\n]*\b1\b\W*\p{L}{2}.*\s+[^\d\n]*\b2\b\W*\p{L}{2}";

/// The lines that are typed after n, to see whether the program reads them.
const FURTHER_LINES: &str = "2\n2\n2\n2\n2\n2\n";

const WANTS_MORE: &str = "it reads more than n";
const TYPE_MORE: &str =
    "It asks for more than n. Give the lines to type with --stdin, as in `--stdin '1,{n},3'`.";
const NOT_UNDERSTOOD: &str = "no answer of it was right, so it may need other input or mean something else, which --stdin LINES or --prints can say";
const WINDOW: &str = "it seems to open a window, but only what it prints can be judged";
const WAITS: &str =
    "it has printed an answer by then, so it may only be waiting for a key or a window";
const RANDOM: &str =
    "another run differs, so it may be a local search, which `--prints states` says";

/// Returns `failure` unchanged, or downgraded to "unreadable" if the program may not be at fault.
pub(super) fn reconsider(tester: &Tester<'_>, failure: Failure) -> Result<Failure> {
    let Some(run) = failure.run.clone() else { return Ok(failure) };
    let facts = tester.runner.program.facts();
    let has_no_answer = failure.fault.is_none() || failure.kind != FailureKind::Wrong;
    if wants_more_input(tester, &failure, &run)? {
        let is_unreadable = failure.kind == FailureKind::Unreadable;
        let failure = if is_unreadable { failure } else { failure.with_doubt(WANTS_MORE) };
        return Ok(Failure { hint: Some(TYPE_MORE.into()), ..failure });
    }
    let doubt = match failure.kind {
        _ if run.lacks_a_display() || (facts.opens_a_window && has_no_answer) => WINDOW,
        FailureKind::TimeOut if has_printed_an_answer(tester, &failure, &run) => WAITS,
        FailureKind::Wrong | FailureKind::TimeOut
            if facts.uses_randomness && may_have_been_unlucky(tester, &failure, &run)? =>
        {
            RANDOM
        }
        _ => return Ok(failure),
    };
    Ok(failure.with_doubt(doubt))
}

/// Returns `failure` unchanged only if something shows that the program was understood.
pub(super) fn unless_understood(tester: &Tester<'_>, failure: Failure) -> Result<Failure> {
    let Tester { runner, profile, settings, .. } = *tester;
    let (program, reading) = (&runner.program, &profile.reading);
    let is_declared = reading.is_contract
        || settings.overrides.describe_the_program()
        || (profile.mode == InputMode::Nothing && settings.overrides.only_size().is_some())
        || program.has_typed_lines()
        || settings.function.is_some();
    // A drawn board that lacks at most one queen cannot be anything but a placement.
    let is_a_whole_board = reading.draws_boards()
        && matches!(&failure.fault, Some(Fault::Invalid { queens, .. }) if Some(queens[0].len() + 1) >= failure.size);
    if failure.kind == FailureKind::Unreadable
        || is_declared
        || reading.has_right_answers
        || is_a_whole_board
    {
        return Ok(failure);
    }
    // Silence is the right answer for n = 2 and 3, but shows nothing.
    let sizes = if profile.mode == InputMode::Nothing { 1..1 } else { 1..LARGEST_USUAL + 1 };
    for size in sizes {
        let run = tester.quick_run(size)?;
        if run.was_stopped() {
            break;
        }
        if states_a_right_answer(tester, &run, size)? {
            return Ok(failure);
        }
    }
    Ok(failure.with_doubt(NOT_UNDERSTOOD))
}

/// Whether `run` is right for `size`, and not just by staying silent.
fn states_a_right_answer(tester: &Tester<'_>, run: &RunOutput, size: usize) -> Result<bool> {
    let problem = tester.board(size);
    let judged = output::judge_run(&problem, run, tester.inputs())?;
    let denies = judged.parsed.message.is_some_and(|message| message.meaning == Meaning::Denial);
    // Of several numbers in one place, such as the columns of a placement, the last may be right by chance.
    let has_a_count = judged.parsed.counts.iter().any(|count| count.all.len() <= 1);
    let is_stated = judged.placements.solutions() > 0 || denies || has_a_count;
    Ok(is_stated && matches!(judged.ruling, Ruling::Right))
}

/// Whether a program that has not been seen to be random shows other placements when it is run again. A wrong
/// count is no bad luck.
fn may_have_been_unlucky(tester: &Tester<'_>, failure: &Failure, run: &RunOutput) -> Result<bool> {
    let reading = &tester.profile.reading;
    let is_a_wrong_count = matches!(failure.fault, Some(Fault::Count { .. }));
    if reading.is_local_search || reading.is_contract || is_a_wrong_count {
        return Ok(false);
    }
    // Two runs that were stopped break off at different places, even if they do the same.
    let compared = if run.was_stopped() { 1 } else { usize::MAX };
    let size = failure.size.unwrap_or(run.call.size);
    let placements = |run: &RunOutput| tester.placements(run, size).into_iter().take(compared);
    Ok(placements(&*tester.runner.again(&run.call)?).ne(placements(run)))
}

/// Whether a run that timed out may only be waiting: it has printed an answer, and it was mostly idle or the
/// program has shown no right answer in any other run.
fn has_printed_an_answer(tester: &Tester<'_>, failure: &Failure, run: &RunOutput) -> bool {
    let was_idle = run.finished.usage.cpu_time.is_none_or(|busy| busy < run.finished.time / 4);
    let size = failure.size.or(tester.profile.fixed_sizes.first().copied());
    (was_idle || !tester.profile.reading.has_right_answers)
        && tester.profile.fixed_sizes.len() <= 1
        && size.is_some_and(|size| run.answers(size))
}

/// Whether the program asks for more than the size, so that it failed on input that was cut short.
fn wants_more_input(tester: &Tester<'_>, failure: &Failure, run: &RunOutput) -> Result<bool> {
    let Tester { runner, profile, .. } = *tester;
    if runner.program.has_typed_lines()
        || runner.program.called_function().is_some()
        || runner.program.facts().ignores_standard_input
    {
        return Ok(false);
    }
    let is_not_understood = !profile.follows_size || profile.reading.finds_nothing();
    let start = &run.text.content()[..run.text.content().floor_char_boundary(4096)];
    let shows_a_menu = profile.reading.finds_nothing() && pattern(MENU).is_match(start);
    if is_not_understood
        && !profile.reading.has_right_answers
        && (run.ran_out_of_input() || shows_a_menu)
    {
        return Ok(true);
    }
    let is_wrong_or_a_crash = matches!(failure.kind, FailureKind::Wrong | FailureKind::Crash);
    if !is_wrong_or_a_crash || failure.size.is_none() || run.was_stopped() || run.is_long() {
        return Ok(false);
    }
    // A difference proves nothing if the answer varies by itself.
    let facts = runner.program.facts();
    let may_vary = profile.reading.is_random || facts.uses_threads || facts.uses_randomness;
    match profile.mode {
        // If the program does not take several sizes, the 0 that we typed after n did not end its input, but
        // answered another question.
        InputMode::UntilZero => {
            Ok(!profile.takes_several && tester.settings.overrides.mode.is_none())
        }
        InputMode::Stdin if !profile.takes_several && !may_vary && !tester.is_local_search()? => {
            let longer = Call { input: run.call.input.clone() + FURTHER_LINES, ..run.call.clone() };
            let longer = runner.guess_one(longer)?;
            let answers = first_answers(tester, run);
            let has_changed = longer.ended_normally() && first_answers(tester, &longer) != answers;
            Ok(has_changed
                && !has_lost_the_size(tester, &longer)?
                && first_answers(tester, &*runner.again(&run.call)?) == answers)
        }
        _ => Ok(false),
    }
}

/// Whether the further lines of the `longer` run only spoiled the size. A program that converts all of its
/// input to one number then prints the same for a large size, and for input that is not a number.
fn has_lost_the_size(tester: &Tester<'_>, longer: &RunOutput) -> Result<bool> {
    let calls = [format!("{LARGEST_USUAL}\n{FURTHER_LINES}"), "x\n".into()]
        .map(|input| Call { input, ..longer.call.clone() });
    // The digits of a time differ from run to run.
    let printed_by = |run: &RunOutput| (first_answers(tester, run), run.text_without_digits());
    let printed = printed_by(longer);
    Ok(tester.runner.guess(&calls)?.iter().all(|other| printed_by(other) == printed))
}

/// A value for comparing runs: whether `run` ended normally, its first placement and its first counts. If the
/// program takes extra input lines as further cases, these stay the same.
fn first_answers(tester: &Tester<'_>, run: &RunOutput) -> impl PartialEq + use<> {
    let mut first = None;
    let parsed = tester.profile.reading.read(run.sized(run.call.size), &mut |found| {
        first.get_or_insert(found.placement.queens);
    });
    let counts: Vec<_> = parsed.counts.iter().map(|count| count.all.first().copied()).collect();
    (run.ended_normally(), first, counts)
}

/// The online judge that the program was written for, if that judge never asks for `size`. A failure at such
/// a size is excused: a table of ten counts is a right answer to a judge whose boards end at n = 10.
pub(super) fn judge_that_never_asks_for(
    tester: &Tester<'_>,
    size: usize,
) -> Result<Option<&'static Contest>> {
    let Tester { runner, profile, settings, .. } = *tester;
    let answers_sizes = profile.follows_size && profile.reading.has_right_answers;
    if settings.sizes().is_some() || !answers_sizes || !settings.rules.is_plain() {
        return Ok(None);
    }
    if let Some(function) = runner.program.called_function() {
        let contest: &Contest = "leetcode51".parse()?;
        return Ok((function.contains("NQueens") && !contest.inputs.sizes.contains(&size))
            .then_some(contest));
    }
    let is_outside = |contest: &&Contest| {
        let inputs = &contest.inputs;
        inputs.marks == Marks::None && !inputs.sizes.contains(&size) && inputs.sizes.contains(&6)
    };
    for contest in contests::ALL.into_iter().filter(is_outside) {
        // A single size looks like the input of any counting program. Only a format with several cases, ended
        // by a 0, can be recognized by its input, so such a format gets two cases.
        let sizes: &[usize] = if contest.inputs.several_cases { &[6, LARGEST_USUAL] } else { &[6] };
        let case = |&size: &usize| contest.case(Problem::open(size), contest.inputs.tasks[0]);
        let cases: Vec<_> = sizes.iter().map(case).collect();
        let run = runner.guess_one(runner.program.call_with(6, contest.write_input(&cases)))?;
        let Ok(claims) = contest.parse_output(&cases, run.text.content()) else { continue };
        let mut is_right = true;
        for (case, claim) in cases.iter().zip(&claims) {
            is_right &= settings.answers.is_right(case, claim, &tester.context)?;
        }
        if is_right {
            return Ok(Some(contest));
        }
    }
    Ok(None)
}
