//! Shrinks a failing input to the smallest one that can be found on which the failure still occurs.

use std::collections::HashSet;

use queenlab_core::board::{Problem, Square};
use queenlab_core::contract::Task;
use queenlab_core::error::Result;

use super::generate::Kind;
use crate::formats::contests::Case;

/// Up to this size, every board with a single blocked square or a single given queen is a candidate.
const EXHAUSTIVE: usize = 5;

/// The smallest input found that `fails` like `input`. That is the last one for which `fails` was true.
pub(super) fn shrink(
    mut input: Vec<Case>,
    mut fails: impl FnMut(&[Case]) -> Result<bool>,
) -> Result<Vec<Case>> {
    let mut tried = HashSet::from([input.clone()]);
    'smaller: loop {
        for candidate in smaller_inputs(&input)? {
            if tried.insert(candidate.clone()) && fails(&candidate)? {
                input = candidate;
                continue 'smaller;
            }
        }
        return Ok(input);
    }
}

/// The candidates that are one shrinking step from `input`, with the largest reductions first.
fn smaller_inputs(input: &[Case]) -> Result<Vec<Vec<Case>>> {
    let mut inputs: Vec<Vec<Case>> = Vec::new();
    if input.len() > 1 {
        inputs.extend(input.chunks(1).chain(input.windows(2)).map(<[Case]>::to_vec));
        inputs.extend(
            (0..input.len()).map(|dropped| [&input[..dropped], &input[dropped + 1..]].concat()),
        );
    }
    // Some faults need the same case twice, so equal cases also shrink together.
    for together in [true, false] {
        for (index, case) in input.iter().enumerate() {
            for simpler in simpler_cases(case)? {
                let mut changed = input.to_vec();
                for (other, old) in changed.iter_mut().enumerate() {
                    if other == index || (together && old == case) {
                        *old = simpler.clone();
                    }
                }
                inputs.push(changed);
            }
        }
    }
    Ok(inputs)
}

fn simpler_cases(case: &Case) -> Result<Vec<Case>> {
    let boards = smaller_boards(&case.problem)?.into_iter();
    let mut cases: Vec<_> = boards.map(|problem| Case { problem, ..case.clone() }).collect();
    if case.task == Task::List {
        cases.push(Case { task: Task::Count, ..case.clone() });
    }
    Ok(cases)
}

fn smaller_boards(problem: &Problem) -> Result<Vec<Problem>> {
    // Without a row and a column, too few or too many regions would be left.
    if problem.regions().is_some() {
        return Ok(Vec::new());
    }
    let (size, kind) = (problem.size(), Kind::like(problem));
    let (blocked, queens) = (problem.blocked(), problem.queens());
    let mut boards = Vec::new();
    for smaller in 0..=size {
        boards.push(kind.board(smaller, &[], &[])?);
        if smaller > EXHAUSTIVE {
            continue;
        }
        for square in Square::all(smaller) {
            if !blocked.is_empty() {
                boards.push(kind.board(smaller, &[square], &[])?);
            }
            if !queens.is_empty() {
                boards.push(kind.board(smaller, &[], &[square])?);
            }
        }
    }
    if kind.colors == 2 {
        boards.push(Kind { colors: 1, ..kind }.board(size, blocked, &[])?);
    }

    // Remove one row and one column, which cross on one of the two main diagonals.
    if !problem.is_open() {
        let is_on_a_diagonal =
            |cut: &Square| cut.row() == cut.column() || cut.row() + cut.column() == size - 1;
        for cut in Square::all(size).filter(is_on_a_diagonal) {
            boards.push(kind.board(size - 1, &after_cut(blocked, cut), &after_cut(queens, cut))?);
        }
    }
    for kept in without_runs(blocked) {
        boards.push(kind.board(size, &kept, queens)?);
    }
    for kept in without_runs(queens) {
        boards.push(kind.board(size, blocked, &kept)?);
    }

    let weight = |problem: &Problem| {
        (problem.size(), problem.colors(), problem.blocked().len() + problem.queens().len())
    };
    boards.retain(|smaller| weight(smaller) < weight(problem));
    Ok(boards)
}

/// Where `squares` end up when the row and the column of `cut` are removed from the board.
fn after_cut(squares: &[Square], cut: Square) -> Vec<Square> {
    let moved = |index: usize, removed: usize| if index > removed { index - 1 } else { index };
    let staying = squares.iter().filter(|it| it.row() != cut.row() && it.column() != cut.column());
    let moved = |it: &Square| (moved(it.row(), cut.row()), moved(it.column(), cut.column())).into();
    staying.map(moved).collect()
}

/// Copies of `squares`, each with one contiguous part removed: each half, each quarter, and so on down to
/// each single square.
fn without_runs(squares: &[Square]) -> Vec<Vec<Square>> {
    let mut copies = Vec::new();
    let mut length = squares.len().div_ceil(2);
    while length > 0 {
        for start in (0..squares.len()).step_by(length) {
            let end = squares.len().min(start + length);
            copies.push([&squares[..start], &squares[end..]].concat());
        }
        length /= 2;
    }
    copies
}
