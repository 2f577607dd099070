//! Counting one of each set of symmetric solutions, and weighing it.
//!
//! A solution has four sets of lines with a dark queen: even rows, odd rows, even columns and odd
//! columns. A symmetry of the board moves these to each other's places, perhaps reversed or with
//! the shades swapped. So each set gets a *class* that such changes leave alone, and a solution is
//! counted only if its even rows have the highest class of the sets that could be in their place.

use super::sub_board::{LineSet, Parity};
use crate::board::Problem;
use crate::board::symmetry::Symmetry;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    size: usize,
    /// The sets that a symmetry can put in the place of the even rows. Columns are by parity.
    pub ranks_odd_rows: bool,
    pub ranks_columns: [bool; 2],
    /// On an even board: whether it can be mirrored, which swaps the shades and moves no row.
    pub swaps_shades: bool,
    /// On an odd board: whether the even rows can be reversed, and the even columns without the rows.
    reverses_rows: bool,
    reverses_columns: bool,
}

/// Which sets have the same class as the even rows.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    pub odd_rows: bool,
    /// Of the two sets of columns.
    pub columns: u32,
}

impl Rules {
    pub fn of(problem: &Problem) -> Self {
        let size = problem.size();
        let mut rules = Self {
            size,
            ranks_odd_rows: false,
            ranks_columns: [false; 2],
            swaps_shades: false,
            reverses_rows: false,
            reverses_columns: false,
        };
        // On a smaller board every symmetry is the identity.
        let group = if size < 2 { Vec::new() } else { Symmetry::group_of(problem) };
        for symmetry in group {
            // Reversing an even number of lines changes their parity.
            let changes_parity = symmetry.flips && size.is_multiple_of(2);
            if symmetry.transposes {
                rules.ranks_columns
                    [if changes_parity { Parity::Odd } else { Parity::Even } as usize] = true;
            } else if size.is_multiple_of(2) {
                rules.ranks_odd_rows |= changes_parity;
                rules.swaps_shades |= symmetry == Symmetry::MIRROR;
            } else {
                rules.reverses_rows |= symmetry.flips;
                rules.reverses_columns |= symmetry == Symmetry::MIRROR;
            }
        }
        rules
    }

    fn reversed(self, set: LineSet, parity: Parity) -> LineSet {
        set.reverse_bits().checked_shr(LineSet::BITS - parity.lines(self.size) as u32).unwrap_or(0)
    }

    /// One set that stands for `set` and all its images. `set` belongs to the shade with more queens.
    pub fn representative(self, set: LineSet, parity: Parity) -> LineSet {
        if self.size % 2 == 1 {
            return set.min(self.reversed(set, parity));
        }
        let as_even = if parity == Parity::Odd { self.reversed(set, parity) } else { set };
        let is_half = 4 * set.count_ones() as usize == self.size;
        // If both shades have as many queens, either may be taken for the one with more.
        if is_half { as_even.min(as_even ^ parity.all_lines(self.size)) } else { as_even }
    }

    /// For how many sets this one of even rows is counted: 0, 1 or 2.
    pub fn weight_of_even_rows(self, dark: LineSet) -> u32 {
        if self.swaps_shades {
            // Of a solution and its mirror image, take the one with more dark queens, or else with a dark one in row 0.
            let is_taken = (4 * dark.count_ones() as usize, dark & 1) > (self.size, 0);
            if is_taken { 2 } else { 0 }
        } else if self.reverses_rows {
            self.weight_against_reverse(dark)
        } else {
            1
        }
    }

    pub fn weight_of_columns(self, dark: LineSet, parity: Parity) -> u32 {
        if self.reverses_columns && parity == Parity::Even {
            self.weight_against_reverse(dark)
        } else {
            1
        }
    }

    fn weight_against_reverse(self, set: LineSet) -> u32 {
        match set.cmp(&self.reversed(set, Parity::Even)) {
            std::cmp::Ordering::Less => 2,
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => 0,
        }
    }

    /// The images of a solution share their weight if several have the highest class in the even rows.
    pub fn weight_of(self, ties: Ties) -> u32 {
        let places = 1
            + u32::from(self.ranks_odd_rows)
            + self.ranks_columns.map(u32::from).iter().sum::<u32>();
        match 1 + u32::from(ties.odd_rows) + ties.columns {
            // Thirds would make the sum of a job a fraction, so one of the three images takes all.
            3 if ties.odd_rows => 0,
            3 => places,
            highest => places / highest,
        }
    }
}
