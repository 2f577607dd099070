//! The input and output formats of online judges.
//!
//! Each format is one [`Contest`]: the inputs that it allows, how they are read and written, and how
//! an answer is printed and parsed. Everything else is shared.

mod case;
mod common;
mod contest;
mod counting;
mod input;
mod listing;
mod output;
mod regions;
mod uva750;

use std::str::FromStr;

pub use case::{Case, Claim, Listed};
pub use contest::{Contest, Inputs, Marks};
use queenlab_core::error::{Error, Result};

pub(crate) static ALL: [&Contest; 16] = [
    &counting::PLAIN,
    &listing::BATCH,
    &counting::LANQIAO,
    &counting::HDU2553,
    &listing::P1219,
    &counting::P1562,
    &counting::CSES1624,
    &counting::UVA11195,
    &listing::AOJ,
    &listing::ACWING843,
    &listing::LEETCODE51,
    &listing::POJ3239,
    &uva750::UVA750,
    &counting::GRID,
    &regions::REGIONS,
    &regions::REGIONS_COUNT,
];

/// The names of all formats, separated by commas, for help texts.
pub fn names() -> String {
    ALL.map(|judge| judge.name).join(", ")
}

impl FromStr for &'static Contest {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = ALL.into_iter().find(|judge| judge.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown_name("format", name, &ALL.map(|judge| judge.name)))
    }
}
