//! What a build leaves: a scratch folder with a program, or the reason why there is none.

use std::path::PathBuf;
use std::sync::Arc;

use queenlab_core::error::Error;
use tempfile::TempDir;

use super::toolchain::Toolchain;
use super::{Facts, Source};

/// Why a build produced no program.
pub enum BuildError {
    /// The source is at fault. The string is the compiler's message.
    Rejected(String),
    /// A tool is missing or broken, or the user has interrupted.
    Stopped(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// A finished build: its scratch folder and what is known about its source. The folder is removed when the
/// last clone of this value is dropped.
#[derive(Clone)]
pub struct Built {
    pub(super) scratch: Arc<TempDir>,
    pub source: Arc<Source>,
    pub called_function: Option<String>,
    pub facts: Facts,
    pub toolchain: Toolchain,
    /// Remarks on the build for the program's author.
    pub notes: Vec<&'static str>,
}

impl Built {
    /// The folder in which the program is built and run. It lies two levels below the scratch folder, so that
    /// a careless `../` in the program stays within the scratch folder.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("own").join("work")
    }
}
