//! A program from its source files, built in a scratch folder with the user's own toolchain.

mod answers;
mod build;
mod built;
pub(crate) mod callers;
mod compilers;
mod constant;
mod facts;
mod functions;
mod gather;
mod installation;
mod java;
mod language;
mod notebook;
mod project;
mod releases;
mod scripts;
mod shape;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) use built::{BuildError, Built, run_in};
pub(crate) use constant::SizeConstant;
pub(crate) use facts::Facts;
pub(crate) use gather::{MAX_FILES, is_tool_folder};
use language::Language;
pub(crate) use language::Variables;
pub(crate) use project::{Candidate, candidates_in};
use queenlab_core::formats::text::decode;
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::wording::joined;
pub use shape::Starter;

#[derive(Clone)]
struct SourceFile {
    /// The file's path relative to the program's folder.
    path: PathBuf,
    content: Vec<u8>,
}

impl SourceFile {
    fn text(&self) -> Cow<'_, str> {
        decode(&self.content)
    }

    fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
    }

    fn is_header(&self) -> bool {
        self.has_extension("h") || self.has_extension("hpp")
    }

    fn has_code(&self) -> bool {
        is_source(&self.path) || self.is_header()
    }

    /// The file's name as an argument for a tool, with `./` in front if it could be taken for a flag.
    fn as_argument(&self) -> String {
        if self.name().starts_with(['-', '@']) { format!("./{}", self.name()) } else { self.name() }
    }
}

/// The files of one program.
#[derive(Clone)]
pub struct Source {
    language: Language,
    /// All files of the program, including its headers and data.
    files: Vec<SourceFile>,
    /// The file that the user named, unless that was a folder.
    named: Option<PathBuf>,
    pub variables: Variables,
    /// Whether the build checks every access to an array.
    sanitizes: bool,
}

/// Whether `path` has the extension of a language that can be built.
pub fn is_source(path: &Path) -> bool {
    Language::from_path(path).is_some()
}

impl Source {
    fn new(language: Language, files: Vec<SourceFile>, named: Option<PathBuf>) -> Self {
        Self { language, files, named, variables: Variables::default(), sanitizes: false }
    }

    /// A short digest of the contents of all files, which identifies this version of the source.
    pub fn fingerprint(&self) -> String {
        short_digest(self.files.iter().map(|file| &file.content))
    }

    /// The content of each file with code.
    pub fn code_contents(&self) -> impl Iterator<Item = &[u8]> {
        self.files.iter().filter(|file| file.has_code()).map(|file| &file.content[..])
    }

    /// A copy whose build stops at the first access outside an array, if the language has such builds.
    pub fn with_sanitizers(&self) -> Option<Self> {
        let has_them = matches!(self.language, Language::C | Language::Cpp);
        has_them.then(|| Self { sanitizes: true, ..self.clone() })
    }

    /// The names of its files, without their folders.
    pub fn file_names(&self) -> Vec<String> {
        let names = self.files.iter().filter_map(|file| file.path.file_name());
        names.map(|name| name.to_string_lossy().into_owned()).collect()
    }

    /// The text of `file` with spaces for its comments and strings.
    fn code(&self, file: &SourceFile) -> String {
        facts::code_of(&file.text(), self.language)
    }

    fn code_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| is_source(&file.path))
    }

    fn all_code(&self) -> String {
        joined(self.files.iter().filter(|file| file.has_code()).map(|file| self.code(file)), "\n")
    }
}
