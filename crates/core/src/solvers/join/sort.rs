//! Sorting: both lists go into buckets by the bits on which they collide most often.
//!
//! Buckets whose keys share a bit are never compared. The bits that are not in the key are packed
//! into four chunks, ready to index the tables of a [block](super::block).

use std::ops::Range;

use fearless_simd::prelude::*;

use super::half::Signatures;
use super::signature::{CHUNK_BITS, CHUNK_SLOTS, CHUNKS, MARKS, chunk_slots};
use crate::sys::bits::ones;
use crate::sys::simd::Isa;

/// The most signatures of each list that are sampled to choose the key. Counts up to this number fit in a
/// byte.
const SAMPLE: usize = 128;

/// The bits that are set somewhere in `list`.
#[inline(always)]
pub(super) fn union(list: &[u64]) -> u64 {
    list.iter().fold(0, |union, signature| union | signature)
}

/// The fewest of the `live` bits that must go into the key, so that the others fit in the chunks.
pub(super) fn fewest_key_bits(live: u64) -> usize {
    (live.count_ones() as usize).saturating_sub(CHUNKS * CHUNK_BITS)
}

/// How often each bit is set in a sample of `list`.
#[inline(always)]
fn frequencies(list: &[u64]) -> impl Fn(usize) -> u32 {
    let mut bytes = [0u64; 8];
    for signature in list.iter().step_by(list.len().div_ceil(SAMPLE)) {
        for (shift, counts) in bytes.iter_mut().enumerate() {
            *counts += signature >> shift & 0x0101_0101_0101_0101;
        }
    }
    move |bit| (bytes[bit % 8] >> (bit / 8 * 8)) as u32 & 0xff
}

/// Rearranges the bits of a signature: the chunks in the low 32, the bucket number above them.
///
/// A bucket number is the key, with one more bit on top for a signature that is tied (see
/// [`rules`](super::rules)).
#[derive(Default)]
pub(super) struct Packing {
    pub key_bits: usize,
    /// The chunk slots in use.
    pub used_slots: u64,
    /// The bits that stay where they are.
    kept: u64,
    /// The bits that move, as (from, to) masks.
    moves: Vec<(u64, u64)>,
    tie_marks: u64,
}

impl Packing {
    /// Chooses `key_bits` of the `live` bits as the sort key, and assigns the other live bits to chunk slots.
    /// The live bits are those that occur in both lists.
    #[inline(always)]
    pub fn choose(
        &mut self,
        lists: [&[u64]; 2],
        live: u64,
        key_bits: usize,
        tie_marks: Option<u64>,
    ) {
        let first = frequencies(lists[0]);
        let second = frequencies(lists[1]);
        let mut ranked = [0; 64];
        for bit in ones(live) {
            ranked[bit] = (first(bit) * second(bit) + 1) << 6 | bit as u32;
        }
        self.moves.clear();
        let mut rest = live;
        // The bit that collides most often becomes the highest key bit, which is constant over the longest
        // runs.
        for place in (0..key_bits).rev() {
            let bit = ranked.iter().fold(0, |best, &rank| best.max(rank)) as usize & 63;
            ranked[bit] = 0;
            rest ^= 1 << bit;
            self.moves.push((1 << bit, 1 << (32 + place)));
        }
        self.key_bits = key_bits;
        self.kept = rest & CHUNK_SLOTS;
        self.used_slots = rest & CHUNK_SLOTS;
        let mut unplaced = ones(rest & !CHUNK_SLOTS);
        for slot in chunk_slots().filter(|slot| rest >> slot & 1 == 0) {
            let Some(bit) = unplaced.next() else { break };
            self.moves.push((1 << bit, 1 << slot));
            self.used_slots |= 1 << slot;
        }
        // Without `tie_marks` nothing may be tied. No signature has marks outside `MARKS`, so this value
        // never matches.
        self.tie_marks = tie_marks.unwrap_or(!MARKS);
    }

    #[inline(always)]
    fn apply<I: Isa>(&self, isa: I, list: &mut Signatures) {
        const VECTORS: usize = 4;
        let lanes = I::Words::LEN;
        let zero = I::Words::splat(isa, 0);
        for words in list.whole_steps(VECTORS * lanes).chunks_exact_mut(VECTORS * lanes) {
            let mut old = [zero; VECTORS];
            let mut new = [zero; VECTORS];
            for vector in 0..VECTORS {
                old[vector] = I::Words::from_slice(isa, &words[vector * lanes..][..lanes]);
                let tied = (old[vector] & MARKS).simd_eq(I::Words::splat(isa, self.tie_marks));
                new[vector] = old[vector] & self.kept
                    | tied.select(I::Words::splat(isa, 1 << (32 + self.key_bits)), zero);
            }
            for &(from, to) in &self.moves {
                for vector in 0..VECTORS {
                    new[vector] |=
                        (old[vector] & from).simd_eq(zero).select(zero, I::Words::splat(isa, to));
                }
            }
            for vector in 0..VECTORS {
                new[vector].store_slice(&mut words[vector * lanes..][..lanes]);
            }
        }
    }
}

/// The chunks of a list, sorted by bucket.
#[derive(Default)]
pub(super) struct Buckets<Record> {
    starts: Vec<u32>,
    pub records: Vec<Record>,
}

impl<Record: Copy + Default> Buckets<Record> {
    /// Sorts `list`, whose content is lost. `record` turns the four chunk bytes into a record.
    /// `spare` arbitrary records follow the last bucket.
    #[inline(always)]
    pub fn fill<I: Isa>(
        &mut self,
        isa: I,
        list: &mut Signatures,
        packing: &Packing,
        spare: usize,
        record: impl Fn(u32) -> Record,
    ) {
        packing.apply(isa, list);
        if self.records.len() < list.len() + spare {
            self.records.resize(list.len() + spare, Record::default());
        }
        // This is a counting sort. Bucket b is counted at index b + 2, so that its write cursor at b + 1 ends
        // up as the start of the next bucket.
        self.starts.clear();
        self.starts.resize((2 << packing.key_bits) + 2, 0);
        let counts = &mut self.starts[2..];
        for packed in list.as_slice() {
            counts[(packed >> 32) as usize] += 1;
        }
        let mut total = 0;
        for count in counts {
            total += *count;
            *count = total;
        }
        let cursors = &mut self.starts[1..];
        let records = &mut self.records[..];
        for &packed in list.as_slice() {
            let cursor = &mut cursors[(packed >> 32) as usize];
            records[*cursor as usize] = record(packed as u32);
            *cursor += 1;
        }
    }

    /// The range of `records` that belongs to `buckets`.
    #[inline(always)]
    pub fn span(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }
}
