//! Generated callers: small main programs that call a LeetCode class or function, which has no `main` of its
//! own.
//!
//! A caller takes board sizes as its last arguments. As LeetCode does, it makes one call for each size in the
//! same process, each on a new object. That exposes state that is wrongly kept from one call to the next.

use queenlab_reader::patterns::pattern;

/// The markers that a caller prints before each call, and before the value that the call returned.
const CALL: &str = "<<queenlab call>>";
const RESULT: &str = "<<queenlab result>>";

pub(super) const CPP_FILE: &str = "queenlab_caller.cpp";
pub(super) const JAVA_FILE: &str = "QueenlabCaller.java";
pub(super) const JAVA_CLASS: &str = "QueenlabCaller";
pub(super) const PYTHON_FILE: &str = "queenlab_caller.py";
pub(super) const GO_FILE: &str = "queenlab_caller.go";
pub(super) const JAVASCRIPT_FILE: &str = "queenlab_caller.cjs";

pub(super) const JAVA: &str = include_str!("callers/Caller.java");
pub(super) const PYTHON: &str = include_str!("callers/caller.py");
pub(super) const JAVASCRIPT: &str = include_str!("callers/caller.js");

pub(super) fn with_markers(template: &str) -> String {
    template.replace("@CALL@", CALL).replace("@RESULT@", RESULT)
}

pub(super) fn cpp(file: &str, function: &str, in_class: bool) -> String {
    let callee = if in_class { format!("(new Solution())->{function}") } else { function.into() };
    with_markers(include_str!("callers/caller.cpp"))
        .replace("@LIBRARY@", include_str!("callers/standard_library.h"))
        .replace("@CALLEE@", &callee)
        .replace("@FILE@", file)
}

/// The ES module `source` with one more export, for the JavaScript caller.
pub(super) fn exporting(source: &str, function: &str) -> String {
    format!(
        "{source}\n;export const queenlabCall = (size) => typeof {function} === 'function' ? {function}(size) : new Solution().{function}(size);"
    )
}

/// The Rust `source` with a new `main` that calls `function`. `code` is the source without comments and
/// strings.
pub(super) fn rust(source: &str, code: &str, function: &str) -> String {
    let is_a_method = pattern(r"\bimpl\s+Solution\b").is_match(code);
    let lacks_its_type = is_a_method && !pattern(r"\bstruct\s+Solution\b").is_match(code);
    let caller = with_markers(include_str!("callers/caller.rs.in"))
        .replace("@CALLEE@", &format!("{}{function}", if is_a_method { "Solution::" } else { "" }));
    let source = pattern(r"\bfn\s+main\b").replace(source, "fn queenlab_replaced_main");
    format!("{source}\n{}{caller}", if lacks_its_type { "pub struct Solution;\n" } else { "" })
}

pub(super) fn go(function: &str) -> String {
    with_markers(include_str!("callers/caller.go.in")).replace("@CALLEE@", function)
}

/// The Go `source` in the package `main`, with the imports that LeetCode supplies and with its own `main`
/// renamed. No line is added, so the line numbers in error messages stay right.
pub(super) fn as_go_library(source: &str, code: &str) -> String {
    let mut header = String::from("package main");
    for package in ["bytes", "fmt", "math", "math/bits", "slices", "sort", "strconv", "strings"] {
        let name = package.rsplit('/').next().unwrap_or(package);
        // An import that is not used is an error in Go.
        let is_used = pattern(&format!(r"\b{name}\.[A-Z]")).is_match(code);
        if is_used && !source.contains(&format!("\"{package}\"")) {
            header += &format!("; import \"{package}\"");
        }
    }
    let source = pattern(r"\bfunc\s+main\b").replace(source, "func queenlabReplacedMain");
    let clause = pattern(r"(?m)^package\s+\w+");
    if clause.is_match(&source) {
        clause.replace(&source, header).into()
    } else {
        format!("{header}; {source}")
    }
}

/// The Java `source` with the imports that LeetCode supplies. No line is added, so the line numbers in error
/// messages stay right.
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

/// For each call in `output`, what the function returned, or what it printed if it returned no answer. Output
/// that does not come from a generated caller is returned as a single part.
pub(crate) fn results(output: &str) -> Vec<&str> {
    let calls = output.split_once(CALL).map_or(output, |(_, calls)| calls).split(CALL);
    calls.map(|call| call.rsplit(RESULT).next().unwrap_or(call)).collect()
}

/// Whether a call in `output` returned boards as LeetCode's problem 51 wants them: a list of lists of rows.
pub(crate) fn returns_a_list_of_boards(output: &str) -> bool {
    let result = output.split_once(RESULT).map(|(_, result)| result);
    result.is_some_and(|result| pattern(r#"^\s*\[\[["']?[.Q]{4}"#).is_match(result))
}
