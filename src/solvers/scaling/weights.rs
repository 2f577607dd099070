//! The weights of the columns and the diagonals, as whole numbers on a logarithmic scale.
//!
//! Scaling multiplies a line by a factor. Good factors can be as small as 2 to the power of -1000,
//! which no float holds, so the weight of a line is the logarithm of its factor.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::board::{MAX_SIZE, falling, rising};

/// The logarithms are to base 2, with so many binary digits after the point.
const FRACTION_BITS: u32 = 14;
/// What doubling a factor adds to its weight.
pub(super) const DOUBLE: i32 = 1 << FRACTION_BITS;
/// No weight is further from 0 than this, so 32 of them can be added without overflow.
pub(super) const LIMIT: i32 = (1 << 26) - 1;

/// The bits of a float are its exponent and then 23 digits of its mantissa. So read as an integer,
/// they are nearly its logarithm.
const MANTISSA_BITS: u32 = 23;
const ONE: u32 = 1f32.to_bits();

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Weights {
    /// A column that needs no queen has the weight 0.
    pub columns: [i32; MAX_SIZE],
    /// Of the rising and of the falling diagonals. None is above 0.
    pub diagonals: [[i32; 2 * MAX_SIZE]; 2],
}

impl Weights {
    pub const EVEN: Self = Self { columns: [0; MAX_SIZE], diagonals: [[0; 2 * MAX_SIZE]; 2] };

    /// Takes the lines of a new queen out of the total.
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

    /// `width` must be a multiple of 32.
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

    /// Moves each weight on in the direction in which it has come from `earlier`, and leaves the
    /// present weights there. The step is shorter than the last by one part in 2 to the power of
    /// `momentum`. Without momentum, scaling creeps in one direction for thousands of rounds.
    #[inline(always)]
    pub fn carry_on(&mut self, earlier: &mut Self, width: usize, momentum: u32) {
        let (present, earlier) = (self.within(width), earlier.within(width));
        for (kind, highest) in [LIMIT, 0, 0].into_iter().enumerate() {
            for (weight, earlier) in present[kind].iter_mut().zip(earlier[kind].iter_mut()) {
                let step = *weight - std::mem::replace(earlier, *weight);
                *weight = (*weight + step - (step >> momentum)).clamp(-LIMIT, highest);
            }
        }
    }
}

#[inline(always)]
fn used_places(width: usize) -> [Range<usize>; 3] {
    [0..width, 0..2 * width, MAX_SIZE - width..MAX_SIZE + width]
}

/// The factors of `weights`, within 6%. The weights must be between -126 and 127 doublings.
#[inline(always)]
pub(super) fn power<S: Simd>(weights: i32x16<S>) -> f32x16<S> {
    ((weights << (MANTISSA_BITS - FRACTION_BITS)) + ONE as i32).bitcast()
}

/// The weights of `factors`, within a hundredth of a doubling.
#[inline(always)]
pub(super) fn logarithm<S: Simd>(factors: f32x16<S>) -> i32x16<S> {
    /// Between two powers of 2, the logarithm is above the straight line by nearly this parabola.
    const BULGE: f32 = 0.3466 * DOUBLE as f32;
    let bits: u32x16<S> = factors.bitcast();
    let straight = (bits - ONE).bitcast::<i32x16<S>>() >> (MANTISSA_BITS - FRACTION_BITS);
    let mantissa: f32x16<S> = (bits & ((1 << MANTISSA_BITS) - 1) | ONE).bitcast();
    straight + ((mantissa - 1.0) * (mantissa - 2.0) * -BULGE).to_int::<i32x16<S>>()
}
