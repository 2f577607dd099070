//! Solvers by name.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::csp::Csp;
use super::join::Join;
use super::local;
use super::local::min_conflicts::MinConflicts;
use super::parity::Parity;
use super::propagate::Propagate;
use super::sat::{Backend, Linked, Method, Sat};
use super::scaling::Scaling;
use super::textbook::{Array, Backtracker, Bitmask, Column, Dlx, Permutation, WholeBoard};
use crate::contract::{Abilities, Solver, Tunable};
use crate::error::{Error, Result};

/// The solvers that commands can name. Add your own with [`register`](Self::register).
pub struct Registry {
    solvers: Vec<Box<dyn Solver>>,
    /// The first so many are built in.
    built_in: usize,
    /// Of those, the first so many have names that nobody else may use. A later one gives way to a
    /// user's solver of its name, which may be older than it is.
    reserved: usize,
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
        let reserved = solvers.len();
        solvers.push(Box::new(Parity));
        solvers.extend(Linked::variants(Backend::Batsat).map(|sat| Box::new(sat) as _));
        solvers.extend(Linked::variants(Backend::Dpll).map(|sat| Box::new(sat) as _));
        solvers.extend(Csp::variants().into_iter().map(|csp| Box::new(csp) as _));
        solvers.extend(local::textbook_searches());
        solvers.push(Box::new(Backtracker(Dlx)));
        solvers.push(Box::new(Scaling));
        Self { built_in: solvers.len(), reserved, solvers }
    }

    /// Adds a solver. It replaces a built-in one of its name that version 0.1.0 did not have.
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
        let place = self.iter().position(|other| other.name().eq_ignore_ascii_case(name));
        if place.is_some_and(|place| (self.reserved..self.built_in).contains(&place)) {
            let before = self.solvers.len();
            let mut places = 0..;
            let yielding = self.reserved..self.built_in;
            self.solvers.retain(|other| {
                let family = other.name().split(':').next().unwrap_or_default();
                let may_yield = places.next().is_some_and(|place| yielding.contains(&place));
                !(may_yield
                    && (family.eq_ignore_ascii_case(name)
                        || other.name().eq_ignore_ascii_case(name)))
            });
            self.built_in -= before - self.solvers.len();
        } else if place.is_some() {
            return Err(Error::Input(format!("there is already a solver named {name:?}")));
        }
        self.solvers.push(Box::new(solver));
        Ok(())
    }

    /// The solver called `name`, in any letter case. A local search takes settings, as in `annealing:cooling=0.9`.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&dyn Solver> {
        if let Some(solver) = self.find(name) {
            return Ok(solver);
        }
        if let Some(tunable) = self.tunable_for(name) {
            return tuned(tunable, name);
        }
        let with_variants = name.contains(':');
        let names: Vec<_> = self
            .iter()
            .map(Solver::name)
            .filter(|known| with_variants || !self.is_variant(known))
            .collect();
        Err(Error::unknown_name("solver", name, &names))
    }

    fn find(&self, name: &str) -> Option<&dyn Solver> {
        self.iter().find(|solver| solver.name().eq_ignore_ascii_case(name))
    }

    fn tunable_for(&self, name: &str) -> Option<&dyn Tunable> {
        self.find(name.split_once(':')?.0)?.abilities().tunable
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

    pub(crate) fn is_reserved(&self, name: &str) -> bool {
        let place = self.iter().position(|solver| solver.name().eq_ignore_ascii_case(name));
        place.is_some_and(|place| !(self.reserved..self.built_in).contains(&place))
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

/// The solver with the settings in `name`. Each is made once, and lives as long as the process.
fn tuned(tunable: &dyn Tunable, name: &str) -> Result<&'static dyn Solver> {
    static MADE: Mutex<Vec<&dyn Solver>> = Mutex::new(Vec::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&solver) = made.iter().find(|solver| solver.name().eq_ignore_ascii_case(name)) {
        return Ok(solver);
    }
    let solver = &*Box::leak(tunable.tuned(name)?);
    made.push(solver);
    Ok(solver)
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Solver::name)).finish()
    }
}
