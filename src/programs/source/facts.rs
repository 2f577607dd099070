//! What a glance at the source shows. Patterns, not a parser, so each fact is only a first guess.

use std::collections::BTreeSet;

use super::language::Language;
use crate::sys::patterns::pattern;

/// `text` without comments, and with its strings emptied.
pub(super) fn code_of(text: &str, language: Language) -> String {
    let comments = match language {
        Language::Python => r#"(?s)""".*?"""|'''.*?'''|#[^\n]*|'(?:[^'\\\n]|\\.)*'"#,
        _ => r"(?s)/\*.*?\*/|//[^\n]*|'(?:[^'\\\n]|\\.)'",
    };
    pattern(&format!(r#"{comments}|"(?:[^"\\\n]|\\.)*""#)).replace_all(text, " ").into_owned()
}

/// Whether `code` has a place where a program starts. A script starts at its top.
pub(super) fn has_main(code: &str, language: Language) -> bool {
    let sign = match language {
        Language::C | Language::Cpp => r"\bmain\s*\(",
        Language::Java => r"\bvoid\s+main\s*\(",
        Language::Rust => r"\bfn\s+main\b",
        Language::Go => r"\bfunc\s+main\b",
        Language::Python => r"__main__|\binput\(|(?m)^(print|main)\(",
        Language::JavaScript => r"require\.main|(?m)^(console\.log|main)\(",
    };
    pattern(sign).is_match(code)
}

/// The size that `code` sets for itself, if it reads no input and sets just one.
pub(super) fn fixed_size(code: &str) -> Option<usize> {
    if pattern(r"scanf|\bcin\b|\binput\s*\(|Scanner|Reader|stdin|Stdin|argv|args\[|\.Scan|read_?line|os\.Args|env::args").is_match(code) {
        return None;
    }
    let settings = pattern(
        r"(?i)(?:\b(?:n|size|board_?size|(?:n|num|no_?of)_?queens|queens)\b(?:\s*:\s*\w+)?\s*:?=|#\s*define\s+(?:n|size)\b|\w*(?:queen|solve)\w*\s*\()\s*(\d{1,2})\s*(?:[;,)\n]|$)",
    );
    let sizes = settings.captures_iter(code).filter_map(|found| found[1].parse().ok());
    // Smaller numbers start loops and recursions.
    let sizes: BTreeSet<usize> = sizes.filter(|&size| size >= 4).collect();
    sizes.first().copied().filter(|_| sizes.len() == 1)
}

/// Whether `code` has the class that LeetCode asks for.
pub(super) fn has_solution_class(code: &str) -> bool {
    pattern(r"\b(class|struct)\s+Solution\b").is_match(code)
}

/// The functions of LeetCode's problems 51 and 52 that `code` defines.
pub(super) fn leetcode_functions(code: &str) -> BTreeSet<String> {
    let name = r"(?i:(?:solve|total)_?n_?queens?)";
    let one_parameter = r"\(\s*(?:self\s*,\s*)?(?:final\s+|const\s+)?(?:int\s+)?[A-Za-z_]\w*\s*(?::\s*[\w' ]*)?\)\s*(?:\{|:|->|=>|throws)";
    let definition =
        pattern(&format!(r"\b({name})\s*(?:=\s*(?:function\s*)?)?(?:{one_parameter}|\w+\s*=>)"));
    definition.captures_iter(code).map(|found| found[1].into()).collect()
}

pub(super) fn java_package(code: &str) -> Option<String> {
    Some(pattern(r"\bpackage\s+([\w.]+)\s*;").captures(code)?[1].into())
}

/// The outermost Java class that is public.
pub(super) fn java_public_class(code: &str) -> Option<String> {
    let classes =
        pattern(r"\bpublic\s+(?:final\s+|abstract\s+)*(?:class|interface|enum|record)\s+(\w+)");
    classes
        .captures_iter(code)
        .find(|found| depth_at(code, found.get_match().start()) == 0)
        .map(|found| found[1].into())
}

/// The binary name of the Java class that holds the first match of `member`, such as `a.Outer$Inner`.
pub(super) fn java_class_with(code: &str, member: &str) -> Option<String> {
    let place = pattern(member).find(code)?.start();
    let mut enclosing: Vec<&str> = Vec::new();
    for class in pattern(r"\b(?:class|enum|interface)\s+(\w+)").captures_iter(&code[..place]) {
        enclosing.truncate(depth_at(code, class.get_match().start()));
        enclosing.push(class.get(1)?.as_str());
    }
    enclosing.truncate(depth_at(code, place));
    let package = java_package(code).map(|package| package + ".").unwrap_or_default();
    (!enclosing.is_empty()).then(|| package + &enclosing.join("$"))
}

/// How many braces are open at `place`.
fn depth_at(code: &str, place: usize) -> usize {
    code[..place].matches('{').count().saturating_sub(code[..place].matches('}').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_taken_only_from_a_program_that_sets_one_and_reads_none() {
        assert_eq!(
            fixed_size(&code_of("# n = 6\nplace_queens(8) # or 9\n", Language::Python)),
            Some(8)
        );
        assert_eq!(fixed_size("#define N 10\nint main() { solve(0); }"), Some(10));
        assert_eq!(fixed_size("int n = 8; int size = 9;"), None);
        assert_eq!(fixed_size("int n = 8; scanf(format, &n);"), None);
    }

    #[test]
    fn java_classes_are_named_as_the_launcher_wants() {
        let code = "package a.b; class Other { } public class Outer { static class Done { } static class Inner { void main() { } } void last() { } }";
        assert_eq!(java_public_class(code).unwrap(), "Outer");
        assert_eq!(java_class_with(code, "void main").unwrap(), "a.b.Outer$Inner");
        assert_eq!(java_class_with(code, "void last").unwrap(), "a.b.Outer");
    }
}
