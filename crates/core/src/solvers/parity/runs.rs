//! The queries of a dense shade. Those with one key form a *run*, which is summed in registers.

use std::sync::OnceLock;

use super::block::{ENTRIES, QueryRows, Table};
use super::central::{Central, central_diagonals, central_of};
use super::sub_board::{ByKey, LineSet, SubBoard};
use crate::sys::simd::Isa;

/// The most queries in a run. Every eight queries add at most 8 to a one-byte counter, which holds 255.
const MAX_RUN: usize = 31 * 8;

/// A dense sub-board has at most 7 queens, so a query has at most four pairs of columns.
type Pairs = [u8; 4];

/// The placements on the odd rows of one unit.
pub(super) struct Queries {
    pub rows: QueryRows,
    /// The largest number of queries that have the same key.
    pub max_per_key: usize,
    /// All queries, from which `lists` are made. If only one list can be needed, it is made at once and this
    /// is emptied.
    all: ByKey<(Pairs, Central)>,
    /// For each set of central diagonals, the queries that use none of them. A list is made when it is first
    /// needed.
    lists: Vec<OnceLock<List>>,
}

pub(super) struct List {
    /// The table offsets of each query.
    pub offsets: Vec<u16>,
    /// The runs, sorted by length so that the processor can predict where the loop over each one ends.
    pub runs: Vec<Run>,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub key: usize,
    /// `start` and `length` are counted in queries. The length is padded to be even.
    pub start: usize,
    pub length: usize,
}

impl Queries {
    pub fn new<I: Isa>(board: &SubBoard, rows: LineSet) -> Self {
        let all = ByKey::placements(board, rows, |placement| {
            ((placement.pairs as u32).to_le_bytes(), central_of(placement.diagonals, board.size))
        });
        let max_per_key = (0..board.keys).map(|key| all.with_key(key).len()).max().unwrap_or(0);
        let lists = (0..1 << central_diagonals(board.size)).map(|_| OnceLock::new()).collect();
        let mut queries = Self { rows: QueryRows::new(board, rows), max_per_key, all, lists };
        if queries.lists.len() == 1 {
            queries.avoiding::<I>(0);
            queries.all = ByKey::default();
        }
        queries
    }

    pub fn is_empty(&self) -> bool {
        self.max_per_key == 0
    }

    /// The queries that use none of `diagonals`.
    pub fn avoiding<I: Isa>(&self, diagonals: Central) -> &List {
        self.lists[usize::from(diagonals)].get_or_init(|| self.list::<I>(diagonals))
    }

    fn list<I: Isa>(&self, avoided: Central) -> List {
        let mut kept = vec![Pairs::default(); self.all.items.len()];
        let mut end = 0;
        let mut runs = Vec::new();
        for key in 0..self.all.starts.len() - 1 {
            let start = end;
            for &(pairs, central) in self.all.with_key(key) {
                // Writing every time is quicker than a branch that cannot be predicted.
                kept[end] = pairs;
                end += usize::from(central & avoided == 0);
            }
            let run = |start| Run { key, start, length: MAX_RUN.min(end - start) };
            runs.extend((start..end).step_by(MAX_RUN).map(run));
        }
        runs.sort_by_key(|run| run.length);

        let pairs = self.rows.pairs();
        let matching_none = Table::offset::<I>(0, (ENTRIES - 1) as u8) as u16;
        let mut offsets = Vec::with_capacity(pairs * (end + runs.len()));
        for run in &mut runs {
            let start = offsets.len() / pairs;
            for query in &kept[run.start..][..run.length] {
                offsets.extend((0..pairs).map(|pair| Table::offset::<I>(pair, query[pair]) as u16));
            }
            *run = Run { key: run.key, start, length: run.length.next_multiple_of(2) };
            offsets.resize(pairs * (start + run.length), matching_none);
        }
        List { offsets, runs }
    }
}
