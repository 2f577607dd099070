//! Generating: the placements of half a board on given columns, as pairs of strip placements.

use fearless_simd::prelude::*;

use super::strip::Strip;
use super::subsets::{Picker, combinations};
use crate::solvers::simd::{Isa, MAX_LANES};

/// The number of splits that are looked up together.
const BATCH: usize = 16;

/// Half a board: the strip at the edge, and the strip next to the cut.
pub(super) struct Half {
    far: Strip,
    near: Strip,
    /// Every way to pick the far strip's columns out of the half's.
    splits: Vec<u32>,
}

/// A list of signatures that vectors may read and write past the end of.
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

    /// Replaces `out` by the placements on `columns` whose far strip has at least `lowest_class`.
    pub fn generate<I: Isa>(
        &self,
        isa: I,
        columns: u32,
        lowest_class: usize,
        out: &mut Signatures,
    ) {
        let picker = Picker::new(columns);
        isa.vectorize(
            #[inline(always)]
            || {
                out.len = 0;
                for splits in self.splits.chunks(BATCH) {
                    // Nearly every look-up misses the cache. In a loop of their own, the misses overlap.
                    let mut found = [const { (0..0, 0..0) }; BATCH];
                    let mut pairs = 0;
                    for (&split, (far, near)) in splits.iter().zip(&mut found) {
                        let far_columns = picker.pick(split);
                        (*far, *near) = (
                            self.far.find(far_columns, lowest_class),
                            self.near.find(columns ^ far_columns, 0),
                        );
                        pairs += far.len() * near.len().next_multiple_of(MAX_LANES);
                    }
                    for (far, near) in &found[..splits.len()] {
                        self.far.prefetch(far);
                        self.near.prefetch(near);
                    }
                    if out.len + pairs + Signatures::PADDING > out.padded.len() {
                        out.grow(out.len + pairs + Signatures::PADDING);
                    }
                    for (far, near) in &found[..splits.len()] {
                        let (far, near_and_beyond) = (
                            &self.far.signatures()[far.clone()],
                            &self.near.signatures()[near.start..],
                        );
                        out.len = append_compatible(
                            isa,
                            far,
                            near_and_beyond,
                            near.len(),
                            &mut out.padded,
                            out.len,
                        );
                    }
                }
            },
        );
    }
}

/// Writes the union of each compatible pair from `far` and `near[..near_len]` to `out[end..]`,
/// and returns the new end.
#[inline(always)]
fn append_compatible<I: Isa>(
    isa: I,
    far: &[u64],
    near: &[u64],
    near_len: usize,
    out: &mut [u64],
    mut end: usize,
) -> usize {
    let lanes = I::Words::LEN;
    let lane_numbers = I::Words::from_fn(isa, |lane| lane as u64);
    let load = |start: usize| {
        let belongs = lane_numbers.simd_lt(I::Words::splat(isa, (near_len - start) as u64));
        belongs.select(
            I::Words::from_slice(isa, &near[start..][..lanes]),
            I::Words::splat(isa, u64::MAX),
        )
    };
    let mut start = 0;
    while start + lanes < near_len {
        end = append_for_vectors(isa, far, [load(start), load(start + lanes)], out, end);
        start += 2 * lanes;
    }
    if start < near_len {
        end = append_for_vectors(isa, far, [load(start)], out, end);
    }
    end
}

#[inline(always)]
fn append_for_vectors<I: Isa, const VECTORS: usize>(
    isa: I,
    far: &[u64],
    near: [I::Words; VECTORS],
    out: &mut [u64],
    end: usize,
) -> usize {
    let lanes = I::Words::LEN;
    let room = &mut out[end..][..far.len() * VECTORS * lanes];
    let mut written = 0;
    for &far in far {
        for near in near {
            let compatible = (near & far).simd_eq(I::Words::splat(isa, 0));
            // SAFETY: `room` has `lanes` words for each pass of this loop, and each earlier pass
            // added at most `lanes` to `written`, since a mask has one bit per lane.
            #[allow(unsafe_code, reason = "a bounds check here is a third of the loop")]
            let target = unsafe { room.get_unchecked_mut(written..written + lanes) };
            isa.left_pack(near | far, compatible).store_slice(target);
            written += compatible.to_bitmask().count_ones() as usize;
        }
    }
    end + written
}
