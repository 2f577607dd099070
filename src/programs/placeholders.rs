//! The placeholders through which a command gets the settings of a run.

use crate::contract::{Abilities, Context};
use crate::sys::process::CommandLine;

const SEED: &str = "{seed}";
const THREADS: &str = "{threads}";
const TIMEOUT: &str = "{timeout}";

/// Most engines take a seed only as a signed 32-bit number.
const SEEDS: u64 = 1 << 31;
/// The number of seconds that stands for no time limit. Even in milliseconds it fits a signed 32-bit number.
const MAX_SECONDS: f64 = 2e6;

/// `command` with the seed, the threads and the time limit of `context`.
pub(crate) fn filled_in(command: &CommandLine, context: &Context) -> CommandLine {
    // Many engines take whole seconds only. The exact limit is kept by killing the process.
    let seconds = context.bounds(0).timeout.as_secs_f64().ceil().clamp(1.0, MAX_SECONDS);
    command
        .filled_in(SEED, &(context.seed().unwrap_or(0) % SEEDS).to_string())
        .filled_in(THREADS, &context.threads().to_string())
        .filled_in(TIMEOUT, &seconds.to_string())
}

/// The abilities of a solver that runs `command`. The solver takes a seed or a number of threads only if the
/// command has the placeholder for it.
pub(crate) fn abilities_of<'a>(command: &CommandLine) -> Abilities<'a> {
    let mut abilities = Abilities::new().running_a_program();
    abilities.takes_seed = command.mentions(SEED);
    abilities.takes_threads = command.mentions(THREADS);
    abilities
}
