//! Iterative scaling, which finds good weights and estimates where the queens are.
//!
//! Each row's queen is divided among its squares, and a square with a lower cost gets a greater *share*. Then
//! the shares on each diagonal are scaled to add up to at most one queen, and those on each column to exactly
//! one. The logarithms of the scaling factors are added to the weights. Nothing here can make an answer
//! wrong, because the bound holds for any weights.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::board::{Board, MAX_SIZE};
use super::bound::Bound;
use super::vectors::{LANES, load, store, sum};
use super::weights::{DOUBLE, LIMIT, Weights, logarithm, power};
use crate::sys::bits::ones;

/// Higher costs are capped at this value. They would give very small floats, on which processors are slow.
const HIGHEST_COST: i32 = 50 * DOUBLE;
/// A round raises no weight by more than this.
const MAX_STEP: i32 = 24 * DOUBLE;
/// When a line is chosen for branching, the score of one at the edge is reduced by about this fraction. Lines
/// in the middle are preferred because their queens attack more squares.
const EDGE_PENALTY: f32 = 0.5;

/// The share of a queen that each square gets. `VECTORS` is the number of vectors that hold one row of the
/// board.
pub(super) struct Shares<S: Simd, const VECTORS: usize> {
    simd: S,
    /// The shares of each row. A row's width of zeros lies before and after each row, so that it
    /// can be read with any shift.
    values: Vec<f32>,
    /// The index in `values` at which the first row starts.
    first: usize,
}

impl<S: Simd, const VECTORS: usize> Shares<S, VECTORS> {
    const WIDTH: usize = LANES * VECTORS;

    pub fn new(simd: S) -> Self {
        let values = vec![0.0; (2 * Self::WIDTH + 1) * Self::WIDTH + LANES];
        // Align the rows, because a vector that crosses a cache line takes two loads.
        let first = Self::WIDTH + values.as_ptr().align_offset(size_of::<f32x16<S>>()).min(LANES);
        Self { simd, values, first }
    }

    #[inline(always)]
    fn start_of(&self, row: usize) -> usize {
        self.first + 2 * Self::WIDTH * row
    }

    #[inline(always)]
    fn row(&self, row: usize) -> [f32x16<S>; VECTORS] {
        load(self.simd, &self.values[self.start_of(row)..])
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, shares: [f32x16<S>; VECTORS]) {
        let start = self.start_of(row);
        store(shares, &mut self.values[start..]);
    }

    /// Divides each row's queen among its squares.
    #[inline(always)]
    pub fn divide_rows(&mut self, board: &Board, bound: &Bound) {
        for row in ones(board.rows) {
            let costs: [i32x16<S>; VECTORS] = load(self.simd, &bound.costs[row]);
            let mut shares = [f32x16::splat(self.simd, 0.0); VECTORS];
            for part in 0..VECTORS {
                shares[part] = power(-costs[part].min(HIGHEST_COST));
            }
            let factor = sum(shares).recip();
            for share in &mut shares {
                *share *= factor;
            }
            self.set_row(row, shares);
        }
    }

    /// Completes a round of scaling after [`divide_rows`](Self::divide_rows): scales the diagonals and then
    /// the columns, and updates `weights` to match.
    #[inline(always)]
    pub fn improve(&mut self, board: &Board, weights: &mut Weights) {
        let [columns, rising, falling] = weights.within(Self::WIDTH);
        self.limit_diagonals(board, rising, |row| row);
        let column_sums = self.limit_diagonals(board, falling, |row| Self::WIDTH - 1 - row);
        self.fill_columns(board, column_sums, columns);
    }

