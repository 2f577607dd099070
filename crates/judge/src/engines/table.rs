//! The table of engines: how to run each, and how to read its reply.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use queenlab_core::cnf::dimacs::Projection;
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;
use queenlab_reader::patterns::line_pattern;
use regex::Regex;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::engines::languages::Language;
use crate::formats::toml_file::TomlFile;
use crate::process::{CommandLine, Shell};

const BUILT_IN: &str = include_str!("engines.toml");

/// A regular expression in which `^` and `$` are the ends of a line.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        line_pattern(&source).map(Self)
    }
}

/// One engine in the table. docs/engines.md explains each key. A key that is left out defaults to the
/// conventions of the SAT competition.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct EngineRow {
    pub name: String,
    pub description: String,
    pub install: String,
    /// If set, this row is only a shorter name for the engine named here. The row may still have options of
    /// its own.
    pub(super) like: Option<String>,
    #[serde(deserialize_with = "in_any_case")]
    pub(super) language: Option<Language>,
    /// The default value of `{variant}` in the commands. A name can choose another after a colon.
    pub(super) variant: Option<String>,
    #[serde(deserialize_with = "in_any_case")]
    pub(super) projection: Option<Projection>,

    pub(super) version: Option<String>,
    pub(super) version_pattern: Option<String>,
    /// If this matches the line with the version, the variant cannot count.
    pub(super) cannot_count: Option<Pattern>,
    pub(super) first: Option<String>,
    pub(super) count: Option<String>,
    /// Arguments that come before those of `first` and `count`, to pass on the seed and the threads.
    pub(super) options: String,
    /// The most threads that the engine accepts. It gets this many if more are asked for.
    pub(super) max_threads: Option<NonZeroUsize>,
    /// Whether the engine still counts correctly when the MiniZinc model prints nothing for a solution.
    pub(super) counts_without_output: bool,
    pub(super) exit_codes: Option<Vec<i32>>,

    pub(super) satisfiable: Option<Pattern>,
    pub(super) unsatisfiable: Option<Pattern>,
    pub(super) unknown: Option<Pattern>,
    pub(super) solutions: Option<Pattern>,
    pub(super) each_solution: Option<Pattern>,
    pub(super) exhausted: Option<Pattern>,

    pub(super) seconds: Option<Pattern>,
    pub(super) milliseconds: Option<Pattern>,
    pub(super) decisions: Option<Pattern>,
    pub(super) conflicts: Option<Pattern>,
}

/// Reads a keyword that may be written in any letter case.
fn in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(String::deserialize(deserializer)?.to_lowercase().into_deserializer()).map(Some)
}

impl EngineRow {
    pub fn has_variants(&self) -> bool {
        self.variant.is_some()
    }

    pub fn takes_encodings(&self) -> bool {
        self.language == Some(Language::Dimacs)
    }

    pub fn takes_models(&self) -> bool {
        self.language == Some(Language::Minizinc)
    }

    /// Makes each word of the commands that names a file in `folder` mean that file, from any current folder.
    fn find_files_in(&mut self, folder: &Path) {
        let commands = [&mut self.version, &mut self.first, &mut self.count].into_iter().flatten();
        for command in commands.chain([&mut self.options]) {
            let words = CommandLine::split(command).unwrap_or_default();
            let found = |word: &String| {
                let path = folder.join(word);
                let is_a_file = word.contains(['.', '/', '\\']) && path.is_file();
                if is_a_file { path.to_string_lossy().into_owned() } else { word.clone() }
            };
            let moved: Vec<_> = words.iter().map(found).collect();
            if moved != words {
                // No shell runs the command, so it must not get PowerShell's call operator.
                *command = Shell::NATIVE.join(&moved).trim_start_matches("& ").into();
            }
        }
    }

    /// What is wrong with the row, beyond its syntax.
    fn fault(&self) -> Option<String> {
        let mut commands = [&self.version, &self.first, &self.count].into_iter().flatten();
        let has_words =
            |command: &str| CommandLine::split(command).is_ok_and(|words| !words.is_empty());
        let unreadable = commands.find(|command| !has_words(command));
        let numbers =
            [&self.solutions, &self.seconds, &self.milliseconds, &self.decisions, &self.conflicts];
        let cause = if self.name.is_empty()
            || self.name.contains(|c: char| ",:".contains(c) || c.is_whitespace() || c.is_control())
        {
            "needs a name without commas, colons and spaces".into()
        } else if CommandLine::split(&self.options).is_err() {
            "has options with an open quote".into()
        } else if self.like.is_some() {
            return None;
        } else if self.language.is_none() {
            "needs a language: dimacs, minizinc, asp, smt2 or lp".into()
        } else if self.first.is_none() && self.count.is_none() {
            "needs a command for first or for count".into()
        } else if let Some(command) = unreadable {
            format!("has the command {command:?}, which is empty or has an open quote")
        } else if self.each_solution.is_some() && self.exhausted.is_none() {
            "has each_solution without exhausted, so a partial count could pass for the whole"
                .into()
        } else if numbers.into_iter().flatten().any(|pattern| pattern.0.captures_len() < 2) {
            "has a pattern for a number, but no (group) around the number".into()
        } else {
            let cause =
                line_pattern(&self.version_pattern.as_ref()?.replace("{variant}", "")).err()?;
            format!("has a version_pattern that cannot be read: {cause}")
        };
        Some(format!("this engine {cause}"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableFile {
    engine: Vec<Spanned<EngineRow>>,
}

pub struct EngineTable {
    rows: Vec<EngineRow>,
}

impl EngineTable {
    /// The built-in engines, and those of a user's `files`, which replace any of the same name.
    pub fn with_files(files: &[PathBuf]) -> Result<Self> {
        let mut rows = parse(&TomlFile(Text::from_decoded("the built-in engines", BUILT_IN)))?;
        for path in files {
            for mut row in parse(&TomlFile::read(path)?)? {
                row.find_files_in(path.parent().unwrap_or(Path::new("")));
                rows.retain(|earlier| !earlier.name.eq_ignore_ascii_case(&row.name));
                rows.push(row);
            }
        }
        Ok(Self { rows })
    }

    pub fn rows(&self) -> &[EngineRow] {
        &self.rows
    }

    /// The row that `row` is a shorter name for, or else `row` itself.
    pub fn real_row<'a>(&'a self, row: &'a EngineRow) -> &'a EngineRow {
        row.like.as_ref().and_then(|like| self.row_for(like)).unwrap_or(row)
    }

    /// What to install for `row`.
    pub fn advice_for<'a>(&'a self, row: &'a EngineRow) -> &'a str {
        let real = self.real_row(row);
        if real.install.is_empty() { "put its command on the PATH" } else { &real.install }
    }

    /// The row for `name`, which may have a variant after a colon.
    pub fn row_for(&self, name: &str) -> Option<&EngineRow> {
        let family = name.split(':').next()?;
        self.rows.iter().find(|row| row.name.eq_ignore_ascii_case(family))
    }
}

fn parse(toml: &TomlFile) -> Result<Vec<EngineRow>> {
    let file: TableFile = toml.parse()?;
    let mut rows: Vec<EngineRow> = Vec::new();
    for spanned in file.engine {
        let span = spanned.span();
        let row = spanned.into_inner();
        if let Some(cause) = row.fault() {
            return Err(toml.error_at(span, cause));
        }
        if rows.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&row.name)) {
            return Err(toml.error_at(span, format!("{} is here twice", row.name)));
        }
        rows.push(row);
    }
    Ok(rows)
}
