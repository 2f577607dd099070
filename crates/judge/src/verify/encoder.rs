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
use queenlab_reader::patterns::pattern;

use super::formula::{declaration_for, find_mode, findings_for, test};
use super::test_loop::open_boards;
use super::{Examination, Settings};
use crate::check::formula::{self, Declaration};
use crate::check::{Failure, FailureKind};
use crate::formats::dimacs::header_in;
use crate::process::{Bounds, Ending};
use crate::programs::{InputMode, RunOutput, Runner};

/// The boards on which a program's formulas are checked before any is timed. If the rules allow few solutions
/// there, the first larger boards that have some are checked too.
const CHECKED_SIZES: [usize; 6] = [4, 5, 6, 7, 8, 9];
/// The formulas of this many boards are kept, since all samples of a board are taken at about the same time.
const KEPT_FORMULAS: usize = 2;
const PYTHON_PLACE: &str = r#"File "(?:[^"]*[/\\])?([^"]+)", line (\d+)"#;

pub struct CheckedEncoder {
    pub(super) name: String,
    pub(super) setup: String,
    pub(super) lineage: String,
    source: Source,
    declared: Declaration,
    /// What the check found wrong. Then no formula is timed, since a wrong one may be quick for that reason.
    failure: Option<Failure>,
    /// The latest formulas. The lock also keeps two runs of the program from writing the same file.
    recent: Mutex<Vec<(usize, Encoded)>>,
}

type Encoded = Result<Arc<UserFormula>, Box<Failure>>;

enum Source {
    Program(Box<Runner>, InputMode),
    /// A formula, and the one board that it is for.
    Fixed(Text, Problem),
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
        let sizes: BTreeSet<_> = CHECKED_SIZES.into_iter().chain(runner.probes.all()).collect();
        let cases = open_boards(&sizes.into_iter().collect::<Vec<_>>(), true, settings.rules);
        let mut checked = Examination::default();
        let excludes_a_solution = test(&runner, mode, declared, &cases, settings, &mut checked)?;
        // The flag is for all encoders of a command, and some of them may keep every solution.
        let breaks_symmetry = declared.breaks_symmetry && excludes_a_solution;
        let declared = Declaration { breaks_symmetry, ..declared };
        Ok(Self::new(Source::Program(Box::new(runner), mode), declared, checked.failure))
    }

    /// A formula does not say what board it is for, so that is the first of `boards` for which it is right.
    fn from_text(text: Text, boards: &[&Problem], settings: &Settings<'_>) -> Result<Self> {
        for &board in boards {
            let findings = findings_for(board, &text, settings.formula, settings)?;
            let failure = findings.failure.or(findings.undeclared_breaking);
            if failure.is_none() || boards.len() == 1 {
                let failure = failure.map(|it| Failure { size: Some(board.size()), ..it });
                let declared = Declaration { numbering: findings.numbering, ..settings.formula };
                return Ok(Self::new(Source::Fixed(text, board.clone()), declared, failure));
            }
        }
        Err(text.error("this formula is right for none of the boards; name its one board with --sizes or --board"))
    }

    fn new(source: Source, declared: Declaration, failure: Option<Failure>) -> Self {
        let (name, setup, lineage) = Default::default();
        Self { name, setup, lineage, source, declared, failure, recent: Mutex::default() }
    }

    /// Makes the formula. The outer error is one that ends the comparison.
    fn produce(&self, problem: &Problem, context: &Context) -> Result<Encoded> {
        let size = problem.size();
        let read = |problem: &Problem, text: &Text, encoder_time| {
            let formula = formula::read(problem, text, self.declared);
            let failure = |error: Error| {
                Box::new(Failure { size: Some(size), ..Failure::unreadable(error.to_string()) })
            };
            formula
                .map(|formula| Arc::new(UserFormula { encoder_time, ..formula }))
                .map_err(failure)
        };
        let (runner, mode) = match &self.source {
            Source::Fixed(text, _) => return Ok(read(problem, text, None)),
            Source::Program(runner, mode) => (runner, *mode),
        };
        let usual = runner.limits.bounds();
        let timeout = usual.timeout.max(context.program_timeout().unwrap_or_default());
        let bounds = Bounds { timeout, output_bytes: text::MAX_BYTES as usize, ..usual };
        let run = RunOutput::capture(&runner.program, runner.program.call(mode, &[size]), bounds)?;
        if has_failed(&run) {
            return Ok(Err(Failure::from_ending(&run).in_run(&Arc::new(run), size).into()));
        }
        Ok(read(&runner.program.open_board(size), &run.text, Some(run.finished.usage.wall_time)))
    }
}

/// An exit code alone is no failure, since `void main` leaves an arbitrary one.
fn has_failed(run: &RunOutput) -> bool {
    !run.ended_normally() || (run.has_failed_quietly() && header_in(run.text.content()).is_none())
}

/// What a solver reports if its formula has this `failure`.
fn error_of(failure: &Failure) -> Error {
    let (size, cause) = (failure.size.unwrap_or_default(), &failure.cause);
    let Some(run) = failure.run.as_ref().filter(|run| has_failed(run)) else {
        let verdict =
            if failure.kind == FailureKind::Wrong { "is wrong" } else { "cannot be accepted" };
        return Error::Unreadable(format!("its formula for n = {size} {verdict}: {cause}"));
    };
    match run.finished.ending {
        Ending::TimedOut => Error::TimedOut,
        Ending::Flooded => {
            Error::Limit(format!("a formula may have {} MiB", text::MAX_BYTES >> 20))
        }
        _ => {
            // Python names the place in its traceback, and other languages in the error's own line.
            let place = pattern(PYTHON_PLACE).captures_iter(&run.finished.stderr).last();
            let place = place.map(|found| format!(" ({}:{})", &found[1], &found[2]));
            let (summary, place) = (run.finished.error_summary(), place.unwrap_or_default());
            Error::Crashed(format!("for n = {size}, the encoder {summary}{place}"))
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
        if let Some(failure) = &self.failure {
            return Err(error_of(failure));
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(size, _)| *size == problem.size());
        if known.is_none() {
            recent.insert(0, (problem.size(), self.produce(problem, context)?));
            recent.truncate(KEPT_FORMULAS);
        }
        recent[known.unwrap_or(0)].1.as_ref().cloned().map_err(|failure| error_of(failure))
    }
}
