//! Regular expressions: our own, and those that users write.

use regex::Regex;

/// A pattern that is written in this crate, so a mistake in it is a bug and not bad input.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns in this crate are valid")
}

/// A pattern in which `^` and `$` are the ends of a line, or what is wrong with it in a few words.
pub(crate) fn line_pattern(source: &str) -> std::result::Result<Regex, String> {
    let pattern = regex::RegexBuilder::new(source).multi_line(true).crlf(true).build();
    // The last line of the message is the cause.
    pattern.map_err(|error| {
        error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into()
    })
}
