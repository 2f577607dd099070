//! The placeholders through which a command gets the settings of a run.

use queenlab_core::contract::Context;

use crate::process::CommandLine;

pub(crate) const SEED: &str = "{seed}";
pub(crate) const THREADS: &str = "{threads}";
const TIMEOUT: &str = "{timeout}";

/// Most engines take a seed only as a signed 32-bit number.
const SEEDS: u64 = 1 << 31;
/// The number of seconds that stands for no time limit. Even in milliseconds it fits a signed 32-bit number.
const MAX_SECONDS: f64 = 2e6;

/// `command` with the seed, the threads and the time limit of `context`.
pub(crate) fn filled_in(command: &CommandLine, context: &Context) -> CommandLine {
    // Many engines take whole seconds only. The exact limit is kept by killing the process.
    let seconds = context.program_timeout().map_or(MAX_SECONDS, |timeout| timeout.as_secs_f64());
    let seconds = seconds.ceil().clamp(1.0, MAX_SECONDS);
    command
        .filled_in(SEED, &(context.seed().unwrap_or(0) % SEEDS).to_string())
        .filled_in(THREADS, &context.threads().to_string())
        .filled_in(TIMEOUT, &seconds.to_string())
}
