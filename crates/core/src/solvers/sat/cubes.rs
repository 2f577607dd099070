//! Splitting a problem into cubes: boards with the queens of the middle rows fixed.
//!
//! Each cube leaves a small formula with few solutions, so blocking clauses never pile up and slow its solver
//! down.

use std::ops::ControlFlow;

use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Diagonals, Problem, Solution, Square};
use crate::contract::{Context, Task, parallel};
use crate::error::{Error, Result};

/// The number of open rows of each color that a cube leaves to the SAT solver. With fewer, the time goes into
/// starting solvers, and with more, into blocking clauses.
const ROWS_LEFT: usize = 9;
/// The most rows of each color that a cube fixes. On a large board, fixing more would amount to plain
/// backtracking.
const MAX_FIXED: usize = 8;
/// Weights are counted in twelfths, so that they stay whole numbers. A weight is divided by the number of
/// queens on an orbit, and that is one to four, because an orbit lies on the border of the board.
const TWELFTHS_PER_SOLUTION: u128 = 12;

/// One case of the split: the solutions with a white queen on `anchor`, a square of the top row, and none on
/// the orbit of an earlier case's anchor. The *orbit* of a square is the set of its images under the
/// symmetries.
///
/// Every solution has a queen in the top row, so some orbit is the first on which it has a queen. By
/// symmetry, the number of solutions with m queens on that orbit is |orbit| / m times the number of those
/// among them that have a queen on the anchor.
struct Case {
    anchor: Square,
    orbit: Vec<Square>,
    /// Whether the anchor is the top left corner, and swapping rows with columns maps the case onto itself.
    /// The diagonals must count too, or a queen could be its own image, or stand beside it.
    is_transposable: bool,
}

impl Case {
    /// The number of solutions that `solution` stands for, in twelfths.
    fn weight(&self, solution: &Solution) -> u128 {
        let has_queen = |square: &&Square| solution.columns()[square.row()] == square.column();
        let queens = self.orbit.iter().filter(has_queen).count();
        TWELFTHS_PER_SOLUTION * self.orbit.len() as u128 / queens as u128
    }
}

pub(super) struct Split {
    /// The allowed squares for each color.
    boards: Vec<Candidates>,
    cases: Vec<Case>,
    /// The colors and rows to fix, in order.
    rows: Vec<(usize, usize)>,
}

impl Split {
    pub fn for_counting(problem: &Problem) -> Self {
        Self::new(problem, &Symmetry::group_of(problem), MAX_FIXED)
    }

    /// A split that uses no symmetry, so that every solution is in some cube. To find just one solution, a
    /// coarse split is enough.
    pub fn for_search(problem: &Problem, task: Task) -> Self {
        let identity: Vec<_> = Symmetry::all().take(1).collect();
        Self::new(problem, &identity, if task == Task::First { 1 } else { MAX_FIXED })
    }

    fn new(problem: &Problem, group: &[Symmetry], max_fixed: usize) -> Self {
        let size = problem.size();
        let board = Candidates::from_problem(problem);
        let mut anchors: Vec<_> = (0..size).filter(|&column| board.allows(0, column)).collect();
        // Take the anchors from the corners inwards. That order leaves the most squares blocked in the
        // largest cases.
        anchors.sort_by_key(|&column| column.min(size - 1 - column));
        let mut cases: Vec<Case> = Vec::new();
        for anchor in anchors.into_iter().map(|column| Square::new(0, column)) {
            if !cases.iter().any(|case| case.orbit.contains(&anchor)) {
                let mut orbit: Vec<_> =
                    group.iter().map(|symmetry| symmetry.apply(anchor, size)).collect();
                orbit.sort();
                orbit.dedup();
                let is_transposable = anchor.column() == 0
                    && group.contains(&Symmetry::TRANSPOSE)
                    && problem.rules().diagonals() >= Diagonals::Both;
                cases.push(Case { anchor, orbit, is_transposable });
            }
        }

        let mut open_rows: Vec<_> =
            (1..size).filter(|&row| board.columns_in(row).count() > 1).collect();
        open_rows.sort_by_key(|&row| (2 * row).abs_diff(size - 1));
        open_rows.truncate(open_rows.len().saturating_sub(ROWS_LEFT).min(max_fixed));
        let rows =
            (0..problem.colors()).flat_map(|color| open_rows.iter().map(move |&row| (color, row)));
        Self { rows: rows.collect(), boards: vec![board; problem.colors()], cases }
    }

