//! The memory and the time that a count is expected to take.

use super::central::central_diagonals;
use super::plan::{LARGEST_CACHED, cells, tile_length};
use super::split::{Choice, Split};
use super::sub_board::{LineSet, SubBoard};
use crate::board::Problem;
use crate::board::symmetry::Symmetry;

/// To estimate the length of the lists, up to `CHOICES_SAMPLED` choices of rows are sampled, with `PATHS`
/// random paths for each.
const CHOICES_SAMPLED: usize = 6;
const PATHS: usize = 12;

/// The mean numbers of placements in the lists of a split.
struct Lists {
    /// In both arrays, the number for the roomy shade comes first, and that for the crowded shade second.
    members: [f64; 2],
    queries: [f64; 2],
}

impl Lists {
    fn from_split(split: &Split) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let mut mean = |board: &SubBoard, choices: &[Choice], rows: &dyn Fn(Choice) -> LineSet| {
            let sampled = choices.iter().step_by(choices.len().div_ceil(CHOICES_SAMPLED));
            let paths = sampled.len() * PATHS;
            let each = sampled.flat_map(|&choice| std::iter::repeat_n(rows(choice), PATHS));
            each.map(|rows| board.guess_placements(rows, &mut random)).sum::<f64>() / paths as f64
        };
        let shades = [&split.roomy, &split.crowded];
        Self {
            members: shades.map(|shade| {
                mean(&shade.members, &split.even_rows, &|rows| shade.member_rows(rows))
            }),
            queries: shades
                .map(|shade| mean(&shade.queries, &split.odd_rows, &|rows| shade.query_rows(rows))),
        }
    }
}

pub(super) fn bytes(problem: &Problem, threads: usize) -> f64 {
    // The bytes per item, including the copies made by sorting, by growing a vector and at each level of the
    // tree.
    const MEMBER: f64 = 48.0;
    const QUERY: f64 = 64.0;
    const CACHED_QUERY: f64 = 10.0;
    const WEIGHT: f64 = 8.0;
    /// The bytes that the plan and the list of pending jobs take on the largest board.
    const SHARED: f64 = 64e6;
    let size = problem.size();
    let mut shared = if size > LARGEST_CACHED { SHARED } else { 0.0 };
    let mut per_thread: f64 = 0.0;
    for split in Split::all(problem) {
        let lists = Lists::from_split(&split);
        let members: f64 = lists.members.iter().sum();
        let queries: f64 = lists.queries.iter().sum();
        let per_side = MEMBER * members + WEIGHT * cells(&split) as f64;
        let dense_queries = if split.is_sparse { lists.queries[0] } else { queries };
        // A query is copied into the list of each set of central diagonals that it avoids, and it avoids each
        // diagonal with a probability of about 0.6.
        let copies = 1.6f64.powi(central_diagonals(size) as i32) - 1.0;
        let query_bytes = QUERY * queries + CACHED_QUERY * copies * dense_queries;
        per_thread = per_thread.max(tile_length(&split, size) as f64 * per_side + query_bytes);
        if size <= LARGEST_CACHED {
            shared += CACHED_QUERY * queries * split.odd_rows.len() as f64;
        }
    }
    shared + threads as f64 * per_thread
}

pub(super) fn nanoseconds(problem: &Problem) -> f64 {
    // The nanoseconds of each step, as measured on blocked boards.
    const START: f64 = 30_000.0;
    const PLACEMENT: f64 = 40.0;
    const UNIT: f64 = 1000.0;
    const CELL: f64 = 0.8;
    const DENSE_PAIR: f64 = 0.006;
    const SPARSE_PAIR: f64 = 0.002;
    let symmetries = Symmetry::group_of(problem).len() as f64;
    let mut time = START;
    for split in Split::all(problem) {
        let Lists { members, queries } = Lists::from_split(&split);
        let even_rows = split.even_rows.len() as f64;
        let odd_rows = split.odd_rows.len() as f64;
        let crowded_pair = if split.is_sparse { SPARSE_PAIR } else { DENSE_PAIR };
        let pairs = DENSE_PAIR * members[0] * queries[0] + crowded_pair * members[1] * queries[1];
        time += PLACEMENT
            * (even_rows * (members[0] + members[1]) + odd_rows * (queries[0] + queries[1]));
        // Divide by only half the number of symmetries, since the other factor of 2 has already shortened the
        // lists of choices.
        time += even_rows * odd_rows * (UNIT + CELL * cells(&split) as f64 + pairs)
            / (symmetries / 2.0).max(1.0);
    }
    time
}
