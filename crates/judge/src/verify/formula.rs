//! Verifying a program that prints the formula, and leaves the solving to a SAT solver.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;
use queenlab_core::sys::wording::ranges;
use queenlab_reader::words;

use super::test_loop::{Demand, TestCase, Trial, open_boards};
use super::{Examination, Settings};
use crate::check::formula::{Declaration, Findings};
use crate::check::{Failure, Fault, Ruling, SMALLEST_USUAL, formula};
use crate::formats::dimacs::header_in;
use crate::formats::numbering::Numbering;
use crate::programs::{InputMode, Runner};

/// The default sizes. The small boards are checked against every solution. The last size reveals mistakes
/// that appear only with two-digit row numbers, or with long lines.
const SIZES: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 20];
const SAME_FORMULA: &str = "its formula is the same for every n; --sizes N says which it is for";

/// Finds how the program takes the size, by seeing which way of passing it changes the DIMACS header.
pub(super) fn find_mode(runner: &Runner, settings: &Settings<'_>) -> Result<InputMode> {
    if let Some(given) = settings.overrides.mode {
        return Ok(given);
    }
    for mode in [InputMode::Stdin, InputMode::Argument] {
        let small = runner.run(mode, &[runner.probes.first])?;
        let large = runner.run(mode, &[runner.probes.second])?;
        let [of_small, of_large] = [&small, &large].map(|run| header_in(run.text.content()));
        if of_small.is_some() && of_large.is_some() && of_small != of_large {
            return Ok(mode);
        }
    }
    Ok(InputMode::Nothing)
}

/// The user's declaration, with the meaning of the variables that one formula of the program shows. The
/// formulas of the smallest boards are too short to show it.
pub(super) fn declaration_for(
    runner: &Runner,
    mode: InputMode,
    settings: &Settings<'_>,
) -> Result<Declaration> {
    let declared = settings.formula;
    if declared.numbering.is_some() || mode == InputMode::Nothing {
        return Ok(declared);
    }
    let run = runner.run(mode, &[runner.probes.first])?;
    let findings =
        findings_for(&settings.open_board(run.call.size), &run.text, declared, settings)?;
    Ok(Declaration { numbering: findings.numbering, ..declared })
}

/// Checks the formula in `text`. If that is no formula, the findings have a failure that says so.
pub(super) fn findings_for(
    problem: &Problem,
    text: &Text,
    declared: Declaration,
    settings: &Settings<'_>,
) -> Result<Findings> {
    match formula::check(problem, text, declared, &settings.context()) {
        Err(Error::Input(cause)) => Ok(Findings::failed(Failure::unreadable(cause))),
        findings => findings,
    }
}

pub(super) fn examine(runner: &Runner, settings: &Settings<'_>) -> Result<Examination> {
    let mode = find_mode(runner, settings)?;
    let declared = declaration_for(runner, mode, settings)?;
    let encoding = match declared.numbering {
        Some(numbering @ (Numbering::Log | Numbering::Order)) => {
            format!(", in the {numbering} encoding")
        }
        _ => String::new(),
    };
    let prints = if runner.program.answers_in_files { "writes a file with" } else { "prints" };
    let mut result = Examination {
        understood: Some(format!("{}; it {prints} a formula in DIMACS{encoding}", mode.describe())),
        has_fixed_size: mode == InputMode::Nothing,
        ..Examination::default()
    };
    let in_source = runner.program.source().and_then(|source| source.size_constant(None));
    let sizes = match (settings.sizes(), in_source) {
        (Some(sizes), _) => sizes.to_vec(),
        (None, _) if mode != InputMode::Nothing => SIZES.into(),
        (None, Some(constant)) => vec![constant.value],
        (None, None) => {
            let run = runner.run(InputMode::Stdin, &[runner.probes.first])?;
            result.failure = Some(if run.ended_normally() {
                Failure::unreadable(SAME_FORMULA)
            } else {
                Failure::from_ending(&run).in_run(&run, run.call.size)
            });
            return Ok(result);
        }
    };

    let are_named = settings.sizes().is_some() || mode == InputMode::Nothing;
    let cases = open_boards(&sizes, are_named, settings.rules);
    test(runner, mode, declared, &cases, settings, &mut result)?;
    if result.failure.is_some() {
        return Ok(result);
    }
    if result.right_at.is_empty() {
        let cause =
            "the SAT solver could not decide whether this formula is right; try smaller --sizes";
        return Err(Error::Limit(cause.into()));
    }
    result.set_coverage([format!("right for n = {}", ranges(&result.sizes()))]);
    Ok(result)
}

/// Checks the formula for each of `cases`, and records the results in `examination`. Returns whether a
/// formula passes although it excludes a solution, as it may if it breaks symmetry.
pub(super) fn test(
    runner: &Runner,
    mode: InputMode,
    declared: Declaration,
    cases: &[TestCase<usize>],
    settings: &Settings<'_>,
    examination: &mut Examination,
) -> Result<bool> {
    let (mut notes, mut undeclared_breaking, mut excludes_a_solution) = (Vec::new(), None, false);
    settings.test_loop().run(cases, examination, |case| {
        let (size, run) = (case.input, runner.run(mode, &[case.input])?);
        let failed = |failure: Failure| Ok(Some(Trial::from_run(failure.in_run(&run, size), &run)));
        let lacks_a_formula = !run.was_stopped() && header_in(run.text.content()).is_none();
        let may_do_without = case.demand != Demand::Named || run.fails_a_size_assertion(size);
        if size < SMALLEST_USUAL && lacks_a_formula && may_do_without {
            // The program may answer a tiny board directly. Only "no solution" for n = 1 is a failure.
            let denies =
                |line: &str| words::DENIAL.is_match(line) && !words::REFUSAL.is_match(line);
            if size == 1 && run.text.lines().any(denies) {
                let fault = Fault::Solvable(Solution::new(vec![0]));
                return failed(Failure::from_fault(fault, &Problem::open(1)));
            }
            return Ok(None);
        }
        if !run.ended_normally() {
            return failed(Failure::from_ending(&run));
        }
        let findings = findings_for(&settings.open_board(size), &run.text, declared, settings)?;
        excludes_a_solution |= findings.excludes_a_solution;
        if let Some(failure) = findings.failure {
            // A larger board shows the same doubt, and is a better example of it.
            let can_wait = size < SMALLEST_USUAL && case.demand != Demand::Named;
            let is_put_off = can_wait && formula::is_a_doubt(&failure);
            return if is_put_off { Ok(None) } else { failed(failure) };
        }
        if let Some(failure) = findings.undeclared_breaking {
            // A larger size may still show that the formula is plainly wrong.
            undeclared_breaking.get_or_insert(failure.in_run(&run, size));
            return Ok(None);
        }
        notes = findings.remarks.iter().map(|remark| format!("at n = {size}: {remark}")).collect();
        let excuse = findings.is_undecided.then_some("n = {n} could not be decided");
        Ok(Some(Trial { excuse, ..Trial::from_run(Ruling::Right, &run) }))
    })?;
    examination.failure = examination.failure.take().or(undeclared_breaking);
    if examination.failure.is_none() {
        examination.notes = notes;
    }
    Ok(excludes_a_solution)
}
