//! Wraps a user's own program as a `Solver`, for `compare`. Its entry points are found, and its output is
//! read and judged, as in `verify`.

mod reply;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use queenlab_core::board::{Candidates, Problem, Solution, Square};
use queenlab_core::contract::{
    Abilities, Context, External, Solver, Task, require_size, require_task,
};
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::grid::{NUMBERS, write_rows};
use queenlab_core::formats::text;
use queenlab_core::sys::wording::{joined, ranges};
use queenlab_reader::contract;

use super::contest::{Evidence, only_claim};
use super::entry::{Entry, Usage};
use super::{CheckedEncoder, EarlierRuns, Settings, Subject, freeform};
use crate::check::Ruling;
use crate::check::listing::Listing;
use crate::check::reference::Answers;
use crate::engines::exit_code;
use crate::formats::contests::{Case, Contest, Listed};
use crate::process::{Bounds, CommandLine};
use crate::programs::source::{self, BuildError, Source, Variables};
use crate::programs::{
    Call, InputMode, ProgramProfile, RunOutput, Runner, fingerprint, main_file, placeholders,
};
use reply::{Reply, error_of, read_alone, reply_of};

/// The largest size of a board that is not open, since such a board is sent to the program as a full grid.
const MAX_GRID: usize = 4096;

pub struct ProgramSolver {
    name: String,
    entries: Vec<Entry>,
    setup: String,
    lineage: String,
    fingerprint: String,
    build: String,
    /// A program that writes files runs only while this lock is held, so that two runs cannot disturb each
    /// other.
    folder: Mutex<()>,
    /// Whether the program finds a solution whenever there is one. It is `false` if the user declares a local
    /// search.
    is_complete: bool,
}

impl ProgramSolver {
    /// `command` is a command line, or a source file or folder to build. Variables such as `CC=clang` may
    /// come before a source, and its arguments after it. The program is run a few times to see how it is
    /// used. `usage_flags` are the command-line flags that `settings` came from; they are recorded in the
    /// solver's `setup`.
    pub fn new(
        name: String,
        command: &str,
        settings: &Settings<'_>,
        usage_flags: &[String],
    ) -> Result<Self> {
        // The name of a source file may have spaces.
        let mut words = if Path::new(command).exists() {
            vec![command.into()]
        } else {
            CommandLine::split(command)?
        };
        let variables = Variables::take_from(&mut words);
        // A script that can be executed is run as it is. Windows has no such scripts, although any file with
        // an ending passes for a program there.
        let is_a_source = words.first().is_some_and(|path| source::is_source(path.as_ref()));
        let must_be_built = !variables.is_empty() || (cfg!(windows) && is_a_source);
        let (subject, origin, fingerprint) = match (CommandLine::new(words.clone()), &words[..]) {
            (parsed, [path, arguments @ ..])
                if (parsed.is_err() || must_be_built)
                    && (is_a_source || Path::new(path).is_dir()) =>
            {
                let mut source = Source::read(path.as_ref())?;
                source.variables = variables;
                let fingerprint = source.fingerprint();
                (Subject::Source(source, arguments.to_vec()), words.join(" "), fingerprint)
            }
            _ if !variables.is_empty() => {
                return Err(Error::Input(format!(
                    "{name}: expected a source file after the variables in {command:?}"
                )));
            }
            (command, _) => {
                let command = command?;
                (Subject::Command(command.clone()), command.to_string(), fingerprint(&command))
            }
        };
        let entries = match subject.entries(settings, EarlierRuns::default()) {
            Ok(entries) => entries,
            Err(BuildError::Stopped(error)) => return Err(error),
            Err(BuildError::Rejected(rejection)) => {
                let start = joined(rejection.lines().take(4), " ");
                return Err(Error::Input(format!("{origin} does not build: {start}")));
            }
        };
        // Solvers of one lineage cannot confirm each other's answers. A file is one lineage whatever its
        // arguments are, and so are names with the same prefix, such as `mine:a` and `mine:b`.
        let file = match &subject {
            Subject::Command(command) => main_file(command),
            Subject::Source(..) => &words[0],
        };
        let lineage =
            name.split_once(':').map_or(file.trim_start_matches("./"), |(family, _)| family);
        let lineage = lineage.to_string();
        let format = settings.contest.map(|contest| format!("format {}", contest.name));
        let flags = (!usage_flags.is_empty()).then(|| usage_flags.join(" "));
        let setup = joined([Some(origin), format, flags].into_iter().flatten(), ", ");
        let built = entries[0].runner.program.built.as_ref();
        let build = built.map(|built| built.toolchain.describe()).transpose()?.unwrap_or_default();
        let folder = Mutex::default();
        Ok(Self { name, entries, setup, lineage, fingerprint, build, folder, is_complete: true })
    }

