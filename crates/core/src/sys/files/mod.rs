//! Reading files within a limit, and writing them so that no accident leaves one half written.

mod atomic;
mod destination;
mod locked;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
pub use destination::{Destination, Kind, require_distinct};
pub use locked::{Lock, LockedFile};

/// The name of `path` in messages, where `-` is called "standard input".
pub fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether `path` is a device or a pipe, or stands for a file that is already open, as `/dev/stdout` does.
/// Such a path can only be written to. It must not be read back or replaced.
pub fn is_stream(path: &Path) -> bool {
    const OPEN_FILES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    OPEN_FILES.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|existing| !existing.is_file())
}

/// The content of `path`, if it has at most `limit` bytes. `-` is standard input.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    if is_standard_input(path) {
        return read_at_most(io::stdin(), path, limit);
    }
    let file = File::open(path).map_err(unreadable(path))?;
    if file.metadata().map_err(unreadable(path))?.len() > limit {
        return Err(too_large(path, limit));
    }
    read_at_most(file, path, limit)
}

fn read_at_most(source: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    source.take(limit + 1).read_to_end(&mut content).map_err(unreadable(path))?;
    if content.len() as u64 > limit { Err(too_large(path, limit)) } else { Ok(content) }
}

fn too_large(path: &Path, limit: u64) -> Error {
    Error::Input(format!("{} is larger than the limit of {} MiB", name_of(path), limit >> 20))
}

pub fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Input(format!("cannot read {}: {cause}", name_of(path)))
}

pub fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error + use<> {
    Error::io(format!("write {}", path.display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The first of `path`, `name-2.ext`, `name-3.ext` and so on that does not exist yet or is `reusable`.
pub fn numbered(path: &Path, reusable: impl Fn(&Path) -> bool) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut candidate = path.to_path_buf();
    let mut number = 1;
    while candidate.symlink_metadata().is_ok() && !reusable(&candidate) {
        number += 1;
        candidate = path.with_file_name(format!("{stem}-{number}.{extension}"));
    }
    candidate
}

/// Writes `content` to `path`. If this fails, or the process dies, a regular file keeps its old content.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(unwritable(path))?;
    if is_stream(path) {
        return fs::write(path, content).map_err(unwritable(path));
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    atomic::replace(&target, content).map_err(unwritable(path))
}

/// The folder for the earlier versions of `path`, such as `grades.csv.backups`.
pub fn backups_of(path: &Path) -> PathBuf {
    path.with_added_extension("backups")
}

/// Keeps `content`, which `path` is about to lose, as the next numbered file among its backups.
pub fn back_up(path: &Path, content: &[u8]) -> Result<()> {
    let first = backups_of(path).join(path.file_name().unwrap_or_default());
    replace(&numbered(&first, |backup| fs::read(backup).is_ok_and(|it| it == content)), content)
}

/// The paths of the entries of `folder`, sorted by name, without hidden files.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
        let entry = entry.map_err(unreadable(folder))?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Turns `name` into a file name that every system accepts. If it is too long, its end is kept.
pub fn safe_name(name: &str) -> String {
    const MAX_BYTES: usize = 200;
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_BYTES))..];
    end.replace(|character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character), "_")
}
