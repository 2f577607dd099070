//! The part of queenlab that builds, runs, reads and grades other people's programs.
//!
//! Only the `queenlab` crate uses it, so its names may change in any release.
#![allow(missing_docs, reason = "only queenlab itself uses this crate")]

pub mod check;
pub mod engines;
pub mod formats;
pub mod grade;
pub mod gradebook;
pub mod process;
pub mod programs;
pub mod verify;
