//! How a command can end.

/// The exit code after a time-out, a limit or a failed write.
pub(super) const NO_ANSWER: u8 = 3;

/// The outcome of a command that ran to its end without an error. It decides the exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Done {
    Answered,
    /// A check failed, and the command has already printed what is wrong.
    CheckFailed,
}
