//! Compares the solutions of a user's model with the true solutions of the problem.
//!
//! A model is right if it admits only valid placements, and keeps at least one solution of each class
//! under rotation and reflection. One that keeps fewer than all solutions breaks symmetry.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use queenlab_core::board::{Problem, Solution, Square};
use queenlab_core::contract::list;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::default_solver;
use queenlab_core::sys::wording::{counted, joined, ranges};

use super::queens::solution_of;
use super::runner::{Run, rejection};
use super::user_model::UserModel;
use crate::check::listing::images_of;
use crate::check::{Failure, FailureKind, Fault, LineNumber, Ruling, pairs_on_a_line};
use crate::verify::test_loop::{Trial, open_boards};
use crate::verify::{Examination, Settings};

const USUAL_SIZES: [usize; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
/// Up to the size `LARGEST_LISTED`, the engine is asked for all solutions, but for no more than
/// `MOST_LISTED`.
const LARGEST_LISTED: usize = 12;
const MOST_LISTED: usize = 20_000;
/// The number of solutions that are checked on a larger board.
const MOST_SAMPLED: usize = 10;
/// The model may have no solution at this size: symmetry is often broken by a rule such as `q[1] < q[n]`,
/// which the only queen of a 1x1 board cannot satisfy.
const SINGLE_SQUARE: usize = 1;
/// The smallest size above 1 that has a solution.
const SMALLEST_WITH_SOLUTIONS: usize = 4;

/// What a model does on one open board.
enum SizeResult {
    /// The model has exactly the solutions of the problem.
    Exact,
    /// The model breaks symmetry: it has only `kept` of `all` solutions, but at least one of each symmetry
    /// class.
    Classes {
        kept: usize,
        all: usize,
    },
    /// The placements that were seen are valid, but others may be missing.
    ValidSoFar,
    /// The size says nothing about the model, for this reason.
    LeftOut(&'static str),
    Failed(Box<Failure>),
}

#[derive(Default)]
pub(super) struct Findings {
    pub examination: Examination,
    pub breaks_symmetry: bool,
    /// Whether it is unknown if the model breaks symmetry, because no board was both large enough to show
    /// that and small enough to list all solutions.
    pub may_break_symmetry: bool,
    /// The only size that the model is for, if there is one.
    pub only_size: Option<usize>,
    pub left_out: Vec<usize>,
}

/// The verdict on the sizes in `settings`, or else on as many of the usual ones as time allows.
pub(super) fn judge(model: &UserModel, settings: &Settings<'_>) -> Result<Findings> {
    let source = &model.runner.source;
    if let ([], Some(written)) = (&model.size_parameters[..], model.own_size) {
        if settings.sizes().is_some_and(|sizes| sizes != [written]) {
            return Err(Error::Input(format!(
                "{} runs only at n = {written}: no parameter was found that changes its whole board, so --sizes cannot be met",
                source.name
            )));
        }
        return judge_as_written(model, written, settings);
    }
    let mut findings = judge_sizes(model, settings.sizes().unwrap_or(&USUAL_SIZES), settings)?;

    // If other numbers in the model depend on the size, the failure of a copy with another size proves
    // nothing.
    let doubt = source.number_that_may_follow(&model.size_parameters);
    let (Some(failure), Some(written), Some((number, place))) =
        (&findings.examination.failure, model.own_size, doubt)
    else {
        return Ok(findings);
    };
    if failure.kind != FailureKind::Wrong || failure.size == Some(written) {
        return Ok(findings);
    }
    let dependence = format!("The {number} at {place} may depend on the size");
    if settings.sizes().is_some() {
        findings.examination.notes.push(dependence);
        return Ok(findings);
    }
    let (size, cause) = (failure.size.unwrap_or_default(), &failure.cause);
    let remark = format!("with its size changed to {size}, {cause}. {dependence}");
    let mut as_written = judge_as_written(model, written, settings)?;
    match as_written.examination.failure_kind() {
        None => as_written.examination.warnings.push(remark),
        Some(FailureKind::Wrong) => as_written.only_size = None,
        Some(_) => {
            return Err(Error::Limit(format!(
                "{} is not judged: it is too slow for its own size, and {remark}",
                source.name
            )));
        }
    }
    Ok(as_written)
}

fn judge_as_written(model: &UserModel, size: usize, settings: &Settings<'_>) -> Result<Findings> {
    Ok(Findings { only_size: Some(size), ..judge_sizes(model, &[size], settings)? })
}

fn judge_sizes(model: &UserModel, sizes: &[usize], settings: &Settings<'_>) -> Result<Findings> {
    let mut findings = Findings::default();
    let examination = &mut findings.examination;
    let source = &model.runner.source;
    let (mut right, mut sampled) = (Vec::new(), Vec::new());
    let mut symmetry = None;
    let mut left_out = Vec::new();
    let are_named = settings.sizes().is_some() || sizes.len() == 1;
    settings.test_loop().run(&open_boards(sizes, are_named), examination, |case| {
        let (size, start) = (case.input, Instant::now());
        let may_be_rejected = !are_named || size < SMALLEST_WITH_SOLUTIONS;
        let outcome = match outcome_at(model, size, settings)? {
            SizeResult::Failed(failure)
                if failure.kind == FailureKind::BuildFailed && may_be_rejected =>
            {
                SizeResult::LeftOut("the engine rejects it for n = {n}")
            }
            outcome => outcome,
        };
        match outcome {
            SizeResult::Exact => right.push(size),
            SizeResult::Classes { kept, all } => {
                right.push(size);
                symmetry = Some(format!("for n = {size} it keeps {kept} of the {all} solutions"));
            }
            SizeResult::ValidSoFar => sampled.push(size),
            SizeResult::LeftOut(reason) => {
                left_out.push(size);
                return Ok(Some(Trial::excused(reason)));
            }
            SizeResult::Failed(failure) => {
                return Ok(Some(Trial::new(
                    Failure { size: Some(size), ..*failure },
                    start.elapsed(),
                )));
            }
        }
        Ok(Some(Trial::new(Ruling::Right, start.elapsed())))
    })?;
    if examination.failure.is_some() {
        return Ok(findings);
    }
    examination.set_coverage(coverage(&right, &sampled, symmetry.as_deref()));
    if right.is_empty() && sampled.is_empty() {
        return Err(Error::Input(format!(
            "{} is not judged: {}",
            source.name, examination.coverage
        )));
    }
    if !sampled.is_empty() {
        let cause =
            if source.optimizes() { "it has an objective" } else { "there are too many to list" };
        let what =
            format!("whether it excludes a solution for n = {}, since {cause}", ranges(&sampled));
        examination.not_judged.push(what);
    }
    if source.leaves_out_of_its_output(&model.queens.names[0]) {
        let what = "what the model itself shows, which is not these queens; --queens-name NAME judges others";
        examination.not_judged.push(what.into());
    }
    examination.warnings.extend(model.repetition.clone());
    findings.breaks_symmetry = symmetry.is_some();
    findings.may_break_symmetry = right.iter().all(|&size| size < SMALLEST_WITH_SOLUTIONS);
    findings.left_out = left_out;
    Ok(findings)
}

/// The phrases that say what was right.
fn coverage(right: &[usize], sampled: &[usize], symmetry: Option<&str>) -> Vec<String> {
    let mut phrases = Vec::new();
    if let Some(example) = symmetry {
        phrases.push(format!(
            "right for n = {}, and it breaks symmetry: {example}, with at least one of each class under rotation and reflection",
            ranges(right)
        ));
    } else if !right.is_empty() {
        phrases.push(format!("it has exactly the right solutions for n = {}", ranges(right)));
    }
    if !sampled.is_empty() {
        phrases.push(format!("the placements that it gives for n = {} are valid", ranges(sampled)));
    }
    phrases
}

fn outcome_at(model: &UserModel, size: usize, settings: &Settings<'_>) -> Result<SizeResult> {
    let (runner, problem) = (&model.runner, Problem::open(size));
    let optimizes = runner.source.optimizes();
    if optimizes && (2..=3).contains(&size) {
        return Ok(SizeResult::LeftOut("the best placement for n = {n} is no solution"));
    }
    let limit = if size <= LARGEST_LISTED { MOST_LISTED } else { MOST_SAMPLED };
    let listing = match runner.list(&model.copy_for(&problem), limit, true, &runner.context())? {
        Run::Listed(listing) => listing,
        Run::Rejected(message) => return Ok(SizeResult::Failed(rejection(&message).into())),
        Run::TimedOut => {
            let seconds = settings.limits.timeout.as_secs_f64();
            let cause = format!("the engine did not end within {seconds} s");
            return Ok(SizeResult::Failed(Failure::new(FailureKind::TimeOut, cause).into()));
        }
    };
    let placements = listing.solutions.iter().map(|values| model.squares_in(values, size));
    let Some(placements) = placements.collect::<Option<BTreeSet<_>>>() else {
        return Ok(SizeResult::LeftOut("its variables do not fit n = {n}"));
    };
    let mut kept = HashSet::new();
    for squares in &placements {
        match solution_of(squares, size) {
            Ok(solution) => kept.insert(solution),
            Err(violation) => {
                let cause = format!("it admits an invalid placement: {violation}");
                let fault = Fault::Invalid { number: 1, queens: vec![squares.clone()], violation };
                let hint = missing_rules(&placements, size);
                let failure = Failure { cause, hint, ..Failure::from_fault(fault, &problem) };
                return Ok(SizeResult::Failed(failure.into()));
            }
        };
    }
    if !kept.is_empty() && (optimizes || !listing.is_complete || size > LARGEST_LISTED) {
        return Ok(SizeResult::ValidSoFar);
    }
    let wanted = if kept.is_empty() { 1 } else { usize::MAX };
    let all = list(default_solver(), &problem, wanted, &settings.context())?;
    Ok(match all.iter().find(|solution| images_of(solution).all(|image| !kept.contains(&image))) {
        None if kept.len() == all.len() => SizeResult::Exact,
        None => SizeResult::Classes { kept: kept.len(), all: all.len() },
        Some(_) if size == SINGLE_SQUARE => {
            SizeResult::LeftOut("it has no solution for n = {n}, as is usual if symmetry is broken")
        }
        Some(lost) => SizeResult::Failed(lost_class(lost, kept.len(), &problem).into()),
    })
}

fn lost_class(lost: &Solution, kept: usize, problem: &Problem) -> Failure {
    let cause = format!(
        "it excludes the solution with the columns {lost}, and all its rotations and reflections"
    );
    let hint = format!(
        "A constraint is too strong. It leaves {}, and rules that break symmetry must together keep one solution of each class.",
        counted(kept, "solution")
    );
    let failure = Failure::from_fault(Fault::Missing(lost.clone()), problem);
    Failure { cause, hint: Some(hint), ..failure }
}

/// A hint that names each rule of the puzzle that some of `placements` break.
fn missing_rules(placements: &BTreeSet<Vec<Square>>, size: usize) -> Option<String> {
    let share = |line_of: LineNumber| {
        placements.iter().any(|squares| pairs_on_a_line(squares, line_of) > 0)
    };
    let (rising, falling) = (share(usize::wrapping_add), share(usize::wrapping_sub));
    let rules = [
        (placements.iter().any(|squares| squares.len() != size), "fewer or more than n queens"),
        (share(|row, _| row), "two queens in a row"),
        (share(|_, column| column), "two queens in a column"),
        (rising, "two queens on a diagonal along which row + column is the same"),
        (falling, "two queens on a diagonal along which row - column is the same"),
    ];
    let broken =
        joined(rules.iter().filter(|(is_broken, _)| *is_broken).map(|(_, rule)| rule), ", and ");
    (!broken.is_empty())
        .then(|| format!("A constraint is missing or too weak: the model allows {broken}."))
}
