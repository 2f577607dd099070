//! The SAT solvers by name.

/// How the models of the formula are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// One instance of varisat gets the whole formula.
    Varisat,
    /// The problem is split into cubes, with one instance of varisat each.
    Cubes,
    Batsat,
    Dpll,
    Cdcl,
}

impl Method {
    const ALL: [Self; 5] = [Self::Varisat, Self::Cubes, Self::Batsat, Self::Dpll, Self::Cdcl];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Varisat => "sat",
            Self::Cubes => "sat-cubes",
            Self::Batsat => "batsat",
            Self::Dpll => "dpll",
            Self::Cdcl => "cdcl",
        }
    }

    /// The method that the solver's `name` starts with, and the rest of that name.
    pub(super) fn split_from(name: &str) -> Option<(Self, &str)> {
        let (start, rest) = name.split_at(name.find([':', '+']).unwrap_or(name.len()));
        let method =
            Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(start))?;
        Some((method, rest.trim_start_matches(':')))
    }
}
