//! The surroundings in which a hand-in is built and run: a scratch home, a clean environment and, where the
//! system can, confinement to its own files.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::{files, machine};

use super::{Bounds, Ending, Finished, Scratch};

/// Every program may read these. Landlock keeps the private parts of other processes in /proc closed.
const SYSTEM_FOLDERS: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/nix/store",
    "/gnu/store",
];
/// If a toolchain is installed right in a folder of the teacher's, only these parts of it are opened.
const TOOLCHAIN_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/// These variables list folders in which toolchains find their libraries.
const SEARCH_PATHS: [&str; 9] = [
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "PYTHONPATH",
    "NODE_PATH",
    "SDKROOT",
    "SystemRoot",
];
/// The share of this computer's free memory that a program may take, in percent. The rest is for the grader.
const MEMORY_PERCENT: u64 = 85;
/// The system ends a process with this signal when it runs out of memory.
const SIGKILL: i32 = 9;
/// A program that prints one of these messages of the system has met a fault of this computer.
const DISK_FAULTS: [(&str, ErrorKind); 3] = [
    ("no space left on device", ErrorKind::StorageFull),
    ("disk quota exceeded", ErrorKind::QuotaExceeded),
    ("read-only file system", ErrorKind::ReadOnlyFilesystem),
];

/// Whether this system can keep a program from other files.
pub fn can_confine() -> bool {
    #[cfg(target_os = "linux")]
    return super::confinement::is_available();
    #[cfg(not(target_os = "linux"))]
    false
}

#[derive(Clone)]
pub struct Sandbox {
    is_confined: bool,
    /// The teacher's files and folders. They stay closed even if they lie in a folder of the system.
    private: Vec<PathBuf>,
    readable: Vec<PathBuf>,
    /// The folders that may be written besides the scratch folder.
    writable: Vec<PathBuf>,
    variables: BTreeMap<&'static str, OsString>,
    /// A folder that compilers may share, and that no program can reach.
    build_cache: Arc<Scratch>,
}

impl Sandbox {
    /// A sandbox that keeps `private` closed, as well as the current, the home and the temporary folder.
    pub fn new(private: &[&Path], is_confined: bool) -> Result<Self> {
        let home = env::home_dir().unwrap_or_default();
        let usual = [".".into(), env::temp_dir(), home.join(".local"), home];
        let private = private.iter().map(PathBuf::from).chain(usual);
        // A file that is yet to be written is protected through its folder.
        let existing =
            |path: PathBuf| path.canonicalize().or(files::folder_of(&path).canonicalize());
        let mut sandbox = Self {
            is_confined,
            private: private.filter_map(|path| existing(path).ok()).collect(),
            readable: Vec::new(),
            writable: Vec::new(),
            // The language and the order of Python's sets must not depend on who grades.
            variables: [("LANG", "C.UTF-8".into()), ("PYTHONHASHSEED", "0".into())].into(),
            build_cache: Arc::new(Scratch::new()?),
        };
        for folder in SYSTEM_FOLDERS.iter().filter_map(|folder| fs::canonicalize(folder).ok()) {
            sandbox.open_all_but_private(folder);
        }
        for name in SEARCH_PATHS {
            let Some(value) = env::var_os(name) else { continue };
            sandbox = sandbox.with_toolchain(env::split_paths(&value)).with_variable(name, value);
        }
        Ok(sandbox)
    }

    fn open_all_but_private(&mut self, path: PathBuf) {
        if !self.holds_private(&path) {
            self.readable.push(path);
        } else if !self.private.contains(&path) {
            let entries = files::visible_entries(&path).unwrap_or_default();
            for entry in entries.into_iter().filter(|entry| !entry.is_symlink()) {
                self.open_all_but_private(entry);
            }
        }
    }

    fn holds_private(&self, path: &Path) -> bool {
        self.private.iter().any(|private| private.starts_with(path))
    }

    fn is_readable(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| self.readable.iter().any(|open| path.starts_with(open)))
    }

    /// Also opens `paths`, where a toolchain is installed, for reading.
    pub fn with_toolchain(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let real = |path: PathBuf| path.canonicalize().ok();
        for path in paths.into_iter().filter(|path| path.is_absolute()).filter_map(real) {
            let parts = TOOLCHAIN_PARTS.iter().filter_map(|part| real(path.join(part)));
            let wanted = if self.holds_private(&path) { parts.collect() } else { vec![path] };
            for path in wanted {
                if !self.holds_private(&path) && !self.is_readable(&path) {
                    self.readable.push(path);
                }
            }
        }
        // The PATH keeps those folders that can be read. The others would only show the teacher's.
        let path = env::var_os("PATH").unwrap_or_default();
        let open = env::join_paths(env::split_paths(&path).filter(|path| self.is_readable(path)));
        self.with_variable("PATH", open.unwrap_or_default())
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name, value.into());
        self
    }

    /// Also lets a compiler write to the cache that all builds share, and names it in `variable`.
    pub fn with_build_cache(mut self, variable: &'static str) -> Self {
        let cache = self.build_cache.path().to_path_buf();
        self.writable.push(cache.clone());
        self.with_variable(variable, cache)
    }

    pub fn unconfined(self) -> Self {
        Self { is_confined: false, ..self }
    }

    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// Runs `command` in `scratch`, with only those variables of the environment that were set on it. A run
    /// that has failed because of this computer is an error, so that it cannot become a mark.
    pub fn run(
        &self,
        mut command: Command,
        scratch: &Scratch,
        input: Vec<u8>,
        bounds: Bounds<'_>,
    ) -> Result<Finished> {
        self.prepare(&mut command, scratch)?;
        let available = machine::memory_budget()? / 100 * MEMORY_PERCENT;
        let memory_bytes = bounds.memory_bytes.map(|limit| limit.min(available));
        let finished = super::run(command, input, Bounds { memory_bytes, ..bounds })?;

        let stderr = finished.stderr.to_lowercase();
        if let Some((_, fault)) = DISK_FAULTS.iter().find(|(message, _)| stderr.contains(message)) {
            return Err(Error::io("write in the scratch folder")(io::Error::from(*fault)));
        }
        match finished.ending {
            Ending::OutOfMemory if memory_bytes != bounds.memory_bytes => {
                Err(Error::Limit(format!(
                    "it needs more than the {} MB that this computer has for it, which is less than its limit",
                    available / 1_000_000
                )))
            }
            Ending::Signal(SIGKILL) => Err(Error::Limit(
                "it was killed, as happens when this computer runs out of memory".into(),
            )),
            _ => Ok(finished),
        }
    }

    fn prepare(&self, command: &mut Command, scratch: &Scratch) -> Result<()> {
        let (home, work) = (scratch.made_home()?, scratch.work());
        let own = command.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into())));
        let own: Vec<(OsString, OsString)> = own.collect();
        command.env_clear().envs(&self.variables).envs(own).current_dir(&work);
        command.envs(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"].map(|name| (name, &home)));
        #[cfg(target_os = "linux")]
        if self.is_confined {
            let writable = [&self.writable[..], &[home, work]].concat();
            super::confinement::confine(command, &self.readable, &writable, scratch.path())
                .map_err(|cause| Error::io("confine a program")(io::Error::other(cause)))?;
        }
        Ok(())
    }
}
