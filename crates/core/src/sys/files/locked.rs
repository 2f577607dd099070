//! A file that one process at a time may change.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{atomic, folder_of, read, unwritable};
use crate::error::{Error, Result};

/// A regular file that this process holds the lock for. It is open only while it is read or written.
pub struct LockedFile {
    /// The path as the user gave it, for messages.
    name: PathBuf,
    /// The path of the file itself, with any symbolic link resolved.
    target: PathBuf,
    _lock: Lock,
}

impl LockedFile {
    /// Locks an existing file without changing it. Returns `None` if the file does not exist.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let existing = match fs::metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            existing => existing.map_err(unwritable(path))?,
        };
        if !existing.is_file() {
            return Err(Error::Input(format!("{} is not a regular file", path.display())));
        }
        let target = fs::canonicalize(path).map_err(unwritable(path))?;
        let locked = Self { _lock: Lock::take(&target, path)?, name: path.into(), target };
        // A file that cannot be written is refused before any work is done.
        locked.open_for_appending()?;
        Ok(Some(locked))
    }

    /// Creates a file that must not exist yet, and its folder.
    pub fn create(path: &Path, content: &[u8]) -> Result<Self> {
        fs::create_dir_all(folder_of(path)).map_err(unwritable(path))?;
        let lock = Lock::take(path, path)?;
        atomic::create(path, content).map_err(unwritable(path))?;
        Ok(Self { name: path.into(), target: path.into(), _lock: lock })
    }

    /// The content, if it has at most `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>> {
        read(&self.target, limit)
    }

    fn open_for_appending(&self) -> Result<File> {
        OpenOptions::new().append(true).open(&self.target).map_err(unwritable(&self.name))
    }

    pub fn append(&self, content: &[u8]) -> Result<()> {
        self.open_for_appending()?.write_all(content).map_err(unwritable(&self.name))
    }

    /// Replaces the content atomically. If this fails, or the process dies, the file keeps its old content.
    pub fn replace(&self, content: &[u8]) -> Result<()> {
        atomic::replace(&self.target, content).map_err(unwritable(&self.name))
    }
}

/// A lock on a hidden file beside the real one, so that the lock survives when the real file is replaced. The
/// system releases the lock when the process dies, and the next owner then reuses the hidden file.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Locks `path`, which need not exist. If another process has the lock, this waits for it.
    pub fn wait_for(path: &Path) -> Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        Self::acquire(&target, path, |file| file.lock().map_err(TryLockError::Error))
    }

    fn take(target: &Path, name: &Path) -> Result<Self> {
        Self::acquire(target, name, File::try_lock)
    }

    fn acquire(
        target: &Path,
        name: &Path,
        lock: impl Fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self> {
        let mut hidden = OsString::from(".");
        hidden.push(target.file_name().unwrap_or_default());
        hidden.push(".queenlab-lock");
        let path = target.with_file_name(hidden);
        loop {
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(&path);
            let file = file.map_err(unwritable(name))?;
            // Other errors are ignored: they come from a file system without locks, as on some clusters.
            // Replacing the file is still atomic there.
            if let Err(TryLockError::WouldBlock) = lock(&file) {
                let message = format!("{} is in use by another process", name.display());
                return Err(Error::Input(message));
            }
            // The previous owner may have removed the hidden file between our opening and locking it. Then
            // try again.
            if is_same_file(&file, &path) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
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
fn is_same_file(_: &File, path: &Path) -> bool {
    path.exists()
}
