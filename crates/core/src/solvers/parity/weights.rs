//! Multiplying the two shades: the counts of the roomy shade are the weights of the crowded shade's pairs.
//!
//! A weight is the roomy shade's count for a cell, times the cell's symmetry factor, which is at most 8. That
//! shade has at most 7 queens on each sub-board, so a weight is at most 8 x 7! x 7!, which is below 2^28.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::dense::Tally;
use super::split::{Choice, Split};
use super::sub_board::SubBoard;
use super::symmetry::Ties;
use crate::sys::simd::Isa;

/// Adds the roomy shade's counts to a unit's table of weights. The table has a row for each key of that
/// shade's queries, and in each row an entry for each lane of its members.
pub(super) struct WeightTally<'a> {
    /// The table, starting at the entry for the first lane and the first of `query_keys`.
    weights: &'a mut [u32],
    row_length: usize,
    query_keys: Range<usize>,
    /// The choice of columns that each query key stands for.
    query_columns: &'a [Choice],
    /// The class at which a query's columns tie with the even rows. `None` if those columns are not ranked.
    tied_class: Option<(u32, u16)>,
    /// The symmetry factor of each lane: first for queries whose columns do not tie, then for those whose
    /// columns do.
    factors: [Vec<u32>; 2],
}

/// One choice of even rows, and one of odd rows.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub even_rows: Choice,
    pub odd_rows: Choice,
}

impl<'a> WeightTally<'a> {
    pub fn new(
        split: &'a Split,
        unit: Unit,
        lane_keys: &[usize],
        query_keys: Range<usize>,
        weights: &'a mut [u32],
        row_length: usize,
    ) -> Self {
        let rules = split.rules;
        let tied_class = |board: &SubBoard| {
            rules.ranks_columns[board.columns as usize].then_some(unit.even_rows.class)
        };
        let member_columns = &split.columns[split.roomy.members.columns as usize];
        let odd_rows = rules.ranks_odd_rows && unit.odd_rows.class == unit.even_rows.class;
        let by_ties = [0, 1, 2]
            .map(|columns| unit.even_rows.weight * rules.weight_of(Ties { odd_rows, columns }));
        let member_tie = tied_class(&split.roomy.members);
        let factors = [0, 1].map(|query_ties| {
            let factor = |&key: &usize| {
                let columns = member_columns[key];
                columns.weight
                    * by_ties[query_ties + usize::from(Some(columns.class) == member_tie)]
            };
            lane_keys.iter().map(factor).collect()
        });
        Self {
            weights,
            row_length,
            query_keys,
            query_columns: &split.columns[split.roomy.queries.columns as usize],
            tied_class: tied_class(&split.roomy.queries),
            factors,
        }
    }
}

impl Tally for WeightTally<'_> {
    fn row_of(&self, key: usize) -> usize {
        key - self.query_keys.start
    }

    fn rows(&self) -> usize {
        self.query_keys.len()
    }

    #[inline(never)]
    fn add<I: Isa>(&mut self, isa: I, lanes: Range<usize>, counts: &[u16]) {
        isa.vectorize(
            #[inline(always)]
            || {
                let rows = self
                    .weights
                    .chunks_mut(self.row_length)
                    .zip(counts.chunks_exact(I::Bytes::LEN));
                for ((weights, counts), columns) in
                    rows.zip(&self.query_columns[self.query_keys.clone()])
                {
                    let factors = &self.factors
                        [usize::from(Some(columns.class) == self.tied_class)][lanes.clone()];
                    let weights = &mut weights[lanes.clone()];
                    // A full group of lanes has a constant length, which the compiler can optimize for.
                    if lanes.len() == I::Bytes::LEN {
                        add_products(
                            &mut weights[..I::Bytes::LEN],
                            counts,
                            factors,
                            columns.weight,
                        );
                    } else {
                        add_products(weights, counts, factors, columns.weight);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn add_products(weights: &mut [u32], counts: &[u16], factors: &[u32], common_factor: u32) {
    // The common factor is 1 or 2, and a shift is quicker than a product.
    let doublings = common_factor / 2;
    for ((weight, &count), &factor) in weights.iter_mut().zip(counts).zip(factors) {
        *weight += (u32::from(count) * factor) << doublings;
    }
}

/// Adds up the crowded shade's counts, each times its weight. The keys change roles between the shades: the
/// crowded members use the same parity of columns as the roomy queries, and the crowded queries the same as
/// the roomy members.
pub(super) struct ProductTally<'a> {
    pub weights: &'a [u32],
    pub row_length: usize,
    /// The key of each lane of the crowded shade's members.
    pub lane_keys: &'a [usize],
    /// `lane_of` gives the roomy shade's lane for each key, and `lanes` is the number of those lanes.
    pub lane_of: &'a [usize],
    pub lanes: usize,
    pub sum: u128,
}

impl Tally for ProductTally<'_> {
    fn row_of(&self, key: usize) -> usize {
        self.lane_of[key]
    }

    fn rows(&self) -> usize {
        self.lanes
    }

    #[inline(never)]
    fn add<I: Isa>(&mut self, isa: I, lanes: Range<usize>, counts: &[u16]) {
        isa.vectorize(
            #[inline(always)]
            || {
                // The sum cannot overflow: there are at most 2^6 x 2^12 products, and each is below 2^16 x
                // 2^28.
                let mut sum = 0u64;
                for (lane, &key) in self.lane_keys[lanes].iter().enumerate() {
                    let weights = &self.weights[key * self.row_length..][..self.lanes];
                    for (counts, &weight) in counts.chunks_exact(I::Bytes::LEN).zip(weights) {
                        sum += u64::from(counts[lane % I::Bytes::LEN]) * u64::from(weight);
                    }
                }
                self.sum += u128::from(sum);
            },
        );
    }
}
