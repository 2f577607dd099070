//! Turning a name or a bare command into an `Engine`, and checking that the engine is installed.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::Problem;
use queenlab_core::cnf::dimacs::Projection;
use queenlab_core::cnf::{Encoding, UserEncoder};
use queenlab_core::contract::{Context, Solver};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::digest::short_digest;
use queenlab_reader::patterns::line_pattern;

use super::engine::{Engine, OUTPUT_BYTES};
use super::table::{EngineRow, EngineTable};
use crate::engines::languages::{Formulation, Language};
use crate::process::{self, Bounds, CommandLine};
use crate::programs::fingerprint;

const VARIANT_PLACEHOLDER: &str = "{variant}";
const VERSION_TIME: Duration = Duration::from_secs(30);
/// The default patterns for a version: a number with dots, or else any word with a digit.
const VERSION_PATTERNS: [&str; 2] = [r"(\d+(?:\.\d+)+)", r"(\S*\d\S*)"];

/// What the parts of a name after its colons choose, as in `minizinc:chuffed:dual` or `minisat:binary`.
struct Choices {
    variant: String,
    encoding: Encoding,
    formulation: Formulation,
}

impl Choices {
    /// Reads the choices in `full_name`. Returns `None` if the name has parts that this engine does not take.
    fn from_name(
        full_name: &str,
        row: &EngineRow,
        encoders: &[Arc<dyn UserEncoder>],
    ) -> Option<Result<Self>> {
        let mut parts: Vec<_> = full_name.split(':').skip(1).collect();
        let mut choices = Self {
            variant: row.variant.clone().unwrap_or_default(),
            encoding: Encoding::PAIRWISE,
            formulation: Formulation::default(),
        };
        let is_minizinc = row.takes_models();
        let names_a_model = |part: &&str| is_minizinc && part.parse::<Formulation>().is_ok();
        if row.variant.is_some() && parts.first().is_some_and(|part| !names_a_model(part)) {
            choices.variant = parts.remove(0).to_lowercase();
        }
        match parts[..] {
            [] => Some(Ok(choices)),
            [part] if is_minizinc => {
                Some(part.parse().map(|formulation| Self { formulation, ..choices }))
            }
            [part] if row.takes_encodings() => {
                Some(Encoding::parse(part, encoders).map(|encoding| Self { encoding, ..choices }))
            }
            _ => None,
        }
    }
}

impl Engine {
    /// The engine called `name` in `table`, if it is installed.
    pub fn named(name: &str, table: &EngineTable) -> Result<Self> {
        Self::with_encoders(name, table, &[])
    }

    /// Like [`named`](Self::named), where the encoding in `name` may be one of the users' `encoders`.
    pub(super) fn with_encoders(
        name: &str,
        table: &EngineTable,
        encoders: &[Arc<dyn UserEncoder>],
    ) -> Result<Self> {
        let unknown = |name: &str| Error::Input(format!("there is no engine called {name:?}"));
        let named_row = table.row_for(name).ok_or_else(|| unknown(name))?;
        let full_name =
            named_row.like.clone().map_or(name.into(), |like| like + &name[named_row.name.len()..]);
        let row = table.row_for(&full_name).filter(|row| row.like.is_none());
        let row = row.ok_or_else(|| unknown(&full_name))?;
        let Some(choices) = Choices::from_name(&full_name, row, encoders) else {
            let cause = format!("{} has no variants, so {name:?} names nothing", named_row.name);
            return Err(Error::Input(cause));
        };
        let Choices { variant, encoding, formulation } = choices?;

        let missing = |cause: &dyn fmt::Display| {
            let advice =
                if row.install.is_empty() { String::new() } else { format!(" ({})", row.install) };
            Error::Unsupported(format!("{name} is not installed{advice}: {cause}"))
        };
        let command = |text: &Option<String>| {
            let Some(text) = text else { return Ok(None) };
            let command = CommandLine::parse(text).map_err(|cause| missing(&cause))?;
            Ok::<_, Error>(Some(command.filled_in(VARIANT_PLACEHOLDER, &variant)))
        };
        let (first, count) = (command(&row.first)?, command(&row.count)?);
        let (version, version_line) = match command(&row.version)? {
            Some(command) => version_of(&command, row, &variant)?
                .ok_or_else(|| missing(&format_args!("`{command}` shows no version of it")))?,
            None => Default::default(),
        };
        // A model counter that cannot project onto the queen variables would count a solution once for each
        // assignment of the auxiliary variables.
        let projects = row.projection.is_some_and(|projection| projection != Projection::None);
        let can_count = (projects || !encoding.may_inflate_a_count())
            && !row.cannot_count.as_ref().is_some_and(|pattern| pattern.0.is_match(&version_line));
        let options = if named_row.options.is_empty() { &row.options } else { &named_row.options };
        let mut words = CommandLine::split(options)?;
        words.extend(first.iter().chain(&count).flat_map(CommandLine::words).cloned());
        Ok(Self {
            name: named_row.name.clone() + &name[named_row.name.len()..].to_lowercase(),
            build: with_digest_of_files(options, &words),
            row: EngineRow {
                description: named_row.description.clone(),
                options: options.clone(),
                max_threads: named_row.max_threads.or(row.max_threads),
                counts_without_output: named_row.counts_without_output || row.counts_without_output,
                ..row.clone()
            },
            language: row.language.unwrap_or(Language::Dimacs),
            encoding,
            formulation,
            first,
            count: if can_count { count } else { None },
            version,
        })
    }

