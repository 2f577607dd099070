//! Testing one placement against hundreds at once.
//!
//! A *block* holds hundreds of placements of one sub-board, its *members*, with one bit of a vector for each.
//! A *query* is a placement of the shade's other sub-board. A table holds, for each two rows of that
//! sub-board and each pair of columns, the members that those two queens do not attack. Testing a query
//! against the whole block then takes one load and one AND for each two of its queens.

use fearless_simd::prelude::*;

use super::sub_board::{LineSet, SubBoard};
use crate::sys::bits::ones;
use crate::sys::simd::{Isa, MAX_LANES};

/// The set of diagonals that marks an empty slot of a block. No real placement has the highest bit set.
pub(super) const EMPTY_SLOT: u64 = u64::MAX;
/// The number of table entries for each pair of rows. The last entry stays zero, so it matches no member.
pub(super) const ENTRIES: usize = 256;

/// For each diagonal, a bit vector of the members that have a queen on it.
pub(super) struct Block<I: Isa>([I::Words; 64]);

impl<I: Isa> Block<I> {
    pub const MEMBERS: usize = 64 * I::Words::LEN;

    /// The index, in the slice given to `new`, of the member that ends up in bit `bit` of vector lane `word`.
    #[inline(always)]
    pub fn place_of(word: usize, bit: usize) -> usize {
        bit * I::Words::LEN + word
    }

    /// Starts to load the block into the cache.
    #[inline(always)]
    pub fn prefetch(&self, isa: I) {
        for cache_line in self.0.chunks(MAX_LANES / I::Words::LEN) {
            isa.prefetch(cache_line.as_ptr().cast());
        }
    }

    /// Builds a block from `members`, which has the set of diagonals of each member. Each lane of the vectors
    /// is a 64 x 64 matrix of bits, which is transposed by swapping two of its quarters, then two quarters of
    /// each quarter, and so on.
    #[inline(always)]
    pub fn new(isa: I, members: &[u64]) -> Self {
        let lanes = I::Words::LEN;
        let mut rows = [I::Words::splat(isa, 0); 64];
        for (row, words) in rows.iter_mut().zip(members.chunks_exact(lanes)) {
            *row = I::Words::from_slice(isa, words);
        }
        swap_quarters::<I, 32>(&mut rows);
        swap_quarters::<I, 16>(&mut rows);
        swap_quarters::<I, 8>(&mut rows);
        swap_quarters::<I, 4>(&mut rows);
        swap_quarters::<I, 2>(&mut rows);
        swap_quarters::<I, 1>(&mut rows);
        Self(rows)
    }
}

#[inline(always)]
fn swap_quarters<I: Isa, const SIDE: usize>(rows: &mut [I::Words; 64]) {
    // This mask has SIDE ones, then SIDE zeros, and so on.
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (top, bottom) = square.split_at_mut(SIDE);
        for (upper, lower) in top.iter_mut().zip(bottom) {
            let differing = (*upper >> SIDE as u32 ^ *lower) & low_halves;
            *upper ^= differing << SIDE as u32;
            *lower ^= differing;
        }
    }
}

/// The rows on which a list of queries has its queens. Each row is given by the diagonals through its first
/// square.
pub(super) struct QueryRows {
    first_diagonals: Vec<[usize; 2]>,
    width: usize,
}

impl QueryRows {
    pub fn new(board: &SubBoard, rows: LineSet) -> Self {
        Self {
            first_diagonals: ones(rows.into()).map(|row| board.first_diagonals(row)).collect(),
            width: board.width(),
        }
    }

    /// The number of table loads that a query takes: one for each two queens. A query without queens also
    /// takes one, which tells it the slots of the block that hold a member.
    pub fn pairs(&self) -> usize {
        self.first_diagonals.len().div_ceil(2).max(1)
    }
}

/// The table is so long that a vector can be loaded from any 16-bit offset, so the compiler needs no bounds
/// check.
const TABLE_WORDS: usize = (1 << 16) + MAX_LANES;

/// The buffer for the look-up table of one block at a time. It is allocated when it is first used.
#[derive(Default)]
pub(super) struct Table(Vec<u64>);

impl Table {
    /// The offset, in words, of entry number `entry` in the part of the table for pair of rows number `pair`.
    #[inline(always)]
    pub fn offset<I: Isa>(pair: usize, entry: u8) -> usize {
        (pair * ENTRIES + usize::from(entry)) * I::Words::LEN
    }

    /// Fills in the entries of `block` for queries on `rows`.
    #[inline(always)]
    pub fn fill<I: Isa>(&mut self, isa: I, block: &Block<I>, rows: &QueryRows) -> Entries<'_> {
        if self.0.is_empty() {
            self.0 = vec![0; TABLE_WORDS + MAX_LANES];
        }
        // Align the table, because a vector that crosses a cache line takes two loads.
        let start = self.0.as_ptr().align_offset(MAX_LANES * size_of::<u64>()).min(MAX_LANES);
        let words = &mut self.0[start..][..TABLE_WORDS];
        let lanes = I::Words::LEN;
        let width = rows.width;
        let spared = |[rising, falling]: [usize; 2], column: usize| {
            !(block.0[(rising + column) % 64] | block.0[(falling + column) % 64])
        };

        if rows.first_diagonals.is_empty() {
            (!block.0[63]).store_slice(&mut words[..lanes]);
        }
        for (pair, two_rows) in rows.first_diagonals.chunks(2).enumerate() {
            let entries = &mut words[pair * ENTRIES * lanes..][..width * width * lanes];
            let (first_entries, others) = entries.split_at_mut(width * lanes);
            for (column, entry) in first_entries.chunks_exact_mut(lanes).enumerate() {
                spared(two_rows[0], column).store_slice(entry);
            }
            let Some(&second_row) = two_rows.get(1) else { continue };
            for (column, entries) in (1..).zip(others.chunks_exact_mut(width * lanes)) {
                let second = spared(second_row, column);
                for (entry, first) in
                    entries.chunks_exact_mut(lanes).zip(first_entries.chunks_exact(lanes))
                {
                    (I::Words::from_slice(isa, first) & second).store_slice(entry);
                }
            }
            // The entries in which the second row's queen is in column 0 are completed last, because the loop
            // above needed them to hold the effect of the first row alone.
            let second = spared(second_row, 0);
            for entry in first_entries.chunks_exact_mut(lanes) {
                (I::Words::from_slice(isa, entry) & second).store_slice(entry);
            }
        }
        Entries(words)
    }
}

/// A table that has been filled in for one block.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a>(&'a [u64]);

impl Entries<'_> {
    /// The members that the query with these `offsets` does not attack.
    #[inline(always)]
    pub fn matches<I: Isa, const PAIRS: usize>(
        self,
        isa: I,
        offsets: &[impl Copy + Into<usize>; PAIRS],
    ) -> I::Words {
        let mut matches = I::Words::splat(isa, u64::MAX);
        for &offset in offsets {
            matches &= I::Words::from_slice(isa, &self.0[offset.into()..][..I::Words::LEN]);
        }
        matches
    }
}
