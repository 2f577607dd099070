//! Ctrl-C and other signals to stop: at once for a command with nothing to save, and otherwise by asking.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::sys::process::terminal_signals;

pub(super) const EXIT_CODE: u8 = 130;

struct Flags {
    exit_at_once: Arc<AtomicBool>,
    asked_to_stop: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { exit_at_once: Arc::default(), asked_to_stop: Arc::default() };
    // If a handler cannot be installed, the signal still ends the process.
    for signal in [SIGINT, SIGTERM].into_iter().chain(terminal_signals()) {
        let _ = flag::register_conditional_shutdown(
            signal,
            EXIT_CODE.into(),
            Arc::clone(&flags.exit_at_once),
        );
        let _ = flag::register(signal, Arc::clone(&flags.asked_to_stop));
    }
    flags
});

/// From now on, a signal ends the process at once.
pub(super) fn install() {
    FLAGS.exit_at_once.store(true, Ordering::SeqCst);
}

/// From now on, a signal only sets the returned flag. The caller must watch it.
pub(super) fn defer() -> Arc<AtomicBool> {
    FLAGS.exit_at_once.store(false, Ordering::SeqCst);
    Arc::clone(&FLAGS.asked_to_stop)
}
