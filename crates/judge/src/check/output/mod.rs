//! Judges what a program printed for one board. All commands use this code for free-form output.
//!
//! Every verdict needs evidence. An answer is called wrong only if the output was understood beyond doubt.
//! Otherwise the output is called unreadable, and the message says what would settle the doubt. Any text that
//! could be an answer but is not judged is quoted to the user.

mod contract;
mod omissions;
mod placements;
mod rules;
#[cfg(test)]
mod tests;
mod wrong_answers;

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_solvable;

use super::{Failure, Ruling};
use crate::programs::RunOutput;
pub(crate) use placements::{Flaw, Placements};
use queenlab_reader::{Meaning, ParsedOutput, SizedOutput, words};
use rules::Judge;
pub(crate) use rules::{JudgeInputs, Remark, Topic};

/// The ruling on one output, together with everything that was read from the output.
pub(crate) struct Judged<'a> {
    pub ruling: Ruling,
    pub remarks: Vec<Remark>,
    pub placements: Placements<'a>,
    pub parsed: ParsedOutput,
}

/// Reads and judges `text`.
pub(crate) fn judge<'a>(
    problem: &'a Problem,
    text: &str,
    inputs: JudgeInputs<'_>,
) -> Result<Judged<'a>> {
    let mut placements = Placements::new(problem);
    let output = SizedOutput::new(problem, text);
    let parsed = inputs.reading.read(output, &mut |shown| placements.add(shown));
    judge_parsed(problem, text, placements, parsed, inputs)
}

/// Judges a `text` that has been read already.
pub(crate) fn judge_parsed<'a>(
    problem: &'a Problem,
    text: &str,
    placements: Placements<'a>,
    parsed: ParsedOutput,
    inputs: JudgeInputs<'_>,
) -> Result<Judged<'a>> {
    let remarks = Vec::new();
    let mut judge =
        Judge { problem, text, placements: &placements, parsed: &parsed, inputs, remarks };
    let ruling =
        if inputs.reading.is_contract { judge.rule_by_the_contract()? } else { judge.rule()? };
    let remarks = judge.remarks;
    Ok(Judged { ruling, remarks, placements, parsed })
}

/// Judges what `run` printed for `problem`, in the light of how the run ended.
pub(crate) fn judge_run<'a>(
    problem: &'a Problem,
    run: &RunOutput,
    inputs: JudgeInputs<'_>,
) -> Result<Judged<'a>> {
    let text = run.sized(problem.size()).text;
    // What a program prints as it dies, such as a dump of its memory, is no answer.
    let mut judged = judge(problem, if run.ended_normally() { text } else { "" }, inputs)?;
    let has_an_answer_or_message = judged.placements.answers() > 0
        || !judged.parsed.counts.is_empty()
        || judged.parsed.message.as_ref().is_some_and(|message| message.meaning > Meaning::Unknown);
    if run.ended_normally() && (has_an_answer_or_message || !run.has_failed_quietly()) {
        return Ok(judged);
    }

    // A program may also say on standard error, or with an exception, that it has no answer.
    let message = run.error_message();
    let denies = words::DENIAL.is_match(message) || words::SURRENDER.is_match(message);
    let is_unsolvable = known_solvable(problem) == Some(false);
    // `void main` leaves an arbitrary exit code, and no error message.
    let may_be_void_main =
        run.ended_normally() && run.finished.stderr.is_empty() && !text.trim().is_empty();
    judged.ruling = if run.was_stopped() {
        Failure::from_ending(run).into()
    } else if words::REFUSAL.is_match(message) || run.fails_a_size_assertion(problem.size()) {
        Ruling::Refused
    } else if is_unsolvable && denies {
        Ruling::Right
    } else if denies && inputs.reading.is_local_search {
        Ruling::GaveUp
    } else if is_unsolvable && run.ended_normally() {
        // Silence means "no solution" only after a clean exit. Here the program has just not answered.
        Ruling::Refused
    } else if may_be_void_main && !matches!(judged.ruling, Ruling::Right) {
        judged.ruling
    } else {
        Failure::from_ending(run).into()
    };
    Ok(judged)
}
