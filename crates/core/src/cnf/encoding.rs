//! The choices that make a formula, and their names, as in `product+lex`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{AtMostOne, Breaking, Formula, LINEAGE, Literal, UserEncoder, UserFormula};
use crate::board::Problem;
use crate::contract::{Context, Encoder};
use crate::error::{Error, Result};
use crate::sys::wording::joined;

/// How a problem is written as a formula.
#[derive(Clone)]
pub struct Encoding {
    /// What the variables mean.
    pub scheme: Scheme,
    /// The clauses that are added to leave out symmetric solutions.
    pub breaking: Option<Breaking>,
}

/// How a row's queen is written in variables.
#[derive(Clone)]
pub enum Scheme {
    /// One variable for each square, and this way to say "at most one".
    Direct(AtMostOne),
    /// The bits of each row's column.
    Log,
    /// One variable for each bound, "the row's column is at most c".
    Order,
    /// A user's own formula.
    User(Arc<dyn UserEncoder>),
}

impl Scheme {
    /// The name on the command line.
    pub fn name(&self) -> &str {
        match self {
            Self::Direct(at_most_one) => at_most_one.name(),
            Self::Log => "log",
            Self::Order => "order",
            Self::User(encoder) => encoder.name(),
        }
    }
}

impl Encoding {
    /// The plainest encoding, and the default.
    pub const PAIRWISE: Self = Self::direct(AtMostOne::PAIRWISE);

    /// The direct encoding with this way to say "at most one".
    pub const fn direct(at_most_one: AtMostOne) -> Self {
        Self { scheme: Scheme::Direct(at_most_one), breaking: None }
    }

    /// The encoding whose one formula is `formula`.
    pub fn from_formula(formula: Arc<UserFormula>) -> Self {
        Self { scheme: Scheme::User(Arc::new(formula)), breaking: None }
    }

    /// Every built-in encoding, without symmetry breaking.
    pub fn all() -> impl Iterator<Item = Self> {
        let schemes =
            AtMostOne::ALL.map(Scheme::Direct).into_iter().chain([Scheme::Log, Scheme::Order]);
        schemes.map(|scheme| Self { scheme, breaking: None })
    }

    /// The encoding called `name`, which may be that of one of the `users`' encoders. Without a scheme, as in
    /// `+lex`, it is the pairwise one.
    pub fn parse(name: &str, users: &[Arc<dyn UserEncoder>]) -> Result<Self> {
        let (scheme, breaking) = match name.split_once('+') {
            Some(("", breaking)) => (AtMostOne::PAIRWISE.name(), Some(breaking.parse()?)),
            Some((scheme, breaking)) => (scheme, Some(breaking.parse()?)),
            None => (name, None),
        };
        let users = users.iter().cloned().map(Scheme::User);
        let known: Vec<_> = Self::all().map(|encoding| encoding.scheme).chain(users).collect();
        let Some(found) = known.iter().find(|known| known.name().eq_ignore_ascii_case(scheme))
        else {
            let names: Vec<_> = known.iter().map(Scheme::name).collect();
            return Err(Error::unknown_name("encoding", scheme, &names));
        };
        let encoding = Self { scheme: found.clone(), breaking };
        if breaking.is_some() && encoding.user().is_some_and(|user| user.breaks_symmetry()) {
            // Each might keep another solution of a class, and the two together none.
            return Err(Error::Input(format!(
                "{scheme} breaks symmetry itself, so {name:?} could lose solutions"
            )));
        }
        Ok(encoding)
    }

    /// The encoder, if the formula is a user's.
    pub fn user(&self) -> Option<&dyn UserEncoder> {
        if let Scheme::User(encoder) = &self.scheme { Some(&**encoder) } else { None }
    }

    /// Whether a formula may lack the symmetric images of its solutions.
    pub fn breaks_symmetry(&self) -> bool {
        self.breaking.is_some() || self.user().is_some_and(UserEncoder::breaks_symmetry)
    }

    /// Whether one solution may have several models, so that a model counter must ignore some variables.
    pub fn may_inflate_a_count(&self) -> bool {
        match self.scheme {
            Scheme::Direct(at_most_one) => at_most_one.has_auxiliary_variables(),
            Scheme::Log | Scheme::Order => false,
            Scheme::User(_) => true,
        }
    }

    /// The text that names this encoding in the column `setup` of a solver's measurements.
    pub fn setup(&self) -> String {
        let origin = self.user().map(UserEncoder::setup);
        joined([format!("{self} encoding")].into_iter().chain(origin), " from ")
    }

    /// The code on which the formula depends.
    pub fn lineage(&self) -> &str {
        self.user().map_or(LINEAGE, UserEncoder::lineage)
    }
}

impl Encoder for Encoding {
    fn encode(
        &self,
        problem: &Problem,
        context: &Context,
        add_clause: &mut dyn FnMut(&[Literal]),
    ) -> Result<usize> {
        Ok(Formula::new(problem, self, None, context)?.emit(context, add_clause)?.variables
            as usize)
    }

    fn encoding(&self) -> Option<&Encoding> {
        Some(self)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scheme.name())?;
        self.breaking.map_or(Ok(()), |breaking| write!(f, "+{}", breaking.name()))
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::parse(name, &[])
    }
}
