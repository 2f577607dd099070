//! Verifying a program that prints the formula, and leaves the solving to a SAT solver.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::ranges;

use super::score::{CaseResult, Patience, ScoredCase};
use super::{Examination, Settings};
use crate::check::{Failure, FailureKind, Fault, formula};
use crate::formats::dimacs::header_in;
use crate::programs::output::words;
use crate::programs::{InputMode, Runner};

/// The default sizes. The small boards are checked against every solution. The last size reveals mistakes
/// that appear only with two-digit row numbers, or with long lines.
const SIZES: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 20];
const PROBES: [usize; 2] = [5, 6];
/// The smallest size for which a program must print a formula.
const SMALLEST: usize = 4;

/// Finds how the program takes the size, by seeing which way of passing it changes the DIMACS header.
fn find_mode(runner: &Runner) -> Result<Option<InputMode>> {
    for mode in [InputMode::Stdin, InputMode::Argument] {
        let small = runner.run(mode, &PROBES[..1])?;
        let large = runner.run(mode, &PROBES[1..])?;
        let [of_small, of_large] = [&small, &large].map(|run| header_in(run.text.content()));
        if of_small.is_some() && of_large.is_some() && of_small != of_large {
            return Ok(Some(mode));
        }
    }
    Ok(None)
}

pub(super) fn examine(runner: &Runner, settings: &Settings<'_>) -> Result<Examination> {
    let mode = match settings.overrides.mode {
        None => find_mode(runner)?.unwrap_or(InputMode::Nothing),
        Some(given) => given,
    };
    let prints = if runner.program.answers_in_files { "writes a file with" } else { "prints" };
    let mut result = Examination {
        understood: Some(format!("{}; it {prints} a formula in DIMACS", mode.describe())),
        has_fixed_size: mode == InputMode::Nothing,
        ..Examination::default()
    };
    let in_source = runner.program.size_constant(None).map(|constant| constant.value);
    let sizes = match (settings.sizes(), in_source) {
        (Some(sizes), _) => sizes.to_vec(),
        (None, _) if mode != InputMode::Nothing => SIZES.into(),
        (None, Some(size)) => vec![size],
        (None, None) => {
            result.failure = Some(Failure::new(
                FailureKind::Unreadable,
                "its formula is the same for every n; --sizes N says which it is for",
            ));
            return Ok(result);
        }
    };

    let mut patience = Patience::new(settings.is_scored);
    for (index, &size) in sizes.iter().enumerate() {
        (settings.tried)(sizes.len());
        let run = runner.run(mode, &[size])?;
        if size < SMALLEST
            && settings.sizes().is_none()
            && !run.was_stopped()
            && header_in(run.text.content()).is_none()
        {
            // The program may answer a tiny board directly, without a formula. Only "no solution" for n = 1
            // is a failure.
            if size == 1
                && run
                    .text
                    .lines()
                    .any(|line| words::DENIAL.is_match(line) && !words::REFUSAL.is_match(line))
            {
                let fault = Fault::Solvable(Solution::new(vec![0]));
                let failure = Failure::of_fault(fault, &Problem::open(size)).in_run(&run, size);
                result.cases.push(ScoredCase::of_open_board(
                    size,
                    CaseResult::from_failure(Some(&failure)),
                ));
                result.failure = Some(failure);
                if patience.ends_with_failure(false) {
                    break;
                }
            }
            continue;
        }
        let checked = run.is_orderly().then(|| {
            formula::check(&Problem::open(size), &run.text, settings.numbering, &settings.context())
        });
        let failure = match checked {
            None if size < SMALLEST && run.fails_a_guard(size) => continue,
            None => Failure::of_ending(&run, settings.limits.timeout),
            Some(Err(Error::Input(cause))) => Failure::new(FailureKind::Unreadable, cause),
            Some(Err(error)) => return Err(error),
            Some(Ok(formula::Findings { doubt: Some(doubt), .. })) => Failure::unreadable(doubt),
            Some(Ok(formula::Findings { fault: Some(fault), .. })) => {
                let (cause, drawing) = fault.split_once('\n').unwrap_or((&fault, ""));
                Failure { drawing: drawing.into(), ..Failure::new(FailureKind::Wrong, cause) }
            }
            Some(Ok(findings)) => {
                result.notes = findings
                    .remarks
                    .iter()
                    .map(|remark| format!("at n = {size}: {}", remark.trim_end_matches('.')))
                    .collect();
                if !findings.is_undecided {
                    result.cases.push(ScoredCase::of_open_board(size, CaseResult::Passed));
                    result.right_at.insert(size, run.call.clone());
                }
                continue;
            }
        };
        result.cases.push(ScoredCase::of_open_board(size, CaseResult::Failed(failure.kind)));
        result.failure.get_or_insert(failure.in_run(&run, size));
        if patience.ends_with_failure(run.was_stopped()) {
            let not_tried = |&size| ScoredCase::of_open_board(size, CaseResult::NotTried);
            result.cases.extend(sizes[index + 1..].iter().map(not_tried));
            break;
        }
    }
    if result.failure.is_some() {
        result.notes.clear();
        return Ok(result);
    }
    if result.right_at.is_empty() {
        return Err(Error::Limit(
            "the SAT solver could not decide whether this formula is right; try smaller --sizes"
                .into(),
        ));
    }
    result.coverage = format!("right for n = {}", ranges(&result.sizes()));
    Ok(result)
}
