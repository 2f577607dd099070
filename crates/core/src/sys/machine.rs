//! What this computer has: its CPU and its memory.

use std::fs;
use std::sync::OnceLock;

use crate::error::{Error, Result};

const MEGABYTE: f64 = 1e6;

/// What is assumed where the system does not say how much memory is free.
const ASSUMED_MEMORY: u64 = 8_000_000_000;

/// The number of threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The CPU's model name, or failing that its architecture.
pub fn cpu_name() -> &'static str {
    static NAME: OnceLock<String> = OnceLock::new();
    NAME.get_or_init(read_cpu_name)
}

#[cfg(not(target_os = "linux"))]
fn read_cpu_name() -> String {
    let Ok(mut system) = sysinfo::System::new() else { return std::env::consts::ARCH.into() };
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let name = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|name| !name.is_empty());
    name.unwrap_or(std::env::consts::ARCH).into()
}

#[cfg(target_os = "linux")]
fn read_cpu_name() -> String {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    match (field(&cpuinfo, "model name"), field(&cpuinfo, "cpu family"), field(&cpuinfo, "model")) {
        // Virtual machines report one name for several CPU generations, so the family and model numbers are
        // added.
        (Some(name), Some(family), Some(model)) => {
            format!("{name} (family {family} model {model})")
        }
        (Some(name), ..) => name.into(),
        _ => std::env::consts::ARCH.into(),
    }
}

/// The proportional set size of the running process `id`: its resident memory in bytes, with each shared page
/// divided among the processes that share it.
pub fn memory_share_of(id: u32) -> Option<u64> {
    kibibytes(&fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?, "Pss")
}

/// Whether `bytes` fit in memory.
pub(crate) fn fits_in_memory(bytes: f64) -> Result<bool> {
    Ok(bytes <= memory_budget()? as f64)
}

/// Fails if the estimated `bytes` do not fit in memory. `what` names the task in the error message.
pub fn require_memory(bytes: f64, what: impl FnOnce() -> String) -> Result<()> {
    if fits_in_memory(bytes)? {
        return Ok(());
    }
    let (what, needed, available) = (what(), in_words(bytes), in_words(memory_budget()? as f64));
    let message = format!("{what} needs about {needed} of memory, and {available} is available");
    Err(Error::Limit(message))
}

/// An amount of memory with the unit that suits it.
pub(crate) fn in_words(bytes: f64) -> String {
    match bytes / MEGABYTE {
        megabytes if megabytes < 1e3 => format!("{megabytes:.0} MB"),
        megabytes if megabytes < 1e6 => format!("{:.1} GB", megabytes / 1e3),
        megabytes => format!("{:.1} TB", megabytes / 1e6),
    }
}

/// The bytes of memory that may be used: as `QUEENLAB_MEMORY_MB` says, or else the tightest of the system's
/// limits. The value is computed on the first call and then kept.
pub fn memory_budget() -> Result<u64> {
    static BUDGET: OnceLock<Result<u64, String>> = OnceLock::new();
    let budget = BUDGET.get_or_init(|| match std::env::var("QUEENLAB_MEMORY_MB") {
        Ok(text) if !text.is_empty() => match text.parse::<u32>() {
            Ok(megabytes) => Ok(u64::from(megabytes) * MEGABYTE as u64),
            Err(_) => {
                Err(format!("QUEENLAB_MEMORY_MB is {text:?}; expected a whole number of megabytes"))
            }
        },
        _ => Ok(system_memory_limit().unwrap_or(ASSUMED_MEMORY)),
    });
    budget.clone().map_err(Error::Input)
}

/// The least of the free memory, `ulimit -v`, and the control-group limits that containers and schedulers set.
fn system_memory_limit() -> Option<u64> {
    let read = |path: &str| fs::read_to_string(path).unwrap_or_default();
    let first_number = |text: &str| text.split_whitespace().next()?.parse().ok();
    let address_space = read("/proc/self/limits")
        .lines()
        .find_map(|line| first_number(line.strip_prefix("Max address space")?));
    let files = limit_files(&read("/proc/self/cgroup"));
    let of_groups = files.iter().map(|path| first_number(&read(path)));
    of_groups.chain([free_memory(), address_space]).flatten().min()
}

#[cfg(target_os = "linux")]
fn free_memory() -> Option<u64> {
    kibibytes(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable")
}

#[cfg(not(target_os = "linux"))]
fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The files with the memory limits of this process's control group and of its ancestors, for cgroup versions
/// 2 and 1. Each line of `groups` is `NUMBER:CONTROLLERS:PATH`.
fn limit_files(groups: &str) -> Vec<String> {
    let mut files = Vec::new();
    for (controller, root, file) in [
        ("", "/sys/fs/cgroup", "memory.max"),
        ("memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
    ] {
        let group_path = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == controller).then_some(path)
        });
        for group in std::path::Path::new(group_path.unwrap_or("/")).ancestors() {
            files.push(format!("{root}{}/{file}", group.to_string_lossy().trim_end_matches('/')));
        }
    }
    files
}

/// The value of the first `name: value` line.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn kibibytes(text: &str, name: &str) -> Option<u64> {
    Some(field(text, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_of_nested_control_groups_are_looked_for() {
        assert_eq!(
            limit_files("5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n0::/user\n"),
            [
                "/sys/fs/cgroup/user/memory.max",
                "/sys/fs/cgroup/memory.max",
                "/sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes",
                "/sys/fs/cgroup/memory/slurm/memory.limit_in_bytes",
                "/sys/fs/cgroup/memory/memory.limit_in_bytes",
            ]
        );
    }
}
