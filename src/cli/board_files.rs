//! Instances from board files.

use std::path::{Path, PathBuf};

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_core::formats::board::{Options, read_board};
use queenlab_core::formats::text::Text;
use queenlab_core::instances::{Instance, OPEN};
use queenlab_judge::formats::contests::Contest;

/// How to read a board file.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoardForm {
    /// The online judge in whose input format the file is, if any.
    pub contest: Option<&'static Contest>,
    pub options: Options,
}

impl BoardForm {
    /// The boards in a file, at least one.
    pub fn read(self, path: &Path) -> Result<Vec<Problem>> {
        let text = Text::read(path)?;
        let Some(contest) = self.contest else {
            return Ok(vec![read_board(&text, self.options)?]);
        };
        let cases = contest.read_input(&text, self.options.rules.unwrap_or_default())?;
        if cases.is_empty() {
            return Err(text.error("expected a board, found none"));
        }
        Ok(cases.into_iter().map(|case| case.problem).collect())
    }
}

/// The boards in `paths`, each named after its file.
pub(crate) fn from_files(paths: &[PathBuf], form: BoardForm) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].contains(path) {
            continue;
        }
        let mut name = shortest_name(path, paths);
        if let Some(diagonals) = form.options.diagonals {
            name = format!("{name}:{diagonals}");
        }
        let problems = form.read(path)?;
        let several = problems.len() > 1;
        for (problem, case) in problems.into_iter().zip(1..) {
            let name = if several { format!("{name}#{case}") } else { name.clone() };
            instances
                .push(Instance { file: Some(path.clone()), ..Instance::named(&name, problem) });
        }
    }
    Ok(instances)
}

/// The file's name, or its whole path if the name is ambiguous: if another file in `all` has the same name,
/// or if it is `open`, the name of open boards.
fn shortest_name(path: &Path, all: &[PathBuf]) -> String {
    let is_ambiguous =
        all.iter().any(|other| other != path && other.file_name() == path.file_name());
    match path.file_name() {
        Some(name) if !is_ambiguous && name != OPEN => name.to_string_lossy().into_owned(),
        _ if path == Path::new(OPEN) => format!("./{OPEN}"),
        _ => path.display().to_string(),
    }
}
