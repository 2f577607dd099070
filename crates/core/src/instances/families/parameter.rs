//! The parameter of a family, and lists of them.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::sys::wording::excerpt;

const DECIMALS: usize = 6;
const ONE: u64 = 10u64.pow(DECIMALS as u32);
const MAX_VALUES: usize = 10_000;

/// A decimal number, stored as a whole number of millionths. With floating point, rounding would make the
/// range `0.1..0.3:0.1` miss its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Parameter(u64);

impl Parameter {
    pub(super) fn whole(self) -> Option<usize> {
        self.0.is_multiple_of(ONE).then_some((self.0 / ONE) as usize)
    }

    /// Takes the parameter as a fraction and returns that much of `total`, with a half rounded up. `None` if
    /// the parameter is above 1.
    pub(super) fn share_of(self, total: usize) -> Option<usize> {
        (self.0 <= ONE).then(|| ((self.0 * total as u64 + ONE / 2) / ONE) as usize)
    }

    fn parse(text: &str) -> Option<Self> {
        if let Some(percent) = text.strip_suffix('%') {
            let Self(hundredfold) = Self::parse_decimal(percent)?;
            return hundredfold.is_multiple_of(100).then_some(Self(hundredfold / 100));
        }
        Self::parse_decimal(text)
    }

    fn parse_decimal(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let has_digits = text.contains(|character: char| character.is_ascii_digit());
        let millionths: u64 = format!("0{whole}{fraction:0<DECIMALS$}").parse().ok()?;
        let is_valid =
            has_digits && fraction.len() <= DECIMALS && millionths / ONE <= u32::MAX.into();
        is_valid.then_some(Self(millionths))
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:0DECIMALS$}", self.0 / ONE, self.0 % ONE);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// A list of parameters in rising order, without repeats. It is parsed from numbers and ranges such as
/// `4..12` or `0.5..0.8:0.05`, separated by commas.
#[derive(Clone, Debug)]
pub struct Parameters(pub Vec<Parameter>);

impl Parameters {
    /// The list for a family that has no parameter.
    pub fn none() -> Self {
        Self(vec![Parameter(0)])
    }
}

impl FromStr for Parameters {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            Parameter::parse(word.trim()).ok_or_else(|| {
                format!("expected a number, a list or a range, such as 9, 4..12 or 0.5..0.8:0.05, found {}", excerpt(word))
            })
        };
        let mut values = BTreeSet::new();
        for part in text.split(',') {
            let (range, step) =
                part.split_once(':').map_or((part, None), |(range, step)| (range, Some(step)));
            let (low, high) = match range.split_once("..=").or(range.split_once("..")) {
                Some((low, high)) => (number(low)?, number(high)?),
                None => (number(part)?, number(part)?),
            };
            let is_whole = !range.contains('%') && low.whole().is_some() && high.whole().is_some();
            let step = match step {
                Some(step) => number(step)?.0,
                None if low == high || is_whole => ONE,
                None => return Err(format!("the range {part} needs a step, as in 0.5..0.8:0.05")),
            };
            if low > high || step == 0 {
                return Err(format!("the range {part} must rise, by a step above 0"));
            }
            let count = (high.0 - low.0) / step + 1;
            if values.len() as u64 + count > MAX_VALUES as u64 {
                return Err(format!("that is more than {MAX_VALUES} values"));
            }
            values.extend((0..count).map(|index| Parameter(low.0 + index * step)));
        }
        Ok(Self(values.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use crate::sys::wording::joined;

    use super::*;

    #[test]
    fn ranges_end_exactly_and_bad_ones_say_why() {
        let values = |text: &str| text.parse::<Parameters>().map(|values| joined(values.0, " "));
        assert_eq!(values("0.1..0.3:0.1").unwrap(), "0.1 0.2 0.3");
        assert_eq!(values("10,4..6,5,0,20..25:4").unwrap(), "0 4 5 6 10 20 24");
        assert_eq!(values("50%..60%:5%,.75").unwrap(), "0.5 0.55 0.6 0.75");
        for (text, cause) in [
            ("-1", "expected"),
            ("1e3", "expected"),
            (".", "expected"),
            ("4..", "expected"),
            ("4:2", "expected"),
            ("0.1234567", "expected"),
            ("0.1..0.5", "needs a step"),
            ("9..4", "must rise"),
            ("1..4:0", "must rise"),
            ("0..1:0.00001", "more than"),
        ] {
            assert!(values(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
