//! The formula of one problem in one encoding, and the way back from a model to a placement.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;

use super::breaking::QueenLiterals;
use super::legend::{at_most, bits_of, bits_per_row};
use super::{AtMostOne, Clauses, Encoding, FormulaSize, Legend, Literal, Scheme, UserFormula};
use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Family, Problem, Solution};
use crate::constraints::{Constraints, Queen, Scope};
use crate::contract::Context;
use crate::error::Result;

/// `emit` checks for a time-out only before a constraint with at least this many variables. Encoding a
/// shorter one takes less time than reading the clock.
const LONG_CONSTRAINT: usize = 17;

/// The formula of one problem. The clauses of a built-in encoding are produced on demand, never stored.
pub struct Formula {
    pub(super) constraints: Constraints,
    pub(super) encoding: Encoding,
    /// `None` for the direct encoding, in which queen number i is variable number i.
    indirect: Option<Indirect>,
    /// The symmetries of the problem, if the formula breaks them.
    symmetries: Vec<Symmetry>,
    /// Whether the formula has the at-least-one clauses, which say that each row, column and region needs
    /// a queen.
    needs_queens: bool,
}

/// What a formula needs whose variables are not simply its queens.
struct Indirect {
    /// For each queen of the constraints, the literals that together say that she is there.
    queens: Vec<Vec<Literal>>,
    /// The same for those queens that the variables could name, and that this board does not allow.
    forbidden: Vec<Vec<Literal>>,
    /// The number that each variable has after shuffling.
    shuffled: Vec<usize>,
    user: Option<Arc<UserFormula>>,
    seed: Option<u64>,
}

impl Formula {
    /// The formula for `problem`. With a `seed`, the variables and the constraints are shuffled. Only a
    /// user's encoder can fail.
    pub fn new(
        problem: &Problem,
        encoding: &Encoding,
        seed: Option<u64>,
        context: &Context,
    ) -> Result<Self> {
        let boards = vec![Candidates::from_problem(problem); problem.colors()];
        let mut formula = Self::within(problem, &boards, encoding, seed, context)?;
        if encoding.breaks_symmetry() {
            formula.symmetries = Symmetry::group_of(problem);
        }
        Ok(formula)
    }

    /// The direct encoding of one board of candidates per color.
    pub fn direct(boards: &[Candidates], at_most_one: AtMostOne, seed: Option<u64>) -> Self {
        Self {
            constraints: Constraints::over(boards, seed),
            encoding: Encoding::direct(at_most_one),
            indirect: None,
            symmetries: Vec::new(),
            needs_queens: true,
        }
    }

    /// The formula for those solutions of `problem` that keep to `boards`. It breaks no symmetry.
    pub(crate) fn within(
        problem: &Problem,
        boards: &[Candidates],
        encoding: &Encoding,
        seed: Option<u64>,
        context: &Context,
    ) -> Result<Self> {
        let (size, colors) = (problem.size(), problem.colors());
        let (legend, user) = match &encoding.scheme {
            Scheme::Direct(at_most_one) => {
                return Ok(Self {
                    encoding: encoding.clone(),
                    ..Self::direct(boards, *at_most_one, seed)
                });
            }
            Scheme::Log => (&Legend::log(size, colors), None),
            Scheme::Order => (&Legend::order(size, colors), None),
            Scheme::User(encoder) => {
                let user = encoder.formula(problem, context)?;
                (&user.legend.clone(), Some(user))
            }
        };
        let mut shuffled: Vec<_> =
            (0..user.as_ref().map_or(legend.least_variables(), |it| it.variables)).collect();
        if let Some(seed) = seed {
            Rng::with_seed(seed).shuffle(&mut shuffled);
        }
        let mut indirect =
            Indirect { queens: Vec::new(), forbidden: Vec::new(), shuffled, user, seed };
        let mut boards = boards.to_vec();
        for queen @ Queen { color, square } in Queen::all(size, colors) {
            match legend.literals(queen) {
                None => boards[color].block(square),
                Some(_) if boards[color].allows(square.row(), square.column()) => {}
                Some(literals) => indirect.forbidden.push(indirect.renumbered(literals)),
            }
        }
        let formula = Self::direct(&boards, AtMostOne::PAIRWISE, seed);
        let literals_of = |&queen| indirect.renumbered(legend.literals(queen).unwrap_or_default());
        indirect.queens = formula.queens().iter().map(literals_of).collect();
        Ok(Self { encoding: encoding.clone(), indirect: Some(indirect), ..formula })
    }

    /// The formula that only forbids attacks, and so allows an empty board.
    pub(crate) fn without_at_least_one_clauses(self) -> Self {
        Self { needs_queens: false, ..self }
    }

    /// The queens that the formula can place. In the direct encoding, their indices are their variables.
    pub fn queens(&self) -> &[Queen] {
        self.constraints.queens()
    }

    /// Whether the variables are the queens, in their order.
    pub fn is_direct(&self) -> bool {
        self.indirect.is_none()
    }

