//! Running each language's tool on the copy of a source.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::language::Language;
use super::{BuildError, Built, Source, SourceFile, callers, facts};
use crate::error::Result;
use crate::sys::files;
use crate::sys::process::{self, Bounds, CommandLine, Ending};

const BUILD_TIME: Duration = Duration::from_secs(120);
const BUILD_MEMORY: u64 = 4 << 30;
const BUILD_OUTPUT_BYTES: usize = 16 << 20;
const CLASSES: &str = "classes";
/// Headers that are used only where the system has none of that name.
const STAND_INS: &str = "queenlab-headers";
/// Course work from DOS and Visual Studio includes these, mostly to clear and hold the screen.
const WINDOWS_HEADERS: [&str; 5] = ["conio.h", "windows.h", "Windows.h", "stdafx.h", "pch.h"];
/// Course work is full of what compilers accepted until lately.
const LENIENT_C: [&str; 5] = [
    "-w",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
];
const UNOPTIMIZED: &str =
    "a function can end without returning its value, so the program was built without optimization";
const VOID_MAIN: &str = "`void main` is not standard C++, so it was built as `int main`";
const NO_OPENMP: &str = "the compiler has no OpenMP, so the program ran on one thread";
/// The share of a memory limit that Java's heap gets, in percent. Left alone, it grows far past a small one.
const JAVA_HEAP_PERCENT: u64 = 60;

/// The file's name, such that no tool takes it for a flag.
fn as_argument(file: &SourceFile) -> String {
    if file.name().starts_with(['-', '@']) { format!("./{}", file.name()) } else { file.name() }
}

/// Apple's compiler refuses the flag, and other builds of Clang may lack the library.
fn lacks_openmp(complaint: &str) -> bool {
    ["unsupported option '-fopenmp'", "-lomp", "libomp"].iter().any(|sign| complaint.contains(sign))
}

pub(super) struct Builder<'a> {
    pub source: &'a Source,
    pub tool: CommandLine,
    pub built: Built,
    pub bounds: Bounds<'a>,
}

impl Builder<'_> {
    /// The command that runs the program from `start`, or a caller of its `function`.
    pub fn build(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        for file in &self.source.files {
            self.write(&file.path, &file.content)?;
        }
        match self.source.language {
            Language::C => {
                let flags = [&["-x", "c", "-O2", "-std=gnu17"][..], &LENIENT_C].concat();
                self.c_family(&flags, [self.code_arguments(), vec!["-lm".into()]].concat())
            }
            Language::Cpp => self.cpp(start, function),
            Language::Java => self.java(start, function),
            Language::Python | Language::JavaScript => self.script(start, function),
            Language::Rust => self.native(
                &["--edition", "2021", "-O", "--crate-name", "program", "-A", "warnings"],
                vec![as_argument(start)],
            ),
            Language::Go => self.native(&["build"], self.code_arguments()),
        }
    }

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

    /// Compiles C or C++, with stand-ins for what only Microsoft's compilers have.
    fn c_family(&mut self, flags: &[&str], inputs: Vec<String>) -> Result<CommandLine, BuildError> {
        for header in WINDOWS_HEADERS {
            self.write(Path::new(STAND_INS).join(header), include_str!("callers/stand_in.h"))?;
        }
        let flags = [flags, &["-pthread", "-idirafter", STAND_INS, "-Dscanf_s=scanf"]].concat();
        // Without the flag its loops would run on one thread, and a race could never show.
        if facts::uses_openmp(&self.source.all_code()) {
            match self.native(&[&flags[..], &["-fopenmp"]].concat(), inputs.clone()) {
                Err(BuildError::Rejected(said)) if lacks_openmp(&said) => {
                    self.built.notes.push(NO_OPENMP)
                }
                built => return built,
            }
        }
        self.native(&flags, inputs)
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
        let mut flags = vec!["-std=gnu++17"];
        if let Some(standard) = facts::with_int_main(&start.text()) {
            self.write(&start.path, standard)?;
            self.built.notes.push(VOID_MAIN);
            // It may have a `return` without a value.
            flags.push("-fpermissive");
        }
        // An optimizer takes the end of such a function for unreachable, and the program goes astray.
        let optimized = [&flags[..], &["-O2", "-Werror=return-type"]].concat();
        match self.c_family(&optimized, inputs.clone()) {
            Err(BuildError::Rejected(said)) if said.contains("return-type") => {
                self.built.notes.push(UNOPTIMIZED);
                self.c_family(&[&flags[..], &["-O0", "-w"]].concat(), inputs)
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
        let mut tool = self.tool.clone();
        if is_python {
            self.run_tool(["-m", "py_compile", &file])?;
            tool = tool.with_arguments(["-X", "utf8"]);
        } else {
            self.run_tool(["--check", &file])?;
        }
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
