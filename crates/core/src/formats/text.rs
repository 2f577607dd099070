//! Reading text files in any usual encoding and with any line ends, with errors that name the line and
//! column.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Error, Result};
use crate::sys::files;

/// The size of the largest board or solution file that is read.
pub const MAX_BYTES: u64 = 64 << 20;

const WORKBOOK: &str = "this is a workbook or an archive, not text; save it as CSV";
/// The first bytes of the binary formats that users most often give in place of text, each with the advice
/// for the error message.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", WORKBOOK),
    (b"\xd0\xcf\x11\xe0", WORKBOOK),
    (b"\x1f\x8b", "this is compressed; unpack it with gunzip"),
    (b"\xfd7zXZ", "this is compressed; unpack it with unxz"),
    (b"BZh", "this is compressed; unpack it with bunzip2"),
    (b"\x28\xb5\x2f\xfd", "this is compressed; unpack it with unzstd"),
];

/// Decoded input with `\n` line ends, in which look-alikes of ASCII characters, such as full-width digits,
/// are replaced by the ASCII ones.
#[derive(Clone)]
pub struct Text {
    name: String,
    content: String,
    /// Whether the file is in an old encoding, which can only be guessed.
    is_encoding_guessed: bool,
}

impl Text {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::from_bytes(&files::name_of(path), &read_bytes(path)?))
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        let is_unicode = str::from_utf8(bytes).is_ok() || Encoding::for_bom(bytes).is_some();
        Self { is_encoding_guessed: !is_unicode, ..Self::from_decoded(name, &decode(bytes)) }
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
                // These are invisible: a byte order mark or a zero-width space left by pasting, DOS's
                // end of file, a zero byte, and the selectors that make a symbol an emoji or not.
                '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0' | '\u{fe0e}' | '\u{fe0f}' => {}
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
        Self { name: name.into(), content, is_encoding_guessed: false }
    }

    /// The text from `place` on, which must be a slice of it. The lines keep their numbers.
    pub fn starting_at(&self, place: &str) -> Self {
        let (before, rest) = self.content.split_at(offset_in(&self.content, place));
        Self {
            content: "\n".repeat(before.matches('\n').count()) + rest,
            name: self.name.clone(),
            ..*self
        }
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
        Error::Input(format!("{}: {message}{}", self.name, self.advice()))
    }

    /// An error at `place`, which must be a slice of this text.
    pub fn error_at(&self, place: &str, message: impl Display) -> Error {
        let before = &self.content[..offset_in(&self.content, place)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Error::Input(format!("{}:{line}:{column}: {message}{}", self.name, self.advice()))
    }

    /// What every error adds, if a wrong guess of the encoding may be its cause.
    fn advice(&self) -> &'static str {
        if self.is_encoding_guessed {
            "; the file is in an old encoding, so save it as UTF-8"
        } else {
            ""
        }
    }

    /// The empty slice after the last character that is not white space, for [`error_at`](Self::error_at).
    pub fn end(&self) -> &str {
        &self.content[self.content.trim_end().len()..][..0]
    }
}

/// Reads a file that should be text. A workbook or a compressed file is refused, with advice on what to do.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, MAX_BYTES)?;
    match SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        Some((_, advice)) => Err(Error::Input(format!("{}: {advice}", files::name_of(path)))),
        None => Ok(bytes),
    }
}

/// `bytes` as text, in the encoding that its byte order mark names or that `chardetng` detects.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, UTF_8, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn text_in_a_usual_encoding_is_decoded() {
        for (encoding, text) in [
            (WINDOWS_1252, "Lösungen: 92"),
            (WINDOWS_1252, "Solución 1"),
            (WINDOWS_1251, "Всего решений: 92"),
            (GBK, "八皇后共有92种解法"),
            (WINDOWS_1252, "name,score\nHäßler,100"),
            (UTF_8, "♛ · ·"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }
}
