//! The arguments that say how a user's constraint model is run, for `verify` and `compare`.

use queenlab_core::contract::{Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_judge::engines::{Catalog, Engine};
use queenlab_judge::verify::model::{ModelSource, Names};

use super::usage_args::{comma_list, given_flags};

#[derive(clap::Args)]
#[command(next_help_heading = "A model in MiniZinc or ASP")]
pub(super) struct ModelArgs {
    /// The engine that runs your model, such as minizinc:chuffed; `compare` accepts several
    /// [default: gecode or clingo]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    model_engine: Vec<String>,
    /// The name of the model's parameter for the board size, instead of detecting it
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    size_name: Vec<String>,
    /// The name of the model's variable or predicate that holds the queens, or of two variables that hold
    /// their rows and columns
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    queens_name: Vec<String>,
}

impl ModelArgs {
    pub fn names(&self) -> Names {
        Names { size: self.size_name.clone(), queens: self.queens_name.clone() }
    }

    /// The engines that run `source`: those in `--model-engine` that accept its language, or else the default
    /// engine for that language.
    pub fn engines_for(&self, source: &ModelSource, catalog: &Catalog<'_>) -> Result<Vec<Engine>> {
        let named =
            self.model_engine.iter().map(|name| Engine::named(name.trim(), catalog.engines()?));
        let mut engines = named.collect::<Result<Vec<_>>>()?;
        let is_unsuitable = |engine: &&Engine| !ModelSource::supports_language(engine.language);
        if let Some(name) = engines.iter().find(is_unsuitable).map(Engine::name) {
            return Err(Error::Input(format!(
                "--model-engine: {name} runs neither MiniZinc nor ASP"
            )));
        }
        engines.retain(|engine| engine.language == source.language());
        if engines.is_empty() {
            engines.push(Engine::named(source.default_engine(), catalog.engines()?)?);
        }
        Ok(engines)
    }

    /// The engine with which `verify` lists the solutions of `source`. It is an error to name several, or one
    /// that cannot list solutions.
    pub fn listing_engine(&self, source: &ModelSource, catalog: &Catalog<'_>) -> Result<Engine> {
        let engine = self.engines_for(source, catalog)?.remove(0);
        if self.model_engine.iter().any(|name| !name.trim().eq_ignore_ascii_case(engine.name())) {
            return Err(Error::Input(format!(
                "--model-engine: expected one engine for the model's language, such as {}",
                engine.name()
            )));
        }
        if !engine.abilities().does(Task::Count) {
            return Err(Error::Unsupported(format!(
                "{} cannot list solutions, so it cannot verify a model",
                engine.name()
            )));
        }
        Ok(engine)
    }

    /// Fails if any of these flags was given. A command calls this when the user gave it no model.
    pub fn require_unused(&self) -> Result<()> {
        let Some(flag) = self.flags().into_iter().next() else { return Ok(()) };
        Err(Error::Input(format!("{flag} needs a model: a file that ends in .mzn or .lp")))
    }

    /// The flags that were given, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        given_flags([
            ("--model-engine", comma_list(&self.model_engine)),
            ("--size-name", comma_list(&self.size_name)),
            ("--queens-name", comma_list(&self.queens_name)),
        ])
    }
}
