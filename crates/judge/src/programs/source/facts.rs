//! Facts about a program that are read from its source. They come from regular expressions and not from a
//! parser, so each is only a first guess.

use queenlab_reader::patterns::pattern;
use regex::Regex;

use super::language::Language;

/// What the source of a program suggests about its behavior. The default claims nothing, and is used for a
/// program that was given as a command and has no source.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Whether the source has none of the usual ways to read standard input.
    pub ignores_standard_input: bool,
    /// Whether the source has none of the usual ways to read command-line arguments.
    pub ignores_arguments: bool,
    /// Whether the source accesses its arguments directly, as in `argv[1]`, and so probably needs one.
    pub needs_arguments: bool,
    /// The command-line option that the source declares for the board size, such as `--size`.
    pub size_option: Option<String>,
    /// Whether the source seems to draw random numbers. That only makes more runs worthwhile: it is for those
    /// runs to show whether the program is random.
    pub uses_randomness: bool,
    /// Whether runs that start in the same second get the same random numbers, as after `srand(time(0))`.
    pub is_seeded_by_the_second: bool,
    pub uses_threads: bool,
    pub opens_a_window: bool,
    /// Whether the source has no loop, branch or comparison, and so cannot be searching for anything.
    pub has_no_search: bool,
}

impl Facts {
    /// The facts about the source `text`. `code` is the same text without comments and strings.
    pub(super) fn new(text: &str, code: &str) -> Self {
        // This matches the declaration of a size option with Python's argparse or click, or with Go's flag
        // package.
        let option = pattern(
            r#"(?:add_argument|option)\(\s*(?:["']-\w["'],\s*)?["'](--?(?i:n|size|(?:board|n|num)?[-_]?(?:size|queens)))["']|flag\.U?[Ii]nt\w*\((?:&\w+, *)?"(?i:(n|size|queens))""#,
        );
        let size_option = option.captures(text).map(|found| {
            let (_, [name]) = found.extract();
            if name.starts_with('-') { name.into() } else { format!("-{name}") }
        });
        // A `main` often declares a parameter for its arguments, under any name, and never uses it. So find
        // that name, and look for it only outside the signature.
        let main = pattern(r"\b(?:int|void)\s+main\s*\((?:[^)]*?(\w+)[\s\[\]]*)?\)");
        let parameter =
            main.captures(code).and_then(|found| found.get(1)).map(|name| name.as_str());
        let arguments = parameter.filter(|name| *name != "void").unwrap_or("argv");
        let code = main.replace_all(code, "");
        let has = |source: &str| pattern(source).is_match(&code);
        Self {
            ignores_standard_input: !has(
                r"scanf|\bw?cin\b|input\b|Scanner|Reader|(?i:stdin|read_?ln|read_?line)|System\.(in|console)\b|\.F?[Ss]can|getc(har)?\b|gets\b|\bf?read\s*\(|readFile|prompt|\bopen\s*\(\s*0",
            ),
            ignores_arguments: !has(&format!(
                r"\b{arguments}\b|argparse|os\.Args|env::args|\bflag\.|\bclick\b"
            )),
            needs_arguments: has(&format!(r"\b{arguments}\s*\[|os\.Args\[|env::args")),
            size_option,
            uses_randomness: has(
                r"\b(rand|random|randint|randrange|shuffle|choice)\s*\(|\b(rand|random)(\.|::)\w|\bRandom\b|mt19937|random_engine",
            ),
            is_seeded_by_the_second: has(r"\bsrand\w*\s*\([^;]*\btime\s*\("),
            uses_threads: uses_openmp(&code)
                || has(r"(?i:thread)|\bgo (func|\w+\()|ExecutorService|\.parallel"),
            opens_a_window: has(r"\b([Tt]kinter|pygame|turtle|javax\.swing|javafx)\b"),
            has_no_search: !has(r"\b(if|for|while|loop|match|switch)\b|[!=]=|\?|=>"),
        }
    }

    pub fn reads_nothing(&self) -> bool {
        self.ignores_standard_input && self.ignores_arguments
    }
}

fn comments_and_strings(language: Language) -> Regex {
    let others = match language {
        Language::Python => r#"(?s)(?<comment>""".*?"""|'''.*?'''|#[^\n]*)|'(?:[^'\\\n]|\\.)*'"#,
        _ => r"(?s)(?<comment>/\*.*?\*/|//[^\n]*)|'(?:[^'\\\n]|\\.)'",
    };
    pattern(&format!(r#"{others}|"(?:[^"\\\n]|\\.)*""#))
}

/// `text` with a space for each comment.
pub(super) fn without_comments(text: &str, language: Language) -> String {
    let space_or_string = |found: &regex::Captures<'_>| {
        if found.name("comment").is_some() { " ".into() } else { found[0].to_string() }
    };
    comments_and_strings(language).replace_all(text, space_or_string).into_owned()
}

/// `text` with its comments and strings replaced by spaces, so that the remaining code keeps its byte
/// offsets.
pub(super) fn code_of(text: &str, language: Language) -> String {
    let blank_or_code = |found: &regex::Captures<'_>| {
        // The braces of a Python f-string hold code, which may read the input.
        let reads_input = found[0].contains("input(") && found[0].starts_with(['"', '\'']);
        if reads_input { found[0].into() } else { " ".repeat(found[0].len()) }
    };
    comments_and_strings(language).replace_all(text, blank_or_code).into_owned()
}

/// Whether `code` has a `main` function or, in a script, a sign that it runs by itself, such as a top-level
/// print.
pub(super) fn has_main(code: &str, language: Language) -> bool {
    let entry_point = match language {
        Language::C | Language::Cpp => r"\bmain\s*\(",
        Language::Java => r"\bvoid\s+main\s*\(",
        Language::Rust => r"\bfn\s+main\b",
        Language::Go => r"\bfunc\s+main\b",
        Language::Python => r"__main__|\binput\(|(?m)^(print|main)\(",
        Language::JavaScript => r"require\.main|(?m)^(console\.log|main)\(",
    };
    pattern(entry_point).is_match(code)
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
