//! Timing a user's own program.

use std::sync::atomic::AtomicBool;

use super::sample::{Outcome, Request, Sample, crash};
use crate::formats::grid::{NUMBERS, write_rows};
use crate::formats::placements;
use crate::formats::text::{MAX_BYTES, Text, excerpt};
use crate::process::{self, CommandLine, Limits, SIZE_PLACEHOLDER};
use crate::solver::Candidates;
use crate::{Problem, Result, Task};

/// The largest board that is written out square by square.
pub(super) const MAX_GRID: usize = 4096;

/// The program gets the size on standard input, and in its arguments wherever they say `{n}`.
/// A number grid follows, unless the board is open.
pub(super) fn sample(
    command: &CommandLine,
    request: Request<'_>,
    cancel: &AtomicBool,
) -> Result<Sample> {
    let Request { problem, task, timeout, .. } = request;
    let mut input = format!("{}\n", problem.size());
    if !problem.is_open() {
        // A number grid has no queens, but blocking what they attack leaves the same solutions.
        let (size, candidates) = (problem.size(), Candidates::of(problem));
        let ruled_out = (0..size * size)
            .map(|index| (index / size, index % size))
            .filter(|&(row, column)| !candidates.allows(row, column));
        let board = if problem.queens().is_empty() {
            problem
        } else {
            &Problem::open(size).with_blocked(ruled_out)?
        };
        input += &write_rows(board, &NUMBERS, " ");
    }
    let command = command.filled_in(SIZE_PLACEHOLDER, &problem.size().to_string()).to_command();
    let finished = process::run(
        command,
        input.into(),
        Limits { timeout, output_bytes: MAX_BYTES as usize, cancel },
    )?;
    Ok(Sample::of_process(&finished, |code, output| match (code, task) {
        (0, Task::Count) => read_count(String::from_utf8_lossy(output).trim()),
        (0, _) => read_placement(problem, &Text::from_bytes("output", output)),
        _ => crash(&finished),
    }))
}

fn read_count(output: &str) -> Outcome {
    output.parse().map_or_else(
        |_| Outcome::BadOutput(format!("expected a count, found {}", excerpt(output))),
        Outcome::Count,
    )
}

fn read_placement(problem: &Problem, output: &Text) -> Outcome {
    match placements::read(output, false).as_ref().map(|found| (&found.all[..], found.says_none)) {
        Ok(([], true)) => Outcome::NoSolution,
        Ok(([placement], false)) => match placement.to_solution(problem.size()) {
            Ok(solution) => Outcome::of_placement(problem, Some(&solution)),
            Err(violation) => Outcome::Invalid(violation.to_string()),
        },
        Ok((all, _)) => Outcome::BadOutput(format!(
            "expected one placement or \"no solution\", found {} placements",
            all.len()
        )),
        Err(error) => Outcome::BadOutput(error.to_string()),
    }
}
