//! Compares the solutions of a user's model with the true solutions of the problem.
//!
//! A model is right if it admits only valid placements, and keeps at least one solution of each class
//! under rotation and reflection. One that keeps fewer than all solutions breaks symmetry.

use std::collections::{BTreeSet, HashSet};

use queenlab_core::board::symmetry::Symmetry;
use queenlab_core::board::{Problem, Solution, Square};
use queenlab_core::contract::list;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::default_solver;
use queenlab_core::sys::wording::{counted, joined, ranges};

use super::queens::solution_of;
use super::runner::{Run, rejection};
use super::user_model::UserModel;
use crate::check::{Failure, FailureKind, Fault};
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
    /// This size says nothing about the model, for the reason given.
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
    if let ([], Some(own)) = (&model.size_parameters[..], model.own_size) {
        if settings.sizes().is_some_and(|sizes| sizes != [own]) {
            return Err(Error::Input(format!(
                "{} runs only at n = {own}: no parameter was found that changes its whole board, so --sizes cannot be met",
                source.name
            )));
        }
        return Ok(Findings { only_size: Some(own), ..judge_sizes(model, &[own], settings)? });
    }
    let findings = judge_sizes(model, settings.sizes().unwrap_or(&USUAL_SIZES), settings)?;

    // If other numbers in the model depend on the size, the failure of a copy with another size proves
    // nothing.
    let doubt = source.number_that_may_follow(&model.size_parameters);
    let (Some(failure), Some(own), Some((number, place))) =
        (&findings.examination.failure, model.own_size, doubt)
    else {
        return Ok(findings);
    };
    if failure.kind != FailureKind::Wrong || failure.size == Some(own) {
        return Ok(findings);
    }
    let dependence = format!("The {number} at {place} may depend on the size");
    if settings.sizes().is_some() {
        let mut findings = findings;
        findings.examination.notes.push(dependence);
        return Ok(findings);
    }
    let remark = format!(
        "with its size changed to {}, {}. {dependence}",
        failure.size.unwrap_or_default(),
        failure.cause
    );
    let mut as_written = Findings { only_size: Some(own), ..judge_sizes(model, &[own], settings)? };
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

