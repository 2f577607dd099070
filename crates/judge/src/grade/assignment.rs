//! What a class is asked to do: the parts, and for each its task, sizes, limits and points.

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::time::Duration;

use glob::{MatchOptions, Pattern};
use queenlab_core::board::Rules;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::wording::{joined, printable};
use queenlab_reader::patterns::pattern;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::formats::contests::Contest;
use crate::formats::sizes::{Sizes, parse_sizes};
use crate::formats::toml_file::TomlFile;
use crate::process::Clock;
use crate::programs::Prints;
use crate::verify::{Job, Settings};

const DEFAULT_MEMORY_BYTES: u64 = 1_000_000_000;
const MAX_SECONDS: f64 = 3600.0;
const MAX_POINTS: f64 = 1e6;

pub struct Assignment<'a> {
    pub title: Option<String>,
    /// A hash of the content of the assignment file. `None` if the assignment was given by flags, not by a
    /// file.
    pub digest: Option<String>,
    pub parts: Vec<Part<'a>>,
}

pub struct Part<'a> {
    pub name: String,
    /// What the program must do. If `None`, a program is graded on whichever task it is seen to attempt.
    pub task: Option<Job>,
    pub points: f64,
    pub settings: Settings<'a>,
    files: Option<Pattern>,
}

impl<'a> Assignment<'a> {
    /// An assignment with a single part, which the command-line flags in `settings` describe.
    pub fn from_flags(settings: Settings<'a>) -> Self {
        let asks_for = |prints| settings.overrides.prints.contains(&prints);
        let task = match settings.contest {
            Some(contest) => Some(Job::Contest(contest.name)),
            None if asks_for(Prints::All) => Some(Job::List),
            None if asks_for(Prints::Count) => Some(Job::Count),
            None if settings.overrides.prints.is_empty() => None,
            None => Some(Job::One),
        };
        let settings = scored(settings);
        let part = Part { name: String::new(), task, points: 100.0, settings, files: None };
        Self { title: None, digest: None, parts: vec![part] }
    }

    /// Reads the file at `path`. Its parts add their own settings to the `common` ones.
    pub fn read(path: &Path, common: Settings<'a>) -> Result<Self> {
        let toml = TomlFile::read(path)?;
        let error_at = |(span, cause): FileError| toml.error_at(span, cause);
        let file: AssignmentFile = toml.parse()?;
        if file.part.is_empty() {
            return Err(toml.0.error("there is no [[part]]"));
        }
        let common = Settings { seed: file.seed, ..scored(common) };
        let mut parts: Vec<Part<'a>> = Vec::new();
        for (table, number) in file.part.iter().zip(1..) {
            let part = table.get_ref().to_part(number, common.clone()).map_err(error_at)?;
            if parts.iter().any(|earlier| earlier.name == part.name) {
                return Err(error_at((table.span(), format!("two parts are named {}", part.name))));
            }
            parts.push(part);
        }
        // The digest is taken of the parsed TOML written out again, so that comments and layout do not change
        // it.
        let tables = toml.parse::<toml::Table>()?;
        Ok(Self {
            title: file.title.as_deref().map(printable),
            digest: Some(short_digest([tables.to_string()])),
            parts,
        })
    }

    pub(super) fn is_from_a_file(&self) -> bool {
        self.digest.is_some()
    }
}

/// `settings` with scoring turned on, with their time limit in CPU time, and with the default memory limit if they have none.
fn scored(mut settings: Settings<'_>) -> Settings<'_> {
    settings.is_scored = true;
    settings.limits.clock = Clock::Cpu;
    settings.limits.memory_bytes.get_or_insert(DEFAULT_MEMORY_BYTES);
    settings
}

impl Part<'_> {
    /// Whether the program at `path` may be meant for this part. The part's `files` pattern only has to match
    /// the end of the path, since students wrap their files in folders of their own.
    pub(super) fn admits(&self, path: &Path) -> bool {
        let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        self.files.as_ref().is_none_or(|pattern| {
            (0..names.len())
                .any(|first| pattern.matches_with(&joined(&names[first..], "/"), options))
        })
    }

    /// Describes the program that this part looks for in a hand-in, such as "program named part1.*".
    pub(super) fn describe_program(&self) -> String {
        let named = self.files.as_ref().map(|files| format!(" named {files}"));
        let with =
            self.settings.function.as_ref().map(|name| format!(" with a function {name}(n)"));
        format!("program{}{}", named.unwrap_or_default(), with.unwrap_or_default())
    }
}

