//! Job objects and resource usage, which the standard library does not reach.
#![allow(unsafe_code, reason = "system calls without a safe wrapper in std")]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use queenlab_core::contract::Usage;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, GetProcessTimes,
    WaitForSingleObject,
};

use super::Reaped;
use super::ending::Ending;

/// The exit codes of a program that the system has ended, as for a bad address.
const CRASHES: std::ops::Range<u32> = 0xc000_0000..0xc100_0000;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library keeps no handle of a child's first thread, so the whole process is resumed.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Makes the child start suspended. It is resumed once it is in its job object, so that it cannot start a
/// process outside the job.
pub(super) fn isolate(command: &mut Command, _max_file_bytes: Option<u64>) {
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
}

/// A child process in a job object. The job contains every process that the child starts, and Windows kills
/// them all when this process ends.
pub(super) struct Watched {
    child: Child,
    /// `None` if the system refused to put the child in a job. Then only the child itself is killed.
    job: Option<OwnedHandle>,
}

impl Watched {
    pub fn new(child: Child) -> Self {
        let job = job_for(&child);
        // SAFETY: the handle is open, since `child` owns it.
        unsafe { NtResumeProcess(child.as_raw_handle()) };
        Self { child, job }
    }

    /// The moment at which the child ended, if that is within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<Instant> {
        // SAFETY: the handle is open, since `child` owns it.
        let outcome =
            unsafe { WaitForSingleObject(self.child.as_raw_handle(), timeout.as_millis() as u32) };
        (outcome != WAIT_TIMEOUT).then(Instant::now)
    }

    pub fn kill_and_reap(mut self) -> io::Result<Reaped> {
        let process = self.child.as_raw_handle();
        let peak_while_alive = peak_memory(process);
        if let Some(job) = &self.job {
            // SAFETY: the handle is open, since `job` owns it.
            unsafe { TerminateJobObject(job.as_raw_handle(), 1) };
        }
        // The child may have ended already, so an error is ignored.
        let _ = self.child.kill();
        let code = self.child.wait()?.code().unwrap_or(-1);
        let peak_memory = peak_memory(process).max(peak_while_alive);
        Ok(Reaped {
            ending: if CRASHES.contains(&code.cast_unsigned()) {
                Ending::Signal(code)
            } else {
                Ending::Exited(code)
            },
            usage: Usage {
                wall_time: Duration::ZERO,
                cpu_time: self.job.as_ref().and_then(cpu_time_of_job).max(cpu_time(process)),
                peak_memory,
                reported_peak_memory: peak_memory,
            },
        })
    }
}

fn job_for(child: &Child) -> Option<OwnedHandle> {
    // SAFETY: both pointers may be null.
    let handle =
        Some(unsafe { CreateJobObjectW(null(), null()) }).filter(|handle| !handle.is_null())?;
    // SAFETY: the handle is new, and nothing else closes it.
    let job = unsafe { OwnedHandle::from_raw_handle(handle) };
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // The second flag keeps a crashed program from waiting for someone to close an error dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: both handles are open, and the pointer and the size are those of `limits`.
    let is_assigned = unsafe {
        SetInformationJobObject(
            handle,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        );
        AssignProcessToJobObject(handle, child.as_raw_handle()) != 0
    };
    is_assigned.then_some(job)
}

fn cpu_time_of_job(job: &OwnedHandle) -> Option<Duration> {
    let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
    let size = size_of_val(&account) as u32;
    // SAFETY: the handle is open, and the call writes only to `account`, whose size it is told.
    let is_known = unsafe {
        QueryInformationJobObject(
            job.as_raw_handle(),
            JobObjectBasicAccountingInformation,
            (&raw mut account).cast(),
            size,
            null_mut(),
        ) != 0
    };
    is_known.then(|| of_ticks((account.TotalUserTime + account.TotalKernelTime).cast_unsigned()))
}

/// `process` must be an open handle.
fn cpu_time(process: HANDLE) -> Option<Duration> {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call writes only to these four locals.
    let is_known =
        unsafe { GetProcessTimes(process, &mut created, &mut ended, &mut kernel, &mut user) != 0 };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    is_known.then(|| of_ticks(ticks(kernel) + ticks(user)))
}

/// `process` must be an open handle.
fn peak_memory(process: HANDLE) -> Option<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the call writes only to `counters`, whose size it is told.
    let is_known = unsafe { K32GetProcessMemoryInfo(process, &mut counters, size) != 0 };
    Some(counters.PeakWorkingSetSize as u64).filter(|&peak| is_known && peak > 0)
}

/// Windows counts time in units of 100 ns.
fn of_ticks(ticks: u64) -> Duration {
    Duration::from_nanos(100 * ticks)
}

fn own_process() -> HANDLE {
    // SAFETY: the call has no arguments, and its handle need not be closed.
    unsafe { GetCurrentProcess() }
}

/// The CPU time that all threads of this process have used. It moves in steps of about 16 ms.
pub fn own_cpu_time() -> Option<Duration> {
    cpu_time(own_process())
}

pub fn own_peak_memory() -> Option<u64> {
    peak_memory(own_process())
}

pub fn terminal_signals() -> Vec<i32> {
    vec![signal_hook::consts::SIGBREAK]
}
