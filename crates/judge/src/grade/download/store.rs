//! The files of a folder or a zip, as one list.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use oem_cp::code_table::DECODING_TABLE_CP850;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::decode;
use queenlab_core::sys::files;
use zip::ZipArchive;

use crate::gradebook::FEEDBACK;
use crate::programs::source;

/// Folders are listed only to this depth, which no real project exceeds.
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub(super) struct StoredFile {
    /// The components of the path: the names of the folders, and then the name of the file. It is never
    /// empty.
    pub path: Vec<String>,
    /// The unpacked size. For a file in a zip this is the size that the zip declares, which may be false.
    pub bytes: u64,
    location: Location,
}

#[derive(Clone)]
enum Location {
    Disk(PathBuf),
    /// The index of the file's entry in the zip.
    Archive(usize),
    /// A folder. Folders are listed so that a student whose folder is empty still gets a row in the
    /// gradebook.
    Folder,
}

impl StoredFile {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.location, Location::Folder)
    }

    pub fn is_a_top_level_file(&self) -> bool {
        self.path.len() == 1 && !self.is_folder()
    }

    pub fn could_hold_a_program(&self) -> bool {
        !self.is_a_top_level_file() || is_zip(self.name()) || source::is_source(&self.safe_path())
    }

    /// Whether this is a file that the student may have written.
    pub fn is_wanted(&self) -> bool {
        !self.is_folder() && !self.path.iter().any(|name| is_ignored(name))
    }

    /// The relative path to unpack the file to. Its names are valid on every file system, and cannot lead out
    /// of the target folder.
    pub fn safe_path(&self) -> PathBuf {
        let path: PathBuf = self.path.iter().map(|name| files::safe_name(name)).collect();
        // Some systems and editors add `.txt` to a source file.
        let is_text = self.name().to_lowercase().ends_with(".txt");
        let shortened = path.with_extension("");
        if is_text && source::is_source(&shortened) { shortened } else { path }
    }
}

pub(super) fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

pub(super) fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != "..") || name == "__MACOSX"
}

/// Whether a folder of this name, within a hand-in, holds nothing that the student wrote.
fn is_ignored(name: &str) -> bool {
    is_hidden(name) || source::is_tool_folder(name)
}

/// A name that Windows has written into a zip in Western Europe or the Americas. It uses the code page of DOS
/// for that, which `decode` does not know. Such a name is mostly ASCII, and the rest are letters.
fn from_western_windows(raw: &[u8]) -> Option<String> {
    let name = oem_cp::decode_string_complete_table(raw, &DECODING_TABLE_CP850);
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let (plain, accented): (Vec<_>, Vec<_>) = stem.chars().partition(char::is_ascii);
    let is_western = accented.iter().all(|it| it.is_alphabetic()) && accented.len() < plain.len();
    (is_western && str::from_utf8(raw).is_err()).then_some(name)
}

/// The last component of `path`. For a path such as `.`, it is the name of the folder that the path stands
/// for.
pub fn name_of(path: &Path) -> String {
    let whole =
        path.file_name().map_or_else(|| path.canonicalize().unwrap_or_default(), PathBuf::from);
    decode(whole.file_name().unwrap_or_default().as_encoded_bytes()).into()
}

/// Reads the content of listed files. It holds the open zip, or `None` if the files are on disk.
pub(super) struct Store(Option<Mutex<ZipArchive<File>>>);

impl Store {
    /// Lists the content of the folder or zip at `path`. The `excluded` paths, such as the gradebook and the
    /// assignment file, are left out.
    pub fn from_contents(path: &Path, excluded: &[&Path]) -> Result<(Self, Vec<StoredFile>)> {
        let mut lister = Lister::default();
        if path.is_dir() {
            lister.excluded = excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
            for entry in fs::read_dir(path).map_err(files::unreadable(path))? {
                lister.add_from_disk(&entry.map_err(files::unreadable(path))?.path(), &[]);
            }
            return Ok((Self(None), lister.into_sorted()));
        }
        let file = File::open(path).map_err(files::unreadable(path))?;
        Self::from_archive(file).map_err(|cause| {
            Error::Input(format!("cannot read {} as a zip: {cause}", path.display()))
        })
    }

