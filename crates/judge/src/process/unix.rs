//! Process groups and resource usage, which the standard library does not reach.
#![allow(unsafe_code, reason = "system calls without a safe wrapper")]

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use queenlab_core::contract::Usage;
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use rustix::time::{ClockId, clock_gettime};

use super::ending::Ending;
use super::{Reaped, tree};

/// A child gets this long to pass a signal on to its own children.
const TIME_TO_PASS_ON: Duration = Duration::from_millis(100);

/// Gives the child a process group of its own, which can be killed as a whole.
pub(super) fn isolate(command: &mut Command, max_file_bytes: Option<u64>) {
    command.process_group(0);
    let limit = |bytes| Rlimit { current: Some(bytes), maximum: Some(bytes) };
    let restrict = move || {
        // The system refuses a limit only if a lower one is set already.
        if let Some(bytes) = max_file_bytes {
            let _ = process::setrlimit(Resource::Fsize, limit(bytes));
            let _ = process::setrlimit(Resource::Core, limit(0));
        }
        // If this process is killed outright it cannot clean up, so the kernel is asked to.
        #[cfg(target_os = "linux")]
        let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
        Ok(())
    };
    // SAFETY: the closure makes system calls and allocates nothing, as is required after `fork`.
    unsafe { command.pre_exec(restrict) };
}

/// A running child process. After it ends it stays a zombie until `kill_and_reap`, so that the system cannot
/// give its ID to another process group, which would then be killed by mistake.
pub(super) struct Watched {
    child: Child,
    ended: mpsc::Receiver<Instant>,
    has_ended: bool,
}

impl Watched {
    pub fn new(child: Child) -> Self {
        let id = Pid::from_child(&child);
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || {
            let without_reaping = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = retry_on_intr(|| process::waitid(WaitId::Pid(id), without_reaping));
            sender.send(Instant::now())
        });
        Self { child, ended, has_ended: false }
    }

    /// The moment at which the child ended, if that is within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<Instant> {
        let end = self.ended.recv_timeout(timeout).ok();
        self.has_ended |= end.is_some();
        end
    }

    pub fn kill_and_reap(self) -> io::Result<Reaped> {
        let (id, pid) = (self.child.id(), Pid::from_child(&self.child));
        let peak_while_alive = peak_memory_of(id);
        // Descendants outside the process group can be found only while their parents live, so list them
        // before killing.
        let members = if self.has_ended { [id].into() } else { tree::members_of(id) };
        // The child cannot wait for descendants that are killed with it, so its resource usage lacks their
        // CPU time.
        let others = members.iter().copied().filter(|&member| member != id);
        let cpu_time_of_others: Duration = others.filter_map(tree::cpu_time_of).sum();
        // Each of these calls fails if its process has just ended, which is no error.
        if !self.has_ended && !cfg!(target_os = "linux") {
            // Without /proc, only the child knows whom it has started in another group. MiniZinc
            // passes SIGTERM on to its solver, and cannot do that for SIGKILL.
            let _ = process::kill_process(pid, Signal::TERM);
            let _ = self.ended.recv_timeout(TIME_TO_PASS_ON);
        }
        let _ = process::kill_process_group(pid, Signal::KILL);
        for member in members.into_iter().filter_map(|id| Pid::from_raw(id.cast_signed())) {
            let _ = process::kill_process(member, Signal::KILL);
        }
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`.
        let mut usage = unsafe { mem::zeroed::<libc::rusage>() };
        // SAFETY: `wait4` writes only to these two locals.
        while unsafe { libc::wait4(id.cast_signed(), &mut status, 0, &mut usage) } == -1 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }

        let status = ExitStatus::from_raw(status);
        // The peak memory that is reported for a child starts at its parent's size, so only a larger value is
        // the child's own.
        let reported =
            usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let own_peak = Some(reported).filter(|&peak| peak > own_peak_memory().unwrap_or(0));
        let cpu_time = duration(usage.ru_utime) + duration(usage.ru_stime) + cpu_time_of_others;
        let signal = Ending::Signal(status.signal().unwrap_or(0));
        Ok(Reaped {
            ending: status.code().map_or(signal, Ending::Exited),
            usage: Usage {
                wall_time: Duration::ZERO,
                cpu_time: Some(cpu_time),
                peak_memory: peak_while_alive.or(own_peak),
                reported_peak_memory: Some(reported),
            },
        })
    }
}

/// The CPU time that all threads of this process have used.
pub fn own_cpu_time() -> Option<Duration> {
    clock_gettime(ClockId::ProcessCPUTime).try_into().ok()
}

/// The peak memory of this process, which is known only on Linux. On other systems, the parent process learns
/// it when this process has ended.
pub fn own_peak_memory() -> Option<u64> {
    peak_memory_of(std::process::id())
}

/// The signals that a terminal sends to end this process: SIGHUP and SIGQUIT, except one that the process was
/// started to ignore, as by `nohup`.
pub fn terminal_signals() -> Vec<i32> {
    let is_heeded = |&signal: &i32| {
        // SAFETY: zeros are a valid `sigaction`.
        let mut action = unsafe { mem::zeroed::<libc::sigaction>() };
        // SAFETY: without a new action, the call only writes the current one to that local.
        unsafe { libc::sigaction(signal, std::ptr::null(), &mut action) };
        action.sa_sigaction != libc::SIG_IGN
    };
    [libc::SIGHUP, libc::SIGQUIT].into_iter().filter(is_heeded).collect()
}

/// The most memory that the running process `id` has held since it started its program.
fn peak_memory_of(id: u32) -> Option<u64> {
    tree::memory_figure_of(id, "VmHWM")
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
