//! What a user's program may use.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::process::{Bounds, Clock, Sandbox};

/// The most bytes that a program may print in one run.
const OUTPUT_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Limits {
    pub timeout: Duration,
    pub clock: Clock,
    pub memory_bytes: Option<u64>,
    /// The sandbox in which a hand-in is built and run. A user's own program has none.
    pub sandbox: Option<Arc<Sandbox>>,
    pub cancel: Arc<AtomicBool>,
}

impl Limits {
    /// The limits of a user's own program, whose `timeout` is in wall time.
    pub fn new(timeout: Duration, memory_bytes: Option<u64>, cancel: Arc<AtomicBool>) -> Self {
        Self { timeout, clock: Clock::Wall, memory_bytes, sandbox: None, cancel }
    }

    pub fn bounds(&self) -> Bounds<'_> {
        Bounds {
            timeout: self.timeout,
            clock: self.clock,
            output_bytes: OUTPUT_BYTES,
            memory_bytes: self.memory_bytes,
            cancel: &self.cancel,
        }
    }
}
