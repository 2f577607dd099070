//! A user's program and its arguments. No shell ever sees them.

use std::fmt;
use std::path::Path;
use std::process::Command;

use queenlab_core::error::{Error, Result};

use super::Shell;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    /// Fails if the program cannot be found or is not executable, so that no run starts in vain.
    pub fn new(words: Vec<String>) -> Result<Self> {
        let program = words.first().ok_or_else(|| Error::Input("the command is empty".into()))?;
        if which::which(program).is_err() {
            let hint = if !Path::new(program).is_file() {
                "no such program"
            } else if program.contains(std::path::is_separator) {
                "it is not executable; name its interpreter first, if it has one"
            } else {
                "it is not on the PATH; write ./ before a file in this folder"
            };
            return Err(Error::Input(format!("cannot run {program:?}: {hint}")));
        }
        Ok(Self { words })
    }

    /// Makes a command without checking its program, which is known to exist or is built in a scratch folder.
    pub fn from_parts(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { words: vec![program.into()] }.with_arguments(arguments)
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::new(Self::split(text)?)
    }

    /// Splits `text` into words by a shell's rules of quoting, and expands nothing.
    pub fn split(text: &str) -> Result<Vec<String>> {
        Shell::NATIVE
            .split(text)
            .map_err(|cause| Error::Input(format!("cannot read the command {text:?}: {cause}")))
    }

    pub fn with_arguments(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.words.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// The same command, to be run from any folder: the words that name files become absolute.
    pub fn anchored(mut self) -> Self {
        for word in &mut self.words {
            let is_a_path = word.contains(['.', '/', '\\']) && Path::new(word).is_file();
            if is_a_path && let Ok(path) = std::path::absolute(&word) {
                *word = path.to_string_lossy().into_owned();
            }
        }
        self
    }

    /// The same command with the whole path of its program, to be run with another `PATH`.
    pub fn resolved(mut self) -> Self {
        if let Ok(path) = which::which(&self.words[0]) {
            self.words[0] = path.to_string_lossy().into_owned();
        }
        self
    }

    /// The program, and then its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words[1..].iter().any(|word| word.contains(placeholder))
    }

    /// The command, with `placeholder` in its arguments replaced by `value`.
    pub fn filled_in(&self, placeholder: &str, value: &str) -> Self {
        let arguments = self.words[1..].iter().map(|word| word.replace(placeholder, value));
        Self { words: std::iter::once(self.words[0].clone()).chain(arguments).collect() }
    }

    pub fn to_command(&self) -> Command {
        // On Windows the standard library finds a program by its name only if that ends in .exe.
        let found = if cfg!(windows) { which::which(&self.words[0]).ok() } else { None };
        let mut command = Command::new(found.unwrap_or_else(|| self.words[0].clone().into()));
        command.args(&self.words[1..]);
        command
    }
}

/// Shows the command with quotes where needed, so that it can be pasted into a shell.
impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Shell::NATIVE.join(&self.words))
    }
}