/// An error in the assignment file: its range of bytes, and the message.
type FileError = (Range<usize>, String);

fn invalid<T, U>(value: &Spanned<T>, cause: impl Into<String>) -> Result<U, FileError> {
    Err((value.span(), cause.into()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentFile {
    title: Option<String>,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    part: Vec<Spanned<PartTable>>,
}

/// One `[[part]]`. docs/grade.md explains each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartTable {
    name: Option<String>,
    task: Spanned<TaskName>,
    rules: Option<Spanned<String>>,
    colors: Option<Spanned<usize>>,
    format: Option<Spanned<String>>,
    sizes: Option<Spanned<toml::Value>>,
    points: Spanned<f64>,
    timeout: Option<Spanned<f64>>,
    memory: Option<Spanned<u32>>,
    files: Option<Spanned<String>>,
    function: Option<Spanned<String>>,
    variables: Option<Spanned<String>>,
    #[serde(rename = "breaks-symmetry")]
    breaks_symmetry: Option<Spanned<bool>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase", remote = "Self")]
enum TaskName {
    Count,
    List,
    One,
    Grid,
    Judge,
    Cnf,
}

/// A task may be written in any letter case.
impl<'de> Deserialize<'de> for TaskName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(String::deserialize(deserializer)?.to_lowercase().into_deserializer())
    }
}

impl PartTable {
    fn to_part<'a>(
        &self,
        number: usize,
        mut settings: Settings<'a>,
    ) -> Result<Part<'a>, FileError> {
        let name = *self.task.get_ref();
        settings.contest = self.contest()?;
        settings.allows_prompts = name == TaskName::Grid;
        settings = self.with_rules(settings)?;
        let is_plain = settings.rules.is_plain();
        // Beyond these sizes, the right answer would take too long to work out or to print.
        let (task, prints, allowed_sizes) = match (name, settings.contest) {
            (TaskName::Grid, Some(contest)) => (Job::Contest(contest.name), None, 1..=10),
            (_, Some(contest)) => (Job::Contest(contest.name), None, contest.inputs.sizes.clone()),
            (TaskName::Count, _) => {
                (Job::Count, Some(Prints::Count), 1..=if is_plain { 27 } else { 18 })
            }
            (TaskName::List, _) => (Job::List, Some(Prints::All), 1..=13),
            (TaskName::One, _) => {
                (Job::One, Some(Prints::One), 1..=if is_plain { 1_000_000 } else { 1000 })
            }
            _ => (Job::Formula, None, 1..=50),
        };
        settings.overrides.prints = prints.into_iter().collect();
        settings.overrides.sizes = match (&self.sizes, settings.contest) {
            (Some(sizes), _) => Some(read_sizes(sizes, allowed_sizes)?),
            (None, Some(contest)) => Some(contest.inputs.usual_sizes()),
            (None, None) => {
                return invalid(&self.task, r#"this part needs sizes, such as sizes = "4..10""#);
            }
        };
        if let Some(timeout) = &self.timeout {
            settings.limits.timeout =
                Duration::from_secs_f64(positive(timeout, "timeout", MAX_SECONDS)?);
        }
        if let Some(memory) = &self.memory {
            if *memory.get_ref() == 0 {
                return invalid(memory, "memory is in megabytes, and must be above 0");
            }
            settings.limits.memory_bytes = Some(u64::from(*memory.get_ref()) * 1_000_000);
        }
        if let Some(function) = &self.function {
            if prints.is_none() {
                let cause = "a function gets only n, so its task must be count, list or one";
                return invalid(function, cause);
            }
            if !pattern(r"^[A-Za-z_][A-Za-z0-9_]*$").is_match(function.get_ref()) {
                let cause = "expected only the name of a function, such as count_queens";
                return invalid(function, cause);
            }
            settings.function = Some(function.get_ref().clone());
        }
        if let Some(variables) = &self.variables {
            require_a_formula(name, variables)?;
            settings.formula.numbering =
                Some(variables.get_ref().parse().or_else(|cause| invalid(variables, cause))?);
        }
        if let Some(breaks_symmetry) = &self.breaks_symmetry {
            require_a_formula(name, breaks_symmetry)?;
            settings.formula.breaks_symmetry = *breaks_symmetry.get_ref();
        }
        let read_pattern = |files: &Spanned<String>| {
            Pattern::new(files.get_ref())
                .or_else(|error| invalid(files, format!("this is no file pattern: {}", error.msg)))
        };
        Ok(Part {
            name: self
                .name
                .as_deref()
                .map_or(format!("Part {number}"), |name| printable(name.trim())),
            task: Some(task),
            points: positive(&self.points, "points", MAX_POINTS)?,
            settings,
            files: self.files.as_ref().map(read_pattern).transpose()?,
        })
    }

    fn with_rules<'a>(&self, mut settings: Settings<'a>) -> Result<Settings<'a>, FileError> {
        let span = self.rules.as_ref().map_or(self.task.span(), Spanned::span);
        let in_the_file = |error: Error| (span.clone(), error.to_string());
        let rules = self
            .rules
            .as_ref()
            .map_or(Ok(Rules::QUEENS), |rules| rules.get_ref().parse())
            .map_err(in_the_file)?;
        match self.task.get_ref() {
            TaskName::Count => settings.overrides.prints = vec![Prints::Count],
            TaskName::List | TaskName::Cnf if rules.has_regions() => {
                return Err((span, "with regions, the task must be one or count".into()));
            }
            _ => {}
        }
        settings.with_rules(rules).map_err(in_the_file)
    }

    /// The online judge whose input format the part uses. `None` if the program's input is only the size n.
    fn contest(&self) -> Result<Option<&'static Contest>, FileError> {
        let name = match (*self.task.get_ref(), &self.colors, &self.format) {
            (TaskName::Judge, None, Some(format)) => format.get_ref(),
            (TaskName::Judge, None, None) => {
                let cause = r#"this part needs a format, such as format = "uva11195""#;
                return invalid(&self.task, cause);
            }
            (TaskName::Grid, None, None) => "grid",
            (TaskName::Grid, Some(colors), None) => match colors.get_ref() {
                1 => "grid",
                2 => "lanqiao",
                _ => return invalid(colors, "colors must be 1 or 2"),
            },
            (TaskName::Grid, _, Some(format)) | (_, None, Some(format)) => {
                return invalid(format, r#"format goes only with task = "judge""#);
            }
            (_, Some(colors), _) => {
                return invalid(colors, r#"colors goes only with task = "grid""#);
            }
            (_, None, None) => return Ok(None),
        };
        let span = self.format.as_ref().map_or(self.task.span(), Spanned::span);
        name.parse().map(Some).map_err(|error: Error| (span, error.to_string()))
    }
}

