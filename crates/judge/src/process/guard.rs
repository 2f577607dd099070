//! Finding and killing the descendants of a child that have left its process group. That needs Linux's /proc.
//!
//! Each child gets a mark in its environment, which its own children inherit. When the child has ended,
//! every process with its mark is killed. If queenlab itself gets SIGKILL it cannot do that, so a helper
//! process, the guard, waits on a pipe that closes when queenlab ends, and then does the same.

use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

const VARIABLE: &str = "QUEENLAB_STARTED_BY";

/// The start of the marks of all children. It begins with this process's own mark, if it has one, so that
/// the queenlab that started this one finds them too. The rest is random, since a process ID may be reused.
static PREFIX: LazyLock<String> = LazyLock::new(|| {
    format!("{}{:x}-", std::env::var(VARIABLE).unwrap_or_default(), fastrand::u64(..))
});

/// The mark of one child and its descendants.
pub(super) struct Mark(String);

impl Mark {
    /// Gives `command` a new mark, and makes sure that the guard is running.
    pub fn put_on(command: &mut Command) -> Self {
        static CHILDREN: AtomicU64 = AtomicU64::new(0);
        start_guard();
        let mark = format!("{}{}/", *PREFIX, CHILDREN.fetch_add(1, Ordering::Relaxed));
        command.env(VARIABLE, &mark);
        Self(mark)
    }

    /// Kills what the process `child` has left behind. Descendants have higher IDs, so the many older
    /// processes need not be read. If the IDs have just wrapped around, the guard finds the rest in the end.
    pub fn kill_descendants_of(self, child: u32) {
        kill_marked(&self.0, child);
    }
}

/// Starts the guard, unless it is running. It is a shell script and not a copy of this program, whose `main`
/// may be a library user's own.
#[cfg(target_os = "linux")]
fn start_guard() {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Stdio};
    use std::sync::OnceLock;

    /// `read` returns when the pipe closes. A process may start another just before it is killed, so the
    /// search is repeated.
    const SCRIPT: &str = r#"
        read -r nothing
        for search in 1 2 3; do
            files=$(command -p grep -lsF "$1" /proc/[0-9]*/environ)
            [ -n "$files" ] || exit
            for file in $files; do
                id=${file#/proc/}
                kill -KILL "${id%/environ}"
            done
        done"#;
    // Keeping the child keeps its pipe open. Without a shell there is no guard, and all else still works.
    static GUARD: OnceLock<Option<Child>> = OnceLock::new();

    let has_a_guard_above = std::env::var_os(VARIABLE).is_some();
    if has_a_guard_above {
        return;
    }
    GUARD.get_or_init(|| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "queenlab-guard", &format!("{VARIABLE}={}", *PREFIX)]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, the guard survives a signal to the whole group of this process.
        command.process_group(0).spawn().ok()
    });
}

#[cfg(not(target_os = "linux"))]
fn start_guard() {}

/// Kills every process with an ID above `after` whose mark starts with `prefix`.
#[cfg(target_os = "linux")]
fn kill_marked(prefix: &str, after: u32) {
    use rustix::process::{Pid, Signal, kill_process};

    /// A process may start another just before it is killed, so the search is repeated.
    const MAX_SEARCHES: usize = 100;
    let entry = format!("{VARIABLE}={prefix}");
    let is_marked = |id: &u32| {
        let environment = std::fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|own| own.starts_with(entry.as_bytes()))
    };
    for _ in 0..MAX_SEARCHES {
        let marked = super::tree::all_processes().filter(|&id| id > after).filter(is_marked);
        let marked = marked.filter_map(|id| Pid::from_raw(id.cast_signed()));
        if marked.filter(|&id| kill_process(id, Signal::KILL).is_ok()).count() == 0 {
            break;
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn kill_marked(_prefix: &str, _after: u32) {}
