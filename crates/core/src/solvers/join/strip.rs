//! Every placement of a few adjacent rows, tabulated once and grouped by the columns it uses.

use std::ops::Range;

use super::signature::SignatureLayout;
use super::subsets::{Ranking, binomial};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::bits::ones;
use crate::sys::simd::MAX_LANES;

/// With at most this many rows left, the search ends so soon that it does not check for a request to stop.
const QUICK_ROWS: usize = 3;

/// The data that a symmetry rule attaches to a placement that it keeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Marked {
    /// The placements on one set of columns are sorted by this class, so that the low classes can be skipped.
    pub class: usize,
    /// Extra signature bits.
    pub marks: u64,
}

pub(super) struct Strip {
    ranking: Ranking,
    classes: usize,
    /// Where each (column set, class) starts in `signatures`.
    starts: Vec<u32>,
    /// The signature of each placement. The list is padded, so that a whole vector can be loaded from any
    /// entry.
    signatures: Vec<u64>,
}

impl Strip {
    /// Tabulates `rows` of the board whose allowed columns are `allowed`. `mark` sees the column
    /// of each of the rows, and drops the placement or gives it one of `classes` classes.
    pub fn build(
        allowed: &[u64],
        rows: Range<usize>,
        layout: &SignatureLayout,
        classes: usize,
        mark: impl Fn(&[usize]) -> Option<Marked>,
        context: &Context,
    ) -> Result<Self> {
        let size = allowed.len();
        let ranking = Ranking::new(size, rows.len());
        let group = |set: u64, marked: Marked| ranking.rank(set as u32) * classes + marked.class;
        let mut walk = Walk {
            allowed: &allowed[rows.clone()],
            signatures: rows
                .clone()
                .map(|row| (0..size).map(|column| layout.signature(row, column)).collect())
                .collect(),
            columns: vec![0; rows.len()],
            context,
        };

        // A counting sort in two walks, which needs no memory beyond the result. Group g is counted
        // at g + 2, so that its cursor at g + 1 ends up as the start of the next group.
        let mut starts = vec![0u32; binomial(size, rows.len()) * classes + 2];
        walk.all(&mut |columns, set, _| {
            if let Some(marked) = mark(columns) {
                starts[group(set, marked) + 2] += 1;
            }
        })?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut signatures = vec![0; total as usize + MAX_LANES];
        walk.all(&mut |columns, set, signature| {
            if let Some(marked) = mark(columns) {
                let cursor = &mut starts[group(set, marked) + 1];
                signatures[*cursor as usize] = signature | marked.marks;
                *cursor += 1;
            }
        })?;
        Ok(Self { ranking, classes, starts, signatures })
    }

    /// The range of `signatures` that has the placements on the columns `set` with a class of at least
    /// `lowest_class`.
    #[inline(always)]
    pub fn find(&self, set: u32, lowest_class: usize) -> Range<usize> {
        let first = self.ranking.rank(set) * self.classes;
        self.starts[first + lowest_class] as usize..self.starts[first + self.classes] as usize
    }

    #[inline(always)]
    pub fn signatures(&self) -> &[u64] {
        &self.signatures
    }
}

/// Plain backtracking over the rows of a strip.
struct Walk<'a> {
    allowed: &'a [u64],
    /// The signature of each square, indexed by row of the strip and by column.
    signatures: Vec<Vec<u64>>,
    columns: Vec<usize>,
    context: &'a Context,
}

impl Walk<'_> {
    /// Calls `visit(columns, column set, signature)` for each placement.
    fn all(&mut self, visit: &mut impl FnMut(&[usize], u64, u64)) -> Result<()> {
        if self.allowed.is_empty() {
            visit(&[], 0, 0);
            return Ok(());
        }
        self.fill(0, [0; 3], 0, visit)
    }

    fn fill(
        &mut self,
        row: usize,
        attacked: [u64; 3],
        signature: u64,
        visit: &mut impl FnMut(&[usize], u64, u64),
    ) -> Result<()> {
        let rows_left = self.allowed.len() - row;
        if rows_left > QUICK_ROWS {
            self.context.check()?;
        }
        let [set, rightward, leftward] = attacked;
        for column in ones(self.allowed[row] & !(set | rightward | leftward)) {
            self.columns[row] = column;
            let queen = 1 << column;
            let signature = signature | self.signatures[row][column];
            if rows_left == 1 {
                visit(&self.columns, set | queen, signature);
            } else {
                self.fill(
                    row + 1,
                    [set | queen, (rightward | queen) << 1, (leftward | queen) >> 1],
                    signature,
                    visit,
                )?;
            }
        }
        Ok(())
    }
}
