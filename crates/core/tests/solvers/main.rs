//! Every built-in solver against the validator, published values and the other solvers. One binary keeps
//! linking short.

mod abilities;
mod counters;
mod properties;
mod published;
mod reference;
mod rules;
mod scaling;
mod selection;
mod techniques;
