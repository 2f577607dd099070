//! Detecting a program that uses too much memory or starts too many processes.
//!
//! A limit on address space would stop Java, Go and Node from starting, so resident memory is watched
//! instead. That needs Linux's /proc; elsewhere nothing is noticed.

use queenlab_core::sys::machine;

use super::ending::Ending;
use super::tree;

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_PROCESSES: usize = 128;

/// Whether a limit on memory has any effect on this system.
pub fn can_limit_memory() -> bool {
    tree::memory_figure_of(std::process::id(), "VmRSS").is_some()
}

/// Checks the program whose first process is `leader` against the limits, and returns the reason to stop it,
/// if there is one. If the reason is memory, the number of bytes that the program holds is returned too.
pub(super) fn excess_of(leader: u32, memory_limit: u64) -> Option<(Ending, Option<u64>)> {
    let members = tree::members_of(leader);
    if members.len() > MAX_PROCESSES {
        return Some((Ending::TooManyProcesses, None));
    }
    let total =
        |of: &dyn Fn(u32) -> Option<u64>| members.iter().filter_map(|&id| of(id)).sum::<u64>();
    let resident = |id| tree::memory_figure_of(id, "VmRSS");
    // Resident sizes are quick to read, but count a shared page once for each process that has it.
    if total(&resident) <= memory_limit {
        return None;
    }
    let held = total(&|id| machine::memory_share_of(id).or_else(|| resident(id)));
    (held > memory_limit).then_some((Ending::OutOfMemory, Some(held)))
}
