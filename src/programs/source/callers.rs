//! Callers for a LeetCode class or function, which has no `main`.
//!
//! Each takes sizes as its last arguments, and makes one call for each in the same process, on a new
//! object, as LeetCode does. So state that wrongly outlives a call shows.

/// Printed before each call, and before what the call returned.
const CALL: &str = "<<queenlab call>>";
const RESULT: &str = "<<queenlab result>>";

pub(super) const CPP_FILE: &str = "queenlab_caller.cpp";
pub(super) const JAVA_FILE: &str = "QueenlabCaller.java";
pub(super) const JAVA_CLASS: &str = "QueenlabCaller";
pub(super) const PYTHON_FILE: &str = "queenlab_caller.py";
pub(super) const JAVASCRIPT_FILE: &str = "queenlab_caller.cjs";

fn with_markers(template: &str) -> String {
    template.replace("@CALL@", CALL).replace("@RESULT@", RESULT)
}

pub(super) fn cpp(file: &str, function: &str, in_class: bool) -> String {
    let callee = if in_class { format!("(new Solution())->{function}") } else { function.into() };
    with_markers(include_str!("callers/caller.cpp"))
        .replace("@CALLEE@", &callee)
        .replace("@FILE@", file)
}

pub(super) fn java() -> String {
    with_markers(include_str!("callers/Caller.java"))
}

pub(super) fn python() -> String {
    with_markers(include_str!("callers/caller.py"))
}

pub(super) fn javascript() -> String {
    with_markers(include_str!("callers/caller.js"))
}

/// `source` with the imports that LeetCode supplies. They add no line, so errors keep their numbers.
pub(super) fn with_java_imports(source: &str) -> String {
    const IMPORTS: &str =
        "import java.util.*; import java.util.function.*; import java.util.stream.*; ";
    let package =
        source.lines().find(|line| line.trim_start().starts_with("package ") && line.contains(';'));
    match package {
        Some(line) => source.replacen(line, &line.replacen(';', &format!("; {IMPORTS}"), 1), 1),
        None => format!("{IMPORTS}{source}"),
    }
}

/// For each call in `output`, what it returned, or what it printed if it returned no answer.
/// The output of a program that is no caller is one part.
pub(crate) fn results(output: &str) -> Vec<&str> {
    let calls = output.split(CALL).skip(usize::from(output.contains(CALL)));
    calls.map(|call| call.rsplit(RESULT).next().unwrap_or(call)).collect()
}
