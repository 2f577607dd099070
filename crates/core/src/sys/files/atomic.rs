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

/// A fully written and closed temporary file in the folder of its destination. It is deleted when dropped,
/// unless it has been renamed to that destination.
pub(super) struct AtomicFile(TempPath);

impl AtomicFile {
    pub fn new(place: &Path, content: &[u8]) -> io::Result<Self> {
        let create = |path: &Path| File::create_new(path);
        let mut draft =
            tempfile::Builder::new().prefix(".queenlab-").make_in(folder_of(place), create)?;
        if let Ok(existing) = fs::metadata(place) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file_mut().write_all(content)?;
        draft.as_file().sync_all()?;
        Ok(Self(draft.into_temp_path()))
    }

    /// Renames the temporary file to `place`, replacing any file there. This process must not have the old
    /// file open: Windows would refuse, and on NFS the replacement would not be atomic.
    pub fn replace(mut self, place: &Path) -> io::Result<()> {
        let mut tries = 1;
        while let Err(failure) = self.0.persist(place) {
            if tries == TRIES {
                return Err(failure.error);
            }
            self.0 = failure.path;
            tries += 1;
            thread::sleep(PAUSE);
        }
        Ok(())
    }

    /// Renames the temporary file to `place`, and fails if `place` exists.
    pub fn create(self, place: &Path) -> io::Result<()> {
        self.0.persist_noclobber(place).map_err(|failure| failure.error)
    }
}
