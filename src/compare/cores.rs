//! CPU affinity: giving each of several threads cores of its own. The processes that a thread starts inherit
//! its cores.
//!
//! This is implemented only for Linux. On other systems, the scheduler places the threads.

/// The cores that this process may use. Two hardware threads of one core slow each other down, so
/// the first thread of every core comes before any second one.
#[cfg(target_os = "linux")]
pub(crate) fn allowed() -> Vec<usize> {
    use rustix::thread::{CpuSet, sched_getaffinity};

    let Ok(set) = sched_getaffinity(None) else { return Vec::new() };
    let is_a_first_thread = |core: usize| {
        let path = format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list");
        let siblings = std::fs::read_to_string(path).unwrap_or_default();
        siblings.trim().split([',', '-']).next() == Some(&core.to_string())
    };
    let mut cores: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect();
    cores.sort_by_cached_key(|&core| !is_a_first_thread(core));
    cores
}

/// Keeps the calling thread on `cores`. If the system refuses, it runs anywhere as before.
#[cfg(target_os = "linux")]
pub(crate) fn pin_to(cores: &[usize]) {
    let mut set = rustix::thread::CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    let _ = rustix::thread::sched_setaffinity(None, &set);
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn allowed() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn pin_to(_cores: &[usize]) {}
