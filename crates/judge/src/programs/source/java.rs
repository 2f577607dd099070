//! Building Java source, whatever its files are called and whichever package it is in.

use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_reader::patterns::pattern;

use super::compilers::Builder;
use super::{BuildError, SourceFile, callers};
use crate::process::CommandLine;

const CLASSES: &str = "classes";
/// A flag that limits the JIT compilation of javac. javac is itself a Java program, and ends too soon for
/// full optimization to pay off.
const QUICK_START: &str = "-J-XX:TieredStopAtLevel=1";
const COMPILER_FLAGS: [&str; 6] = ["-nowarn", "-encoding", "UTF-8", "-d", CLASSES, QUICK_START];
const RUNTIME_FLAGS: [&str; 5] =
    ["-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", CLASSES];
/// The share of the memory limit that Java's heap gets, in percent. Without a maximum, the heap grows far
/// past a small limit.
const HEAP_PERCENT: u64 = 60;
/// From this release on, `main` need not be public or static, take arguments, or be in a class.
const SHORT_MAIN_RELEASE: &str = "21";
/// Before this release, such a `main` is a preview feature, which must be enabled.
const SHORT_MAIN_IS_STANDARD: u32 = 25;
const MAIN: &str = r"\bvoid\s+main\s*\(";

impl Builder<'_> {
    pub(super) fn java(
        &self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        let mut inputs = Vec::new();
        let mut start_name = String::new();
        // All classes are built as one unnamed module, so a module descriptor is left out.
        let files = self.source.code_files().filter(|file| file.stem() != "module-info");
        for (file, number) in files.zip(1..) {
            // A public class must be in a file of its name, which a download or an upload often changes.
            // Without a class around `main`, the file's name becomes that of an implicit class instead.
            let code = self.source.code(file);
            let name = public_class(&code).filter(|_| !has_classless_main(&code));
            let name = name.unwrap_or(format!("Source{number}"));
            let path = format!("sources/{number}/{name}.java");
            let text = file.text();
            let text =
                if function.is_some() { callers::with_java_imports(&text) } else { text.into() };
            self.write(&path, text)?;
            inputs.push(path);
            if file.path == start.path {
                start_name = name;
            }
        }
        let member = function
            .map_or(MAIN.into(), |function| format!(r"\b{function}\s*\(\s*(final\s+)?int\b"));
        let code = self.source.code(start);
        let mut launch = vec![class_with(&code, &member).unwrap_or(start_name)];
        if let Some(function) = function {
            self.write(callers::JAVA_FILE, callers::with_markers(callers::JAVA))?;
            inputs.push(callers::JAVA_FILE.into());
            launch = [vec![callers::JAVA_CLASS.into()], launch, vec![function.into()]].concat();
        }

        let mut flags = COMPILER_FLAGS.map(String::from).to_vec();
        let mut enable_preview = None;
        if has_classless_main(&code) || (function.is_none() && !has_classic_main(&code)) {
            let what = "a `main` that is not `public static void main(String[] args)` in a class";
            let release = self.built.toolchain.require_release(SHORT_MAIN_RELEASE, what)?[0];
            if release < SHORT_MAIN_IS_STANDARD {
                enable_preview = Some("--enable-preview");
                flags.extend(["--enable-preview".into(), format!("--release={release}")]);
            }
        }
        self.run_tool([flags, inputs].concat())?;
        let heap_flag = |bytes| format!("-Xmx{}k", bytes / 1024 * HEAP_PERCENT / 100);
        let mut java = self.runtime()?.with_arguments(self.limits.memory_bytes.map(heap_flag));
        if self.built.sandbox.is_some() {
            // Java does not take these two folders from the environment.
            let home = format!("-Duser.home={}", self.built.scratch.home().display());
            java = java.with_arguments([&home, "-Djava.io.tmpdir=."]);
        }
        Ok(java.with_arguments(enable_preview).with_arguments(RUNTIME_FLAGS).with_arguments(launch))
    }

    /// The `java` launcher beside the compiler, or else the one on the PATH. The former is preferred, since
    /// an older launcher could not run the compiler's classes.
    fn runtime(&self) -> Result<CommandLine> {
        let compiler = which::which(&self.tool.words()[0]).ok();
        let real_compiler = compiler.as_ref().and_then(|path| path.canonicalize().ok());
        let beside = compiler.iter().chain(&real_compiler).map(|path| path.with_file_name("java"));
        for path in beside.chain([Path::new("java").into()]) {
            if let Ok(java) = CommandLine::new(vec![path.to_string_lossy().into()])
                && self.run(&java, ["-version"]).is_ok()
            {
                return Ok(java);
            }
        }
        let cause =
            format!("Java source needs a working java, beside {} or on the PATH", self.tool);
        Err(Error::Input(cause))
    }
}

/// Whether `main` stands outside every class. If the braces do not match, it is there only by mistake.
fn has_classless_main(code: &str) -> bool {
    code.matches('{').count() == code.matches('}').count()
        && pattern(MAIN).find_iter(code).any(|main| depth_at(code, main.start()) == 0)
}

/// Whether `code` has a `main` that every release of Java can start. In an interface, it is public unasked.
fn has_classic_main(code: &str) -> bool {
    let owner = class_with(code, MAIN).unwrap_or_default();
    let owner = owner.rsplit(['.', '$']).next().unwrap_or_default();
    let is_in_an_interface = pattern(&format!(r"\binterface\s+{owner}\b")).is_match(code);
    pattern(&format!(r"([\w\s]*){MAIN}[^)]*\bString\b")).captures_iter(code).any(|main| {
        main[1].contains("static") && (main[1].contains("public") || is_in_an_interface)
    })
}

/// The outermost Java class that is public.
fn public_class(code: &str) -> Option<String> {
    let classes = pattern(
        r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed)\s+)*(?:class|interface|enum|record)\s+(\w+)",
    );
    let is_outermost = |class: &regex::Captures<'_>| depth_at(code, class.get_match().start()) == 0;
    Some(classes.captures_iter(code).find(is_outermost)?[1].into())
}

/// The binary name of the Java class that holds the first match of `member`, such as `a.Outer$Inner`.
fn class_with(code: &str, member: &str) -> Option<String> {
    let offset = pattern(member).find(code)?.start();
    let mut enclosing: Vec<&str> = Vec::new();
    for class in
        pattern(r"\b(?:class|enum|interface|record)\s+(\w+)").captures_iter(&code[..offset])
    {
        enclosing.truncate(depth_at(code, class.get_match().start()));
        enclosing.push(class.get(1)?.as_str());
    }
    enclosing.truncate(depth_at(code, offset));
    let package = pattern(r"\bpackage\s+([\w.]+)\s*;").captures(code);
    let package = package.map(|found| format!("{}.", &found[1])).unwrap_or_default();
    (!enclosing.is_empty()).then(|| package + &enclosing.join("$"))
}

/// How many braces are open at `offset`.
fn depth_at(code: &str, offset: usize) -> usize {
    code[..offset].matches('{').count().saturating_sub(code[..offset].matches('}').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_classes_are_named_as_the_launcher_wants() {
        let code = "package a.b; class Other { } public class Outer { static class Done { } static class Inner { void main() { } } void last() { } }";
        assert_eq!(public_class(code).unwrap(), "Outer");
        assert_eq!(class_with(code, "void main").unwrap(), "a.b.Outer$Inner");
        assert_eq!(class_with(code, "void last").unwrap(), "a.b.Outer");
    }
}
