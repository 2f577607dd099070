//! Process groups and resource usage, which the standard library does not reach.
#![allow(unsafe_code, reason = "system calls without a safe wrapper in std")]

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use queenlab_core::contract::Usage;

use super::ending::Ending;
use super::{Reaped, tree};

/// A child gets this long to pass a signal on to its own children.
const TIME_TO_PASS_ON: Duration = Duration::from_millis(100);

/// Gives the child a process group of its own, which can be killed as a whole.
pub(super) fn isolate(command: &mut Command, max_file_bytes: Option<u64>) {
    command.process_group(0);
    if let Some(bytes) = max_file_bytes {
        let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
        // SAFETY: the closure makes two system calls on its own locals and allocates nothing, as is
        // required after `fork`.
        unsafe {
            command.pre_exec(move || {
                libc::setrlimit(libc::RLIMIT_FSIZE, &limit(bytes as libc::rlim_t));
                libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
                Ok(())
            });
        }
    }
    // If this process is killed outright it cannot clean up, so the kernel is asked to.
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call and allocates nothing, as is required after `fork`.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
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
        let id = child.id();
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || {
            // SAFETY: zeros are a valid `siginfo_t`, and `waitid` writes only to that local.
            let _ = retry(|| unsafe {
                libc::waitid(
                    libc::P_PID,
                    id as libc::id_t,
                    &mut mem::zeroed(),
                    libc::WEXITED | libc::WNOWAIT,
                )
            });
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
        let peak_while_alive = peak_memory_of(self.child.id());
        let id = self.child.id() as libc::pid_t;
        // Descendants outside the process group can be found only while their parents live, so list them
        // before killing.
        let members = (!self.has_ended).then(|| tree::members_of(self.child.id()));
        // The child cannot wait for descendants that are killed with it, so its resource usage lacks their
        // CPU time.
        let others = members.iter().flatten().filter(|&&member| member != self.child.id());
        let cpu_time_of_others: Duration = others.copied().filter_map(tree::cpu_time_of).sum();
        if !self.has_ended && !cfg!(target_os = "linux") {
            // Without /proc, only the child knows whom it has started in another group. MiniZinc
            // passes SIGTERM on to its solver, and cannot do that for SIGKILL.
            // SAFETY: `kill` takes no pointer, and the child has not been reaped.
            unsafe { libc::kill(id, libc::SIGTERM) };
            let _ = self.ended.recv_timeout(TIME_TO_PASS_ON);
        }
        for target in
            [-id, id].into_iter().chain(members.into_iter().flatten().map(u32::cast_signed))
        {
            // SAFETY: `kill` takes no pointer. The group is our child's, as it has not been reaped.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`.
        let mut usage = unsafe { mem::zeroed::<libc::rusage>() };
        // SAFETY: `wait4` writes only to these two locals.
        retry(|| unsafe { libc::wait4(id, &mut status, 0, &mut usage) })?;

        let status = ExitStatus::from_raw(status);
        // The peak memory that is reported for a child starts at its parent's size, so only a larger value is
        // the child's own.
        let reported =
            usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let own_peak = Some(reported).filter(|&peak| peak > own_peak_memory().unwrap_or(0));
        Ok(Reaped {
            ending: status
                .code()
                .map_or(Ending::Signal(status.signal().unwrap_or(0)), Ending::Exited),
            usage: Usage {
                wall_time: Duration::ZERO,
                cpu_time: Some(
                    duration(usage.ru_utime) + duration(usage.ru_stime) + cpu_time_of_others,
                ),
                peak_memory: peak_while_alive.or(own_peak),
                reported_peak_memory: Some(reported),
            },
        })
    }
}

/// The CPU time that all threads of this process have used.
pub fn own_cpu_time() -> Option<Duration> {
    // SAFETY: zeros are a valid `timespec`.
    let mut time = unsafe { mem::zeroed::<libc::timespec>() };
    // SAFETY: `clock_gettime` writes only to that local.
    let result = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    (result == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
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

/// Repeats a system call that a signal interrupted.
fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
