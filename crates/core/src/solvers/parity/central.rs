//! The few diagonals by which the placements of a dense shade are sorted.
//!
//! A query that uses a diagonal on which all members of a block stand need not be tested against that block.
//! For a sparse shade, cluster.rs forms blocks from any members and by any diagonals. In a dense block each
//! slot is reserved for a given key, so there is little choice, and sorting by a handful of central diagonals
//! works as well as sorting by all.

use super::plan::LARGEST_CACHED;
use super::sub_board::FALLING;

/// A set of central diagonals. The lowest bits are those nearest to the center.
pub(super) type Central = u8;

/// The number of diagonals that count as central on a board of `size` rows. Each subset of them needs its own
/// list of queries. Those lists would take too much memory on the smaller boards, where all queries are
/// cached, so there the number is 0.
pub(super) fn central_diagonals(size: usize) -> usize {
    if size > LARGEST_CACHED { 6 } else { 0 }
}

/// The central diagonals that are in the set `diagonals`.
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