fn require_a_formula<T>(task: TaskName, value: &Spanned<T>) -> Result<(), FileError> {
    if task == TaskName::Cnf {
        Ok(())
    } else {
        invalid(value, r#"this key goes only with task = "cnf""#)
    }
}

fn positive(value: &Spanned<f64>, key: &str, max: f64) -> Result<f64, FileError> {
    let number = *value.get_ref();
    if !(0.01..=max).contains(&number) {
        return invalid(value, format!("{key} must be from 0.01 to {max}"));
    }
    Ok(number)
}

/// Reads `"4..10"`, `[8, 50]` or `8`, and returns the sizes in rising order.
fn read_sizes(
    value: &Spanned<toml::Value>,
    allowed: RangeInclusive<usize>,
) -> Result<Vec<usize>, FileError> {
    let as_text =
        |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let typed = match value.get_ref() {
        toml::Value::Array(items) => joined(items.iter().map(as_text), ","),
        other => as_text(other),
    };
    let Sizes(mut sizes) = parse_sizes(&typed).or_else(|cause| invalid(value, cause))?;
    sizes.sort_unstable();
    sizes.dedup();
    if let Some(size) = sizes.iter().find(|size| !allowed.contains(size)) {
        let (min, max) = allowed.into_inner();
        return invalid(value, format!("this task takes n = {min} to {max}, not {size}"));
    }
    Ok(sizes)
}
