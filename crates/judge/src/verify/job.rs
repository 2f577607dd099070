//! What a program sets out to do, whether or not it does it rightly.

use std::fmt;

use queenlab_reader::Amount;

use crate::programs::ProgramProfile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    List,
    Count,
    One,
    Formula,
    /// The program answers inputs in the format of the online judge with this name.
    Contest(&'static str),
}

impl Job {
    /// The jobs that a program's output shows it to do, ordered from the most time-consuming to the least.
    pub(super) fn shown_by(profile: &ProgramProfile) -> Vec<Self> {
        let reading = &profile.reading;
        // Any script may print a number that has nothing to do with queens.
        if !reading.has_right_answers && !profile.follows_size {
            return Vec::new();
        }
        let signs = [
            (Self::List, reading.amount >= Amount::Classes),
            (Self::Count, reading.has_count()),
            (Self::One, matches!(reading.amount, Amount::One | Amount::Some)),
        ];
        signs.into_iter().filter(|&(_, is_shown)| is_shown).map(|(job, _)| job).collect()
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List => f.write_str("list"),
            Self::Count => f.write_str("count"),
            Self::One => f.write_str("one solution"),
            Self::Formula => f.write_str("formula"),
            Self::Contest(name) => write!(f, "format {name}"),
        }
    }
}
