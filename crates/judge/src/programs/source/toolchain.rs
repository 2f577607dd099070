//! The record of the compiler or interpreter, and of the flags, that a program was built with.

use std::time::Duration;

use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::sys::wording::joined;

use super::language::Language;
use crate::process::{self, Bounds, CommandLine};

const VERSION_TIME: Duration = Duration::from_secs(30);
const VERSION_BYTES: usize = 1 << 16;

/// The compiler or interpreter of a program, and those flags that can change its speed.
#[derive(Clone)]
pub struct Toolchain {
    pub(super) language: Language,
    pub(super) tool: CommandLine,
    pub(super) flags: Vec<String>,
}

impl Toolchain {
    /// Runs the tool to ask for its version, and returns a line such as
    /// `gcc -O2 -std=gnu17; gcc (Debian 12.2.0-14) 12.2.0`.
    pub fn describe(&self) -> Result<String> {
        let question = if self.language == Language::Go { "version" } else { "--version" };
        let command = self.tool.clone().with_arguments([question]).to_command();
        let context = Context::new().with_timeout(VERSION_TIME);
        let finished =
            process::run(command, Vec::new(), Bounds::from_context(&context, VERSION_BYTES))?;
        let said = String::from_utf8_lossy(&finished.stdout) + finished.stderr.as_str();
        let command = joined(self.tool.words().iter().chain(&self.flags), " ");
        Ok(joined([command.as_str()].into_iter().chain(said.trim().lines().next()), "; "))
    }
}
