//! Finding the functions that a generated caller could call.

use std::collections::BTreeSet;

use queenlab_reader::patterns::pattern;

use super::facts;
use super::language::Language;

/// Whether `code` has the class that LeetCode asks for.
pub(super) fn has_solution_class(code: &str) -> bool {
    pattern(r"\b(class|struct)\s+Solution\b").is_match(code)
}

/// The functions that take a board size and are meant to be called from outside: those of LeetCode's problems
/// 51 and 52, or else the only function that is named after queens, needs one argument and is never called.
pub(super) fn callable_functions(code: &str, language: Language) -> BTreeSet<String> {
    let leetcode_functions =
        defined_functions(code, r"(?i:(?:solve|total)_?n_?queens?)", r"[A-Za-z_]\w*");
    if !leetcode_functions.is_empty() || facts::has_main(code, language) {
        return leetcode_functions;
    }
    let size = r"(?i:n|a|k|num\w*|\w*size|tam\w*|dim\w*|queens)";
    let mut unused = defined_functions(code, r"(?i:\w*(?:queen|reina|rainha)\w*)", size);
    unused.retain(|name| {
        let mentions = |rest: &str| pattern(&format!(r"\b{name}\b{rest}")).find_iter(code).count();
        let in_all = mentions("");
        // A function with optional parameters may call itself with the same size. Such calls do not count as
        // uses.
        in_all == 1 || in_all == mentions(&format!(r"\s*\(\s*{size}\s*,"))
    });
    if unused.len() == 1 { unused } else { BTreeSet::new() }
}

/// Every function that needs exactly one argument.
pub(super) fn with_one_argument(code: &str) -> BTreeSet<String> {
    let mut names = defined_functions(code, r"\w+", r"[A-Za-z_]\w*");
    names.retain(|name| !["if", "while", "switch", "match", "catch"].contains(&name.as_str()));
    names
}

/// The functions whose `name` and whose one required `parameter` match those patterns.
fn defined_functions(code: &str, name: &str, parameter: &str) -> BTreeSet<String> {
    let before = r"(?:&?self\s*,\s*)?(?:final\s+|const\s+|mut\s+)?(?:int\s+)?";
    let annotation = r"(?::\s*[\w' ]*|\bint\b)?";
    // Go writes the type of the result between the parameters and the body.
    let body = r"\{|:|->|=>|throws|(?:\([^)]*\)|[\[\]\w]+)\s*\{";
    let optional = r"(?:,\s*(?:int\s+)?\w+\s*=(?:[^,()]|\(\))*)*";
    let in_brackets = format!(r"\(\s*{before}{parameter}\s*{annotation}{optional}\)\s*(?:{body})");
    let definition = pattern(&format!(
        r"\b({name})\s*(?:=\s*(?:function\s*)?)?(?:{in_brackets}|{parameter}\s*=>)"
    ));
    definition.captures_iter(code).map(|found| found[1].into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_of_another_name_is_called_only_if_nothing_else_calls_it() {
        let callable =
            |code: &str| callable_functions(code, Language::Python).into_iter().collect::<Vec<_>>();
        assert_eq!(callable("def count_queens(n):\n  return place(0)"), ["count_queens"]);
        assert!(callable("def place_queen(n):\n  place_queen(n + 1)").is_empty());
        let recursive = "def n_queens(n, board=[], used=set()):\n  return n_queens(n, board, used)";
        assert_eq!(callable(recursive), ["n_queens"]);
        assert!(callable(&format!("{recursive}\nshow(n_queens(8))")).is_empty());
        assert!(callable("def n_queens(n, board):\n  return n_queens(n, board)").is_empty());
        assert!(callable("def show_queens(board):\n  pass").is_empty());
        assert!(callable("def all_queens(n): pass\ndef one_queens(n): pass").is_empty());
    }
}
