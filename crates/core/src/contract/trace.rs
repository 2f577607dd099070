//! The record of a search: totals for the whole search, and a list of its first events.

use std::ops::ControlFlow;

use super::{Context, continue_if};
use crate::board::{Groups, Line, Problem, Square};
use crate::cnf::Literal;
use crate::constraints::Queen;
use crate::error::Result;

/// The most placements or moves that are recorded, and the most events of all kinds.
const MAX_STEPS: u64 = 20_000;
const MAX_EVENTS: usize = 300_000;

/// A solver whose search can be recorded.
pub trait Traceable {
    /// Runs the search on a problem that the solver supports, and records it in `trace`. It must be exactly
    /// the search that the solver makes when it is not traced.
    ///
    /// A backtracking search calls [`Trace::place`] for each queen and [`Trace::solved`] for each full board.
    /// A local search calls [`Trace::arrive`] for each board, and [`Trace::end_walk`] at its end.
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()>;
}

/// A queen on a square, at some point of a search.
#[derive(Clone, Copy)]
pub struct Step {
    /// The number of queens that the search has on the board before this one.
    pub depth: usize,
    /// 0 for a white queen, and 1 for a black one. With one color it is always 0.
    pub color: usize,
    /// The square on which the queen stands, or would stand.
    pub square: Square,
    /// Whether propagation left no other choice.
    pub forced: bool,
}

/// The number of solutions that a full board adds to the count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Worth {
    /// The board adds nothing, because it is counted where the search places the same queens in another
    /// order.
    Repeat = 0,
    /// The board is one solution.
    One = 1,
    /// The board counts twice, because the search skips its mirror image.
    Two = 2,
}

/// How a local search came to a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// The search started, or restarted, on this board.
    Start,
    /// The search made a move that led to this board.
    Move,
    /// The search rejected a move, so the board is unchanged.
    Stay,
    /// The board is the fittest of a new generation.
    Generation,
}

/// A board of a local search.
#[derive(Clone)]
pub struct Position {
    /// The column of each row's queen, the white queens first. With two colors, the list may end after the
    /// white queens.
    pub columns: Vec<usize>,
    /// The number of broken rules, such as pairs of queens that attack each other. A solution has none.
    pub conflicts: usize,
    /// How the search came to this board.
    pub arrival: Arrival,
    /// The number of steps that the search has taken so far.
    pub steps: u64,
}

/// One thing that a search did. Backtracking has no event of its own: an event at a depth that already has a
/// queen means that the search has backtracked to that depth.
pub enum Event {
    /// The search puts a queen on the board.
    Place(Step),
    /// An inference rules the queen out, although no queen attacks its square.
    Inferred(Step),
    /// The search has tried all that follows from the queen, and rules it out.
    Exhausted(Step),
    /// A row or a column has no square left for a queen.
    DeadEnd {
        /// The color of the queen that has no square.
        color: usize,
        /// The row or column.
        line: Line,
    },
    /// A region has no square left for a queen.
    EmptyRegion {
        /// The color of the queen that has no square.
        color: usize,
        /// The number of the region.
        region: usize,
    },
    /// The search restarts, and takes back its choices.
    Restart {
        /// The number of queens that stay on the board.
        depth: usize,
    },
    /// All queens are on the board.
    Solved(Worth),
    /// A local search reaches a new board.
    Arrive(Position),
    /// A SAT solver takes a step.
    Sat(SatStep),
}

/// One step of a SAT solver. A *level* is a number of decisions that are in force.
pub enum SatStep {
    /// The solver chooses to make `literal` true, after taking back all decisions beyond `level`.
    Decide {
        /// The literal that is chosen.
        literal: Literal,
        /// The level before this decision.
        level: usize,
    },
    /// The first literal is forced, because the others are false. Together they are a clause.
    Propagate(Vec<Literal>),
    /// All literals of this clause are false.
    Conflict(Vec<Literal>),
    /// The solver adds this clause, which follows from the conflict.
    Learn(Vec<Literal>),
    /// The solver adds this clause, which forbids the solution that it has found.
    Block(Vec<Literal>),
    /// The solver takes back all decisions beyond this level.
    Backjump(usize),
}

/// The record of one search, which a [`Traceable`] solver fills by calling its methods. The totals cover the
/// whole search, but only its first events are kept.
pub struct Trace {
    /// The number of nodes at each depth, starting with the root.
    pub profile: Vec<u64>,
    /// How often the search filled the board.
    pub full_boards: u64,
    /// The number of solutions that those full boards stand for.
    pub solutions: u64,
    /// What the search did, in order, until the recording reached its limit.
    pub events: Vec<Event>,
    /// The number of placements or moves in `events`.
    pub recorded_steps: u64,
    /// Whether the recording reached its limit, so that `events` lacks the rest of the search.
    pub is_capped: bool,
    /// The queens on the board, up to the last placement.
    pub path: Vec<Step>,
    /// The current board of a local search.
    pub position: Option<Position>,
    /// The number of times that a local search has started or restarted.
    pub starts: u64,
    /// For a SAT solver, the queen that each variable stands for. The auxiliary variables follow these.
    pub variables: Option<Vec<Queen>>,
    /// Whether the search should end at its first solution, instead of finding all.
    pub stops_at_first: bool,
    /// The groups of the problem, or `None` for those of plain queens.
    groups: Option<Groups>,
}