    /// Marks the program as a local search, so that a run without a valid placement counts as giving up and
    /// not as wrong.
    pub fn incomplete(self) -> Self {
        Self { is_complete: false, setup: format!("{}, incomplete", self.setup), ..self }
    }

    /// Whether the program was seen to print a formula, and to leave the solving to a SAT solver.
    pub fn prints_a_formula(&self) -> bool {
        matches!(self.entries[0].usage, Usage::Formula)
    }

    /// The program as a source of formulas. If it has just one, that must be for one of the `boards`.
    pub fn into_encoder(
        mut self,
        boards: &[&Problem],
        settings: &Settings<'_>,
    ) -> Result<CheckedEncoder> {
        let runner =
            Runner::new(self.entries.swap_remove(0).runner.program, settings.limits.clone());
        let mut encoder = CheckedEncoder::from_program(runner, boards, settings)?;
        encoder.setup = format!("{} {}", self.setup, self.fingerprint);
        (encoder.name, encoder.lineage) = (self.name, self.lineage);
        Ok(encoder)
    }

    /// Chooses the entry point to run. A `main` with a fixed size is used for that size, and a generated
    /// caller otherwise. If there are two callers, the one that counts solutions is the last.
    fn entry_for(&self, size: usize, task: Task) -> &Entry {
        let main = &self.entries[0];
        if matches!(&main.usage, Usage::Freeform(profile) if profile.fixed_sizes == [size]) {
            return main;
        }
        let mut callers =
            self.entries.iter().filter(|entry| entry.runner.program.called_function().is_some());
        let caller = if task == Task::Count { callers.next_back() } else { callers.next() };
        caller.unwrap_or(main)
    }

    fn solve(&self, problem: &Problem, task: Task, context: &Context) -> Result<Reply> {
        self.supports(problem, task)?;
        let entry = self.entry_for(problem.size(), task);
        let _guard =
            entry.writes_files.then(|| self.folder.lock().unwrap_or_else(PoisonError::into_inner));
        match &entry.usage {
            Usage::Contest(contest, _) if let Ok(case) = contest.case_for(problem, task) => {
                solve_for_a_judge(entry, contest, &case, task, context)
            }
            Usage::Freeform(profile) if problem.is_open() && problem.colors() == 1 => {
                self.solve_open(entry, profile, problem, task, context)
            }
            _ => {
                let call = entry.runner.program.call_with(problem.size(), grid_for(problem)?);
                read_alone(problem, task, &*run(entry, call, context)?, context)
            }
        }
    }

    fn solve_open(
        &self,
        entry: &Entry,
        profile: &ProgramProfile,
        problem: &Problem,
        task: Task,
        context: &Context,
    ) -> Result<Reply> {
        let size = problem.size();
        let is_a_copy = profile.mode == InputMode::Nothing && profile.fixed_sizes != [size];
        let call = match &profile.constant {
            _ if !is_a_copy => Some(profile.call(&entry.runner, size)),
            Some(constant) => entry.runner.call_of_copy(constant, size)?,
            None => None,
        };
        let takes_no_size = || {
            let sizes = ranges(&profile.fixed_sizes);
            let solves =
                if sizes.is_empty() { String::new() } else { format!(", and solves n = {sizes}") };
            Error::Unsupported(format!("{} takes no n{solves}", self.name))
        };
        let run = run(entry, call.ok_or_else(takes_no_size)?, context);
        let run = run.map_err(|error| {
            if is_a_copy && matches!(error, Error::Crashed(_)) { takes_no_size() } else { error }
        })?;
        let breaks_the_contract =
            profile.reading.is_contract && contract::parse(run.text.content()).is_err();
        if profile.reading.finds_nothing() || breaks_the_contract {
            return read_alone(problem, task, &run, context);
        }
        let answers = Answers::default();
        let settings = Settings::new(entry.runner.limits.clone(), &answers);
        let settings = settings.with_rules(problem.rules())?;
        let judged = freeform::judge_one_run(&entry.runner, profile, &settings, problem, &run)?;
        // Other code may depend on the size, so a copy that fails shows nothing about the program.
        if is_a_copy && matches!(judged.ruling, Ruling::Failed(_)) {
            return Err(takes_no_size());
        }
        reply_of(judged, &profile.reading, task, &run)
    }
}

