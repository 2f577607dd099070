//! A user's program, and the ways to give it a size.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use queenlab_core::board::{Problem, Rules};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::files;

use super::source::{BuildError, Built, Facts, Source, run_in};
use super::{Limits, placeholders};
use crate::process::{self, Bounds, CommandLine, Ending, Finished, Scratch};

/// The placeholder for the size of the board in a program's arguments and in the input lines that the user
/// gives.
const SIZE_PLACEHOLDER: &str = "{n}";

/// An argument with one of these extensions is part of the program, not of its data.
const CODE_EXTENSIONS: [&str; 8] = ["py", "js", "mjs", "sh", "rb", "pl", "jar", "java"];
const MAX_CODE_BYTES: u64 = 256 << 20;
/// A wrapper such as `bwrap` or a shell reports a signal that has killed its program as this plus the signal.
const SIGNAL_BASE: i32 = 128;
const SIGNAL_CODES: Range<i32> = SIGNAL_BASE + 1..SIGNAL_BASE + 32;

/// How a program gets the size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum InputMode {
    /// On standard input
    #[default]
    Stdin,
    /// As an argument: where the command has its placeholder, or else the last
    Argument,
    /// On standard input, with a 0 after it
    UntilZero,
    /// On standard input, after the number of cases
    Cases,
    /// On standard input twice, as the number of queens and as the size
    Twice,
    /// Not at all: it is fixed in the source
    Nothing,
}

impl InputMode {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Stdin => "it reads n from standard input",
            Self::Argument => "it takes n as an argument",
            Self::UntilZero => "it reads n from standard input until a 0",
            Self::Cases => "it reads the number of cases and then n",
            Self::Twice => "it reads n twice",
            Self::Nothing => "it takes no n",
        }
    }
}

/// The command, the standard input and the working folder for one run of a program.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    pub command: CommandLine,
    pub input: String,
    /// The size of the first board that the run is asked to solve.
    pub size: usize,
    /// The scratch folder that the program runs in, if queenlab built it from source.
    pub scratch: Option<Arc<Scratch>>,
}

#[derive(Clone)]
pub struct Program {
    command: CommandLine,
    /// The arguments that the user has given for a source file.
    pub arguments: Vec<String>,
    /// The source and the scratch folder of the build, if queenlab built the program.
    pub built: Option<Built>,
    /// A command that is put in front of the program's own, such as a sandbox.
    pub wrapper: Option<CommandLine>,
    /// The lines of the program's standard input, if the user has given them.
    pub typed: Vec<String>,
    /// Whether a file that a run writes is read in place of its standard output.
    pub answers_in_files: bool,
    /// The rules that the program is meant to keep.
    pub rules: Rules,
}

impl Program {
    pub fn new(command: CommandLine, built: Option<Built>) -> Self {
        let (arguments, wrapper, typed, rules) = Default::default();
        Self { command, arguments, built, wrapper, typed, answers_in_files: false, rules }
    }

    /// The problem that the program must solve if it is given `size`.
    pub fn open_board(&self, size: usize) -> Problem {
        Problem::open_with(size, self.rules)
    }

    pub fn source(&self) -> Option<&Source> {
        self.built.as_ref().map(|built| &*built.source)
    }

    /// The program that is built from the `changed` source and run like this one, if that source builds.
    pub fn rebuilt(&self, changed: &Source, limits: &Limits) -> Result<Option<Self>> {
        match changed.build(self.called_function(), limits) {
            Ok(Self { command, built, .. }) => Ok(Some(Self { command, built, ..self.clone() })),
            Err(BuildError::Rejected(_)) => Ok(None),
            Err(BuildError::Stopped(error)) => Err(error),
        }
    }

    pub fn is_wrapped(&self) -> bool {
        self.wrapper.is_some()
    }

    pub fn has_typed_lines(&self) -> bool {
        !self.typed.is_empty()
    }

    pub fn command(&self) -> CommandLine {
        self.command.clone().with_arguments(&self.arguments)
    }

    /// Whether the command says where the size goes.
    pub fn has_placeholder(&self) -> bool {
        self.command().mentions(SIZE_PLACEHOLDER)
    }

    /// The user's function that is called, if the program is a generated caller around code without a `main`.
    pub fn called_function(&self) -> Option<&str> {
        self.built.as_ref()?.called_function.as_deref()
    }

    /// What the program's source shows. For a program that was given as a command, no facts are known.
    pub fn facts(&self) -> &Facts {
        static UNKNOWN: LazyLock<Facts> = LazyLock::new(Facts::default);
        self.built.as_ref().map_or(&UNKNOWN, |built| &built.facts)
    }

