//! Which rules a problem has, and their names. What each rule forbids is stated in `groups` for the solvers,
//! and once more in `validate`.

use std::fmt;
use std::str::FromStr;

use super::symmetry::Symmetry;
use crate::error::{Error, Result};
use crate::sys::wording::{excerpt, joined};

const MAX_LEAPS: usize = 16;

/// The names that stand for several terms.
const ALIASES: [(&str, &str); 2] =
    [("superqueens", "queens+leap:1:2"), ("linkedin", "regions+leap:1:1")];

/// The diagonals that may have at most one queen. Each choice forbids all that the earlier ones do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Diagonals {
    /// None, as for rooks.
    None,
    /// Those on which row + column is constant.
    Rising,
    /// Those of both directions.
    Both,
    /// Those of both directions, continued across the edges of the board.
    Wrapped,
}

impl Diagonals {
    const ALL: [Self; 4] = [Self::None, Self::Rising, Self::Both, Self::Wrapped];

    fn name(self) -> &'static str {
        match self {
            Self::None => "rooks",
            Self::Rising => "semiqueens",
            Self::Both => "queens",
            Self::Wrapped => "toroidal",
        }
    }
}

/// What two queens of one color may not share, besides a row and a column.
///
/// Rules are parsed from terms that are joined with `+`: `rooks`, `queens`, `semiqueens`, `toroidal`,
/// `leap:A:B`, `regions`, `superqueens` and `linkedin`. Rules that forbid the same are equal.
///
/// ```
/// use queenlab_core::{Context, Problem, Rules, default_solver};
///
/// let rules: Rules = "queens + leap:2:1".parse()?;
/// assert_eq!(rules.to_string(), "superqueens");
/// let problem = Problem::open(10).with_rules(rules)?;
/// assert_eq!(default_solver().count(&problem, &Context::new())?, 4);
/// # Ok::<(), queenlab_core::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rules {
    diagonals: Diagonals,
    /// The leaps in rising order, each with its shorter side first, and then `None`. An array keeps the rules
    /// as easy to pass around as a size.
    leaps: [Option<(u8, u8)>; MAX_LEAPS],
    has_regions: bool,
}

impl Rules {
    /// The rules of the classic puzzle.
    pub const QUEENS: Self =
        Self { diagonals: Diagonals::Both, leaps: [None; MAX_LEAPS], has_regions: false };

    /// Whether these are the rules of the classic puzzle.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.diagonals == Diagonals::Both && self.leaps[0].is_none() && !self.has_regions
    }

    /// The diagonals that may have at most one queen.
    pub fn diagonals(&self) -> Diagonals {
        self.diagonals
    }

    /// The two sides of each leap that no two queens may be apart, the shorter one first.
    pub fn leaps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.leaps.iter().map_while(|&leap| leap).map(|(short, long)| (short.into(), long.into()))
    }

    /// Whether each region of the board gets one queen of each color.
    pub fn has_regions(&self) -> bool {
        self.has_regions
    }

    pub(super) fn with_regions(self) -> Self {
        Self { has_regions: true, ..self }
    }

    /// The same rules for a board that has no regions.
    #[must_use]
    pub fn without_regions(self) -> Self {
        Self { has_regions: false, ..self }
    }

    /// Whether `symmetry` turns each solution of an open board into a solution.
    pub(super) fn are_kept_by(&self, symmetry: Symmetry) -> bool {
        // Reversing one axis alone turns the rising diagonals into the falling ones.
        self.diagonals != Diagonals::Rising || symmetry.flips == symmetry.mirrors
    }

    /// Whether a solution of an open board stays one when all queens move one column to the right, and the last
    /// one around the edge.
    pub(crate) fn are_kept_by_shifts(&self) -> bool {
        matches!(self.diagonals, Diagonals::None | Diagonals::Wrapped)
            && self.leaps[0].is_none()
            && !self.has_regions
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::QUEENS
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let expanded =
            |term| ALIASES.iter().find(|(alias, _)| *alias == term).map_or(term, |it| it.1);
        let terms = text.split('+').flat_map(|term| expanded(term.trim()).split('+'));
        let mut rules = Self { diagonals: Diagonals::None, ..Self::QUEENS };
        let mut leaps = Vec::new();
        for term in terms {
            if let Some(diagonals) = Diagonals::ALL.into_iter().find(|it| it.name() == term) {
                rules.diagonals = rules.diagonals.max(diagonals);
            } else if term == "regions" {
                rules.has_regions = true;
            } else if term.starts_with("leap") {
                leaps.push(parse_leap(term)?);
            } else {
                let others =
                    ["leap:A:B", "regions"].into_iter().chain(ALIASES.map(|(alias, _)| alias));
                let known: Vec<_> =
                    Diagonals::ALL.map(Diagonals::name).into_iter().chain(others).collect();
                return Err(Error::unknown_name("rule", term, &known));
            }
        }
        // A leap along a row, a column or a diagonal that counts already forbids nothing more.
        leaps.retain(|&(short, long)| {
            short > 0 && (short < long || rules.diagonals < Diagonals::Both)
        });
        leaps.sort_unstable();
        leaps.dedup();
        if leaps.len() > MAX_LEAPS {
            return Err(Error::Input(format!("the rules may have at most {MAX_LEAPS} leaps")));
        }
        rules.leaps = std::array::from_fn(|index| leaps.get(index).copied());
        Ok(rules)
    }
}

