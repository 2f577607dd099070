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
use crate::error::Result;
use annealing::Annealing;
use genetic::Genetic;
use hill_climb::HillClimb;
use walk::{LocalSearch, Method};

/// The textbook search that `name` describes, such as `annealing:cooling=0.9`. Returns `None` if the part
/// before the colon is not the name of such a search.
pub(super) fn textbook_search(name: &str) -> Result<Option<Box<dyn Solver>>> {
    let method = name.split_once(':').map_or(name, |(method, _settings)| method);
    let solver = match method.to_ascii_lowercase().as_str() {
        HillClimb::NAME => LocalSearch::<HillClimb>::named(name)?,
        Annealing::NAME => LocalSearch::<Annealing>::named(name)?,
        Genetic::NAME => LocalSearch::<Genetic>::named(name)?,
        _ => return Ok(None),
    };
    Ok(Some(solver))
}

/// The textbook searches with their default settings, and the usual variants.
pub(super) fn textbook_searches() -> impl Iterator<Item = Box<dyn Solver>> {
    [HillClimb::NAME, "hill-climb:sideways", "hill-climb:restarts", Annealing::NAME, Genetic::NAME]
        .into_iter()
        .map(|name| textbook_search(name).ok().flatten().expect("these names are valid"))
}
