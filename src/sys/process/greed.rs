//! Noticing a program that takes too much of the computer.
//!
//! A limit on address space would stop Java, Go and Node from starting, so resident memory is watched
//! instead. That needs Linux's /proc; elsewhere nothing is noticed.

use super::{Ending, family};
use crate::sys::machine;

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_PROCESSES: usize = 128;

/// Why the program whose first process is `leader` must be stopped, if it must.
pub(super) fn excess_of(leader: u32, memory_limit: u64) -> Option<Ending> {
    let members = family::members_of(leader);
    let memory: u64 = members.iter().filter_map(|&id| machine::memory_figure_of(id, "VmRSS")).sum();
    if members.len() > MAX_PROCESSES {
        Some(Ending::TooManyProcesses)
    } else {
        (memory > memory_limit).then_some(Ending::OutOfMemory)
    }
}
