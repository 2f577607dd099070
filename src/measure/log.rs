//! The measurements CSV while it is written.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::row::{COLUMNS, Row};
use crate::files::{folder_of, replace_atomically};
use crate::{Error, Result};

/// Rows that are on disk as soon as they are taken, and whose verdicts can still be revised.
pub(crate) struct Log {
    path: PathBuf,
    file: File,
    rows: Vec<Row>,
    /// How many rows the file has. A pipe cannot be revised, so it gets rows only once they are final.
    written: usize,
    revisable: bool,
}

impl Log {
    /// Starts a file, and its folder. An existing file is replaced only if `force` is set.
    pub fn create(path: &Path, force: bool) -> Result<Self> {
        let unwritable = || Error::io(format!("write {}", path.display()));
        let revisable = fs::metadata(path).map_or(true, |existing| existing.is_file());
        fs::create_dir_all(folder_of(path)).map_err(unwritable())?;
        let mut file = match OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(true)
            .create_new(revisable && !force)
            .open(path)
        {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                return Err(Error::Input(format!(
                    "{} exists; --force replaces it, and --resume continues it",
                    path.display()
                )));
            }
            opened => opened.map_err(unwritable())?,
        };
        file.write_all(&to_csv(true, &[])).map_err(unwritable())?;
        Ok(Self { path: path.into(), file, rows: Vec::new(), written: 0, revisable })
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn append(&mut self, row: Row) -> Result<()> {
        self.rows.push(row);
        if self.revisable { self.write_pending() } else { Ok(()) }
    }

    /// Lets `revise` change each row, and brings the file up to date. It says whether it did change it.
    pub fn revise(&mut self, mut revise: impl FnMut(&mut Row) -> bool) -> Result<()> {
        let changed = self.rows.iter_mut().fold(false, |changed, row| revise(row) | changed);
        if changed && self.revisable {
            let reopened = replace_atomically(&self.path, &to_csv(true, &self.rows))
                .and_then(|()| OpenOptions::new().append(true).open(&self.path));
            self.file = reopened.map_err(self.unwritable())?;
            self.written = self.rows.len();
        }
        self.write_pending()
    }

    fn write_pending(&mut self) -> Result<()> {
        let pending = to_csv(false, &self.rows[self.written..]);
        self.written = self.rows.len();
        self.file.write_all(&pending).map_err(self.unwritable())
    }

    fn unwritable(&self) -> impl FnOnce(io::Error) -> Error + use<> {
        Error::io(format!("write {}", self.path.display()))
    }
}

fn to_csv(with_header: bool, rows: &[Row]) -> Vec<u8> {
    let header = with_header.then(|| COLUMNS.map(String::from));
    super::row::to_csv(header.into_iter().chain(rows.iter().map(Row::cells)))
}
