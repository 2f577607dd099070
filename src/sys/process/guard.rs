//! The guard: a helper process that kills whatever queenlab has left running, even if queenlab gets SIGKILL.
//!
//! In that case the kernel kills only our own children, and not the processes that they have started. So each
//! child gets a mark in its environment, which its children inherit. The guard waits on a pipe that closes
//! when this process ends, and then kills every process with the mark. That needs Linux's /proc.

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use super::own::own_command;
use crate::error::{Error, Result};

pub(crate) const ARGUMENT: &str = "--internal-guard";
const VARIABLE: &str = "QUEENLAB_STARTED_BY";

/// The value that marks the descendants of this process. It has a random part, because a process ID alone may
/// be reused later, or be in use in another container.
static MARK: LazyLock<String> =
    LazyLock::new(|| format!("{}-{:x}", std::process::id(), fastrand::u64(..)));

pub(super) fn mark(command: &mut Command) {
    command.env(VARIABLE, &*MARK);
}

/// The running guard process. Dropping this value kills whatever this process has started and left running.
pub(crate) struct Guard(Child);

impl Guard {
    pub fn start() -> Result<Self> {
        let mut command = own_command(ARGUMENT)?;
        command.arg(&*MARK).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // The guard gets its own process group, so that it survives a signal to the whole group of this
        // process.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Self).map_err(Error::io("start the process that cleans up"))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` first closes the guard's standard input, which tells the guard to clean up and exit.
        let _ = self.0.wait();
    }
}

/// The main function of the guard process. It waits until its standard input closes, and then kills every
/// process with the mark.
pub(crate) fn serve() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    #[cfg(target_os = "linux")]
    if let Some(mark) = std::env::args().nth(2) {
        kill_all_with(format!("{VARIABLE}={mark}").as_bytes());
    }
}

#[cfg(target_os = "linux")]
fn kill_all_with(entry: &[u8]) {
    use rustix::process::{Pid, Signal, kill_process};

    /// A process may start another just before it is killed, so the search is repeated.
    const MAX_SEARCHES: usize = 100;
    let is_marked = |id: &u32| {
        let environment = std::fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|own| own == entry)
    };
    for _ in 0..MAX_SEARCHES {
        let marked = super::tree::all_processes().filter(is_marked);
        let marked = marked.filter_map(|id| Pid::from_raw(id.cast_signed()));
        if marked.filter(|&id| kill_process(id, Signal::KILL).is_ok()).count() == 0 {
            break;
        }
    }
}
