//! Regular expressions: our own, and those that users write.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use regex::Regex;

/// Compiles a regular expression that is written in queenlab. A mistake in it is a bug and not bad input,
/// so it panics.
///
/// Compiling takes milliseconds, and the same patterns are used on every student's files, so they are
/// cached. Some contain a name from a user's file, so the cache needs a limit.
pub fn pattern(source: &str) -> Regex {
    const MAX_CACHED: usize = 200;
    static CACHE: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    let compile = || Regex::new(source).expect("our own patterns are valid");
    cache.entry(source.into()).or_insert_with(compile).clone()
}

/// Defines static regular expressions. Each starts with `flags`, and matches any of the alternatives that are
/// listed for it.
#[macro_export]
macro_rules! static_patterns {
    (flags = $flags:literal; $($(#[$doc:meta])* $name:ident = $($part:literal)+;)*) => {$(
        $(#[$doc])*
        pub static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            $crate::patterns::pattern(&format!("{}{}", $flags, [$($part),+].join("|")))
        });
    )*};
}

/// Compiles a user's regular expression, in which `^` and `$` match at the ends of each line. The error says
/// in a few words what is wrong with it.
pub fn line_pattern(source: &str) -> Result<Regex, String> {
    let pattern = regex::RegexBuilder::new(source).multi_line(true).crlf(true).build();
    // The last line of the message is the cause.
    pattern.map_err(|error| {
        error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into()
    })
}
