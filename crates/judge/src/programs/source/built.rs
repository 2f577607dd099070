//! What a build leaves: a scratch folder with a program, or the reason why there is none.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::language::Language;
use super::{Facts, Source};
use crate::process::{self, Bounds, CommandLine, Finished, Sandbox, Scratch};

const VERSION_TIME: Duration = Duration::from_secs(30);
const VERSION_BYTES: usize = 1 << 16;

/// Why a source file cannot be built.
pub struct Rejection {
    /// The reason, in one line.
    pub cause: String,
    /// What the compiler printed. It is empty if no compiler was started.
    pub tool_output: String,
}

impl Rejection {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.cause.as_str()).chain(self.tool_output.lines())
    }
}

impl BuildError {
    /// A rejection that needed no compiler.
    pub fn rejected(cause: impl Into<String>) -> Self {
        Self::Rejected(Rejection { cause: cause.into(), tool_output: String::new() })
    }
}

/// Why a build produced no program.
pub enum BuildError {
    /// The source is at fault.
    Rejected(Rejection),
    /// A tool is missing or broken, or the user has interrupted.
    Stopped(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// A finished build: its scratch folder and what is known about its source. The folder is removed when the
/// last clone of this value is dropped.
#[derive(Clone)]
pub struct Built {
    pub scratch: Arc<Scratch>,
    /// The sandbox of a hand-in, with its toolchain.
    pub sandbox: Option<Arc<Sandbox>>,
    pub source: Arc<Source>,
    pub called_function: Option<String>,
    pub facts: Facts,
    pub toolchain: Toolchain,
    /// Remarks on the build for the program's author.
    pub notes: Vec<&'static str>,
}

/// Runs `command` in `scratch`, and in the `sandbox` if there is one.
pub(crate) fn run_in(
    scratch: &Scratch,
    sandbox: Option<&Sandbox>,
    mut command: Command,
    input: Vec<u8>,
    bounds: Bounds<'_>,
) -> Result<Finished> {
    // Matplotlib would otherwise show its plots, and wait until someone closes them.
    command.env("MPLBACKEND", "Agg");
    if let Some(sandbox) = sandbox {
        return sandbox.run(command, scratch, input, bounds);
    }
    command.current_dir(scratch.work()).env("TMPDIR", scratch.made_home()?);
    process::run(command, input, bounds)
}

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
        let command = joined(self.tool.words().iter().chain(&self.flags), " ");
        Ok(joined([command].into_iter().chain(self.version_line()?), "; "))
    }

    /// The first line that the tool prints when it is asked for its version.
    pub(super) fn version_line(&self) -> Result<Option<String>> {
        let flag = if self.language == Language::Go { "version" } else { "--version" };
        Ok(ask(&self.tool, &[flag])?.trim().lines().next().map(Into::into))
    }
}

/// All that `tool` prints when it is run with these `arguments`, which ask about the tool itself.
pub(super) fn ask(tool: &CommandLine, arguments: &[&str]) -> Result<String> {
    let mut command = tool.clone().with_arguments(arguments.iter().copied()).to_command();
    // The current folder may hold students' files, which Python would import in place of its own.
    let empty = Scratch::new()?;
    command.current_dir(empty.path());
    let context = Context::new().with_timeout(VERSION_TIME);
    let finished =
        process::run(command, Vec::new(), Bounds::from_context(&context, VERSION_BYTES))?;
    Ok(format!("{}{}", String::from_utf8_lossy(&finished.stdout), finished.stderr))
}