    /// Scales the shares on each diagonal of one direction to add up to one queen, or to less if the
    /// diagonal's weight would otherwise rise above 0. `first_of(row)` is the index in `weights` of the
    /// diagonal through the first square of that row. Returns the sum of the new shares in each column.
    #[inline(always)]
    fn limit_diagonals(
        &mut self,
        board: &Board,
        weights: &mut [i32],
        first_of: impl Fn(usize) -> usize,
    ) -> [f32x16<S>; VECTORS] {
        let mut sums = [f32x16::splat(self.simd, 0.0); 2 * MAX_SIZE / LANES];
        let sums = &mut sums[..2 * VECTORS];
        for row in ones(board.rows) {
            let shifted = &self.values[self.start_of(row) - first_of(row)..][..2 * Self::WIDTH];
            for part in 0..2 * VECTORS {
                sums[part] += f32x16::from_slice(self.simd, &shifted[LANES * part..][..LANES]);
            }
        }

        let mut factors = [0.0; 2 * MAX_SIZE];
        for (part, &sum) in sums.iter().enumerate() {
            let weights = &mut weights[LANES * part..][..LANES];
            let old = i32x16::from_slice(self.simd, weights);
            (old + step_to_one(sum)).max(-LIMIT).min(0).store_slice(weights);
            let factor = sum.recip().min(power((-old).min(MAX_STEP)));
            factor.store_slice(&mut factors[LANES * part..][..LANES]);
        }

        let mut column_sums = [f32x16::splat(self.simd, 0.0); VECTORS];
        for row in ones(board.rows) {
            let factors: [f32x16<S>; VECTORS] = load(self.simd, &factors[first_of(row)..]);
            let mut shares = self.row(row);
            for part in 0..VECTORS {
                shares[part] *= factors[part];
                column_sums[part] += shares[part];
            }
            self.set_row(row, shares);
        }
        column_sums
    }

    /// Changes the weight of each open column by the amount that makes its shares, which add up to `sums`, add
    /// up to one queen.
    #[inline(always)]
    fn fill_columns(&self, board: &Board, sums: [f32x16<S>; VECTORS], weights: &mut [i32]) {
        for (part, sum) in sums.into_iter().enumerate() {
            let weights = &mut weights[LANES * part..][..LANES];
            let old = i32x16::from_slice(self.simd, weights);
            let new = (old + step_to_one(sum)).max(-LIMIT).min(LIMIT);
            let is_open = mask32x16::from_bitmask(self.simd, board.columns >> (LANES * part));
            is_open.select(new, old).store_slice(weights);
        }
    }

    /// Chooses the square to branch on. It is the open square with the greatest share on the row or column
    /// whose queen is the most certain, which is the line with the greatest sum of squared shares. Every line
    /// that needs a queen must have an open square.
    #[inline(always)]
    pub fn likeliest_square(&self, board: &Board) -> (usize, usize) {
        let mut by_row = [0.0; MAX_SIZE];
        let mut sums = [f32x16::splat(self.simd, 0.0); VECTORS];
        let mut squared_sums = sums;
        for row in ones(board.rows) {
            let mut shares = self.row(row);
            for part in 0..VECTORS {
                sums[part] += shares[part];
                shares[part] *= shares[part];
                squared_sums[part] += shares[part];
            }
            by_row[row] = sum(shares);
        }
        // Unlike those of a row, the shares of a column need not add up to 1, so they are normalized here.
        for part in 0..VECTORS {
            squared_sums[part] /= sums[part] * sums[part];
        }
        let mut by_column = [0.0; MAX_SIZE];
        store(squared_sums, &mut by_column);

        let preference = |line: usize| {
            1.0 - EDGE_PENALTY * (2 * line + 1).abs_diff(board.size) as f32 / board.size as f32
        };
        let (row, row_score) = greatest(ones(board.rows), |row| by_row[row] * preference(row));
        let (column, column_score) =
            greatest(ones(board.columns), |column| by_column[column] * preference(column));
        let share = |row: usize, column: usize| self.values[self.start_of(row) + column];
        if column_score > row_score {
            let rows = ones(board.rows).filter(|&row| board.is_open(row, column));
            (greatest(rows, |row| share(row, column)).0, column)
        } else {
            (row, greatest(ones(board.open[row]), |column| share(row, column)).0)
        }
    }
}

/// For lines whose shares add up to `sums`, the change of weight that makes them add up to 1. A rise is
/// capped at `MAX_STEP`.
#[inline(always)]
fn step_to_one<S: Simd>(sums: f32x16<S>) -> i32x16<S> {
    (-logarithm(sums)).min(MAX_STEP)
}

/// The first of `lines` with the greatest `score`, and that score.
#[inline(always)]
fn greatest(lines: impl Iterator<Item = usize>, score: impl Fn(usize) -> f32) -> (usize, f32) {
    lines
        .map(|line| (line, score(line)))
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .expect("the board has an open row, and no empty line")
}
