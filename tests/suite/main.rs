//! Tests through the public API and the command line. One binary keeps linking short.

mod abilities;
#[cfg(unix)]
mod assignments;
mod boards;
mod check;
mod checkpoints;
mod cli;
mod commands;
mod compare;
#[cfg(target_os = "linux")]
mod confinement;
mod contests;
#[cfg(unix)]
mod contract;
#[cfg(unix)]
mod defaults;
#[cfg(unix)]
mod downloads;
#[cfg(unix)]
mod encoders;
#[cfg(unix)]
mod engines;
#[cfg(unix)]
mod evidence;
mod explanations;
#[cfg(unix)]
mod fair_marks;
mod families;
mod formulas;
#[cfg(unix)]
mod grade;
#[cfg(unix)]
mod gradebook;
mod honest_reports;
#[cfg(unix)]
mod invented_programs;
mod library;
#[cfg(unix)]
mod local_searches;
mod manual;
#[cfg(unix)]
mod pages;
#[cfg(unix)]
mod programs;
mod reports;
mod resuming;
#[cfg(unix)]
mod rules;
#[cfg(unix)]
mod sample_programs;
mod samples;
mod sat;
mod sat_traces;
mod scores;
#[cfg(unix)]
mod scripting;
#[cfg(unix)]
mod sources;
mod studies;
#[cfg(unix)]
mod study_files;
mod techniques;
#[cfg(unix)]
mod toolchains;
mod traces;
#[cfg(unix)]
mod uploads;
mod user_models;
#[cfg(unix)]
mod verdicts;
