//! Verifying a program that prints the formula, and leaves the solving to a SAT solver.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::ranges;
use queenlab_reader::words;

use super::score::{CaseResult, StopRule};
use super::{Examination, Settings};
use crate::check::{Failure, Fault, formula};
use crate::formats::dimacs::header_in;
use crate::programs::{InputMode, RunOutput, Runner};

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
            let cause = "its formula is the same for every n; --sizes N says which it is for";
            result.failure = Some(Failure::unreadable(cause));
            return Ok(result);
        }
    };

    let mut stop_rule = StopRule::new(settings.is_scored);
    for (index, &size) in sizes.iter().enumerate() {
        (settings.tried)(sizes.len());
        let run = runner.run(mode, &[size])?;
        let is_optional = size < SMALLEST && settings.sizes().is_none();
        if is_optional && !run.was_stopped() && header_in(run.text.content()).is_none() {
            // The program may answer a tiny board directly, without a formula. Only "no solution" for n = 1
            // is a failure.
            let denies =
                |line: &str| words::DENIAL.is_match(line) && !words::REFUSAL.is_match(line);
            if size == 1 && run.text.lines().any(denies) {
                let fault = Fault::Solvable(Solution::new(vec![0]));
                let failure = Failure::from_fault(fault, &Problem::open(size)).in_run(&run, size);
                result.add_sizes(&[size], CaseResult::Failed(failure.kind));
                result.failure = Some(failure);
                if stop_rule.stops_after_failure(false) {
                    break;
                }
            }
            continue;
        }
        let failure = if run.ended_normally() {
            let Some(failure) = check_formula(&run, size, settings, &mut result)? else { continue };
            failure
        } else if size < SMALLEST && run.fails_a_size_assertion(size) {
            continue;
        } else {
            Failure::from_ending(&run, settings.limits.timeout)
        };
        result.add_sizes(&[size], CaseResult::Failed(failure.kind));
        result.failure.get_or_insert(failure.in_run(&run, size));
        if stop_rule.stops_after_failure(run.was_stopped()) {
            result.add_sizes(&sizes[index + 1..], CaseResult::NotTried);
            break;
        }
    }
    if result.failure.is_some() {
        result.notes.clear();
        return Ok(result);
    }
    if result.right_at.is_empty() {
        let cause =
            "the SAT solver could not decide whether this formula is right; try smaller --sizes";
        return Err(Error::Limit(cause.into()));
    }
    result.coverage = format!("right for n = {}", ranges(&result.sizes()));
    Ok(result)
}

/// Checks the formula that `run` printed. Returns its failure, or else records in `result` what was proved.
fn check_formula(
    run: &RunOutput,
    size: usize,
    settings: &Settings<'_>,
    result: &mut Examination,
) -> Result<Option<Failure>> {
    let (problem, context) = (Problem::open(size), settings.context());
    let findings = match formula::check(&problem, &run.text, settings.numbering, &context) {
        Err(Error::Input(cause)) => return Ok(Some(Failure::unreadable(cause))),
        findings => findings?,
    };
    if let Some(doubt) = findings.doubt {
        return Ok(Some(Failure::unreadable(doubt)));
    }
    if let Some(fault) = findings.fault {
        let drawing = fault.drawing + &fault.explanation;
        return Ok(Some(Failure { drawing, ..Failure::wrong(fault.cause.to_string()) }));
    }
    result.notes =
        findings.remarks.iter().map(|remark| format!("at n = {size}: {}", remark.0)).collect();
    if !findings.is_undecided {
        result.add_sizes(&[size], CaseResult::Passed);
        result.right_at.insert(size, run.call.clone());
    }
    Ok(None)
}
