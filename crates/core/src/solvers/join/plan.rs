//! Counting with one color: the units of work, the tables that they share, and the sum of their counts.

use super::disjoint::Matcher;
use super::half::{Half, Signatures};
use super::rules::{Cuts, Part, StripId};
use super::signature::{MARK_SHIFT, SignatureLayout};
use super::strip::Strip;
use super::subsets::{binomial, combinations};
use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Problem};
use crate::contract::jobs::{self, Ledger};
use crate::contract::{Context, parallel};
use crate::error::Result;
use crate::solvers::estimate;
use crate::sys::simd::{Isa, SimdPath, with_isa};

/// The name under which checkpoints record this way of cutting a count into jobs.
pub(super) const SCHEME: &str = "halves1";

/// Neighbouring units read much the same strip entries, so a job is a run of consecutive units. On the
/// largest boards a job is shorter, so that an interrupted count loses little work. Stored checkpoints depend
/// on these numbers.
const UNITS_PER_JOB: usize = 8;
const UNITS_PER_LARGE_JOB: usize = 2;
const FIRST_LARGE_SIZE: usize = 22;

/// A unit of work: the solutions of one `Part` whose top half uses the given columns.
#[derive(Clone, Copy)]
struct Unit {
    top_columns: u32,
    part: u8,
    weight: u8,
}

/// A problem, cut into jobs that can be counted in any order. The jobs are the same on every CPU.
pub(super) struct Plan {
    parts: Vec<Part>,
    units: Vec<Unit>,
    units_per_job: usize,
}

/// The strip tables of one part.
struct Halves {
    top: Half,
    bottom: Half,
    shared_bits: u64,
}

/// The buffers of one thread.
struct Scratch {
    top: Signatures,
    bottom: Signatures,
    matcher: Matcher,
}

impl Plan {
    pub fn new(problem: &Problem) -> Self {
        let Cuts { size, top_rows, .. } = Cuts::new(problem.size());
        let mut parts = Part::split(problem);
        parts.retain(|part| !part.allowed.contains(&0));
        let mut units = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let reach = |rows: &[u64]| rows.iter().fold(0, |reach, &row| reach | row as u32);
            let top_reach = reach(&part.allowed[..top_rows]);
            let bottom_reach = reach(&part.allowed[top_rows..]);
            let possible = |top: &u32| {
                top & !top_reach == 0 && (top | bottom_reach).count_ones() as usize == size
            };
            for top_columns in combinations(size, top_rows).filter(possible) {
                let weight = part.unit_weight(top_columns) as u8;
                if weight > 0 {
                    units.push(Unit { top_columns, part: index as u8, weight });
                }
            }
        }
        let units_per_job =
            if size < FIRST_LARGE_SIZE { UNITS_PER_JOB } else { UNITS_PER_LARGE_JOB };
        Self { parts, units, units_per_job }
    }

    pub fn count(&self, path: SimdPath, ledger: &dyn Ledger, context: &Context) -> Result<u128> {
        let jobs: Vec<_> = self.units.chunks(self.units_per_job).collect();
        let bytes = |unit: &Unit| {
            (u64::from(unit.top_columns) << 16 | u64::from(unit.part) << 8 | u64::from(unit.weight))
                .to_le_bytes()
        };
        let pending =
            ledger.pending(&|| jobs::scheme(SCHEME, self.units.iter().map(bytes)), jobs.len())?;
        if pending.is_empty() {
            return Ok(0);
        }
        let halves = self.tabulate(context)?;
        let scratch = || Scratch {
            top: Signatures::default(),
            bottom: Signatures::default(),
            matcher: Matcher::new(),
        };
        jobs::run(&pending, ledger, context, scratch, |scratch, job| {
            let count = |unit: &Unit| with_isa!(path, isa => self.count_unit(isa, *unit, &halves, scratch, context));
            jobs[job].iter().map(count).sum()
        })
    }

    fn tabulate(&self, context: &Context) -> Result<Vec<Halves>> {
        let wanted: Vec<_> =
            self.parts.iter().flat_map(|part| StripId::ALL.map(|strip| (part, strip))).collect();
        let strips = parallel::map(context, &wanted, |&(part, strip)| {
            let mark = |columns: &[usize]| part.mark(strip, columns);
            let (rows, layout) = (part.cuts.rows(strip), layout(part.cuts, strip));
            Strip::build(&part.allowed, rows, &layout, part.classes(strip), mark, context)
        })?;
        let mut strips = strips.into_iter();
        let halves = self.parts.iter().map_while(|part| {
            let Cuts { size, top_rows, far_rows } = part.cuts;
            let top_far = strips.next()?;
            let bottom_far = strips.next()?;
            Some(Halves {
                top: Half::new(top_far, strips.next()?, far_rows, top_rows),
                bottom: Half::new(bottom_far, strips.next()?, far_rows, size - top_rows),
                shared_bits: layout(part.cuts, StripId::TopFar).shared,
            })
        });
        Ok(halves.collect())
    }

    fn count_unit<I: Isa>(
        &self,
        isa: I,
        unit: Unit,
        halves: &[Halves],
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<u128> {
        let part = &self.parts[usize::from(unit.part)];
        let halves = &halves[usize::from(unit.part)];
        let Scratch { top, bottom, matcher } = scratch;
        let side_class = part.side_class(unit.top_columns);
        halves.top.generate(isa, unit.top_columns, side_class.unwrap_or(0), top);
        if top.len() == 0 {
            return Ok(0);
        }
        let bottom_columns = unit.top_columns ^ ((1 << part.cuts.size) - 1);
        halves.bottom.generate(isa, bottom_columns, side_class.unwrap_or(0), bottom);
        let tie_marks = side_class.map(|class| (class as u64) << MARK_SHIFT);
        let pairs = matcher.count(isa, [top, bottom], halves.shared_bits, tie_marks, context)?;
        let untied_weight = if side_class.is_some() { 2 } else { 1 };
        Ok(u128::from(unit.weight) * u128::from(untied_weight * pairs.untied + pairs.tied))
    }
}

