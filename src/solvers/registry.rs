//! Solvers by name.

use std::fmt;

use elsa::sync::FrozenMap;

use super::csp::Csp;
use super::join::Join;
use super::local;
use super::local::min_conflicts::MinConflicts;
use super::parity::Parity;
use super::propagate::Propagate;
use super::sat::{Backend, Linked, Method, Sat};
use super::scaling::Scaling;
use super::textbook::{Array, Backtracker, Bitmask, Column, Dlx, Permutation, WholeBoard};
use crate::contract::{Abilities, Solver};
use crate::error::{Error, Result};

/// The solvers that commands can name. Add your own with [`register`](Self::register).
pub struct Registry {
    entries: Vec<Entry>,
    /// The solvers whose names include settings, such as `annealing:cooling=0.9`, keyed by that name in lower
    /// case. Each is created when it is first asked for.
    tuned: FrozenMap<String, Box<dyn Solver>>,
}

struct Entry {
    solver: Box<dyn Solver>,
    origin: Origin,
}

/// Where a solver comes from, which decides whether a user may register another solver of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// A built-in solver of version 0.1.0. No user's solver can have its name.
    Original,
    /// A built-in solver that version 0.1.0 does not have. A user's solver of the same name replaces it,
    /// because the user's program may have had that name first.
    Added,
    User,
}

impl Registry {
    /// All built-in solvers.
    pub fn standard() -> Self {
        let mut original: Vec<Box<dyn Solver>> = vec![
            Box::new(Backtracker(WholeBoard)),
            Box::new(Backtracker(Array)),
            Box::new(Backtracker(Column)),
            Box::new(Backtracker(Permutation)),
            Box::new(Backtracker(Bitmask)),
        ];
        original.extend(Sat::variants(Method::Whole).map(|sat| Box::new(sat) as _));
        original.extend(Sat::variants(Method::Cubes).map(|sat| Box::new(sat) as _));
        original.push(Box::new(Propagate));
        original.push(Box::new(MinConflicts));
        original.push(Box::new(Join));

        let mut added: Vec<Box<dyn Solver>> = vec![Box::new(Parity)];
        added.extend(Linked::variants(Backend::Batsat).map(|sat| Box::new(sat) as _));
        added.extend(Linked::variants(Backend::Dpll).map(|sat| Box::new(sat) as _));
        added.extend(Csp::variants().into_iter().map(|csp| Box::new(csp) as _));
        added.extend(local::textbook_searches());
        added.push(Box::new(Backtracker(Dlx)));
        added.push(Box::new(Scaling));
        // A new built-in solver goes here.

        let entries = |solvers: Vec<_>, origin| {
            solvers.into_iter().map(move |solver| Entry { solver, origin })
        };
        Self {
            entries: entries(original, Origin::Original)
                .chain(entries(added, Origin::Added))
                .collect(),
            tuned: FrozenMap::new(),
        }
    }

    /// Adds a solver. If a built-in solver has the same name and was not in version 0.1.0, it is replaced.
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
        if self.is_reserved(name) {
            return Err(Error::Input(format!("there is already a solver named {name:?}")));
        }
        if self.entry(name).is_some() {
            // Remove the built-in solver of this name together with its variants, such as `NAME:product`.
            self.entries.retain(|Entry { solver: other, origin }| {
                let family = other.name().split(':').next().unwrap_or_default();
                let has_the_name =
                    [family, other.name()].iter().any(|own| own.eq_ignore_ascii_case(name));
                *origin != Origin::Added || !has_the_name
            });
        }
        self.entries.push(Entry { solver: Box::new(solver), origin: Origin::User });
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
        // A user's solver that has replaced a local search does not take that search's settings.
        if name.split_once(':').is_some_and(|(family, _)| self.is_built_in(family))
            && let Some(solver) = local::textbook_search(name)?
        {
            // If the name was asked for before, the map keeps and returns the earlier solver.
            return Ok(self.tuned.insert(name.to_ascii_lowercase(), solver));
        }
        let with_variants = name.contains(':');
        let names: Vec<_> = self
            .iter()
            .map(Solver::name)
            .filter(|known| with_variants || !self.is_variant(known))
            .collect();
        Err(Error::unknown_name("solver", name, &names))
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.solver.name().eq_ignore_ascii_case(name))
    }

    fn find(&self, name: &str) -> Option<&dyn Solver> {
        self.entry(name).map(|entry| &*entry.solver)
    }

    /// Every solver, variants such as `sat:product` included.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Solver> {
        self.entries.iter().map(|entry| &*entry.solver)
    }

    /// Every solver, except for variants of another solver such as `sat:product`.
    pub(crate) fn main_solvers(&self) -> impl Iterator<Item = &dyn Solver> {
        self.iter().filter(|solver| !self.is_variant(solver.name()))
    }

    /// Whether the solver called `name` belongs to this crate. All such solvers stop when they are asked to.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|entry| entry.origin != Origin::User)
    }

    /// Whether `name` belongs to a solver that registering another one cannot replace.
    pub(crate) fn is_reserved(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|entry| entry.origin != Origin::Added)
    }

    /// The names of the solvers, without their variants, that have the given `ability`. They are for use in
    /// messages.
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
