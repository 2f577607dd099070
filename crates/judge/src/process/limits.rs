//! Watching what a running program uses: time, memory and processes.
//!
//! A limit on address space would stop Java, Go and Node from starting, so resident memory is watched
//! instead. That needs Linux's /proc. Elsewhere no memory is seen, and a program seems to be always asleep.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use queenlab_core::contract::Usage;
use queenlab_core::sys::machine;

use super::ending::Ending;
use super::{Bounds, tree};

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_PROCESSES: usize = 128;
/// Looking at a program means reading about every process of the computer, so it is not done more often.
const INTERVAL: Duration = Duration::from_millis(50);
/// A program that is limited in CPU time may sleep or wait for this many times its limit.
const SLEEP_FACTOR: u32 = 3;

/// What a time limit is measured in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Wall,
    /// The CPU time of all threads and children. Waiting for a core costs nothing, so a busy machine does not
    /// change the result.
    Cpu,
}

/// Whether a limit on memory has any effect on this system.
pub fn can_limit_memory() -> bool {
    tree::memory_figure_of(std::process::id(), "VmRSS").is_some()
}

/// What one program has been seen to use so far.
pub(super) struct Monitor<'a> {
    leader: u32,
    bounds: Bounds<'a>,
    start: Instant,
    last_look: Instant,
    cpu_time: Duration,
    time_asleep: Duration,
    /// The bytes that the program held when it went over the limit.
    pub held_memory: Option<u64>,
}

impl<'a> Monitor<'a> {
    /// Watches the program whose first process is `leader`.
    pub fn new(leader: u32, bounds: Bounds<'a>, start: Instant) -> Self {
        let (cpu_time, time_asleep) = (Duration::ZERO, Duration::ZERO);
        Self { leader, bounds, start, last_look: start, cpu_time, time_asleep, held_memory: None }
    }

    /// The reason to stop the program now, if there is one.
    pub fn excess(&mut self) -> Option<Ending> {
        let Bounds { timeout, clock, memory_bytes, .. } = self.bounds;
        if clock == Clock::Wall && self.start.elapsed() >= timeout {
            return Some(Ending::TimedOut);
        }
        if self.last_look.elapsed() < INTERVAL || (clock == Clock::Wall && memory_bytes.is_none()) {
            return None;
        }
        let members = tree::members_of(self.leader);
        self.last_look = Instant::now();
        if clock == Clock::Cpu {
            self.cpu_time = members.iter().filter_map(|&id| tree::cpu_time_of(id)).sum();
            if !members.iter().any(|&id| tree::is_runnable(id)) {
                self.time_asleep += INTERVAL;
            }
            if self.time(&Usage::default()) >= timeout {
                return Some(Ending::TimedOut);
            }
        }
        let memory_bytes = memory_bytes?;
        if members.len() > MAX_PROCESSES {
            return Some(Ending::TooManyProcesses);
        }
        self.held_memory = memory_above(memory_bytes, &members);
        self.held_memory.map(|_| Ending::OutOfMemory)
    }

    /// The time that counts against the limit, for a program that has ended with this `usage`.
    pub fn time(&self, usage: &Usage) -> Duration {
        if self.bounds.clock == Clock::Wall {
            return usage.wall_time;
        }
        let cpu_time = self.cpu_time.max(usage.cpu_time.unwrap_or_default());
        cpu_time.max(self.time_asleep / SLEEP_FACTOR)
    }
}

/// The bytes that the processes `members` hold together, if that is more than `limit`.
fn memory_above(limit: u64, members: &BTreeSet<u32>) -> Option<u64> {
    let total =
        |of: &dyn Fn(u32) -> Option<u64>| members.iter().filter_map(|&id| of(id)).sum::<u64>();
    let resident = |id| tree::memory_figure_of(id, "VmRSS");
    // Resident sizes are quick to read, but count a shared page once for each process that has it.
    if total(&resident) <= limit {
        return None;
    }
    Some(total(&|id| machine::memory_share_of(id).or_else(|| resident(id))))
        .filter(|&held| held > limit)
}
