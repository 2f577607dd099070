//! Copying the source to a scratch folder, and compiling it there.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::language::Language;
use super::{Source, SourceFile, callers, facts};
use crate::error::{Error, Result};
use crate::programs::Program;
use crate::sys::files;
use crate::sys::process::{self, Bounds, CommandLine, Ending};
use crate::sys::wording::joined;

const BUILD_TIME: Duration = Duration::from_secs(120);
const BUILD_MEMORY: u64 = 4 << 30;
const BUILD_OUTPUT_BYTES: usize = 16 << 20;
const CLASSES: &str = "classes";
/// Headers that are used only where the system has none of that name.
const STAND_INS: &str = "queenlab-headers";
/// The share of a memory limit that Java's heap gets, in percent. Left alone, it grows far past a small one.
const JAVA_HEAP_PERCENT: u64 = 60;

/// Why there is no program.
pub(crate) enum BuildError {
    /// The source is at fault. This is what the compiler said.
    Rejected(String),
    /// A tool is missing, or the user has interrupted.
    Stopped(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// A built program's folder, which is removed with the last of these, and what its source showed.
#[derive(Clone, Debug)]
pub(crate) struct Built {
    scratch: Arc<TempDir>,
    pub called_function: Option<String>,
    pub fixed_size: Option<usize>,
    pub note: Option<&'static str>,
}

impl Built {
    /// It lies two levels down, so that a careless `../` stays within the scratch folder.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("own").join("work")
    }
}

impl Source {
    /// The functions that a generated caller could call.
    pub fn functions(&self) -> Vec<String> {
        let has_callers = matches!(
            self.language,
            Language::Cpp | Language::Java | Language::Python | Language::JavaScript
        );
        let all = self
            .code_files()
            .filter(|_| has_callers)
            .flat_map(|file| facts::leetcode_functions(&self.code(file)));
        all.collect()
    }

    pub fn has_solution_class(&self) -> bool {
        self.code_files().any(|file| facts::has_solution_class(&self.code(file)))
    }

    /// Whether it can run by itself. Only running a script shows whether it does anything.
    pub fn has_entry_point(&self) -> bool {
        matches!(self.language, Language::Python | Language::JavaScript)
            || self.has_explicit_start()
    }

    /// Whether it has a `main`, or is a script that plainly prints or reads something by itself.
    pub fn has_explicit_start(&self) -> bool {
        self.code_files().any(|file| self.has_main(file))
    }

    /// Builds the program as it is written, or with a caller for `function`. It will run within `bounds`.
    pub fn build(&self, function: Option<&str>, bounds: Bounds<'_>) -> Result<Program, BuildError> {
        let scratch = tempfile::Builder::new()
            .prefix("queenlab-")
            .tempdir()
            .map_err(Error::io("create a scratch folder"))?;
        let code = joined(self.code_files().map(|file| self.code(file)), "\n");
        let built = Built {
            scratch: Arc::new(scratch),
            called_function: function.map(Into::into),
            fixed_size: facts::fixed_size(&code),
            note: None,
        };
        let mut builder = Builder { source: self, tool: self.language.tool()?, built, bounds };
        for file in &self.files {
            builder.write(&file.path, &file.content)?;
        }
        builder.write(Path::new(STAND_INS).join("conio.h"), include_str!("callers/conio.h"))?;
        let start = self.start_file(function)?;
        let command = match self.language {
            Language::C => builder.c()?,
            Language::Cpp => builder.cpp(start, function)?,
            Language::Java => builder.java(start, function)?,
            Language::Python | Language::JavaScript => builder.script(start, function)?,
            Language::Rust => builder.native(
                &["--edition", "2021", "-O", "--crate-name", "program", "-A", "warnings"],
                vec![as_argument(start)],
            )?,
            Language::Go => builder.native(&["build"], builder.code_arguments())?,
        };
        Ok(Program::of_build(command, builder.built))
    }

    fn code(&self, file: &SourceFile) -> String {
        facts::code_of(&file.text(), self.language)
    }

    fn has_main(&self, file: &SourceFile) -> bool {
        facts::has_main(&self.code(file), self.language)
    }

    /// The file that defines `function`, or else the one where the program starts.
    fn start_file(&self, function: Option<&str>) -> Result<&SourceFile, BuildError> {
        let mut candidates: Vec<_> = self.code_files().collect();
        if function.is_none() && !self.has_entry_point() {
            return Err(BuildError::Rejected(
                "there is no main function, and no solveNQueens(n) or totalNQueens(n) to call"
                    .into(),
            ));
        }
        let tests: [&dyn Fn(&SourceFile) -> bool; 3] = [
            &|file| {
                function.is_none_or(|function| {
                    facts::leetcode_functions(&self.code(file)).contains(function)
                })
            },
            &|file| self.has_main(file),
            &|file| {
                file.path
                    .file_stem()
                    .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "index")
            },
        ];
        for test in tests {
            if candidates.iter().any(|file| test(file)) {
                candidates.retain(|file| test(file));
            }
        }
        match candidates[..] {
            [file] => Ok(file),
            _ => Err(BuildError::Rejected(format!(
                "it is not clear which file starts the program: {}",
                joined(candidates.iter().map(|file| file.name()), ", ")
            ))),
        }
    }
}

/// The file's name, such that no tool takes it for a flag.
fn as_argument(file: &SourceFile) -> String {
    if file.name().starts_with(['-', '@']) { format!("./{}", file.name()) } else { file.name() }
}

struct Builder<'a> {
    source: &'a Source,
    tool: CommandLine,
    built: Built,
    bounds: Bounds<'a>,
}

