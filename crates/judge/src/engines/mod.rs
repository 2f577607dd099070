//! Solvers that run another program for each solve.

mod catalog;
mod engine;
pub mod languages;
mod lookup;
mod reply;
mod table;

use queenlab_core::board::{Solution, Square};
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};

use crate::process::{Ending, Finished};
pub use catalog::Catalog;
pub use engine::Engine;
use queenlab_reader::Placement;
pub(crate) use reply::Reply;
pub(crate) use table::EngineTable;

/// The exit code of a program that ended by itself, or an error for any other ending. In both cases the
/// program's resource usage is recorded in `context`.
pub(crate) fn exit_code(finished: &Finished, context: &Context) -> Result<i32> {
    context.set_program_usage(finished.usage);
    match finished.ending {
        Ending::Exited(code) => Ok(code),
        Ending::TimedOut => Err(Error::TimedOut),
        Ending::Flooded => Err(Error::Unreadable(finished.ending.to_string())),
        _ => Err(Error::Crashed(finished.error_summary())),
    }
}

/// The `queens` of each color that an engine has shown, as a solution. They must be one in each row.
pub(crate) fn to_solution(queens: Vec<Vec<Square>>, size: usize) -> Result<Solution> {
    let solution = Placement { line: 1, queens }.to_solution(size);
    solution.map_err(|violation| Error::InvalidPlacement(violation.to_string()))
}
