//! One step of the search: compute the bound of a node, and then discard the node, finish it in the endgame,
//! or split it in two.

use fearless_simd::prelude::*;

use super::board::{Board, Lines, Queens};
use super::bound::Bound;
use super::endgame::{self, Endgame};
use super::shares::Shares;
use super::vectors::LANES;
use super::weights::Weights;
use crate::contract::{Task, continue_if};

/// The unit of work is one node of the endgame. A round of scaling costs about this much work for each open
/// row.
const WORK_PER_ROW: u64 = 5;
/// Filling the tables of an endgame costs about this much work.
const WORK_PER_ENDGAME: u64 = 300;
/// A node gets only one round of scaling if it has at most `ROWS_FOR_ONE_ROUND` open rows, or at most
/// `SQUARES_FOR_ONE_ROUND` open squares per row. Beyond both, the rounds double up to `MAX_DOUBLINGS` times.
const ROWS_FOR_ONE_ROUND: usize = 18;
const SQUARES_FOR_ONE_ROUND: usize = 7;
const MAX_DOUBLINGS: usize = 7;
/// The root starts without good weights, and a negative slack there is a complete proof of "no solution". So
/// it gets `ROOT_FACTOR` times the rounds that its number of rows calls for. They are then doubled, up to
/// `MAX_ROOT_ROUNDS`, for as long as its slack keeps falling.
const ROOT_FACTOR: usize = 32;
const MAX_ROOT_ROUNDS: usize = 1 << 16;
/// The `momentum` for `Weights::apply_momentum` starts at this value, and grows with the logarithm of the round
/// number.
const MIN_MOMENTUM: u32 = 4;
/// An endgame that takes more nodes than this is abandoned, and its node is split instead. That keeps one
/// step from taking long or collecting very many solutions.
const MAX_ENDGAME_NODES: u64 = 1 << 20;

/// The root of a subtree of the search. It holds all that the search below it depends on, so any thread can
/// take it.
#[derive(Clone)]
pub(super) struct Node {
    board: Board,
    weights: Weights,
    is_root: bool,
    /// The endgame is tried only with this many open rows or fewer. The limit is lowered when an endgame
    /// gives up.
    endgame_rows: usize,
}

impl Node {
    /// `allowed` has one bit mask per row, of the columns that may take a queen.
    pub fn root(allowed: &[u64]) -> Self {
        let board = Board::new(allowed);
        Self { board, weights: Weights::EVEN, is_root: true, endgame_rows: endgame::MAX_ROWS }
    }

    #[inline(always)]
    fn place(&mut self, row: usize, column: usize) {
        self.board.place(row, column);
        self.weights.forget_lines_of(row, column);
    }

    /// Puts a queen on each row or column that has only one open square. Returns false at a dead end.
    #[inline(always)]
    fn propagate(&mut self) -> bool {
        loop {
            match self.board.inspect() {
                Lines::DeadEnd => return false,
                Lines::Forced(row, column) => self.place(row, column),
                Lines::Free => return true,
            }
        }
    }

    /// The number of rounds of scaling that the node gets. More rounds are worthwhile in proportion to the
    /// size of the subtree that a negative slack would prune. That size about doubles with each further row,
    /// and with each further open square per row.
    #[inline(always)]
    fn rounds(&self) -> usize {
        let rows = self.board.open_rows();
        let by_rows = rows.saturating_sub(ROWS_FOR_ONE_ROUND).min(MAX_DOUBLINGS);
        let mean_squares = self.board.open_squares().div_ceil(rows.max(1));
        let by_squares = mean_squares.saturating_sub(SQUARES_FOR_ONE_ROUND);
        if self.is_root { ROOT_FACTOR << by_rows } else { 1 << by_rows.min(by_squares) }
    }
}

/// The solutions that some steps of the search have found, and the nodes and work that those steps took.
#[derive(Default)]
pub(super) struct Findings {
    pub count: u128,
    /// The solutions in the order of the search, unless the task is to count.
    pub solutions: Vec<Queens>,
    pub nodes: u64,
    pub work: u64,
}

impl Findings {
    /// Adds the findings `later`, which must come after these in the order of the search.
    pub fn append(&mut self, mut later: Self) {
        self.count += later.count;
        self.solutions.append(&mut later.solutions);
        self.nodes += later.nodes;
        self.work += later.work;
    }
}

