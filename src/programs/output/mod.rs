//! The one reader of what programs print, for `verify`, `check` and `compare`.
//!
//! It goes by layout and wording alone. It cannot see a right answer, so it cannot be swayed by one.
//!
//! | Step | Module |
//! |---|---|
//! | Cut the text into lines and tokens | [`lines`], [`tokens`] |
//! | Learn how placements are written | [`layout`], [`drawings`], [`sequences`] |
//! | Pick out the placements | [`scanner`] |
//! | Weigh the numbers and words that remain | [`prose`], [`wording`] |
//! | Settle one reading for all sizes | [`reading`], [`counts`] |
//! | Find the size, if nobody gave it | [`sizes`] |
//! | Read a SAT solver's `v` lines | [`models`] |

mod counts;
mod drawings;
mod layout;
mod lines;
pub(crate) mod models;
mod prose;
mod reading;
mod scanner;
mod sequences;
pub(crate) mod sizes;
mod tokens;
mod wording;

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::text::{Text, decode};
pub(crate) use layout::{Form, Layout};
pub(crate) use reading::{Amount, Reading, Said, Sampled, Stated};
pub(crate) use scanner::Oddity;
pub(crate) use wording::{Denial, is_refusal};

/// `bytes` as text, without the escape sequences that color it or move the cursor.
pub(crate) fn clean(name: &str, bytes: &[u8]) -> Text {
    static ESCAPES: LazyLock<Regex> =
        LazyLock::new(|| wording::pattern(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\u{fe0e}\u{fe0f}\x00]"));
    Text::from_decoded(name, &ESCAPES.replace_all(&decode(bytes), ""))
}
