//! Finding out how a program takes its size, from how its output changes with n.

use queenlab_core::error::Result;

use super::output::{Declared, Reading, sections};
use super::probes::{FIRST_PROBE, SECOND_PROBE, probe};
use super::{InputMode, RunOutput, Runner};

/// An output of more bytes than this is assumed not to come from a program that only counts.
const LONGEST_REPORT: usize = 4096;

/// How strong the evidence is that the output depends on the size, when the size is passed in a certain way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    None,
    /// A number changes with the size, or the program stops asking for an argument.
    Weak,
    /// The evidence is as good as for `Strong`, but after its answer the program tries to read more input.
    Unfinished,
    /// The placements have the size that was given, or the counts are the published ones.
    Strong,
}

/// Tries the ways of passing the size, and returns the one to which the program's answer responds best.
/// Returns `None` if the answer responds to none of them.
pub(super) fn find(runner: &Runner) -> Result<Option<InputMode>> {
    let program = &runner.program;
    if program.has_placeholder() || program.called_function().is_some() {
        return Ok(Some(InputMode::Argument));
    }
    let first = probe(runner, &program.call(InputMode::Stdin, &[FIRST_PROBE]))?;
    let facts = program.facts();
    if facts.reads_nothing() {
        return Ok(None);
    }
    let mut best = (sign_of(runner, InputMode::Stdin, &first)?, InputMode::Stdin);
    if best.0 > Sign::None {
        runner.note_an_answer();
    }
    let mut others =
        vec![InputMode::UntilZero, InputMode::Argument, InputMode::Cases, InputMode::Twice];
    others.retain(|&mode| match mode {
        _ if best.0 == Sign::Strong || program.has_typed_lines() => false,
        InputMode::Argument => !facts.ignores_arguments,
        _ => !facts.ignores_standard_input,
    });
    let calls: Vec<_> = others.iter().map(|&mode| program.call(mode, &[FIRST_PROBE])).collect();
    for ((mode, call), guess) in others.into_iter().zip(&calls).zip(runner.guess(&calls)?) {
        let is_new = guess.text.content() != first.text.content()
            || guess.finished.ending != first.finished.ending;
        let asks_for_arguments = |run: &RunOutput| run.shows_usage() || run.chokes_on_its_input();
        // A program that has answered already may take the extra input line for another size. If it prints
        // more digits than before, this mode is the wrong one.
        let digits =
            |run: &RunOutput| run.text.content().bytes().filter(u8::is_ascii_digit).count();
        let answers_more = best.0 == Sign::Unfinished && digits(&guess) > digits(&first);
        let mut sign = Sign::None;
        if best.0 < Sign::Strong && guess.is_orderly() && is_new && !answers_more {
            sign = sign_of(runner, mode, &*probe(runner, call)?)?;
        }
        // The program complained without an argument and accepts this one. That is evidence for this mode,
        // even if the program then goes wrong.
        if mode == InputMode::Argument
            && asks_for_arguments(&first)
            && !asks_for_arguments(&guess)
            && !guess.was_stopped()
        {
            sign = sign.max(Sign::Weak);
        }
        if sign > best.0 {
            best = (sign, mode);
        }
    }
    Ok((best.0 > Sign::None).then_some(best.1))
}

/// The evidence that the program takes its size by `mode`. `small` is its run for `FIRST_PROBE`, which is
/// compared with a run for `SECOND_PROBE`.
fn sign_of(runner: &Runner, mode: InputMode, small: &RunOutput) -> Result<Sign> {
    let placed = |run: &RunOutput| run.placed_size().filter(|_| run.is_orderly());
    if !small.is_orderly()
        || runner.is_out_of_time() && !could_be_a_count(small)
        || small.text.content().trim().is_empty() && mode != InputMode::Stdin
    {
        return Ok(Sign::None);
    }
    let small_size = placed(small);
    if small_size > Some(SECOND_PROBE) && !sections::shows_an_answer(small.sized(FIRST_PROBE)) {
        return Ok(Sign::None);
    }
    let large = probe(runner, &runner.program.call(mode, &[SECOND_PROBE]))?;
    let large_size = placed(&large);
    let sign = if small_size != large_size
        && (small_size == Some(FIRST_PROBE) || large_size == Some(SECOND_PROBE))
    {
        Sign::Strong
    } else if small_size.is_some()
        && (small_size == large_size || large_size > Some(SECOND_PROBE + 1))
    {
        Sign::None
    } else if small_size.is_some_and(|size| size <= SECOND_PROBE && large_size == Some(size + 1)) {
        Sign::Weak
    } else {
        sign_of_counts(runner, small, &large)?
    };
    Ok(if sign == Sign::Strong && small.ran_out_of_input() { Sign::Unfinished } else { sign })
}

fn sign_of_counts(runner: &Runner, small: &RunOutput, large: &RunOutput) -> Result<Sign> {
    if small.text.content() == large.text.content()
        || runner.is_out_of_time() && !could_be_a_count(small)
    {
        return Ok(Sign::None);
    }
    // A second run at the same size shows which numbers, such as times, change even though the size does not.
    let repeated = match runner.earlier(&small.call).pop() {
        Some(last) if !std::ptr::eq(&*last, small) => last,
        _ => runner.again(&small.call)?,
    };
    let samples =
        [small.sized(FIRST_PROBE), large.sized(SECOND_PROBE), repeated.sized(FIRST_PROBE)];
    let reading = Reading::build(&samples, &Declared::default());
    let [of_small, of_large, of_repeated] = samples.map(|sample| {
        reading.read(sample, &mut |_| {}).counts.iter().map(|count| count.value).collect::<Vec<_>>()
    });
    Ok(match of_small != of_large {
        true if reading.has_right_answers => Sign::Strong,
        true if of_small == of_repeated && !of_small.is_empty() => Sign::Weak,
        _ => Sign::None,
    })
}

/// Whether `run` is short and has a number, as the output of a program that counts is.
fn could_be_a_count(run: &RunOutput) -> bool {
    let text = run.text.content();
    text.len() <= LONGEST_REPORT && text.contains(|c: char| c.is_ascii_digit())
}