    fn boards_of_case(&self, case: usize) -> Vec<Candidates> {
        let mut boards = self.boards.clone();
        for &square in self.cases[..case].iter().flat_map(|earlier| &earlier.orbit) {
            boards[0].block(square);
        }
        with_queen(&boards, 0, self.cases[case].anchor)
    }

    /// Passes each cube to `solve`, until `solve` returns `Break`.
    pub fn for_each(
        &self,
        context: &Context,
        mut solve: impl FnMut(&[Candidates]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if self.cases.is_empty() {
            return solve(&self.boards).map(drop);
        }
        for case in 0..self.cases.len() {
            if fix_rows(&self.boards_of_case(case), &self.rows, context, &mut solve)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Counts the solutions of all cubes, each with its symmetry weight. `solve` must pass every solution of
    /// the given cube to the given visitor.
    pub fn count(
        &self,
        context: &Context,
        solve: impl Fn(&[Candidates], &mut (dyn FnMut(&Solution) + Send)) -> Result<()> + Sync,
    ) -> Result<u128> {
        if self.cases.is_empty() {
            // The top row is blocked or does not exist.
            let mut count = 0;
            solve(&self.boards, &mut |_| count += 1)?;
            return Ok(count);
        }
        // A job is a case together with the column of the first fixed row.
        let choices = if self.rows.is_empty() { 1 } else { self.boards[0].size() };
        let count_job = |(): &mut (), job: usize| {
            let (case, column) = (job / choices, job % choices);
            let (mut boards, mut copies) = (self.boards_of_case(case), 1);
            if let Some(&(color, row)) = self.rows.first() {
                if !boards[color].allows(row, column) {
                    return Ok(0);
                }
                boards = with_queen(&boards, color, Square::new(row, column));
                if self.cases[case].is_transposable {
                    // Transposing swaps the queens of this row and of the column with the same number. So
                    // it is enough to count the solutions in which the column's queen is further from the edge.
                    (0..column).for_each(|above| boards[color].block(Square::new(above, row)));
                    copies = 2;
                }
            }
            let later_rows = self.rows.get(1..).unwrap_or_default();
            let mut twelfths = 0;
            let _ = fix_rows(&boards, later_rows, context, &mut |cube| {
                solve(cube, &mut |solution| twelfths += self.cases[case].weight(solution))?;
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(copies * twelfths)
        };
        let twelfths = parallel::sum(context, self.cases.len() * choices, || (), count_job)?;
        if twelfths % TWELFTHS_PER_SOLUTION != 0 {
            let message = "the cubes' weighted counts do not add up to a whole number";
            return Err(Error::Check(message.into()));
        }
        Ok(twelfths / TWELFTHS_PER_SOLUTION)
    }
}

fn with_queen(boards: &[Candidates], color: usize, queen: Square) -> Vec<Candidates> {
    let mut boards = boards.to_vec();
    for (index, board) in boards.iter_mut().enumerate() {
        if index == color { board.place(queen) } else { board.block(queen) }
    }
    boards
}

fn fix_rows(
    boards: &[Candidates],
    rows: &[(usize, usize)],
    context: &Context,
    solve: &mut impl FnMut(&[Candidates]) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    context.check()?;
    // The formula would have an empty clause, and starting a solver for it costs more than most solves.
    if boards.iter().any(Candidates::has_an_empty_line) {
        return Ok(ControlFlow::Continue(()));
    }
    let Some((&(color, row), later)) = rows.split_first() else {
        return solve(boards);
    };
    for column in boards[color].columns_in(row) {
        let boards = with_queen(boards, color, Square::new(row, column));
        if fix_rows(&boards, later, context, solve)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
