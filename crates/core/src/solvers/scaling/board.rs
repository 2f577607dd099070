//! The squares that are still open at a node of the search.

use crate::sys::bits::ones;

pub(super) const MAX_SIZE: usize = 64;

/// The column of the queen in each row that has one.
pub(super) type Queens = [u8; MAX_SIZE];

/// The number of the rising diagonal through a square.
#[inline(always)]
pub(super) fn rising(row: usize, column: usize) -> usize {
    row + column
}

/// The number of the falling diagonal through a square. One column to the right, the number is higher by 1.
#[inline(always)]
pub(super) fn falling(row: usize, column: usize) -> usize {
    MAX_SIZE - 1 - row + column
}

/// The state of the *lines* (rows and columns) that still need a queen.
pub(super) enum Lines {
    /// A line has no open square.
    DeadEnd,
    /// The square at this row and column is the only open square of some line, so it must get a queen.
    Forced(usize, usize),
    /// Every line has at least two open squares.
    Free,
}

#[derive(Clone)]
pub(super) struct Board {
    pub size: usize,
    /// For each row, a bit mask of its open squares.
    pub open: [u64; MAX_SIZE],
    /// Bit masks of the rows and of the columns that still need a queen.
    pub rows: u64,
    pub columns: u64,
    pub queens: Queens,
}

impl Board {
    /// `allowed` has one bit mask per row, of the columns that may take a queen.
    pub fn new(allowed: &[u64]) -> Self {
        let size = allowed.len();
        let mut open = [0; MAX_SIZE];
        open[..size].copy_from_slice(allowed);
        let all = (0..size).map(|line| 1 << line).sum();
        Self { size, open, rows: all, columns: all, queens: [0; MAX_SIZE] }
    }

    #[inline(always)]
    pub fn open_rows(&self) -> usize {
        self.rows.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_open(&self, row: usize, column: usize) -> bool {
        self.open[row] >> column & 1 == 1
    }

    #[inline(always)]
    pub fn open_squares(&self) -> usize {
        ones(self.rows).map(|row| self.open[row].count_ones() as usize).sum()
    }

    /// Looks for a row or a column that still needs a queen and has no open square, or only one.
    #[inline(always)]
    pub fn inspect(&self) -> Lines {
        let (mut reached, mut reached_twice) = (0, 0);
        let mut forced = None;
        for row in ones(self.rows) {
            let open = self.open[row];
            if open.count_ones() <= 1 {
                let Some(column) = ones(open).next() else { return Lines::DeadEnd };
                forced = Some((row, column));
            }
            reached_twice |= reached & open;
            reached |= open;
        }
        if reached != self.columns {
            return Lines::DeadEnd;
        }
        let forced = forced.or_else(|| {
            let column = ones(reached & !reached_twice).next()?;
            Some((ones(self.rows).find(|&row| self.is_open(row, column))?, column))
        });
        forced.map_or(Lines::Free, |(row, column)| Lines::Forced(row, column))
    }

    #[inline(always)]
    pub fn place(&mut self, row: usize, column: usize) {
        self.rows &= !(1 << row);
        self.columns &= !(1 << column);
        self.queens[row] = column as u8;
        self.open[row] = 0;
        let queen = 1 << column;
        for other in ones(self.rows) {
            let distance = other.abs_diff(row);
            self.open[other] &= !(queen | queen << distance | queen >> distance);
        }
    }

    #[inline(always)]
    pub fn close(&mut self, row: usize, column: usize) {
        self.open[row] &= !(1 << column);
    }
}