impl Builder<'_> {
    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.built.folder().join(name);
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, content))
            .map_err(files::unwritable(&path))
    }

    fn code_arguments(&self) -> Vec<String> {
        self.source.code_files().map(as_argument).collect()
    }

    fn run_tool(
        &self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<(), BuildError> {
        let mut command = self.tool.clone().with_arguments(arguments).to_command();
        command.current_dir(self.built.folder());
        let bounds = Bounds {
            timeout: BUILD_TIME,
            output_bytes: BUILD_OUTPUT_BYTES,
            memory_bytes: Some(BUILD_MEMORY),
            cancel: self.bounds.cancel,
        };
        let finished = process::run(command, Vec::new(), bounds)?;
        if finished.ending == Ending::Exited(0) {
            return Ok(());
        }
        let said = format!("{}{}", String::from_utf8_lossy(&finished.stdout), finished.stderr);
        Err(BuildError::Rejected(format!("{} {}\n{said}", self.tool, finished.ending)))
    }

    /// Compiles `inputs` to one executable.
    fn native(&self, flags: &[&str], inputs: Vec<String>) -> Result<CommandLine, BuildError> {
        let name = format!("queenlab-program{}", std::env::consts::EXE_SUFFIX);
        self.run_tool(
            flags.iter().chain(&["-o", &name]).map(|word| word.to_string()).chain(inputs),
        )?;
        Ok(CommandLine::of(self.built.folder().join(name).to_string_lossy(), [""; 0]))
    }

    fn c(&self) -> Result<CommandLine, BuildError> {
        // Course work is full of what compilers accepted until lately.
        let flags = [
            "-x",
            "c",
            "-O2",
            "-std=gnu17",
            "-idirafter",
            STAND_INS,
            "-w",
            "-Wno-implicit-function-declaration",
            "-Wno-implicit-int",
            "-Wno-int-conversion",
            "-Wno-incompatible-pointer-types",
        ];
        self.native(&flags, [self.code_arguments(), vec!["-lm".into()]].concat())
    }

    fn cpp(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        let mut inputs = self.code_arguments();
        if let Some(function) = function {
            let in_class = facts::has_solution_class(&self.source.code(start));
            self.write(callers::CPP_FILE, callers::cpp(&start.name(), function, in_class))?;
            inputs = vec![callers::CPP_FILE.into()];
        }
        match self.native(
            &["-O2", "-std=gnu++17", "-pthread", "-idirafter", STAND_INS, "-Werror=return-type"],
            inputs.clone(),
        ) {
            Err(BuildError::Rejected(said)) if said.contains("return-type") => {
                self.built.note = Some(
                    "a function can end without returning its value, so the program was built without optimization",
                );
                self.native(
                    &["-O0", "-std=gnu++17", "-pthread", "-idirafter", STAND_INS, "-w"],
                    inputs,
                )
            }
            built => built,
        }
    }

    fn java(&self, start: &SourceFile, function: Option<&str>) -> Result<CommandLine, BuildError> {
        let mut inputs = Vec::new();
        for (file, number) in self.source.code_files().zip(1..) {
            // A public class must be in a file of its name, which a download or an upload often changes.
            let class = facts::java_public_class(&self.source.code(file));
            let name =
                format!("sources/{number}/{}.java", class.unwrap_or(format!("Source{number}")));
            let text = file.text();
            self.write(
                &name,
                if function.is_some() { callers::with_java_imports(&text) } else { text.into() },
            )?;
            inputs.push(name);
        }
        let member = function.map_or(r"\bvoid\s+main\s*\(".into(), |function| {
            format!(r"\b{function}\s*\(\s*(final\s+)?int\b")
        });
        let Some(class) = facts::java_class_with(&self.source.code(start), &member) else {
            return Err(BuildError::Rejected(format!(
                "{} has no class around its code",
                start.name()
            )));
        };
        let mut launch = vec![class];
        if let Some(function) = function {
            self.write(callers::JAVA_FILE, callers::java())?;
            inputs.push(callers::JAVA_FILE.into());
            launch = [vec![callers::JAVA_CLASS.into()], launch, vec![function.into()]].concat();
        }
        self.run_tool(
            ["-nowarn", "-encoding", "UTF-8", "-d", CLASSES]
                .map(String::from)
                .into_iter()
                .chain(inputs),
        )?;
        let heap = self
            .bounds
            .memory_bytes
            .map(|bytes| format!("-Xmx{}k", bytes / 1024 * JAVA_HEAP_PERCENT / 100));
        let java = Language::Java.installed(&["java"])?.with_arguments(heap);
        Ok(java
            .with_arguments([
                "-XX:+UseSerialGC",
                "-Dfile.encoding=UTF-8",
                "-Dstdout.encoding=UTF-8",
                "-cp",
                CLASSES,
            ])
            .with_arguments(launch))
    }

    fn script(
        &self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        let is_python = self.source.language == Language::Python;
        let file = as_argument(start);
        let syntax_check: &[&str] = if is_python { &["-m", "py_compile"] } else { &["--check"] };
        self.run_tool(syntax_check.iter().copied().chain([file.as_str()]))?;
        let tool = self
            .tool
            .clone()
            .with_arguments(if is_python { &["-X", "utf8"][..] } else { &[] }.iter().copied());
        let Some(function) = function else { return Ok(tool.with_arguments([file])) };
        let (name, caller) = if is_python {
            (callers::PYTHON_FILE, callers::python())
        } else {
            (callers::JAVASCRIPT_FILE, callers::javascript())
        };
        self.write(name, caller)?;
        Ok(tool.with_arguments([name, &file, function]))
    }
}
