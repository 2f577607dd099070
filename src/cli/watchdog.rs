//! Enforcing `--timeout` during work that never looks at the clock, such as reading a huge board.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use queenlab_core::error::Error;

use super::{NO_ANSWER, terminal};

/// The watchdog waits this much longer than the time limit, so that a solver that looks at the clock can stop
/// by itself.
const GRACE: Duration = Duration::from_millis(250);

/// A thread that ends the process once the time is up, unless the watchdog is dropped first. Nothing is
/// cleaned up then, so a watchdog must not be alive while there is a file to save or a child process to kill.
pub(super) struct Watchdog(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Watchdog {
    pub fn after(time_left: Option<Duration>) -> Self {
        Self(time_left.and_then(|time_left| {
            // Nothing is sent on this channel: dropping the sender wakes the thread and cancels the watchdog.
            let (sender, receiver) = mpsc::channel();
            let watch = move || {
                let limit = time_left.saturating_add(GRACE);
                if receiver.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    // Locking standard output waits until a solution that is being written is complete.
                    let _output = io::stdout().lock();
                    terminal::wipe_line();
                    terminal::print_labelled("error", Error::TimedOut);
                    std::process::exit(NO_ANSWER.into());
                }
            };
            Some((sender, thread::Builder::new().spawn(watch).ok()?))
        }))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            // If the watchdog has just fired, this waits for the process to end, so that no answer is printed
            // after the time-out message.
            let _ = thread.join();
        }
    }
}
