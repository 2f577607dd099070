//! Copying one student's files to a scratch folder, and opening the zips among them.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, InvalidFilename, NotADirectory};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::digest::{sha256_hex, short_digest};
use queenlab_core::sys::wording::{joined, quoted};

use super::HandIn;
use super::store::{self, Store, StoredFile};
use crate::process::Scratch;
use crate::programs::source::{self, Candidate, MAX_FILES, Source};

/// The limits of one hand-in, besides `MAX_FILES`. Folders that are skipped, such as `.git`, do not count.
const MAX_BYTES: u64 = 200_000_000;
const MAX_NESTED_ZIPS: usize = 3;

/// The programs and the files that were found in a hand-in.
pub(in crate::grade) struct Unpacked {
    pub candidates: Vec<Candidate>,
    /// The paths of all files, relative to the hand-in.
    pub paths: Vec<PathBuf>,
    /// A hash of the source code, which does not depend on the file names. If there is no code, it is a hash
    /// of all files.
    pub digest: String,
}

impl HandIn {
    /// A digest of the names and contents of all files, which shows whether the hand-in has changed.
    pub fn digest(&self) -> String {
        let mut room = MAX_BYTES;
        let mut parts = Vec::new();
        for file in self.files.iter().filter(|file| file.is_wanted()) {
            // A file that is too large or cannot be read gets the hand-in no score, which is never reused.
            let content = self.store.read(file, room).unwrap_or_default();
            room -= content.len() as u64;
            parts.extend([file.path.join("/"), sha256_hex([content])]);
        }
        short_digest(parts)
    }

    /// Unpacks the hand-in and finds its programs. Even a single file is copied, so that it cannot import
    /// those of other students beside it. An [`Error::Input`] says why the files cannot be read or unpacked.
    pub(in crate::grade) fn unpack(&self) -> Result<Unpacked> {
        let mut unpacker = Unpacker::new()?;
        unpacker.add(&self.store, &self.files, Path::new(""), 0)?;
        let root = unpacker.scratch.path();
        let mut candidates =
            source::candidates_in(root).map_err(|error| without_path(error, root))?;
        for candidate in &mut candidates {
            candidate.is_secondary |=
                self.superseded.iter().any(|older| candidate.path.starts_with(older));
        }
        let sources =
            candidates.iter().flat_map(|found| found.whole_project.iter().chain([&found.source]));
        let code_digests: Vec<_> =
            sources.flat_map(Source::code_contents).map(|code| sha256_hex([code])).collect();
        let mut digests = if code_digests.is_empty() { unpacker.digests } else { code_digests };
        digests.sort();
        digests.dedup();
        let digest = short_digest(digests);
        Ok(Unpacked { candidates, paths: unpacker.paths, digest })
    }
}

/// A path within a hand-in, written with `/` on every operating system.
pub(in crate::grade) fn display_name(relative: &Path) -> String {
    joined(relative.iter().map(|name| name.to_string_lossy()), "/")
}

/// `error` with the path of `folder` removed from its message, since a path on the grader's computer means
/// nothing to a student.
fn without_path(error: Error, folder: &Path) -> Error {
    let Error::Input(cause) = error else { return error };
    let folder = folder.display().to_string();
    let cause = cause.replace(&format!("{folder}{}", std::path::MAIN_SEPARATOR), "");
    match cause.strip_prefix(&format!("{folder} ")) {
        Some(rest) => Error::Input(format!("it {rest}")),
        None => Error::Input(cause),
    }
}

struct Unpacker {
    scratch: Scratch,
    paths: Vec<PathBuf>,
    digests: Vec<String>,
    /// The number of files so far, and the sum of their declared sizes, including those in nested zips.
    files: usize,
    bytes: u64,
}

impl Unpacker {
    fn new() -> Result<Self> {
        let scratch = Scratch::new()?;
        Ok(Self { scratch, paths: Vec::new(), digests: Vec::new(), files: 0, bytes: 0 })
    }

    /// Writes `files` of `store` into `folder`, and unpacks the zips among them. `zips` is the number of
    /// nested zips that `folder` is already inside.
    fn add(
        &mut self,
        store: &Store,
        files: &[StoredFile],
        folder: &Path,
        zips: usize,
    ) -> Result<()> {
        let refuse = |cause: String| Err(Error::Input(cause));
        if let Some(file) = files.iter().find(|file| file.path.iter().any(|name| name == "..")) {
            let entry = quoted(&file.path.join("/"));
            return refuse(format!("the entry {entry} would leave its folder"));
        }
        let wanted: Vec<_> = files.iter().filter(|file| file.is_wanted()).collect();
        // The limits are checked before anything is unpacked, so that a refusal is quick.
        self.files += wanted.len();
        self.bytes = wanted.iter().fold(self.bytes, |sum, file| sum.saturating_add(file.bytes));
        if self.files > MAX_FILES {
            return refuse(format!("it has more than {MAX_FILES} files"));
        }
        if self.bytes > MAX_BYTES {
            return refuse(format!("its files have more than {} MB", MAX_BYTES / 1_000_000));
        }
        for file in wanted {
            let relative = folder.join(file.safe_path());
            let name = relative.display();
            let unreadable =
                |cause: io::Error| Error::Input(format!("cannot unpack {name}: {cause}"));
            let content = store.read(file, file.bytes + 1).map_err(unreadable)?;
            if content.len() as u64 > file.bytes {
                return refuse(format!("{name} is larger than its archive says"));
            }
            if !store::is_zip(file.name()) {
                // Any other error is this computer's, such as a full disk.
                self.write(&relative, &content).map_err(|cause| match cause.kind() {
                    AlreadyExists | NotADirectory | InvalidFilename => unreadable(cause),
                    _ => Error::io("write in the temporary folder")(cause),
                })?;
            } else if zips == MAX_NESTED_ZIPS {
                return refuse(format!("its zips are nested more than {MAX_NESTED_ZIPS} deep"));
            } else {
                let mut copy = tempfile::tempfile().map_err(Error::io("create a scratch file"))?;
                copy.write_all(&content).map_err(Error::io("write a scratch file"))?;
                let (inner, files) = Store::from_archive(copy).map_err(unreadable)?;
                self.add(&inner, &files, &relative, zips + 1)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, relative: &Path, content: &[u8]) -> io::Result<()> {
        let path = self.scratch.path().join(relative);
        // `queens.py.txt` is unpacked as `queens.py`. It must not overwrite a real `queens.py`, which sorts
        // before it and so is written first.
        if path.exists() {
            return Ok(());
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        self.paths.push(relative.into());
        self.digests.push(sha256_hex([content]));
        fs::write(path, content)
    }
}
