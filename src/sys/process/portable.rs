//! Child processes by the standard library alone: no process groups, CPU time or memory.

use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::{Ending, Reaped, Usage};

pub(super) fn isolate(_command: &mut Command, _max_file_bytes: Option<u64>) {}

pub(super) struct Watched(Child);

impl Watched {
    pub fn new(child: Child) -> Self {
        Self(child)
    }

    /// The moment at which the child ended, if that is within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<Instant> {
        let deadline = Instant::now() + timeout;
        while let Ok(None) = self.0.try_wait() {
            if Instant::now() >= deadline {
                return None;
            }
            thread::sleep(Duration::from_millis(1));
        }
        Some(Instant::now())
    }

    pub fn kill_and_reap(mut self) -> io::Result<Reaped> {
        let _ = self.0.kill();
        let ending = Ending::Exited(self.0.wait()?.code().unwrap_or(-1));
        Ok(Reaped { ending, usage: Usage::default() })
    }
}

pub(crate) fn own_cpu_time() -> Option<Duration> {
    None
}

pub(crate) fn terminal_signals() -> Vec<i32> {
    Vec::new()
}
