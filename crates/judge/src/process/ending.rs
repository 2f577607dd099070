//! The ways in which a process can end.

use std::fmt;

/// Why a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// The process was killed by this signal. On Windows, the number is the status code of a crash.
    Signal(i32),
    TimedOut,
    /// The process wrote more than the limit to standard output.
    Flooded,
    /// The process and its children held more memory than the limit.
    OutOfMemory,
    TooManyProcesses,
}

impl Ending {
    /// Whether the process was stopped at a limit, and did not end by itself.
    pub fn was_stopped(self) -> bool {
        !matches!(self, Self::Exited(_) | Self::Signal(_))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::Signal(status) if cfg!(windows) => write!(f, "crashed with status {status:#X}"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::TimedOut => f.write_str("ran out of time"),
            Self::Flooded => f.write_str("was stopped for printing too much"),
            Self::OutOfMemory => f.write_str("was stopped for using too much memory"),
            Self::TooManyProcesses => f.write_str("was stopped for starting too many processes"),
        }
    }
}
