//! Turns a command or a source file into the runnable programs that `verify`, `grade` and `compare` judge.

use queenlab_core::error::{Error, Result};
use queenlab_reader::contract;

use super::contest::{self, Evidence};
use super::{Examination, Job, Settings, formula, freeform, libraries, sanitizers};
use crate::check::{Failure, FailureKind, SMALLEST_USUAL};
use crate::formats::contests::Contest;
use crate::formats::dimacs::header_in;
use crate::process::{CommandLine, Ending};
use crate::programs::source::{BuildError, Source};
use crate::programs::{InputMode, Limits, Prints, Program, ProgramProfile, Runner, file_stamps};

/// What the user has handed in to be examined.
pub enum Subject {
    Command(CommandLine),
    /// A source, and the arguments that its `main` gets.
    Source(Source, Vec<String>),
}

/// One entry point of a program, and how it is used. An entry point is either the program as it is written,
/// or a caller: a generated `main` that calls one of the program's functions.
pub(super) struct Entry {
    pub runner: Runner,
    pub usage: Usage,
    /// Whether its runs leave files in its folder, so that two at once could disturb each other.
    pub writes_files: bool,
}

/// What input a program takes and what it prints, which decides how it is tested.
pub(super) enum Usage {
    /// The program gets a board size, and prints its answer in a layout of its own.
    Freeform(Box<ProgramProfile>),
    /// The program reads this online judge's input format, as the user has said or trial runs show.
    Contest(&'static Contest, Evidence),
    /// The program prints a formula in DIMACS, and leaves the solving to a SAT solver.
    Formula,
}

/// The builds and runs that `Subject::jobs` made to learn what a program does. They are kept so that the
/// examination need not repeat them.
#[derive(Default)]
pub struct EarlierRuns(Vec<Runner>);

impl EarlierRuns {
    /// The runner of the build that calls `function`, if it ran within the same `limits`.
    fn take(&mut self, function: Option<&str>, limits: &Limits) -> Option<Runner> {
        let place = self.0.iter().position(|runner| {
            runner.program.called_function() == function
                && runner.limits.timeout == limits.timeout
                && runner.limits.memory_bytes == limits.memory_bytes
        })?;
        Some(self.0.swap_remove(place).with_new_time())
    }
}

impl Subject {
    /// Examines each entry point in turn. Returns the first examination that fails, or the last one if all
    /// pass.
    pub fn examine(&self, settings: &Settings<'_>, earlier: EarlierRuns) -> Result<Examination> {
        let entries = match self.entries(settings, earlier) {
            Ok(entries) => entries,
            Err(BuildError::Stopped(error)) => return Err(error),
            Err(BuildError::Rejected(rejection)) => {
                libraries::missing_in(&rejection.tool_output)?;
                let failure = Failure::build_failed(rejection.cause, rejection.tool_output);
                return Ok(Examination::failed(failure));
            }
        };
        let mut examination = Examination::default();
        for entry in entries {
            examination = entry.examine(settings)?;
            if examination.failure.is_some() {
                break;
            }
        }
        Ok(examination)
    }

    /// What the program does, as far as a few runs on small boards show.
    pub fn jobs(&self, settings: &Settings<'_>) -> Result<(Vec<Job>, EarlierRuns)> {
        let entries = match self.entries(settings, EarlierRuns::default()) {
            Ok(entries) => entries,
            Err(BuildError::Rejected(_)) => Vec::new(),
            Err(BuildError::Stopped(error)) => return Err(error),
        };
        let jobs = entries.iter().flat_map(Entry::jobs).collect();
        // An entry point that wrote files is not reused, since those files would be mistaken for part of the
        // program.
        let clean = entries.into_iter().filter(|entry| !entry.writes_files);
        Ok((jobs, EarlierRuns(clean.map(|entry| entry.runner).collect())))
    }

