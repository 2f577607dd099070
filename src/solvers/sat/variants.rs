//! The variants of the SAT solvers, and their names.

use crate::model::cnf::Encoding;

/// Whether one varisat gets the whole formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Whole,
    Cubes,
}

impl Method {
    pub(super) fn family(self) -> &'static str {
        match self {
            Self::Whole => "sat",
            Self::Cubes => "sat-cubes",
        }
    }
}

/// The solvers of a `family`: pairwise under its short name, and `family:encoding` for each encoding.
pub(super) fn named_encodings(family: &str) -> impl Iterator<Item = (String, Encoding)> {
    let named = Encoding::ALL.map(|encoding| (format!("{family}:{}", encoding.name()), encoding));
    std::iter::once((family.into(), Encoding::PAIRWISE)).chain(named)
}
