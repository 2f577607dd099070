//! Where a command's output goes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{atomic, folder_of, unwritable};
use crate::error::{Error, Result};
use crate::sys::digest::short_digest;

/// A kind of file that this program writes, and may therefore replace.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    /// What every such file starts with. One `*` may stand for text that varies.
    pub start: &'static str,
    /// What opens and what closes a comment, in a format that has comments. The file then ends with a comment
    /// that holds its digest, so that an edit is noticed and not lost.
    pub comment: Option<[&'static str; 2]>,
}

/// The words before the digest in the last line of a file.
const SEAL: &str = "queenlab replaces this file only while it is unedited:";
const MARKUP_COMMENT: Option<[&str; 2]> = Some(["<!-- ", " -->"]);

/// The HTML pages and SVG pictures that any version of queenlab writes start with these texts.
const PAGE: Kind = Kind {
    name: "a page that queenlab wrote",
    start: "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">*\
        default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\
        <link rel=\"icon\" href=\"data:,\">",
    comment: MARKUP_COMMENT,
};
const PICTURE: Kind = Kind {
    name: "a picture that queenlab wrote",
    start: "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=*\
        font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#222\"><title>",
    comment: MARKUP_COMMENT,
};
/// The number of bytes at the start of a file that are read to recognize its kind.
const START_BYTES: u64 = 512;
/// File extensions that promise a certain format. A page or picture is refused under one that is not its own,
/// because other programs would open it as the wrong format.
const OTHER_FORMATS: [&str; 12] =
    ["png", "jpg", "jpeg", "gif", "webp", "pdf", "eps", "tex", "csv", "docx", "svg", "html"];

impl Kind {
    /// Whether the file at `path` can be read and is of this kind.
    pub fn describes(self, path: &Path) -> bool {
        let (first, later) = self.start.split_once('*').unwrap_or((self.start, ""));
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        read.is_ok() && start.strip_prefix(first).is_some_and(|rest| rest.contains(later))
    }

    /// `content`, followed by the comment with its digest.
    fn sealed(self, content: &str) -> String {
        let Some([open, close]) = self.comment else { return content.into() };
        let content = content.trim_end_matches('\n');
        format!("{content}\n{open}{SEAL} {}{close}\n", short_digest([content]))
    }

    /// Whether the file at `path` no longer matches its digest. A file without one, such as a page of an
    /// earlier version, cannot be checked.
    pub fn is_edited(self, path: &Path) -> Option<bool> {
        let [open, _] = self.comment?;
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let (content, _) = text.rsplit_once(&format!("{open}{SEAL}"))?;
        Some(self.sealed(content) != text)
    }
}

/// Fails if two of `outputs` are the same file, or if one is `-`, which nobody means as the name of a file. Each
/// output comes with the flag that named it, for the message.
pub fn require_distinct(outputs: &[(&str, Option<&Path>)]) -> Result<()> {
    let place = |path: &Path| {
        let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).or_else(|| std::path::absolute(path).ok())
    };
    let mut earlier = Vec::new();
    for &(flag, path) in outputs {
        if path == Some(Path::new("-")) {
            return Err(Error::Input(format!("{flag} needs the name of a file, and cannot be -")));
        }
        // A device or a pipe may be named twice, since it receives one output after the other.
        let Some(path) = path.filter(|path| path.is_file() || !path.exists()) else { continue };
        if let Some((other, _)) = earlier.iter().find(|(_, other)| *other == place(path)) {
            let message = format!("{other} and {flag} are the same file, {}", path.display());
            return Err(Error::Input(message));
        }
        earlier.push((flag, place(path)));
    }
    Ok(())
}

/// An output file that is written once the work is done. Its path is checked before the work starts, so that
/// a bad path wastes no work.
pub struct Destination {
    path: PathBuf,
    kind: Kind,
    /// Whether the user has allowed, with `--force`, that a file of another kind is replaced.
    is_forced: bool,
}

impl Destination {
    pub fn for_page(path: &Path, is_forced: bool) -> Result<Self> {
        Self::for_markup(path, "html", PAGE, is_forced)
    }

    pub fn for_picture(path: &Path, is_forced: bool) -> Result<Self> {
        Self::for_markup(path, "svg", PICTURE, is_forced)
    }

    fn for_markup(path: &Path, format: &str, kind: Kind, is_forced: bool) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if ending != format && OTHER_FORMATS.contains(&ending.as_str()) {
            let advice =
                if ending == "png" { "; the page of `report --html` saves PNG" } else { "" };
            let (path, content) = (path.display(), format.to_uppercase());
            let message =
                format!("{path} would hold {content}, so it should end in .{format}{advice}");
            return Err(Error::Input(message));
        }
        Self::prepare(path, kind, is_forced)
    }

    /// Checks `path` and creates its folder. Fails if the path cannot be written or, unless `is_forced`, if
    /// it holds another kind of file.
    pub fn prepare(path: &Path, kind: Kind, is_forced: bool) -> Result<Self> {
        require_distinct(&[("the output", Some(path))])?;
        fs::create_dir_all(folder_of(path)).map_err(unwritable(path))?;
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => {
                return Err(unwritable(path)(io::ErrorKind::IsADirectory.into()));
            }
            Ok(existing) if existing.is_file() => {
                OpenOptions::new().read(true).append(true).open(path).map_err(unwritable(path))?;
                let refusal = |reason: String| {
                    let path = path.display();
                    Err(Error::Input(format!(
                        "{path} {reason}, so it is not replaced without --force"
                    )))
                };
                if !is_forced && existing.len() > 0 && !kind.describes(path) {
                    return refusal(format!("exists and is not {}", kind.name));
                }
                if !is_forced && kind.is_edited(path) == Some(true) {
                    return refusal("has been edited".into());
                }
            }
            Ok(_) => {}
            // An empty temporary file shows whether the folder can be written.
            Err(_) => drop(atomic::write_temporary(path, b"").map_err(unwritable(path))?),
        }
        Ok(Self { path: path.into(), kind, is_forced })
    }

    /// Writes `content` to the destination. If this fails, a regular file keeps its old content.
    pub fn write(&self, content: &str) -> Result<()> {
        // Check again, because a file may have appeared at the path while the work was running.
        Self::prepare(&self.path, self.kind, self.is_forced)?;
        super::replace(&self.path, self.kind.sealed(content).as_bytes())
    }
}
