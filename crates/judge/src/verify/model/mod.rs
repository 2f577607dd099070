//! A user's own constraint model, in MiniZinc or ASP.
//!
//! | Step | Module |
//! |---|---|
//! | Read the file, and change its size in a copy | `source` |
//! | Run a copy on an engine | `runner` |
//! | Find out what sets its size, and where its queens are | `discovery`, `queens`, `user_model` |
//! | Compare its solutions with the true ones | `verdict` |
//! | Time it in a comparison | `solver` |
//!
//! All that differs between the two languages is behind `dialect::Dialect`.

mod asp;
mod dialect;
mod discovery;
mod minizinc;
mod queens;
mod runner;
mod solver;
mod source;
mod user_model;
mod verdict;

use queenlab_core::error::Result;

use super::{Examination, Settings};
use crate::engines::Engine;
pub use discovery::Names;
use runner::ModelRunner;
pub use solver::ModelSolver;
pub use source::ModelSource;

/// The verdict on the model in `source`, from its solutions on `engine`.
pub fn examine(
    source: ModelSource,
    engine: Engine,
    names: &Names,
    settings: &Settings<'_>,
) -> Result<Examination> {
    let runner = ModelRunner::new(source, engine, &settings.limits)?;
    let model = match discovery::discover(runner, names, settings)? {
        Ok(model) => model,
        Err(failure) => return Ok(Examination::failed(failure)),
    };
    let findings = verdict::judge(&model, settings)?;
    Ok(Examination { understood: Some(model.describe()), ..findings.examination })
}
