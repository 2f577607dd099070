//! `min-conflicts`: local search for one solution, after Sosič and Gu (1994).
//!
//! The queens always form a permutation, so only diagonals and blocked squares can be in conflict.
//! A greedy start leaves a few dozen queens attacked whatever the size, and swaps of columns that
//! lower the number of conflicts repair those.

use fastrand::Rng;

use super::walk::gave_up;
use crate::board::{Problem, Solution, Square};
use crate::contract::trace::{Arrival, Trace, Traceable};
use crate::contract::{
    Abilities, Context, Counter, Solver, Task, require_rules, require_size, require_solver_memory,
    require_task,
};
use crate::error::Result;

/// Columns are held in 32 bits.
const MAX_SIZE: usize = 1_000_000_000;

/// The memory per queen for the search's arrays, the solution, and the validator's flags.
const BYTES_PER_QUEEN: f64 = 28.0;
/// The random columns that the greedy start tries for a row before it accepts a conflict.
const GREEDY_TRIES: usize = 200;
/// The search gives up after trying `EFFORT` swaps, plus `EFFORT_PER_ROW` for each row of the board.
const EFFORT: usize = 3_000_000;
const EFFORT_PER_ROW: usize = 40;
/// A repair has stalled, and the search starts again, after `PATIENCE_PER_PAIR` tried swaps for each ordered
/// pair of queens or `PATIENCE_PER_QUEEN` for each queen, whichever is fewer.
const PATIENCE_PER_PAIR: usize = 4;
const PATIENCE_PER_QUEEN: usize = 500;
const STEPS_PER_CHECK: usize = 1 << 14;

pub(crate) struct MinConflicts;

impl MinConflicts {
    const NAME: &str = "min-conflicts";

    /// Looks for a solution, and returns `None` after about `effort` swaps. `None` does not prove that there
    /// is none.
    pub fn attempt(
        problem: &Problem,
        effort: usize,
        context: &Context,
    ) -> Result<Option<Solution>> {
        Self::walk(problem, effort, context, None)
    }

    fn walk(
        problem: &Problem,
        effort: usize,
        context: &Context,
        trace: Option<&mut Trace>,
    ) -> Result<Option<Solution>> {
        Self.supports(problem, Task::First)?;
        context.check()?;
        if problem.contradiction(0).is_some() {
            return Ok(None);
        }
        let random = Rng::with_seed(context.seed().unwrap_or(0));
        let step_limit = effort + EFFORT_PER_ROW * problem.size();
        let mut walk = Walk { random, context, steps: 0, step_limit, trace };
        let found = walk.restart_until_solved(problem);
        context.add(Counter::Steps, walk.steps as u64);
        if let Some(trace) = walk.trace {
            trace.end_walk(walk.steps as u64);
        }
        found
    }
}

impl Solver for MinConflicts {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Seeded local search; finds one solution, and never claims that there is none"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::First]).incomplete().traced_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        require_rules(self, problem)?;
        require_size(Self::NAME, problem, task, MAX_SIZE)?;
        let queens = problem.size() * problem.colors();
        require_solver_memory(Self::NAME, problem, queens as f64 * BYTES_PER_QUEEN)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        Self::attempt(problem, EFFORT, context)?.ok_or_else(|| gave_up(Self::NAME)).map(Some)
    }
}

impl Traceable for MinConflicts {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let found = Self::walk(problem, EFFORT, context, Some(trace))?;
        if found.is_some() { Ok(()) } else { Err(gave_up(Self::NAME)) }
    }
}

/// The queens of one color.
struct Queens<'a> {
    problem: &'a Problem,
    /// The column of each row's queen of the other color, if there is one.
    other_color: &'a [usize],
    /// The row and column of each queen that may move.
    movable: Vec<(u32, u32)>,
    /// The number of queens on each diagonal: first the rising diagonals, then the falling ones.
    on_diagonal: Vec<u32>,
}

impl<'a> Queens<'a> {
    /// Creates the state before the greedy start. Only the pre-placed queens are counted in `on_diagonal` so
    /// far.
    fn new(problem: &'a Problem, other_color: &'a [usize]) -> Self {
        let size = problem.size();
        let mut row_taken = vec![false; size];
        let mut column_taken = vec![false; size];
        let mut queens = Self {
            problem,
            other_color,
            movable: Vec::with_capacity(size),
            on_diagonal: vec![0; 4 * size],
        };
        for queen in problem.queens() {
            (row_taken[queen.row()], column_taken[queen.column()]) = (true, true);
            queens.put((queen.row() as u32, queen.column() as u32));
        }
        let open = |taken: Vec<bool>| (0..size as u32).filter(move |&line| !taken[line as usize]);
        queens.movable.extend(open(row_taken).zip(open(column_taken)));
        queens
    }

    fn diagonals(&self, (row, column): (u32, u32)) -> [usize; 2] {
        let row = row as usize;
        let column = column as usize;
        [row + column, 3 * self.problem.size() + row - column]
    }

    fn is_forbidden(&self, (row, column): (u32, u32)) -> bool {
        let row = row as usize;
        let column = column as usize;
        self.problem.is_blocked(Square::new(row, column))
            || self.other_color.get(row) == Some(&column)
    }

