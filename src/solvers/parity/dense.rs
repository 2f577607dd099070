//! Counting the compatible pairs of a color that has many, by the keys of both placements.
//!
//! Each byte of a block holds eight members with the same key, so a population count per byte
//! counts a query's matches by key. The queries of one key form a *run*, which is summed in a register.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, ENTRIES, Entries, NOBODY, QueryRows, Table};
use super::sub_board::{ByKey, LineSet, SubBoard};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::simd::Isa;

/// Each query adds up to 8 to a byte, which holds 255. They are taken in fours.
const LONGEST_RUN: usize = 28;

/// The placements on the odd rows of one unit.
pub(super) struct Queries {
    rows: QueryRows,
    /// The table offsets of each query.
    offsets: Vec<u16>,
    /// By length, which lets the processor predict where each one ends.
    runs: Vec<Run>,
    /// The most queries with one key.
    most_of_a_key: usize,
}

#[derive(Clone, Copy)]
struct Run {
    key: usize,
    /// In queries.
    start: usize,
    length: usize,
}

impl Queries {
    pub fn new<I: Isa>(board: &SubBoard, rows: LineSet) -> Self {
        let list = ByKey::placements(board, rows, |placement| placement.pairs);
        let rows = QueryRows::new(board, rows);
        let mut pieces = Vec::new();
        for key in 0..board.keys {
            pieces.extend(list.of_key(key).chunks(LONGEST_RUN).map(|piece| (key, piece)));
        }
        pieces.sort_by_key(|(_, piece)| piece.len());

        let pairs = rows.pairs();
        let mut offsets = Vec::with_capacity(pairs * (list.items.len() + pieces.len()));
        let mut runs = Vec::with_capacity(pieces.len());
        for (key, piece) in pieces {
            let start = offsets.len() / pairs;
            for query in piece {
                offsets.extend(
                    (0..pairs)
                        .map(|pair| Table::offset::<I>(pair, (query >> (8 * pair)) as u8) as u16),
                );
            }
            let length =
                if I::CHEAP_POPCOUNT { piece.len() } else { piece.len().next_multiple_of(2) };
            offsets.resize(
                pairs * (start + length),
                Table::offset::<I>(0, (ENTRIES - 1) as u8) as u16,
            );
            runs.push(Run { key, start, length });
        }
        let most_of_a_key = (0..board.keys).map(|key| list.of_key(key).len()).max().unwrap_or(0);
        Self { rows, offsets, runs, most_of_a_key }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaneOrder {
    ByKey,
    /// Keys with about as many placements share their blocks, which leaves fewer places empty.
    ByLength,
}

/// The placements on the even rows of one unit. Each key has a *lane*: one byte in some blocks.
pub(super) struct Members<I: Isa> {
    /// The key of each lane.
    pub keys: Vec<usize>,
    /// The blocks of each vector's worth of lanes.
    groups: Vec<Vec<Block<I>>>,
}

impl<I: Isa> Members<I> {
    pub fn new(
        isa: I,
        board: &SubBoard,
        rows: LineSet,
        keys: Range<usize>,
        order: LaneOrder,
    ) -> Self {
        let list = ByKey::placements(board, rows, |placement| placement.diagonals);
        let mut keys = Vec::from_iter(keys);
        if order == LaneOrder::ByLength {
            keys.sort_by_key(|&key| std::cmp::Reverse(list.of_key(key).len()));
        }
        let mut groups = Vec::new();
        for group in keys.chunks(I::Bytes::LEN) {
            let blocks =
                group.iter().map(|&key| list.of_key(key).len().div_ceil(8)).max().unwrap_or(0);
            let mut places = vec![NOBODY; blocks * Block::<I>::MEMBERS];
            for (lane, &key) in group.iter().enumerate() {
                let byte = if cfg!(target_endian = "little") { lane % 8 } else { 7 - lane % 8 };
                for (index, &diagonals) in list.of_key(key).iter().enumerate() {
                    places[index / 8 * Block::<I>::MEMBERS
                        + Block::<I>::place_of(lane / 8, 8 * byte + index % 8)] = diagonals;
                }
            }
            let block = |members| {
                isa.vectorize(
                    #[inline(always)]
                    || Block::new(isa, members),
                )
            };
            groups.push(places.chunks(Block::<I>::MEMBERS).map(block).collect());
        }
        Self { keys, groups }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(Vec::is_empty)
    }
}

/// Takes the counts of some lanes. Those of one cell may come in several parts.
pub(super) trait Tally {
    /// The row of `counts` for the queries with `key`, and the number of rows.
    fn row_of(&self, key: usize) -> usize;
    fn rows(&self) -> usize;
    /// Each row of `counts` has a vector's worth of lanes, of which the first are `lanes`.
    fn add<I: Isa>(&mut self, isa: I, lanes: Range<usize>, counts: &[u16]);
}

#[derive(Default)]
pub(super) struct Scratch {
    table: Table,
    /// The runs that are wanted, each with its row in place of its key.
    runs: Vec<Run>,
    counts: Vec<u16>,
}

pub(super) struct PairCounter<'a, I> {
    pub isa: I,
    pub context: &'a Context,
    pub scratch: &'a mut Scratch,
}

impl<I: Isa> PairCounter<'_, I> {
    /// Counts the compatible pairs of `members` and the `queries` with `keys` into `tally`.
    pub fn count(
        &mut self,
        members: &Members<I>,
        queries: &Queries,
        keys: Range<usize>,
        tally: &mut impl Tally,
    ) -> Result<()> {
        let Self { isa, context, ref mut scratch } = *self;
        let lanes = I::Bytes::LEN;
        scratch.runs.clear();
        let wanted = queries.runs.iter().filter(|run| keys.contains(&run.key));
        scratch.runs.extend(wanted.map(|&run| Run { key: tally.row_of(run.key), ..run }));
        // A block adds at most 8 to a cell for each query of its key. Those are at most 7! = 5040, since a
        // dense sub-board has at most 7 queens, so there is room for one block at least.
        let blocks_per_part = usize::from(u16::MAX) / (8 * queries.most_of_a_key.max(1));

        for (group, blocks) in members.groups.iter().enumerate() {
            for part in blocks.chunks(blocks_per_part) {
                context.check()?;
                scratch.counts.clear();
                scratch.counts.resize(tally.rows() * lanes, 0);
                match queries.rows.pairs() {
                    1 => count_blocks::<I, 1>(isa, part, queries, scratch),
                    2 => count_blocks::<I, 2>(isa, part, queries, scratch),
                    3 => count_blocks::<I, 3>(isa, part, queries, scratch),
                    _ => count_blocks::<I, 4>(isa, part, queries, scratch),
                }
                tally.add(
                    isa,
                    group * lanes..members.keys.len().min((group + 1) * lanes),
                    &scratch.counts,
                );
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn count_blocks<I: Isa, const PAIRS: usize>(
    isa: I,
    blocks: &[Block<I>],
    queries: &Queries,
    scratch: &mut Scratch,
) {
    assert_eq!(queries.rows.pairs(), PAIRS);
    let offsets = queries.offsets.as_chunks::<PAIRS>().0;
    let table = &mut scratch.table;
    let runs = &scratch.runs[..];
    let counts = &mut scratch.counts[..];
    isa.vectorize(
        #[inline(always)]
        move || {
            for block in blocks {
                let entries = table.of(isa, block, &queries.rows);
                for run in runs {
                    let sums = count_run(isa, entries, &offsets[run.start..][..run.length]);
                    isa.add_bytes(sums, &mut counts[run.key * I::Bytes::LEN..][..I::Bytes::LEN]);
                }
            }
        },
    );
}

/// The matches of `run` in each byte.
#[inline(always)]
fn count_run<I: Isa, const PAIRS: usize>(
    isa: I,
    entries: Entries<'_>,
    run: &[[u16; PAIRS]],
) -> I::Bytes {
    let mut sums = I::Bytes::splat(isa, 0);
    if I::CHEAP_POPCOUNT {
        for query in run {
            sums += entries.matches(isa, query).bitcast::<I::Bytes>().count_ones();
        }
        return sums;
    }
    // Binary addition, member by member, of which two digits are kept. A carry beyond them is rare.
    let zero = I::Words::splat(isa, 0);
    let mut ones = zero;
    let mut twos = zero;
    let (fours, rest) = run.as_chunks();
    for [a, b, c, d] in fours {
        let first = add_to_digit::<I>(&mut ones, entries.matches(isa, a), entries.matches(isa, b));
        let second = add_to_digit::<I>(&mut ones, entries.matches(isa, c), entries.matches(isa, d));
        let carry = add_to_digit::<I>(&mut twos, first, second);
        if !isa.is_zero(carry) {
            sums += carry.bitcast::<I::Bytes>().count_ones();
        }
    }
    sums = sums + sums + twos.bitcast::<I::Bytes>().count_ones();
    if let [a, b] = rest {
        sums += add_to_digit::<I>(&mut ones, entries.matches(isa, a), entries.matches(isa, b))
            .bitcast::<I::Bytes>()
            .count_ones();
    }
    sums + sums + ones.bitcast::<I::Bytes>().count_ones()
}

/// Adds two bits to `digit` in each place, and returns the carries.
#[inline(always)]
fn add_to_digit<I: Isa>(digit: &mut I::Words, first: I::Words, second: I::Words) -> I::Words {
    let one_of_them = first ^ second;
    let carries = first & second | one_of_them & *digit;
    *digit ^= one_of_them;
    carries
}
