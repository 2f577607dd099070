//! Reading a user's TOML file, with errors that name the line and column.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::Text;
use serde::de::DeserializeOwned;

/// Parsing takes some fifty times the memory of the text, and no file that a person writes comes near this.
const MAX_BYTES: usize = 1 << 20;

pub struct TomlFile(pub Text);

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = Text::read(path)?;
        if text.content().len() > MAX_BYTES {
            return Err(text.error("a TOML file may have at most 1 MiB"));
        }
        Ok(Self(text))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.0.content())
            .map_err(|error| self.error_at(error.span().unwrap_or(0..0), error.message()))
    }

    /// An error about the bytes of `span`.
    pub fn error_at(&self, span: Range<usize>, cause: impl Display) -> Error {
        let content = self.0.content();
        self.0.error_at(&content[content.floor_char_boundary(span.start)..], cause)
    }
}
