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
struct Order {
    words: Vec<String>,
    input: String,
    timeout: Duration,
    output_bytes: usize,
    memory_bytes: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Metered {
    pub time: Duration,
    pub peak_memory: Option<u64>,
}

/// Runs `program` once under the meter. `None` if the program did not exit by itself in this run.
pub(super) fn measure(
    program: &Program,
    call: &Call,
    bounds: Bounds<'_>,
) -> Result<Option<Metered>> {
    let Bounds { timeout, output_bytes, memory_bytes, .. } = bounds;
    let order = Order {
        words: program.wrapped(call).words().to_vec(),
        input: call.input.clone(),
        timeout,
        output_bytes,
        memory_bytes,
    };
    let mut command = process::own_command(ARGUMENT)?;
    call.move_to_folder(&mut command);
    let input = serde_json::to_vec(&order)
        .map_err(io::Error::from)
        .map_err(Error::io("describe the run"))?;
    let finished = process::run(
        command,
        input,
        Bounds { timeout: timeout.saturating_add(GRACE), memory_bytes: None, ..bounds },
    )?;
    let metered = serde_json::from_slice::<Metered>(&finished.stdout).ok();
    Ok(metered.map(|metered| Metered {
        // A sandbox may hide its children, and the peak memory is then that of the sandbox. So the figure is
        // dropped for a program that runs in a wrapper.
        peak_memory: metered.peak_memory.filter(|_| !program.is_wrapped()),
        ..metered
    }))
}

/// Runs in the meter process: reads the order from standard input, runs the program, and prints the
/// measurement.
pub fn serve() -> Result<()> {
    let Order { words, input, timeout, output_bytes, memory_bytes } =
        serde_json::from_reader(io::stdin().lock())
            .map_err(|cause| Error::Input(format!("cannot read the order: {cause}")))?;
    let bounds = Bounds { timeout, output_bytes, memory_bytes, cancel: &AtomicBool::new(false) };
    let finished = process::run(CommandLine::new(words)?.to_command(), input.into(), bounds)?;
    if !matches!(finished.ending, Ending::Exited(_)) {
        return Ok(());
    }
    let metered = Metered {
        time: finished.usage.wall_time,
        peak_memory: finished.usage.peak_memory_or_parents,
    };
    let line = serde_json::to_string(&metered).map_err(io::Error::from);
    line.and_then(|line| writeln!(io::stdout(), "{line}"))
        .map_err(Error::io("report the measurement"))
}
