//! Why a board has no solution: rows, columns and regions that cannot all get a queen. All three are *lines* here.
//!
//! In the relaxed problem, queens still must not attack each other anywhere, but only the chosen lines need a
//! queen. Each line's demand for a queen gets a *switch*, a variable that the SAT solver is told to assume.
//! Switches are then dropped one by one, as long as the formula stays unsatisfiable.

use std::collections::HashMap;
use std::sync::Arc;

use super::incremental::Incremental;
use crate::board::{Candidates, Family, Groups, Problem, Square};
use crate::cnf::{AtMostOne, Encoding, Formula, Literal, require_encodable};
use crate::contract::{Context, Task};
use crate::error::{Error, Result};

/// Up to this size the pairwise formula is small, and its proofs are the quickest.
const LARGEST_PAIRWISE: usize = 64;

/// A row, a column or a region: its family, and its number there.
pub type Line = (Family, usize);

pub struct Explanation {
    /// The lines that cannot all get a queen: rows, columns and then regions, each in ascending order.
    pub lines: Vec<Line>,
    /// The pre-placed queens that the explanation relies on.
    pub queens: Vec<Square>,
    /// The blocked squares on those lines, except for the ones that those queens attack anyway.
    pub blocked: Vec<Square>,
    /// Whether it is proved that without any one line the others can all get a queen.
    pub is_minimal: bool,
}

/// Explains `problem`, which must have no solution and no pre-placed queens that attack each other. After a
/// time-out, the result is the smallest explanation found so far.
pub fn explain(problem: &Problem, context: &Context) -> Result<Explanation> {
    let encoding = if problem.size() <= LARGEST_PAIRWISE {
        AtMostOne::PAIRWISE
    } else {
        AtMostOne::SEQUENTIAL
    };
    require_encodable("--explain", problem, Task::First, &Encoding::direct(encoding))?;
    let groups = Groups::new(problem);
    let families = groups.families().iter().filter(|family| family.needs_queens());
    let mut lines: Vec<_> = families
        .flat_map(|&family| (0..problem.size()).map(move |number| (family, number)))
        .collect();
    let mut queens = problem.queens().to_vec();
    let is_minimal = finished_in_time(drop_lines(problem, &mut lines, encoding, context))?;
    if is_minimal && !queens.is_empty() {
        finished_in_time(drop_queens(problem, &lines, &mut queens, encoding, context))?;
    }
    lines.sort_unstable();
    let matters = |square: &&Square| {
        is_on(&groups, &lines, **square)
            && !queens.iter().any(|&queen| groups.attacks(queen, **square))
    };
    let blocked = problem.blocked().iter().filter(matters).copied().collect();
    Ok(Explanation { lines, queens, blocked, is_minimal })
}

/// Turns a time-out into `Ok(false)` and success into `Ok(true)`. Other errors are passed on.
fn finished_in_time(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(Error::TimedOut) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Whether `square` is on one of `lines`.
pub fn is_on(groups: &Groups, lines: &[Line], square: Square) -> bool {
    lines.iter().any(|&(family, number)| groups.within(family, square).any(|it| it == number))
}

fn drop_lines(
    problem: &Problem,
    lines: &mut Vec<Line>,
    encoding: AtMostOne,
    context: &Context,
) -> Result<()> {
    let board = Candidates::from_problem(problem);
    let mut lengths = HashMap::new();
    for square in board.squares() {
        for &family in board.groups().families().iter().filter(|family| family.needs_queens()) {
            for number in board.groups().within(family, square) {
                *lengths.entry((family, number)).or_insert(0) += 1;
            }
        }
    }
    let allowed_squares = |line: &Line| lengths.get(line).copied().unwrap_or(0);
    // Lines with many allowed squares are dropped first, since those with few make a shorter explanation.
    lines.sort_by_cached_key(allowed_squares);
    if lines.first().is_some_and(|tightest| allowed_squares(tightest) < problem.colors()) {
        lines.truncate(1);
        return Ok(());
    }
    let mut relaxation = Relaxation::new(&board, problem.colors(), encoding, context)?;
    let switches = lines.iter().map(|&line| relaxation.add_line_switch(line)).collect();
    relaxation.shrink(lines, switches)
}

fn drop_queens(
    problem: &Problem,
    lines: &[Line],
    queens: &mut Vec<Square>,
    encoding: AtMostOne,
    context: &Context,
) -> Result<()> {
    let size = problem.size();
    let without_queens = problem.without_marks().with_blocked(problem.blocked().iter().copied())?;
    let mut board = Candidates::from_problem(&without_queens);
    let groups = Arc::clone(board.groups());
    for square in Square::all(size).filter(|&square| !is_on(&groups, lines, square)) {
        board.block(square);
    }
    let mut relaxation = Relaxation::new(&board, 1, encoding, context)?;
    for &line in lines {
        let switch = relaxation.add_line_switch(line);
        relaxation.solver.add(&[switch]);
    }
    let switches = queens.iter().map(|&queen| relaxation.add_attack_switch(queen)).collect();
    relaxation.shrink(queens, switches)
}

/// A formula that forbids attacks, and to which demands with a switch are added.
struct Relaxation<'a> {
    solver: Incremental<'a>,
    formula: Formula,
    groups: Arc<Groups>,
    colors: usize,
    variables: usize,
}

