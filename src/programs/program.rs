//! A user's program, and one run of it.

use std::path::Path;

use crate::error::Result;
use crate::sys::digest::sha256_hex;
use crate::sys::files;
use crate::sys::process::{self, Bounds, CommandLine, Finished};

/// In a program's arguments, the size of the board.
pub(crate) const SIZE_PLACEHOLDER: &str = "{n}";

/// An argument with one of these endings is part of the program, not of its data.
const CODE_EXTENSIONS: [&str; 8] = ["py", "js", "mjs", "sh", "rb", "pl", "jar", "java"];
const MAX_CODE_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    command: CommandLine,
}

impl Program {
    pub fn new(command: CommandLine) -> Self {
        Self { command }
    }

    pub fn command(&self) -> &CommandLine {
        &self.command
    }

    /// Whether the program takes its one size as an argument.
    pub fn takes_argument(&self) -> bool {
        self.command.mentions(SIZE_PLACEHOLDER)
    }

    pub fn command_for(&self, size: usize) -> CommandLine {
        self.command.filled_in(SIZE_PLACEHOLDER, &size.to_string())
    }

    /// Runs the program on a board of `size`, with `input` on standard input.
    pub fn run(&self, size: usize, input: String, bounds: Bounds<'_>) -> Result<Finished> {
        process::run(self.command_for(size).to_command(), input.into(), bounds)
    }
}

/// A digest of the user's own files that `command` runs, so that a rebuilt program is a new one.
/// It is empty for a command that names none.
pub(crate) fn fingerprint(command: &CommandLine) -> String {
    let words = command.words();
    let program = words.first().filter(|word| word.contains(std::path::is_separator));
    let scripts = words[1..].iter().filter(|word| {
        Path::new(word)
            .extension()
            .is_some_and(|ending| CODE_EXTENSIONS.iter().any(|code| ending == *code))
    });
    let paths = program.into_iter().chain(scripts).map(Path::new).filter(|path| path.is_file());
    let contents: Vec<_> =
        paths.filter_map(|path| files::read(path, MAX_CODE_BYTES).ok()).collect();
    if contents.is_empty() { String::new() } else { format!("sha256:{:.12}", sha256_hex(contents)) }
}
