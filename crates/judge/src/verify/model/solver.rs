//! Wraps a user's model and an engine as a `Solver`, so that `compare` can time them.

use queenlab_core::board::{Problem, Rules, Solution};
use queenlab_core::contract::{
    Abilities, Context, External, Solver, Task, require_size, require_task,
};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::discovery::{self, Names};
use super::runner::ModelRunner;
use super::source::ModelSource;
use super::user_model::UserModel;
use super::verdict::{self, Findings};
use crate::check::{Failure, FailureKind};
use crate::engines::languages::MAX_SIZE;
use crate::engines::{Engine, Reply, to_solution};
use crate::verify::Settings;

pub struct ModelSolver {
    name: String,
    model: UserModel,
    findings: Findings,
    setup: String,
    build: String,
    rules: Rules,
}

impl ModelSolver {
    /// Analyzes and verifies the model, which will be timed on `engine`. The analysis needs lists of
    /// solutions, so if `engine` cannot list them, a second engine must be given as `lister`.
    pub fn new(
        name: String,
        source: ModelSource,
        engine: Engine,
        lister: Option<Engine>,
        names: &Names,
        settings: &Settings<'_>,
    ) -> Result<Self> {
        let runner_on = |engine| ModelRunner::new(source.clone(), engine, &settings.limits);
        let (runner, timed_runner) = match lister {
            Some(lister) => (runner_on(lister)?, Some(runner_on(engine)?)),
            None => (runner_on(engine)?, None),
        };
        let refusal = |failure: &Failure| {
            let details = failure.tool_output.lines().take(4);
            let cause = joined(std::iter::once(failure.cause.as_str()).chain(details), " ");
            Error::Input(format!("{} cannot be timed: {cause}", source.name))
        };
        let mut model =
            discovery::discover(runner, names, settings)?.map_err(|failure| refusal(&failure))?;
        let findings = verdict::judge(&model, settings)?;
        // A wrong model is timed, and its wrong answers are marked as any solver's are.
        if let Some(failure) = &findings.examination.failure
            && failure.kind != FailureKind::Wrong
        {
            return Err(refusal(failure));
        }
        model.runner = timed_runner.unwrap_or(model.runner);

        let ModelRunner { engine, library_arguments, .. } = &model.runner;
        let command = joined([&source.name].into_iter().chain(&source.arguments), " ");
        let setup = format!("{command} on {}, {}", engine.name(), source.digest);
        let build = joined([engine.build()].iter().chain(*library_arguments), " ");
        Ok(Self { name, model, findings, setup, build, rules: settings.rules })
    }

    /// Notes that the user needs in order to interpret this model's times and answers.
    pub fn notes(&self) -> Vec<String> {
        let ModelRunner { engine, library_arguments, .. } = &self.model.runner;
        let (name, engine) = (&self.name, engine.name());
        let mut notes = Vec::new();
        if !library_arguments.is_empty() {
            notes.push(format!("{name} does not compile with the library of {engine}, so its global constraints are decomposed, which may be slower"));
        }
        if let Some(failure) = &self.findings.examination.failure {
            let headline = failure.headline();
            notes.push(format!("`queenlab verify` finds a fault in {name}: {headline}"));
        }
        notes
    }

    fn timed_run(&self, problem: &Problem, task: Task, context: &Context) -> Result<Reply<'_>> {
        self.supports(problem, task)?;
        let runner = &self.model.runner;
        let arguments = runner.source.dialect.timed_arguments(task);
        let reply = runner.run(&self.model.copy_for(problem), arguments, task, context)?;
        runner.error_in(&reply).map_or(Ok(reply), |message| Err(rejected(&message)))
    }
}

/// The error for a board on which the engine rejects the model. The model has compiled for other sizes, so
/// the board counts as unsupported.
fn rejected(message: &str) -> Error {
    let start = joined(message.lines().take(4), " ");
    Error::Unsupported(format!("the engine rejects the model for this board: {start}"))
}

impl External for ModelSolver {
    fn takes_seed(&self) -> bool {
        self.model.runner.engine.takes_seed()
    }

    fn takes_threads(&self) -> bool {
        self.model.runner.engine.takes_threads()
    }

    fn build(&self) -> &str {
        &self.build
    }
}

impl Solver for ModelSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities<'_> {
        self.model.runner.engine.abilities().with_any_rules().run_by(self)
    }

    fn lineage(&self) -> &str {
        &self.model.runner.source.digest
    }

    fn setup(&self) -> String {
        self.setup.clone()
    }

    fn engine_version(&self) -> String {
        self.model.runner.engine.engine_version()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        require_size(&self.name, problem, task, MAX_SIZE)?;
        let Findings { breaks_symmetry, may_break_symmetry, only_size, left_out, .. } =
            &self.findings;
        let size = problem.size();
        let needs_all_solutions = task == Task::Count || !problem.is_open();
        let reason = match only_size {
            _ if problem.colors() == 2 => "is a model of one color".into(),
            _ if problem.rules() != self.rules => format!("is taken to keep the rules {}", self.rules),
            Some(only) if *only != size => format!("is written for n = {only}"),
            _ if needs_all_solutions && *breaks_symmetry => {
                "breaks symmetry, so it is timed only with --task first on open boards".into()
            }
            _ if needs_all_solutions && *may_break_symmetry => {
                "is not known to keep all solutions, so it is timed only with --task first on open boards".into()
            }
            _ if size == 0 || left_out.contains(&size) => format!("is not written for n = {size}"),
            _ => return Ok(()),
        };
        Err(Error::Unsupported(format!("{} {reason}", self.name)))
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.model.runner.source.dialect.count_in(&self.timed_run(problem, Task::Count, context)?)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        let runner = &self.model.runner;
        let found = if runner.source.optimizes() {
            self.supports(problem, Task::First)?;
            match runner.list(&self.model.copy_for(problem), 1, true, context)? {
                Ok(mut listing) => listing.solutions.pop(),
                Err(failure) if failure.kind == FailureKind::TimeOut => {
                    return Err(Error::TimedOut);
                }
                Err(failure) => return Err(rejected(&failure.tool_output)),
            }
        } else {
            runner.source.dialect.first_in(&self.timed_run(problem, Task::First, context)?)?
        };
        let Some(values) = found else { return Ok(None) };
        let squares = self.model.squares_in(&values, problem.size());
        let squares = squares
            .ok_or_else(|| Error::Unreadable("its variables do not fit this board".into()))?;
        to_solution(vec![squares], problem.size()).map(Some)
    }
}
