//! The measurements CSV of a running comparison: appending rows, revising their verdicts, and resuming.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{LockedFile, unwritable};

use crate::measurements::{self, Measurements, Row, read, schemas};

/// Revising a verdict means rewriting the whole file. The rewrite waits until at least one row in this many
/// is new since the last one. Otherwise a run on thousands of boards would spend most of its time rewriting.
const ROWS_PER_NEW_ROW: usize = 20;

/// A task and the id of a problem. Only the answers to one question can be checked against each other.
pub(super) type Question = (Task, String);

/// What to do if the file exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfExists {
    Refuse,
    Replace,
    Resume,
}

/// The rows of a comparison. Each is written to the file as soon as its sample is taken, and its verdict can
/// still be revised later. The default log has no file.
#[derive(Default)]
pub(crate) struct Log {
    sink: Sink,
    measurements: Measurements,
    /// For each question, the indices of its rows in `measurements`.
    by_question: HashMap<Question, Vec<usize>>,
    /// Whether the file has rows that have since been revised or replaced in memory.
    is_stale: bool,
    /// The number of rows at the last rewrite of the whole file.
    rows_when_rewritten: usize,
}

/// Where the rows are written.
#[derive(Default)]
enum Sink {
    #[default]
    Memory,
    File {
        file: LockedFile,
        /// Whether a new row can simply be appended. A resumed file with an earlier schema or an incomplete
        /// last line must be rewritten instead, and is left as it is until there is a row to add.
        is_appendable: bool,
    },
    /// A pipe or a device cannot be revised, so it gets rows only once they are final.
    Stream {
        path: PathBuf,
        stream: File,
        /// The indices of the rows that have not been written to the stream yet.
        pending: Vec<usize>,
    },
}

impl Log {
    /// Opens the log at `path`. A file that is resumed is only read here, and is not changed until later.
    pub fn open(path: &Path, if_exists: IfExists) -> Result<Self> {
        let header = measurements::header();
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                let mut stream = File::create(path).map_err(unwritable(path))?;
                stream.write_all(header.as_bytes()).map_err(unwritable(path))?;
                let sink = Sink::Stream { path: path.into(), stream, pending: Vec::new() };
                return Ok(Self { sink, ..Self::default() });
            }
            Ok(_) if if_exists == IfExists::Refuse => {
                return Err(Error::Input(format!(
                    "{} exists; --force replaces it, and --resume continues it",
                    path.display()
                )));
            }
            _ => {}
        }
        let file = match LockedFile::open(path)? {
            Some(file) if if_exists == IfExists::Resume => return Self::resume(path, file),
            Some(file) => {
                file.replace(header.as_bytes())?;
                file
            }
            None => LockedFile::create(path, header.as_bytes())?,
        };
        Ok(Self { sink: Sink::File { file, is_appendable: true }, ..Self::default() })
    }

    fn resume(path: &Path, file: LockedFile) -> Result<Self> {
        let content = file.read(read::MAX_BYTES)?;
        let header = measurements::header();
        let is_current = content.starts_with(header.as_bytes());
        // A last line without a newline was cut off while it was written. It is dropped, and its sample is
        // taken again.
        let complete_bytes =
            content.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let rows = if header.as_bytes().starts_with(&content) {
            Vec::new()
        } else if schemas::starts_with_a_header(&content) {
            read::parse(&path.display().to_string(), &content[..complete_bytes])?
        } else {
            // Rewriting a file that a spreadsheet has changed would lose what was added to it.
            return Err(Error::Input(format!(
                "{}:1: this is not the header that compare writes, so the file is not resumed",
                path.display()
            )));
        };
        let is_appendable = is_current && complete_bytes == content.len();
        let sink = Sink::File { file, is_appendable };
        let mut log = Self { sink, ..Self::default() };
        for row in rows {
            log.remember(row);
        }
        Ok(log)
    }

    fn remember(&mut self, row: Row) {
        let index = self.rows().len();
        self.by_question.entry((row.task, row.problem_id.clone())).or_default().push(index);
        self.measurements.rows.push(row);
    }

    /// The indices in [`rows`](Self::rows) of the rows about a question.
    pub fn indices_about(&self, question: &Question) -> impl Iterator<Item = usize> {
        self.by_question.get(question).into_iter().flatten().copied()
    }

    pub fn rows_about(&self, question: &Question) -> impl Iterator<Item = &Row> {
        self.indices_about(question).map(|index| &self.rows()[index])
    }

    pub fn rows(&self) -> &[Row] {
        self.measurements.rows()
    }

    pub fn into_measurements(self) -> Measurements {
        self.measurements
    }

    /// Adds `row`. If `outdated` is given, `row` replaces the row at that index, which is about the same
    /// problem. The file holds both rows until its next rewrite, and a report that reads both ignores the
    /// outdated one.
    pub fn add(&mut self, row: Row, outdated: Option<usize>) -> Result<()> {
        let line = measurements::lines([&row]);
        match outdated {
            Some(index) => self.measurements.rows[index] = row,
            None => self.remember(row),
        }
        self.is_stale |= outdated.is_some();
        match &mut self.sink {
            Sink::File { file, is_appendable: true } => file.append(line.as_bytes()),
            Sink::Stream { pending, .. } => {
                pending.push(self.measurements.rows.len() - 1);
                Ok(())
            }
            _ => self.rewrite(),
        }
    }

    /// Replaces the rows about a question with `judged`, which are the same rows with their new verdicts.
    pub fn revise(&mut self, question: &Question, judged: Vec<Row>) {
        for (&index, row) in self.by_question.get(question).into_iter().flatten().zip(judged) {
            self.is_stale |= self.measurements.rows[index] != row;
            self.measurements.rows[index] = row;
        }
    }

    /// Notes that the verdicts about a question are final. A stream now gets the rows about it, and a
    /// stale file is rewritten if it has grown enough.
    pub fn finish_question(&mut self, question: &Question) -> Result<()> {
        if let Sink::Stream { path, stream, pending } = &mut self.sink {
            let rows = &self.measurements.rows;
            let judged = pending.extract_if(.., |index| rows[*index].problem_id == question.1);
            let lines = measurements::lines(judged.map(|index| &rows[index]));
            stream.write_all(lines.as_bytes()).map_err(unwritable(path))?;
        }
        let new_rows = self.rows().len() - self.rows_when_rewritten;
        let has_grown_enough = new_rows * ROWS_PER_NEW_ROW >= self.rows().len();
        if has_grown_enough { self.rewrite_if_stale() } else { Ok(()) }
    }

    /// Rewrites the file if any of its rows have been revised or replaced.
    pub fn rewrite_if_stale(&mut self) -> Result<()> {
        if self.is_stale { self.rewrite() } else { Ok(()) }
    }

    fn rewrite(&mut self) -> Result<()> {
        self.is_stale = false;
        self.rows_when_rewritten = self.rows().len();
        if let Sink::File { file, is_appendable } = &mut self.sink {
            file.replace(self.measurements.to_csv().as_bytes())?;
            *is_appendable = true;
        }
        Ok(())
    }
}
