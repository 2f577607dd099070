//! Running each language's tool on the copy of a source.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files;
use queenlab_reader::ranking::prefer;
use queenlab_reader::static_patterns;
use regex::Regex;

use super::built::Rejection;
use super::language::Language;
use super::{BuildError, Built, Source, SourceFile, callers, facts, functions, run_in};
use crate::process::{Bounds, CommandLine, Ending};
use crate::programs::Limits;

const BUILD_TIME: Duration = Duration::from_secs(120);
const BUILD_MEMORY: u64 = 4 << 30;
const BUILD_OUTPUT_BYTES: usize = 16 << 20;
/// The folder of substitute headers, which the compiler uses only if the system has no header of the same
/// name.
const SUBSTITUTE_HEADERS: &str = "queenlab-headers";
/// Course work from DOS and Visual Studio includes these, mostly to clear and hold the screen.
const WINDOWS_HEADERS: [&str; 5] = ["conio.h", "windows.h", "Windows.h", "stdafx.h", "pch.h"];
/// Flags that let the C compiler accept outdated code, which is common in course work but which recent
/// compilers reject.
const LENIENT_C: [&str; 6] = [
    "-w",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
];
/// The versions of each language, in the order in which they are tried. C11 is for the old compilers that
/// come with Dev-C++ and MinGW. The first version is recorded in measurements, so a change to it would keep
/// stored runs from resuming.
const C_VERSIONS: [&str; 3] = ["-std=gnu17", "-std=gnu2x", "-std=gnu11"];
const CPP_VERSIONS: [&str; 4] = ["-std=gnu++17", "-std=gnu++20", "-std=gnu++14", "-std=gnu++2b"];
const RUST_EDITIONS: [&str; 3] = ["2021", "2024", "2015"];
/// Compiler flags that make a program stop with a report when it indexes outside an array, a vector or a
/// string.
const SANITIZERS: [&str; 6] = [
    "-O0",
    "-g",
    "-fsanitize=address,bounds",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_DEBUG",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG",
];
const UNOPTIMIZED: &str =
    "a function can end without returning its value, so the program was built without optimization";
const VOID_MAIN: &str = "`void main` is not standard C++, so it was built as `int main`";
const NO_OPENMP: &str = "the compiler has no OpenMP, so the program ran on one thread";

/// Even without optimization, GCC from version 13 on and Clang stop a program at the end of a function that
/// lacks its `return`. Each has a flag against that, and refuses the other's.
const NO_TRAP_FLAGS: [&str; 2] = ["-fno-unreachable-traps", "-fno-strict-return"];
/// The name and the text of a program, in both C and C++, that builds wherever OpenMP is installed.
const OPENMP_TEST: (&str, &str) =
    ("queenlab_openmp.cpp", "#include <omp.h>\nint main(void) { return omp_get_thread_num(); }\n");

// These patterns match the messages of C and C++ compilers.
static_patterns! {
    flags = "";
    /// The header or a function of OpenMP is missing.
    NEEDS_OPENMP = r"\bomp\.h\b" r"\b_?omp_";
    /// GCC and Clang name the flag `-Wreturn-type` in their error about a missing `return`.
    MISSING_RETURN = "return-type";
}

/// Whether `line` is GCC's remark that it does not know a flag that starts with `flag`.
fn is_about_an_unknown(flag: &str, line: &str) -> bool {
    line.contains("unrecognized") && line.contains(flag)
}

fn is_rejected_for(message: &Regex, built: &Result<CommandLine, BuildError>) -> bool {
    matches!(built, Err(BuildError::Rejected(rejection)) if message.is_match(&rejection.tool_output))
}

pub(super) struct Builder<'a> {
    pub source: &'a Source,
    pub tool: CommandLine,
    pub built: Built,
    pub limits: &'a Limits,
}

