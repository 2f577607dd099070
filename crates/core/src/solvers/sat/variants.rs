//! The variants of the SAT solvers, and their names.

use crate::cnf::Encoding;

/// Whether one instance of varisat gets the whole formula, or the problem is split into cubes with one
/// instance each.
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

/// The names and encodings of the solvers in a `family`. The plain name uses the pairwise encoding, and there
/// is a name `family:encoding` for each encoding.
pub(super) fn named_encodings(family: &str) -> impl Iterator<Item = (String, Encoding)> {
    let named = Encoding::ALL.map(|encoding| (format!("{family}:{}", encoding.name()), encoding));
    std::iter::once((family.into(), Encoding::PAIRWISE)).chain(named)
}
