//! The one reader of what programs print, for `verify`, `check` and `compare`.
//!
//! It goes by layout and wording alone. It cannot see a right answer, so it cannot be swayed by one.
//!
//! | Step | Module |
//! |---|---|
//! | Cut the text into lines and tokens | [`lines`], [`tokens`] |
//! | Learn how placements are written | [`layout`], [`drawings`], [`sequences`], [`queen_lines`] |
//! | Pick out the placements | [`scanner`] |
//! | Weigh the words and numbers that remain | [`prose`], [`remarks`], [`labels`], [`wording`] |
//! | Tell the answers from the steps of a search | [`steps`], [`survey`] |
//! | Settle one reading for all sizes | [`reading`], [`counts`] |
//! | Find the sizes, if nobody gave them | [`sizes`], [`sections`] |
//! | Read a SAT solver's `v` lines | [`models`] |

mod counts;
mod drawings;
mod labels;
mod layout;
mod lines;
pub(crate) mod models;
mod prose;
mod queen_lines;
mod reading;
mod remarks;
mod said;
mod scanner;
pub(crate) mod sections;
mod sequences;
pub(crate) mod sizes;
mod steps;
mod survey;
mod tokens;
mod wording;

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::text::{Text, decode};
pub(crate) use layout::{Form, Layout};
pub(crate) use reading::{Amount, Reading};
pub(crate) use remarks::{
    Denial, ends_in_failure, is_refusal, prompts_in, shows_menu, shows_usage,
};
pub(crate) use said::{Oddity, Said, Sampled, Stated};

/// `bytes` as text, without the escape sequences that color it or move the cursor.
pub(crate) fn clean(name: &str, bytes: &[u8]) -> Text {
    static ESCAPES: LazyLock<Regex> =
        LazyLock::new(|| wording::pattern(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\u{fe0e}\u{fe0f}\x00]"));
    Text::from_decoded(name, &ESCAPES.replace_all(&decode(bytes), ""))
}
