//! The languages that can be built, and the tools that each needs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use queenlab_core::error::{Error, Result};

use crate::process::CommandLine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Language {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
    Rust,
    Go,
}

impl Language {
    const ALL: [Self; 7] =
        [Self::C, Self::Cpp, Self::Java, Self::Python, Self::JavaScript, Self::Rust, Self::Go];

    pub fn from_path(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "java" => Self::Java,
            "py" | "ipynb" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            _ => return None,
        })
    }

    /// The environment variable that names the language's compiler or interpreter, and the usual commands.
    fn tool_names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::C => ("CC", &["cc", "gcc", "clang"]),
            Self::Cpp => ("CXX", &["c++", "g++", "clang++"]),
            Self::Java => ("JAVAC", &["javac"]),
            // On Windows, python3 is often a stub that only opens the app store.
            Self::Python if cfg!(windows) => ("PYTHON", &["py", "python", "python3"]),
            Self::Python => ("PYTHON", &["python3", "python", "py"]),
            Self::JavaScript => ("NODE", &["node", "nodejs"]),
            Self::Rust => ("RUSTC", &["rustc"]),
            Self::Go => ("GO", &["go"]),
        }
    }

    /// The environment variable with flags for the language's compiler.
    fn flags_variable(self) -> Option<&'static str> {
        match self {
            Self::C => Some("CFLAGS"),
            Self::Cpp => Some("CXXFLAGS"),
            Self::Rust => Some("RUSTFLAGS"),
            _ => None,
        }
    }

    /// The compilers or interpreters to try: the one that its variable names, or those that are installed.
    pub fn tools(self, variables: &Variables) -> Result<Vec<CommandLine>> {
        let (variable, names) = self.tool_names();
        if let Some(command) = variables.get(variable) {
            return Ok(vec![CommandLine::parse(&command)?.anchored()]);
        }
        let find = |name: &&str| CommandLine::new(vec![name.to_string()]).ok();
        let installed: Vec<_> = names.iter().filter_map(find).collect();
        if installed.is_empty() {
            let cause =
                format!("{self} source needs {}, and that is not on the PATH", names.join(" or "));
            return Err(Error::Input(cause));
        }
        Ok(installed)
    }

    /// The name and the text of a program that every working toolchain builds.
    pub fn smallest_program(self) -> (&'static str, &'static str) {
        match self {
            Self::C => ("main.c", "#include <stdio.h>\nint main(void) { return 0; }"),
            Self::Cpp => ("main.cpp", "#include <vector>\nint main() {}"),
            Self::Java => ("Main.java", "class Main { public static void main(String[] a) {} }"),
            Self::Python => ("main.py", "print()"),
            Self::JavaScript => ("main.js", "console.log()"),
            Self::Rust => ("main.rs", "fn main() {}"),
            Self::Go => ("main.go", "package main\nfunc main() {}"),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpp => f.write_str("C++"),
            other => write!(f, "{other:?}"),
        }
    }
}

/// Settings such as `CC=clang` for one program. They take precedence over environment variables.
#[derive(Clone, Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Removes the settings from the start of `words`, where they would stand in a shell command, and returns
    /// them.
    pub fn take_from(words: &mut Vec<String>) -> Self {
        let variables =
            |language: Language| [Some(language.tool_names().0), language.flags_variable()];
        let known: Vec<_> = Language::ALL.into_iter().flat_map(variables).flatten().collect();
        let settings = words.iter().map_while(|word| word.split_once('='));
        let settings = settings.take_while(|(name, _)| known.contains(name));
        let settings: Vec<_> = settings.map(|(name, value)| (name.into(), value.into())).collect();
        words.drain(..settings.len());
        Self(settings.into_iter().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn get(&self, name: &str) -> Option<String> {
        let value = self.0.get(name).cloned().or_else(|| std::env::var(name).ok());
        value.filter(|value| !value.is_empty())
    }

    /// The user's own flags for the compiler of `language`.
    pub(super) fn flags(&self, language: Language) -> Result<Vec<String>> {
        let flags = language.flags_variable().and_then(|name| self.get(name));
        CommandLine::split(&flags.unwrap_or_default())
    }
}
