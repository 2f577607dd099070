//! Writing files so that no accident leaves half of one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Gives `path` the content `bytes`. If anything fails, or the process dies, it keeps what it had.
pub(crate) fn replace_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a symbolic link, it is the target that changes.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".queenlab-").tempfile_in(folder_of(&path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, or else the first of `name-2.ext`, `name-3.ext` and so on that is new or `reusable`.
pub(crate) fn numbered(path: &Path, reusable: impl Fn(&Path) -> bool) -> PathBuf {
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let others =
        (2..).map(|number: u64| path.with_file_name(format!("{stem}-{number}.{extension}")));
    let mut all = std::iter::once(path.into()).chain(others);
    all.find(|path: &PathBuf| path.symlink_metadata().is_err() || reusable(path))
        .unwrap_or_default()
}
