//! From a course system's download to the files of each student.
//!
//! | Module | Job |
//! |---|---|
//! | [`store`] | Lists and reads the files of a folder or a zip |
//! | [`naming`] | Reads a student and a file's original name from the name that a system gave it |
//! | [`unpack`] | Copies one student's files to a scratch folder, within limits |

mod naming;
mod store;
mod unpack;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::decode;
use queenlab_core::sys::wording::printable;

use crate::gradebook::{Given, Student};
use naming::{System, Upload};
pub use store::name_of;
use store::{Store, StoredFile, TopLevel};
pub(super) use unpack::{Unpacked, display_name};

/// The most bytes that are read of a receipt, the text file that Blackboard adds to each attempt. It has only
/// a few lines and the student's comment.
const MAX_RECEIPT_BYTES: u64 = 1 << 20;

/// What one student has handed in.
pub struct HandIn {
    pub student: Student,
    /// Set if the teacher has given these files with `--as`.
    pub given: Option<Given>,
    store: Arc<Store>,
    files: Vec<StoredFile>,
    /// The files that a newer upload has replaced.
    superseded: Vec<PathBuf>,
}

pub struct Download {
    store: Arc<Store>,
    /// The name of the course system that the download comes from, if the file names reveal it.
    pub system: Option<&'static str>,
    pub hand_ins: Vec<HandIn>,
    /// The names of files that belong to no student.
    pub strays: Vec<String>,
}

impl Download {
    /// Finds the hand-ins in the folder or zip at `path`. The `excluded` paths, such as the gradebook and the
    /// assignment file, are left out.
    pub fn from_class(path: &Path, excluded: &[&Path]) -> Result<Self> {
        let mut folder_name = store::name_of(path);
        let is_a_plain_file = path.is_file() && !store::is_zip(&folder_name);
        let is_one_hand_in = is_a_plain_file || naming::upload_of(&folder_name).is_some();
        let (store, files) = if is_one_hand_in {
            Store::from_entry(path)?
        } else {
            Store::from_contents(path, excluded)?
        };
        let mut top_level = top_level_of(files);
        while let Some((name, inner)) = wrapped_content(&top_level, store.is_an_archive()) {
            (folder_name, top_level) = (name, inner);
        }
        let system = naming::system_of(&folder_name, &top_level);
        let store = Arc::new(store);
        let mut download =
            Self { store, system: system.map(System::name), hand_ins: vec![], strays: vec![] };
        download.group_by_student(top_level, system, &folder_name);
        let mut files = download.hand_ins.iter().flat_map(|hand_in| &hand_in.files);
        if system.is_none() && !files.any(StoredFile::could_hold_a_program) {
            let cause = format!("{} has no source file and no sub-folder", path.display());
            return Err(Error::Input(cause));
        }
        Ok(download)
    }

    /// Divides the entries at the top of the download into one hand-in for each student, and the stray files.
    fn group_by_student(&mut self, top_level: TopLevel, system: Option<System>, folder_name: &str) {
        let repositories = naming::logins(folder_name, &top_level);
        let mut uploads: BTreeMap<String, Vec<(Upload, Vec<StoredFile>)>> = BTreeMap::new();
        let mut by_name = naming::uploads_in(&top_level);
        for (name, files) in top_level {
            let is_a_file = files.iter().all(StoredFile::is_a_top_level_file);
            let is_a_stray = system.is_some() && is_a_file && !files[0].could_hold_a_program();
            match by_name.remove(&name).filter(|upload| Some(upload.system) == system) {
                Some(upload) => {
                    uploads.entry(upload.owner.clone()).or_default().push((upload, files))
                }
                None if is_a_stray => self.strays.push(name),
                None => {
                    let id = repositories.get(&name).cloned().unwrap_or_default();
                    let student =
                        Student { name: printable(&name), id: printable(&id), is_late: false };
                    let files = if is_a_file { files } else { renamed(files, None) };
                    self.hand_ins.push(HandIn::new(student, &self.store, files));
                }
            }
        }
        let owners: Vec<_> = uploads.keys().cloned().collect();
        let title = naming::shared_start(&owners, '_');
        for student_uploads in uploads.into_values() {
            self.hand_ins.push(self.hand_in_of(student_uploads, title));
        }
    }

