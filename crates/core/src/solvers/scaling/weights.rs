//! The weights of the columns and the diagonals, as whole numbers on a logarithmic scale.
//!
//! Scaling multiplies the shares on a line by a factor. Good factors can be as small as 2 to the power of
//! -1000, which an `f32` cannot hold, so the weight of a line is the logarithm of its factor.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::board::{MAX_SIZE, falling, rising};

/// The logarithms are to base 2, and are fixed-point numbers with this many bits after the point.
const FRACTION_BITS: u32 = 14;
/// The amount by which a weight grows when its factor is doubled.
pub(super) const DOUBLE: i32 = 1 << FRACTION_BITS;
/// No weight is further from 0 than this, so 32 of them can be added without overflow.
pub(super) const LIMIT: i32 = (1 << 26) - 1;

/// An `f32` is stored as its exponent followed by 23 bits of mantissa. So its bits, read as an integer, are
/// nearly its logarithm in fixed point, plus a constant.
const MANTISSA_BITS: u32 = 23;
const ONE: u32 = 1f32.to_bits();

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Weights {
    /// A column that needs no queen has the weight 0.
    pub columns: [i32; MAX_SIZE],
    /// The weights of the rising and of the falling diagonals. None is above 0.
    pub diagonals: [[i32; 2 * MAX_SIZE]; 2],
}

impl Weights {
    pub const EVEN: Self = Self { columns: [0; MAX_SIZE], diagonals: [[0; 2 * MAX_SIZE]; 2] };

    /// Sets the weights of a new queen's column and diagonals to 0, so that they no longer count in the
    /// total.
    #[inline(always)]
    pub fn forget_lines_of(&mut self, row: usize, column: usize) {
        self.columns[column] = 0;
        self.diagonals[0][rising(row, column)] = 0;
        self.diagonals[1][falling(row, column)] = 0;
    }

    /// The weights of the columns and of the rising and falling diagonals that a board of at most
    /// `width` columns can have. All others are 0.
    #[inline(always)]
    pub fn within(&mut self, width: usize) -> [&mut [i32]; 3] {
        let [rising, falling] = &mut self.diagonals;
        let [of_columns, of_rising, of_falling] = used_places(width);
        [&mut self.columns[of_columns], &mut rising[of_rising], &mut falling[of_falling]]
    }

    /// The sum of all weights on a board of at most `width` columns. `width` must be a multiple of 32.
    #[inline(always)]
    pub fn total(&self, width: usize) -> i64 {
        let mut total = 0;
        let all = [&self.columns[..], &self.diagonals[0], &self.diagonals[1]];
        for (weights, used) in all.into_iter().zip(used_places(width)) {
            for chunk in weights[used].chunks_exact(32) {
                total += i64::from(chunk.iter().sum::<i32>());
            }
        }
        total
    }

    /// Applies momentum: moves each weight further in the direction in which it has moved since `earlier`.
    /// The extra step is that movement times `1 - 2^-momentum`, and the weights from before this step are
    /// saved in `earlier`. Without momentum, scaling creeps in one direction for thousands of rounds.
    #[inline(always)]
    pub fn apply_momentum(&mut self, earlier: &mut Self, width: usize, momentum: u32) {
        let (present, earlier) = (self.within(width), earlier.within(width));
        for (kind, highest) in [LIMIT, 0, 0].into_iter().enumerate() {
            for (weight, earlier) in present[kind].iter_mut().zip(earlier[kind].iter_mut()) {
                let step = *weight - std::mem::replace(earlier, *weight);
                *weight = (*weight + step - (step >> momentum)).clamp(-LIMIT, highest);
            }
        }
    }
}

/// The indices of the columns, the rising diagonals and the falling diagonals that `width` columns can use.
#[inline(always)]
fn used_places(width: usize) -> [Range<usize>; 3] {
    [0..width, 0..2 * width, MAX_SIZE - width..MAX_SIZE + width]
}

/// Converts `weights` to their scaling factors, with an error of up to about 6%. Each weight must be between
/// -126 and 127 times `DOUBLE`.
#[inline(always)]
pub(super) fn power<S: Simd>(weights: i32x16<S>) -> f32x16<S> {
    ((weights << (MANTISSA_BITS - FRACTION_BITS)) + ONE as i32).bitcast()
}

/// Converts scaling `factors` to their weights, with an error below a hundredth of `DOUBLE`.
#[inline(always)]
pub(super) fn logarithm<S: Simd>(factors: f32x16<S>) -> i32x16<S> {
    /// The bits of a float interpolate its logarithm linearly between two powers of 2. The true logarithm
    /// lies above that line by nearly a parabola, which has this coefficient.
    const BULGE: f32 = 0.3466 * DOUBLE as f32;
    let bits: u32x16<S> = factors.bitcast();
    let straight = (bits - ONE).bitcast::<i32x16<S>>() >> (MANTISSA_BITS - FRACTION_BITS);
    let mantissa: f32x16<S> = (bits & ((1 << MANTISSA_BITS) - 1) | ONE).bitcast();
    straight + ((mantissa - 1.0) * (mantissa - 2.0) * -BULGE).to_int::<i32x16<S>>()
}
