//! Where a toolchain is installed, so that a sandbox can open those folders and no others.
//!
//! The command on the `PATH` is often a small script of a version manager, such as pyenv or rustup, that
//! needs the user's home and environment. So each tool is asked once, outside the sandbox, where it really is.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use queenlab_core::error::Result;

use super::built::ask;
use super::language::Language;
use crate::process::{CommandLine, Sandbox};

/// Prints the interpreter, the folder of `pip install --user`, and the folders that Python reads.
const ASK_PYTHON: &str = "import site, sys; print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, *sys.path, sep='\\n')";
const JAVA_HOME: &str = "java.home = ";

#[derive(Clone, Default)]
struct Installation {
    /// The real compiler or interpreter, if the tool has named it.
    program: Option<PathBuf>,
    folders: Vec<PathBuf>,
    python_user_base: Option<PathBuf>,
}

/// The command that starts `tool` in a sandbox, and `sandbox` with all that the tool needs.
pub(super) fn admit(
    tool: &CommandLine,
    language: Language,
    sandbox: &Sandbox,
) -> Result<(CommandLine, Sandbox)> {
    let Installation { program, mut folders, python_user_base } = installation_of(tool, language)?;
    let tool = match (program, tool.words()) {
        (Some(program), [_]) => CommandLine::from_parts(program.to_string_lossy(), [""; 0]),
        _ => tool.clone().resolved(),
    };
    // A command such as `ccache gcc` names more than one program.
    for path in tool.words().iter().filter_map(|word| which::which(word).ok()) {
        for path in path.canonicalize().into_iter().chain([path]) {
            let folder = path.parent().filter(|folder| cfg!(windows) || folder.ends_with("bin"));
            folders.extend(folder.and_then(Path::parent).map(PathBuf::from));
            folders.push(path);
        }
    }
    let mut sandbox = sandbox.clone().with_toolchain(folders);
    if let Some(folder) = python_user_base {
        sandbox = sandbox.with_variable("PYTHONUSERBASE", folder);
    }
    Ok((tool, sandbox))
}

fn installation_of(tool: &CommandLine, language: Language) -> Result<Installation> {
    static KNOWN: LazyLock<Mutex<HashMap<CommandLine, Installation>>> =
        LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if !known.contains_key(tool) {
        let mut installation = find(tool, language)?;
        installation.program.take_if(|program| !program.is_file());
        known.insert(tool.clone(), installation);
    }
    Ok(known[tool].clone())
}

/// Asks `tool`. If it is broken, its answer names no file, and the build will say what is wrong.
fn find(tool: &CommandLine, language: Language) -> Result<Installation> {
    let lines = |arguments: &[&str]| -> Result<Vec<PathBuf>> {
        Ok(ask(tool, arguments)?.lines().map(PathBuf::from).collect())
    };
    let in_folder = |folder: Option<PathBuf>, name: &str| Installation {
        program: folder
            .as_ref()
            .map(|folder| folder.join("bin").join(format!("{name}{EXE_SUFFIX}"))),
        folders: folder.into_iter().collect(),
        python_user_base: None,
    };
    let first_line = |arguments: &[&str]| -> Result<_> { Ok(lines(arguments)?.into_iter().next()) };
    Ok(match language {
        Language::C | Language::Cpp => Installation::default(),
        Language::Rust => in_folder(first_line(&["--print", "sysroot"])?, "rustc"),
        Language::Go => in_folder(first_line(&["env", "GOROOT"])?, "go"),
        Language::Java => {
            let settings = ask(tool, &["-J-XshowSettings:properties", "-version"])?;
            let home = settings.lines().find_map(|line| line.trim().strip_prefix(JAVA_HOME));
            in_folder(home.map(PathBuf::from), "javac")
        }
        Language::JavaScript => {
            Installation { program: first_line(&["-p", "process.execPath"])?, ..Default::default() }
        }
        Language::Python => {
            let mut lines = lines(&["-c", ASK_PYTHON])?.into_iter();
            let (program, python_user_base) = (lines.next(), lines.next());
            Installation { program, python_user_base, folders: lines.collect() }
        }
    })
}
