//! Keeping `--timeout` during work that never looks at the clock, such as reading a huge board.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::done::NO_ANSWER;
use super::terminal;
use crate::error::Error;

/// A solver that looks at the clock gets this long to stop by itself.
const GRACE: Duration = Duration::from_millis(250);

/// Ends the process once the time is up, unless it is dropped before. So it must not live while
/// there is a file to save, or a child process to kill.
pub(super) struct Watchdog(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Watchdog {
    pub fn after(time_left: Option<Duration>) -> Self {
        Self(time_left.and_then(|time_left| {
            // Nothing is sent: dropping the sender calls the dog off.
            let (leash, called_off) = mpsc::channel();
            let watch = move || {
                if called_off.recv_timeout(time_left.saturating_add(GRACE))
                    == Err(RecvTimeoutError::Timeout)
                {
                    // A solution that is being written is finished first.
                    let _output = io::stdout().lock();
                    terminal::wipe_line();
                    terminal::say("error", Error::TimedOut);
                    std::process::exit(NO_ANSWER.into());
                }
            };
            Some((leash, thread::Builder::new().spawn(watch).ok()?))
        }))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((leash, watching)) = self.0.take() {
            drop(leash);
            // If it has just bitten, no answer may follow its message.
            let _ = watching.join();
        }
    }
}
