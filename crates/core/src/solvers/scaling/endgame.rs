//! The *endgame*: searching the last rows, where computing a new bound at each node would cost more than it
//! saves.
//!
//! This is plain backtracking on the row or column with the fewest open squares. It computes no new weights,
//! but subtracts the cost of each queen from the slack of the last bound, and closes the squares that cost
//! more than is left. Many positions of one depth are handled as a batch, which avoids branches on the
//! outcome of a single position that the processor would mispredict.

use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;

use super::board::{Board, Queens};
use super::bound::Bound;
use super::position::{Choice, MAX_SQUARES_PER_LINE, Position, Tables};
use crate::sys::bits::ones;

/// The endgame takes over when at most `MAX_ROWS` rows need a queen, unless they have more than `MAX_SQUARES`
/// open squares in all, or more than `MAX_MEAN_SQUARES` per row on average. These limits gave the shortest
/// proofs on boards with excluded diagonals.
pub(super) const MAX_ROWS: usize = 20;
const MAX_SQUARES: usize = 200;
const MAX_MEAN_SQUARES: usize = 11;
/// The most positions that are handled together as one batch.
const BATCH: usize = 128;

/// Adds a queen on `square` to position number `parent` of the batch one level up.
#[derive(Clone, Copy, Default)]
#[repr(C, align(2))]
struct Move {
    parent: u8,
    square: u8,
}

/// One depth of the search.
#[derive(Clone)]
struct Level {
    moves: [Move; (BATCH + 1) * MAX_SQUARES_PER_LINE],
    /// The moves that have not been made yet.
    waiting: Range<usize>,
    /// The index in `moves` at which the current batch starts. `positions` and `slacks` hold the result of
    /// each move of that batch.
    batch_start: usize,
    positions: [Position; BATCH],
    slacks: [u8; BATCH],
}

/// The number of queens that an endgame search placed, and whether it gave up at its limit on nodes.
pub(super) struct Effort {
    pub nodes: u64,
    pub gave_up: bool,
}

pub(super) struct Endgame {
    tables: Box<Tables>,
    levels: Vec<Level>,
}

impl Endgame {
    pub fn new(size: usize) -> Self {
        let level = Level {
            moves: [Move::default(); _],
            waiting: 0..0,
            batch_start: 0,
            positions: [Position::EMPTY; _],
            slacks: [u8::MAX; _],
        };
        Self { tables: Tables::new(), levels: vec![level; MAX_ROWS.min(size) + 1] }
    }

    /// Whether `board` has few enough open squares for the endgame. It must have at most [`MAX_ROWS`] open
    /// rows.
    #[inline(always)]
    pub fn fits(board: &Board) -> bool {
        board.open_squares() <= MAX_SQUARES.min(MAX_MEAN_SQUARES * board.open_rows())
            && ones(board.rows)
                .all(|row| board.open[row].count_ones() as usize <= MAX_SQUARES_PER_LINE)
    }

    /// Passes each solution of `board` to `visit`, and gives up after more than `max_nodes` nodes. `visit`
    /// gets a function that builds the solution, so that a mere count does not pay for building it.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        bound: &Bound,
        max_nodes: u64,
        visit: &mut dyn FnMut(&dyn Fn() -> Queens) -> ControlFlow<()>,
    ) -> Effort {
        let root = self.tables.prepare(simd, board, bound.small_costs());
        self.levels[0].positions[0] = root;
        let mut choices = [Choice::default(); BATCH];
        choices[0] = root.shortest_line(simd);
        let mut batch = 1;
        let mut depth = 0;
        let mut nodes = 0;
        while nodes <= max_nodes {
            if depth < board.open_rows() {
                self.list_moves(depth, &choices[..batch]);
                depth += 1;
            } else if (0..batch).any(|index| visit(&|| self.queens_of(board, index)).is_break()) {
                return Effort { nodes, gave_up: false };
            }
            while self.levels[depth].waiting.is_empty() {
                if depth == 0 {
                    return Effort { nodes, gave_up: false };
                }
                depth -= 1;
            }
            batch = self.make_moves(simd, depth, &mut choices);
            nodes += batch as u64;
        }
        Effort { nodes, gave_up: true }
    }

    /// Makes the next batch of moves at `depth`, and returns their number.
    #[inline(always)]
    fn make_moves<S: Simd>(
        &mut self,
        simd: S,
        depth: usize,
        choices: &mut [Choice; BATCH],
    ) -> usize {
        let [above, level] = &mut self.levels[depth - 1..=depth] else { unreachable!() };
        let batch = level.waiting.len().min(BATCH);
        level.batch_start = level.waiting.start;
        level.waiting.start += batch;
        for (index, queen) in level.moves[level.batch_start..][..batch].iter().enumerate() {
            let parent = usize::from(queen.parent) % BATCH;
            let (position, slack) = self.tables.place(
                simd,
                &above.positions[parent],
                above.slacks[parent],
                queen.square,
            );
            choices[index] = position.shortest_line(simd);
            level.positions[index] = position;
            level.slacks[index] = slack;
        }
        batch
    }

    /// Lists the moves of the next level: one for each open square on the chosen line of each position at
    /// `depth`.
    #[inline(always)]
    fn list_moves(&mut self, depth: usize, choices: &[Choice]) {
        let [level, below] = &mut self.levels[depth..=depth + 1] else { unreachable!() };
        let mut end = 0;
        for (parent, (&choice, position)) in choices.iter().zip(&level.positions).enumerate() {
            let mut next_square = self.tables.squares_of(position, choice);
            let mut next_move = || Move { parent: parent as u8, square: next_square() };
            let room = &mut below.moves[end..][..MAX_SQUARES_PER_LINE];
            // Nearly every chosen line has two squares at most. Always writing two moves avoids a branch.
            room[0] = next_move();
            room[1] = next_move();
            if choice.squares() > 2 {
                room[2..choice.squares()].fill_with(next_move);
            }
            end += choice.squares();
        }
        below.waiting = 0..end;
    }

    /// The queens of `board`, with those that led to position `index` of the deepest batch.
    fn queens_of(&self, board: &Board, mut index: usize) -> Queens {
        let mut queens = board.queens;
        for level in self.levels[1..=board.open_rows()].iter().rev() {
            let queen = level.moves[level.batch_start + index];
            let (row, column) = self.tables.place_of(queen.square);
            queens[row] = column as u8;
            index = queen.parent.into();
        }
        queens
    }
}