    /// Makes a hand-in of one student's `uploads`, and gives the files back the names that the student chose.
    /// `title` is the title of the assignment, with which Blackboard starts each name.
    fn hand_in_of(&self, mut uploads: Vec<(Upload, Vec<StoredFile>)>, title: &str) -> HandIn {
        let mut student = uploads[0].0.student.clone();
        if uploads[0].0.system == System::Blackboard {
            let receipts = uploads.extract_if(.., |(upload, _)| upload.file_name.is_none());
            let read = |files: &[StoredFile]| self.store.read(&files[0], MAX_RECEIPT_BYTES).ok();
            let receipt = receipts.last().and_then(|(_, files)| read(&files)).unwrap_or_default();
            student = naming::blackboard_student(&student.id, title, &decode(&receipt));
            let last_attempt = uploads.iter().map(|(upload, _)| upload.order).max();
            uploads.retain(|(upload, _)| Some(upload.order) == last_attempt);
        }
        let mut hand_in = HandIn::new(student, &self.store, Vec::new());
        uploads.sort_by_key(|(upload, _)| std::cmp::Reverse(upload.order));
        let mut names_taken = Vec::new();
        for (upload, files) in uploads {
            let mut name = upload.file_name.clone();
            if let Some(original) = upload.name_before_numbering() {
                if names_taken.contains(&original) {
                    // A newer upload has replaced this file and taken its name. If this file has no number to
                    // tell it apart, it gets a prefix.
                    if name.as_ref() == Some(&original) {
                        name = Some(format!("older-{original}"));
                    }
                    hand_in.superseded.extend(name.clone().map(PathBuf::from));
                } else if name.as_ref() != Some(&original) && !store::is_zip(&original) {
                    // A suffix such as `-2` may come from Canvas or from the student, so the file is added
                    // both with and without it.
                    hand_in.files.extend(renamed(files.clone(), Some(&original)));
                }
                names_taken.push(original);
            }
            hand_in.files.extend(renamed(files, name.as_deref()));
        }
        hand_in
    }
}

impl HandIn {
    fn new(student: Student, store: &Arc<Store>, files: Vec<StoredFile>) -> Self {
        Self { student, given: None, store: Arc::clone(store), files, superseded: Vec::new() }
    }

    /// The file, folder or zip at `path` as the hand-in of `student`.
    pub fn read(path: &Path, student: Student, excluded: &[&Path]) -> Result<Self> {
        let (store, files) = if path.is_dir() {
            Store::from_contents(path, excluded)?
        } else {
            Store::from_entry(path)?
        };
        Ok(Self::new(student, &Arc::new(store), files))
    }
}

fn top_level_of(files: Vec<StoredFile>) -> TopLevel {
    let mut top_level = TopLevel::new();
    for file in files.into_iter().filter(|file| !store::is_hidden(&file.path[0])) {
        top_level.entry(file.path[0].clone()).or_default().push(file);
    }
    top_level
}

/// `files` with the first component of each path replaced by `name`, or removed if `name` is `None`.
fn renamed(mut files: Vec<StoredFile>, name: Option<&str>) -> Vec<StoredFile> {
    for file in &mut files {
        file.path.splice(..1, name.map(String::from));
    }
    files.retain(|file| !file.path.is_empty());
    files
}

/// If `top_level` is a single folder that wraps the whole class, returns its name and its content. Outside a
/// zip, a single folder is taken to be one student, unless the names in it are those of a course system.
fn wrapped_content(top_level: &TopLevel, is_an_archive: bool) -> Option<(String, TopLevel)> {
    if top_level.len() > 1 {
        return None;
    }
    let (name, files) = top_level.first_key_value()?;
    let inner = top_level_of(renamed(files.clone(), None));
    let is_a_class = is_an_archive || naming::system_of(name, &inner).is_some();
    let is_a_student = naming::upload_of(name).is_some() || naming::is_a_repository(files);
    (is_a_class && !is_a_student && !inner.is_empty()).then(|| (name.clone(), inner))
}