impl Builder<'_> {
    /// Builds the program that starts in the file `start`, or a generated caller of `function` in that file.
    /// Returns the command that runs it.
    pub fn build(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        for file in &self.source.files {
            self.write(&file.path, &file.content)?;
        }
        match self.source.language {
            Language::C => self.c(),
            Language::Cpp => self.cpp(start, function),
            Language::Rust => self.rust(start, function),
            Language::Go => self.go(start, function),
            Language::Java => self.java(start, function),
            Language::Python => self.python(start, function),
            Language::JavaScript => self.javascript(start, function),
        }
    }

    pub(super) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.built.scratch.work().join(name);
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, content))
            .map_err(files::unwritable(&path))
    }

    /// The source files of C or C++, without those that another one includes.
    fn translation_units(&self) -> Vec<String> {
        let is_included = |file: &SourceFile| {
            let directive = format!("\"{}\"", file.name());
            let includes =
                |line: &str| line.trim_start().starts_with("#include") && line.contains(&directive);
            self.source.code_files().any(|other| other.text().lines().any(includes))
        };
        let units = self.source.code_files().filter(|file| !is_included(file));
        units.map(SourceFile::as_argument).collect()
    }

    pub(super) fn run_tool(
        &self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<(), BuildError> {
        self.run(&self.tool, arguments)
    }

    pub(super) fn run(
        &self,
        tool: &CommandLine,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<(), BuildError> {
        let command = tool.clone().with_arguments(arguments).to_command();
        let bounds = Bounds {
            timeout: BUILD_TIME,
            output_bytes: BUILD_OUTPUT_BYTES,
            memory_bytes: Some(BUILD_MEMORY),
            ..self.limits.bounds()
        };
        let mut sandbox = self.built.sandbox.as_deref().cloned();
        if self.source.language == Language::Go {
            // With an empty cache, Go would compile its standard library again for every hand-in.
            sandbox = sandbox.map(|sandbox| sandbox.with_build_cache("GOCACHE"));
        }
        let finished = run_in(&self.built.scratch, sandbox.as_ref(), command, Vec::new(), bounds)?;
        if finished.ending == Ending::Exited(0) {
            return Ok(());
        }
        let message = format!("{}{}", String::from_utf8_lossy(&finished.stdout), finished.stderr);
        // GCC adds a remark on each flag of ours that it does not know, which would only puzzle the author.
        let lines = message.split_inclusive('\n');
        let tool_output = lines.filter(|line| !is_about_an_unknown("-Wno-", line)).collect();
        Err(BuildError::Rejected(Rejection {
            cause: format!("{tool} {}", finished.ending),
            tool_output,
        }))
    }

    /// Compiles `inputs` to one executable.
    fn native(&mut self, flags: &[&str], inputs: Vec<String>) -> Result<CommandLine, BuildError> {
        let name = format!("queenlab-program{}", std::env::consts::EXE_SUFFIX);
        let words = |flags: &[&str]| flags.iter().map(|flag| flag.to_string()).collect::<Vec<_>>();
        // The user's flags come last, so that they override ours and can name libraries to link. But a build
        // that needs to be unoptimized must stay so.
        let mut user_flags = self.source.variables.flags(self.source.language)?;
        if flags.contains(&"-O0") && !user_flags.is_empty() {
            user_flags.push("-O0".into());
        }
        let mut flags = words(flags);
        // If the user sets an optimization level, drop ours, because rustc refuses to be given two.
        if user_flags.iter().any(|flag| flag.starts_with("-O") || flag.contains("opt-level")) {
            flags.retain(|flag| !flag.starts_with("-O"));
        }
        self.run_tool([flags.clone(), words(&["-o", &name]), inputs, user_flags.clone()].concat())?;

        flags.retain(|flag| ["-O", "-std", "-f"].iter().any(|start| flag.starts_with(start)));
        self.built.toolchain.flags = [flags, user_flags].concat();
        Ok(CommandLine::from_parts(self.built.scratch.work().join(name).to_string_lossy(), [""; 0]))
    }

    /// Compiles C or C++, with stand-ins for headers that only some compilers have.
    fn c_family(&mut self, flags: &[&str], inputs: Vec<String>) -> Result<CommandLine, BuildError> {
        let substitutes = Path::new(SUBSTITUTE_HEADERS);
        for header in WINDOWS_HEADERS {
            self.write(substitutes.join(header), include_str!("callers/stand_in.h"))?;
        }
        self.write(substitutes.join("bits/stdc++.h"), include_str!("callers/standard_library.h"))?;
        // A project may keep its headers in folders such as `include`.
        let headers = self.source.files.iter().filter(|file| file.is_header());
        let folders = headers.flat_map(|header| header.path.ancestors().skip(1));
        let searched: BTreeSet<_> =
            folders.map(|folder| format!("-idirafter./{}", folder.display())).collect();
        let inputs: Vec<_> = searched.into_iter().chain(inputs).collect();
        let sanitizers = if self.source.sanitizes { &SANITIZERS[..] } else { &[] };
        let common = ["-pthread", "-idirafter", SUBSTITUTE_HEADERS, "-Dscanf_s=scanf"];
        let flags = [flags, sanitizers, &common].concat();
        if !facts::uses_openmp(&self.source.all_code()) {
            return self.native(&flags, inputs);
        }
        // Without `-fopenmp`, the parallel loops would run on one thread, and a data race could never show.
        let with_openmp = [&flags[..], &["-fopenmp"]].concat();
        let built = self.native(&with_openmp, inputs.clone());
        let (test, text) = OPENMP_TEST;
        self.write(test, text)?;
        if built.is_ok() || self.native(&with_openmp, vec![test.into()]).is_ok() {
            return built;
        }
        let built = self.native(&flags, inputs);
        if is_rejected_for(&NEEDS_OPENMP, &built) {
            let cause = format!("the program needs OpenMP, and {} has none", self.tool);
            return Err(Error::Input(cause).into());
        }
        built.inspect(|_| self.built.notes.push(NO_OPENMP))
    }

    fn c(&mut self) -> Result<CommandLine, BuildError> {
        let inputs = [self.translation_units(), vec!["-lm".into()]].concat();
        first_that_builds(C_VERSIONS, |version| {
            self.c_family(&[&["-x", "c", "-O2", version][..], &LENIENT_C].concat(), inputs.clone())
        })
    }

    fn cpp(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        let mut inputs = self.translation_units();
        if let Some(function) = function {
            let in_class = functions::has_solution_class(&self.source.code(start));
            self.write(callers::CPP_FILE, callers::cpp(&start.name(), function, in_class))?;
            inputs = vec![callers::CPP_FILE.into()];
        }
        let mut lenient = None;
        if let Some(standard) = facts::with_int_main(&start.text()) {
            self.write(&start.path, standard)?;
            self.built.notes.push(VOID_MAIN);
            // A former `void main` may have a `return` without a value, which is an error in `int main`.
            lenient = Some("-fpermissive");
        }
        // The generated caller needs C++17 or later.
        let versions = CPP_VERSIONS
            .into_iter()
            .filter(|version| function.is_none() || *version != "-std=gnu++14");
        first_that_builds(versions, |version| {
            let with = |flags: &[&'static str]| [&[version], lenient.as_slice(), flags].concat();
            // If a function can end without returning its value, the optimizer treats that end as unreachable
            // and the program misbehaves. Such a source is built without optimization.
            let built = self.c_family(&with(&["-O2", "-Werror=return-type"]), inputs.clone());
            if !is_rejected_for(&MISSING_RETURN, &built) {
                return built;
            }
            // Preprocessing an empty input shows whether the compiler knows a flag.
            let is_known = |flag: &&str| self.run_tool([flag, "-E", "-x", "c++", "-"]).is_ok();
            let no_trap = NO_TRAP_FLAGS.into_iter().find(is_known);
            let flags = with(&[&["-O0", "-w"], no_trap.as_slice()].concat());
            self.c_family(&flags, inputs.clone()).inspect(|_| self.built.notes.push(UNOPTIMIZED))
        })
    }

    fn rust(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        if let Some(function) = function {
            let with_caller = callers::rust(&start.text(), &self.source.code(start), function);
            self.write(&start.path, with_caller)?;
        }
        first_that_builds(RUST_EDITIONS, |edition| {
            let flags = ["--edition", edition, "-O", "--crate-name", "program", "-A", "warnings"];
            self.native(&flags, vec![start.as_argument()])
        })
    }

    fn go(
        &mut self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        // The Go package consists of the files beside the start file. Go finds other folders through go.mod.
        let is_in_the_package = |file: &&SourceFile| {
            file.path.parent() == start.path.parent() && !file.stem().ends_with("_test")
        };
        let package = self.source.code_files().filter(is_in_the_package);
        let mut inputs: Vec<_> = package.map(SourceFile::as_argument).collect();
        if let Some(function) = function {
            let caller = start.path.with_file_name(callers::GO_FILE);
            let library = callers::as_go_library(&start.text(), &self.source.code(start));
            self.write(&start.path, library)?;
            self.write(&caller, callers::go(function))?;
            inputs.push(caller.to_string_lossy().into());
        }
        self.native(&["build"], inputs)
    }
}

/// Tries `build` with each of a language's `versions`, and returns the first success. If all reject the
/// source, the error has the message of the first version that the compiler knows.
fn first_that_builds<'v>(
    versions: impl IntoIterator<Item = &'v str>,
    mut build: impl FnMut(&str) -> Result<CommandLine, BuildError>,
) -> Result<CommandLine, BuildError> {
    let mut rejections = Vec::new();
    for version in versions {
        match build(version) {
            Err(BuildError::Rejected(rejection)) => rejections.push(rejection),
            built => return built,
        }
    }
    prefer(&mut rejections, |it| !it.lines().any(|line| is_about_an_unknown("-std=", line)));
    Err(BuildError::Rejected(rejections.swap_remove(0)))
}
