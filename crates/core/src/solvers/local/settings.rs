//! The parameters in a solver's name, as in `annealing:temperature=2+cooling=0.99`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::sys::wording::excerpt;

/// The most steps, restarts or generations that can be asked for.
pub(super) const MAX_COUNT: u64 = 1_000_000_000_000;

pub(super) struct Settings<'a> {
    solver: &'a str,
    /// The settings in the name that no parameter has asked for yet.
    unused: Vec<Setting<'a>>,
    known: Vec<&'static str>,
    /// `key=value` for each known parameter.
    values: Vec<String>,
}

struct Setting<'a> {
    key: String,
    value: Option<&'a str>,
}

impl<'a> Settings<'a> {
    pub fn parse(solver: &'a str) -> Result<Self> {
        let mut unused: Vec<Setting<'_>> = Vec::new();
        for word in solver.split([':', '+']).skip(1) {
            let (key, value) =
                word.split_once('=').map_or((word, None), |(key, value)| (key, Some(value)));
            let key = key.to_lowercase();
            if unused.iter().any(|earlier| earlier.key == key) {
                return Err(Error::Input(format!("{solver}: {} is set twice", excerpt(&key))));
            }
            unused.push(Setting { key, value });
        }
        Ok(Self { solver, unused, known: Vec::new(), values: Vec::new() })
    }

    /// The value of `key`, or else `default`.
    pub fn number<T>(
        &mut self,
        key: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T>
    where
        T: Copy + Display + FromStr + PartialOrd,
    {
        self.take(key, default, None, range)
    }

    /// The value of an optional feature: 0 (off) if the name lacks `key`, `usual` if it has `key` without a
    /// value, and otherwise the given value.
    pub fn switch(&mut self, key: &'static str, usual: u64) -> Result<u64> {
        self.take(key, 0, Some(usual), 0..=MAX_COUNT)
    }

    fn take<T>(
        &mut self,
        key: &'static str,
        if_absent: T,
        if_no_value: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<T>
    where
        T: Copy + Display + FromStr + PartialOrd,
    {
        let value = match self.unused.extract_if(.., |setting| setting.key == key).next() {
            None => Some(if_absent),
            Some(Setting { value: None, .. }) => if_no_value,
            Some(Setting { value: Some(text), .. }) => text.parse().ok(),
        };
        let Some(value) = value.filter(|value| range.contains(value)) else {
            return Err(Error::Input(format!(
                "{}: expected a number from {} to {}, as in {key}={}",
                self.solver,
                range.start(),
                range.end(),
                if_no_value.unwrap_or(if_absent)
            )));
        };
        self.known.push(key);
        self.values.push(format!("{key}={value}"));
        Ok(value)
    }

    /// Returns `key=value` for every parameter, as one string. A setting that no parameter asked for is an
    /// error.
    pub fn finish(self) -> Result<String> {
        let Some(unknown) = self.unused.first() else { return Ok(self.values.join(" ")) };
        let cause = Error::unknown_name("setting", &unknown.key, &self.known);
        Err(Error::Input(format!("{}: {cause}", self.solver)))
    }
}
