//! Counting the compatible pairs of placements of a *dense* shade, which is one that has many such pairs.
//! There is one count for each *cell*, which is a key of the members together with a key of the queries.
//!
//! Each byte of a block holds eight members with the same key, so a population count per byte
//! counts a query's matches by key. lanes.rs makes such blocks, and runs.rs the lists of queries.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Entries, Table};
use super::lanes::{Members, SortedBlock};
use super::runs::{Queries, Run};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::simd::Isa;

/// Receives the counts of compatible pairs, for one group of lanes at a time. The count of one cell may
/// arrive in several parts, which have to be added up.
pub(super) trait Tally {
    /// The row of `counts` that is for the queries with `key`. It is less than `rows()`.
    fn row_of(&self, key: usize) -> usize;
    fn rows(&self) -> usize;
    /// Takes a part of the counts. Each row of `counts` has one entry per byte of a vector. Its first entries
    /// are for the members' `lanes`, and any others are unused.
    fn add<I: Isa>(&mut self, isa: I, lanes: Range<usize>, counts: &[u16]);
}

#[derive(Default)]
pub(super) struct Scratch {
    table: Table,
    /// For each set of shared central diagonals, the runs of queries to test. The `key` field of each run is
    /// replaced by its row in `counts`.
    runs: Vec<Vec<Run>>,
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
        scratch.runs.iter_mut().for_each(Vec::clear);
        for block in members.groups.iter().flatten() {
            let set = usize::from(block.shared);
            if scratch.runs.len() <= set {
                scratch.runs.resize(set + 1, Vec::new());
            }
            if scratch.runs[set].is_empty() {
                let runs = queries.avoiding::<I>(block.shared).runs.iter();
                let wanted = runs.filter(|run| keys.contains(&run.key));
                scratch.runs[set]
                    .extend(wanted.map(|&run| Run { key: tally.row_of(run.key), ..run }));
            }
        }
        // The 16-bit counts must not overflow. A block adds at most 8 to a cell for each query with the
        // cell's key. A dense sub-board has at most 7 queens, so a key has at most 7! = 5040 queries, and at
        // least one block fits.
        let blocks_per_part = usize::from(u16::MAX) / (8 * queries.max_per_key.max(1));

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
    blocks: &[SortedBlock<I>],
    queries: &Queries,
    scratch: &mut Scratch,
) {
    assert_eq!(queries.rows.pairs(), PAIRS);
    let table = &mut scratch.table;
    let runs = &scratch.runs[..];
    let counts = &mut scratch.counts[..];
    isa.vectorize(
        #[inline(always)]
        move || {
            for SortedBlock { shared, members } in blocks {
                let offsets = queries.avoiding::<I>(*shared).offsets.as_chunks::<PAIRS>().0;
                let runs = &runs[usize::from(*shared)];
                let entries = table.fill(isa, members, &queries.rows);
                for run in runs {
                    let [eights, rest] =
                        count_run(isa, entries, &offsets[run.start..][..run.length]);
                    let counts = &mut counts[run.key * I::Bytes::LEN..][..I::Bytes::LEN];
                    for ((count, &eights), &rest) in
                        counts.iter_mut().zip(eights.as_slice()).zip(rest.as_slice())
                    {
                        *count += 8 * u16::from(eights) + u16::from(rest);
                    }
                }
            }
        },
    );
}

/// Counts the matches of the queries in `run`, separately for each byte of the block. Returns
/// `[eights, rest]`, where the count is `8 * eights + rest`.
///
/// This is a carry-save adder: each member has a binary counter of three digits, held in `ones`, `twos` and
/// `fours`. Within the loop, only the carries out of `fours` need a population count, which is slow on most
/// processors.
#[inline(always)]
fn count_run<I: Isa, const PAIRS: usize>(
    isa: I,
    entries: Entries<'_>,
    run: &[[u16; PAIRS]],
) -> [I::Bytes; 2] {
    let [mut ones, mut twos, mut fours] = [I::Words::splat(isa, 0); 3];
    let mut eights = I::Bytes::splat(isa, 0);
    let (chunks, rest) = run.as_chunks();
    for [a, b, c, d, e, f, g, h] in chunks {
        let first = add_two(isa, entries, &mut ones, [a, b]);
        let second = add_two(isa, entries, &mut ones, [c, d]);
        let first_half = add_to_digit::<I>(&mut twos, first, second);
        let third = add_two(isa, entries, &mut ones, [e, f]);
        let fourth = add_two(isa, entries, &mut ones, [g, h]);
        let second_half = add_to_digit::<I>(&mut twos, third, fourth);
        eights += count_bits::<I>(add_to_digit::<I>(&mut fours, first_half, second_half));
    }
    let fours = count_bits::<I>(fours);
    let mut sums = fours + fours + count_bits::<I>(twos);
    for [a, b] in rest.as_chunks().0 {
        sums += count_bits::<I>(add_two(isa, entries, &mut ones, [a, b]));
    }
    [eights, sums + sums + count_bits::<I>(ones)]
}

/// Adds the matches of two queries to `ones`, and returns the carries.
#[inline(always)]
fn add_two<I: Isa, const PAIRS: usize>(
    isa: I,
    entries: Entries<'_>,
    ones: &mut I::Words,
    [first, second]: [&[u16; PAIRS]; 2],
) -> I::Words {
    add_to_digit::<I>(ones, entries.matches(isa, first), entries.matches(isa, second))
}

#[inline(always)]
fn count_bits<I: Isa>(words: I::Words) -> I::Bytes {
    words.bitcast::<I::Bytes>().count_ones()
}

/// A full adder in each bit position: adds `first` and `second` to `digit`, and returns the carries.
#[inline(always)]
fn add_to_digit<I: Isa>(digit: &mut I::Words, first: I::Words, second: I::Words) -> I::Words {
    let one_of_them = first ^ second;
    let carries = first & second | one_of_them & *digit;
    *digit ^= one_of_them;
    carries
}
