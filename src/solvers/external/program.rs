//! A user's own program as a solver.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::exit_code;
use super::printed::Printed;
use crate::board::{Candidates, Problem, Solution, Square};
use crate::contract::{Abilities, Context, Solver, Task, require_size, require_task};
use crate::error::{Error, Result};
use crate::formats::contests::Contest;
use crate::formats::grid::{NUMBERS, write_rows};
use crate::formats::text;
use crate::programs::source::{self, BuildError, Source};
use crate::programs::{Call, Feed, Overrides, Program, Ran, Runner, Understanding, fingerprint};
use crate::sys::process::{Bounds, CommandLine};
use crate::sys::wording::{joined, ranges};

/// The largest board that is written out square by square.
const MAX_GRID: usize = 4096;
/// A program gets at least this long to show how it is used, however short the time limit of a solve.
const DISCOVERY_TIME: Duration = Duration::from_secs(3);

pub(crate) struct ProgramSolver {
    name: String,
    program: Program,
    /// The judge whose input it takes.
    contest: Option<&'static Contest>,
    /// Found out at the first solve.
    understanding: OnceLock<Understanding>,
    setup: String,
    lineage: String,
    fingerprint: String,
    /// `false` if the user says that it is a local search.
    is_complete: bool,
}

impl ProgramSolver {
    /// `command` is a command line, or a source file or folder to build.
    pub fn new(
        name: String,
        command: &str,
        contest: Option<&'static Contest>,
        context: &Context,
    ) -> Result<Self> {
        // The name of a source file may have spaces.
        let words = if Path::new(command).exists() {
            vec![command.into()]
        } else {
            CommandLine::split(command)?
        };
        let (program, origin, fingerprint) = match (CommandLine::new(words.clone()), &words[..]) {
            (Err(_), [path]) if source::is_source(path.as_ref()) || Path::new(path).is_dir() => {
                let source = Source::read(path.as_ref())?;
                (build(&source, path, context)?, path.clone(), source.fingerprint())
            }
            (command, _) => {
                let command = command?;
                (Program::new(command.clone()), command.to_string(), fingerprint(&command))
            }
        };
        // Two names for one command are one witness, and so are `mine:a` and `mine:b`.
        let lineage = name.split_once(':').map_or(origin.clone(), |(family, _)| family.into());
        let setup =
            contest.map_or(origin.clone(), |contest| format!("{origin}, format {}", contest.name));
        Ok(Self {
            name,
            program,
            contest,
            understanding: OnceLock::new(),
            setup,
            lineage,
            fingerprint,
            is_complete: true,
        })
    }

    /// Takes the program for a local search, which gives up where it prints no valid placement.
    pub fn incomplete(self) -> Self {
        Self { is_complete: false, setup: format!("{}, incomplete", self.setup), ..self }
    }

    fn understanding(&self, context: &Context) -> Result<&Understanding> {
        if let Some(understood) = self.understanding.get() {
            return Ok(understood);
        }
        let bounds = Bounds { timeout: DISCOVERY_TIME, ..context.bounds(text::MAX_BYTES as usize) };
        let overrides = Overrides { takes_several: Some(false), ..Overrides::default() };
        let understood =
            Understanding::discover(&mut Runner::new(&self.program, bounds), &overrides)?;
        Ok(self.understanding.get_or_init(|| understood))
    }

    fn run(&self, call: Call, context: &Context) -> Result<Ran> {
        let ran = Ran::of(&self.program, call, context.bounds(text::MAX_BYTES as usize))?;
        exit_code(&ran.finished, context)?;
        if ran.is_orderly() { Ok(ran) } else { Err(Error::Crashed(ran.finished.last_words())) }
    }

    fn solve(&self, problem: &Problem, task: Task, context: &Context) -> Result<Printed> {
        self.supports(problem, task)?;
        let size = problem.size();
        if let Some(contest) = self.contest {
            let case = contest.case_for(problem, task).map_err(Error::Unsupported)?;
            let cases = std::slice::from_ref(&case);
            let ran =
                self.run(self.program.call_with(size, contest.write_input(cases)), context)?;
            return match contest.parse_output(cases, ran.text.content()) {
                Ok(mut claims) => Printed::of_claim(problem, claims.swap_remove(0), case.listed),
                Err(_) => Printed::read(problem, &ran, None),
            };
        }
        if !problem.is_open() || problem.colors() == 2 {
            return Printed::read(
                problem,
                &self.run(self.program.call_with(size, grid_for(problem)?), context)?,
                None,
            );
        }
        let understood = self.understanding(context)?;
        if understood.feed == Feed::Nothing && understood.fixed_sizes != [size] {
            return Err(Error::Unsupported(format!(
                "{} takes no n, and solves n = {}",
                self.name,
                ranges(&understood.fixed_sizes)
            )));
        }
        Printed::read(
            problem,
            &self.run(self.program.call(understood.feed, &[size]), context)?,
            Some(understood),
        )
    }
}

/// The program as written, or else its LeetCode function.
fn build(source: &Source, path: &str, context: &Context) -> Result<Program> {
    let functions = source.functions();
    let needs_caller =
        !source.has_entry_point() || source.has_solution_class() || !source.has_explicit_start();
    match source
        .build(functions.last().filter(|_| needs_caller).map(String::as_str), context.bounds(0))
    {
        Ok(program) => Ok(program),
        Err(BuildError::Stopped(error)) => Err(error),
        Err(BuildError::Rejected(said)) => Err(Error::Input(format!(
            "{path} does not build: {}",
            joined(said.lines().take(4), " ")
        ))),
    }
}

/// The size, and then a number grid unless the board is open.
fn grid_for(problem: &Problem) -> Result<String> {
    let size = problem.size();
    if problem.is_open() {
        return Ok(format!("{size}\n"));
    }
    // A number grid has no queens, but blocking what they attack leaves the same solutions.
    let candidates = Candidates::of(problem);
    let ruled_out =
        Square::all(size).filter(|square| !candidates.allows(square.row(), square.column()));
    Ok(format!(
        "{size}\n{}",
        write_rows(&Problem::open(size).with_blocked(ruled_out)?, &NUMBERS, " ")
    ))
}

impl Solver for ProgramSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities<'_> {
        let program = Abilities::new().running_a_program();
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
        require_size(
            &self.name,
            problem,
            task,
            if problem.is_open() { usize::MAX } else { MAX_GRID },
        )?;
        match self.contest {
            Some(contest) => contest.case_for(problem, task).map(drop).map_err(Error::Unsupported),
            None => Ok(()),
        }
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.solve(problem, Task::Count, context)?.count()
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        match self.solve(problem, Task::First, context).and_then(Printed::first) {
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
