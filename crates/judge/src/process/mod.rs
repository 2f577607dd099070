//! Running a program that may misbehave: with a deadline, bounded output, and nothing left behind.

mod command_line;
#[cfg(target_os = "linux")]
mod confinement;
mod ending;
#[cfg(target_os = "linux")]
mod guard;
mod limits;
mod own;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod sandbox;
mod scratch;
mod shell;
mod tree;

use std::io::{ErrorKind, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

pub use command_line::CommandLine;
pub use ending::Ending;
pub use limits::{Clock, can_limit_memory};
pub use own::own_command;
pub use platform::{own_cpu_time, own_peak_memory, terminal_signals};
use queenlab_core::contract::{Context, Usage};
use queenlab_core::error::{Error, Result};
pub use sandbox::{Sandbox, can_confine};
pub use scratch::Scratch;
pub use shell::Shell;

/// The bytes that are kept of the start and of the end of standard error. Both are needed, because Java names
/// an exception before its stack trace, and Python after.
const STDERR_HEAD: usize = 2048;
const STDERR_TAIL: usize = 2048;
const PIPE_BUFFER: usize = 1 << 16;
/// How often a running child's deadline, output and cancellation are looked at.
const POLL: Duration = Duration::from_millis(10);
/// How long a pipe may stay open after the child's group is dead. Only a process that has
/// escaped both the group and its mark can still hold the pipe open.
const DRAIN: Duration = Duration::from_secs(1);

pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Standard error, without its middle if it is long.
    pub stderr: String,
    pub usage: Usage,
    /// The time that counts against the limit, by the clock of the [`Bounds`].
    pub time: Duration,
}

impl Finished {
    /// How the process ended, followed by its last lines of standard error, all on one line.
    pub fn error_summary(&self) -> String {
        const LINES: usize = 3;
        let lines = self.stderr.lines().map(str::trim);
        // Skip Rust's advice on backtraces, and the stack frames of Java and JavaScript.
        let is_noise =
            |line: &&str| line.is_empty() || line.starts_with("note: ") || line.starts_with("at ");
        let lines: Vec<_> = lines.filter(|line| !is_noise(line)).collect();
        match &lines[lines.len().saturating_sub(LINES)..] {
            [] => self.ending.to_string(),
            last => format!("{}: {}", self.ending, last.join(" ")),
        }
    }
}

/// The limits within which a process runs.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub timeout: Duration,
    pub clock: Clock,
    pub output_bytes: usize,
    /// The limit on memory. Setting it also turns on the limits on the number of processes and on the size of
    /// a file.
    pub memory_bytes: Option<u64>,
    pub cancel: &'a AtomicBool,
}

impl<'a> Bounds<'a> {
    /// The limits that `context` sets for a program that starts now and may print up to `output_bytes`.
    pub fn from_context(context: &'a Context, output_bytes: usize) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            timeout: context.program_timeout().unwrap_or(Duration::MAX),
            clock: Clock::Wall,
            output_bytes,
            memory_bytes: context.program_memory(),
            cancel: context.cancel_flag().unwrap_or(&NEVER),
        }
    }
}

/// What the system says about a child that has ended.
struct Reaped {
    ending: Ending,
    /// The resources that the child used. The wall time is left at zero, and `run` fills it in.
    usage: Usage,
}

/// Runs `command` on `input`. When it returns, the program and whatever it has started are gone. Every
/// process of queenlab is started here.
pub fn run(mut command: Command, input: Vec<u8>, bounds: Bounds<'_>) -> Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    platform::isolate(&mut command, bounds.memory_bytes.map(|_| limits::MAX_FILE_BYTES));
    #[cfg(target_os = "linux")]
    let mark = guard::Mark::put_on(&mut command);
    let start = Instant::now();
    let mut child = command.spawn().map_err(|cause| {
        let action = format!("run {:?}", command.get_program());
        // The system may have no room for another process, which is no fault of the command.
        match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::OutOfMemory => Error::io(action)(cause),
            _ => Error::Input(format!("cannot {action}: {cause}")),
        }
    })?;

    // These threads are never joined, since a process that escaped the group could block them.
    if let Some(mut stdin) = child.stdin.take() {
        // A program need not read its input, so a broken pipe is no error.
        thread::spawn(move || stdin.write_all(&input));
    }
    let output_bytes = bounds.output_bytes;
    let stdout = Capture::start(child.stdout.take(), move |kept| kept.len() <= output_bytes);
    let stderr = Capture::start(child.stderr.take(), |kept| {
        if kept.len() > STDERR_HEAD + STDERR_TAIL {
            kept.drain(STDERR_HEAD..kept.len() - STDERR_TAIL);
        }
        true
    });

    let group = child.id();
    let mut watched = platform::Watched::new(child);
    let mut monitor = limits::Monitor::new(group, bounds, start);
    let mut forced = None;
    let end = loop {
        if let Some(end) = watched.wait(POLL) {
            break end;
        }
        forced = monitor.excess();
        if forced.is_some()
            || stdout.len() > bounds.output_bytes
            || bounds.cancel.load(Ordering::Relaxed)
        {
            break Instant::now();
        }
    };
    let reaped = watched.kill_and_reap();
    #[cfg(target_os = "linux")]
    mark.kill_descendants_of(group);
    let reaped = reaped.map_err(Error::io("wait for a child process"))?;
    if bounds.cancel.load(Ordering::Relaxed) {
        return Err(Error::Cancelled);
    }
    let deadline = Instant::now() + DRAIN;
    let stdout = stdout.finish(deadline);
    let stderr = stderr.finish(deadline);
    let peak_memory = reaped.usage.peak_memory.max(monitor.held_memory);
    let usage = Usage { wall_time: end - start, peak_memory, ..reaped.usage };
    let time = monitor.time(&usage);
    let ending = match forced {
        _ if stdout.len() > bounds.output_bytes => Ending::Flooded,
        Some(ending) => ending,
        // CPU time is looked at only now and then, and must not depend on when that was.
        None if bounds.clock == Clock::Cpu && time >= bounds.timeout => Ending::TimedOut,
        None => reaped.ending,
    };
    let stderr = String::from_utf8_lossy(&stderr).trim().into();
    Ok(Finished { ending, stdout, stderr, usage, time })
}

/// What a thread has read from a pipe so far.
struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the thread ends.
    done: mpsc::Receiver<()>,
}

impl Capture {
    /// Starts a thread that reads `pipe`. After each read, `trim` may shorten what is kept, and returns
    /// whether to read on.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        trim: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
    ) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let (alive, done) = mpsc::channel();
        let shared = Arc::clone(&kept);
        thread::spawn(move || {
            let _alive = alive;
            let mut buffer = vec![0; PIPE_BUFFER];
            let Some(mut pipe) = pipe else { return };
            while let Ok(read @ 1..) = pipe.read(&mut buffer) {
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend_from_slice(&buffer[..read]);
                if !trim(&mut kept) {
                    break;
                }
            }
        });
        Self { kept, done }
    }

    fn len(&self) -> usize {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    fn finish(self, deadline: Instant) -> Vec<u8> {
        let _ = self.done.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        std::mem::take(&mut self.kept.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
