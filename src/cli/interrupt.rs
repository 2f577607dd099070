//! Handling Ctrl-C and other termination signals. A command with nothing to save exits at once. Any other
//! command is asked to stop through a flag, so that it can clean up first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use queenlab_judge::process::terminal_signals;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub(super) const EXIT_CODE: u8 = 130;
/// How long after a signal `defer_briefly` ends the process. It is long enough to kill all child processes
/// and remove their scratch folders.
const GRACE: Duration = Duration::from_millis(400);

struct Flags {
    exit_at_once: Arc<AtomicBool>,
    asked_to_stop: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { exit_at_once: Arc::default(), asked_to_stop: Arc::default() };
    // If a handler cannot be installed, the signal still ends the process.
    for signal in [SIGINT, SIGTERM].into_iter().chain(terminal_signals()) {
        let condition = Arc::clone(&flags.exit_at_once);
        let _ = flag::register_conditional_shutdown(signal, EXIT_CODE.into(), condition);
        let _ = flag::register(signal, Arc::clone(&flags.asked_to_stop));
    }
    // A write beyond the file size limit (`ulimit -f`) raises SIGXFSZ, which would kill the process. With a
    // handler installed, the write fails with an error instead.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    flags
});

/// From now on, a signal ends the process at once.
pub(super) fn exit_at_once() {
    FLAGS.exit_at_once.store(true, Ordering::SeqCst);
}

/// From now on, a signal only sets the returned flag. The caller must watch it.
pub(super) fn defer() -> Arc<AtomicBool> {
    FLAGS.exit_at_once.store(false, Ordering::SeqCst);
    Arc::clone(&FLAGS.asked_to_stop)
}

/// As [`defer`], for a command that has nothing to save and only children to kill. The process ends
/// shortly after a signal even if the caller is busy, as it may be with reading a huge output.
pub(super) fn defer_briefly() -> Arc<AtomicBool> {
    thread::spawn(|| {
        while !FLAGS.asked_to_stop.load(Ordering::SeqCst) {
            thread::sleep(GRACE / 10);
        }
        thread::sleep(GRACE);
        std::process::exit(EXIT_CODE.into());
    });
    defer()
}
