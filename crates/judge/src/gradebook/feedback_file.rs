//! A student's feedback file, which the teacher may edit.
//!
//! Its heading states the mark, and follows the table. Its body says what the tests showed. Its last line has
//! a digest of each as queenlab wrote them, so that an edit is noticed and kept.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use queenlab_core::error::Result;
use queenlab_core::formats::text::decode;
use queenlab_core::sys::digest::sha256_hex;
use queenlab_core::sys::files;
use queenlab_reader::patterns::pattern;

use super::GradeRow;

pub const FEEDBACK: files::Kind =
    files::Kind { name: "a feedback file", start: "Feedback for ", comment: None };

pub struct FeedbackFile {
    /// The text without the line of digests.
    lines: Vec<String>,
    /// The digests of the heading and of the body. A file without them counts as edited.
    digests: Option<[String; 2]>,
}

pub(super) fn digest(text: &str) -> String {
    // Editors change the spaces, and a new title changes the assignment's digest. Neither is news to a student.
    let words = text.split_whitespace().filter(|word| !word.starts_with("sha256:"));
    format!("{:.8}", sha256_hex(words))
}

fn heading(row: &GradeRow) -> String {
    format!("{}{}: {}", FEEDBACK.start, row.get("name"), row.summary())
}

impl FeedbackFile {
    pub(super) fn new(row: &GradeRow, body: &str) -> Self {
        let heading = heading(row);
        let lines = [&heading, ""].into_iter().chain(body.lines()).map(String::from).collect();
        Self { lines, digests: Some([digest(&heading), digest(body)]) }
    }

    /// Reads the file at `path`, if there is one, and gives it the heading for `row`.
    pub(super) fn read(path: &Path, row: &GradeRow) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(files::unreadable(path))?,
        };
        let mut file = Self { lines: Vec::new(), digests: None };
        let digests = pattern(r"^\(Checksums: (\w{8}) (\w{8})\)\s*$");
        for line in decode(&bytes).lines() {
            match digests.captures(line) {
                Some(found) => file.digests = Some(found.extract().1.map(String::from)),
                None => file.lines.push(line.into()),
            }
        }
        if let (Some(index), Some([of_heading, _])) = (file.own_heading(), &mut file.digests) {
            file.lines[index] = heading(row);
            *of_heading = digest(&file.lines[index]);
        }
        Ok(Some(file))
    }

    /// The index of the line that is the heading as queenlab wrote it.
    fn own_heading(&self) -> Option<usize> {
        let [of_heading, _] = self.digests.as_ref()?;
        self.lines
            .iter()
            .position(|line| line.starts_with(FEEDBACK.start) && digest(line) == *of_heading)
    }

    /// The text without queenlab's heading.
    pub fn body(&self) -> String {
        let mut lines = self.lines.clone();
        if let Some(index) = self.own_heading() {
            lines.remove(index);
        }
        lines.join("\n").trim_matches('\n').into()
    }

    /// The text for the student.
    pub(super) fn text(&self) -> String {
        format!("{}\n", self.lines.join("\n").trim_end())
    }

    pub(super) fn is_edited(&self) -> bool {
        let is_own_body = |[_, of_body]: &[String; 2]| digest(&self.body()) == *of_body;
        self.own_heading().is_none() || !self.digests.as_ref().is_some_and(is_own_body)
    }

    /// Whether the file was made for another mark or other results than those of `row`.
    pub(super) fn is_stale(&self, row: &GradeRow) -> bool {
        let Some(record) = &row.record else { return false };
        self.digests != Some([digest(&heading(row)), record.feedback.clone()])
    }

    /// Writes the file, unless `path` holds it already. One that was not ours to begin with is left alone.
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let Some([of_heading, of_body]) = &self.digests else { return Ok(()) };
        let text = format!("{}\n(Checksums: {of_heading} {of_body})\n", self.text());
        if fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        files::replace(path, text.as_bytes())
    }
}
