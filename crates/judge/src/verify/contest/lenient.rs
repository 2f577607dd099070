//! Reading the answer to a judge's input when the program does not keep to the judge's wording.

use queenlab_core::contract::Task;
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;
use queenlab_reader::{Amount, Declared, Reading, Role, SizedOutput};
use regex::Match;

use crate::formats::contests::{Case, Claim, Contest, Listed};
use crate::programs::RunOutput;

/// The smallest board on which numbered prompts such as `Row 1: Row 2: ` are recognized. With fewer rows, a
/// count and a time could be mistaken for such prompts.
pub(super) const FEWEST_ROW_PROMPTS: usize = 3;

/// Learns how to read a program from the `outputs` that it printed for cases like `case`, each of a different
/// size.
pub(super) fn reading_of(case: &Case, outputs: &[SizedOutput<'_>]) -> Reading {
    let declared = match case.task {
        Task::Count => {
            Declared { amount: Some(Amount::None), has_count: Some(true), ..Declared::default() }
        }
        _ => Declared { amount: Some(Amount::Some), ..Declared::default() },
    };
    let outputs = outputs.iter().map(|&output| answer_in(output, case));
    Reading::build(&outputs.collect::<Vec<_>>(), &declared)
}

/// Strips numbered prompts such as `Row 1: Row 2: `, one for each row, from the start of an output that gives
/// a count.
fn answer_in<'a>(output: SizedOutput<'a>, case: &Case) -> SizedOutput<'a> {
    /// The numbers of the first two prompts are looked for among this many numbers at the start of the
    /// output.
    const FIRST_NUMBERS: usize = 12;
    let SizedOutput { size, text, .. } = output;
    if case.task != Task::Count || size < FEWEST_ROW_PROMPTS {
        return output;
    }
    let numbers: Vec<_> = pattern(r"\d+").find_iter(text).take(FIRST_NUMBERS).collect();
    let rest_after = |first: &Match<'_>, second: &Match<'_>| {
        let origin = first.as_str().parse::<usize>().ok().filter(|&origin| origin <= 1)?;
        let between = text.get(first.end()..second.start())?;
        let rest = text[first.start()..].strip_prefix(&joined(origin..origin + size, between))?;
        // Also skip the text that ends the last prompt, such as `: `, which is the same as in the other
        // prompts.
        let ending = between.chars().zip(rest.chars()).take_while(|(a, b)| a == b);
        let rest = &rest[ending.map(|(character, _)| character.len_utf8()).sum()..];
        let has_a_number = rest.contains(|character: char| character.is_ascii_digit());
        (between.contains(char::is_alphabetic) && has_a_number).then_some(rest)
    };
    let rest = numbers
        .iter()
        .find_map(|first| numbers.iter().find_map(|second| rest_after(first, second)));
    SizedOutput { text: rest.unwrap_or(text), ..output }
}

pub(super) fn has_row_prompts(output: SizedOutput<'_>, case: &Case) -> bool {
    answer_in(output, case).text != output.text
}

/// The answer of a `run` whose whole input was `case`, in the judge's wording or, with `is_lenient`, in any.
pub(in crate::verify) fn only_claim(
    run: &RunOutput,
    contest: &Contest,
    case: &Case,
    is_lenient: bool,
) -> Option<Claim> {
    let output = SizedOutput::new(&case.problem, run.text.content());
    if !run.ended_normally() {
        return None;
    }
    match contest.parse_output(std::slice::from_ref(case), output.text) {
        Ok(mut claims) => claims.pop(),
        Err(_) if is_lenient => claim_in(output.text, case, &reading_of(case, &[output])),
        Err(_) => None,
    }
}

/// The answer that `text` gives to `case`, if it is unambiguous.
pub(super) fn claim_in(text: &str, case: &Case, reading: &Reading) -> Option<Claim> {
    let output = answer_in(SizedOutput::new(&case.problem, text), case);
    let mut solutions = Vec::new();
    let parsed = reading.read(output, &mut |shown| {
        if shown.role != Role::Side {
            solutions.push(shown.placement.to_solution(output.size).ok());
        }
    });
    let count = match &parsed.counts[..] {
        [] => None,
        [count] if count.all.len() <= 1 || case.task != Task::Count => {
            Some(count.value.try_into().ok()?)
        }
        _ => return None,
    };
    let solutions: Vec<_> = solutions.into_iter().collect::<Option<_>>()?;
    let has_the_answer = match (case.task, case.listed) {
        // This format gives the row of each column, which the lenient reader would mistake for the column of
        // each row.
        (_, Listed::ByRowOfEachColumn) => false,
        (Task::Count, _) | (_, Listed::FirstThree) => count.is_some(),
        (Task::First, _) => !solutions.is_empty(),
        (Task::List, _) => parsed.unread.is_none() && (!solutions.is_empty() || output.size < 4),
    };
    has_the_answer.then_some(Claim { count, solutions })
}
