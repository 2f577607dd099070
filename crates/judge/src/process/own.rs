//! Starting another copy of this program.

use std::process::Command;

use queenlab_core::error::{Error, Result};

/// A command that starts this same program with one `argument`.
pub fn own_command(argument: &str) -> Result<Command> {
    let program = std::env::current_exe().map_err(Error::io("find this program's own file"))?;
    // If a rebuild has replaced the executable meanwhile, Linux still has the running one at /proc/self/exe.
    let is_replaced = cfg!(target_os = "linux") && !program.exists();
    let mut command = Command::new(if is_replaced { "/proc/self/exe".into() } else { program });
    command.arg(argument).env("RUST_BACKTRACE", "0");
    Ok(command)
}