    /// The symmetries that the formula may have broken. There are none if it has every solution.
    pub(crate) fn broken_symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }

    /// The variables that say where the queens are, in rising order. The others are auxiliary.
    pub fn board_variables(&self) -> Vec<usize> {
        let Some(indirect) = &self.indirect else { return (0..self.queens().len()).collect() };
        let mut variables: Vec<_> =
            indirect.queens.iter().flatten().map(|it| it.variable()).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Passes every clause to `sink`.
    pub fn emit(&self, context: &Context, sink: &mut dyn FnMut(&[Literal])) -> Result<FormulaSize> {
        let start = Instant::now();
        let variables = self.indirect.as_ref().map_or(self.queens().len(), |it| it.shuffled.len());
        let mut clauses = Clauses { sink, variables, clauses: 0 };
        match (&self.indirect, &self.encoding.scheme) {
            (Some(indirect), _) => self.emit_indirect(indirect, context, &mut clauses)?,
            (None, Scheme::Direct(at_most_one)) => {
                self.emit_direct(*at_most_one, context, &mut clauses)?
            }
            (None, _) => unreachable!("every other scheme has a legend"),
        }
        if let Some(breaking) = self.encoding.breaking.filter(|_| self.symmetries.len() > 1) {
            breaking.encode(&self.queen_literals(&mut clauses), &self.symmetries, &mut clauses);
        }
        Ok(FormulaSize {
            variables: clauses.variables as u64,
            clauses: clauses.clauses,
            encode_time: start.elapsed(),
        })
    }

    fn emit_direct(
        &self,
        at_most_one: AtMostOne,
        context: &Context,
        clauses: &mut Clauses<'_>,
    ) -> Result<()> {
        let mut literals = Vec::new();
        for constraint in self.constraints.all() {
            literals.clear();
            literals.extend(constraint.variables.iter().copied().map(Literal::positive));
            if literals.len() >= LONG_CONSTRAINT {
                context.check()?;
            }
            if self.needs_queens && constraint.needs_a_queen() {
                clauses.add(&literals);
            }
            at_most_one.encode(&literals, clauses);
        }
        Ok(())
    }

    fn emit_indirect(
        &self,
        indirect: &Indirect,
        context: &Context,
        clauses: &mut Clauses<'_>,
    ) -> Result<()> {
        indirect.forbidden.iter().for_each(|queen| clauses.forbid(&[queen]));
        if let Some(user) = &indirect.user {
            let mut order: Vec<_> = user.clauses.iter().collect();
            if let Some(seed) = indirect.seed {
                Rng::with_seed(!seed).shuffle(&mut order);
            }
            order.into_iter().for_each(|clause| clauses.add(&indirect.renumbered(clause)));
            return Ok(());
        }

        // The variables of each row must spell exactly one of its columns.
        let size = self.constraints.size();
        for row in 0..size * self.constraints.colors() {
            if matches!(self.encoding.scheme, Scheme::Log) {
                for past_the_edge in size..1 << bits_per_row(size) {
                    clauses.forbid(&[&indirect.renumbered(&bits_of(row, past_the_edge, size))]);
                }
            } else {
                for column in 1..size.saturating_sub(1) {
                    let implication = [!at_most(row, column - 1, size), at_most(row, column, size)];
                    clauses.add(&indirect.renumbered(&implication));
                }
            }
        }
        for constraint in
            self.constraints.all().iter().filter(|it| it.scope != Scope::Group(Family::Rows))
        {
            context.check()?;
            for (index, &one) in constraint.variables.iter().enumerate() {
                for &other in &constraint.variables[..index] {
                    clauses.forbid(&[&indirect.queens[other], &indirect.queens[one]]);
                }
            }
        }
        Ok(())
    }

    /// One literal for each queen. A queen that has several gets a new variable, which `clauses` ties to them.
    pub(super) fn queen_literals(&self, clauses: &mut Clauses<'_>) -> QueenLiterals {
        let size = self.constraints.size();
        let mut all =
            QueenLiterals { size, literals: vec![None; self.constraints.colors() * size * size] };
        for (number, &queen) in self.queens().iter().enumerate() {
            let index = all.index(queen);
            all.literals[index] = Some(match &self.indirect {
                Some(indirect) => clauses.conjunction(&indirect.queens[number]),
                None => Literal::positive(number),
            });
        }
        all
    }

    /// The indices of the queens in a model, in which `is_true` gives the value of each variable.
    pub fn queens_in(&self, is_true: impl Fn(usize) -> bool) -> Vec<usize> {
        let holds = |literal: &Literal| is_true(literal.variable()) == literal.is_positive();
        let stands = |&queen: &usize| match &self.indirect {
            Some(indirect) => indirect.queens[queen].iter().all(holds),
            None => is_true(queen),
        };
        (0..self.queens().len()).filter(stands).collect()
    }

    /// The placement of `queens`, from [`queens_in`](Self::queens_in), if each row has one per color.
    pub fn decode(&self, queens: &[usize]) -> Option<Solution> {
        self.constraints.placement(queens.iter().copied())
    }

    /// The clause that forbids the placement of `queens`. It has no auxiliary variables, or the same
    /// placement would be found again for each of their assignments.
    pub fn blocking_clause(&self, queens: &[usize]) -> Vec<Literal> {
        match &self.indirect {
            Some(indirect) => {
                queens.iter().flat_map(|&queen| &indirect.queens[queen]).map(|&it| !it).collect()
            }
            None => queens.iter().map(|&queen| !Literal::positive(queen)).collect(),
        }
    }
}

impl Indirect {
    fn renumbered(&self, literals: &[Literal]) -> Vec<Literal> {
        let renumbered = |literal: &Literal| {
            let positive = Literal::positive(self.shuffled[literal.variable()]);
            if literal.is_positive() { positive } else { !positive }
        };
        literals.iter().map(renumbered).collect()
    }
}
