//! Finding out how a program takes its size, from how its output changes with n.

use queenlab_core::error::Result;
use queenlab_reader::{Declared, Reading};

use super::probes::probe;
use super::{InputMode, ProbeSizes, RunOutput, Runner};

/// An output of more bytes than this is assumed not to come from a program that only counts.
const MAX_REPORT_BYTES: usize = 4096;

/// How strong the evidence is that the output depends on the size, when the size is passed in a certain way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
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
    let first = probe(runner, &program.call(InputMode::Stdin, &[runner.probes.first]))?;
    let facts = program.facts();
    if facts.reads_nothing() {
        return Ok(None);
    }
    let mut best_mode = InputMode::Stdin;
    let mut best = evidence_for(runner, best_mode, &first)?;
    if best > Evidence::None {
        runner.note_an_answer();
    }
    let mut others =
        vec![InputMode::UntilZero, InputMode::Argument, InputMode::Cases, InputMode::Twice];
    others.retain(|&mode| match mode {
        _ if best == Evidence::Strong || program.has_typed_lines() => false,
        InputMode::Argument => !facts.ignores_arguments,
        _ => !facts.ignores_standard_input,
    });
    let asks_for_arguments = |run: &RunOutput| run.shows_usage() || run.rejects_its_input();
    let digits = |run: &RunOutput| run.text.content().bytes().filter(u8::is_ascii_digit).count();
    let calls: Vec<_> =
        others.iter().map(|&mode| program.call(mode, &[runner.probes.first])).collect();
    for ((mode, call), guess) in others.into_iter().zip(&calls).zip(runner.guess(&calls)?) {
        let is_new = !guess.is_like(&first);
        // A program that has answered already may take the extra input line for another size. If it prints
        // more digits than before, this mode is the wrong one.
        let answers_more = best == Evidence::Unfinished && digits(&guess) > digits(&first);
        let mut evidence = Evidence::None;
        if best < Evidence::Strong && guess.ended_normally() && is_new && !answers_more {
            evidence = evidence_for(runner, mode, &*probe(runner, call)?)?;
        }
        // The program complained without an argument and accepts this one. That is evidence for this mode,
        // even if the program then goes wrong.
        let is_satisfied = !asks_for_arguments(&guess) && !guess.was_stopped();
        if mode == InputMode::Argument && asks_for_arguments(&first) && is_satisfied {
            evidence = evidence.max(Evidence::Weak);
        }
        if evidence > best {
            (best, best_mode) = (evidence, mode);
        }
    }
    Ok((best > Evidence::None).then_some(best_mode))
}

/// The evidence that the program takes its size by `mode`. `small` is its run for the first probe, which is
/// compared with a run for the second probe.
fn evidence_for(runner: &Runner, mode: InputMode, small: &RunOutput) -> Result<Evidence> {
    let ProbeSizes { first, second, .. } = runner.probes;
    let is_silent = mode != InputMode::Stdin && small.text.content().trim().is_empty();
    if !small.ended_normally() || is_hopeless(runner, small) || is_silent {
        return Ok(Evidence::None);
    }
    let small_size = small.placed_size();
    if small_size > Some(second) && !small.answers(first) {
        return Ok(Evidence::None);
    }
    let large = probe(runner, &runner.program.call(mode, &[second]))?;
    let large_size = if large.ended_normally() { large.placed_size() } else { None };
    let has_a_given_size = small_size == Some(first) || large_size == Some(second);
    let is_unrelated = small_size == large_size || large_size > Some(second + 1);
    let evidence = if small_size != large_size && has_a_given_size {
        Evidence::Strong
    } else if small_size.is_some() && is_unrelated {
        Evidence::None
    } else if small_size.is_some_and(|size| size <= second && large_size == Some(size + 1)) {
        Evidence::Weak
    } else {
        evidence_from_counts(runner, small, &large)?
    };
    let is_unfinished = evidence == Evidence::Strong && small.ran_out_of_input();
    Ok(if is_unfinished { Evidence::Unfinished } else { evidence })
}

fn evidence_from_counts(runner: &Runner, small: &RunOutput, large: &RunOutput) -> Result<Evidence> {
    if small.text.content() == large.text.content() || is_hopeless(runner, small) {
        return Ok(Evidence::None);
    }
    let ProbeSizes { first, second, .. } = runner.probes;
    let both = [small.sized(first), large.sized(second)];
    let show_answers = small.answers(first) && large.answers(second);
    if show_answers && Reading::build(&both, &Declared::default()).has_right_answers {
        return Ok(Evidence::Strong);
    }
    // A second run at the same size shows which numbers, such as times, change even though the size does not.
    let repeated = match runner.earlier(&small.call).pop() {
        Some(last) if !std::ptr::eq(&*last, small) => last,
        _ => runner.again(&small.call)?,
    };
    let samples = [small.sized(first), large.sized(second), repeated.sized(first)];
    let reading = Reading::build(&samples, &Declared::default());
    let [small_counts, large_counts, repeated_counts] = samples.map(|sample| {
        reading.read(sample, &mut |_| {}).counts.iter().map(|count| count.value).collect::<Vec<_>>()
    });
    if small_counts == large_counts {
        return Ok(Evidence::None);
    }
    if reading.has_right_answers {
        return Ok(Evidence::Strong);
    }
    let is_repeatable = small_counts == repeated_counts && !small_counts.is_empty();
    Ok(if is_repeatable { Evidence::Weak } else { Evidence::None })
}

/// Whether the time is up and `run` cannot hold a count, which would come in a short output with a number.
fn is_hopeless(runner: &Runner, run: &RunOutput) -> bool {
    let text = run.text.content();
    let could_be_a_count =
        text.len() <= MAX_REPORT_BYTES && text.contains(|c: char| c.is_ascii_digit());
    runner.is_out_of_time() && !could_be_a_count
}