/// The interface of a [`Searcher`], which hides its number of vectors per row and its instruction set.
pub(super) trait SearchStep: Send {
    /// Replaces the last node of `stack` with its children, if any. The child to search first ends up on top.
    fn step(&mut self, stack: &mut Vec<Node>, findings: &mut Findings);
}

/// The buffers that one thread needs for searching. `VECTORS` is the number of vectors that hold one row.
pub(super) struct Searcher<S: Simd, const VECTORS: usize> {
    simd: S,
    task: Task,
    bound: Box<Bound>,
    shares: Shares<S, VECTORS>,
    endgame: Endgame,
}

impl<S: Simd, const VECTORS: usize> SearchStep for Searcher<S, VECTORS> {
    fn step(&mut self, stack: &mut Vec<Node>, findings: &mut Findings) {
        let Some(node) = stack.last_mut() else { return };
        findings.nodes += 1;
        if !self.may_have_a_solution(node, findings) || self.try_endgame(node, findings) {
            stack.pop();
            return;
        }
        let (row, column) = self.simd.vectorize(
            #[inline(always)]
            || {
                self.shares.divide_rows(&node.board, &self.bound);
                self.shares.likeliest_square(&node.board)
            },
        );
        node.is_root = false;
        let mut with_queen = node.clone();
        with_queen.place(row, column);
        node.board.close(row, column);
        stack.push(with_queen);
    }
}

impl<S: Simd, const VECTORS: usize> Searcher<S, VECTORS> {
    pub fn new(simd: S, size: usize, task: Task) -> Self {
        let endgame = Endgame::new(size);
        Self { simd, task, bound: Bound::new(), shares: Shares::new(simd), endgame }
    }

    /// Improves the weights of `node`, and closes the squares that the bound rules out. Returns false if the
    /// node is proved to have no solution.
    #[inline(never)]
    fn may_have_a_solution(&mut self, node: &mut Node, findings: &mut Findings) -> bool {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                if !node.propagate() {
                    return false;
                }
                let mut rounds = node.rounds();
                let Node { board, weights, is_root, .. } = node;
                let mut earlier = weights.clone();
                let mut slack_halfway = 0;
                for round in 0.. {
                    findings.work += WORK_PER_ROW * board.open_rows() as u64;
                    self.bound.update::<S, VECTORS>(simd, board, weights);
                    let slack = self.bound.slack;
                    if slack < 0 {
                        return false;
                    }
                    if round == rounds {
                        let is_still_falling = slack < slack_halfway - slack_halfway / 32;
                        if !(*is_root && is_still_falling && rounds < MAX_ROOT_ROUNDS) {
                            break;
                        }
                        rounds *= 2;
                    }
                    if round == rounds / 2 {
                        slack_halfway = slack;
                    }
                    self.shares.divide_rows(board, &self.bound);
                    self.shares.improve(board, weights);
                    // The children inherit the weights of the last round, so it gets no momentum, which could
                    // overshoot.
                    if round + 1 < rounds {
                        let momentum = (round + 1).ilog2().max(MIN_MOMENTUM);
                        weights.apply_momentum(&mut earlier, LANES * VECTORS, momentum);
                    }
                }
                self.bound.close_costly_squares::<S, VECTORS>(simd, board);
                node.propagate()
            },
        )
    }

    /// Tries the endgame on `node`. Returns true if the node was small enough and has been searched
    /// completely.
    #[inline(never)]
    fn try_endgame(&mut self, node: &mut Node, findings: &mut Findings) -> bool {
        let rows = node.board.open_rows();
        if rows > node.endgame_rows || !Endgame::fits(&node.board) {
            return false;
        }
        let (count_before, solutions_before) = (findings.count, findings.solutions.len());
        let mut visit = |queens: &dyn Fn() -> Queens| {
            findings.count += 1;
            if self.task != Task::Count {
                findings.solutions.push(queens());
            }
            continue_if(self.task != Task::First)
        };
        let effort = self.simd.vectorize(
            #[inline(always)]
            || {
                self.endgame.search(
                    self.simd,
                    &node.board,
                    &self.bound,
                    MAX_ENDGAME_NODES,
                    &mut visit,
                )
            },
        );
        findings.nodes += effort.nodes;
        findings.work += effort.nodes + WORK_PER_ENDGAME;
        if effort.gave_up {
            findings.count = count_before;
            findings.solutions.truncate(solutions_before);
            node.endgame_rows = rows - 1;
        }
        !effort.gave_up
    }
}
