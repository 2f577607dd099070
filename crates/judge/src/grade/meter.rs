//! Measuring the time and the peak memory of one run, from a small helper process called the meter.
//!
//! The peak memory that the operating system reports for a child is never less than the size of its parent,
//! and the grader is larger than most submissions. So a fresh copy of this program, started with
//! [`ARGUMENT`], acts as the parent.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::process::{self, Bounds, CommandLine, Ending};
use crate::programs::{Call, Program};

pub const ARGUMENT: &str = "--internal-meter";
/// The extra time that the meter process gets beyond the time limit of the program.
const GRACE: Duration = Duration::from_secs(2);

/// The run that the meter is asked to measure. `words` is the command line.
#[derive(Serialize, Deserialize)]
struct Request {
    words: Vec<String>,
    input: String,
    timeout: Duration,
    output_bytes: usize,
    memory_bytes: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Measurement {
    pub time: Duration,
    pub peak_memory: Option<u64>,
}

/// Runs `program` once under the meter. `None` if the program did not exit by itself in this run.
pub(super) fn measure(
    program: &Program,
    call: &Call,
    bounds: Bounds<'_>,
) -> Result<Option<Measurement>> {
    let Bounds { timeout, output_bytes, memory_bytes, .. } = bounds;
    let (words, input) = (program.wrapped(call).words().to_vec(), call.input.clone());
    let request = Request { words, input, timeout, output_bytes, memory_bytes };
    let mut command = process::own_command(ARGUMENT)?;
    call.move_to_folder(&mut command);
    let request = serde_json::to_vec(&request).map_err(io::Error::from);
    let request = request.map_err(Error::io("describe the run"))?;
    let bounds = Bounds { timeout: timeout.saturating_add(GRACE), memory_bytes: None, ..bounds };
    let finished = process::run(command, request, bounds)?;
    let Ok(mut measured) = serde_json::from_slice::<Measurement>(&finished.stdout) else {
        return Ok(None);
    };
    // A sandbox may hide its children, and the peak memory is then that of the sandbox.
    if program.is_wrapped() {
        measured.peak_memory = None;
    }
    Ok(Some(measured))
}

/// Runs in the meter process: reads the request from standard input, runs the program, and prints the
/// measurement.
pub fn serve() -> Result<()> {
    let Request { words, input, timeout, output_bytes, memory_bytes } =
        serde_json::from_reader(io::stdin().lock())
            .map_err(|cause| Error::Input(format!("cannot read the order: {cause}")))?;
    let bounds = Bounds { timeout, output_bytes, memory_bytes, cancel: &AtomicBool::new(false) };
    let finished = process::run(CommandLine::new(words)?.to_command(), input.into(), bounds)?;
    if !matches!(finished.ending, Ending::Exited(_)) {
        return Ok(());
    }
    let usage = finished.usage;
    let measured = Measurement { time: usage.wall_time, peak_memory: usage.reported_peak_memory };
    let line = serde_json::to_string(&measured).map_err(io::Error::from);
    line.and_then(|line| writeln!(io::stdout(), "{line}"))
        .map_err(Error::io("report the measurement"))
}
