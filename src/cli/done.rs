//! How a command can end.

/// The exit code after a time-out, a limit or a failed write.
pub(super) const NO_ANSWER: u8 = 3;

/// How a command ended that did its work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Done {
    Answered,
    /// A check failed, and the command has said how.
    CheckFailed,
}
