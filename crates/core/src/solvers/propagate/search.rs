//! The search itself, which works on each representation of the board: `Narrow`, `Wide` or `Grouped`.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::residue::{Move, Residue};
use crate::contract::trace::{Event, Step, Trace, Worth};
use crate::contract::{Context, NodeCounter, Visitor};
use crate::error::Result;

/// The number of dead ends before the first restart. The allowance is multiplied by `RESTART_GROWTH` at each
/// restart. It grows so fast that a proof of "no solution", which needs one complete run, loses little time
/// to the runs before it.
const FIRST_RESTART: u64 = 200;
const RESTART_GROWTH: u64 = 8;
/// The number of dead ends between two calls of the `pause` hook. They take about a millisecond.
const DEAD_ENDS_PER_PAUSE: u64 = 1024;

/// A row, a column or a region of one color. Each implementation of `OpenSquares` numbers them in its own way.
pub type Line = usize;

/// What the search should do next.
pub(super) enum Next {
    Solved,
    /// This line has no open square.
    DeadEnd(Line),
    /// The line that should get a queen next, and the number of its open squares.
    Branch(Line, usize),
}

/// Added to the count of a line that has its queen.
pub(super) const FILLED: u32 = 1 << 31;

impl Next {
    /// What [`OpenSquares::inspect`] must return, given the number of open squares on each line.
    #[inline]
    pub fn from_counts(counts: &[u32], scale: &[f32]) -> Self {
        let mut best = Self::Solved;
        let mut least = f32::INFINITY;
        for (line, (&squares, scale)) in counts.iter().zip(scale).enumerate() {
            let score = match squares {
                0 => return Self::DeadEnd(line),
                1 => 0.0,
                FILLED.. => continue,
                _ => squares as f32 * scale,
            };
            if score < least {
                best = Self::Branch(line, squares as usize);
                least = score;
            }
        }
        best
    }
}

/// The open squares of all lines, with enough history to undo moves.
pub(super) trait OpenSquares {
    /// Every line's number is less than this.
    fn line_count(&self) -> usize;
    /// The event that says where on the real board `line` is, which has no open square.
    fn dead_end(&self, line: Line) -> Event;
    /// Chooses what to do next. A line without open squares comes first, then a line with one, and then the
    /// line with the least `squares * scale[line]`.
    fn inspect(&self, scale: &[f32]) -> Next;
    /// The open square number `index` of `line`.
    fn square(&self, line: Line, index: usize) -> Move;
    /// Puts a queen on an open square. Unless the move is `forced`, the state before it is saved for
    /// [`undo`](Self::undo).
    fn place(&mut self, queen: Move, forced: bool);
    /// Returns to the state before the last move that was not forced.
    fn undo(&mut self);
    /// Closes an open square until the last move that was not forced is undone.
    fn exclude(&mut self, queen: Move);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    All,
    /// Only one solution is wanted. That allows restarts, which get the search out of a bad early choice but
    /// would find solutions twice.
    One,
}

/// What a whole search is expected to visit.
pub(crate) struct TreeSize {
    pub nodes: f64,
    pub solutions: f64,
}

/// Optional callbacks that are told about the search while it runs.
#[derive(Default)]
pub(super) struct Hooks<'a, 'v> {
    pub visit: Option<&'a mut Visitor<'v>>,
    pub trace: Option<&'a mut Trace>,
    /// This is called every `DEAD_ENDS_PER_PAUSE` dead ends, and can end the search by returning `Break`.
    pub pause: Option<&'a mut dyn FnMut() -> ControlFlow<()>>,
}

/// A part of the search tree.
#[derive(Clone, Default)]
pub(super) struct Subtree {
    /// The queens that are placed on the way from the root to this subtree.
    pub moves: Vec<Move>,
    /// The weight that earlier dead ends have given to each line. The list is empty before any search.
    pub weights: Vec<f32>,
}

/// A backtracking search over the board representation `B`.
pub(super) struct Search<'a, B> {
    board: B,
    residue: &'a Residue,
    context: &'a Context,
    /// The queens on the board.
    path: Vec<Move>,
    /// The indices in `path` of the moves that were not forced.
    choices: Vec<usize>,
    /// For each line, the reciprocal of its `weight`. A line's weight grows by 1 with each dead end that it
    /// causes.
    scale: Vec<f32>,
    weight: Vec<f32>,
    random: fastrand::Rng,
}

impl<'a, B: OpenSquares> Search<'a, B> {
    #[inline(always)]
    pub fn new(board: B, residue: &'a Residue, context: &'a Context) -> Self {
        Self {
            scale: vec![1.0; board.line_count()],
            weight: vec![1.0; board.line_count()],
            board,
            residue,
            context,
            path: Vec::new(),
            choices: Vec::new(),
            random: fastrand::Rng::with_seed(context.seed().unwrap_or(0)),
        }
    }

    #[inline(always)]
    fn set_weights(&mut self, weights: &[f32]) {
        for (line, &weight) in weights.iter().enumerate() {
            self.weight[line] = weight;
            self.scale[line] = weight.recip();
        }
    }

