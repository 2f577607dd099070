//! The number of pairs, one signature from each of two lists, that share no bit.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{self, Member, Query, Tables};
use super::half::Signatures;
use super::signature::MARKS;
use super::sort::{self, Buckets, Packing};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::bits::ones;
use crate::sys::simd::Isa;

/// The most bits in a sort key: 46 diagonals cross the cut of the largest board, and 28 of them fit in the
/// chunks.
const MAX_KEY_BITS: usize = 18;

/// The bucket size to aim for. Smaller buckets skip more pairs, but each costs a mispredicted branch per
/// block.
const MEMBERS_PER_BUCKET: usize = 128;

/// The cost of sorting, in units of one comparison of a pair: a fixed cost, and a cost per bucket or
/// signature.
const SORTING_START: usize = 16_384;
const SORTING_PER_ITEM: usize = 32;

/// With more queries than this, one unit takes a noticeable time, so a request to stop is checked after each
/// block.
const MANY_QUERIES: usize = 1 << 15;

/// The numbers of compatible pairs. A signature is *tied* if its edge has the same class as the lower of the
/// left and right edges, in which case the solution counts once instead of twice (see rules.rs).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pairs {
    /// The pairs in which neither signature is tied. All others are counted in `tied`.
    pub untied: u64,
    pub tied: u64,
}

/// Counts the compatible pairs of two lists, with buffers that one thread reuses for each unit.
pub(super) struct Matcher {
    packing: Packing,
    members: Buckets<Member>,
    queries: Buckets<Query>,
    tables: Box<Tables>,
}

impl Matcher {
    pub fn new() -> Self {
        Self {
            packing: Packing::default(),
            members: Buckets::default(),
            queries: Buckets::default(),
            tables: Tables::new(),
        }
    }

    /// Counts the pairs that share none of the bits `shared`. A signature whose marks equal
    /// `tie_marks` is tied. The content of the lists is lost.
    pub fn count<I: Isa>(
        &mut self,
        isa: I,
        mut lists: [&mut Signatures; 2],
        shared: u64,
        tie_marks: Option<u64>,
        context: &Context,
    ) -> Result<Pairs> {
        // The longer list becomes the members. With more blocks, the members of each have more key bits in
        // common, so each block skips more queries.
        lists.sort_by_key(|list| list.len());
        let [queries, members] = lists;
        let compared = isa.vectorize(
            #[inline(always)]
            || self.compare_or_sort(isa, members, queries, shared, tie_marks),
        );
        if let Some(pairs) = compared {
            return Ok(pairs);
        }

        let keys = 1 << self.packing.key_bits;
        let mut pairs = Pairs::default();
        for first_bucket in [0, keys] {
            let span = self.members.span(first_bucket..first_bucket + keys);
            let mut bucket = first_bucket;
            for start in span.clone().step_by(block::width::<I>()) {
                let block = start..span.end.min(start + block::width::<I>());
                let [with_untied, with_tied] = isa.vectorize(
                    #[inline(always)]
                    || self.count_block(isa, block, &mut bucket),
                );
                *(if first_bucket == 0 { &mut pairs.untied } else { &mut pairs.tied }) +=
                    with_untied;
                pairs.tied += with_tied;
                if queries.len() > MANY_QUERIES {
                    context.check()?;
                }
            }
        }
        Ok(pairs)
    }

    /// If the lists are too short to be worth sorting, counts their pairs directly. Otherwise sorts them into
    /// the buckets and returns `None`.
    #[inline(always)]
    fn compare_or_sort<I: Isa>(
        &mut self,
        isa: I,
        members: &mut Signatures,
        queries: &mut Signatures,
        shared: u64,
        tie_marks: Option<u64>,
    ) -> Option<Pairs> {
        let lists @ [long, short] = [members.as_slice(), queries.as_slice()];
        let live = shared & sort::union(long) & sort::union(short);
        let useful_bits =
            MAX_KEY_BITS.min((long.len() / MEMBERS_PER_BUCKET).max(1).ilog2() as usize);
        let key_bits = useful_bits.clamp(sort::fewest_key_bits(live), live.count_ones() as usize);
        let sorting_cost =
            SORTING_START + SORTING_PER_ITEM * ((1 << key_bits) + long.len() + short.len());
        if long.len().saturating_mul(short.len()) <= sorting_cost {
            return Some(compare_all(long, short, shared, tie_marks));
        }
        self.packing.choose(lists, live, key_bits, tie_marks);
        self.members.fill(isa, members, &self.packing, block::width::<I>(), u32::to_le_bytes);
        self.queries.fill(isa, queries, &self.packing, 0, block::query::<I>);
        None
    }