fn parse_leap(term: &str) -> Result<(u8, u8)> {
    let sides: Vec<_> = term.split(':').map(str::trim).collect();
    let numbers = match sides[..] {
        ["leap", first, second] => first.parse::<u8>().ok().zip(second.parse::<u8>().ok()),
        _ => None,
    };
    match numbers {
        Some((0, 0)) => {
            Err(Error::Input("the rule leap:0:0 goes nowhere; a leap needs a side above 0".into()))
        }
        Some((first, second)) => Ok((first.min(second), first.max(second))),
        None => Err(Error::Input(format!(
            "expected a leap such as leap:1:2, with sides up to {}, found {}",
            u8::MAX,
            excerpt(term)
        ))),
    }
}

/// Writes the shortest name. Stored files hold it, so it must stay the same.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Vec::new();
        if self.has_regions {
            terms.push("regions".to_string());
        }
        if self.diagonals != Diagonals::None {
            terms.push(self.diagonals.name().into());
        }
        terms.extend(self.leaps().map(|(short, long)| format!("leap:{short}:{long}")));
        let name =
            if terms.is_empty() { Diagonals::None.name().into() } else { joined(terms, "+") };
        f.write_str(
            ALIASES.iter().find(|(_, terms)| *terms == name).map_or(&name, |(alias, _)| alias),
        )
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_that_forbid_the_same_have_one_name() {
        for (typed, name) in [
            ("Queens", "queens"),
            ("rooks+semiqueens+queens+leap:3:3+leap:0:2", "queens"),
            ("leap:2:1 + queens", "superqueens"),
            ("leap:1:1+regions", "linkedin"),
            ("linkedin+queens", "regions+queens"),
            ("superqueens+toroidal+leap:1:2", "toroidal+leap:1:2"),
            ("semiqueens+leap:1:1", "semiqueens+leap:1:1"),
            ("leap:1:0", "rooks"),
        ] {
            let rules: Rules = typed.parse().unwrap();
            assert_eq!((rules.to_string(), rules), (name.into(), name.parse().unwrap()));
        }
    }

    #[test]
    fn a_bad_term_is_named() {
        for (typed, message) in [
            ("queens+torodial", "unknown rule \"torodial\"; did you mean \"toroidal\"?"),
            ("queens+", "unknown rule \"\"; choose from rooks"),
            ("leap:0:0", "leap:0:0 goes nowhere"),
            ("leap:1", "found \"leap:1\""),
            ("leap:1:-2", "found \"leap:1:-2\""),
        ] {
            let error = typed.parse::<Rules>().unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
