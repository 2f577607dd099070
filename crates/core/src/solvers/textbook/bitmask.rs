//! `bitmask`: the attacked squares of a row are three integers, with one bit for each column.

use super::other_rules;
use super::search::{Flow, Found, Observer, Search};
use crate::board::Candidates;

pub(crate) struct Bitmask;

impl Search for Bitmask {
    const NAME: &str = "bitmask";
    const DESCRIPTION: &str = "Row by row, with three shifted bit masks; no symmetry";
    const TAKES_ANY_RULES: bool = true;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        if !board.is_plain() {
            return other_rules::bitmask(board, observer);
        }
        if board.size() == 0 {
            return observer.solved(Found::Itself);
        }
        let allowed = board.row_masks();
        fill(&allowed, 0, allowed[0], Attacks::default(), observer)
    }
}

/// The squares of one row that the queens above it attack.
#[derive(Clone, Copy, Default)]
struct Attacks {
    straight_down: u64,
    down_right: u64,
    down_left: u64,
}

impl Attacks {
    /// The attacks on the next row, once this one has `queen`. A diagonal moves by one column per row.
    fn below(self, queen: u64) -> Self {
        Self {
            straight_down: self.straight_down | queen,
            down_right: (self.down_right | queen) << 1,
            down_left: (self.down_left | queen) >> 1,
        }
    }

    fn all(self) -> u64 {
        self.straight_down | self.down_right | self.down_left
    }
}

/// Tries each `untried` square of `row`. `allowed` has the squares of each row that are not blocked.
fn fill(
    allowed: &[u64],
    row: usize,
    mut untried: u64,
    attacks: Attacks,
    observer: &mut impl Observer,
) -> Flow {
    while untried != 0 {
        // Negating a number flips every bit above its lowest 1, so the AND leaves only that 1.
        let queen = untried & untried.wrapping_neg();
        untried -= queen;
        observer.place(row, row, queen.trailing_zeros() as usize)?;
        if row + 1 >= allowed.len() {
            observer.solved(Found::Itself)?;
            continue;
        }
        let attacks_below = attacks.below(queen);
        let free_below = allowed[row + 1] & !attacks_below.all();
        if free_below != 0 {
            fill(allowed, row + 1, free_below, attacks_below, observer)?;
        }
    }
    Flow::Continue(())
}
