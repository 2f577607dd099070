//! Timing solvers in child processes, judging their answers, and the measurements CSV.

mod entrant;
mod external;
mod external_sat;
pub(crate) mod judge;
mod log;
pub(crate) mod read;
pub(crate) mod row;
mod sample;
mod schedule;
pub(crate) mod worker;

pub(crate) use entrant::{Entrant, Processes};
pub(crate) use log::{IfExists, Log};
pub(crate) use schedule::{Instance, Schedule};