    /// The call for the open boards of `sizes`.
    pub fn call(&self, mode: InputMode, sizes: &[usize]) -> Call {
        let lines = |numbers: &[usize]| -> String {
            numbers.iter().map(|number| format!("{number}\n")).collect()
        };
        let input = match mode {
            _ if self.has_typed_lines() => {
                self.typed.join("\n").replace(SIZE_PLACEHOLDER, &sizes[0].to_string()) + "\n"
            }
            InputMode::Stdin | InputMode::Argument | InputMode::Nothing => lines(sizes),
            InputMode::UntilZero => lines(sizes) + "0\n",
            InputMode::Cases => lines(&[sizes.len()]) + &lines(sizes),
            InputMode::Twice => lines(sizes).repeat(2),
        };
        let mut call = self.call_with(sizes[0], input);
        if mode == InputMode::Argument && !self.has_placeholder() {
            if self.called_function().is_none() {
                call.command = call.command.with_arguments(&self.facts().size_option);
            }
            call.command = call.command.with_arguments(sizes.iter().map(usize::to_string));
        }
        call
    }

    /// The call for a board of `size` that `input` describes.
    pub fn call_with(&self, size: usize, input: String) -> Call {
        let command = self.command().filled_in(SIZE_PLACEHOLDER, &size.to_string());
        let scratch = self.built.as_ref().map(|built| Arc::clone(&built.scratch));
        Call { command, input, size, scratch }
    }

    /// Adapts `call`, which was made for another build of the same source, so that it runs this build.
    pub fn call_like(&self, call: &Call) -> Call {
        let plain = self.call_with(call.size, call.input.clone());
        let added = call.command.words().iter().skip(plain.command.words().len());
        Call { command: plain.command.clone().with_arguments(added), ..plain }
    }

    /// The command of `call`, inside any wrapper.
    pub fn prepare(&self, call: &Call) -> Command {
        let command = match &self.wrapper {
            Some(wrapper) => wrapper.clone().resolved().with_arguments(call.command.words()),
            None => call.command.clone(),
        };
        // A comparison has filled in the seed, threads and timeout already. Otherwise they get their defaults
        // here.
        placeholders::filled_in(&command, &Context::new()).to_command()
    }

    /// Runs `command`, which was prepared for `call`.
    pub fn run(&self, command: Command, call: &Call, bounds: Bounds<'_>) -> Result<Finished> {
        let input = call.input.clone().into();
        let mut sandbox = self.built.as_ref().and_then(|built| built.sandbox.clone());
        if self.is_wrapped() {
            // A sandbox of the user's could not set itself up inside our confinement.
            sandbox = sandbox.map(|sandbox| Arc::new(Arc::unwrap_or_clone(sandbox).unconfined()));
        }
        let mut finished = match &call.scratch {
            Some(scratch) => run_in(scratch, sandbox.as_deref(), command, input, bounds)?,
            None => process::run(command, input, bounds)?,
        };
        if self.is_wrapped() {
            // A wrapper may hide the CPU time of its program.
            finished.time = finished.time.max(finished.usage.wall_time);
            if let Ending::Exited(code) = finished.ending
                && SIGNAL_CODES.contains(&code)
            {
                finished.ending = Ending::Signal(code - SIGNAL_BASE);
            }
        }
        Ok(finished)
    }
}

/// The files of code that `command` passes to an interpreter.
fn scripts_in(command: &CommandLine) -> impl Iterator<Item = &String> {
    command.words()[1..].iter().filter(|word| {
        let extension = Path::new(word).extension().unwrap_or_default();
        CODE_EXTENSIONS.iter().any(|code| extension == *code) && Path::new(word).is_file()
    })
}

/// The word of `command` that names the code which it runs: its script, or else its program.
pub fn main_file(command: &CommandLine) -> &str {
    scripts_in(command).next().unwrap_or(&command.words()[0])
}

/// A digest of the user's own files that `command` runs, so that a rebuilt program counts as a different one.
/// The result is empty for a command that names no such file.
pub fn fingerprint(command: &CommandLine) -> String {
    let program = command.words().first().filter(|word| word.contains(std::path::is_separator));
    let paths = program.into_iter().chain(scripts_in(command)).map(Path::new);
    let contents: Vec<_> =
        paths.filter_map(|path| files::read(path, MAX_CODE_BYTES).ok()).collect();
    if contents.is_empty() { String::new() } else { short_digest(contents) }
}