    /// Lists the file or folder at `path` as a single top-level entry. A zip is not opened.
    pub fn from_entry(path: &Path) -> Result<(Self, Vec<StoredFile>)> {
        path.metadata().map_err(files::unreadable(path))?;
        let mut lister = Lister::default();
        lister.add_from_disk(path, &[]);
        Ok((Self(None), lister.into_sorted()))
    }

    pub fn from_archive(file: File) -> io::Result<(Self, Vec<StoredFile>)> {
        let archive = ZipArchive::new(file)?;
        let mut lister = Lister::default();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let mut path = Vec::new();
            for raw in entry.name_raw().split(|&byte| byte == b'/') {
                // Some tools for Windows write `\` as the separator. The name is split at it only after
                // decoding, since the same byte is also the second byte of some Japanese characters.
                path.extend(lister.decode(raw).split('\\').map(String::from));
            }
            let is_folder = path.last().is_some_and(String::is_empty);
            path.retain(|name| !name.is_empty() && name != ".");
            let location = if is_folder { Location::Folder } else { Location::Archive(index) };
            if !path.is_empty() && !entry.is_symlink() {
                lister.files.push(StoredFile { path, bytes: entry.size(), location });
            }
        }
        Ok((Self(Some(Mutex::new(archive))), lister.into_sorted()))
    }

    pub fn is_an_archive(&self) -> bool {
        self.0.is_some()
    }

    /// The content of `file`, or its first `limit` bytes.
    pub fn read(&self, file: &StoredFile, limit: u64) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        match (&file.location, &self.0) {
            (Location::Disk(path), _) => File::open(path)?.take(limit).read_to_end(&mut content)?,
            (Location::Archive(index), Some(archive)) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                archive.by_index(*index)?.take(limit).read_to_end(&mut content)?
            }
            _ => 0,
        };
        Ok(content)
    }
}

#[derive(Default)]
struct Lister {
    files: Vec<StoredFile>,
    excluded: Vec<PathBuf>,
    /// For each decoded name, the different byte strings that have been decoded to it.
    spellings: HashMap<String, Vec<Vec<u8>>>,
}

impl Lister {
    /// Decodes the file name in `raw`. If different bytes decode to the same text, the later name gets a
    /// number in front, so that the two files stay distinct.
    fn decode(&mut self, raw: &[u8]) -> String {
        let name = from_western_windows(raw).unwrap_or_else(|| decode(raw).into_owned());
        let spellings = self.spellings.entry(name.clone()).or_default();
        let earlier = spellings.iter().take_while(|spelling| *spelling != raw).count();
        if earlier == spellings.len() {
            spellings.push(raw.into());
        }
        if earlier == 0 { name } else { format!("({}) {name}", earlier + 1) }
    }

    /// Adds the file or folder at `path`, whose parent folders within the download are `folders`. Symbolic
    /// links are followed only at the top level, where they are the teacher's, since a student's link could
    /// lead anywhere.
    fn add_from_disk(&mut self, path: &Path, folders: &[String]) {
        let is_excluded = || path.canonicalize().is_ok_and(|path| self.excluded.contains(&path));
        let metadata = if folders.is_empty() { path.metadata() } else { path.symlink_metadata() };
        let Ok(metadata) = metadata else { return };
        if folders.len() <= 1 && is_excluded() {
            return;
        }
        let name = self.decode(path.file_name().unwrap_or_default().as_encoded_bytes());
        let is_opened = !is_hidden(&name) && (folders.is_empty() || !is_ignored(&name));
        let inner = [folders, &[name]].concat();
        // Feedback from an earlier run has a name such as `queens.c.txt`, and is no program.
        if metadata.is_file() && !FEEDBACK.describes(path) {
            let location = Location::Disk(path.into());
            self.files.push(StoredFile { path: inner, bytes: metadata.len(), location });
        } else if metadata.is_dir() {
            if is_opened
                && inner.len() < MAX_DEPTH
                && let Ok(entries) = fs::read_dir(path)
            {
                let paths: BTreeSet<_> = entries.flatten().map(|entry| entry.path()).collect();
                paths.iter().for_each(|path| self.add_from_disk(path, &inner));
            }
            self.files.push(StoredFile { path: inner, bytes: 0, location: Location::Folder });
        }
    }

    fn into_sorted(mut self) -> Vec<StoredFile> {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.files
    }
}

/// The files under each name at the top of a download. Their paths start with that name.
pub(super) type TopLevel = BTreeMap<String, Vec<StoredFile>>;
