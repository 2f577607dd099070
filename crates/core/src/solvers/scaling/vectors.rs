//! A row of the board as an array of vectors.
//!
//! A vector has 16 lanes on every processor, and no floating-point operations are fused or reordered. So
//! every instruction set computes exactly the same numbers, and searches the same tree.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

pub(super) const LANES: usize = 16;

/// The first `VECTORS` vectors of `values`.
#[inline(always)]
pub(super) fn load<S: Simd, Vector: SimdBase<S>, const VECTORS: usize>(
    simd: S,
    values: &[Vector::Element],
) -> [Vector; VECTORS] {
    let values = &values[..VECTORS * LANES];
    let mut vectors = [Vector::from_slice(simd, &values[..LANES]); VECTORS];
    for part in 1..VECTORS {
        vectors[part] = Vector::from_slice(simd, &values[LANES * part..][..LANES]);
    }
    vectors
}

/// Writes `vectors` to the start of `values`.
#[inline(always)]
pub(super) fn store<S: Simd, Vector: SimdBase<S>, const VECTORS: usize>(
    vectors: [Vector; VECTORS],
    values: &mut [Vector::Element],
) {
    let values = &mut values[..VECTORS * LANES];
    for part in 0..VECTORS {
        vectors[part].store_slice(&mut values[LANES * part..][..LANES]);
    }
}

/// The sum of all lanes.
#[inline(always)]
pub(super) fn sum<S: Simd, const VECTORS: usize>(vectors: [f32x16<S>; VECTORS]) -> f32 {
    let mut total = vectors[0];
    for &vector in &vectors[1..] {
        total += vector;
    }
    total.reduce_sum()
}
