//! A program from its source files, built in a scratch folder with the user's own toolchain.

mod build;
pub(crate) mod callers;
mod compilers;
mod facts;
mod language;

pub(crate) use build::{BuildError, Built};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::formats::text::decode;
use crate::sys::digest::sha256_hex;
use crate::sys::files;
use crate::sys::wording::joined;
use language::Language;

/// A folder with more than this is not one program.
const MAX_FILES: usize = 500;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 8;
/// Folders of tools, which are no part of what was written.
const IGNORED: [&str; 6] = ["target", "node_modules", "__pycache__", "__MACOSX", "venv", "build"];

struct SourceFile {
    /// Within the program's folder.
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
}

/// The files of one program.
pub(crate) struct Source {
    language: Language,
    /// Headers and data too.
    files: Vec<SourceFile>,
}

/// Whether `path` has the ending of a language that can be built.
pub(crate) fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

impl Source {
    /// Reads a source file, or a folder with the files of one program.
    pub fn read(path: &Path) -> Result<Self> {
        let mut files = Vec::new();
        if path.is_dir() {
            gather(path, Path::new(""), &mut files)?;
        } else {
            let name = path.file_name().unwrap_or_default().into();
            files.push(SourceFile { path: name, content: files::read(path, MAX_FILE_BYTES)? });
        }
        let mut languages: BTreeSet<_> =
            files.iter().filter_map(|file| Language::of(&file.path)).collect();
        if languages.contains(&Language::Cpp) {
            languages.remove(&Language::C);
        }
        let name = path.display();
        match Vec::from_iter(languages)[..] {
            [language] => Ok(Self { language, files }),
            [] => Err(Error::Input(format!(
                "{name} has no source in C, C++, Java, Python, JavaScript, Rust or Go; to run a command, put -- before it"
            ))),
            ref several => Err(Error::Input(format!(
                "{name} has source in {}, but should be one program",
                joined(several, " and ")
            ))),
        }
    }

    /// Identifies the content.
    pub fn fingerprint(&self) -> String {
        format!("sha256:{:.12}", sha256_hex(self.files.iter().map(|file| &file.content)))
    }

    /// The text of `file` without its comments and strings.
    fn code(&self, file: &SourceFile) -> String {
        facts::code_of(&file.text(), self.language)
    }

    fn code_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| is_source(&file.path))
    }
}

/// Adds the files below `root.join(folder)`. Links are left out, since they could lead anywhere.
fn gather(root: &Path, folder: &Path, found: &mut Vec<SourceFile>) -> Result<()> {
    for path in files::visible_entries(&root.join(folder))? {
        let name = path.file_name().unwrap_or_default();
        let inner = folder.join(name);
        let metadata = path.symlink_metadata().map_err(files::unreadable(&path))?;
        if metadata.is_dir()
            && !IGNORED.iter().any(|ignored| name == *ignored)
            && inner.iter().count() < MAX_DEPTH
        {
            gather(root, &inner, found)?;
        } else if metadata.is_file() && (is_source(&path) || metadata.len() <= MAX_FILE_BYTES) {
            found.push(SourceFile { path: inner, content: files::read(&path, MAX_FILE_BYTES)? });
        }
        if found.len() > MAX_FILES {
            return Err(Error::Input(format!(
                "{} has more than {MAX_FILES} files",
                root.display()
            )));
        }
    }
    Ok(())
}
