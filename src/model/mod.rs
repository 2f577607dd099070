//! The constraints of a problem, stated once, and the languages that they are written in.

pub(crate) mod cnf;
mod constraints;

pub(crate) use constraints::{Constraints, Queen, lines_through};
