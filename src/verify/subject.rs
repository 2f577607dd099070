//! From a command or a source file to a verdict.

use super::{Examination, Failure, Mishap, Settings, free, strict};
use crate::error::Result;
use crate::programs::Program;
use crate::programs::source::{BuildError, Source};
use crate::sys::patterns::pattern;
use crate::sys::process::CommandLine;

const WINDOW: &str = "it seems to open a window, but only what it prints can be judged";

pub(crate) enum Subject {
    Command(CommandLine),
    Source(Source),
    /// A source, and the arguments that its `main` gets.
    SourceWith(Source, Vec<String>),
}

impl Subject {
    pub fn examine(&self, settings: &Settings<'_>) -> Result<Examination> {
        match self {
            Self::Command(command) => examine_program(Program::new(command.clone()), settings),
            Self::Source(source) => examine_source(source, settings),
            Self::SourceWith(source, arguments) => {
                let built = source.build(None, settings.bounds());
                examine_build(built.map(|program| program.with_arguments(arguments)), settings)
            }
        }
    }
}

fn examine_program(program: Program, settings: &Settings<'_>) -> Result<Examination> {
    let program = program.wrapped_in(settings.wrapper.clone()).with_typed_lines(&settings.typed);
    // A caller has no input and output of its own that a judge could be strict about.
    let mut examination = match settings.contest.filter(|_| program.called_function().is_none()) {
        Some(contest) => strict::examine(&program, contest, settings)?,
        None => free::examine(&program, settings)?,
    };
    if let Some(built) = &program.built {
        if let Some(module) = examination.failure.as_ref().and_then(missing_module) {
            let cause = format!("it imports {module}, which is not installed");
            return Ok(Examination::failed(Failure::new(Mishap::BuildFailed, cause)));
        }
        examination.notes.extend(built.notes.iter().map(|note| note.to_string()));
        if built.opens_a_window && examination.failure.is_some() {
            examination.notes.push(WINDOW.into());
        }
    }
    Ok(Examination { program: Some(program), ..examination })
}

/// A script is not linked, so what a compiler would miss shows only when it runs.
fn missing_module(failure: &Failure) -> Option<String> {
    let complaint = pattern(r"(?:No module named|Cannot find (?:module|package)) '([^']+)'");
    Some(complaint.captures(&failure.ran.as_ref()?.finished.stderr)?[1].into())
}

fn examine_build(
    built: Result<Program, BuildError>,
    settings: &Settings<'_>,
) -> Result<Examination> {
    match built {
        Ok(program) => examine_program(program, settings),
        Err(BuildError::Rejected(said)) => {
            Ok(Examination::failed(Failure::new(Mishap::BuildFailed, said)))
        }
        Err(BuildError::Stopped(error)) => Err(error),
    }
}

/// The program as it is written comes first. Its LeetCode functions are called if it does nothing by
/// itself, or only tries its class on one size.
fn examine_source(source: &Source, settings: &Settings<'_>) -> Result<Examination> {
    let functions = source.functions();
    let is_only_a_library = !functions.is_empty() && !source.has_explicit_start();
    let mut best = None;
    if !is_only_a_library || source.has_entry_point() && !source.has_solution_class() {
        let written = examine_build(source.build(None, settings.bounds()), settings)?;
        let is_silent = written
            .failure
            .as_ref()
            .and_then(|failure| failure.ran.as_ref())
            .is_some_and(|ran| ran.text.content().trim().is_empty());
        let wants_caller = match written.mishap() {
            None => written.has_fixed_size && source.has_solution_class(),
            Some(Mishap::Unreadable | Mishap::BuildFailed) => true,
            Some(_) => is_silent && is_only_a_library,
        };
        if !wants_caller || functions.is_empty() {
            return Ok(written);
        }
        best = Some(written);
    }

    let mut has_passed_a_call = false;
    for function in &functions {
        let called = examine_build(source.build(Some(function), settings.bounds()), settings)?;
        match called.mishap() {
            // The caller may be what does not fit, so what is known already stands.
            Some(Mishap::Unreadable | Mishap::BuildFailed)
                if best.is_some() && !has_passed_a_call => {}
            Some(_) => return Ok(called),
            None => {
                has_passed_a_call = true;
                best = Some(called);
            }
        }
    }
    Ok(best.unwrap_or_default())
}
