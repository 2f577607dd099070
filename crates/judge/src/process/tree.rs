//! The processes that a child has started. Finding them needs Linux's /proc; elsewhere none are found.

use std::collections::BTreeSet;
use std::fs;

struct Process {
    id: u32,
    parent: u32,
    group: u32,
}

/// The IDs of all processes on this computer.
pub(super) fn all_processes() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The IDs of the processes in the group of `leader`, and of all their descendants. That includes descendants
/// in other process groups, such as the solver that MiniZinc starts.
pub(super) fn members_of(leader: u32) -> BTreeSet<u32> {
    let all: Vec<_> = all_processes().filter_map(read).collect();
    let mut members = BTreeSet::from([leader]);
    loop {
        let known = members.len();
        for process in &all {
            if members.contains(&process.parent) || members.contains(&process.group) {
                members.insert(process.id);
            }
        }
        if members.len() == known {
            return members;
        }
    }
}

/// The CPU time of the process `id`, with that of the children that it has waited for.
pub(super) fn cpu_time_of(id: u32) -> Option<std::time::Duration> {
    /// Linux shows CPU time to programs in hundredths of a second.
    const TICK_MS: u64 = 10;
    let ticks: u64 = figures_of(id)?.get(11..15)?.iter().sum();
    Some(std::time::Duration::from_millis(TICK_MS * ticks))
}

/// One of Linux's figures for the memory of the running process `id`, such as `VmRSS`, in bytes.
pub(super) fn memory_figure_of(id: u32, name: &str) -> Option<u64> {
    let status = text_of(id, "status")?;
    let figure = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(figure.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The soft limit of the process `id` that Linux calls `name`, unless there is none.
#[cfg(target_os = "linux")]
pub(super) fn limit_of(id: u32, name: &str) -> Option<u64> {
    let limits = text_of(id, "limits")?;
    let figures = limits.lines().find_map(|line| line.strip_prefix(name))?;
    figures.split_whitespace().next()?.parse().ok()
}

/// Whether all threads of the process `id` have ended, so that it only waits to be reaped.
#[cfg(target_os = "linux")]
pub(super) fn has_ended(id: u32) -> bool {
    thread_states(id).all(|state| state == 'Z')
}

/// Whether a thread of the process `id` is on a core, or waits for one.
pub(super) fn is_runnable(id: u32) -> bool {
    thread_states(id).any(|state| state == 'R')
}

fn thread_states(id: u32) -> impl Iterator<Item = char> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    threads.filter_map(move |thread| {
        let status = text_of(id, &format!("task/{}/stat", thread.file_name().to_str()?))?;
        status.rsplit_once(") ")?.1.chars().next()
    })
}

/// The text of /proc/ID/FILE. It need not be valid UTF-8, because Linux cuts the name of a process after 15
/// bytes, even in the middle of a letter.
fn text_of(id: u32, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).ok()?).into())
}

fn read(id: u32) -> Option<Process> {
    let figures = figures_of(id)?;
    Some(Process { id, parent: *figures.get(1)? as u32, group: *figures.get(2)? as u32 })
}

/// The fields of /proc/ID/stat that follow the process name, starting with the state. A field that is not an
/// unsigned number becomes 0.
fn figures_of(id: u32) -> Option<Vec<u64>> {
    let status = text_of(id, "stat")?;
    let fields = status.rsplit_once(')')?.1.split_whitespace();
    Some(fields.map(|field| field.parse().unwrap_or(0)).collect())
}
