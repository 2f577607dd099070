//! Choosing where a source starts, and making a program of it in a scratch folder.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use super::compilers::Builder;
use super::language::Language;
use super::{Source, SourceFile, facts};
use crate::error::{Error, Result};
use crate::programs::Program;
use crate::sys::process::Bounds;
use crate::sys::wording::joined;

/// Why there is no program.
pub(crate) enum BuildError {
    /// The source is at fault. This is what the compiler said.
    Rejected(String),
    /// A tool is missing, or the user has interrupted.
    Stopped(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// A built program's folder, which is removed with the last of these, and what its source showed.
#[derive(Clone, Debug)]
pub(crate) struct Built {
    scratch: Arc<TempDir>,
    pub called_function: Option<String>,
    pub fixed_size: Option<usize>,
    pub reads_nothing: bool,
    pub is_seeded_by_the_second: bool,
    pub opens_a_window: bool,
    /// What its author should know about the build.
    pub notes: Vec<&'static str>,
}

impl Built {
    /// It lies two levels down, so that a careless `../` stays within the scratch folder.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("own").join("work")
    }
}

impl Source {
    /// The functions that a generated caller could call.
    pub fn functions(&self) -> Vec<String> {
        let has_callers = matches!(
            self.language,
            Language::Cpp | Language::Java | Language::Python | Language::JavaScript
        );
        if !has_callers {
            return Vec::new();
        }
        Vec::from_iter(facts::callable_functions(&self.all_code(), self.language))
    }

    pub fn has_solution_class(&self) -> bool {
        self.code_files().any(|file| facts::has_solution_class(&self.code(file)))
    }

    /// Whether it can run by itself. Only running a script shows whether it does anything.
    pub fn has_entry_point(&self) -> bool {
        matches!(self.language, Language::Python | Language::JavaScript)
            || self.has_explicit_start()
    }

    /// Whether it has a `main`, or is a script that plainly prints or reads something by itself.
    pub fn has_explicit_start(&self) -> bool {
        self.code_files().any(|file| self.has_main(file))
    }

    /// Builds the program as it is written, or with a caller for `function`. It will run within `bounds`.
    pub fn build(&self, function: Option<&str>, bounds: Bounds<'_>) -> Result<Program, BuildError> {
        let scratch = tempfile::Builder::new()
            .prefix("queenlab-")
            .tempdir()
            .map_err(Error::io("create a scratch folder"))?;
        let code = self.all_code();
        let built = Built {
            scratch: Arc::new(scratch),
            called_function: function.map(Into::into),
            fixed_size: facts::fixed_size(&code),
            reads_nothing: facts::reads_nothing(&code),
            is_seeded_by_the_second: facts::is_seeded_by_the_second(&code),
            opens_a_window: facts::opens_a_window(&code),
            notes: Vec::new(),
        };
        let mut builder = Builder { source: self, tool: self.language.tool()?, built, bounds };
        let command = builder.build(self.start_file(function)?, function)?;
        Ok(Program::of_build(command, builder.built))
    }

    pub(super) fn all_code(&self) -> String {
        joined(self.code_files().map(|file| self.code(file)), "\n")
    }

    fn has_main(&self, file: &SourceFile) -> bool {
        facts::has_main(&self.code(file), self.language)
    }

    /// Whether another file imports `file`, as far as its name shows.
    fn is_named_by_another(&self, file: &SourceFile) -> bool {
        let mut others = self.code_files().filter(|other| other.path != file.path);
        others.any(|other| facts::imports(&other.text(), &file.stem()))
    }

    /// The file that defines `function`, or else the one where the program starts.
    fn start_file(&self, function: Option<&str>) -> Result<&SourceFile, BuildError> {
        let mut candidates: Vec<_> = self.code_files().collect();
        if function.is_none() && !self.has_entry_point() {
            return Err(BuildError::Rejected(
                "there is no main function, and no solveNQueens(n) or totalNQueens(n) to call"
                    .into(),
            ));
        }
        // Each test narrows the choice, unless no file passes it.
        let mut prefer = |test: &dyn Fn(&SourceFile) -> bool| {
            if candidates.iter().any(|file| test(file)) {
                candidates.retain(|file| test(file));
            }
        };
        if let Some(function) = function {
            prefer(&|file| {
                facts::callable_functions(&self.code(file), self.language).contains(function)
            });
        }
        prefer(&|file| self.has_main(file));
        prefer(&|file| ["main", "index"].contains(&file.stem().to_lowercase().as_str()));
        prefer(&|file| !self.is_named_by_another(file));
        match candidates[..] {
            [file] => Ok(file),
            _ => Err(BuildError::Rejected(format!(
                "it is not clear which file starts the program: {}",
                joined(candidates.iter().map(|file| file.name()), ", ")
            ))),
        }
    }
}
