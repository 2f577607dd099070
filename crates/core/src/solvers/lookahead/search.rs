//! Forward checking on all rows at once. Each row is one lane of a vector.

use super::endings::Endings;
use crate::board::{Candidates, Square};
use crate::contract::{Context, NodeCounter};
use crate::error::Result;

/// The columns of each row, as bits.
type Rows<const ROWS: usize> = [u32; ROWS];

/// A row's number takes this many bits.
const ROW_BITS: u32 = 5;

pub(super) struct Search<'a, const ROWS: usize> {
    size: usize,
    start: Rows<ROWS>,
    /// For each square, the squares that a queen there leaves open.
    left_open: Vec<Rows<ROWS>>,
    endings: Option<&'a Endings<'a>>,
}

/// One level of the search.
#[derive(Clone, Copy)]
struct Level<const ROWS: usize> {
    open: Rows<ROWS>,
    /// A bit for each row that the search must still fill after this one.
    waiting: u32,
    row: usize,
    untried: u32,
}

impl<'a, const ROWS: usize> Search<'a, ROWS> {
    pub fn new(board: &Candidates, endings: Option<&'a Endings<'a>>) -> Self {
        let as_rows = |masks: &[u64]| {
            std::array::from_fn(|row| masks.get(row).map_or(0, |&mask| mask as u32))
        };
        let left_by = |square| as_rows(board.groups().closed_by(square)).map(|closed: u32| !closed);
        let left_open = Square::all(board.size()).map(left_by).collect();
        Self { size: board.size(), start: as_rows(&board.row_masks()), left_open, endings }
    }

    #[inline(always)]
    fn after(&self, open: &Rows<ROWS>, row: usize, column: usize) -> Rows<ROWS> {
        let left_open = &self.left_open[row * self.size + column];
        let mut after = *open;
        for row in 0..ROWS {
            after[row] &= left_open[row];
        }
        after
    }

    /// The number of solutions that have the queens of `opening`.
    #[inline(always)]
    pub fn count(&self, opening: &[Square], context: &Context) -> Result<u128> {
        let mut open = self.start;
        let mut waiting = ((1u64 << self.size) - 1) as u32 & !self.endings.map_or(0, Endings::rows);
        for queen in opening {
            open = self.after(&open, queen.row(), queen.column());
            waiting &= !(1 << queen.row());
        }
        if waiting == 0 {
            return Ok(self.count_endings(&open).into());
        }
        let mut nodes = NodeCounter::start(context)?;
        let mut levels = [level_for(open, waiting); ROWS];
        let (mut depth, mut count) = (0, 0u128);
        let rows_to_fill = (self.size - opening.len()) as u32;
        loop {
            let level = &mut levels[depth];
            if level.untried == 0 {
                let Some(above) = depth.checked_sub(1) else { break };
                depth = above;
                continue;
            }
            let column = level.untried.trailing_zeros() as usize;
            level.untried &= level.untried - 1;
            if !nodes.tick() {
                break;
            }
            let open = self.after(&level.open, level.row, column);
            if level.waiting == 0 {
                count += u128::from(self.count_endings(&open));
                continue;
            }
            // The rows that are left need as many columns, and the tightest of them needs a square.
            let columns = open.iter().fold(0, |columns, row| columns | row).count_ones();
            let below = level_for(open, level.waiting);
            let is_alive = (below.untried != 0) & (columns + depth as u32 + 1 == rows_to_fill);
            // Adding 0 or 1 spares the processor a branch that it could not predict.
            levels[depth + 1] = below;
            depth += usize::from(is_alive);
        }
        nodes.finish()?;
        Ok(count)
    }

    /// The number of solutions once no row is waiting.
    #[inline(always)]
    fn count_endings(&self, open: &Rows<ROWS>) -> u32 {
        match self.endings {
            Some(endings) => endings.count(open),
            None => 1,
        }
    }
}

/// The level that fills the `waiting` row with the fewest open squares.
#[inline(always)]
fn level_for<const ROWS: usize>(open: Rows<ROWS>, waiting: u32) -> Level<ROWS> {
    let mut best = u32::MAX;
    for (row, squares) in open.iter().enumerate() {
        let score = squares.count_ones() << ROW_BITS | row as u32;
        best = best.min(if waiting & (1 << row) != 0 { score } else { u32::MAX });
    }
    let row = (best % (1 << ROW_BITS)) as usize;
    Level { open, waiting: waiting & !(1 << row), row, untried: open[row] }
}
