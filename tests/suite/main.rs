//! Tests through the public API and the command line. One binary keeps linking short.

mod boards;
mod check;
mod checkpoints;
mod cli;
mod commands;
mod compare;
mod judges;
mod manual;
mod properties;
mod published;
mod reference;
mod reports;
mod sat;
