//! Choosing where a source starts, and making a program of it in a scratch folder.

use std::sync::Arc;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;
use queenlab_reader::ranking::prefer;

use super::built::{BuildError, Built, Toolchain};
use super::compilers::Builder;
use super::language::Language;
use super::{Facts, Source, SourceFile, facts, functions, installation};
use crate::process::{CommandLine, Sandbox, Scratch};
use crate::programs::{Limits, Program};

impl Source {
    /// The functions that a generated caller could call. A `wanted` name is matched without regard to case
    /// and underscores, so `count_queens` also finds `countQueens`.
    pub fn functions(&self, wanted: Option<&str>) -> Vec<String> {
        // LeetCode's C functions return their array lengths through pointers, which no generated caller
        // supports.
        if self.language == Language::C {
            return Vec::new();
        }
        let named = self.code_files().find(|file| self.named.as_ref() == Some(&file.path));
        let code = named.map_or_else(|| self.all_code(), |file| self.code(file));
        let Some(wanted) = wanted else {
            return functions::callable_functions(&code, self.language).into_iter().collect();
        };
        let normalized = |name: &str| name.replace('_', "").to_lowercase();
        let all = functions::with_one_argument(&code).into_iter();
        all.filter(|name| normalized(name) == normalized(wanted)).collect()
    }

    pub fn has_solution_class(&self) -> bool {
        self.code_files().any(|file| functions::has_solution_class(&self.code(file)))
    }

    /// Whether the source can run without a generated caller. Every script is assumed to, because only
    /// running it shows whether it does anything.
    pub fn has_entry_point(&self) -> bool {
        matches!(self.language, Language::Python | Language::JavaScript)
            || self.has_explicit_start()
    }

    /// Whether the source has a `main`, or is a script that plainly prints or reads something by itself.
    pub fn has_explicit_start(&self) -> bool {
        self.code_files().any(|file| self.has_main(file))
    }

    /// Builds the program as it is written, or with a generated caller for `function`. `limits` are
    /// those within which the program will later run.
    pub fn build(&self, function: Option<&str>, limits: &Limits) -> Result<Program, BuildError> {
        let mut broken = Vec::new();
        for tool in self.language.tools(&self.variables)? {
            let built = self.build_with(&tool, function, limits);
            if !matches!(built, Err(BuildError::Rejected(_) | BuildError::Stopped(Error::Input(_))))
            {
                return built;
            }
            // The source is at fault only if the same tool builds a program that is known to be right.
            match self.smallest().build_with(&tool, None, limits) {
                Ok(_) => return built,
                Err(BuildError::Rejected(rejection)) => {
                    broken.push(joined(rejection.lines().take(2), ": "))
                }
                Err(BuildError::Stopped(Error::Input(message))) => broken.push(message),
                Err(stopped) => return Err(stopped),
            }
        }
        let (language, errors) = (self.language, broken.join("; "));
        let mut cause =
            format!("no toolchain for {language} works, even on an empty program: {errors}");
        if limits.sandbox.as_deref().is_some_and(Sandbox::is_confined) {
            cause += "; if it needs files outside its own folders, see --unconfined";
        }
        Err(Error::Input(cause).into())
    }

    /// A program in the same language that does nothing, and that every working toolchain builds.
    pub(crate) fn smallest(&self) -> Self {
        let (name, text) = self.language.smallest_program();
        let files = vec![SourceFile { path: name.into(), content: text.into() }];
        Self { files, named: None, sanitizes: false, ..self.clone() }
    }

    fn build_with(
        &self,
        tool: &CommandLine,
        function: Option<&str>,
        limits: &Limits,
    ) -> Result<Program, BuildError> {
        let text = joined(self.code_files().map(SourceFile::text), "\n");
        let (tool, sandbox) = match &limits.sandbox {
            Some(sandbox) => {
                let (tool, sandbox) = installation::admit(tool, self.language, sandbox)?;
                (tool, Some(Arc::new(sandbox)))
            }
            None => (tool.clone(), None),
        };
        let built = Built {
            scratch: Arc::new(Scratch::new()?),
            sandbox,
            source: Arc::new(self.clone()),
            called_function: function.map(Into::into),
            facts: Facts::new(&text, &self.all_code()),
            toolchain: Toolchain { language: self.language, tool: tool.clone(), flags: Vec::new() },
            notes: Vec::new(),
        };
        let mut builder = Builder { source: self, tool, built, limits };
        let command = builder.build(self.start_file(function)?, function);
        if let Err(BuildError::Rejected(rejection)) = &command {
            builder.rule_out_an_old_compiler(rejection)?;
        }
        Ok(Program::new(command?, Some(builder.built)))
    }

    fn has_main(&self, file: &SourceFile) -> bool {
        facts::has_main(&self.code(file), self.language)
    }

    /// Whether another file imports `file`, as far as its name shows.
    fn is_imported(&self, file: &SourceFile) -> bool {
        let mut others = self.code_files().filter(|other| other.path != file.path);
        others.any(|other| facts::imports(&other.text(), &file.stem()))
    }

    /// The file that defines `function`, or else the one where the program starts.
    fn start_file(&self, function: Option<&str>) -> Result<&SourceFile, BuildError> {
        let mut candidates: Vec<_> = self.code_files().collect();
        if function.is_none() && !self.has_entry_point() {
            let cause =
                "there is no main function, and no solveNQueens(n) or totalNQueens(n) to call";
            return Err(BuildError::rejected(cause));
        }
        prefer(&mut candidates, |file| self.named.as_ref() == Some(&file.path));
        if let Some(function) = function {
            prefer(&mut candidates, |file| {
                functions::callable_functions(&self.code(file), self.language).contains(function)
            });
        }
        prefer(&mut candidates, |file| self.has_main(file));
        prefer(&mut candidates, |file| matches!(&*file.stem().to_lowercase(), "main" | "index"));
        prefer(&mut candidates, |file| !self.is_imported(file));
        match candidates[..] {
            [file] => Ok(file),
            _ => Err(BuildError::rejected(format!(
                "it is not clear which file starts the program: {}",
                joined(candidates.iter().map(|file| file.name()), ", ")
            ))),
        }
    }
}
