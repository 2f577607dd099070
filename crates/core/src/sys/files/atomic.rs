//! Atomic writes: the content is first written to disk under a temporary name, and then renamed in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use tempfile::TempPath;

use super::folder_of;

/// How often the rename is tried. Windows cannot replace a file that is open, and a virus scanner opens each
/// new file for a moment.
const TRIES: usize = if cfg!(windows) { 20 } else { 1 };
const PAUSE: Duration = Duration::from_millis(50);

/// Writes `content` to a closed temporary file in the folder of `path`. That file is deleted when the result
/// is dropped, unless it has been renamed.
pub(super) fn write_temporary(path: &Path, content: &[u8]) -> io::Result<TempPath> {
    let create = |path: &Path| File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(".queenlab-").make_in(folder_of(path), create)?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

/// Writes `content` to `path`, replacing any file there. This process must not have the old file open:
/// Windows would refuse, and on NFS the replacement would not be atomic.
pub(super) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut temporary = write_temporary(path, content)?;
    let mut tries = 1;
    while let Err(failure) = temporary.persist(path) {
        if tries == TRIES {
            return Err(failure.error);
        }
        temporary = failure.path;
        tries += 1;
        thread::sleep(PAUSE);
    }
    Ok(())
}

/// Writes `content` to `path`, and fails if `path` exists.
pub(super) fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    write_temporary(path, content)?.persist_noclobber(path).map_err(|failure| failure.error)
}
