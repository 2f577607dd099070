//! The text of a user's model, and the copies of it that an engine gets.
//!
//! A copy is one file: the model, followed by the files that it includes and its data files. Edits never add
//! or remove a line within those files, so that the line numbers in an engine's messages can be mapped back
//! to the user's own lines.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::files;
use queenlab_reader::patterns::pattern;
use regex::Captures;

use super::asp::Asp;
use super::dialect::{Definition, Dialect, Parameter};
use super::minizinc::Minizinc;
use crate::engines::languages::Language;

#[derive(Clone)]
pub struct ModelSource {
    pub(super) name: String,
    pub(super) dialect: &'static dyn Dialect,
    text: String,
    /// `text` with its comments and strings replaced by spaces, so that byte offsets are the same in both.
    pub(super) code: String,
    /// For each file, the line of `text` at which it starts, and the file's name.
    first_lines: Vec<(usize, String)>,
    /// The extra command-line arguments that the user passes on to the engine.
    pub(super) arguments: Vec<String>,
    /// A hash that identifies the model, with all its files.
    pub(super) digest: String,
}

fn dialect_of(path: &Path) -> Option<&'static dyn Dialect> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "mzn" => Some(&Minizinc),
        "lp" | "asp" => Some(&Asp),
        _ => None,
    }
}

impl ModelSource {
    pub fn is_a_model(path: &Path) -> bool {
        dialect_of(path).is_some()
    }

    /// Whether a user's model can be in `language`.
    pub fn supports_language(language: Language) -> bool {
        [Minizinc.conventions().language, Asp.conventions().language].contains(&language)
    }

    /// Reads the model at `path`. Any of `arguments` that name further model or data files are appended to
    /// its text.
    pub fn read(path: &Path, arguments: &[String]) -> Result<Self> {
        let dialect = dialect_of(path)
            .ok_or_else(|| Error::Input(format!("{} is no model", path.display())))?;
        let is_a_part = |word: &String| word.ends_with(".dzn") || Self::is_a_model(word.as_ref());
        let (more_files, arguments): (Vec<_>, Vec<_>) =
            arguments.iter().cloned().partition(is_a_part);
        let mut source = Self {
            name: files::name_of(path),
            dialect,
            text: String::new(),
            code: String::new(),
            first_lines: Vec::new(),
            arguments,
            digest: String::new(),
        };
        let mut paths: Vec<_> =
            [path.into()].into_iter().chain(more_files.iter().map(PathBuf::from)).collect();
        let mut seen = BTreeSet::new();
        while !paths.is_empty() {
            let path = paths.remove(0);
            if seen.insert(path.canonicalize().map_err(files::unreadable(&path))?) {
                paths.extend(source.append(&path)?);
            }
        }
        let others = source.arguments.iter().filter(|word| Path::new(word).is_file());
        let others = others.filter_map(|word| std::fs::read(word).ok());
        source.digest = short_digest(others.chain([source.text.clone().into()]));
        Ok(source)
    }

    /// Appends the file at `path`, and returns the local files that it includes, which the caller must append
    /// too.
    fn append(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let file = Text::read(path)?;
        let mut text = file.content().to_string();
        let comments = pattern(self.dialect.conventions().comments_and_strings);
        let mut code =
            comments.replace_all(&text, |found: &Captures<'_>| blank(&found[0])).into_owned();
        let mut included = Vec::new();
        for found in pattern(r#"#?\binclude\s*"([^"\n]+)"\s*[;.]"#).captures_iter(file.content()) {
            let (place, beside) =
                (found.get_match().range(), files::folder_of(path).join(&found[1]));
            if beside.is_file() && code[place.clone()].contains("include") {
                text.replace_range(place.clone(), &blank(&found[0]));
                code.replace_range(place, &blank(&found[0]));
                included.push(beside);
            }
        }
        if !self.first_lines.is_empty() {
            let separator = format!("\n{}\n", self.dialect.separator(&self.code));
            self.text += &separator;
            self.code += &separator;
        }
        self.first_lines.push((1 + self.text.matches('\n').count(), file.name().into()));
        self.text += &text;
        self.code += &code;
        Ok(included)
    }

    /// The user's own file and line for this `line` of a copy, as in `queens.mzn:7`.
    pub(super) fn place_of(&self, line: usize) -> String {
        let part = self.first_lines.iter().rfind(|(first, _)| *first <= line);
        part.map_or(self.name.clone(), |(first, name)| format!("{name}:{}", line - first + 1))
    }

    /// Whether the model has output statements of its own, and none of them mentions the variable or
    /// predicate `name`.
    pub(super) fn leaves_out_of_its_output(&self, name: &str) -> bool {
        let statements = pattern(self.dialect.conventions().output_statements);
        let output: Vec<_> =
            statements.find_iter(&self.code).map(|found| &self.text[found.range()]).collect();
        let mention =
            pattern(&format!(r"\b{}\b", regex::escape(name.split('(').next().unwrap_or(name))));
        !output.is_empty() && !output.iter().any(|statement| mention.is_match(statement))
    }

    pub fn language(&self) -> Language {
        self.dialect.conventions().language
    }

    pub fn default_engine(&self) -> &'static str {
        self.dialect.conventions().default_engine
    }

