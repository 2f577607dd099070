//! Converts the ruling on a program's output into the answer or the error that a `Solver` returns.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::{Context, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::excerpt;
use queenlab_reader::{Amount, Declared, Reading};

use crate::check::output::{self, JudgeInputs, Judged, Remark};
use crate::check::{FailureKind, Fault, Ruling};
use crate::programs::RunOutput;

/// What a program gave for one board.
pub(super) struct Reply {
    pub count: Option<u128>,
    pub solution: Option<Solution>,
}

/// Reads an output by itself, when there are no similar outputs to learn its layout from. No reference answer
/// is computed to judge it, because the comparison checks it against the other solvers.
pub(super) fn read_alone(
    problem: &Problem,
    task: Task,
    run: &RunOutput,
    context: &Context,
) -> Result<Reply> {
    let output = run.sized(problem.size());
    let is_tiny_placement = output.size < 4 && task == Task::First;
    let declared = Declared {
        amount: is_tiny_placement.then_some(Amount::Some),
        has_two_colors: problem.colors() == 2,
        ..Declared::default()
    };
    let reading = Reading::build(&[output], &declared);
    let inputs = JudgeInputs { reading: &reading, answers: None, context };
    reply_of(output::judge_run(problem, run, inputs)?, &reading, task, run)
}

/// Converts a judged output into a reply. A wrong count or a wrong "no solution" is passed on as an answer,
/// so that the comparison marks it as wrong.
pub(super) fn reply_of(
    judged: Judged<'_>,
    reading: &Reading,
    task: Task,
    run: &RunOutput,
) -> Result<Reply> {
    let Judged { ruling, placements, parsed, remarks } = judged;
    let start = excerpt(run.text.content().trim());
    let listed = placements.solutions() as u128;
    let solution = placements.first_solution;
    let failure = match ruling {
        Ruling::Right => {
            let stated = parsed.counts.iter().find(|count| !count.is_up_to_symmetry);
            let stated = stated.map(|count| count.value.try_into()).transpose();
            let stated =
                stated.map_err(|_| Error::Unreadable(format!("its count is below 0: {start}")))?;
            let says_none = listed == 0 && parsed.counts.iter().all(|count| count.value == 0);
            let is_shortened = remarks.iter().any(|remark| matches!(remark, Remark::Shortened));
            let is_whole_list = says_none || (reading.amount == Amount::All && !is_shortened);
            return Ok(Reply { count: stated.or(is_whole_list.then_some(listed)), solution });
        }
        Ruling::Refused => {
            return Err(Error::Unsupported(format!("it refuses this board: {start}")));
        }
        Ruling::GaveUp => return Err(Error::Limit(format!("it gave up: {start}"))),
        Ruling::Failed(failure) => failure,
    };
    match (failure.kind, &failure.fault, task) {
        (FailureKind::Crash, ..) => Err(Error::Crashed(run.finished.error_summary())),
        (FailureKind::Wrong, Some(Fault::Count { claimed: claimed @ 0.., .. }), Task::Count) => {
            Ok(Reply { count: Some(claimed.unsigned_abs()), solution })
        }
        (FailureKind::Wrong, Some(Fault::Missing(_)), Task::Count) => {
            Ok(Reply { count: Some(listed), solution })
        }
        (FailureKind::Wrong, Some(Fault::Solvable(_)), _) if listed == 0 => {
            Ok(Reply { count: Some(0), solution })
        }
        (FailureKind::Wrong, Some(fault), _) => Err(error_of(fault, failure.cause.clone())),
        _ if reading.finds_nothing() => {
            let expected =
                if task == Task::Count { "a count" } else { "a placement or \"no solution\"" };
            Err(Error::Unreadable(format!("expected {expected}, found {start}")))
        }
        _ => Err(Error::Unreadable(failure.cause)),
    }
}

pub(super) fn error_of(fault: &Fault, cause: String) -> Error {
    match fault {
        Fault::Invalid { violation, .. } => Error::InvalidPlacement(violation.to_string()),
        _ => Error::Unreadable(cause),
    }
}
