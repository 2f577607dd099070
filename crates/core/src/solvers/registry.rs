//! Solvers by name.

use std::fmt;

use elsa::sync::FrozenMap;

use super::csp::Csp;
use super::join::Join;
use super::local;
use super::local::min_conflicts::MinConflicts;
use super::lookahead::Lookahead;
use super::parity::Parity;
use super::propagate::Propagate;
use super::sat::{Method, Sat};
use super::scaling::Scaling;
use super::textbook::{Array, Backtracker, Bitmask, Column, Dlx, Permutation, WholeBoard};
use crate::contract::{Abilities, Solver};
use crate::error::{Error, Result};

/// The solvers that commands can name. Add your own with [`register`](Self::register).
pub struct Registry {
    solvers: Vec<Box<dyn Solver>>,
    /// How many of the solvers are built in. The users' solvers follow them.
    built_in: usize,
    /// The solvers whose names include settings, such as `annealing:cooling=0.9`, keyed by that name in lower
    /// case. Each is created when it is first asked for.
    tuned: FrozenMap<String, Box<dyn Solver>>,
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
        solvers.extend(Sat::variants(Method::Varisat).map(boxed));
        solvers.extend(Sat::variants(Method::Cubes).map(boxed));
        solvers.extend([boxed(Propagate), boxed(MinConflicts), boxed(Join), boxed(Parity)]);
        solvers.extend(Sat::variants(Method::Batsat).map(boxed));
        solvers.extend(Sat::variants(Method::Dpll).map(boxed));
        solvers.extend(Sat::variants(Method::Cdcl).map(boxed));
        solvers.extend(Csp::variants().into_iter().map(boxed));
        solvers.extend(local::textbook_searches());
        solvers.push(boxed(Backtracker(Dlx)));
        solvers.push(boxed(Scaling));
        solvers.push(boxed(Lookahead));
        // A new built-in solver goes here.

        Self { built_in: solvers.len(), solvers, tuned: FrozenMap::new() }
    }

    /// Adds a solver.
    ///
    /// # Errors
    /// If its name is taken, is empty, or holds a comma, a space or a control character.
    pub fn register(&mut self, solver: impl Solver + 'static) -> Result<()> {
        let name = solver.name();
        let is_forbidden = |c: char| c == ',' || c.is_whitespace() || c.is_control();
        if name.is_empty() || name.contains(is_forbidden) {
            let message =
                format!("the solver name {name:?} could not be typed in a list of solvers");
            return Err(Error::Input(message));
        }
        if self.has(name) {
            return Err(Error::Input(format!("there is already a solver named {name:?}")));
        }
        self.solvers.push(boxed(solver));
        Ok(())
    }

    /// The solver called `name`, in any letter case. A local search takes settings, as in `annealing:cooling=0.9`,
    /// and a SAT solver symmetry breaking, as in `sat:product+lex`.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&dyn Solver> {
        if let Some(solver) = self.find(name) {
            return Ok(solver);
        }
        let sat = if name.contains([':', '+']) { Sat::named(name, &[])?.map(boxed) } else { None };
        if let Some(solver) = sat.or(local::textbook_search(name)?) {
            // If the name was asked for before, the map keeps and returns the earlier solver.
            return Ok(self.tuned.insert(name.to_ascii_lowercase(), solver));
        }
        // Variants are suggested only for a name that looks like one.
        let names: Vec<_> = if name.contains(':') {
            self.iter().map(Solver::name).collect()
        } else {
            self.main_solvers().map(Solver::name).collect()
        };
        Err(Error::unknown_name("solver", name, &names))
    }

    fn find(&self, name: &str) -> Option<&dyn Solver> {
        self.iter().find(|solver| solver.name().eq_ignore_ascii_case(name))
    }

    /// Whether one of the solvers is called `name`, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Every solver, variants such as `sat:product` included.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Solver> {
        self.solvers.iter().map(Box::as_ref)
    }

    /// Every solver, except for variants of another solver such as `sat:product`.
    pub fn main_solvers(&self) -> impl Iterator<Item = &dyn Solver> {
        self.iter().filter(|solver| !self.is_variant(solver.name()))
    }

    /// Whether the solver called `name` belongs to this crate. All such solvers stop when they are asked to.
    pub fn is_built_in(&self, name: &str) -> bool {
        self.iter().take(self.built_in).any(|solver| solver.name().eq_ignore_ascii_case(name))
    }

    /// The names of the solvers, without their variants, that have the given `ability`. They are for use in
    /// messages.
    pub fn names_with(&self, ability: impl Fn(&Abilities<'_>) -> bool) -> Vec<&str> {
        let able = self.main_solvers().filter(|solver| ability(&solver.abilities()));
        able.map(Solver::name).collect()
    }

    fn is_variant(&self, name: &str) -> bool {
        name.split_once(':')
            .is_some_and(|(family, _)| self.iter().any(|solver| solver.name() == family))
    }
}

fn boxed(solver: impl Solver + 'static) -> Box<dyn Solver> {
    Box::new(solver)
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Solver::name)).finish()
    }
}
