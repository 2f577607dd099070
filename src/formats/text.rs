//! Text as people save it: any usual encoding and line end, with errors that name the place.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result};

/// The largest board or solution file.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// Decoded input with `\n` line ends, in which look-alikes of ASCII characters are ASCII.
pub(crate) struct Text {
    name: String,
    content: String,
}

impl Text {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = read_bytes(path, MAX_BYTES)?;
        Ok(Self::from_bytes(&name, &bytes))
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        let decoded = decode(bytes);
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

    /// An error about the whole text.
    pub fn error(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.name))
    }

    /// An error at `place`, which must be a slice of this text.
    pub fn error_at(&self, place: &str, message: impl Display) -> Error {
        let before = &self.content[..place.as_ptr() as usize - self.content.as_ptr() as usize];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Error::Input(format!("{}:{line}:{column}: {message}", self.name))
    }

    /// The empty slice after the last character that is not white space, for [`error_at`](Self::error_at).
    pub fn end(&self) -> &str {
        &self.content[self.content.trim_end().len()..][..0]
    }
}

/// The name to show for `path`, and its content. `-` is standard input.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<(String, Vec<u8>)> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let unreadable = |cause: io::Error| Error::Input(format!("cannot read {name}: {cause}"));
    let too_large =
        || Error::Input(format!("{name} is larger than the limit of {} MiB", limit >> 20));
    let source: Box<dyn Read> = if is_stdin {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > limit {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    if source.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(too_large());
    }
    Ok((name, bytes))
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

/// Someone's text, quoted and cut to fit in a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Someone's text with its control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}
