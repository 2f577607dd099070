//! Results to standard output; notes, errors and progress to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::printable;

use super::Done;

/// Work that ends sooner than this gets no progress bar.
const BAR_DELAY: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 10_000;

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = io::stdout().lock();
    write!(out, "{text}").and_then(|()| out.flush()).map_err(unwritable)
}

/// Prints a command's final `text` and returns `done`. If a check failed, an error in printing is ignored, so
/// that the exit code reports the failure even if the output pipe is closed.
pub(super) fn print_result(text: impl Display, done: Done) -> Result<Done> {
    match print(text) {
        Err(error) if done == Done::Answered => Err(error),
        _ => Ok(done),
    }
}

pub(super) fn unwritable(cause: io::Error) -> Error {
    Error::io("write to standard output")(cause)
}

/// Writes to standard error what would spoil a standard output that is meant for a program.
pub(super) fn print_aside(text: impl Display) {
    let _ = write!(io::stderr(), "{text}");
}

/// Prints one line such as `note: ...` to standard error.
pub(super) fn print_labelled(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
}

pub(super) fn note(message: impl Display) {
    print_labelled("note", message);
}

pub(super) fn warning(message: impl Display) {
    print_labelled("warning", message);
}

/// Clears the line of a progress bar, for a thread that ends the process before the bar's owner can drop it.
pub(super) fn wipe_line() {
    if Progress::is_visible() {
        let _ = write!(io::stderr(), "\r\x1b[2K");
    }
}

/// Prints help, or a usage error. A bad value gets one line, like every other bad input.
pub(super) fn report_usage(error: &clap::Error) -> ExitCode {
    if error.kind() == ErrorKind::ValueValidation {
        let message = error.to_string();
        let _ = writeln!(io::stderr(), "{}", printable(message.lines().next().unwrap_or_default()));
    } else {
        let _ = error.print();
    }
    ExitCode::from(if error.use_stderr() { 2 } else { 0 })
}

/// A progress bar on standard error, if that is a terminal. It is wiped when dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("[{bar:30}] {percent:>3}%  {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::stderr_with_hz(10));
        Self(bar.with_style(style.progress_chars("=> ")))
    }

    pub fn is_visible() -> bool {
        io::stderr().is_terminal()
    }

    pub fn advance(&self, message: &str) {
        self.0.set_message(printable(message));
        self.0.inc(1);
    }

    pub fn wipe(&self) {
        self.0.finish_and_clear();
    }

    /// Advances the bar by one step, and sets its total number of steps to `steps`.
    pub fn advance_out_of(&self, steps: usize) {
        self.0.set_length(steps as u64);
        self.0.inc(1);
    }

    /// Makes a progress bar for one solve, and returns it with a `context` whose progress reports move it.
    pub fn follow(context: Context) -> (Self, Context) {
        let progress = Self::new(BAR_STEPS);
        if !Self::is_visible() {
            return (progress, context);
        }
        // The rate is measured from the first report, which leaves out the solver's preparations.
        let bar = progress.0.clone();
        let first_report = OnceLock::new();
        let context = context.with_progress(move |done| {
            let &(start, done_at_start) = first_report.get_or_init(|| (Instant::now(), done));
            let elapsed = start.elapsed();
            let seconds_left = elapsed.as_secs_f64() * (1.0 - done) / (done - done_at_start);
            if elapsed > BAR_DELAY
                && let Ok(left) = Duration::try_from_secs_f64(seconds_left)
            {
                bar.set_position((done * BAR_STEPS as f64) as u64);
                bar.set_message(format!("about {} left", HumanDuration(left)));
            }
        });
        (progress, context)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.wipe();
    }
}