    /// The conflicts that a queen would have if it were put on `square`.
    fn conflicts(&self, square: (u32, u32)) -> usize {
        let [rising, falling] =
            self.diagonals(square).map(|diagonal| self.on_diagonal[diagonal] as usize);
        usize::from(self.is_forbidden(square)) + rising + falling
    }

    /// Puts a queen down, and returns its conflicts.
    fn put(&mut self, square: (u32, u32)) -> usize {
        let conflicts = self.conflicts(square);
        self.diagonals(square).into_iter().for_each(|diagonal| self.on_diagonal[diagonal] += 1);
        conflicts
    }

    /// Picks a queen up, and returns the conflicts that it had.
    fn lift(&mut self, square: (u32, u32)) -> usize {
        self.diagonals(square).into_iter().for_each(|diagonal| self.on_diagonal[diagonal] -= 1);
        self.conflicts(square)
    }

    fn is_attacked(&self, queen: usize) -> bool {
        // A queen on the board counts itself on both of its diagonals.
        self.conflicts(self.movable[queen]) != 2
    }

    /// Swaps the columns of two queens unless that adds conflicts, and says whether it did.
    fn try_swap(&mut self, first: usize, second: usize) -> bool {
        let old = [self.movable[first], self.movable[second]];
        let new = [(old[0].0, old[1].1), (old[1].0, old[0].1)];
        let before = self.lift(old[0]) + self.lift(old[1]);
        if self.put(new[0]) + self.put(new[1]) <= before {
            [self.movable[first], self.movable[second]] = new;
            return true;
        }
        for square in new {
            self.lift(square);
        }
        for square in old {
            self.put(square);
        }
        false
    }

    /// The number of pairs of queens that attack each other, plus the number of queens on forbidden squares.
    fn total_conflicts(&self) -> usize {
        let pairs = |&queens: &u32| queens as usize * (queens as usize).saturating_sub(1) / 2;
        let forbidden = self.movable.iter().filter(|&&square| self.is_forbidden(square)).count();
        forbidden + self.on_diagonal.iter().map(pairs).sum::<usize>()
    }

    fn into_columns(mut self) -> Vec<usize> {
        // Free the diagonal counts first, since on a huge board they may not fit in memory together with the
        // result.
        self.on_diagonal = Vec::new();
        self.columns()
    }

    fn columns(&self) -> Vec<usize> {
        let mut columns = vec![0; self.problem.size()];
        self.problem.queens().iter().for_each(|queen| columns[queen.row()] = queen.column());
        self.movable.iter().for_each(|&(row, column)| columns[row as usize] = column as usize);
        columns
    }
}

struct Walk<'a> {
    random: Rng,
    context: &'a Context,
    steps: usize,
    step_limit: usize,
    trace: Option<&'a mut Trace>,
}

impl Walk<'_> {
    fn trace_board(&mut self, queens: &Queens<'_>, arrival: Arrival) {
        if let Some(trace) = &mut self.trace {
            let columns = [queens.other_color, &queens.columns()].concat();
            trace.arrive(&columns, queens.total_conflicts(), arrival, self.steps as u64);
        }
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_CHECK) { self.context.check() } else { Ok(()) }
    }

    fn restart_until_solved(&mut self, problem: &Problem) -> Result<Option<Solution>> {
        while self.steps <= self.step_limit {
            // Count a start as one step per row, because it costs that much time even if nearly all rows are
            // pre-placed.
            self.steps += problem.size();
            let Some(white) = self.solve(Queens::new(problem, &[]))? else { continue };
            if problem.colors() == 1 {
                return Ok(Some(Solution::new(white)));
            }
            if let Some(black) = self.solve(Queens::new(problem, &white))? {
                return Ok(Some(Solution::two_color(white, black)));
            }
        }
        Ok(None)
    }

    /// Places the queens greedily, and then repairs the conflicts by swaps. Returns `None` if the repair
    /// stalls.
    fn solve(&mut self, mut queens: Queens<'_>) -> Result<Option<Vec<usize>>> {
        self.step()?;
        let count = queens.movable.len();
        let mut attacked = Vec::new();
        for queen in 0..count {
            for _ in 0..GREEDY_TRIES.min(2 * (count - queen)) {
                self.step()?;
                let other = self.random.usize(queen..count);
                (queens.movable[queen].1, queens.movable[other].1) =
                    (queens.movable[other].1, queens.movable[queen].1);
                if queens.conflicts(queens.movable[queen]) == 0 {
                    break;
                }
            }
            if queens.put(queens.movable[queen]) > 0 {
                attacked.push(queen);
            }
        }

        self.trace_board(&queens, Arrival::Start);

        // Every conflict has at least one of its queens in `attacked`.
        let patience = self
            .step_limit
            .min(self.steps + count * (PATIENCE_PER_PAIR * count).min(PATIENCE_PER_QUEEN));
        while !attacked.is_empty() {
            self.step()?;
            if self.steps > patience {
                return Ok(None);
            }
            let slot = self.random.usize(..attacked.len());
            let queen = attacked[slot];
            let other = self.random.usize(..count);
            if !queens.is_attacked(queen) {
                attacked.swap_remove(slot);
            } else if other != queen && queens.try_swap(queen, other) {
                self.trace_board(&queens, Arrival::Move);
                if queens.is_attacked(other) {
                    attacked.push(other);
                }
            }
        }
        Ok(Some(queens.into_columns()))
    }
}
