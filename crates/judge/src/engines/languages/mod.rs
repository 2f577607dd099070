//! The languages in which a problem is written for outside engines.

mod asp;
mod further_rules;
mod language;
mod lp;
mod minizinc;
mod names;
mod smt;

pub use language::{Language, MAX_SIZE, Model};
pub use minizinc::Formulation;
