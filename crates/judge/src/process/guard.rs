//! Finding and killing the descendants of a child that have left its process group. That needs Linux.
//!
//! Each child gets a mark, which its own children inherit. When the child has ended, every process with its
//! mark is killed. If queenlab itself gets SIGKILL it cannot do that, so a helper process, the guard, waits
//! on a pipe that closes when queenlab ends, and then does the same.
//!
//! The mark is a number that is stored as the limit on file locks. Linux has long ignored that limit, but
//! still passes it on. A variable of the environment would be lost by a program that starts another with an
//! empty one.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use super::tree;

/// A child's mark is the number of its parent, followed by six digits that count the children.
const CHILDREN: u64 = 1_000_000;
/// The number of a queenlab that no other has started is this plus its process ID, which has seven digits.
const FIRST_NUMBER: u64 = 1_000_000;

/// The number of this process. If another queenlab has started it, that is its own mark, so that the other
/// finds its children too. Starts the guard, unless the other has one.
static OWN_NUMBER: LazyLock<u64> = LazyLock::new(|| {
    let first_generation = FIRST_NUMBER * CHILDREN..10 * FIRST_NUMBER * CHILDREN;
    match getrlimit(Resource::Locks).current {
        Some(mark) if first_generation.contains(&mark) => mark,
        _ => {
            let number = FIRST_NUMBER + u64::from(std::process::id());
            start_guard(number);
            number
        }
    }
});

/// The mark of one child and its descendants.
pub(super) struct Mark(u64);

impl Mark {
    /// Gives `command` a new mark.
    #[allow(unsafe_code, reason = "only `pre_exec` can change the limits of a child")]
    pub fn put_on(command: &mut Command) -> Self {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let mark = *OWN_NUMBER * CHILDREN + STARTED.fetch_add(1, Ordering::Relaxed) % CHILDREN;
        let limit = Rlimit { current: Some(mark), ..getrlimit(Resource::Locks) };
        // SAFETY: the closure makes one system call and allocates nothing, as is required after `fork`.
        unsafe {
            command.pre_exec(move || {
                // If the system refuses, the process group is still killed.
                let _ = setrlimit(Resource::Locks, limit);
                Ok(())
            });
        }
        Self(mark)
    }

    /// Whether the process `id` is the marked child, or descends from it.
    fn is_on(&self, id: u32) -> bool {
        tree::limit_of(id, "Max file locks")
            .is_some_and(|mark| mark == self.0 || mark / CHILDREN == self.0)
    }

    /// Kills what the process `child` has left behind. Descendants have higher IDs, so the many older
    /// processes need not be read. If the IDs have just wrapped around, the guard finds the rest in the end.
    pub fn kill_descendants_of(self, child: u32) {
        /// A process may start another just before it is killed, so the search is repeated.
        const MAX_SEARCHES: usize = 100;
        for _ in 0..MAX_SEARCHES {
            let marked = tree::all_processes().filter(|&id| id > child && self.is_on(id));
            let alive = marked.filter(|&id| !tree::has_ended(id));
            let alive = alive.filter_map(|id| Pid::from_raw(id.cast_signed()));
            if alive.filter(|&id| kill_process(id, Signal::KILL).is_ok()).count() == 0 {
                break;
            }
        }
    }
}

/// Starts the guard for the marks that start with `number`. It is a shell script and not a copy of this
/// program, whose `main` may be a library user's own.
fn start_guard(number: u64) {
    /// `read` returns when the pipe closes. A process may start another just before it is killed, so the
    /// search is repeated.
    const SCRIPT: &str = r#"
        read -r nothing
        for search in 1 2 3; do
            files=$(command -p grep -lsE "^Max file locks +$1([0-9]{6})+ " /proc/[0-9]*/limits)
            [ -n "$files" ] || exit
            for file in $files; do
                id=${file#/proc/}
                kill -KILL "${id%/limits}"
            done
        done"#;
    // Keeping the child keeps its pipe open. Without a shell there is no guard, and all else still works.
    static GUARD: OnceLock<Option<Child>> = OnceLock::new();

    GUARD.get_or_init(|| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "queenlab-guard", &number.to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, the guard survives a signal to the whole group of this process.
        command.process_group(0).spawn().ok()
    });
}
