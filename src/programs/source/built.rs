//! What a build leaves: a scratch folder with a program, or the reason why there is none.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use super::toolchain::Toolchain;
use super::{Facts, Source};
use crate::error::Error;

/// Why there is no program.
pub(crate) enum BuildError {
    /// The source is at fault. This is what the compiler said.
    Rejected(String),
    /// A tool is missing or broken, or the user has interrupted.
    Stopped(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// A built program's folder, which is removed with the last of these, and what its source showed.
#[derive(Clone)]
pub(crate) struct Built {
    pub(super) scratch: Arc<TempDir>,
    pub source: Arc<Source>,
    pub called_function: Option<String>,
    pub facts: Facts,
    pub toolchain: Toolchain,
    /// What its author should know about the build.
    pub notes: Vec<&'static str>,
}

impl Built {
    /// It lies two levels down, so that a careless `../` stays within the scratch folder.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("own").join("work")
    }
}
