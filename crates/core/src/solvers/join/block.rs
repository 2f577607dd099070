//! Counting: testing one signature, the *query*, against a *block* of hundreds of others, its *members*. Each
//! member has one bit of a vector.
//!
//! A signature is cut into four *chunks* of seven bits. For each value of each chunk, a table says which
//! members of the block share no bit with it. A query then takes four loads, three ANDs and a population
//! count.

use fearless_simd::prelude::*;

use super::signature::{CHUNK_BITS, CHUNKS};
use crate::sys::simd::{Isa, MAX_LANES};

/// The chunks of a signature in a block.
pub(super) type Member = [u8; CHUNKS];
/// The chunks of a query, as byte offsets into the four tables.
pub(super) type Query = [[u8; 2]; CHUNKS];

const MAX_VECTOR_BYTES: usize = 8 * MAX_LANES;
const MAX_TABLE_BYTES: usize = MAX_VECTOR_BYTES << CHUNK_BITS;

/// The number of signatures in a full block.
pub(super) const fn width<I: Isa>() -> usize {
    8 * I::Bytes::LEN
}

/// Converts the four chunk bytes of a signature to table offsets.
#[inline(always)]
pub(super) fn query<I: Isa>(chunks: u32) -> Query {
    // Spreading the bytes to 16-bit fields takes only one shift if they end up in the order 0, 2, 1, 3.
    let offsets = (u64::from(chunks & 0x00ff_00ff) | u64::from(chunks & 0xff00_ff00) << 24)
        * I::Bytes::LEN as u64;
    let bytes = offsets.to_le_bytes();
    std::array::from_fn(|field| [bytes[2 * field], bytes[2 * field + 1]])
}

/// The tables, one after the other. The array is long enough for any 16-bit offset into any of
/// them, which spares the hottest loop its bounds checks. The excess is never touched.
#[repr(align(64))]
pub(super) struct Tables([u8; (CHUNKS - 1) * MAX_TABLE_BYTES + (1 << 16) + MAX_VECTOR_BYTES]);

impl Tables {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    /// Fills the tables for the first [`width`] of `members`. Queries may have no bits set outside
    /// `used_slots`.
    #[inline(always)]
    pub fn build<I: Isa>(&mut self, isa: I, members: &[Member], used_slots: u64) {
        let bytes = I::Bytes::LEN;
        let lacking = transpose(isa, members);
        for (chunk, table) in self.0.chunks_exact_mut(bytes << CHUNK_BITS).take(CHUNKS).enumerate()
        {
            let levels = 8 - ((used_slots >> (8 * chunk)) as u8).leading_zeros() as usize;
            let plane = |level: usize| I::Bytes::from_slice(isa, &lacking[chunk][level][..bytes]);
            // The eight entries for the low three bits stay in registers. Every other entry is one of them
            // ANDed with the entry for its high bits.
            let mut low = [I::Bytes::splat(isa, u8::MAX); 8];
            for value in 1..8usize {
                low[value] = low[value & (value - 1)] & plane(value.trailing_zeros() as usize);
            }
            let mut high = [low[0]; 1 << (CHUNK_BITS - 3)];
            for (value, entries) in
                table.chunks_exact_mut(8 * bytes).take(1 << levels.saturating_sub(3)).enumerate()
            {
                if value > 0 {
                    high[value] =
                        high[value & (value - 1)] & plane(3 + value.trailing_zeros() as usize);
                }
                for (entry, low) in entries.chunks_exact_mut(bytes).zip(low) {
                    (high[value] & low).store_slice(entry);
                }
            }
        }
    }

    /// Counts the compatible pairs of one of `queries` and a member in the mask `allowed`, and returns
    /// `total` plus that count, lane by lane.
    #[inline(always)]
    pub fn count<I: Isa>(
        &self,
        isa: I,
        queries: &[Query],
        allowed: I::Words,
        mut total: I::Words,
    ) -> I::Words {
        let mut queries = queries;
        if !I::CHEAP_POPCOUNT {
            // Matches are rare, so four queries seldom match the same member. If none do, one population
            // count serves all four.
            let fours;
            (fours, queries) = queries.as_chunks();
            for [a, b, c, d] in fours {
                let a = self.matches(isa, a);
                let b = self.matches(isa, b);
                let c = self.matches(isa, c);
                let d = self.matches(isa, d);
                let repeated = (a & b | c & d | (a | b) & (c | d)) & allowed;
                total += if repeated.simd_eq(I::Words::splat(isa, 0)).all_true() {
                    ((a | b | c | d) & allowed).count_ones()
                } else {
                    (a & allowed).count_ones()
                        + (b & allowed).count_ones()
                        + (c & allowed).count_ones()
                        + (d & allowed).count_ones()
                };
            }
        }
        for query in queries {
            total += (self.matches(isa, query) & allowed).count_ones();
        }
        total
    }

    /// The members that share no bit with the chunks of `query`.
    #[inline(always)]
    fn matches<I: Isa>(&self, isa: I, query: &Query) -> I::Words {
        let bytes = I::Bytes::LEN;
        let mut matches = I::Bytes::splat(isa, u8::MAX);
        for (chunk, offset) in [0, 2, 1, 3].into_iter().zip(query) {
            let entry = chunk * (bytes << CHUNK_BITS) + usize::from(u16::from_le_bytes(*offset));
            matches &= I::Bytes::from_slice(isa, &self.0[entry..][..bytes]);
        }
        matches.bitcast()
    }
}

/// For each bit of each chunk, a bit vector of the members that do not have it set.
#[inline(always)]
fn transpose<I: Isa>(isa: I, members: &[Member]) -> [[[u8; MAX_VECTOR_BYTES]; CHUNK_BITS]; CHUNKS] {
    let bytes = I::Bytes::LEN;
    let mut lacking = [[[0; MAX_VECTOR_BYTES]; CHUNK_BITS]; CHUNKS];
    for (group, members) in members[..width::<I>()].chunks_exact(bytes).enumerate() {
        let load = |quarter: usize| {
            I::Bytes::from_slice(isa, &members.as_flattened()[quarter * bytes..][..bytes])
        };
        // Each member is four bytes, so taking every other byte twice over sorts them by chunk.
        let (even_a, odd_a) = load(0).deinterleave(load(1));
        let (even_b, odd_b) = load(2).deinterleave(load(3));
        let (first, third) = even_a.deinterleave(even_b);
        let (second, fourth) = odd_a.deinterleave(odd_b);
        for (planes, chunks) in lacking.iter_mut().zip([first, second, third, fourth]) {
            for (level, plane) in planes.iter_mut().enumerate() {
                let mask = (chunks & (1 << level)).simd_eq(I::Bytes::splat(isa, 0)).to_bitmask();
                plane[group * bytes / 8..][..bytes / 8]
                    .copy_from_slice(&mask.to_le_bytes()[..bytes / 8]);
            }
        }
    }
    lacking
}

/// A mask that selects the first `members` members of a block.
#[inline(always)]
pub(super) fn first_members<I: Isa>(isa: I, members: usize) -> I::Words {
    I::Words::from_fn(isa, |lane| match members.saturating_sub(64 * lane) {
        64.. => u64::MAX,
        bits => (1 << bits) - 1,
    })
}
