//! A user's own formulas as an encoding for the SAT solvers, for `compare`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use queenlab_core::board::Problem;
use queenlab_core::cnf::{UserEncoder, UserFormula};
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::{self, Text};
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::files;

use super::Settings;
use super::formula::{declaration_for, find_mode};
use crate::check::formula::{self, Declaration, Findings};
use crate::check::{Failure, FailureKind};
use crate::formats::dimacs::header_in;
use crate::process::{Bounds, Ending};
use crate::programs::{InputMode, RunOutput, Runner};

/// The boards on which a program's formulas are checked before any is timed. If the rules allow few solutions
/// there, the first larger boards that have some are checked too.
const CHECKED_SIZES: [usize; 6] = [4, 5, 6, 7, 8, 9];
/// The formulas of this many boards are kept, since all samples of a board are taken at about the same time.
const KEPT_FORMULAS: usize = 2;

pub struct CheckedEncoder {
    pub(super) name: String,
    pub(super) setup: String,
    pub(super) lineage: String,
    source: Source,
    declared: Declaration,
    /// What the check found wrong. Then no formula is timed, since a wrong one may be quick for that reason.
    fault: Option<Fault>,
    /// The latest formulas. The lock also keeps two runs of the program from writing the same file.
    recent: Mutex<Vec<(usize, Encoded)>>,
}

type Encoded = Result<Arc<UserFormula>, Fault>;

enum Source {
    Program(Box<Runner>, InputMode),
    /// A formula, and the one board that it is for.
    Fixed(Text, Problem),
}

/// Why there is no formula.
#[derive(Clone)]
enum Fault {
    Crashed(String),
    Hung,
    TooLarge,
    Broken(String),
}

impl CheckedEncoder {
    /// Whether `path` names a file with a formula, and not a program.
    pub fn is_a_formula(path: &Path) -> bool {
        path.extension().is_some_and(|ending| {
            ["cnf", "dimacs"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        })
    }

    /// The encoder whose only formula is the file at `path`, which must be for one of the `boards`.
    pub fn from_file(
        name: &str,
        path: &Path,
        boards: &[&Problem],
        settings: &Settings<'_>,
    ) -> Result<Self> {
        let (origin, bytes) = (files::name_of(path), text::read_bytes(path)?);
        let encoder = Self::from_text(queenlab_reader::clean(&origin, &bytes), boards, settings)?;
        let setup = format!("{origin} {}", short_digest([bytes]));
        Ok(Self { name: name.into(), setup, lineage: origin, ..encoder })
    }

    pub(super) fn from_program(
        runner: Runner,
        boards: &[&Problem],
        settings: &Settings<'_>,
    ) -> Result<Self> {
        let mode = find_mode(&runner, settings)?;
        let run = runner.run(mode, &[CHECKED_SIZES[0]])?;
        if mode == InputMode::Nothing && run.ended_normally() {
            return Self::from_text(run.text.clone(), boards, settings);
        }
        // A program that fails in every way of getting n shows its fault best in the usual one.
        let mode = if mode == InputMode::Nothing { InputMode::Stdin } else { mode };
        let declared = declaration_for(&runner, mode, settings)?;
        let (mut fault, mut excludes_a_solution) = (None, false);
        for size in
            CHECKED_SIZES.into_iter().chain(runner.program.probes.all()).collect::<BTreeSet<_>>()
        {
            let run = runner.run(mode, &[size])?;
            fault = fault_of_a_run(&run, size);
            if fault.is_none() {
                let findings = formula::check(
                    &settings.open_board(size),
                    &run.text,
                    declared,
                    &settings.context(),
                );
                excludes_a_solution |= findings.as_ref().is_ok_and(|it| it.excludes_a_solution);
                fault = fault_in(findings, size)?;
            }
            if fault.is_some() {
                break;
            }
        }
        // The flag is for all encoders of a command, and some of them may keep every solution.
        let breaks_symmetry = declared.breaks_symmetry && excludes_a_solution;
        let declared = Declaration { breaks_symmetry, ..declared };
        Ok(Self::new(Source::Program(Box::new(runner), mode), declared, fault))
    }

    /// A formula does not say what board it is for, so that is the first of `boards` for which it is right.
    fn from_text(text: Text, boards: &[&Problem], settings: &Settings<'_>) -> Result<Self> {
        for &board in boards {
            let findings = formula::check(board, &text, settings.formula, &settings.context());
            let numbering = findings.as_ref().ok().and_then(|findings| findings.numbering);
            let fault = fault_in(findings, board.size())?;
            if fault.is_none() || boards.len() == 1 {
                let declared = Declaration { numbering, ..settings.formula };
                return Ok(Self::new(Source::Fixed(text, board.clone()), declared, fault));
            }
        }
        Err(text.error("this formula is right for none of the boards; name its one board with --sizes or --board"))
    }

    fn new(source: Source, declared: Declaration, fault: Option<Fault>) -> Self {
        let (name, setup, lineage) = Default::default();
        Self { name, setup, lineage, source, declared, fault, recent: Mutex::default() }
    }

    /// Makes the formula. The outer error is one that ends the comparison.
    fn produce(&self, problem: &Problem, context: &Context) -> Result<Result<UserFormula, Fault>> {
        let size = problem.size();
        let broken = |error: Error| {
            Fault::Broken(format!("its formula for n = {size} cannot be read: {error}"))
        };
        let (runner, mode) = match &self.source {
            Source::Fixed(text, _) => {
                return Ok(formula::read(problem, text, self.declared).map_err(broken));
            }
            Source::Program(runner, mode) => (runner, *mode),
        };
        let usual = runner.limits.bounds();
        let timeout = usual.timeout.max(context.program_timeout().unwrap_or_default());
        let bounds = Bounds { timeout, output_bytes: text::MAX_BYTES as usize, ..usual };
        let run = RunOutput::capture(&runner.program, runner.program.call(mode, &[size]), bounds)?;
        if let Some(fault) = fault_of_a_run(&run, size) {
            return Ok(Err(fault));
        }
        let formula = formula::read(&runner.program.open_board(size), &run.text, self.declared)
            .map_err(broken);
        Ok(formula.map(|formula| UserFormula {
            encoder_time: Some(run.finished.usage.wall_time),
            ..formula
        }))
    }
}

fn fault_of_a_run(run: &RunOutput, size: usize) -> Option<Fault> {
    // An exit code alone is no crash, since `void main` leaves an arbitrary one.
    let has_only_failed = run.has_failed_quietly() && header_in(run.text.content()).is_none();
    match run.finished.ending {
        _ if run.ended_normally() && !has_only_failed => None,
        Ending::TimedOut => Some(Fault::Hung),
        Ending::Flooded => Some(Fault::TooLarge),
        _ => {
            let place = last_place_in(&run.finished.stderr)
                .map(|place| format!(" ({place})"))
                .unwrap_or_default();
            Some(Fault::Crashed(format!(
                "for n = {size}, the encoder {}{place}",
                run.finished.error_summary()
            )))
        }
    }
}

/// The innermost file and line of a Python traceback. Other languages name the place in the error's own line.
fn last_place_in(stderr: &str) -> Option<String> {
    let found = queenlab_reader::patterns::pattern(r#"File "(?:[^"]*[/\\])?([^"]+)", line (\d+)"#)
        .captures_iter(stderr)
        .last()?;
    Some(format!("{}:{}", &found[1], &found[2]))
}

fn fault_in(findings: Result<Findings>, size: usize) -> Result<Option<Fault>> {
    let failure = match findings {
        Ok(findings) => findings.failure.or(findings.undeclared_breaking),
        Err(Error::Input(cause)) => Some(Failure::unreadable(cause)),
        Err(other) => return Err(other),
    };
    Ok(failure.map(|Failure { kind, cause, .. }| {
        let verdict = if kind == FailureKind::Wrong { "is wrong" } else { "cannot be accepted" };
        Fault::Broken(format!("its formula for n = {size} {verdict}: {cause}"))
    }))
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Crashed(cause) => Self::Crashed(cause),
            Fault::Hung => Self::TimedOut,
            Fault::TooLarge => {
                Self::Limit(format!("a formula may have {} MiB", text::MAX_BYTES >> 20))
            }
            Fault::Broken(cause) => Self::Unreadable(cause),
        }
    }
}