    /// An engine for a SAT solver that is given only by its command, and prints in the SAT competition's
    /// format.
    pub fn from_sat_command(name: String, command: CommandLine, encoding: Encoding) -> Self {
        let mut row = EngineRow {
            name: name.clone(),
            language: Some(Language::Dimacs),
            ..EngineRow::default()
        };
        // Only a program that is in the table is asked for its version, since another may not understand the
        // option.
        let (version, build, formulation) = match Self::that_runs(&command.words()[0]) {
            Some(known) if known.language == Language::Dimacs => {
                let EngineRow { seconds, decisions, conflicts, .. } = known.row;
                row = EngineRow { seconds, decisions, conflicts, ..row };
                (known.version, known.build, known.formulation)
            }
            _ => (fingerprint(&command), String::new(), Formulation::default()),
        };
        let (language, first) = (Language::Dimacs, Some(command));
        Self { name, row, language, encoding, formulation, first, count: None, version, build }
    }

    /// The built-in engine whose version command runs `program`, if it is installed.
    fn that_runs(program: &str) -> Option<Self> {
        let table = EngineTable::with_files(&[]).ok()?;
        let runs_it = |command: &str| command.split(' ').next() == Some(program);
        let row = table.rows().iter().find(|row| row.version.as_deref().is_some_and(runs_it))?;
        Self::named(&row.name, &table).ok()
    }

    /// An engine for a SAT solver or a model counter that is given only by its command. It is run on the
    /// formula of the 5x5 board, and its answer shows which of the two it is.
    pub fn from_dimacs_command(command: CommandLine, context: &Context) -> Result<Self> {
        let name = command.words()[0].clone();
        let mut engine = Self::from_sat_command(name, command.clone(), Encoding::PAIRWISE);
        engine.count = Some(command);
        let problem = Problem::open(5);
        match engine.count(&problem, context) {
            Ok(_) => return Ok(Self { first: None, ..engine }),
            Err(stop @ (Error::Cancelled | Error::Input(_))) => return Err(stop),
            Err(_) => {}
        }
        // Report unreadable output now, so that a correct solver is not later judged wrong for its output
        // format.
        match engine.first(&problem, context) {
            Err(Error::Unreadable(cause)) => Err(Error::Input(format!(
                "cannot read the answer of {}: {cause}. It should print `s` and `v` lines, or `s mc COUNT`; a table in --engines can describe other output",
                engine.name
            ))),
            _ => Ok(Self { count: None, ..engine }),
        }
    }
}

/// `options`, and a digest of the files among `words`, so that an edited model or script makes a new build.
fn with_digest_of_files(options: &str, words: &[String]) -> String {
    // A word such as `solve` is no file, even if the current folder has one of that name.
    let paths = words.iter().map(|word| word.rsplit('=').next().unwrap_or(word));
    let paths = paths.filter(|path| path.contains('.') || path.contains(std::path::is_separator));
    let files = paths.filter(|path| std::path::Path::new(path).is_file());
    let contents: Vec<_> = files.filter_map(|path| std::fs::read(path).ok()).collect();
    if contents.is_empty() {
        return options.into();
    }
    format!("{options} {}", short_digest(contents)).trim_start().into()
}

/// The version that `command` prints, and the line that it is in.
fn version_of(
    command: &CommandLine,
    row: &EngineRow,
    variant: &str,
) -> Result<Option<(String, String)>> {
    let context = Context::new().with_timeout(VERSION_TIME);
    let bounds = Bounds::from_context(&context, OUTPUT_BYTES);
    let finished = process::run(command.to_command(), Vec::new(), bounds)?;
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let patterns = match &row.version_pattern {
        Some(pattern) => vec![pattern.replace(VARIANT_PLACEHOLDER, &regex::escape(variant))],
        None => VERSION_PATTERNS.map(String::from).into(),
    };
    Ok(patterns.iter().find_map(|pattern| {
        let version = line_pattern(pattern).ok()?.captures(&stdout)?.get(1)?;
        let line = stdout.lines().nth(stdout[..version.end()].matches('\n').count())?;
        Some((version.as_str().into(), line.into()))
    }))
}
