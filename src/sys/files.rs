//! Files that no accident leaves half written, and that two processes do not write at once.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A regular file that this process holds a lock on, also across replacements of its content.
pub(crate) struct OwnedFile {
    /// As the user gave it.
    name: PathBuf,
    /// Behind any symbolic link.
    target: PathBuf,
    /// Positioned at its end.
    file: File,
}

impl OwnedFile {
    /// Locks an existing file, and leaves it as it is. `None` if there is none.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        loop {
            let file = match OpenOptions::new().read(true).append(true).open(path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
                opened => opened.map_err(unwritable(path))?,
            };
            if !file.metadata().map_err(unwritable(path))?.is_file() {
                return Err(Error::Input(format!("{} is not a regular file", path.display())));
            }
            lock(&file, path)?;
            // The owner may have replaced the file between the two steps, and let go of the old one.
            if is_same_file(&file, path) {
                return Ok(Some(Self {
                    name: path.into(),
                    target: fs::canonicalize(path).map_err(unwritable(path))?,
                    file,
                }));
            }
        }
    }

    /// Creates a file that must not exist yet, and its folder.
    pub fn create(path: &Path, content: &[u8]) -> Result<Self> {
        fs::create_dir_all(folder_of(path)).map_err(unwritable(path))?;
        let draft = draft(path, content).map_err(unwritable(path))?;
        lock(draft.as_file(), path)?;
        let file =
            draft.persist_noclobber(path).map_err(|failure| unwritable(path)(failure.error))?;
        Ok(Self { name: path.into(), target: path.into(), file })
    }

    /// The content of a file that was just opened, if it has at most `limit` bytes.
    pub fn read(&mut self, limit: u64) -> Result<Vec<u8>> {
        read_at_most(&self.file, &self.name, limit)
    }

    pub fn append(&mut self, content: &[u8]) -> Result<()> {
        self.file.write_all(content).map_err(unwritable(&self.name))
    }

    /// If this fails, or the process dies, the file keeps what it had.
    pub fn replace(&mut self, content: &[u8]) -> Result<()> {
        let draft = draft(&self.target, content).map_err(unwritable(&self.name))?;
        lock(draft.as_file(), &self.name)?;
        self.file =
            draft.persist(&self.target).map_err(|failure| unwritable(&self.name)(failure.error))?;
        Ok(())
    }
}

/// What messages call `path`.
pub(crate) fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// The content of `path`, if it has at most `limit` bytes. `-` is standard input.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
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

pub(crate) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Input(format!("cannot read {}: {cause}", name_of(path)))
}

pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error + use<> {
    Error::io(format!("write {}", path.display()))
}

fn lock(file: &File, path: &Path) -> Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(Error::Input(format!("{} is in use by another process", path.display())))
        }
        // Some cluster file systems have no locks. Replacements are atomic all the same.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

#[cfg(unix)]
fn is_same_file(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: io::Result<fs::Metadata>| {
        metadata.ok().map(|metadata| (metadata.dev(), metadata.ino()))
    };
    identity(file.metadata()) == identity(fs::metadata(path))
}

#[cfg(not(unix))]
fn is_same_file(_: &File, _: &Path) -> bool {
    true
}

/// `content` safely on disk under another name, ready to be renamed to `path`.
fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let open =
        |draft: &Path| OpenOptions::new().read(true).append(true).create_new(true).open(draft);
    let mut draft = tempfile::Builder::new().prefix(".queenlab-").make_in(folder_of(path), open)?;
    if let Ok(existing) = fs::metadata(path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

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
            Err(_) => drop(draft(path, b"").map_err(unwritable(path))?),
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
        let draft = draft(&target, content.as_bytes()).map_err(unwritable(&self.path))?;
        draft.persist(&target).map(drop).map_err(|failure| unwritable(&self.path)(failure.error))
    }
}

/// `path`, or else the first of `name-2.ext`, `name-3.ext` and so on that is new or `reusable`.
pub(crate) fn numbered(path: &Path, reusable: impl Fn(&Path) -> bool) -> PathBuf {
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

/// What is in `folder`, by name, without hidden files.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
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
