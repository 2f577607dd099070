//! A user's program, and the ways to give it a size.

use std::path::Path;
use std::process::Command;

use super::Feed;
use super::source::Built;
use crate::sys::digest::sha256_hex;
use crate::sys::files;
use crate::sys::process::CommandLine;

/// In a program's arguments and typed lines, the size of the board.
const SIZE_PLACEHOLDER: &str = "{n}";

/// An argument with one of these endings is part of the program, not of its data.
const CODE_EXTENSIONS: [&str; 8] = ["py", "js", "mjs", "sh", "rb", "pl", "jar", "java"];
const MAX_CODE_BYTES: u64 = 256 << 20;

/// What one run is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub command: CommandLine,
    pub input: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    command: CommandLine,
    /// What it was built from, if it was built here.
    pub built: Option<Built>,
    /// A command that is put in front of it, such as a sandbox.
    wrapper: Option<CommandLine>,
    /// The lines of its standard input, if the user has given them.
    typed: Vec<String>,
}

impl Program {
    pub fn new(command: CommandLine) -> Self {
        Self { command, built: None, wrapper: None, typed: Vec::new() }
    }

    pub(super) fn of_build(command: CommandLine, built: Built) -> Self {
        Self { built: Some(built), ..Self::new(command) }
    }

    pub fn with_arguments(self, arguments: &[String]) -> Self {
        Self { command: self.command.with_arguments(arguments), ..self }
    }

    pub fn wrapped_in(self, wrapper: Option<CommandLine>) -> Self {
        Self { wrapper, ..self }
    }

    pub fn with_typed_lines(self, lines: &[String]) -> Self {
        Self { typed: lines.to_vec(), ..self }
    }

    pub fn is_wrapped(&self) -> bool {
        self.wrapper.is_some()
    }

    /// Whether the command says where the size goes.
    pub fn has_placeholder(&self) -> bool {
        self.command.mentions(SIZE_PLACEHOLDER)
    }

    /// The function that a generated caller calls, if the program is one.
    pub fn called_function(&self) -> Option<&str> {
        self.built.as_ref()?.called_function.as_deref()
    }

    /// Whether its source shows no way to read a size.
    pub(super) fn reads_nothing(&self) -> bool {
        self.built.as_ref().is_some_and(|built| built.reads_nothing)
    }

    /// Whether its source takes random numbers from the clock's seconds, as `srand(time(0))` does.
    pub(super) fn is_seeded_by_the_second(&self) -> bool {
        self.built.as_ref().is_some_and(|built| built.is_seeded_by_the_second)
    }

    /// The call for the open boards of `sizes`.
    pub fn call(&self, feed: Feed, sizes: &[usize]) -> Call {
        let lines = |numbers: &[usize]| -> String {
            numbers.iter().map(|number| format!("{number}\n")).collect()
        };
        let input = match feed {
            _ if !self.typed.is_empty() => {
                self.typed.join("\n").replace(SIZE_PLACEHOLDER, &sizes[0].to_string()) + "\n"
            }
            Feed::Stdin | Feed::Argument | Feed::Nothing => lines(sizes),
            Feed::UntilZero => lines(sizes) + "0\n",
            Feed::Cases => lines(&[sizes.len()]) + &lines(sizes),
            Feed::Twice => lines(sizes).repeat(2),
        };
        let mut call = self.call_with(sizes[0], input);
        if feed == Feed::Argument && !self.has_placeholder() {
            call.command = call.command.with_arguments(sizes.iter().map(usize::to_string));
        }
        call
    }

    /// The call for a board of `size` that `input` describes.
    pub fn call_with(&self, size: usize, input: String) -> Call {
        Call { command: self.command.filled_in(SIZE_PLACEHOLDER, &size.to_string()), input }
    }

    /// The command of `call`, inside any wrapper.
    pub fn wrapped(&self, call: &Call) -> CommandLine {
        match &self.wrapper {
            Some(wrapper) => wrapper.clone().with_arguments(call.command.words()),
            None => call.command.clone(),
        }
    }

    /// Makes `command` run in the folder that the program was built in, if there is one.
    pub fn move_to_its_folder(&self, command: &mut Command) {
        if let Some(built) = &self.built {
            command.current_dir(built.folder()).env("TMPDIR", built.folder());
            // Matplotlib would otherwise show its plots, and wait until someone closes them.
            command.env("MPLBACKEND", "Agg");
        }
    }

    pub(super) fn prepare(&self, call: &Call) -> Command {
        let mut command = self.wrapped(call).to_command();
        self.move_to_its_folder(&mut command);
        command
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
