//! Solvers by name.

use std::fmt;

use super::join::Join;
use super::local::min_conflicts::MinConflicts;
use super::propagate::Propagate;
use super::sat::{Method, Sat};
use super::textbook::{Array, Backtracker, Bitmask, Column, Permutation, WholeBoard};
use crate::contract::{Abilities, Solver};
use crate::error::{Error, Result};

/// The solvers that commands can name. Add your own with [`register`](Self::register).
pub struct Registry {
    solvers: Vec<Box<dyn Solver>>,
    /// The first so many are built in.
    built_in: usize,
}

impl Registry {
    /// All built-in solvers.
    pub fn standard() -> Self {
        let mut solvers: Vec<Box<dyn Solver>> = vec![
            Box::new(Backtracker(WholeBoard)),
            Box::new(Backtracker(Array)),
            Box::new(Backtracker(Column)),
            Box::new(Backtracker(Permutation)),
            Box::new(Backtracker(Bitmask)),
        ];
        solvers.extend(Sat::variants(Method::Whole).map(|sat| Box::new(sat) as _));
        solvers.extend(Sat::variants(Method::Cubes).map(|sat| Box::new(sat) as _));
        solvers.push(Box::new(Propagate));
        solvers.push(Box::new(MinConflicts));
        solvers.push(Box::new(Join));
        Self { built_in: solvers.len(), solvers }
    }

    /// Adds a solver.
    ///
    /// # Errors
    /// If its name is taken, is empty, or holds a comma, a space or a control character.
    pub fn register(&mut self, solver: impl Solver + 'static) -> Result<()> {
        let name = solver.name();
        if name.is_empty()
            || name.contains(|c: char| c == ',' || c.is_whitespace() || c.is_control())
        {
            return Err(Error::Input(format!(
                "the solver name {name:?} could not be typed in a list of solvers"
            )));
        }
        if self.get(name).is_ok() {
            return Err(Error::Input(format!("there is already a solver named {name:?}")));
        }
        self.solvers.push(Box::new(solver));
        Ok(())
    }

    /// The solver called `name`, in any letter case.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&dyn Solver> {
        self.iter().find(|solver| solver.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let with_variants = name.contains(':');
            let names: Vec<_> = self
                .iter()
                .map(Solver::name)
                .filter(|known| with_variants || !self.is_variant(known))
                .collect();
            Error::unknown_name("solver", name, &names)
        })
    }

    /// Every solver, variants such as `sat:product` included.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Solver> {
        self.solvers.iter().map(AsRef::as_ref)
    }

    /// Every solver but the variants of another.
    pub(crate) fn main_solvers(&self) -> impl Iterator<Item = &dyn Solver> {
        self.iter().filter(|solver| !self.is_variant(solver.name()))
    }

    /// Whether the solver called `name` is one of this crate's, which all stop when asked.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.iter().take(self.built_in).any(|solver| solver.name().eq_ignore_ascii_case(name))
    }

    /// The names of the main solvers that have an ability, for a message.
    pub(crate) fn names_with(&self, ability: impl Fn(&Abilities<'_>) -> bool) -> Vec<&str> {
        self.main_solvers()
            .filter(|solver| ability(&solver.abilities()))
            .map(Solver::name)
            .collect()
    }

    fn is_variant(&self, name: &str) -> bool {
        name.split_once(':')
            .is_some_and(|(family, _)| self.iter().any(|solver| solver.name() == family))
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Solver::name)).finish()
    }
}
