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

/// Whether `code` has none of the usual ways to read standard input or an argument.
pub(super) fn reads_nothing(code: &str) -> bool {
    let input = r"scanf|\bcin\b|input\s*\(|Scanner|Reader|(?i:stdin|read_?line)|System\.in\b|\.Scan|getc|gets\b|\bread\s*\(|readFile|prompt|\bopen\s*\(\s*0";
    let arguments = r"argv|args\s*[\[.]|argparse|os\.Args|env::args|\bflag\.|\bclick\b";
    // Many a `main` declares its arguments and never looks at them.
    let code = pattern(r"\b(int|void)\s+main\s*\([^)]*\)").replace_all(code, "");
    !pattern(&format!("{input}|{arguments}")).is_match(&code)
}

/// Whether the random numbers of `code` are the same for a whole second.
pub(super) fn is_seeded_by_the_second(code: &str) -> bool {
    pattern(r"\bsrand\w*\s*\([^;]*\btime\s*\(").is_match(code)
}

/// The C++ source `text` with `int main` for its `void main`, if it has one.
pub(super) fn with_int_main(text: &str) -> Option<String> {
    let void_main = pattern(r"(?m)^([ \t]*)void(\s+main\s*\()");
    void_main.is_match(text).then(|| void_main.replace(text, "${1}int${2}").into_owned())
}

/// Whether the script `text` imports the module of that `name`.
pub(super) fn imports(text: &str, name: &str) -> bool {
    let name = regex::escape(name);
    pattern(&format!(r"(?m)(^\s*(import|from)\b|\brequire\().*\b{name}\b")).is_match(text)
}

pub(super) fn uses_openmp(code: &str) -> bool {
    pattern(r"#\s*pragma\s+omp\b|\bomp\.h\b").is_match(code)
}

pub(super) fn opens_a_window(code: &str) -> bool {
    pattern(r"\b(tkinter|pygame|turtle|javax\.swing|javafx)\b").is_match(code)
}

/// The size that `code` sets for itself, if it reads no input and sets just one.
pub(super) fn fixed_size(code: &str) -> Option<usize> {
    if !reads_nothing(code) {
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

/// The functions that take a size and wait for a caller: those of LeetCode's problems 51 and 52, or
/// else the only function that is named after queens, needs one argument and is never called.
pub(super) fn callable_functions(code: &str, language: Language) -> BTreeSet<String> {
    let of_leetcode = defined_functions(code, r"(?i:(?:solve|total)_?n_?queens?)", r"[A-Za-z_]\w*");
    if !of_leetcode.is_empty() || has_main(code, language) {
        return of_leetcode;
    }
    let size = r"(?i:n|a|k|num\w*|\w*size|tam\w*|dim\w*|queens)";
    let mut unused = defined_functions(code, r"(?i:\w*(?:queen|reina|rainha)\w*)", size);
    unused.retain(|name| {
        let mentions = |rest: &str| pattern(&format!(r"\b{name}\b{rest}")).find_iter(code).count();
        let in_all = mentions("");
        // One with optional parameters may pass its size on to itself.
        in_all == 1 || in_all == mentions(&format!(r"\s*\(\s*{size}\s*,"))
    });
    if unused.len() == 1 { unused } else { BTreeSet::new() }
}

/// The functions whose `name` and whose one required `parameter` match those patterns.
fn defined_functions(code: &str, name: &str, parameter: &str) -> BTreeSet<String> {
    let before = r"(?:self\s*,\s*)?(?:final\s+|const\s+)?(?:int\s+)?";
    let annotation = r"(?::\s*[\w' ]*)?";
    let optional = r"(?:,\s*(?:int\s+)?\w+\s*=(?:[^,()]|\(\))*)*";
    let in_brackets =
        format!(r"\(\s*{before}{parameter}\s*{annotation}{optional}\)\s*(?:\{{|:|->|=>|throws)");
    let definition = pattern(&format!(
        r"\b({name})\s*(?:=\s*(?:function\s*)?)?(?:{in_brackets}|{parameter}\s*=>)"
    ));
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
    fn a_function_of_another_name_is_called_only_if_nothing_else_calls_it() {
        let callable = |code: &str| Vec::from_iter(callable_functions(code, Language::Python));
        assert_eq!(callable("def count_queens(n):\n  return place(0)"), ["count_queens"]);
        assert!(callable("def place_queen(n):\n  place_queen(n + 1)").is_empty());
        let recursive = "def n_queens(n, board=[], used=set()):\n  return n_queens(n, board, used)";
        assert_eq!(callable(recursive), ["n_queens"]);
        assert!(callable(&format!("{recursive}\nshow(n_queens(8))")).is_empty());
        assert!(callable("def n_queens(n, board):\n  return n_queens(n, board)").is_empty());
        assert!(callable("def show_queens(board):\n  pass").is_empty());
        assert!(callable("def all_queens(n): pass\ndef one_queens(n): pass").is_empty());
    }

    #[test]
    fn java_classes_are_named_as_the_launcher_wants() {
        let code = "package a.b; class Other { } public class Outer { static class Done { } static class Inner { void main() { } } void last() { } }";
        assert_eq!(java_public_class(code).unwrap(), "Outer");
        assert_eq!(java_class_with(code, "void main").unwrap(), "a.b.Outer$Inner");
        assert_eq!(java_class_with(code, "void last").unwrap(), "a.b.Outer");
    }
}
