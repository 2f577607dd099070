//! Regular expressions: our own, and those that users write.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use regex::Regex;

/// Compiles a regular expression that is written in this crate. A mistake in it is a bug and not bad input,
/// so it panics.
///
/// Compiling takes milliseconds, and the same patterns are used on every student's files, so the first
/// patterns are cached. Some contain a name from a user's file, so the cache needs a limit.
pub(crate) fn pattern(source: &str) -> Regex {
    const MOST_KEPT: usize = 100;
    static KEPT: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pattern) = kept.get(source) {
        return pattern.clone();
    }
    let pattern = Regex::new(source).expect("the patterns in this crate are valid");
    if kept.len() < MOST_KEPT {
        kept.insert(source.into(), pattern.clone());
    }
    pattern
}

/// Compiles a user's regular expression, in which `^` and `$` match at the ends of each line. The error says
/// in a few words what is wrong with it.
pub fn line_pattern(source: &str) -> std::result::Result<Regex, String> {
    let pattern = regex::RegexBuilder::new(source).multi_line(true).crlf(true).build();
    // The last line of the message is the cause.
    pattern.map_err(|error| {
        error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into()
    })
}
