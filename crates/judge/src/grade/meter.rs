//! Measuring the peak memory of one run, from a small helper process called the meter.
//!
//! The peak memory that the operating system reports for a child is never less than the size of its parent,
//! and the grader is larger than most submissions. So a fresh copy of this program, started with
//! [`ARGUMENT`] and the command to run, acts as the parent.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells::or_empty;

use crate::process::{self, Ending};
use crate::programs::{Call, Limits, Program};

pub const ARGUMENT: &str = "--internal-meter";

/// Runs `program` once under the meter. `None` if the program did not exit by itself in this run.
pub(super) fn peak_memory(program: &Program, call: &Call, limits: &Limits) -> Result<Option<u64>> {
    // A sandbox of the user's may hide its children, and the peak memory is then that of the sandbox.
    if program.is_wrapped() {
        return Ok(None);
    }
    let mut meter = process::own_command(ARGUMENT)?;
    meter.args(call.command.words());
    let mut program = program.clone();
    if let Some(sandbox) = program.built.as_mut().and_then(|built| built.sandbox.as_mut()) {
        *sandbox =
            Arc::new((**sandbox).clone().with_toolchain([PathBuf::from(meter.get_program())]));
    }
    match program.run(meter, call, limits.bounds()) {
        Ok(finished) => Ok(String::from_utf8_lossy(&finished.stdout).parse().ok()),
        // The mark does not depend on this figure.
        Err(Error::Input(_) | Error::Limit(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Runs in the meter process: passes standard input on to the program, and prints its peak memory. The
/// process that has started the meter enforces the limits.
pub fn serve() -> Result<()> {
    let mut words = std::env::args_os().skip(2);
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).map_err(Error::io("read the input"))?;
    let limits = Limits::new(Duration::MAX, None, Arc::default());
    let finished = process::run(command, input, limits.bounds())?;
    let has_exited = matches!(finished.ending, Ending::Exited(_));
    let peak = finished.usage.reported_peak_memory.filter(|_| has_exited);
    write!(io::stdout(), "{}", or_empty(peak)).map_err(Error::io("report the measurement"))
}
