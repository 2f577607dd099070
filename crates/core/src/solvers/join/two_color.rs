//! Two colors: the number of ordered pairs of one-color solutions that share no square.
//!
//! Only the lexicographically first solution of each symmetry class is stored. A block of classes is
//! *unfolded* into all their solutions, which are held as one bit vector (a *plane*) per square. One
//! solution, the query, is then tested against hundreds with n loads.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block;
use super::signature::MAX_SIZE;
use crate::board::symmetry::{Symmetry, class_size_if_first};
use crate::board::{Candidates, Problem};
use crate::contract::jobs::{self, Ledger};
use crate::contract::{Context, parallel};
use crate::error::Result;
use crate::solvers::estimate;
use crate::sys::bits::ones;
use crate::sys::simd::{Isa, MAX_LANES, SimdPath, with_isa};

pub(super) const SCHEME: &str = "pairs1";

/// The first solution of each class, as one byte per row. There is one list for each size that a class
/// can have: 1, 2, 4 and 8.
#[derive(Default)]
struct Classes([Vec<u8>; 4]);

/// One bit per solution of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Plane([u64; MAX_LANES]);

/// For each row and column, the solutions that leave that square empty. The 256 extra planes make any byte a
/// valid column, so that indexing needs no bounds check.
type Planes = [Plane; ROW_STRIDE * MAX_SIZE + 256];
/// The stride is odd, so that the planes spread evenly over the sets of the CPU's cache.
const ROW_STRIDE: usize = MAX_SIZE + 1;

/// The random paths from which the number of solutions is estimated.
const ESTIMATE_PATHS: usize = 5000;
/// With at most this many rows left, the search ends so soon that it does not check for a request to stop.
const QUICK_ROWS: usize = 10;

/// The bytes that counting `problem` is expected to need at most.
pub(super) fn memory_estimate(problem: &Problem) -> f64 {
    let solutions =
        estimate::placements(&Candidates::from_problem(problem).row_masks(), ESTIMATE_PATHS);
    // The classes are held twice while the threads' lists are joined.
    2.0 * solutions / Symmetry::group_of(problem).len() as f64 * problem.size() as f64
}

/// Counts the two-color solutions of `problem`, whose board must have at least one row.
pub(super) fn count(
    problem: &Problem,
    path: SimdPath,
    ledger: &dyn Ledger,
    context: &Context,
) -> Result<u128> {
    let size = problem.size();
    let group = Symmetry::group_of(problem);
    let classes = find_classes(problem, &group, context)?;
    let bytes_for = |width: usize| width / group.len() * size;
    // A job must be the same on every CPU, so it is one block of the widest vectors, or several narrower
    // blocks.
    let job_bytes = bytes_for(64 * MAX_LANES);
    let block_bytes = bytes_for(with_isa!(path, isa => block_width(isa)));
    let mut jobs = Vec::new();
    for (kind, solutions) in classes.0.iter().enumerate() {
        jobs.extend(pieces(0..solutions.len(), job_bytes).map(|bytes| (kind, bytes)));
    }
    let pending = ledger.pending(&|| jobs::scheme(SCHEME, classes.0.iter()), jobs.len())?;

    let count_block = |planes: &mut Planes, kind: usize, block: Range<usize>| {
        let before = &classes.0[kind][..block.start];
        let in_block = &classes.0[kind][block];
        let members = unfold(in_block, size, &group, planes);
        let count = |queries| {
            u128::from(with_isa!(path, isa => count_disjoint(isa, planes, members, queries, size)))
        };
        // Being disjoint is a symmetric relation, so pairs with earlier classes count twice, and pairs with
        // later classes are left to those classes' blocks.
        let mut pairs = (count(in_block) + 2 * count(before)) << kind;
        for (smaller, solutions) in classes.0[..kind].iter().enumerate() {
            pairs += (2 * count(solutions)) << smaller;
        }
        // Unfolding applies every symmetry, so it lists each solution of a small class several times. Divide
        // that out.
        pairs / (group.len() >> kind) as u128
    };
    let planes = || Box::new([Plane([0; MAX_LANES]); _]);
    jobs::run(&pending, ledger, context, planes, |planes: &mut Box<Planes>, job| {
        let (kind, bytes) = &jobs[job];
        let blocks = pieces(bytes.clone(), block_bytes);
        Ok(blocks.map(|block| count_block(planes, *kind, block)).sum())
    })
}

