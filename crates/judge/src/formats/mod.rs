//! Reading and writing what users' programs exchange with us: placements, formulas, the formats of online
//! judges, and grades.

pub mod contests;
pub mod diagram;
pub mod dimacs;
pub mod gradebook;
pub mod placements;
pub mod sizes;

#[cfg(test)]
mod mutation_tests;
