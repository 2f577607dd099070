//! Commands as a user types them. The rules differ on Windows, where a backslash is part of a path.

use std::sync::LazyLock;

use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;
use regex::Regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Posix,
    PowerShell,
}

/// PowerShell treats each of these characters as a single quote.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };

    /// Splits `text` into words. Quotes keep a word together, and no variable or wildcard is expanded.
    pub fn split(self, text: &str) -> Result<Vec<String>, String> {
        if self == Self::Posix {
            return shell_words::split(text).map_err(|cause| cause.to_string());
        }
        let mut words = Vec::new();
        let mut word: Option<String> = None;
        let mut open_quote = None;
        for character in text.chars() {
            match (open_quote, character) {
                (Some(quote), _) if character == quote => open_quote = None,
                // A single quote inside a word is an ordinary apostrophe, as in C:\Users\O'Neil.
                (None, '"' | '\'') if character == '"' || word.is_none() => {
                    open_quote = Some(character);
                    word.get_or_insert_default();
                }
                (None, _) if character.is_whitespace() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        if open_quote.is_some() { Err("missing closing quote".into()) } else { Ok(words) }
    }

    /// Joins `words` into a command line that can be pasted into this shell.
    pub fn join(self, words: &[String]) -> String {
        if self == Self::Posix {
            return joined(words.iter().map(|word| quoted_for_posix(word)), " ");
        }
        let line = joined(words.iter().map(|word| quoted_for_powershell(word)), " ");
        // Without the call operator `&`, PowerShell would treat a quoted program name as a string and not run
        // it.
        if line.starts_with('\'') { format!("& {line}") } else { line }
    }

    /// A line that runs `words` with the file `input` on standard input.
    pub fn join_with_input(self, words: &[String], input: &str) -> String {
        match self {
            Self::Posix => format!("{} < {}", self.join(words), quoted_for_posix(input)),
            Self::PowerShell => {
                format!("Get-Content {} | {}", quoted_for_powershell(input), self.join(words))
            }
        }
    }
}

fn quoted_for_posix(word: &str) -> String {
    // POSIX gives `{a,b}` and `!` no special meaning, but bash and zsh expand them, so they need quotes too.
    static EXPANDED: LazyLock<Regex> = LazyLock::new(|| pattern(r"!|\{[^{}]*(,|\.\.).*\}"));
    let quoted = shell_words::quote(word);
    if quoted == word && EXPANDED.is_match(word) {
        return format!("'{word}'");
    }
    quoted.into()
}

fn quoted_for_powershell(word: &str) -> String {
    // PowerShell would split an unquoted flag such as -Dfile.encoding at the dot.
    let symbols = if word.starts_with('-') { "-_" } else { "-_./\\:" };
    if !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || symbols.contains(character))
    {
        return word.into();
    }
    let mut quoted = String::from('\'');
    for character in word.chars() {
        quoted.extend(std::iter::repeat_n(
            character,
            if SINGLE_QUOTES.contains(&character) { 2 } else { 1 },
        ));
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        let text = r#"C:\Users\O'Neil\q.exe "C:\My Files\" '\\server\a b' --n="{n}" """#;
        assert_eq!(
            Shell::PowerShell.split(text).unwrap(),
            [r"C:\Users\O'Neil\q.exe", r"C:\My Files\", r"\\server\a b", "--n={n}", ""]
        );
        assert!(Shell::PowerShell.split("a \"b").is_err());
    }

    #[test]
    fn a_line_for_bash_has_nothing_that_it_would_expand() {
        let words = ["{n}", "1,{n},3", "x{1,2}", "{1..3}", "go!", "a b!"].map(String::from);
        assert_eq!(Shell::Posix.join(&words), "{n} 1,{n},3 'x{1,2}' '{1..3}' 'go!' 'a b!'");
    }

    #[test]
    fn a_line_for_powershell_has_no_bare_braces_and_no_redirection() {
        let words =
            [r"C:\My Files\q.exe", "{n}", "it's $x", "-Da.b", "--sizes", "3,3"].map(String::from);
        assert_eq!(
            Shell::PowerShell.join_with_input(&words, "in.txt"),
            r"Get-Content in.txt | & 'C:\My Files\q.exe' '{n}' 'it''s $x' '-Da.b' --sizes '3,3'"
        );
    }
}
