//! The ways to fill the six middle rows, which the search leaves for last.
//!
//! Without the diagonals of both directions, most branches end in many solutions, and visiting each would take
//! nearly all the time. But the last six queens must take the six columns that are left. So the ways to place
//! them in those columns are listed once, and a branch only counts those that its own queens do not attack.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::search::LANES;
use crate::board::{Candidates, Diagonals, Problem, Square};
use crate::sys::bits::ones;
use crate::sys::simd::{Isa, MAX_LANES};

/// The number of rows. The squares of these rows in as many columns are the bits of a `u64`.
const SIDE: usize = 6;
/// Fills each list up to whole vectors. It is a queen on a square that is always closed.
const PADDING: u64 = 1 << 63;
/// The smallest board has a row above and below them for its openings. On the largest, the lists take 200 MB.
const SIZES: std::ops::RangeInclusive<usize> = SIDE + 2..=20;

pub(super) struct Endings<'a> {
    board: &'a Candidates,
    first_row: usize,
    /// The placements for each set of columns, whose bits are its index. Each list is made on first use.
    by_columns: Vec<OnceLock<Box<[u64]>>>,
}

fn is_worthwhile(size: usize, diagonals: Diagonals) -> bool {
    SIZES.contains(&size) && diagonals < Diagonals::Both
}

impl<'a> Endings<'a> {
    pub fn if_worthwhile(board: &'a Candidates) -> Option<Self> {
        let size = board.size();
        is_worthwhile(size, board.groups().rules().diagonals()).then(|| {
            let by_columns = (0..1 << size).map(|_| OnceLock::new()).collect();
            Self { board, first_row: (size - SIDE) / 2, by_columns }
        })
    }

    /// A bound on the memory that the lists for `problem` take.
    pub fn most_bytes(problem: &Problem) -> f64 {
        let size = problem.size();
        if !is_worthwhile(size, problem.rules().diagonals()) {
            return 0.0;
        }
        (size - SIDE + 1..=size).product::<usize>() as f64 * size_of::<u64>() as f64
    }

    /// A bit for each of the rows.
    pub fn rows(&self) -> u32 {
        ((1 << SIDE) - 1) << self.first_row
    }

    /// The number of ways to fill the rows, once all others have their queens. `open` has the open squares of the
    /// first rows of the board, and `columns` a bit for each column that is left.
    #[inline(always)]
    pub fn count<I: Isa>(&self, isa: I, open: &[u32; LANES], columns: u32) -> u32 {
        let open = u32x16::from_slice(isa, open);
        let (mut closed, mut rest) = (PADDING, columns);
        for index in 0..SIDE {
            let column = rest & rest.wrapping_neg();
            rest -= column;
            let rows = (open & column).simd_eq(u32x16::splat(isa, 0)).to_bitmask();
            closed |= (rows >> self.first_row & ((1 << SIDE) - 1)) << (index * SIDE);
        }
        let placements =
            self.by_columns[columns as usize].get_or_init(|| self.placements_in(columns));
        let mut count = 0;
        for queens in placements.chunks_exact(I::Words::LEN) {
            let attacked = I::Words::from_slice(isa, queens) & closed;
            count += attacked.simd_eq(I::Words::splat(isa, 0)).to_bitmask().count_ones();
        }
        count
    }

    /// Each placement in `columns`, with the bit `index of the column * SIDE + row` for each queen.
    fn placements_in(&self, columns: u32) -> Box<[u64]> {
        let columns: Vec<_> = ones(columns.into()).collect();
        let mut placements = Vec::new();
        let open = std::array::from_fn(|row| {
            let allowed =
                columns.iter().filter(|&&column| self.board.allows(self.first_row + row, column));
            allowed.map(|column| 1 << column).sum()
        });
        self.place(&columns, 0, open, 0, &mut placements);
        placements.resize(placements.len().next_multiple_of(MAX_LANES), PADDING);
        placements.into()
    }

    /// Adds each way to complete `queens` from `row` down, on the `open` squares.
    fn place(
        &self,
        columns: &[usize],
        row: usize,
        open: [u64; SIDE],
        queens: u64,
        placements: &mut Vec<u64>,
    ) {
        if row == SIDE {
            return placements.push(queens);
        }
        for column in ones(open[row]) {
            let closed = &self.board.groups().closed_by(Square::new(self.first_row + row, column))
                [self.first_row..];
            let left_open = std::array::from_fn(|row| open[row] & !closed[row]);
            let index = columns.partition_point(|&other| other < column);
            self.place(columns, row + 1, left_open, queens | 1 << (index * SIDE + row), placements);
        }
    }
}
