//! Finding the compatible pairs of a *sparse* shade, which has few, and adding the other shade's count for
//! each.
//!
//! The queries go down the tree of cluster.rs, and each branch drops those that use its diagonal.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, QueryRows, Table};
use super::cluster::{Node, Tree};
use super::matches::{Matches, WORDS, WeightLookup};
use super::sub_board::{ByKey, FALLING, LineSet, SubBoard};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::simd::{Isa, MAX_LANES};

/// Lists of queries are filtered this many at a time, with one bit of a mask for each query. Some processors
/// stall on a store whose address depends on a test, so a whole batch is tested first and then packed by its
/// mask.
const BATCH: usize = 64;

/// How a query is packed into one word. From the lowest bit up, it has its pairs of columns, as many of the
/// most central diagonals as fit, and its key.
#[derive(Clone, Copy)]
pub(super) struct QueryLayout {
    pair_bits: u32,
    key_shift: u32,
    /// In each direction, `kept` diagonals are stored, starting with number `first_kept`.
    kept: u32,
    first_kept: u32,
}

impl QueryLayout {
    pub fn new(board: &SubBoard, rows: LineSet) -> Self {
        let pair_bits = 8 * QueryRows::new(board, rows).pairs() as u32;
        // The key gets at least one bit, since a shift by all 64 bits would overflow.
        let key_shift = ((board.keys as u64 - 1) | 1).leading_zeros();
        let kept = ((key_shift - pair_bits) / 2).min(board.size as u32);
        Self { pair_bits, key_shift, kept, first_kept: (board.size as u32 - kept) / 2 }
    }

    /// The diagonals that a packed query stores. Only these can be used for the branches of the tree.
    pub fn pivots(self) -> u64 {
        let one_direction = ((1 << self.kept) - 1) << self.first_kept;
        one_direction | one_direction << FALLING
    }

    /// The bits that stand for `diagonals` in a packed query.
    fn bits_of(self, diagonals: u64) -> u64 {
        let kept = (diagonals & self.pivots()) >> self.first_kept;
        (kept & u64::from(u32::MAX) | kept >> FALLING << self.kept) << self.pair_bits
    }
}

/// The placements on the odd rows of one unit.
pub(super) struct Queries {
    rows: QueryRows,
    layout: QueryLayout,
    list: ByKey<u64>,
}

impl Queries {
    pub fn new(board: &SubBoard, rows: LineSet) -> Self {
        let layout = QueryLayout::new(board, rows);
        let list = ByKey::placements(board, rows, |placement| {
            placement.pairs
                | layout.bits_of(placement.diagonals)
                | (placement.key as u64) << layout.key_shift
        });
        Self { rows: QueryRows::new(board, rows), layout, list }
    }

    pub fn with_keys(&self, keys: &Range<usize>) -> &[u64] {
        &self.list.items[self.list.starts[keys.start]..self.list.starts[keys.end]]
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    table: Table,
    /// Spare buffers for the lists of queries that remain at each depth of the tree.
    lists: Vec<Vec<u64>>,
    matches: Box<Matches>,
}

/// One pass of some queries through a tree.
pub(super) struct Walk<'a, I: Isa> {
    pub isa: I,
    pub tree: &'a Tree<I>,
    pub queries: &'a Queries,
    /// A row for each member's key, with an entry for each query's key from `first_key` on.
    pub weights: &'a [u32],
    pub first_key: usize,
    pub context: &'a Context,
    pub scratch: &'a mut Scratch,
}

impl<I: Isa> Walk<'_, I> {
    /// The sum of the weights of the compatible pairs, over the queries with `keys`.
    pub fn sum(mut self, keys: &Range<usize>) -> Result<u128> {
        let sum = self.visit(&self.tree.root, self.queries.with_keys(keys));
        let rest = self.scratch.matches.rest(self.weights);
        Ok(sum? + u128::from(rest))
    }

    fn visit(&mut self, node: &Node, queries: &[u64]) -> Result<u128> {
        if queries.is_empty() {
            return Ok(0);
        }
        self.context.check()?;
        let mut sum = 0;
        let mut left = self.scratch.lists.pop().unwrap_or_default();
        for (diagonal, branch) in &node.branches {
            let count =
                keep_without(self.isa, queries, self.queries.layout.bits_of(*diagonal), &mut left);
            sum += self.visit(branch, &left[..count])?;
        }
        self.scratch.lists.push(left);
        for block in node.blocks.clone() {
            sum += match self.queries.rows.pairs() {
                1 => self.test::<1>(block, queries),
                2 => self.test::<2>(block, queries),
                3 => self.test::<3>(block, queries),
                4 => self.test::<4>(block, queries),
                5 => self.test::<5>(block, queries),
                6 => self.test::<6>(block, queries),
                _ => self.test::<7>(block, queries),
            };
        }
        Ok(sum)
    }

    #[inline(never)]
    fn test<const PAIRS: usize>(&mut self, block: usize, queries: &[u64]) -> u128 {
        let isa = self.isa;
        let lanes = I::Words::LEN;

        let rows = &self.queries.rows;
        let members = &self.tree.blocks[block];
        let next = self.tree.blocks.get(block + 1);
        let Scratch { table, matches, .. } = &mut *self.scratch;
        let lookup = WeightLookup {
            rows: &self.tree.weights[block * Block::<I>::MEMBERS..][..Block::<I>::MEMBERS],
            weights: self.weights,
            first_key: self.first_key,
            key_shift: self.queries.layout.key_shift,
        };
        isa.vectorize(
            #[inline(always)]
            move || {
                let entries = table.fill(isa, members, rows);
                if let Some(next) = next {
                    next.prefetch(isa);
                }
                for cache_line in lookup.rows.chunks(16) {
                    isa.prefetch(cache_line.as_ptr().cast());
                }
                let mut sum = 0;
                for batch in queries.chunks(WORDS / lanes) {
                    sum += u128::from(matches.add::<I, PAIRS>(isa, entries, batch, &lookup));
                }
                sum
            },
        )
    }
}

/// Copies the `queries` that lack `bit` to the start of `kept`, and returns their number.
#[inline(never)]
fn keep_without<I: Isa>(isa: I, queries: &[u64], bit: u64, kept: &mut Vec<u64>) -> usize {
    if kept.len() < queries.len() + MAX_LANES {
        kept.resize(queries.len() + MAX_LANES, 0);
    }
    let kept = &mut kept[..];
    isa.vectorize(
        #[inline(always)]
        move || {
            let lanes = I::Words::LEN;
            let (batches, rest) = queries.as_chunks::<BATCH>();
            let mut count = 0;
            for batch in batches {
                let mut lacking = 0;
                for (index, words) in batch.chunks_exact(lanes).enumerate() {
                    let lacks =
                        (I::Words::from_slice(isa, words) & bit).simd_eq(I::Words::splat(isa, 0));
                    lacking |= lacks.to_bitmask() << (index * lanes);
                }
                let room = &mut kept[count..][..BATCH + MAX_LANES];
                let mut filled = 0;
                for words in batch.chunks_exact(lanes) {
                    let chosen = lacking & ((1 << lanes) - 1);
                    isa.left_pack_bits(I::Words::from_slice(isa, words), chosen)
                        .store_slice(&mut room[filled..][..lanes]);
                    filled += chosen.count_ones() as usize;
                    lacking >>= lanes;
                }
                count += filled;
            }
            for &query in rest {
                kept[count] = query;
                count += usize::from(query & bit == 0);
            }
            count
        },
    )
}
