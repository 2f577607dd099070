//! The six textbook searches, and the adapter that makes a [`Solver`] of each.
//!
//! A search only tells an [`Observer`] what it does. Counting, listing and tracing are three observers. Each
//! is compiled into its own copy of the search, so that counting is not slowed by listing or tracing.
//!
//! A search places queens of one color. With two colors, it runs again for the black queens on the squares
//! that each white solution leaves.

mod array;
mod bitmask;
mod column;
mod dlx;
mod grid;
mod other_rules;
mod permutation;
mod search;
mod two_color;
mod whole_board;

use crate::board::{Candidates, Problem, Solution, Square};
use crate::contract::trace::{Step, Trace, Traceable, Worth};
use crate::contract::{
    Abilities, Context, NodeCounter, Solver, Task, Visitor, continue_if, require_rules,
    require_size,
};
use crate::error::Result;
pub(crate) use array::Array;
pub(crate) use bitmask::Bitmask;
pub(crate) use column::Column;
pub(crate) use dlx::Dlx;
pub(crate) use permutation::Permutation;
use search::{Flow, Found, Observer, Search};
pub(crate) use whole_board::WholeBoard;

/// Runs `S` for each color of `problem`.
fn run_all_colors<S: Search>(problem: &Problem, observer: &mut impl Observer) -> Flow {
    let board = Candidates::from_problem(problem);
    match problem.colors() {
        1 => S::run(&board, observer),
        _ => two_color::run::<S>(&board, observer),
    }
}

/// The adapter that makes a [`Solver`] of a [`Search`].
pub(crate) struct Backtracker<S>(pub S);

impl<S: Search> Solver for Backtracker<S> {
    fn name(&self) -> &str {
        S::NAME
    }

    fn description(&self) -> &str {
        S::DESCRIPTION
    }

    fn abilities(&self) -> Abilities<'_> {
        let abilities = Abilities::new().traced_by(self);
        let abilities = if S::TAKES_ANY_RULES { abilities.with_any_rules() } else { abilities };
        if S::IS_COMPARED_BY_DEFAULT { abilities } else { abilities.compared_only_by_name() }
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_rules(self, problem)?;
        require_size(S::NAME, problem, task, S::MAX_SIZE)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        let mut counter = SolutionCounter { nodes: NodeCounter::start(context)?, found: 0 };
        let _ = run_all_colors::<S>(problem, &mut counter);
        counter.nodes.finish()?;
        let repeats = S::repeats(problem.size()).pow(problem.colors() as u32);
        Ok(u128::from(counter.found) / repeats)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        let size = problem.size();
        let colors = problem.colors();
        let nodes = NodeCounter::start(context)?;
        let mut lister = Lister { nodes, size, colors, columns: vec![0; size * colors], visit };
        let _ = run_all_colors::<S>(problem, &mut lister);
        lister.nodes.finish()
    }
}

/// The observer for counting.
struct SolutionCounter<'a> {
    nodes: NodeCounter<'a>,
    found: u64,
}

impl Observer for SolutionCounter<'_> {
    #[inline]
    fn place(&mut self, _depth: usize, _row: usize, _column: usize) -> Flow {
        continue_if(self.nodes.tick())
    }

    #[inline]
    fn solved(&mut self, found: Found) -> Flow {
        self.found += if matches!(found, Found::WithMirrorImage { .. }) { 2 } else { 1 };
        Flow::Continue(())
    }
}

/// The observer for listing, which follows the queens so that it can pass each solution on.
struct Lister<'a, 'v> {
    nodes: NodeCounter<'a>,
    size: usize,
    colors: usize,
    /// The column of each queen, indexed by color and row. No search puts two queens of one color in a row.
    columns: Vec<usize>,
    visit: &'a mut Visitor<'v>,
}

impl Observer for Lister<'_, '_> {
    #[inline]
    fn place(&mut self, depth: usize, row: usize, column: usize) -> Flow {
        let first_of_its_color = if depth < self.size { 0 } else { self.size };
        self.columns[first_of_its_color + row] = column;
        continue_if(self.nodes.tick())
    }

    fn solved(&mut self, found: Found) -> Flow {
        if found != Found::Reordered {
            (self.visit)(&Solution::from_sequence(self.columns.clone(), self.colors))?;
        }
        if let Found::WithMirrorImage { from_depth } = found {
            let mut mirrored = self.columns.clone();
            mirrored[from_depth..].iter_mut().for_each(|column| *column = self.size - 1 - *column);
            (self.visit)(&Solution::from_sequence(mirrored, self.colors))?;
        }
        Flow::Continue(())
    }
}

impl<S: Search> Traceable for Backtracker<S> {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let mut tracer =
            Tracer { nodes: NodeCounter::start(context)?, size: problem.size(), trace };
        let _ = run_all_colors::<S>(problem, &mut tracer);
        tracer.nodes.finish()
    }
}

/// The observer for tracing.
struct Tracer<'a> {
    nodes: NodeCounter<'a>,
    size: usize,
    trace: &'a mut Trace,
}

impl Observer for Tracer<'_> {
    fn place(&mut self, depth: usize, row: usize, column: usize) -> Flow {
        let square = Square::new(row, column);
        self.trace.place(Step { depth, color: depth / self.size, square, forced: false });
        continue_if(self.nodes.tick())
    }

    fn solved(&mut self, found: Found) -> Flow {
        self.trace.solved(match found {
            Found::Itself => Worth::One,
            Found::WithMirrorImage { .. } => Worth::Two,
            Found::Reordered => Worth::Repeat,
        })
    }
}
