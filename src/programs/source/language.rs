//! The languages that can be built, and the tools that each needs.

use std::fmt;
use std::path::Path;

use crate::error::{Error, Result};
use crate::sys::process::CommandLine;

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
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "java" => Self::Java,
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            _ => return None,
        })
    }

    /// The compiler or interpreter: the one that its variable names, or the first that is installed.
    pub fn tool(self) -> Result<CommandLine> {
        let (variable, names): (_, &[&str]) = match self {
            Self::C => ("CC", &["cc", "gcc", "clang"]),
            Self::Cpp => ("CXX", &["c++", "g++", "clang++"]),
            Self::Java => ("JAVAC", &["javac"]),
            // On Windows, python3 is often a stub that only opens the app store.
            Self::Python if cfg!(windows) => ("PYTHON", &["py", "python", "python3"]),
            Self::Python => ("PYTHON", &["python3", "python", "py"]),
            Self::JavaScript => ("NODE", &["node", "nodejs"]),
            Self::Rust => ("RUSTC", &["rustc"]),
            Self::Go => ("GO", &["go"]),
        };
        match std::env::var(variable) {
            Ok(command) if !command.is_empty() => {
                CommandLine::parse(&command).map(CommandLine::anchored)
            }
            _ => self.installed(names),
        }
    }

    pub fn installed(self, names: &[&str]) -> Result<CommandLine> {
        let found = names.iter().find_map(|name| CommandLine::new(vec![name.to_string()]).ok());
        found.ok_or_else(|| {
            Error::Input(format!(
                "{self} source needs {}, and that is not on the PATH",
                names.join(" or ")
            ))
        })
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