    /// Returns the number of solutions found in `subtree`, and stores the updated weights of the lines in
    /// `subtree`.
    #[inline(always)]
    pub fn run(mut self, subtree: &mut Subtree, goal: Goal, hooks: Hooks<'_, '_>) -> Result<u128> {
        let Hooks { mut visit, mut trace, mut pause } = hooks;
        self.set_weights(&subtree.weights);
        for &queen in &subtree.moves {
            self.place(queen, true);
        }
        let mut nodes = NodeCounter::start(self.context)?;
        let mut solutions = 0;
        let mut allowance = if goal == Goal::One { FIRST_RESTART } else { u64::MAX };
        let mut dead_ends = 0u64;
        loop {
            match self.board.inspect(&self.scale) {
                Next::Branch(line, squares) => {
                    let index = if goal == Goal::One && squares > 1 {
                        self.random.usize(..squares)
                    } else {
                        0
                    };
                    let queen = self.board.square(line, index);
                    let forced = squares == 1;
                    if let Some(trace) = &mut trace {
                        trace.place(self.step(queen, forced));
                    }
                    self.place(queen, forced);
                    if nodes.tick() {
                        continue;
                    }
                    break;
                }
                Next::DeadEnd(line) => {
                    self.weight[line] += 1.0;
                    self.scale[line] = self.weight[line].recip();
                    dead_ends += 1;
                    if let Some(trace) = &mut trace {
                        trace.note(self.board.dead_end(line));
                    }
                    if dead_ends.is_multiple_of(DEAD_ENDS_PER_PAUSE)
                        && pause.as_mut().is_some_and(|pause| pause().is_break())
                    {
                        break;
                    }
                }
                Next::Solved => {
                    solutions += 1;
                    if trace.as_mut().is_some_and(|trace| trace.solved(Worth::One).is_break()) {
                        break;
                    }
                    if let Some(visit) = &mut visit
                        && visit(&self.residue.solution(self.path.iter().copied())).is_break()
                    {
                        break;
                    }
                }
            }
            let Some(exhausted) = self.backtrack() else { break };
            self.board.exclude(exhausted);
            if let Some(trace) = &mut trace {
                trace.note(Event::Exhausted(self.step(exhausted, false)));
            }
            if dead_ends > allowance {
                while self.backtrack().is_some() {}
                if let Some(trace) = &mut trace {
                    trace.note(Event::Restart { depth: self.path.len() });
                }
                dead_ends = 0;
                allowance = allowance.saturating_mul(RESTART_GROWTH);
            }
        }
        nodes.finish()?;
        subtree.weights = self.weight;
        Ok(solutions)
    }

    /// Splits the tree into about `wanted` subtrees, so that each solution is in exactly one. `weights`
    /// decide which lines are branched on.
    pub fn split(mut self, weights: &[f32], wanted: usize) -> Result<Vec<Subtree>> {
        self.set_weights(weights);
        let mut queue = VecDeque::from([Vec::new()]);
        // Dead ends and solutions do not lengthen the queue, so it may never reach `wanted`, and the loop
        // needs its own limit.
        for _ in 0..4 * wanted {
            self.context.check()?;
            if queue.len() >= wanted {
                break;
            }
            let Some(mut moves) = queue.pop_front() else { break };
            for &queen in &moves {
                self.place(queen, false);
            }
            loop {
                match self.board.inspect(&self.scale) {
                    Next::Branch(line, 1) => {
                        let queen = self.board.square(line, 0);
                        self.place(queen, false);
                        moves.push(queen);
                        continue;
                    }
                    Next::Branch(line, squares) => queue.extend(
                        (0..squares)
                            .map(|index| [&moves[..], &[self.board.square(line, index)]].concat()),
                    ),
                    Next::Solved => queue.push_back(moves),
                    Next::DeadEnd(_) => {}
                }
                break;
            }
            while self.backtrack().is_some() {}
        }
        Ok(queue.into_iter().map(|moves| Subtree { moves, weights: weights.to_vec() }).collect())
    }

    /// Estimates the numbers of nodes and solutions from `paths` random paths through the tree (Knuth, 1975).
    #[inline(always)]
    pub fn estimate(mut self, paths: usize) -> Result<TreeSize> {
        let mut nodes = 0.0;
        let mut solutions = 0.0;
        for _ in 0..paths {
            self.context.check()?;
            let mut weight = 1.0 / paths as f64;
            loop {
                match self.board.inspect(&self.scale) {
                    Next::Branch(line, squares) => {
                        weight *= squares as f64;
                        nodes += weight;
                        let index = self.random.usize(..squares);
                        self.place(self.board.square(line, index), squares == 1);
                    }
                    Next::Solved => {
                        solutions += weight;
                        break;
                    }
                    Next::DeadEnd(_) => break,
                }
            }
            while self.backtrack().is_some() {}
        }
        Ok(TreeSize { nodes, solutions })
    }

    fn step(&self, queen: Move, forced: bool) -> Step {
        let square = (self.residue.rows[queen.row], self.residue.columns[queen.column]).into();
        Step { depth: self.path.len(), color: queen.color, square, forced }
    }

    #[inline(always)]
    fn place(&mut self, queen: Move, forced: bool) {
        if !forced {
            self.choices.push(self.path.len());
        }
        self.path.push(queen);
        self.board.place(queen, forced);
    }

    /// Takes back the last move that was not forced, and all moves after it. Returns that move, if there is
    /// one.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<Move> {
        let place = self.choices.pop()?;
        let queen = self.path[place];
        self.path.truncate(place);
        self.board.undo();
        Some(queen)
    }
}
