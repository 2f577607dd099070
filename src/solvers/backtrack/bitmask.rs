//! `bitmask`: the attacked columns of the next row are three integers.

use super::{Flow, Found, Observer, Search};
use crate::solver::Candidates;

pub(crate) struct Bitmask;

impl Search for Bitmask {
    const NAME: &str = "bitmask";
    const DESCRIPTION: &str = "Row by row, with three shifted bit masks; no symmetry";

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let allowed = board.row_masks();
        match allowed.first() {
            Some(&open) => State { allowed: &allowed, observer }.fill(0, open, 0, 0, 0),
            None => observer.solved(Found::Itself),
        }
    }
}

struct State<'a, O> {
    allowed: &'a [u64],
    observer: &'a mut O,
}

impl<O: Observer> State<'_, O> {
    /// Tries each `open` square of `row`. The masks hold the squares of that row that are attacked
    /// from straight above, along diagonals that run down to the right, and down to the left.
    fn fill(
        &mut self,
        row: usize,
        mut open: u64,
        columns: u64,
        rightward: u64,
        leftward: u64,
    ) -> Flow {
        while open != 0 {
            let queen = open & open.wrapping_neg();
            open ^= queen;
            self.observer.place(row, row, queen.trailing_zeros() as usize)?;
            let Some(allowed) = self.allowed.get(row + 1) else {
                self.observer.solved(Found::Itself)?;
                continue;
            };
            let (columns, rightward, leftward) =
                (columns | queen, (rightward | queen) << 1, (leftward | queen) >> 1);
            let next = allowed & !(columns | rightward | leftward);
            if next != 0 {
                self.fill(row + 1, next, columns, rightward, leftward)?;
            }
        }
        Flow::Continue(())
    }
}