impl<'a> Relaxation<'a> {
    fn new(
        board: &Candidates,
        colors: usize,
        encoding: AtMostOne,
        context: &'a Context,
    ) -> Result<Self> {
        let boards = vec![board.clone(); colors];
        let formula = Formula::direct(&boards, encoding, None).without_at_least_one_clauses();
        let mut solver = Incremental::new(context);
        let variables = formula.emit(context, &mut |clause| solver.add(clause))?.variables as usize;
        Ok(Self { solver, formula, groups: Arc::clone(board.groups()), colors, variables })
    }

    fn new_switch(&mut self) -> Literal {
        self.variables += 1;
        Literal::positive(self.variables - 1)
    }

    /// A switch for "`line` has a queen of each color".
    fn add_line_switch(&mut self, line: Line) -> Literal {
        let switch = self.new_switch();
        let mut clauses = vec![vec![!switch]; self.colors];
        for (variable, queen) in self.formula.queens().iter().enumerate() {
            if is_on(&self.groups, &[line], queen.square) {
                clauses[queen.color].push(Literal::positive(variable));
            }
        }
        for clause in clauses {
            self.solver.add(&clause);
        }
        switch
    }

    /// A switch for "no queen stands where `given` attacks".
    fn add_attack_switch(&mut self, given: Square) -> Literal {
        let switch = self.new_switch();
        for (variable, queen) in self.formula.queens().iter().enumerate() {
            if self.groups.attacks(given, queen.square) {
                self.solver.add(&[!switch, !Literal::positive(variable)]);
            }
        }
        switch
    }

    /// Drops as many `items` as possible, trying the last first. An item is dropped if the formula stays
    /// unsatisfiable with only the `switches` of the others.
    fn shrink<T>(&mut self, items: &mut Vec<T>, mut switches: Vec<Literal>) -> Result<()> {
        // The items from index `untested` on are known to be needed.
        let mut untested = items.len();
        while untested > 0 {
            untested -= 1;
            let mut others = switches.clone();
            let tested = others.remove(untested);
            if self.solver.solve(&others)? {
                self.solver.add(&[tested]);
                continue;
            }
            // The tested item is not needed. Also drop each untested item whose switch the proof did not use.
            let is_unused: Vec<_> = switches[..untested]
                .iter()
                .map(|&switch| !self.solver.is_in_unsat_core(switch))
                .chain([true])
                .collect();
            for index in (0..is_unused.len()).rev().filter(|&index| is_unused[index]) {
                items.remove(index);
                self.solver.add(&[!switches.remove(index)]);
            }
            untested = is_unused.iter().filter(|unused| !**unused).count();
        }
        // If every item seemed needed, no call so far has shown that they are unsatisfiable together, so
        // check that.
        if self.solver.solve(&switches)? {
            return Err(Error::Check("the board has a solution after all".into()));
        }
        Ok(())
    }
}
