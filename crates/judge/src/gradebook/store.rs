//! Saving grades so that neither a crash, nor a second run, nor the teacher's open spreadsheet loses one.
//!
//! Each save locks the table, reads it again, adds the new grades, and replaces the file in one step.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::MAX_BYTES;
use queenlab_core::sys::files::{self, Destination, Lock};

use super::feedback_folder::{self, Owner};
use super::{FeedbackFile, Given, GradeRow, Gradebook, Student, feedback_file};

/// Any file may be replaced, since it is read as a table of grades first.
const TABLE: files::Kind = files::Kind { name: "a table of grades", start: "", comment: None };
/// If the teacher has edited a feedback file, newer feedback goes into this folder beside it.
const UNEDITED: &str = "unedited";

/// The result of grading one student.
pub struct Grade {
    pub student: Student,
    pub(crate) row: GradeRow,
    /// The feedback without its heading.
    pub feedback: String,
    /// What this computer lacks for grading the hand-in.
    pub missing_tool: Option<String>,
}

impl Grade {
    /// The mark in one line.
    pub fn summary(&self) -> String {
        let mut row = GradeRow::default();
        row.update(self.row.clone());
        row.summary()
    }
}

pub struct Store {
    pub book: Gradebook,
    /// The folder into which feedback is written.
    pub folder: PathBuf,
    /// The CSV. Without one, the table is only in memory.
    path: Option<PathBuf>,
    /// Whether a file that is no table of grades may be replaced.
    is_forced: bool,
    owner: Owner,
    /// What this run last wrote to the CSV. Any other content gets a backup.
    last_written: Vec<u8>,
}

impl Store {
    /// Reads the table at `path`, and chooses a folder for the feedback unless one is `wanted`. Nothing is
    /// changed yet.
    pub fn open(
        path: Option<&Path>,
        wanted: Option<&Path>,
        assignment: Option<&Path>,
        is_forced: bool,
    ) -> Result<Self> {
        path.map(|path| Destination::prepare(path, TABLE, true)).transpose()?;
        let name = |path: &Path| relative_to(Path::new("."), path);
        let mut store = Self {
            book: Gradebook::default(),
            folder: PathBuf::new(),
            path: path.map(PathBuf::from),
            is_forced,
            owner: Owner { table: path.map(name), assignment: assignment.map(name) },
            last_written: Vec::new(),
        };
        store.reload()?;
        let mut records = store.book.rows.iter().filter_map(|row| row.record.as_ref());
        let own = records.next().map(|record| store.locate(&record.folder));
        store.folder = match own {
            Some(own) if wanted.is_none_or(|wanted| name(wanted) == name(&own)) => own,
            _ => store.owner.choose_folder(wanted, !store.book.rows.is_empty())?,
        };
        Ok(store)
    }

