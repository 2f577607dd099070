//! Local searches. They find one solution or give up, and never prove that there is none.
//!
//! `min-conflicts` is built for speed. The other three follow the textbook, and share the board in state.rs.

mod annealing;
mod genetic;
mod hill_climb;
pub(super) mod min_conflicts;
mod settings;
mod state;
mod walk;

use crate::contract::Solver;
use annealing::Annealing;
use genetic::Genetic;
use hill_climb::HillClimb;
use walk::{LocalSearch, Method};

/// The textbook searches with their default settings, and the usual variants.
pub(super) fn textbook_searches() -> impl Iterator<Item = Box<dyn Solver>> {
    [
        LocalSearch::<HillClimb>::named(HillClimb::NAME),
        LocalSearch::<HillClimb>::named("hill-climb:sideways"),
        LocalSearch::<HillClimb>::named("hill-climb:restarts"),
        LocalSearch::<Annealing>::named(Annealing::NAME),
        LocalSearch::<Genetic>::named(Genetic::NAME),
    ]
    .into_iter()
    .map(|solver| solver.expect("the default settings are valid"))
}
