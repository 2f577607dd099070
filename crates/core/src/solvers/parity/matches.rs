//! Finding the matches of a batch of queries in a sparse block, and adding up their weights.
//!
//! Matches are rare and unpredictable, so a branch on each would often be mispredicted. Instead the work is
//! done in stages, each of which is a loop over a list that the stage before it has made.

use fearless_simd::prelude::*;
use fearless_simd::u16x8;

use super::block::{Block, Entries, Table};
use crate::sys::simd::Isa;

/// The number of 64-bit words that hold the match bits of one batch of queries.
pub(super) const WORDS: usize = 1024;

/// For each value of a byte, the positions of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut place) = (byte, 0);
        while rest != 0 {
            table[byte][place] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            place += 1;
        }
        byte += 1;
    }
    table
};

/// What is needed to look up the weight of a pair of a query and a member of one block.
pub(super) struct WeightLookup<'a> {
    /// For each member, the index at which its row starts in `weights`.
    pub rows: &'a [u32],
    pub weights: &'a [u32],
    /// The query key that the first entry of each row is for. A query's key is `query >> key_shift`.
    pub first_key: usize,
    pub key_shift: u32,
}

#[repr(C, align(64))]
pub(super) struct Matches {
    /// `words` has the vector of matches of each query in the batch. `empty` has a set bit for each word that
    /// is 0.
    words: [u64; WORDS],
    empty: [u8; WORDS / 8],
    /// The indices of the words that still have a match.
    places: [u16; WORDS + 8],
    /// The indices of the weights that have not been added yet. Most weights miss the cache, so they are
    /// prefetched, and added only after the next batch has been tested.
    pending: [u32; WORDS],
    pending_count: usize,
}

impl Default for Matches {
    fn default() -> Self {
        Self { words: [0; _], empty: [0; _], places: [0; _], pending: [0; _], pending_count: 0 }
    }
}

impl Matches {
    /// Tests a `batch` of queries, and returns a partial sum of the weights of the matches so far. The other
    /// weights are returned by a later call, or by [`rest`](Self::rest). A batch has at most 2^16 matches,
    /// and a weight is below 2^28, so the sum fits in 64 bits.
    #[inline(always)]
    pub fn add<I: Isa, const PAIRS: usize>(
        &mut self,
        isa: I,
        entries: Entries<'_>,
        batch: &[u64],
        lookup: &WeightLookup<'_>,
    ) -> u64 {
        self.test::<I, PAIRS>(isa, entries, batch);
        let mut count = self.list_places(isa, batch.len() * I::Words::LEN);
        let mut sum = self.rest(lookup.weights);
        while count > 0 {
            if self.pending_count + count > WORDS {
                sum += self.rest(lookup.weights);
            }
            count = self.take_lowest(isa, count, batch, lookup);
        }
        sum
    }

    /// The sum of the weights that have not been returned yet.
    #[inline(always)]
    pub fn rest(&mut self, weights: &[u32]) -> u64 {
        let pending = &self.pending[..std::mem::take(&mut self.pending_count)];
        pending.iter().map(|&place| u64::from(weights[place as usize])).sum()
    }

    #[inline(always)]
    fn test<I: Isa, const PAIRS: usize>(&mut self, isa: I, entries: Entries<'_>, batch: &[u64]) {
        // The queries are taken in groups that produce 32 words. Full groups have a constant length, which
        // the compiler can optimize for.
        let length = 32 / I::Words::LEN;
        let mut outputs = self.words.chunks_exact_mut(32).zip(self.empty.as_chunks_mut::<4>().0);
        let groups = batch.chunks_exact(length);
        let last = groups.remainder();
        for (group, (words, empty)) in groups.zip(&mut outputs) {
            *empty = test_group::<I, PAIRS>(isa, entries, &group[..length], words).to_le_bytes();
        }
        if let Some((words, empty)) = outputs.next() {
            let unused = u32::MAX << (last.len() * I::Words::LEN);
            *empty = (test_group::<I, PAIRS>(isa, entries, last, words) | unused).to_le_bytes();
        }
    }

    /// Writes to `places` the index of each word that has a match, among the first `words` words. Returns
    /// their number.
    #[inline(always)]
    fn list_places<I: Isa>(&mut self, isa: I, words: usize) -> usize {
        let mut count = 0;
        let mut first = u16x8::splat(isa, 0);
        for &empty in &self.empty[..words.div_ceil(8)] {
            let places = first + u16x8::from_slice(isa, &SET_BITS[usize::from(!empty)]);
            places.store_slice(&mut self.places[count % WORDS..][..8]);
            first += 8;
            count += empty.count_zeros() as usize;
        }
        count
    }

    /// Removes the lowest match from each of the first `count` words in `places`, and adds its weight to
    /// those pending. The words that have another match stay in `places`, and their number is returned.
    #[inline(always)]
    fn take_lowest<I: Isa>(
        &mut self,
        isa: I,
        count: usize,
        batch: &[u64],
        lookup: &WeightLookup<'_>,
    ) -> usize {
        let lanes = I::Words::LEN;
        let pending = &mut self.pending[self.pending_count..][..count];
        self.pending_count += count;
        let mut left = 0;
        // No `%` by `WORDS` or 64 here changes a value. They only show the compiler that no bounds check is
        // needed.
        for (index, pending) in pending.iter_mut().enumerate() {
            let place = usize::from(self.places[index % WORDS]) % WORDS;
            let word = self.words[place];
            let member = Block::<I>::place_of(place % lanes, word.trailing_zeros() as usize % 64);
            let key = (batch[place / lanes] >> lookup.key_shift) as usize;
            let weight = lookup.rows[member] as usize + (key - lookup.first_key);
            isa.prefetch(lookup.weights.as_ptr().wrapping_add(weight).cast());
            *pending = weight as u32;

            let others = word & (word - 1);
            self.words[place] = others;
            self.places[left % WORDS] = place as u16;
            left += usize::from(others != 0);
        }
        left
    }
}

/// Writes the matches of `queries` to `words`, and returns a bit for each word that has none.
#[inline(always)]
fn test_group<I: Isa, const PAIRS: usize>(
    isa: I,
    entries: Entries<'_>,
    queries: &[u64],
    words: &mut [u64],
) -> u32 {
    let lanes = I::Words::LEN;
    let mut empty = 0;
    for (index, query) in queries.iter().enumerate() {
        let pairs = query.to_le_bytes();
        let offsets: [usize; PAIRS] =
            std::array::from_fn(|pair| Table::offset::<I>(pair, pairs[pair]));
        let matches = entries.matches(isa, &offsets);
        matches.store_slice(&mut words[index * lanes..][..lanes]);
        empty |= (matches.simd_eq(I::Words::splat(isa, 0)).to_bitmask() as u32) << (index * lanes);
    }
    empty
}
