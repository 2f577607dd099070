//! Tests through the public API and the command line. One binary keeps linking short.

mod boards;
mod cli;
mod commands;
mod compare;
mod properties;
mod published;
mod reference;
mod sat;
