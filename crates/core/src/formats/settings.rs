//! The lines of a board file that say what a grid cannot show, such as `rules = toroidal`.

use super::text::Text;
use super::{csplib, grid};
use crate::board::Rules;
use crate::error::Result;
use crate::sys::wording::excerpt;

/// What those lines say.
#[derive(Default)]
pub(super) struct Settings {
    pub has_two_colors: Option<bool>,
    pub rules: Option<Rules>,
}

/// Reads the lines of the form `word = value`. One that is not understood is an error: if it were taken for a
/// title, another problem would be solved than was meant.
pub(super) fn read(text: &Text, is_csplib: bool) -> Result<Settings> {
    let mut settings = Settings::default();
    // CSPLib's statements have their own reader.
    for line in text.lines().take_while(|line| !(is_csplib && csplib::starts_statement(line))) {
        let Some((name, value)) = rules_in(line).or_else(|| setting_in(line)) else { continue };
        match name.to_lowercase().as_str() {
            "n" | "size" => {}
            "colors" | "colours" if value == "1" || value == "2" => {
                if settings.has_two_colors.replace(value == "2") == Some(value != "2") {
                    return Err(text.error_at(name, "an earlier line has another number of colors"));
                }
            }
            "colors" | "colours" => {
                let message = format!("expected 1 or 2 colors, found {}", excerpt(value));
                return Err(text.error_at(value, message));
            }
            "rules" => {
                let rules = value.parse().map_err(|cause| text.error_at(value, cause))?;
                if settings.rules.replace(rules).is_some_and(|earlier| earlier != rules) {
                    return Err(text.error_at(name, "an earlier line has other rules"));
                }
            }
            _ => {
                let name_text = excerpt(name);
                let message = format!(
                    "unknown setting {name_text}; a board file may set only n, colors and rules"
                );
                return Err(text.error_at(name, message));
            }
        }
    }
    Ok(settings)
}

/// Whether `line` is one that [`read`] understands or refuses.
pub(super) fn is_a_setting(line: &str) -> bool {
    rules_in(line).or_else(|| setting_in(line)).is_some()
}

/// The word and the value, if `line` is meant to give the rules, however well it is spelled. Unlike other
/// values, rules may have spaces in them.
fn rules_in(line: &str) -> Option<(&str, &str)> {
    /// The most mistakes with which a word is still taken for "rules".
    const MAX_TYPOS: usize = 2;
    let line = line.trim_matches(grid::is_separator);
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic())?);
    let rest = rest.trim_start_matches(grid::is_separator);
    let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_matches(grid::is_separator);
    let are_rules = value.parse::<Rules>().is_ok();
    let is_named_rules = strsim::damerau_levenshtein(&name.to_lowercase(), "rules") <= MAX_TYPOS;
    // A title may start with "Rules:", but goes on with a sentence.
    let is_a_term = value.contains('+') || grid::words(value).count() == 1;
    let is_meant = match rest.chars().next()? {
        '=' => are_rules || (is_named_rules && !value.contains(['[', '(', '{'])),
        ':' => is_named_rules && is_a_term,
        _ => is_named_rules && are_rules,
    };
    is_meant.then_some((name, value))
}

/// The word and the value, if `line` has nothing else but `=` and a spreadsheet's delimiters. A value with a
/// bracket or a slash is a pasted array or a chess position.
fn setting_in(line: &str) -> Option<(&str, &str)> {
    fn only_word(side: &str) -> Option<&str> {
        let mut words = grid::words(side);
        let first = words.next();
        if words.next().is_none() { first } else { None }
    }
    let (left, right) = line.split_once('=')?;
    let (name, value) = (only_word(left)?, only_word(right)?);
    let is_a_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    (is_a_name && !value.contains(['[', '(', '{', '/', '='])).then_some((name, value))
}
