//! The shape of a program: what is left of it without its names, comments and layout.

use std::collections::BTreeSet;
use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::digest::short_digest;
use queenlab_reader::patterns::pattern;

use super::gather::{files_below, read_files};
use super::language::Language;
use super::{Source, SourceFile, facts};

/// Programs with fewer tokens of their own are alike by chance. A backtracking search as textbooks print it
/// has about twice as many.
const FEWEST_TOKENS: usize = 120;

/// The lines of the code that the teacher has handed out, as their tokens.
#[derive(Default)]
pub struct Starter(BTreeSet<Vec<String>>);

impl Starter {
    /// Reads a source file, or a folder with some.
    pub fn read(path: &Path) -> Result<Self> {
        let files = if path.is_dir() {
            read_files(path, &files_below(path)?)?
        } else {
            Source::read(path)?.files
        };
        let starter = Self(files.iter().flat_map(lines_of).collect());
        if starter.0.is_empty() {
            return Err(Error::Input(format!("{} has no source code", path.display())));
        }
        Ok(starter)
    }

    pub(crate) fn digest(&self) -> String {
        short_digest(self.0.iter().flatten())
    }
}

impl Source {
    /// A digest that is the same for programs that differ only in names, comments, strings and layout. `None`
    /// if too little of the program is not `starter` code.
    pub(crate) fn shape(&self, starter: &Starter) -> Option<String> {
        let mut own_tokens = 0;
        let mut shapes = Vec::new();
        for lines in self.files.iter().map(lines_of).filter(|lines| !lines.is_empty()) {
            own_tokens +=
                lines.iter().filter(|line| !starter.0.contains(*line)).map(Vec::len).sum::<usize>();
            let is_a_name =
                |token: &str| token.starts_with(|it: char| it.is_alphabetic() || it == '_');
            let tokens =
                lines.iter().flatten().map(|token| if is_a_name(token) { "x" } else { token });
            shapes.push(short_digest(tokens));
        }
        // The files are ordered by their names, which must not matter.
        shapes.sort();
        (own_tokens >= FEWEST_TOKENS).then(|| short_digest(shapes))
    }
}

/// The tokens of each line of code in `file`. Braces and semicolons are left out, since they are mostly a
/// matter of style.
fn lines_of(file: &SourceFile) -> Vec<Vec<String>> {
    let language = Language::from_path(&file.path).or(file.is_header().then_some(Language::C));
    let code = language.map(|language| facts::code_of(&file.text(), language)).unwrap_or_default();
    let token = pattern(r"\w+|[^\s{};]");
    let tokens =
        |line| token.find_iter(line).map(|found| found.as_str().into()).collect::<Vec<_>>();
    code.lines().map(tokens).filter(|line| !line.is_empty()).collect()
}
