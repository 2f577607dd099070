//! Checking a list of placements one by one: valid, distinct, and in the end complete.

use std::collections::HashMap;
use std::ops::ControlFlow;

use queenlab_core::board::symmetry::{Symmetry, class_of};
use queenlab_core::board::{Problem, Solution, validate};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::default_solver;
use queenlab_reader::Placement;

use super::Fault;

pub(crate) struct Listing<'a> {
    problem: &'a Problem,
    /// The key of each valid solution so far, with its position in the list when it first appeared.
    seen: HashMap<u128, usize>,
}

impl<'a> Listing<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, seen: HashMap::new() }
    }

    /// Checks `solutions`, which are numbered from 1.
    pub fn from_solutions(problem: &'a Problem, solutions: &[Solution]) -> Result<Self, Fault> {
        let mut listing = Self::new(problem);
        for (solution, number) in solutions.iter().zip(1..) {
            listing.add_solution(number, solution.clone())?;
        }
        Ok(listing)
    }

    /// Adds a placement as the user wrote it, which may not even have exactly one queen in each row.
    pub fn add(&mut self, number: usize, placement: &Placement) -> Result<(), Fault> {
        let invalid =
            |violation| Fault::Invalid { number, queens: placement.queens.clone(), violation };
        self.add_solution(number, placement.to_solution(self.problem.size()).map_err(invalid)?)
    }

    fn add_solution(&mut self, number: usize, solution: Solution) -> Result<(), Fault> {
        if let Err(violation) = validate(self.problem, &solution) {
            return Err(Fault::Invalid { number, queens: solution.squares(), violation });
        }
        let key = solution.key();
        if let Some(&earlier) = self.seen.get(&key) {
            return Err(Fault::Repeated { number, earlier, solution });
        }
        self.seen.insert(key, number);
        Ok(())
    }

    /// The number of distinct solutions.
    pub fn len(&self) -> usize {
        self.seen.len()
    }

    fn contains(&self, solution: &Solution) -> bool {
        self.seen.contains_key(&solution.key())
    }

    /// The first of `expected` that is not in the list.
    pub fn missing_from(&self, expected: &[Solution]) -> Option<Fault> {
        expected.iter().find(|solution| !self.contains(solution)).cloned().map(Fault::Missing)
    }

    /// The first solution of the problem that is not in the list.
    pub fn missing(&self, context: &Context) -> Result<Option<Fault>> {
        self.first_that(context, |solution| !self.contains(solution))
    }

    /// The first solution that is not in the list in any rotation or reflection.
    pub fn missing_class(&self, context: &Context) -> Result<Option<Fault>> {
        let symmetries = Symmetry::group_of(self.problem);
        self.first_that(context, |solution| {
            !class_of(solution, &symmetries).iter().any(|image| self.contains(image))
        })
    }

    fn first_that(
        &self,
        context: &Context,
        is_missing: impl Fn(&Solution) -> bool + Sync,
    ) -> Result<Option<Fault>> {
        let mut missing = None;
        default_solver().enumerate(self.problem, context, &mut |solution| {
            if !is_missing(solution) {
                return ControlFlow::Continue(());
            }
            missing = Some(Fault::Missing(solution.clone()));
            ControlFlow::Break(())
        })?;
        Ok(missing)
    }
}