    /// Counts the compatible pairs of the members in `block`: with the untied queries, and with the tied
    /// ones. `bucket` must be at or before the block's first bucket, and is advanced to its last.
    #[inline(always)]
    fn count_block<I: Isa>(&mut self, isa: I, block: Range<usize>, bucket: &mut usize) -> [u64; 2] {
        self.tables.build(isa, &self.members.records[block.start..], self.packing.used_slots);

        // The members are sorted by key, so those that have a given key bit form a few contiguous runs.
        let zero = I::Words::splat(isa, 0);
        let all_keys = (1 << self.packing.key_bits) - 1;
        let mut having = [zero; MAX_KEY_BITS];
        let mut in_all = all_keys;
        let mut in_some = 0;
        let mut present = zero;
        loop {
            let run = self.members.span(*bucket..*bucket + 1);
            let key = *bucket & all_keys;
            if run.end > run.start.max(block.start) {
                let up_to_run = block::first_members(isa, run.end.min(block.end) - block.start);
                for bit in ones(key as u64) {
                    having[bit] |= up_to_run ^ present;
                }
                in_all &= key;
                in_some |= key;
                present = up_to_run;
            }
            if run.end >= block.end {
                break;
            }
            *bucket += 1;
        }

        let mut totals = [zero; 2];
        for mixed_part in subsets(in_some & !in_all) {
            let mut allowed = present;
            for bit in ones(mixed_part as u64) {
                allowed &= !having[bit];
            }
            if allowed.simd_eq(zero).all_true() {
                continue;
            }
            for unused_part in subsets(all_keys & !in_some) {
                for (tied, total) in totals.iter_mut().enumerate() {
                    let bucket = tied * (all_keys + 1) + (mixed_part | unused_part);
                    let queries = &self.queries.records[self.queries.span(bucket..bucket + 1)];
                    *total = self.tables.count(isa, queries, allowed, *total);
                }
            }
        }
        [totals[0].reduce_sum(), totals[1].reduce_sum()]
    }
}

/// Every subset of `set`, the empty one first.
#[inline(always)]
fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |subset: &usize| {
        Some(subset.wrapping_sub(set) & set).filter(|&next| next != 0)
    })
}

/// Counts the pairs with a plain double loop, which is the fastest way for short lists.
#[inline(always)]
fn compare_all(first: &[u64], second: &[u64], shared: u64, tie_marks: Option<u64>) -> Pairs {
    let is_tied = |signature: u64| Some(signature & MARKS) == tie_marks;
    let mut pairs = Pairs::default();
    for &one in first {
        let mut all = 0;
        let mut untied = 0;
        for &other in second {
            let compatible = one & other & shared == 0;
            all += u64::from(compatible);
            untied += u64::from(compatible & !is_tied(other));
        }
        let untied = if is_tied(one) { 0 } else { untied };
        pairs.untied += untied;
        pairs.tied += all - untied;
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::super::signature::MARK_SHIFT;
    use super::*;
    use crate::sys::simd::{SimdPath, with_isa};

    #[test]
    fn every_path_matches_the_double_loop() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut matcher = Matcher::new();
        let lengths = [
            (0, 9),
            (1, 1),
            (255, 700),
            (256, 257),
            (512, 512),
            (513, 2000),
            (3000, 1025),
            (4000, 5000),
        ];
        for shared_bits in [3, 20, 28, 29, 38, 46] {
            for (case, (first, second)) in lengths.into_iter().enumerate() {
                let mut signature = || {
                    (0..7)
                        .fold(random.u64(..3) << MARK_SHIFT, |bits, _| bits | 1 << random.u32(..50))
                };
                let lists =
                    [first, second].map(|len| (0..len).map(|_| signature()).collect::<Vec<u64>>());
                let shared = (1 << shared_bits) - 1;
                let tie_marks = (case % 3 != 0).then_some((case as u64 % 2) << MARK_SHIFT);
                let expected = compare_all(&lists[0], &lists[1], shared, tie_marks);
                assert!(first < 2 || expected.untied > 0);
                for path in SimdPath::available() {
                    let [mut a, mut b] = lists.each_ref().map(|list| Signatures::from_slice(list));
                    let found = with_isa!(path, isa => matcher.count(isa, [&mut a, &mut b], shared, tie_marks, &Context::new()));
                    let case = format!("{path:?}, {shared_bits} bits, {first} x {second}");
                    assert_eq!(found.unwrap(), expected, "{case}");
                }
            }
        }
    }
}