    pub(super) fn optimizes(&self) -> bool {
        pattern(self.dialect.conventions().objective).is_match(&self.code)
    }

    /// The text of a copy of the model, with each of `parameters` set to `size` and the `added` statements at
    /// its end. Statements that would hide the queens from us are blanked out.
    pub(super) fn copy(&self, parameters: &[Parameter], size: usize, added: &str) -> String {
        let hiding = pattern(self.dialect.conventions().hiding_statements);
        let blank_out = |found: regex::Match<'_>| (found.range(), blank(found.as_str()));
        let mut edits: Vec<_> = hiding.find_iter(&self.code).map(blank_out).collect();
        let mut definitions = String::new();
        for parameter in parameters {
            match &parameter.definition {
                Definition::Assigned { place, .. } => edits.push((place.clone(), size.to_string())),
                Definition::Open(text) => definitions += &text.replace("{n}", &size.to_string()),
            }
        }
        // Apply the edits from the end backwards, so that no edit shifts the byte ranges of those still to
        // come.
        edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        let mut text = self.text.clone();
        for (place, replacement) in edits {
            text.replace_range(place, &replacement);
        }
        if definitions.is_empty() && added.is_empty() {
            return text;
        }
        format!("{text}\n{}\n{definitions}\n{added}\n", self.dialect.separator(&self.code))
    }

    /// A literal number that the author may have computed by hand from the size in `parameters`, such as 7 or
    /// 64 for n = 8, with its file and line. A copy with another size would leave such a number unchanged.
    pub(super) fn number_that_may_follow(
        &self,
        parameters: &[Parameter],
    ) -> Option<(usize, String)> {
        /// Smaller numbers appear in most models for reasons that have nothing to do with the size.
        const SMALLEST: usize = 3;
        let size = parameters.iter().find_map(Parameter::value).filter(|&size| size >= SMALLEST)?;
        let is_related = |number: usize| {
            number.abs_diff(size) <= 1
                || number.abs_diff(size.saturating_mul(2)) <= 2
                || [size / 2, size.saturating_mul(size)].contains(&number)
        };
        let is_a_definition = |start: usize| {
            parameters.iter().any(|parameter| match &parameter.definition {
                Definition::Assigned { place, .. } => place.start == start,
                Definition::Open(_) => false,
            })
        };
        pattern(r"\b\d+\b").find_iter(&self.code).find_map(|found| {
            let number = found.as_str().parse().ok()?;
            if number < SMALLEST || !is_related(number) || is_a_definition(found.start()) {
                return None;
            }
            let line = 1 + self.code[..found.start()].matches('\n').count();
            Some((number, self.place_of(line)))
        })
    }

    /// The board size of a model that has it hard-coded, if every range such as `1..8` has the same length.
    pub(super) fn written_size(&self) -> Option<usize> {
        let ranges = pattern(r"\b([01])\s*\.\.\s*(\d{1,3})\b");
        let length = |found: Captures<'_>| {
            Some(found[2].parse::<usize>().ok()? + usize::from(&found[1] == "0"))
        };
        let mut lengths =
            ranges.captures_iter(&self.code).filter_map(length).filter(|&length| length > 2);
        let first = lengths.next()?;
        lengths.all(|length| length == first).then_some(first)
    }
}

/// As many spaces as `text` has bytes, with its line breaks.
fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}
