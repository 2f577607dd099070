//! Where a command's output goes.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{folder_of, unwritable};
use crate::error::{Error, Result};

/// A kind of file that this program writes, and may therefore replace.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub name: &'static str,
    /// What every such file starts with.
    pub start: &'static str,
}

const MARKUP: Kind = Kind { name: "a page or a plot", start: "<" };
/// A file with one of these endings would be opened as something that it is not.
const OTHER_FORMATS: [&str; 12] =
    ["png", "jpg", "jpeg", "gif", "webp", "pdf", "eps", "tex", "csv", "docx", "svg", "html"];

/// Refuses two `outputs`, each with its flag, that are one file.
pub(crate) fn require_distinct(outputs: &[(&str, Option<&Path>)]) -> Result<()> {
    let place = |path: &Path| {
        let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).or_else(|| std::path::absolute(path).ok())
    };
    let mut earlier = Vec::new();
    for &(flag, path) in outputs {
        // A device or a pipe takes one output after the other.
        let Some(path) = path.filter(|path| path.is_file() || !path.exists()) else { continue };
        if let Some((other, _)) = earlier.iter().find(|(_, other)| *other == place(path)) {
            return Err(Error::Input(format!(
                "{other} and {flag} are the same file, {}",
                path.display()
            )));
        }
        earlier.push((flag, place(path)));
    }
    Ok(())
}

/// A file that is written once the work is done, to a place that is checked before it.
pub(crate) struct Destination {
    path: PathBuf,
    kind: Kind,
}

impl Destination {
    pub fn for_page(path: &Path) -> Result<Self> {
        Self::for_markup(path, "html")
    }

    pub fn for_picture(path: &Path) -> Result<Self> {
        Self::for_markup(path, "svg")
    }

    fn for_markup(path: &Path, format: &str) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if ending != format && OTHER_FORMATS.contains(&ending.as_str()) {
            let advice =
                if ending == "png" { "; the page of `report --html` saves PNG" } else { "" };
            return Err(Error::Input(format!(
                "{} would hold {}, so it should end in .{format}{advice}",
                path.display(),
                format.to_uppercase()
            )));
        }
        Self::prepare(path, MARKUP)
    }

    /// Refuses a place that cannot be written, or that holds another kind of file.
    pub fn prepare(path: &Path, kind: Kind) -> Result<Self> {
        fs::create_dir_all(folder_of(path)).map_err(unwritable(path))?;
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => {
                return Err(unwritable(path)(io::ErrorKind::IsADirectory.into()));
            }
            Ok(existing) if existing.is_file() => {
                let opened = OpenOptions::new().read(true).append(true).open(path);
                let mut start = Vec::new();
                opened
                    .and_then(|file| file.take(kind.start.len() as u64).read_to_end(&mut start))
                    .map_err(unwritable(path))?;
                if !start.is_empty() && start != kind.start.as_bytes() {
                    return Err(Error::Input(format!(
                        "{} exists and is not {}, so it is not replaced",
                        path.display(),
                        kind.name
                    )));
                }
            }
            Ok(_) => {}
            Err(_) => drop(Draft::new(path, b"").map_err(unwritable(path))?),
        }
        Ok(Self { path: path.into(), kind })
    }

    /// If this fails, a regular file keeps what it had.
    pub fn write(&self, content: &str) -> Result<()> {
        // The work may have put something there meanwhile.
        Self::prepare(&self.path, self.kind)?;
        // A device must not be replaced, and neither must the file behind `/dev/stdout`.
        if fs::metadata(&self.path).is_ok_and(|existing| !existing.is_file())
            || self.path.starts_with("/dev")
        {
            return fs::write(&self.path, content).map_err(unwritable(&self.path));
        }
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        Draft::new(&target, content.as_bytes())
            .and_then(|draft| draft.replace(&target))
            .map_err(unwritable(&self.path))
    }
}