fn judge_sizes(model: &UserModel, sizes: &[usize], settings: &Settings<'_>) -> Result<Findings> {
    let mut findings = Findings::default();
    let examination = &mut findings.examination;
    let (mut right, mut sampled, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    let mut symmetry = None;
    for &size in sizes {
        (settings.tried)(sizes.len());
        let may_be_left_out = settings.sizes().is_none() && sizes.len() > 1;
        match outcome_at(model, size, settings)? {
            SizeResult::Exact => right.push(size),
            SizeResult::Classes { kept, all } => {
                right.push(size);
                symmetry = Some(format!("for n = {size} it keeps {kept} of the {all} solutions"));
            }
            SizeResult::ValidSoFar => sampled.push(size),
            SizeResult::LeftOut(reason) => left_out.push((reason, size)),
            SizeResult::Failed(failure)
                if failure.kind == FailureKind::BuildFailed
                    && (may_be_left_out || size < SMALLEST_WITH_SOLUTIONS) =>
            {
                left_out.push(("the engine rejects the model there", size));
            }
            SizeResult::Failed(failure)
                if failure.kind == FailureKind::TimeOut && may_be_left_out && size > 6 =>
            {
                examination.notes.push(format!(
                    "the sizes from n = {size} on were left out; they need a longer --timeout"
                ));
                break;
            }
            SizeResult::Failed(failure) => {
                examination.failure = Some(Failure { size: Some(size), ..*failure });
                return Ok(findings);
            }
        }
    }
    for reason in left_out.iter().map(|(reason, _)| *reason).collect::<BTreeSet<_>>() {
        let sizes: Vec<_> =
            left_out.iter().filter(|(own, _)| *own == reason).map(|(_, size)| *size).collect();
        examination.notes.push(format!("n = {} was left out, since {reason}", ranges(&sizes)));
    }
    examination.coverage = coverage(&right, &sampled, symmetry.as_deref()).ok_or_else(|| {
        Error::Input(format!(
            "{} is not judged: {}",
            model.runner.source.name,
            joined(&examination.notes, "; ")
        ))
    })?;
    if !sampled.is_empty() {
        let cause = if model.runner.source.optimizes() {
            "it has an objective"
        } else {
            "there are too many to list"
        };
        examination.not_judged.push(format!(
            "whether it excludes a solution for n = {}, since {cause}",
            ranges(&sampled)
        ));
    }
    if model.runner.source.leaves_out_of_its_output(&model.queens.names[0]) {
        examination.not_judged.push("what the model itself shows, which is not these queens; --queens-name NAME judges others".into());
    }
    examination.warnings.extend(model.repetition.clone());
    findings.breaks_symmetry = symmetry.is_some();
    findings.may_break_symmetry = right.iter().all(|&size| size < SMALLEST_WITH_SOLUTIONS);
    findings.left_out = left_out.iter().map(|(_, size)| *size).collect();
    Ok(findings)
}

/// The text that is printed after "OK: ", or `None` if no size was judged.
fn coverage(right: &[usize], sampled: &[usize], symmetry: Option<&str>) -> Option<String> {
    let whole = (!right.is_empty()).then(|| match symmetry {
        Some(example) => format!(
            "right for n = {}, and it breaks symmetry: {example}, with at least one of each class under rotation and reflection",
            ranges(right)
        ),
        None => format!("it has exactly the right solutions for n = {}", ranges(right)),
    });
    let partial = (!sampled.is_empty())
        .then(|| format!("the placements that it gives for n = {} are valid", ranges(sampled)));
    Some(joined(whole.into_iter().chain(partial), "; ")).filter(|text| !text.is_empty())
}

fn outcome_at(model: &UserModel, size: usize, settings: &Settings<'_>) -> Result<SizeResult> {
    let (runner, problem) = (&model.runner, Problem::open(size));
    let optimizes = runner.source.optimizes();
    if optimizes && (2..=3).contains(&size) {
        return Ok(SizeResult::LeftOut("the best placement is no solution there"));
    }
    let limit = if size <= LARGEST_LISTED { MOST_LISTED } else { MOST_SAMPLED };
    let listing = match runner.list(&model.copy_for(&problem), limit, true, &runner.context())? {
        Run::Listed(listing) => listing,
        Run::Rejected(said) => return Ok(SizeResult::Failed(rejection(&said).into())),
        Run::TimedOut => {
            let cause = format!(
                "the engine did not end within {} s",
                settings.limits.timeout.as_secs_f64()
            );
            return Ok(SizeResult::Failed(Failure::new(FailureKind::TimeOut, cause).into()));
        }
    };
    let placements = listing.solutions.iter().map(|values| model.squares_in(values, size));
    let Some(placements) = placements.collect::<Option<BTreeSet<_>>>() else {
        return Ok(SizeResult::LeftOut("its variables do not fit the board there"));
    };
    let mut kept = HashSet::new();
    for squares in &placements {
        match solution_of(squares, size) {
            Ok(solution) => kept.insert(solution),
            Err(violation) => {
                let cause = format!("it admits an invalid placement: {violation}");
                let fault = Fault::Invalid { number: 1, queens: vec![squares.clone()], violation };
                let failure = Failure {
                    cause,
                    hint: missing_rules(&placements, size),
                    ..Failure::of_fault(fault, &problem)
                };
                return Ok(SizeResult::Failed(failure.into()));
            }
        };
    }
    if !kept.is_empty() && (optimizes || !listing.is_complete || size > LARGEST_LISTED) {
        return Ok(SizeResult::ValidSoFar);
    }
    let all = list(
        default_solver(),
        &problem,
        if kept.is_empty() { 1 } else { usize::MAX },
        &settings.context(),
    )?;
    Ok(match all.iter().find(|solution| class_of(solution).all(|image| !kept.contains(&image))) {
        None if kept.len() == all.len() => SizeResult::Exact,
        None => SizeResult::Classes { kept: kept.len(), all: all.len() },
        Some(_) if size == SINGLE_SQUARE => {
            SizeResult::LeftOut("it has no solution there, as is usual if symmetry is broken")
        }
        Some(lost) => SizeResult::Failed(lost_class(lost, kept.len(), &problem).into()),
    })
}

/// The rotations and reflections of `solution`, with itself.
fn class_of(solution: &Solution) -> impl Iterator<Item = Solution> {
    Symmetry::all().map(|symmetry| {
        let mut image = solution.columns().to_vec();
        symmetry.apply_to_columns(solution.columns(), &mut image);
        Solution::new(image)
    })
}

fn lost_class(lost: &Solution, kept: usize, problem: &Problem) -> Failure {
    let cause = format!(
        "it excludes the solution with the columns {}, and all its rotations and reflections",
        lost.describe(0)
    );
    let hint = format!(
        "A constraint is too strong. It leaves {}, and rules that break symmetry must together keep one solution of each class.",
        counted(kept, "solution")
    );
    Failure { cause, hint: Some(hint), ..Failure::of_fault(Fault::Missing(lost.clone()), problem) }
}

/// A hint that names each rule of the puzzle that some of `placements` break.
fn missing_rules(placements: &BTreeSet<Vec<Square>>, size: usize) -> Option<String> {
    let share = |line_of: fn(usize, usize) -> usize| {
        placements.iter().any(|squares| {
            squares
                .iter()
                .map(|square| line_of(square.row(), square.column()))
                .collect::<BTreeSet<_>>()
                .len()
                < squares.len()
        })
    };
    let rules = [
        (placements.iter().any(|squares| squares.len() != size), "fewer or more than n queens"),
        (share(|row, _| row), "two queens in a row"),
        (share(|_, column| column), "two queens in a column"),
        (
            share(usize::wrapping_add),
            "two queens on a diagonal along which row + column is the same",
        ),
        (
            share(usize::wrapping_sub),
            "two queens on a diagonal along which row - column is the same",
        ),
    ];
    let broken =
        joined(rules.iter().filter(|(is_broken, _)| *is_broken).map(|(_, rule)| rule), ", and ");
    (!broken.is_empty())
        .then(|| format!("A constraint is missing or too weak: the model allows {broken}."))
}
