//! Solvers that run another program for each solve.

mod engine;
mod lookup;
mod reply;
mod table;

use crate::contract::Context;
use crate::error::{Error, Result};
use crate::sys::process::{Ending, Finished};
pub(crate) use engine::Engine;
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
