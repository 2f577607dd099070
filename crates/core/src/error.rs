//! The one error type of the crate.

use std::io;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
///
/// Being stopped is an error, so that a partial count can never pass for an answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed or contradicts itself.
    #[error("{0}")]
    Input(String),
    /// The solver does not do this task, or not on this kind of board.
    #[error("{0}")]
    Unsupported(String),
    /// The problem is past a limit on size, memory or effort.
    #[error("{0}")]
    Limit(String),
    /// An answer did not pass a check.
    #[error("{0}")]
    Check(String),
    /// An outside program died, or ended with an exit code that means failure.
    #[error("{0}")]
    Crashed(String),
    /// An outside program printed something that is not an answer.
    #[error("{0}")]
    Unreadable(String),
    /// An outside program printed a placement that breaks the rules.
    #[error("{0}")]
    InvalidPlacement(String),
    /// The deadline passed.
    #[error("no answer within the time limit")]
    TimedOut,
    /// The caller asked to stop.
    #[error("interrupted")]
    Cancelled,
    /// The operating system refused something.
    #[error("cannot {action}: {cause}")]
    #[non_exhaustive]
    Io {
        /// What was being done, such as `write results.csv`.
        action: String,
        /// What the operating system said.
        cause: io::Error,
    },
}

impl Error {
    /// For `map_err`: attaches what was being done to an I/O error.
    pub fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { action: action.into(), cause }
    }

    /// The error for a name that is not among `known`, with the nearest one as a suggestion.
    pub fn unknown_name(kind: &str, name: &str, known: &[&str]) -> Self {
        /// A name that is less alike than this, from 0 to 1, would be a misleading suggestion.
        const MIN_SIMILARITY: f64 = 0.8;
        let typed = name.to_lowercase();
        let nearest = known
            .iter()
            .map(|known| (strsim::jaro_winkler(&typed, &known.to_lowercase()), known))
            .filter(|(similarity, _)| *similarity > MIN_SIMILARITY)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        Self::Input(match nearest {
            Some((_, nearest)) => format!("unknown {kind} {name:?}; did you mean {nearest:?}?"),
            None => format!("unknown {kind} {name:?}; choose from {}", known.join(", ")),
        })
    }
}
