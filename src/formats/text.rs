//! Text as people save it: any usual encoding and line end, with errors that name the place.

use std::fmt::Display;
use std::path::Path;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::sys::files;

/// The largest board or solution file.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// How .xlsx and .ods files start, and how .xls files do.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// Decoded input with `\n` line ends, in which look-alikes of ASCII characters are ASCII.
pub(crate) struct Text {
    name: String,
    content: String,
}

impl Text {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let name = files::name_of(path);
        let bytes = files::read(path, MAX_BYTES)?;
        if WORKBOOK_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            return Err(Error::Input(format!(
                "{name}: this is a workbook or an archive, not text; save it as CSV"
            )));
        }
        Ok(Self::from_bytes(&name, &bytes))
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        Self::from_decoded(name, &decode(bytes))
    }

    pub fn from_decoded(name: &str, decoded: &str) -> Self {
        let mut content = String::with_capacity(decoded.len());
        let mut characters = decoded.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\r' => {
                    characters.next_if_eq(&'\n');
                    content.push('\n');
                }
                // A byte order mark or a zero-width space left by pasting, or DOS's end of file.
                '\u{feff}' | '\u{200b}' | '\u{1a}' => {}
                // The full-width forms of East Asian keyboards lie at a fixed distance from ASCII.
                '\u{ff01}'..='\u{ff5e}' => {
                    content.push(char::from((u32::from(character) - 0xfee0) as u8))
                }
                '\u{201c}' | '\u{201d}' => content.push('"'),
                '\n' | '\t' => content.push(character),
                _ if character.is_whitespace() => content.push(' '),
                _ => content.push(character),
            }
        }
        Self { name: name.into(), content }
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn lines(&self) -> std::str::Lines<'_> {
        self.content.lines()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// An error about the whole text.
    pub fn error(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.name))
    }

    /// An error at `place`, which must be a slice of this text.
    pub fn error_at(&self, place: &str, message: impl Display) -> Error {
        let before = &self.content[..offset_in(&self.content, place)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Error::Input(format!("{}:{line}:{column}: {message}", self.name))
    }

    /// The empty slice after the last character that is not white space, for [`error_at`](Self::error_at).
    pub fn end(&self) -> &str {
        &self.content[self.content.trim_end().len()..][..0]
    }
}

/// Decodes by the byte order mark, or else as the first encoding in which the bytes are valid.
pub(crate) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    if Encoding::for_bom(bytes).is_some() {
        return UTF_8.decode(bytes).0;
    }
    let candidates: &[&Encoding] = match bytes {
        [1..=255, 0, ..] => &[UTF_16LE],
        [0, 1..=255, ..] => &[UTF_16BE],
        _ => &[UTF_8, GBK],
    };
    let valid = candidates
        .iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    valid.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}
