//! Noticing a program that takes too much of the computer.
//!
//! A limit on address space would stop Java, Go and Node from starting, so resident memory is watched
//! instead. That needs Linux's /proc; elsewhere nothing is noticed.

use std::fs;

use super::Ending;
use crate::sys::machine;

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_PROCESSES: usize = 128;

/// Why the process group `group` must be stopped, if it must.
pub(super) fn excess_of(group: u32, memory_limit: u64) -> Option<Ending> {
    let entries = fs::read_dir("/proc").ok()?.flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let mut memory = 0;
    for (earlier, process) in
        numbers.filter(|&process| group_of(process) == Some(group)).enumerate()
    {
        memory += machine::resident_memory_of(process).unwrap_or(0);
        if memory > memory_limit {
            return Some(Ending::OutOfMemory);
        }
        if earlier >= MAX_PROCESSES {
            return Some(Ending::TooManyProcesses);
        }
    }
    None
}

fn group_of(process: u32) -> Option<u32> {
    // After the name in parentheses come the state, the parent and the group.
    let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    status.rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()
}
