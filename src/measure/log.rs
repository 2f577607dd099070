//! The measurements CSV while it is written.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::read;
use super::row::{self, COLUMNS, Row};
use crate::files::{OwnedFile, unwritable};
use crate::{Error, Result};

/// What to do if the file exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfExists {
    Refuse,
    Replace,
    Resume,
}

/// Rows that are on disk as soon as they are taken, and whose verdicts can still be revised.
pub(crate) struct Log {
    sink: Sink,
    rows: Vec<Row>,
}

enum Sink {
    File(OwnedFile),
    /// A pipe or a device cannot be revised, so it gets rows only once they are final.
    Stream {
        path: PathBuf,
        stream: File,
        written: usize,
    },
}

impl Log {
    /// Nothing is changed in a file to resume unless `accept` agrees to its rows.
    pub fn open(
        path: &Path,
        if_exists: IfExists,
        accept: impl FnOnce(&[Row]) -> Result<()>,
    ) -> Result<Self> {
        let header = to_csv(true, &[]);
        let (sink, rows) = match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                let stream = File::create(path)
                    .and_then(|mut stream| stream.write_all(&header).map(|()| stream))
                    .map_err(unwritable(path))?;
                (Sink::Stream { path: path.into(), stream, written: 0 }, Vec::new())
            }
            Ok(_) if if_exists == IfExists::Refuse => {
                return Err(Error::Input(format!(
                    "{} exists; --force replaces it, and --resume continues it",
                    path.display()
                )));
            }
            _ => match OwnedFile::open(path)? {
                None => (Sink::File(OwnedFile::create(path, &header)?), Vec::new()),
                Some(mut file) => {
                    let rows = if if_exists == IfExists::Resume {
                        whole_rows(path, &file.read(read::MAX_BYTES)?, &header)?
                    } else {
                        Vec::new()
                    };
                    accept(&rows)?;
                    file.replace(&to_csv(true, &rows))?;
                    (Sink::File(file), rows)
                }
            },
        };
        Ok(Self { sink, rows })
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn append(&mut self, row: Row) -> Result<()> {
        self.rows.push(row);
        match &mut self.sink {
            Sink::File(file) => file.append(&to_csv(false, &self.rows[self.rows.len() - 1..])),
            Sink::Stream { .. } => Ok(()),
        }
    }

    /// Lets `revise` change each row, and brings the file up to date. It says whether it did change it.
    pub fn revise(&mut self, mut revise: impl FnMut(&mut Row) -> bool) -> Result<()> {
        let changed = self.rows.iter_mut().fold(false, |changed, row| revise(row) | changed);
        match &mut self.sink {
            Sink::File(file) if changed => file.replace(&to_csv(true, &self.rows)),
            Sink::File(_) => Ok(()),
            Sink::Stream { path, stream, written } => {
                let pending = &self.rows[std::mem::replace(written, self.rows.len())..];
                stream.write_all(&to_csv(false, pending)).map_err(unwritable(path))
            }
        }
    }
}

/// The rows of an interrupted file. A last line without its end is torn, and its sample is taken again.
fn whole_rows(path: &Path, content: &[u8], header: &[u8]) -> Result<Vec<Row>> {
    if header.starts_with(content) {
        return Ok(Vec::new());
    }
    // Rewriting a file that a spreadsheet has changed would lose what was added to it.
    if !content.starts_with(header) {
        return Err(Error::Input(format!(
            "{}:1: this is not the header that compare writes, so the file is not resumed",
            path.display()
        )));
    }
    let whole = content.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    Ok(read::parse(&path.display().to_string(), &content[..whole])?.rows)
}

fn to_csv(with_header: bool, rows: &[Row]) -> Vec<u8> {
    let header = with_header.then(|| COLUMNS.map(String::from));
    row::to_csv(header.into_iter().chain(rows.iter().map(Row::cells)))
}
