//! The ways to fill the six middle rows, which the search leaves for last.
//!
//! Without the diagonals of both directions, most branches end in many solutions, and visiting each would take
//! nearly all the time. But the last six queens must take the six columns that are left. So the ways to place
//! them in those columns are listed once, and a branch only counts those that its own queens do not attack.

use std::sync::OnceLock;

use super::openings::is_attacked;
use crate::board::{Candidates, Diagonals, Problem, Square};
use crate::sys::bits::ones;

/// The number of rows. The squares of these rows in as many columns are the bits of a `u64`.
const SIDE: usize = 6;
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

    /// The number of ways to fill the rows, once all others have their queens and leave these squares `open`.
    #[inline(always)]
    pub fn count(&self, open: &[u32]) -> u32 {
        let open = &open[self.first_row..][..SIDE];
        let columns = open.iter().fold(0, |columns, row| columns | row);
        if columns.count_ones() as usize != SIDE {
            return 0;
        }
        let (mut closed, mut rest) = (0u64, columns);
        for index in 0..SIDE {
            let column = rest.trailing_zeros();
            rest &= rest - 1;
            for (row, open) in open.iter().enumerate() {
                closed |= u64::from(!open >> column & 1) << (row * SIDE + index);
            }
        }
        let placements =
            self.by_columns[columns as usize].get_or_init(|| self.placements_in(columns));
        placements.iter().filter(|&&queens| queens & closed == 0).count() as u32
    }

    /// Each placement in `columns`, with the bit `row * SIDE + index of the column` for each queen.
    fn placements_in(&self, columns: u32) -> Box<[u64]> {
        let columns: Vec<_> = ones(columns.into()).collect();
        let mut placements = Vec::new();
        self.place(&columns, &mut Vec::new(), 0, &mut placements);
        placements.into()
    }

    fn place(
        &self,
        columns: &[usize],
        queens: &mut Vec<Square>,
        bits: u64,
        placements: &mut Vec<u64>,
    ) {
        if queens.len() == SIDE {
            return placements.push(bits);
        }
        let (row, first_bit) = (self.first_row + queens.len(), queens.len() * SIDE);
        for (index, &column) in columns.iter().enumerate() {
            let square = Square::new(row, column);
            if self.board.allows(row, column) && !is_attacked(self.board.groups(), square, queens) {
                queens.push(square);
                self.place(columns, queens, bits | 1 << (first_bit + index), placements);
                queens.pop();
            }
        }
    }
}
