//! Finding the programs in a folder that may hold several, with tests and other scripts between them.

use std::path::{Path, PathBuf};

use queenlab_core::error::Result;
use queenlab_reader::patterns::pattern;

use super::gather::{files_below, read_files};
use super::language::Language;
use super::{Source, SourceFile, facts, functions};

/// A file or folder with one of these words in its name is seldom the program that is meant.
const SECONDARY_WORDS: &str = r"(?x)\b(
    tests?|testing|tester|conftest|spec|checker|setup|init|
    plot\w*|graphs?|charts?|visuali\w+|gui|bench\w*|timings?|experiments?|analy\w+|
    old|backup|bak|copy|drafts?|scratch|unused|broken|buggy|
    examples?|samples?|demo|reference|template|starter|skeleton|provided)\b";

/// A file at which a program could start.
pub(crate) struct Candidate {
    /// The file's path relative to the folder that was searched.
    pub path: PathBuf,
    /// The program that consists of this file and the files beside it that it refers to.
    pub source: Source,
    /// This file with all others that start no program of their own, if that makes more files than `source`
    /// has. It is needed for a project whose parts lie in several folders.
    pub whole_project: Option<Source>,
    /// Whether the file looks like a test, a helper or an earlier version.
    pub is_secondary: bool,
}

/// The files below `folder` that could start a program, those with the shortest path first.
pub(crate) fn candidates_in(folder: &Path) -> Result<Vec<Candidate>> {
    let files = read_files(folder, &files_below(folder)?)?;
    let mut files: Vec<_> = files.into_iter().map(ProjectFile::new).collect();
    files.sort_by_key(|file| (file.path().iter().count(), file.path().as_os_str().len()));
    let mut candidates = Vec::new();
    for file in files.iter().filter(|file| file.could_start()) {
        let source = Source::read(&folder.join(file.path()))?;
        let project = project_of(file, &files);
        let is_imported = |other: &ProjectFile| {
            other.is_script()
                && other.path() != file.path()
                && !has_a_secondary_name(other.path())
                && facts::imports(&other.file.text(), &file.file.stem())
        };
        let is_a_module = !file.has_main && file.is_script() && files.iter().any(is_imported);
        let is_secondary = is_a_module || has_a_secondary_name(file.path());
        let path = file.path().to_path_buf();
        let whole_project = (project.len() > source.files.len()).then(|| Source {
            files: project,
            named: Some(path.clone()),
            ..source.clone()
        });
        candidates.push(Candidate { path, source, whole_project, is_secondary });
    }
    Ok(candidates)
}

struct ProjectFile {
    file: SourceFile,
    language: Option<Language>,
    /// The file's text without comments and strings. It is empty if the file is not source code.
    code: String,
    has_main: bool,
}

impl ProjectFile {
    fn new(file: SourceFile) -> Self {
        let language = Language::from_path(&file.path);
        let code =
            language.map(|language| facts::code_of(&file.text(), language)).unwrap_or_default();
        let has_main = language.is_some_and(|language| facts::has_main(&code, language));
        Self { file, language, code, has_main }
    }

    fn path(&self) -> &Path {
        &self.file.path
    }

    fn is_script(&self) -> bool {
        matches!(self.language, Some(Language::Python | Language::JavaScript))
    }

    /// Whether a program could start in this file. A file of a compiled language without a `main` counts if
    /// it has a function that takes one argument, since an assignment may ask for just such a function.
    fn could_start(&self) -> bool {
        let is_a_script_with_code = self.is_script() && !self.code.trim().is_empty();
        self.has_main
            || is_a_script_with_code
            || !functions::with_one_argument(&self.code).is_empty()
    }
}

/// `start` and the other `files` that could be a part of its program.
fn project_of(start: &ProjectFile, files: &[ProjectFile]) -> Vec<SourceFile> {
    let is_c_family = |language| matches!(language, Some(Language::C | Language::Cpp));
    let is_a_part = |other: &ProjectFile| match other.language {
        None => true,
        _ if has_a_secondary_name(other.path()) && !has_a_secondary_name(start.path()) => false,
        language if is_c_family(language) => is_c_family(start.language) && !other.has_main,
        // A Java class may have a `main` of its own and still be used by another.
        Some(Language::Java) if other.has_main => {
            start.language == other.language && start.code.contains(&*other.file.stem())
        }
        language => language == start.language && (other.is_script() || !other.has_main),
    };
    let mut project = vec![start.file.clone()];
    for other in files.iter().filter(|other| other.path() != start.path() && is_a_part(other)) {
        // Leave out a duplicate of a file, because the compiler would find everything in it defined twice.
        let is_a_copy = other.language.is_some()
            && !other.is_script()
            && project.iter().any(|earlier| earlier.content == other.file.content);
        if !is_a_copy {
            project.push(other.file.clone());
        }
    }
    project
}

fn has_a_secondary_name(path: &Path) -> bool {
    // Java packages such as `com/example` are conventional, and do not mean that the file is an example.
    let path = path.to_string_lossy();
    let path = pattern(r"(com|org)[/\\]example[/\\](demo[/\\])?").replace(&path, "");
    let words = pattern(r"([a-z])([A-Z])|[_\d]").replace_all(&path, "$1 $2");
    pattern(SECONDARY_WORDS).is_match(&words.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secondary_names_are_whole_words() {
        for path in ["test_queens.py", "src/test/java/A.java", "QueensTest.java", "old2/main.c"] {
            assert!(has_a_secondary_name(Path::new(path)), "{path}");
        }
        for path in ["contest.cpp", "fastest.py", "golden.c", "src/main/java/org/example/A.java"] {
            assert!(!has_a_secondary_name(Path::new(path)), "{path}");
        }
    }
}
