//! Running copies of a user's model on an engine.

use std::sync::Arc;

use queenlab_core::contract::{Context, Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;

use super::dialect::{Listing, Parameter};
use super::source::ModelSource;
use crate::check::{Failure, FailureKind};
use crate::engines::{Engine, Reply};
use crate::programs::Limits;

/// Part of MiniZinc's warning about a solver's own library, which says nothing about the user's model.
const LIBRARY_WARNING: &str = "overrides a global constraint";

pub(super) struct ModelRunner {
    pub source: ModelSource,
    pub engine: Engine,
    /// The names that may stand for the size.
    pub parameters: Vec<Parameter>,
    /// The engine's error message, if it rejects the model whatever the size.
    pub rejection: Option<String>,
    /// The arguments that replace the engine's library, if the model compiles only with them.
    pub library_arguments: &'static [&'static str],
    limits: Limits,
}

impl ModelRunner {
    pub fn new(source: ModelSource, engine: Engine, limits: &Limits) -> Result<Self> {
        let dialect = source.dialect;
        let mut runner = Self {
            source,
            engine,
            parameters: Vec::new(),
            rejection: None,
            library_arguments: &[],
            limits: limits.clone(),
        };
        let mut interface = runner.interface()?;
        if let (Err(_), Some(arguments)) =
            (&interface, dialect.conventions().plain_library_arguments)
        {
            runner.library_arguments = arguments;
            interface = runner.interface()?;
        }
        runner.parameters =
            dialect.parameters(&runner.source.code, interface.as_deref().unwrap_or_default());
        // A parameter that the user sets with an argument such as `-c n=8` cannot be changed in a copy,
        // because the argument overrides the model's text.
        let arguments = runner.source.arguments.join(" ");
        runner.parameters.retain(|parameter| {
            !pattern(&format!(r"\b{}\s*=", regex::escape(&parameter.name))).is_match(&arguments)
        });
        runner.rejection = interface.err();
        Ok(runner)
    }

    /// The engine's description of the model's inputs, or, as the inner `Err`, its error message about the
    /// model.
    fn interface(&self) -> Result<Result<String, String>> {
        let Some(arguments) = self.source.dialect.conventions().interface_arguments else {
            return Ok(Ok(String::new()));
        };
        let reply =
            self.run(&self.source.copy(&[], 0, ""), arguments, Task::First, &self.context())?;
        Ok(self.error_in(&reply).map_or(Ok(reply.text), Err))
    }

    /// The context of a run that is not timed.
    pub fn context(&self) -> Context {
        let Limits { timeout, memory_bytes, cancel, .. } = &self.limits;
        Context::new()
            .with_cancel_flag(Arc::clone(cancel))
            .with_program_limits(*timeout, *memory_bytes)
    }

    pub fn run(
        &self,
        text: &str,
        arguments: &[impl ToString],
        task: Task,
        context: &Context,
    ) -> Result<Reply<'_>> {
        let library = self.library_arguments.iter().map(ToString::to_string);
        let given = arguments.iter().map(ToString::to_string);
        let arguments: Vec<_> = library.chain(given).chain(self.source.arguments.clone()).collect();
        let write = |out: &mut dyn std::io::Write| {
            let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
            written.map_err(Error::io("write the model"))
        };
        let reply = self.engine.run(&write, &arguments, task, context)?;
        // An engine that refuses an argument has not read the model, so the model is not at fault.
        let refusal = pattern(self.source.dialect.conventions().refused_argument);
        if let Some(found) = refusal.captures(&reply.finished.stderr) {
            let cause = format!("{} does not take the argument {}", self.engine.name(), &found[1]);
            return Err(Error::Input(cause));
        }
        Ok(reply)
    }

    /// Lists at most `limit` solutions of the model `text`, or only its optimal solution if it has an
    /// objective. The inner error is the model's failure: the engine rejects it, or runs out of time.
    pub fn list(
        &self,
        text: &str,
        limit: usize,
        is_projected: bool,
        context: &Context,
    ) -> Result<Result<Listing, Failure>> {
        let dialect = self.source.dialect;
        let optimizes = self.source.optimizes();
        let arguments = dialect.listing_arguments((!optimizes).then_some(limit), is_projected);
        let reply = match self.run(text, &arguments, Task::First, context) {
            Err(Error::TimedOut) => {
                let cause = format!(
                    "the engine did not end within {} s",
                    self.limits.timeout.as_secs_f64()
                );
                return Ok(Err(Failure::new(FailureKind::TimeOut, cause)));
            }
            Err(Error::Input(refusal)) if !optimizes => self.list_all(text, refusal, context)?,
            reply => reply?,
        };
        if let Some(message) = self.error_in(&reply) {
            return Ok(Err(rejection(&message)));
        }
        let mut listing = dialect.listing_in(&reply)?;
        // An unfinished search proves neither that there is no solution nor that one is optimal. An engine
        // may stop after one solution, or at a limit of its own.
        if !listing.is_complete && (optimizes || listing.solutions.is_empty()) {
            let cause = format!("{} gave up on {}", self.engine.name(), self.source.name);
            return Err(Error::Limit(cause));
        }
        if optimizes {
            listing.solutions = listing.solutions.pop().into_iter().collect();
        } else if listing.solutions.len() > limit {
            listing.solutions.truncate(limit);
            listing.is_complete = false;
        }
        Ok(Ok(listing))
    }

    /// Lists all solutions of the model `text`, after the engine's `refusal` to list only some.
    fn list_all(&self, text: &str, refusal: String, context: &Context) -> Result<Reply<'_>> {
        let Some(arguments) = self.source.dialect.conventions().unlimited_listing_arguments else {
            return Err(Error::Input(refusal));
        };
        match self.run(text, arguments, Task::First, context) {
            // A right model may have far too many solutions to list, so this time-out is not its fault.
            Err(Error::TimedOut) => Err(Error::Input(format!(
                "{refusal}, and did not list all solutions in time; try smaller --sizes or another --model-engine"
            ))),
            reply => reply,
        }
    }

    /// The engine's error message if it rejected the model, with places in our copy changed to the user's
    /// files and lines.
    pub fn error_in(&self, reply: &Reply<'_>) -> Option<String> {
        if reply.has_ended_well() {
            return None;
        }
        let place_in_the_copy = pattern(r"\S*queenlab-\w+[/\\]model\.(?:mzn|lp)(?::(\d+))?");
        let place_in_the_source = |found: &regex::Captures<'_>| {
            let line = found.get(1).and_then(|line| line.as_str().parse().ok());
            self.source.place_of(line.unwrap_or(0))
        };
        let stderr = place_in_the_copy.replace_all(&reply.finished.stderr, place_in_the_source);
        let is_relevant = |line: &&str| !line.trim().is_empty() && !line.contains(LIBRARY_WARNING);
        Some(joined(stderr.lines().filter(is_relevant), "\n"))
    }
}

/// The failure of a model that its engine rejects, with the engine's error `message`.
pub(super) fn rejection(message: &str) -> Failure {
    Failure::build_failed("the engine rejects the model", message.into())
}