    /// Builds the entry points to test, with the program as it is written first. Its LeetCode-style functions
    /// get generated callers if the program gives no answer by itself, or if it only tries its `Solution`
    /// class on fixed sizes of its own.
    pub(super) fn entries(
        &self,
        settings: &Settings<'_>,
        mut earlier: EarlierRuns,
    ) -> Result<Vec<Entry>, BuildError> {
        let (source, arguments) = match self {
            Self::Command(command) => {
                let runner = runner_for(Program::new(command.clone(), None), settings);
                return Ok(vec![Entry::new(runner, settings)?]);
            }
            Self::Source(source, arguments) => (source, arguments),
        };
        let mut build = |function: Option<&str>| -> Result<Entry, BuildError> {
            if let Some(runner) = earlier.take(function, &settings.limits) {
                return Ok(Entry::new(runner, settings)?);
            }
            let mut program = source.build(function, &settings.limits)?;
            program.arguments.clone_from(arguments);
            Ok(Entry::new(runner_for(program, settings), settings)?)
        };
        let functions =
            if arguments.is_empty() { functions_to_call(source, settings) } else { Vec::new() };
        let is_only_a_class = source.has_solution_class() && !source.has_explicit_start();
        let is_a_library = is_only_a_class || !source.has_entry_point();
        if !functions.is_empty() && (is_a_library || settings.function.is_some()) {
            return functions.iter().map(|function| build(Some(function))).collect();
        }

        let as_written = build(None);
        let needs_callers = match &as_written {
            Ok(entry) => entry.needs_callers(source)?,
            Err(BuildError::Rejected(_)) => true,
            Err(BuildError::Stopped(_)) => false,
        };
        if !needs_callers {
            return Ok(vec![as_written?]);
        }
        let mut entries = Vec::new();
        for function in &functions {
            match build(Some(function)) {
                // If a generated caller does not build, the fault may be ours, so the program as written is
                // judged instead.
                Err(BuildError::Rejected(_)) => {}
                Ok(caller) if source.has_explicit_start() && !caller.has_answers() => {}
                caller => entries.push(caller?),
            }
        }
        if entries.is_empty() || as_written.as_ref().is_ok_and(Entry::has_answers) {
            entries.insert(0, as_written?);
        }
        Ok(entries)
    }
}

fn runner_for(mut program: Program, settings: &Settings<'_>) -> Runner {
    (program.wrapper, program.typed) = (settings.wrapper.clone(), settings.typed.clone());
    program.rules = settings.rules;
    Runner::new(program, settings.limits.clone())
}

/// Fails if the user's wrapper cannot run even a program that does nothing, and so would fail every program.
fn require_a_working_wrapper(source: &Source, settings: &Settings<'_>) -> Result<()> {
    let Ok(program) = source.smallest().build(None, &settings.limits) else { return Ok(()) };
    let run = runner_for(program, settings).run(InputMode::Stdin, &[SMALLEST_USUAL])?;
    if run.finished.ending == Ending::Exited(0) || run.was_stopped() {
        return Ok(());
    }
    let cause = run.finished.error_summary();
    Err(Error::Input(format!("the command of --wrap cannot run even an empty program: it {cause}")))
}

/// The functions of `source` that may get a generated caller. If the user has named one, it is the only one.
fn functions_to_call(source: &Source, settings: &Settings<'_>) -> Vec<String> {
    let mut functions = source.functions(settings.function.as_deref());
    if settings.function.is_some() {
        functions.truncate(1);
    }
    // Of LeetCode's two functions, `totalNQueens` counts and `solveNQueens` lists.
    if let ([_, _], [prints]) = (&functions[..], &settings.overrides.prints[..]) {
        let counts = |name: &String| name.to_lowercase().starts_with("total");
        functions.retain(|name| counts(name) == (*prints == Prints::Count));
    }
    functions
}

impl Entry {
    fn new(runner: Runner, settings: &Settings<'_>) -> Result<Self> {
        // A judge's format does not apply to a generated caller, whose input and output are ours and not the
        // user's.
        if let Some(contest) = settings.contest
            && runner.program.called_function().is_none()
        {
            let usage = Usage::Contest(contest, Evidence::Named);
            return Ok(Self { runner, usage, writes_files: false });
        }
        let any_call = runner.program.call(InputMode::Stdin, &[runner.probes.first]);
        let files_before = file_stamps(&any_call);
        let entry = match ProgramProfile::from_contract(&runner, &settings.overrides)? {
            // With no right answer, the program may be missing the board that a judge would give it.
            Some(profile) if profile.reading.has_right_answers => Self::freeform(runner, profile),
            Some(profile) => Self::recognize(runner, profile, settings)?,
            None => Self::discover(runner, settings)?,
        };
        let entry = Self { writes_files: file_stamps(&any_call) != files_before, ..entry };
        if !entry.writes_files || entry.has_right_answers() || !entry.has_ended()? {
            return Ok(entry);
        }
        let mut program = entry.runner.program.clone();
        program.answers_in_files = true;
        let in_files = Self::discover(Runner::new(program, settings.limits.clone()), settings)?;
        // If the written file has a right answer, the standard output may only echo the input or show
        // progress.
        let is_better =
            in_files.has_right_answers() || (in_files.has_answers() && !entry.has_answers());
        Ok(if is_better { in_files } else { entry })
    }