    /// The CSV, unless it is a stream that cannot be read back.
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !files::is_stream(path))
    }

    /// Reads the CSV again, and returns its bytes.
    fn reload(&mut self) -> Result<Vec<u8>> {
        let Some(path) = self.file().filter(|path| path.exists()) else { return Ok(Vec::new()) };
        let bytes = files::read(path, MAX_BYTES)?;
        self.book = match Gradebook::parse(&bytes, path)? {
            Some(book) => book,
            None if self.is_forced => Gradebook::default(),
            None => {
                return Err(Error::Input(format!(
                    "{} exists and is not a table of grades, so it is not replaced without --force",
                    path.display()
                )));
            }
        };
        Ok(bytes)
    }

    fn base(&self) -> &Path {
        self.file().map_or(Path::new("."), files::folder_of)
    }

    /// Where a `path` that the table holds leads to.
    pub fn locate(&self, path: &str) -> PathBuf {
        relative_to(Path::new("."), &self.base().join(path)).into()
    }

    /// What the table must remember if `--as` gives the files at `path` for `student`.
    pub fn give(&self, student: &Student, path: &Path) -> Given {
        let record =
            self.book.find(student).and_then(|index| self.book.rows[index].record.as_ref());
        let replaces = record.and_then(|record| match &record.given {
            Some(earlier) => earlier.replaces.clone(),
            None => Some(record.files.clone()),
        });
        Given { path: relative_to(self.base(), path), replaces }
    }

    /// Whether `student` has a score and feedback from the `test` of these `files`.
    pub fn is_up_to_date(&self, student: &Student, files: &str, test: &str) -> bool {
        let Some(row) = self.book.find(student).map(|index| &self.book.rows[index]) else {
            return false;
        };
        row.record.as_ref().is_some_and(|record| record.files == files && record.test == test)
            && !row.get("computed_score").is_empty()
            && self.folder.join(row.feedback_name()).is_file()
    }

    /// Adds `grades` to the table, and writes their feedback.
    pub fn save(&mut self, grades: Vec<Grade>) -> Result<()> {
        self.change(|store| grades.into_iter().try_for_each(|grade| store.add(grade)))
    }

    /// Makes every feedback file agree with the marks that the teacher has entered, and saves the table for
    /// the last time.
    pub fn finish(&mut self) -> Result<()> {
        self.change(|store| {
            (0..store.book.rows.len()).try_for_each(|row| store.write_feedback(row, None))
        })?;
        match &self.path {
            Some(stream) if self.file().is_none() => {
                files::replace(stream, self.book.to_csv().as_bytes())
            }
            _ => Ok(()),
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let _lock = self.file().map(Lock::wait_for).transpose()?;
        let before = self.reload()?;
        change(self)?;
        self.book.compare_rows();
        let after = self.book.to_csv().into_bytes();
        if let Some(path) = self.file().filter(|_| after != before && !self.book.rows.is_empty()) {
            if !before.is_empty() && before != self.last_written {
                files::back_up(path, &before)?;
            }
            files::replace(path, &after)?;
            self.last_written = after;
        }
        Ok(())
    }

    fn add(&mut self, grade: Grade) -> Result<()> {
        let index = self.book.find(&grade.student).unwrap_or_else(|| {
            self.book.rows.push(GradeRow::default());
            self.book.rows.len() - 1
        });
        // What this computer lacks must not take away a score that the student has.
        if grade.missing_tool.is_some() && !self.book.rows[index].get("computed_score").is_empty() {
            return Ok(());
        }
        let name = self.feedback_name_for(index, &grade.student);
        let folder = relative_to(self.base(), &self.folder);
        self.book.add_columns_for(&grade.row);
        let row = &mut self.book.rows[index];
        row.update(grade.row);
        row.set("feedback", name);
        if let Some(record) = &mut row.record {
            (record.folder, record.feedback) = (folder, feedback_file::digest(&grade.feedback));
        }
        self.write_feedback(index, Some(&grade.feedback))
    }

    /// Marks the folder as this table's, before any feedback is written.
    pub fn claim_folder(&self) -> Result<()> {
        self.owner.claim(&self.folder)
    }

    /// The name of the feedback file of row `index`. No other row has it, not even on a system that ignores
    /// case.
    fn feedback_name_for(&self, index: usize, Student { name, id, .. }: &Student) -> String {
        let own = self.book.rows[index].get("feedback");
        if !own.is_empty() {
            return files::safe_name(own);
        }
        let taken: HashSet<_> =
            self.book.rows.iter().map(|row| row.get("feedback").to_lowercase()).collect();
        let stem = if name.ends_with(id) { name.clone() } else { format!("{name}_{id}") };
        let stem = files::safe_name(&stem);
        let mut file_name = format!("{stem}.txt");
        for number in 2.. {
            if !taken.contains(&file_name.to_lowercase()) {
                break;
            }
            file_name = format!("{stem}-{number}.txt");
        }
        file_name
    }

    /// Brings the feedback file of row `index` up to date, with a new `body` if it was graded again.
    fn write_feedback(&mut self, index: usize, body: Option<&str>) -> Result<()> {
        let row = &self.book.rows[index];
        if row.record.is_none() {
            return Ok(());
        }
        let path = row.feedback_path(self.base());
        let new = body.map(|body| FeedbackFile::new(row, body));
        let mut is_stale = false;
        match (FeedbackFile::read(&path, row)?, new) {
            (Some(edited), new) if edited.is_edited() => {
                edited.write(&path)?;
                is_stale = edited.is_stale(row);
                if let Some(new) = new.filter(|_| is_stale) {
                    new.write(&path.with_file_name(UNEDITED).join(row.feedback_name()))?;
                }
            }
            (_, Some(file)) | (Some(file), None) => file.write(&path)?,
            (None, None) => {}
        }
        if let Some(record) = &mut self.book.rows[index].record {
            record.has_stale_feedback = is_stale;
        }
        Ok(())
    }

    pub fn feedback_of(&self, row: &GradeRow) -> Result<Option<FeedbackFile>> {
        row.read_feedback(self.base())
    }
}

impl GradeRow {
    /// If the row names no file, as in the first version, the file is named after the student.
    fn feedback_name(&self) -> String {
        match self.get("feedback") {
            "" => files::safe_name(&format!("{}.txt", self.get("name"))),
            name => files::safe_name(name),
        }
    }

    /// The path of the feedback file, for a table in the folder `base`.
    fn feedback_path(&self, base: &Path) -> PathBuf {
        let folder = self.record.as_ref().map(|record| base.join(&record.folder));
        folder.unwrap_or(feedback_folder::DEFAULT.into()).join(self.feedback_name())
    }

    pub(super) fn read_feedback(&self, base: &Path) -> Result<Option<FeedbackFile>> {
        FeedbackFile::read(&self.feedback_path(base), self)
    }

    /// The files that `--as` has given for this row, and their digest.
    pub fn given(&self) -> Option<(&Given, &str)> {
        let record = self.record.as_ref()?;
        Some((record.given.as_ref()?, &record.files))
    }
}

/// `path` from the folder `base` if it lies in there, and else whole. So a folder with a table and its
/// feedback can be moved.
fn relative_to(base: &Path, path: &Path) -> String {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
    let path = whole(path);
    match path.strip_prefix(whole(base)).unwrap_or(&path).to_string_lossy() {
        inner if inner.is_empty() => ".".into(),
        inner => inner.into(),
    }
}
