//! Cutting a count into jobs.
//!
//! A *unit* is one choice of even rows with one of odd rows. A *tile* is a few choices of even rows
//! whose placements are prepared together, and a job is a tile with a run of choices of odd rows.
//! Checkpoints record jobs, so nothing here may depend on the computer.

use std::ops::Range;

use super::split::{Choice, Reach, Split};
use crate::board::Problem;
use crate::contract::jobs;

/// The name under which checkpoints record this way of cutting a count into jobs.
pub(super) const SCHEME: &str = "colors1";

/// Up to this size the queries of all odd rows are kept, instead of being listed anew for each tile.
pub(super) const LARGEST_CACHED: usize = 21;
/// The units of one tile of a sparse split have about this many cells in all, so that they stay in the CPU's
/// cache.
const CELLS_PER_TILE: usize = 1 << 19;
const MAX_TILE: usize = 16;
/// The choices of even rows in a tile of a dense split above `LARGEST_CACHED`. There the queries are listed
/// anew for each tile, so a tile must be large enough to pay for that.
const DENSE_TILE: usize = 8;
/// A unit with few keys is assumed to be at most this many times quicker than one with all keys, because its
/// queries must still be listed.
const MAX_SPEEDUP: usize = 32;

/// The number of units in a job, if each has all its keys. Such a job takes a few seconds at most, and there
/// are enough jobs to share among threads.
fn units_per_job(size: usize) -> usize {
    match size {
        ..=22 => 768,
        23 => 256,
        24 => 64,
        25 => 16,
        26 => 8,
        _ => 4,
    }
}

struct Tile {
    split_number: usize,
    even_rows: Range<usize>,
    odd_rows: Range<usize>,
    odd_rows_per_job: usize,
    first_job: usize,
}

pub(super) struct Job<'a> {
    pub split_number: usize,
    pub split: &'a Split,
    pub even_rows: &'a [Choice],
    /// A range of indices into `split.odd_rows`.
    pub odd_rows: Range<usize>,
}

pub(super) struct Plan {
    pub size: usize,
    pub splits: Vec<Split>,
    tiles: Vec<Tile>,
    pub jobs: usize,
}

impl Plan {
    pub fn new(problem: &Problem) -> Self {
        let size = problem.size();
        let splits = Split::all(problem);
        let mut tiles = Vec::new();
        let mut jobs = 0;
        for (split_number, split) in splits.iter().enumerate() {
            let length = tile_length(split, size);
            for start in (0..split.even_rows.len()).step_by(length) {
                let even_rows = start..split.even_rows.len().min(start + length);
                let reaches = split.even_rows[even_rows.clone()]
                    .iter()
                    .filter_map(|&rows| split.reach(rows, None));
                let Some(Reach { odd_rows, keys }) = reaches.reduce(Reach::join) else { continue };
                // A unit with fewer keys is quicker, so a job gets more such units.
                let speed = (cells(split) / (keys[0].len() * keys[1].len())).min(MAX_SPEEDUP);
                let most_per_job = (units_per_job(size) * speed).div_ceil(length);
                let odd_rows_per_job =
                    odd_rows.len().div_ceil(odd_rows.len().div_ceil(most_per_job));
                let first_job = jobs;
                jobs += odd_rows.len().div_ceil(odd_rows_per_job);
                tiles.push(Tile { split_number, even_rows, odd_rows, odd_rows_per_job, first_job });
            }
        }
        Self { size, splits, tiles, jobs }
    }

    pub fn job(&self, number: usize) -> Job<'_> {
        let tile = &self.tiles[self.tiles.partition_point(|tile| tile.first_job <= number) - 1];
        let start = tile.odd_rows.start + (number - tile.first_job) * tile.odd_rows_per_job;
        let split = &self.splits[tile.split_number];
        Job {
            split_number: tile.split_number,
            split,
            even_rows: &split.even_rows[tile.even_rows.clone()],
            odd_rows: start..tile.odd_rows.end.min(start + tile.odd_rows_per_job),
        }
    }

    /// Identifies this exact division into jobs, so that a checkpoint is resumed only with the same jobs.
    pub fn scheme(&self) -> String {
        let mut numbers = Vec::new();
        for split in &self.splits {
            let lists = [&split.even_rows, &split.odd_rows, &split.columns[0], &split.columns[1]];
            for choice in lists.into_iter().flatten() {
                numbers.extend([choice.dark.into(), choice.weight as usize]);
            }
        }
        for Tile { split_number, even_rows, odd_rows, odd_rows_per_job, .. } in &self.tiles {
            numbers.extend([*split_number, even_rows.start, even_rows.end]);
            numbers.extend([odd_rows.start, odd_rows.end, *odd_rows_per_job]);
        }
        jobs::scheme(SCHEME, numbers.into_iter().map(|number| (number as u32).to_le_bytes()))
    }
}

/// The most *cells* that a unit can have. A cell is a key of the even columns together with one of the odd
/// columns.
pub(super) fn cells(split: &Split) -> usize {
    split.columns[0].len() * split.columns[1].len()
}

/// The number of choices of even rows in one tile.
pub(super) fn tile_length(split: &Split, size: usize) -> usize {
    let fitting_the_cache = CELLS_PER_TILE / cells(split);
    // The lists of a large board take much memory, and a job should have room for a few choices of odd rows.
    let longest = MAX_TILE.min(units_per_job(size) / 4);
    if split.is_sparse {
        fitting_the_cache.min(longest).max(2)
    } else if size <= LARGEST_CACHED {
        1
    } else {
        DENSE_TILE.min(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A released checkpoint of these sizes holds such a digest, and would be refused under another.
    #[test]
    fn the_jobs_of_large_boards_stay_as_they_were_released() {
        let released = [
            "bf73622c", "3cbc47ac", "90e7b205", "90ab397d", "eceadac8", "53b6c3a0", "6c5ca892",
            "75e10724", "d925eb0b",
        ];
        for (size, digest) in (20..).zip(released) {
            assert_eq!(Plan::new(&Problem::open(size)).scheme(), format!("colors1-{digest}"));
        }
    }
}
