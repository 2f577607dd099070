//! The temporary folder of one program.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files;
use tempfile::TempDir;

/// A temporary folder, which is removed when it is dropped.
pub struct Scratch(TempDir);

impl PartialEq for Scratch {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl Eq for Scratch {}

impl Hash for Scratch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path().hash(state);
    }
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("queenlab-").tempdir();
        folder.map(Self).map_err(Error::io("create a scratch folder"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The folder in which a program is built and run. It lies two levels down, so that a careless `../` in
    /// the program stays within the scratch folder.
    pub fn work(&self) -> PathBuf {
        self.path().join("own").join("work")
    }

    /// What a program in a sandbox takes for its home. Any program's temporary files go there too, since Go
    /// ignores a module that lies in the folder for those.
    pub fn home(&self) -> PathBuf {
        self.path().join("own").join("home")
    }

    /// Makes the home, which an earlier run may have removed, and returns it.
    pub fn made_home(&self) -> Result<PathBuf> {
        let home = self.home();
        std::fs::create_dir_all(&home).map_err(files::unwritable(&home))?;
        Ok(home)
    }
}
