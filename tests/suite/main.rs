//! Tests through the public API and the command line. One binary keeps linking short.

mod boards;
mod check;
mod cli;
mod commands;
mod compare;
mod judges;
mod properties;
mod published;
mod reference;
mod sat;
