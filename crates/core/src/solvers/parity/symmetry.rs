//! Counting only one of each set of symmetric solutions, with a weight that makes up for the others.
//!
//! A solution has four sets of lines with a queen on a dark square: even rows, odd rows, even columns and odd
//! columns. A symmetry of the board moves these sets to each other's places, perhaps reversed or with the
//! shades swapped. So each set gets a *class* that such changes leave alone. A solution is counted only if
//! its even rows have the highest class among the sets that a symmetry could move to their place.

use super::sub_board::{LineSet, Parity};
use crate::board::Problem;
use crate::board::symmetry::Symmetry;

#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    size: usize,
    /// Whether a symmetry can move the odd rows, the even columns or the odd columns to the place of the even
    /// rows. Such a set is *ranked*: its class must not be above that of the even rows.
    pub ranks_odd_rows: bool,
    pub ranks_columns: [bool; 2],
    /// On a board of even size: whether it has mirror symmetry, which swaps the shades and moves no row.
    pub swaps_shades: bool,
    /// On a board of odd size: whether a symmetry reverses the even rows, and whether one reverses the even
    /// columns without moving the rows.
    reverses_rows: bool,
    reverses_columns: bool,
}

/// Which sets have the same class as the even rows.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    pub odd_rows: bool,
    /// How many of the two sets of columns have that class.
    pub columns: u32,
}

impl Rules {
    pub fn from_problem(problem: &Problem) -> Self {
        let size = problem.size();
        let mut rules = Self { size, ..Self::default() };
        // On a board with fewer than two rows, every symmetry is the identity.
        let group = if size < 2 { Vec::new() } else { Symmetry::group_of(problem) };
        for symmetry in group {
            // Reversing an even number of lines changes their parity.
            let changes_parity = symmetry.flips && size.is_multiple_of(2);
            if symmetry.transposes {
                let parity = if changes_parity { Parity::Odd } else { Parity::Even };
                rules.ranks_columns[parity as usize] = true;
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
        // If both shades have the same number of queens, either may be taken for the one with more.
        if is_half { as_even.min(as_even ^ parity.all_lines(self.size)) } else { as_even }
    }

    /// The number of choices of even rows that the choice `dark` is counted for: 1 or 2, or 0 if a symmetric
    /// choice is counted in its place.
    pub fn weight_of_even_rows(self, dark: LineSet) -> u32 {
        if self.swaps_shades {
            // Of a solution and its mirror image, count the one with more queens on dark squares. On a tie,
            // count the one whose queen in row 0 is on a dark square.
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

    /// The number of solutions that a counted one stands for. If other sets tie with the even rows for the
    /// highest class, several images of the solution are counted, and they share the weight.
    pub fn weight_of(self, ties: Ties) -> u32 {
        let places = 1
            + u32::from(self.ranks_odd_rows)
            + self.ranks_columns.map(u32::from).iter().sum::<u32>();
        match 1 + u32::from(ties.odd_rows) + ties.columns {
            // Sharing among three images would make the sum of a job a fraction, so one of them gets the
            // whole weight.
            3 if ties.odd_rows => 0,
            3 => places,
            highest => places / highest,
        }
    }
}
