//! Generating: the placements of half a board on given columns, as pairs of strip placements.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::strip::Strip;
use super::subsets::{Picker, combinations};
use crate::sys::simd::{Isa, MAX_LANES};

/// The number of splits that are looked up together. A *split* divides a half's columns between its two
/// strips.
const BATCH: usize = 64;
/// The strip entries of a split are prefetched this many splits before they are used.
const AHEAD: usize = 4;

/// Half a board, made of two strips of rows: `far` at the edge of the board, and `near` next to the cut.
pub(super) struct Half {
    far: Strip,
    near: Strip,
    /// Every way to pick the far strip's columns out of the half's.
    splits: Vec<u32>,
}

/// A list of signatures with padding, so that vector loads and stores may go past its end.
#[derive(Default)]
pub(super) struct Signatures {
    padded: Vec<u64>,
    len: usize,
}

impl Signatures {
    /// Room for four vectors past the end.
    const PADDING: usize = 4 * MAX_LANES;

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_slice(&self) -> &[u64] {
        &self.padded[..self.len]
    }

    /// The list, filled up with arbitrary words to a multiple of `step`.
    pub fn whole_steps(&mut self, step: usize) -> &mut [u64] {
        &mut self.padded[..self.len.next_multiple_of(step)]
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.padded.resize(needed + needed / 4, 0);
    }

    #[cfg(test)]
    pub fn from_slice(signatures: &[u64]) -> Self {
        Self { padded: [signatures, &[u64::MAX; Self::PADDING]].concat(), len: signatures.len() }
    }
}

impl Half {
    pub fn new(far: Strip, near: Strip, far_rows: usize, rows: usize) -> Self {
        Self { far, near, splits: combinations(rows, far_rows).collect() }
    }

    /// Fills `out` with the half's placements on `columns` whose far strip has a class of at least
    /// `lowest_class`.
    pub fn generate<I: Isa>(
        &self,
        isa: I,
        columns: u32,
        lowest_class: usize,
        out: &mut Signatures,
    ) {
        let picker = Picker::new(columns);
        let far_all = self.far.signatures();
        let near_all = self.near.signatures();
        isa.vectorize(
            #[inline(always)]
            || {
                out.len = 0;
                let mut found = [const { (0..0, 0..0) }; BATCH];
                for splits in self.splits.chunks(BATCH) {
                    // Nearly every look-up misses the cache. In a loop of their own, the misses overlap.
                    let mut useful = 0;
                    for &split in splits {
                        let far_columns = picker.pick(split);
                        let far = self.far.find(far_columns, lowest_class);
                        let near = self.near.find(columns ^ far_columns, 0);
                        let has_pairs = !far.is_empty() & !near.is_empty();
                        found[useful % BATCH] = (far, near);
                        useful += usize::from(has_pairs);
                    }
                    for index in 0..useful + AHEAD {
                        if let Some((far, near)) = found[..useful].get(index) {
                            prefetch::<I, 8>(isa, far_all, far);
                            prefetch::<I, 3>(isa, near_all, near);
                        }
                        let Some((far, near)) = index.checked_sub(AHEAD).map(|index| &found[index])
                        else {
                            continue;
                        };
                        // The longer list goes into the vectors, so that few lanes are idle.
                        let (short, long_all, long) = if near.len() > far.len() {
                            (&far_all[far.clone()], near_all, near)
                        } else {
                            (&near_all[near.clone()], far_all, far)
                        };
                        append_compatible(isa, short, &long_all[long.start..], long.len(), out);
                    }
                }
            },
        );
    }
}

/// Starts to load the first `LINES` cache lines of `all[range]`, without a branch.
#[inline(always)]
fn prefetch<I: Isa, const LINES: usize>(isa: I, all: &[u64], range: &Range<usize>) {
    for line in 0..LINES {
        isa.prefetch(all.as_ptr().wrapping_add((range.start + 8 * line).min(range.end)));
    }
}

/// Appends to `out` the union of each compatible pair from `short` and `long[..long_len]`. The slice `long`
/// must extend at least one vector beyond `long_len`.
#[inline(always)]
fn append_compatible<I: Isa>(
    isa: I,
    short: &[u64],
    long: &[u64],
    long_len: usize,
    out: &mut Signatures,
) {
    let lanes = I::Words::LEN;
    let needed = out.len + short.len() * (long_len + MAX_LANES) + Signatures::PADDING;
    if needed > out.padded.len() {
        out.grow(needed);
    }
    let room = &mut out.padded[..];
    let mut end = out.len;
    let mut start = 0;
    while start + 4 * lanes < long_len {
        end = append_for::<I, 4>(isa, short, &long[start..], 4 * lanes, room, end);
        start += 4 * lanes;
    }
    let long = &long[start..];
    let rest = long_len - start;
    out.len = match rest.div_ceil(lanes) {
        4 => append_for::<I, 4>(isa, short, long, rest, room, end),
        3 => append_for::<I, 3>(isa, short, long, rest, room, end),
        2 => append_for::<I, 2>(isa, short, long, rest, room, end),
        _ => append_for::<I, 1>(isa, short, long, rest, room, end),
    };
}

/// Does the work of `append_compatible` for a `long_len` that needs exactly `VECTORS` vectors, which stay in
/// registers. Writes to `out[end..]`, and returns the new end.
#[inline(always)]
fn append_for<I: Isa, const VECTORS: usize>(
    isa: I,
    short: &[u64],
    long: &[u64],
    long_len: usize,
    out: &mut [u64],
    end: usize,
) -> usize {
    let lanes = I::Words::LEN;
    let zero = I::Words::splat(isa, 0);
    let long = &long[..VECTORS * lanes];
    let mut vectors = [zero; VECTORS];
    let mut wanted = [zero; VECTORS];
    for (vector, signatures) in vectors.iter_mut().zip(long.chunks_exact(lanes)) {
        *vector = I::Words::from_slice(isa, signatures);
    }
    // A lane matches if the bits that it shares with a signature equal `wanted`. That is 0 for a real lane. A
    // lane beyond `long_len` is cleared and wants 1, so it never matches.
    let lane_numbers = I::Words::from_slice(isa, &[0, 1, 2, 3, 4, 5, 6, 7][..lanes]);
    let belongs =
        lane_numbers.simd_lt(I::Words::splat(isa, (long_len - (VECTORS - 1) * lanes) as u64));
    vectors[VECTORS - 1] = belongs.select(vectors[VECTORS - 1], zero);
    wanted[VECTORS - 1] = belongs.select(zero, I::Words::splat(isa, 1));

    let room = &mut out[end..][..short.len() * VECTORS * lanes];
    let mut written = 0;
    for &single in short {
        for (&signatures, &wanted) in vectors.iter().zip(&wanted) {
            let compatible = (signatures & single).simd_eq(wanted);
            // SAFETY: `room` has `lanes` words for each pass of this loop, and each earlier pass
            // added at most `lanes` to `written`, since a mask has one bit per lane.
            #[allow(unsafe_code, reason = "a bounds check here is a third of the loop")]
            let target = unsafe { room.get_unchecked_mut(written..written + lanes) };
            isa.left_pack(signatures | single, compatible).store_slice(target);
            written += compatible.to_bitmask().count_ones() as usize;
        }
    }
    end + written
}
