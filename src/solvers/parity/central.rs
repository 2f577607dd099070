//! The few diagonals by which the placements of a dense shade are sorted.
//!
//! A query that uses a diagonal on which all members of a block stand need not be tested against it.
//! cluster.rs can choose among all members and diagonals. A dense block has places for given keys,
//! so there is little choice, and a handful of central diagonals is as good as all.

use super::plan::LARGEST_CACHED;
use super::sub_board::FALLING;

/// A set of central diagonals. The lowest bits are those nearest to the center.
pub(super) type Central = u8;

/// How many diagonals are central on a board of `size` rows. Each set of them has a list of queries,
/// which would take too much memory where all queries are kept.
pub(super) fn central_diagonals(size: usize) -> usize {
    if size > LARGEST_CACHED { 6 } else { 0 }
}

/// The central ones of `diagonals`.
#[inline(always)]
pub(super) fn central_of(diagonals: u64, size: usize) -> Central {
    if central_diagonals(size) == 0 {
        return 0;
    }
    let middle = (size - 1) / 2;
    let both_directions = |number: usize| {
        (diagonals >> number & 1 | (diagonals >> (FALLING + number) & 1) << 1) as Central
    };
    both_directions(middle) | both_directions(middle + 1) << 2 | both_directions(middle - 1) << 4
}