    fn discover(runner: Runner, settings: &Settings<'_>) -> Result<Self> {
        let profile = ProgramProfile::discover(&runner, &settings.overrides)?;
        if !profile.reading.has_right_answers
            && runner.has_printed(|text| header_in(text).is_some())
        {
            return Ok(Self { usage: Usage::Formula, ..Self::freeform(runner, profile) });
        }
        Self::recognize(runner, profile, settings)
    }

    fn recognize(runner: Runner, profile: ProgramProfile, settings: &Settings<'_>) -> Result<Self> {
        let recognized = contest::recognize(&runner, &profile, settings)?;
        let entry = Self::freeform(runner, profile);
        Ok(match recognized {
            Some((contest, evidence)) => Self { usage: Usage::Contest(contest, evidence), ..entry },
            None => entry,
        })
    }

    fn freeform(runner: Runner, profile: ProgramProfile) -> Self {
        let usage = Usage::Freeform(Box::new(profile));
        Self { writes_files: runner.program.answers_in_files, runner, usage }
    }

    fn jobs(&self) -> Vec<Job> {
        match &self.usage {
            Usage::Freeform(profile) => Job::shown_by(profile),
            Usage::Formula => vec![Job::Formula],
            Usage::Contest(_, Evidence::Doubtful) => Vec::new(),
            Usage::Contest(contest, _) => vec![Job::Contest(contest.name)],
        }
    }

    /// Whether the functions of `source` should be tested too, beside this program as it is written.
    fn needs_callers(&self, source: &Source) -> Result<bool> {
        if self.has_answers() {
            return Ok(self.has_fixed_size() && source.has_solution_class());
        }
        Ok(self.has_ended()? || !source.has_explicit_start())
    }

    /// Whether it prints anything that can be judged.
    fn has_answers(&self) -> bool {
        match (&self.usage, self.runner.program.source()) {
            (Usage::Freeform(profile), _) => !profile.reading.finds_nothing(),
            (Usage::Contest(_, Evidence::Named), Some(source)) => source.has_explicit_start(),
            _ => true,
        }
    }

    fn has_right_answers(&self) -> bool {
        match &self.usage {
            Usage::Freeform(profile) => profile.reading.has_right_answers,
            _ => self.has_answers(),
        }
    }

    fn has_fixed_size(&self) -> bool {
        match &self.usage {
            Usage::Freeform(profile) => !profile.follows_size,
            _ => self.runner.program.facts().reads_nothing(),
        }
    }

    /// Whether the program's first run ended by itself. If it had to be stopped, there is no time for more
    /// trial runs.
    fn has_ended(&self) -> Result<bool> {
        let Usage::Freeform(profile) = &self.usage else { return Ok(true) };
        Ok(!profile.first_run(&self.runner)?.was_stopped())
    }

    fn examine(self, settings: &Settings<'_>) -> Result<Examination> {
        let job = self.jobs().first().copied();
        let Self { runner, usage, .. } = self;
        let program = &runner.program;
        let mut examination = match &usage {
            Usage::Freeform(profile) => freeform::examine(&runner, profile, settings)?,
            Usage::Contest(contest, evidence) => {
                contest::examine(program, contest, *evidence, settings)?
            }
            Usage::Formula => formula::examine(&runner, settings)?,
        };
        // A program that has broken the contract at some size is judged again, as one with free output.
        let was_strict = matches!(&usage, Usage::Freeform(profile) if profile.reading.is_contract);
        if was_strict
            && runner.has_printed(|text| contract::parse(text).is_err())
            && examination.has_an_unreadable_case()
        {
            return Self::discover(runner.with_new_time(), settings)?.examine(settings);
        }
        if let Some(built) = &program.built {
            if examination.failure.is_some() && program.is_wrapped() {
                require_a_working_wrapper(&built.source, settings)?;
            }
            // A script has no build step that would notice a missing library, so that shows only in a run's
            // errors.
            let run = examination.failure.as_ref().and_then(|failure| failure.run.as_ref());
            let stderr = run.map_or("", |run| &run.finished.stderr);
            if let Some(module) = libraries::missing_in(stderr)? {
                let cause = format!("it imports {module}, which is not installed");
                return Ok(Examination::failed(Failure::new(FailureKind::BuildFailed, cause)));
            }
            examination.notes.extend(built.notes.iter().map(|note| note.to_string()));
            sanitizers::add_findings(program, &mut examination, settings)?;
        }
        Ok(Examination { program: Some(runner.program), job, ..examination })
    }
}