impl UserEncoder for CheckedEncoder {
    fn name(&self) -> &str {
        &self.name
    }

    fn setup(&self) -> String {
        let breaking = if self.declared.breaks_symmetry { ", breaks symmetry" } else { "" };
        format!("{}{breaking}", self.setup)
    }

    fn lineage(&self) -> &str {
        &self.lineage
    }

    fn breaks_symmetry(&self) -> bool {
        self.declared.breaks_symmetry
    }

    fn supports(&self, problem: &Problem) -> Result<()> {
        let refusal = match &self.source {
            Source::Fixed(_, board) if board == problem => return Ok(()),
            Source::Fixed(..) => "is the formula of another board",
            Source::Program(..) if problem.colors() > 1 => {
                "gets only n, so it has no formula for two colors"
            }
            Source::Program(..) if problem.regions().is_some() => {
                "gets only n, so it has no formula for regions"
            }
            Source::Program(runner, _) if runner.program.rules != problem.rules() => {
                "is for other rules"
            }
            Source::Program(..) if problem.size() == 0 => "is not asked for the empty board",
            // The solution that it keeps of a class may be the one that this board rules out.
            Source::Program(..) if self.breaks_symmetry() && !problem.is_open() => {
                "breaks the symmetry of the open board, which this board lacks"
            }
            Source::Program(..) => return Ok(()),
        };
        Err(Error::Unsupported(format!("{} {refusal}", self.name)))
    }

    fn formula(&self, problem: &Problem, context: &Context) -> Result<Arc<UserFormula>> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone().into());
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = recent.iter().find(|(size, _)| *size == problem.size()) {
            return Ok(known.clone()?);
        }
        let made = self.produce(problem, context)?.map(Arc::new);
        recent.insert(0, (problem.size(), made.clone()));
        recent.truncate(KEPT_FORMULAS);
        Ok(made?)
    }
}