fn run(entry: &Entry, call: Call, context: &Context) -> Result<Arc<RunOutput>> {
    let call = Call { command: placeholders::filled_in(&call.command, context), ..call };
    let bounds = Bounds::from_context(context, text::MAX_BYTES as usize);
    let run = RunOutput::capture(&entry.runner.program, call, bounds)?;
    exit_code(&run.finished, context)?;
    Ok(Arc::new(run))
}

fn solve_for_a_judge(
    entry: &Entry,
    contest: &Contest,
    case: &Case,
    task: Task,
    context: &Context,
) -> Result<Reply> {
    let (problem, cases) = (&case.problem, std::slice::from_ref(case));
    let call = entry.runner.program.call_with(problem.size(), contest.write_input(cases));
    let run = run(entry, call, context)?;
    let Some(claim) = only_claim(&run, contest, case, true) else {
        return read_alone(problem, task, &run, context);
    };
    let listing = Listing::from_solutions(problem, &claim.solutions)
        .map_err(|fault| error_of(&fault, fault.describe(0)))?;
    let listed = (case.listed != Listed::FirstThree).then_some(listing.len() as u128);
    Ok(Reply { count: claim.count.or(listed), solution: claim.solutions.into_iter().next() })
}

/// The input for `problem`: the size, followed by a grid of numbers unless the board is open.
fn grid_for(problem: &Problem) -> Result<String> {
    let size = problem.size();
    if problem.is_open() {
        return Ok(format!("{size}\n"));
    }
    // A grid of numbers cannot express given queens, but blocking the squares that they attack leaves the
    // same solutions.
    let candidates = Candidates::from_problem(problem);
    let ruled_out =
        Square::all(size).filter(|square| !candidates.allows(square.row(), square.column()));
    let rows = write_rows(&Problem::open(size).with_blocked(ruled_out)?, &NUMBERS, " ");
    Ok(format!("{size}\n{rows}"))
}

impl External for ProgramSolver {
    fn takes_seed(&self) -> bool {
        self.entries[0].runner.program.command().mentions(placeholders::SEED)
    }

    fn takes_threads(&self) -> bool {
        self.entries[0].runner.program.command().mentions(placeholders::THREADS)
    }

    fn build(&self) -> &str {
        &self.build
    }
}

impl Solver for ProgramSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities<'_> {
        let program = Abilities::new().with_any_rules().run_by(self);
        if self.is_complete {
            program.only(&[Task::Count, Task::First])
        } else {
            program.only(&[Task::First]).incomplete()
        }
    }

    fn lineage(&self) -> &str {
        &self.lineage
    }

    fn setup(&self) -> String {
        self.setup.clone()
    }

    fn engine_version(&self) -> String {
        self.fingerprint.clone()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        let largest = if problem.is_open() { usize::MAX } else { MAX_GRID };
        require_size(&self.name, problem, task, largest)?;
        let entry = self.entry_for(problem.size(), task);
        if entry.runner.program.rules != problem.rules() {
            let (name, own) = (&self.name, entry.runner.program.rules);
            return Err(Error::Unsupported(format!(
                "{name} is taken to keep the rules {own}, and this board has others"
            )));
        }
        match &entry.usage {
            // The format `grid` is what `grid_for` writes for boards outside any judge's format, so every
            // board is supported.
            Usage::Contest(contest, Evidence::Certain | Evidence::Doubtful)
                if contest.name == "grid" =>
            {
                Ok(())
            }
            Usage::Contest(contest, _) if let Err(cause) = contest.case_for(problem, task) => {
                let lacks_a_color = contest.inputs.colors > problem.colors();
                Err(Error::Unsupported(
                    cause + if lacks_a_color { "; it needs --two-color" } else { "" },
                ))
            }
            _ => Ok(()),
        }
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        let no_count = "it prints no count of all solutions; --task first times one solution";
        let reply = self.solve(problem, Task::Count, context)?;
        reply.count.ok_or_else(|| Error::Unsupported(no_count.into()))
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        let first = |reply: Reply| match reply {
            Reply { solution: None, count: None | Some(1..) } => Err(Error::Unsupported(
                "it prints a count and no placement; --task count times that".into(),
            )),
            _ => Ok(reply.solution),
        };
        match self.solve(problem, Task::First, context).and_then(first) {
            Ok(None) if !self.is_complete => {
                Err(Error::Limit("it gave up without a placement".into()))
            }
            Err(Error::InvalidPlacement(fault)) if !self.is_complete => {
                Err(Error::Limit(format!("it gave up: {fault}")))
            }
            outcome => outcome,
        }
    }
}