impl Trace {
    /// An empty record, for a search that either `stops_at_first` solution or finds all.
    pub fn new(stops_at_first: bool) -> Self {
        Self {
            profile: vec![1],
            full_boards: 0,
            solutions: 0,
            events: Vec::new(),
            recorded_steps: 0,
            is_capped: false,
            path: Vec::new(),
            position: None,
            starts: 0,
            variables: None,
            stops_at_first,
            groups: None,
        }
    }

    /// Like [`new`](Self::new), for a `problem` that may have other rules.
    pub fn for_problem(problem: &Problem, stops_at_first: bool) -> Self {
        Self { groups: Some(Groups::new(problem)), ..Self::new(stops_at_first) }
    }

    /// Adds an event that belongs to the last step.
    pub fn note(&mut self, event: Event) {
        if !self.is_capped {
            self.events.push(event);
        }
    }

    /// Counts one more placement or move, and returns whether there is still room to record it.
    fn count_step(&mut self) -> bool {
        self.is_capped |= self.recorded_steps == MAX_STEPS || self.events.len() >= MAX_EVENTS;
        if !self.is_capped {
            self.recorded_steps += 1;
        }
        !self.is_capped
    }

    /// Counts a node whose parent is at `depth`.
    fn count_node(&mut self, depth: usize) {
        if self.profile.len() <= depth + 1 {
            self.profile.resize(depth + 2, 0);
        }
        self.profile[depth + 1] += 1;
    }

    /// Records a step of a SAT solver. Each decision is a node.
    pub(crate) fn sat_step(&mut self, step: SatStep) {
        if let SatStep::Decide { level, .. } = step {
            self.count_node(level);
        }
        if self.count_step() {
            self.note(Event::Sat(step));
        }
    }

    /// Records a node: the search puts a queen down, after taking back any at the same depth or deeper.
    pub fn place(&mut self, step: Step) {
        self.count_node(step.depth);
        self.path.truncate(step.depth);
        self.path.push(step);
        if self.count_step() {
            self.note(Event::Place(step));
        }
    }

    /// Records that the last placement rules out `queen`. No event is needed if the last queen simply attacks
    /// that square.
    pub fn infer(&mut self, queen: Step) {
        let attacks = |last: &Step| {
            let by_the_rules = self.groups.as_ref().map(|it| it.attacks(last.square, queen.square));
            last.color == queen.color && by_the_rules.unwrap_or(last.square.attacks(queen.square))
        };
        if !self.path.last().is_some_and(attacks) {
            self.note(Event::Inferred(queen));
        }
    }

    /// Records that `line` has no square left for a queen of `color`.
    pub fn dead_end(&mut self, color: usize, line: Line) {
        self.note(Event::DeadEnd { color, line });
    }

    /// Records a full board. The result is `Break` if the search must end here.
    pub fn solved(&mut self, worth: Worth) -> ControlFlow<()> {
        // A search for one solution makes no use of its mirror image.
        let worth = if self.stops_at_first { Worth::One } else { worth };
        self.full_boards += 1;
        self.solutions += worth as u64;
        self.note(Event::Solved(worth));
        continue_if(!self.stops_at_first)
    }

    /// Records that a local search has ended after `steps` steps. The last of them may not have moved a
    /// queen, so the step count of the final board is updated.
    pub fn end_walk(&mut self, steps: u64) {
        if let Some(position) = &mut self.position {
            position.steps = steps;
        }
        if !self.is_capped
            && let Some(Event::Arrive(position)) = self.events.last_mut()
        {
            position.steps = steps;
        }
    }

    /// Records that a local search has reached the board `columns`, after `steps` steps by its own count.
    pub fn arrive(&mut self, columns: &[usize], conflicts: usize, arrival: Arrival, steps: u64) {
        self.starts += u64::from(arrival == Arrival::Start);
        let position = Position { columns: columns.to_vec(), conflicts, arrival, steps };
        if arrival != Arrival::Stay && self.count_step() {
            self.note(Event::Arrive(position.clone()));
        }
        self.position = Some(position);
    }

    /// The number of nodes of the whole search, including the root.
    pub fn nodes(&self) -> u64 {
        self.profile.iter().sum()
    }

    /// Whether the events are the whole search tree.
    pub fn is_whole(&self) -> bool {
        let stopped_early = self.stops_at_first && self.full_boards > 0;
        !self.is_capped && !stopped_early
    }
}