/// Cuts `range` into consecutive pieces of `length`. The last may be shorter.
fn pieces(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(length).map(move |start| start..range.end.min(start + length))
}

fn block_width<I: Isa>(_: I) -> usize {
    block::width::<I>()
}

/// Fills `planes` with every image of every one of `solutions`, and returns their number.
fn unfold(solutions: &[u8], size: usize, group: &[Symmetry], planes: &mut Planes) -> usize {
    planes[..size * ROW_STRIDE].fill(Plane([u64::MAX; MAX_LANES]));
    let mut members = 0;
    for solution in solutions.chunks_exact(size) {
        for symmetry in group {
            for (row, &column) in solution.iter().enumerate() {
                let square = symmetry.apply((row, column.into()).into(), size);
                planes[square.row() * ROW_STRIDE + square.column()].0[members / 64] &=
                    !(1 << (members % 64));
            }
            members += 1;
        }
    }
    members
}

fn count_disjoint<I: Isa>(
    isa: I,
    planes: &Planes,
    members: usize,
    queries: &[u8],
    size: usize,
) -> u64 {
    isa.vectorize(
        #[inline(always)]
        || {
            let present = block::first_members(isa, members);
            let mut total = I::Words::splat(isa, 0);
            for query in queries.chunks_exact(size) {
                let mut disjoint = present;
                for (row, &column) in (0..MAX_SIZE).zip(query) {
                    let plane = &planes[row * ROW_STRIDE + usize::from(column)];
                    disjoint &= I::Words::from_slice(isa, &plane.0[..I::Words::LEN]);
                }
                total += disjoint.count_ones();
            }
            total.reduce_sum()
        },
    )
}

/// Finds the first solution of each symmetry class. Each placement of the first two rows is one job for a
/// thread.
fn find_classes(problem: &Problem, group: &[Symmetry], context: &Context) -> Result<Classes> {
    let size = problem.size();
    let allowed = Candidates::from_problem(problem).row_masks();
    // The first solution of a class cannot come after its mirror image, so its top queen is not in the right
    // half.
    let first_columns = if group.contains(&Symmetry::MIRROR) { size.div_ceil(2) } else { size };
    let starts: Vec<_> =
        (0..first_columns).flat_map(|first| (0..size).map(move |second| [first, second])).collect();
    // The order of the classes must not depend on the threads, since it decides what the jobs are.
    let found = parallel::map(context, &starts, |start| {
        let mut allowed = allowed.clone();
        let mut classes = Classes::default();
        allowed.iter_mut().zip(start).for_each(|(allowed, column)| *allowed &= 1 << column);
        let columns = vec![0; size];
        let scratch = vec![0; size];
        Collector { allowed, group, columns, scratch, classes: &mut classes, context }
            .fill(0, 0, 0, 0)?;
        Ok(classes)
    })?;
    let mut all = Classes::default();
    for classes in found {
        all.0.iter_mut().zip(classes.0).for_each(|(all, more)| all.extend(more));
    }
    Ok(all)
}

struct Collector<'a> {
    allowed: Vec<u64>,
    group: &'a [Symmetry],
    columns: Vec<usize>,
    scratch: Vec<usize>,
    classes: &'a mut Classes,
    context: &'a Context,
}

impl Collector<'_> {
    fn fill(&mut self, row: usize, taken: u64, rightward: u64, leftward: u64) -> Result<()> {
        let Some(allowed) = self.allowed.get(row) else {
            if let Some(class_size) =
                class_size_if_first(&self.columns, self.group, &mut self.scratch)
            {
                self.classes.0[class_size.ilog2() as usize]
                    .extend(self.columns.iter().map(|&column| column as u8));
            }
            return Ok(());
        };
        if self.allowed.len() - row > QUICK_ROWS {
            self.context.check()?;
        }
        for column in ones(allowed & !(taken | rightward | leftward)) {
            self.columns[row] = column;
            let queen = 1 << column;
            self.fill(row + 1, taken | queen, (rightward | queen) << 1, (leftward | queen) >> 1)?;
        }
        Ok(())
    }
}
