//! The bound. This is the only module in which weights rule out a node or a square.
//!
//! Each open column has a weight, and each diagonal has one of at most 0. A square weighs as much as
//! its column and its two diagonals together. A solution uses every open column once and each
//! diagonal at most once, so its squares together weigh at least the total of all weights.
//!
//! The *cost* of a square is how much lighter it is than the heaviest square of its row. The *slack*
//! is the sum of those heaviest squares, less the total of all weights. A solution has one square in
//! each row, so the costs of its squares add up to the slack at most. No cost is negative. So with a
//! negative slack there is no solution, and a square that costs more than the slack is in none.
//!
//! **Rounding cannot make this wrong.** The argument holds for any weights. They are whole numbers
//! within [`LIMIT`], so the slack and each cost are computed exactly. Floats serve only to choose
//! the weights and the branch, and a poor choice only makes the search longer.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

use super::board::{Board, MAX_SIZE, falling, rising};
use super::vectors::{LANES, load, store};
use super::weights::{LIMIT, Weights};
use crate::sys::bits::ones;

/// An open square weighs between -3 and 1 times `LIMIT`, so no open square costs more than this.
const HIGHEST_COST: i32 = 4 * LIMIT;
/// The weight of a closed square, which is lighter than any open one.
const CLOSED: i32 = -8 * LIMIT;

#[repr(C, align(64))]
pub(super) struct Bound {
    /// The cost of each square, indexed by row and column. Only the rows that still need a queen are up to
    /// date.
    pub costs: [[i32; MAX_SIZE]; MAX_SIZE],
    pub slack: i64,
}

impl Bound {
    pub fn new() -> Box<Self> {
        Box::new(Self { costs: [[0; _]; _], slack: 0 })
    }

    /// Computes the costs and the slack. `VECTORS` is the number of vectors that hold one row of the board.
    #[inline(always)]
    pub fn update<S: Simd, const VECTORS: usize>(
        &mut self,
        simd: S,
        board: &Board,
        weights: &Weights,
    ) {
        let columns: [i32x16<S>; VECTORS] = load(simd, &weights.columns);
        let mut slack = -weights.total(LANES * VECTORS);
        for row in ones(board.rows) {
            let up: [i32x16<S>; VECTORS] = load(simd, &weights.diagonals[0][rising(row, 0)..]);
            let down: [i32x16<S>; VECTORS] = load(simd, &weights.diagonals[1][falling(row, 0)..]);
            let mut squares = [i32x16::splat(simd, CLOSED); VECTORS];
            let mut heaviest = squares[0];
            for part in 0..VECTORS {
                let is_open = mask32x16::from_bitmask(simd, board.open[row] >> (LANES * part));
                squares[part] =
                    is_open.select(columns[part] + up[part] + down[part], squares[part]);
                heaviest = heaviest.max(squares[part]);
            }
            let heaviest = heaviest.reduce_max();
            slack += i64::from(heaviest);
            for square in &mut squares {
                *square = i32x16::splat(simd, heaviest) - *square;
            }
            store(squares, &mut self.costs[row]);
        }
        self.slack = slack;
    }

    /// Closes the squares that cost more than the slack, which must not be negative.
    #[inline(always)]
    pub fn close_costly_squares<S: Simd, const VECTORS: usize>(&self, simd: S, board: &mut Board) {
        let slack = self.slack.min(HIGHEST_COST.into()) as i32;
        for row in ones(board.rows) {
            let costs: [i32x16<S>; VECTORS] = load(simd, &self.costs[row]);
            for (part, costs) in costs.into_iter().enumerate() {
                board.open[row] &= !(costs.simd_gt(slack).to_bitmask() << (LANES * part));
            }
        }
    }

    /// Returns a function from the row and column of an open square to its cost, in 255ths of the slack.
    /// Costs are rounded down, so those of a solution's squares add up to 255 at most.
    #[inline(always)]
    pub fn small_costs(&self) -> impl Fn(usize, usize) -> u8 {
        let factor = (255 << 32) / self.slack.max(1);
        move |row, column| ((i64::from(self.costs[row][column]) * factor) >> 32) as u8
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::weights::LIMIT;
    use super::*;
    use crate::solvers::local::min_conflicts::MinConflicts;
    use crate::{Context, Problem, Solver};

    #[test]
    fn no_weights_however_wild_rule_out_a_solution() {
        let mut random = Rng::with_seed(1);
        let simd = fearless_simd::Fallback::new();
        for size in [4, 9, 33, 64] {
            let solution =
                MinConflicts.first(&Problem::open(size), &Context::new()).unwrap().unwrap();
            for reach in [1, 1000, LIMIT].repeat(20) {
                // With few other squares and weights on the diagonals, the slack is often exactly 0.
                let others =
                    |random: &mut Rng| u64::from(random.usize(..size) == 0) << random.usize(..size);
                let open: Vec<u64> = solution
                    .columns()
                    .iter()
                    .map(|column| 1 << column | others(&mut random))
                    .collect();
                let mut board = Board::new(&open);
                let mut weights = Weights::EVEN;
                weights.columns[..size]
                    .fill_with(|| [-reach, reach, random.i32(-reach..=reach)][random.usize(..3)]);
                let diagonals = weights.diagonals.as_flattened_mut();
                for _ in 0..[0, 2, 1000][random.usize(..3)] {
                    diagonals[random.usize(..diagonals.len())] = -reach;
                }
                let mut bound = Bound::new();
                bound.update::<_, 4>(simd, &board, &weights);
                assert!(bound.slack >= 0);
                bound.close_costly_squares::<_, 4>(simd, &mut board);
                let queens = || solution.columns().iter().copied().enumerate();
                assert!(queens().all(|(row, column)| board.is_open(row, column)));
                let cost_of = bound.small_costs();
                let cost: u32 = queens().map(|(row, column)| u32::from(cost_of(row, column))).sum();
                assert!(cost <= 255);
            }
        }
    }
}