fn layout(cuts: Cuts, strip: StripId) -> SignatureLayout {
    let Cuts { size, top_rows, far_rows } = cuts;
    match strip {
        StripId::TopFar | StripId::TopNear => {
            SignatureLayout::new(size, top_rows, 0..top_rows, far_rows)
        }
        StripId::BottomNear | StripId::BottomFar => {
            SignatureLayout::new(size, top_rows, top_rows..size, size - far_rows)
        }
    }
}

/// The bytes that counting `problem` on `threads` threads is expected to need at most.
pub(super) fn memory_estimate(problem: &Problem, threads: usize) -> f64 {
    const PATHS: usize = 200;
    /// A signature is held once as generated, with room to grow, and once sorted.
    const BYTES_PER_SIGNATURE: f64 = 18.0;
    /// The ratio of the longest list of half placements, which is on well-spread columns, to the mean list.
    const LONGEST_LIST: f64 = 5.0;
    let Cuts { size, top_rows, .. } = Cuts::new(problem.size());
    let column_sets = binomial(size, top_rows) as f64;
    let mut tables = 0.0;
    let mut lists = 0.0f64;
    for part in Part::split(problem) {
        for strip in StripId::ALL {
            let rows = part.cuts.rows(strip);
            tables += 4.0 * (binomial(size, rows.len()) * part.classes(strip)) as f64;
            tables += 8.0 * estimate::placements(&part.allowed[rows], PATHS);
        }
        let (top, bottom) = part.allowed.split_at(top_rows);
        let halves = estimate::placements(top, PATHS) + estimate::placements(bottom, PATHS);
        lists = lists.max(halves / column_sets);
    }
    tables + 16.0 * column_sets + threads as f64 * lists * LONGEST_LIST * BYTES_PER_SIGNATURE
}

/// Rough nanoseconds on one thread, from the cost of each step as measured on blocked boards.
pub(super) fn time_estimate(problem: &Problem, solutions: f64) -> f64 {
    const PATHS: usize = 40;
    // The nanoseconds of each step.
    const START: f64 = 30_000.0;
    const COLUMN_SET: f64 = 5.0;
    const STRIP_PLACEMENT: f64 = 15.0;
    const LOOK_UP: f64 = 12.0;
    const HALF_PLACEMENT: f64 = 8.0;
    const SOLUTION: f64 = 2.0;
    /// Symmetry speeds a count up by at most this factor, since going from four symmetries to eight saves
    /// little.
    const MAX_SYMMETRY_GAIN: usize = 4;
    let cuts = Cuts::new(problem.size());
    let allowed = Candidates::from_problem(problem).row_masks();
    let (top, bottom) = allowed.split_at(cuts.top_rows);
    // A pre-placed queen decides which half its column belongs to, which leaves fewer units.
    let placed_on_top = problem.queens().iter().filter(|queen| queen.row() < cuts.top_rows).count();
    let open_columns = cuts.size.saturating_sub(problem.queens().len());
    let units = binomial(open_columns, cuts.top_rows.saturating_sub(placed_on_top));
    let look_ups =
        units * (binomial(top.len(), cuts.far_rows) + binomial(bottom.len(), cuts.far_rows));
    let halves = estimate::placements(top, PATHS) + estimate::placements(bottom, PATHS);
    let in_strip = |strip| estimate::placements(&allowed[cuts.rows(strip)], PATHS);
    let strips: f64 = StripId::ALL.into_iter().map(in_strip).sum();
    let shared =
        START + COLUMN_SET * binomial(cuts.size, cuts.top_rows) as f64 + STRIP_PLACEMENT * strips;
    let joining = LOOK_UP * look_ups as f64 + HALF_PLACEMENT * halves + SOLUTION * solutions;
    shared + joining / Symmetry::group_of(problem).len().min(MAX_SYMMETRY_GAIN) as f64
}

#[cfg(test)]
mod tests {
    use super::super::signature::{MARKS, MAX_SIZE};
    use super::*;

    #[test]
    fn diagonals_and_marks_fit_in_a_signature_at_every_size() {
        for cuts in (0..=MAX_SIZE).map(Cuts::new) {
            assert!(cuts.far_rows.saturating_sub(1) <= MARKS.count_ones() as usize);
            for strip in StripId::ALL {
                let layout = layout(cuts, strip);
                let squares = cuts
                    .rows(strip)
                    .flat_map(|row| (0..cuts.size).map(move |column| (row, column)));
                let used =
                    squares.fold(0, |used, (row, column)| used | layout.signature(row, column));
                assert_eq!(used & MARKS, 0, "n = {}", cuts.size);
                assert_eq!(layout.shared.count_ones() as usize, 2 * cuts.size.saturating_sub(1));
            }
        }
    }
}
