//! Compares the solutions of a user's model with the true solutions of the problem.
//!
//! A model is right if it admits only valid placements, and keeps at least one solution of each class
//! under rotation and reflection. One that keeps fewer than all solutions breaks symmetry.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use queenlab_core::board::symmetry::{Symmetry, class_of};
use queenlab_core::board::{Diagonals, Problem, Solution, Square};
use queenlab_core::contract::list;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::default_solver;
use queenlab_core::solvers::known::known_solvable;
use queenlab_core::sys::wording::{counted, joined, ranges};

use super::queens::solution_of;
use super::user_model::UserModel;
use crate::check::{
    Failure, FailureKind, Fault, LineNumber, Ruling, SMALLEST_USUAL, pairs_on_a_line,
};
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

/// The sizes at which a model was not wrong.
#[derive(Default)]
struct Passed {
    /// It has all solutions, or at least one of each symmetry class.
    right: Vec<usize>,
    /// The placements that were seen are valid, but others may be missing.
    sampled: Vec<usize>,
    /// If it breaks symmetry, how many solutions it keeps at the largest size that shows this.
    symmetry: Option<String>,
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
    let mut passed = Passed::default();
    let mut left_out = Vec::new();
    let are_named = settings.sizes().is_some() || sizes.len() == 1;
    let cases = open_boards(sizes, are_named, settings.rules);
    settings.test_loop().run(&cases, examination, |case| {
        let size = case.input;
        let mut trial = try_size(model, size, settings, &mut passed)?;
        let may_be_rejected = !are_named || size < SMALLEST_USUAL;
        if may_be_rejected && trial.ruling.failure_kind() == Some(FailureKind::BuildFailed) {
            trial = Trial::excused("the engine rejects it for n = {n}");
        }
        if trial.excuse.is_some() {
            left_out.push(size);
        }
        Ok(Some(trial))
    })?;
    if examination.failure.is_some() {
        return Ok(findings);
    }
    let Passed { right, sampled, symmetry } = passed;
    examination.set_coverage(coverage(&right, &sampled, symmetry.as_deref()));
    if right.is_empty() && sampled.is_empty() {
        let (name, omissions) = (&source.name, &examination.coverage);
        return Err(Error::Input(format!("{name} is not judged: {omissions}")));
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
    findings.may_break_symmetry = right.iter().all(|&size| size < SMALLEST_USUAL);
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

/// Judges the model on the open board of `size`, and adds that size to `passed` if the model passes.
fn try_size(
    model: &UserModel,
    size: usize,
    settings: &Settings<'_>,
    passed: &mut Passed,
) -> Result<Trial> {
    let start = Instant::now();
    let failed = |failure| Ok(Trial::new(Failure { size: Some(size), ..failure }, start.elapsed()));
    let (runner, problem) = (&model.runner, settings.open_board(size));
    let optimizes = runner.source.optimizes();
    if optimizes && known_solvable(&problem) == Some(false) {
        return Ok(Trial::excused("the best placement for n = {n} is no solution"));
    }
    let limit = if size <= LARGEST_LISTED { MOST_LISTED } else { MOST_SAMPLED };
    let listing = match runner.list(&model.copy_for(&problem), limit, true, &runner.context())? {
        Ok(listing) => listing,
        Err(failure) => return failed(failure),
    };
    let placements = listing.solutions.iter().map(|values| model.squares_in(values, size));
    let Some(placements) = placements.collect::<Option<BTreeSet<_>>>() else {
        return Ok(Trial::excused("its variables do not fit n = {n}"));
    };
    let mut kept = HashSet::new();
    for squares in &placements {
        match solution_of(squares, &problem) {
            Ok(solution) => kept.insert(solution),
            Err(violation) => {
                let cause = format!("it admits an invalid placement: {violation}");
                let fault = Fault::Invalid { number: 1, queens: vec![squares.clone()], violation };
                let hint = missing_rules(&placements, &problem);
                return failed(Failure { cause, hint, ..Failure::from_fault(fault, &problem) });
            }
        };
    }
    if !kept.is_empty() && (optimizes || !listing.is_complete || size > LARGEST_LISTED) {
        passed.sampled.push(size);
        return Ok(Trial::new(Ruling::Right, start.elapsed()));
    }
    let wanted = if kept.is_empty() { 1 } else { usize::MAX };
    let all = list(default_solver(), &problem, wanted, &settings.context())?;
    let symmetries = Symmetry::group_of(&problem);
    let is_lost = |solution: &&Solution| {
        class_of(solution, &symmetries).iter().all(|image| !kept.contains(image))
    };
    if let Some(lost) = all.iter().find(is_lost) {
        if size == SINGLE_SQUARE {
            let excuse = "it has no solution for n = {n}, as is usual if symmetry is broken";
            return Ok(Trial::excused(excuse));
        }
        return failed(lost_class(lost, kept.len(), &problem));
    }
    passed.right.push(size);
    let (kept, all) = (kept.len(), all.len());
    if kept != all {
        passed.symmetry = Some(format!("for n = {size} it keeps {kept} of the {all} solutions"));
    }
    Ok(Trial::new(Ruling::Right, start.elapsed()))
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
fn missing_rules(placements: &BTreeSet<Vec<Square>>, problem: &Problem) -> Option<String> {
    let (size, diagonals) = (problem.size(), problem.rules().diagonals());
    let share = |line_of: LineNumber| {
        placements.iter().any(|squares| pairs_on_a_line(squares, line_of) > 0)
    };
    let rising = diagonals >= Diagonals::Rising && share(usize::wrapping_add);
    let falling = diagonals >= Diagonals::Both && share(usize::wrapping_sub);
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
