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
/// In these Java releases, a `main` without a class is a preview feature, which must be enabled together with
/// the release's number.
const PREVIEW_RELEASES: [&str; 4] = ["21", "22", "23", "24"];
/// Before Java 21, javac prints this for a method outside any class.
const CLASS_EXPECTED: &str = "error: class, interface";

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
            let name = public_class(&self.source.code(file)).unwrap_or(format!("Source{number}"));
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
        let member = function.map_or(r"\bvoid\s+main\s*\(".into(), |function| {
            format!(r"\b{function}\s*\(\s*(final\s+)?int\b")
        });
        // Java puts code outside any class into an implicit class that is named after its file.
        let class = class_with(&self.source.code(start), &member);
        let is_classless = class.is_none();
        let mut launch = vec![class.unwrap_or(start_name)];
        if let Some(function) = function {
            self.write(callers::JAVA_FILE, callers::with_markers(callers::JAVA))?;
            inputs.push(callers::JAVA_FILE.into());
            launch = [vec![callers::JAVA_CLASS.into()], launch, vec![function.into()]].concat();
        }

        let mut versions = vec![Vec::new()];
        if is_classless {
            let preview = |release| vec!["--enable-preview", "--release", release];
            versions.extend(PREVIEW_RELEASES.map(preview));
        }
        let version = self.first_that_builds(versions, |version| {
            let flags = COMPILER_FLAGS.iter().chain(&version).map(|flag| flag.to_string());
            self.run_tool(flags.chain(inputs.clone()))?;
            Ok(version)
        });
        if let Err(BuildError::Rejected(rejection)) = &version
            && rejection.tool_output.contains(CLASS_EXPECTED)
            && !self.source.code(start).contains("class")
        {
            let tool = &self.tool;
            let cause =
                format!("a `main` without a class needs Java 21 or later, and {tool} is older");
            return Err(Error::Input(cause).into());
        }
        let enable_preview = version?.first().copied();
        let heap_flag = |bytes| format!("-Xmx{}k", bytes / 1024 * HEAP_PERCENT / 100);
        let java = self.runtime()?.with_arguments(self.bounds.memory_bytes.map(heap_flag));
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

/// The outermost Java class that is public.
fn public_class(code: &str) -> Option<String> {
    let classes =
        pattern(r"\bpublic\s+(?:final\s+|abstract\s+)*(?:class|interface|enum|record)\s+(\w+)");
    let is_outermost = |class: &regex::Captures<'_>| depth_at(code, class.get_match().start()) == 0;
    Some(classes.captures_iter(code).find(is_outermost)?[1].into())
}

/// The binary name of the Java class that holds the first match of `member`, such as `a.Outer$Inner`.
fn class_with(code: &str, member: &str) -> Option<String> {
    let offset = pattern(member).find(code)?.start();
    let mut enclosing: Vec<&str> = Vec::new();
    for class in pattern(r"\b(?:class|enum|interface)\s+(\w+)").captures_iter(&code[..offset]) {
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
