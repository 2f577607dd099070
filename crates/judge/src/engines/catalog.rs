//! Every name that a command can give a solver: the registered ones, and the outside engines.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use queenlab_core::cnf::UserEncoder;
use queenlab_core::contract::Solver;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::solvers::sat::Sat;

use super::{Engine, EngineTable};

/// The word that stands for all installed engines in a list of solver names.
const INSTALLED: &str = "installed";

pub struct Catalog<'a> {
    pub registry: &'a Registry,
    /// The files in which the user describes engines of their own.
    pub engine_files: Vec<PathBuf>,
    /// The users' own encodings, which a name such as `sat:mine` or `cadical:mine` may refer to.
    pub encoders: Vec<Arc<dyn UserEncoder>>,
    /// The table of engines. It is read only when first needed, so that commands which use no engine start at
    /// once.
    engines: OnceLock<EngineTable>,
}

impl<'a> Catalog<'a> {
    pub fn new(registry: &'a Registry, engine_files: Vec<PathBuf>) -> Result<Self> {
        let catalog =
            Self { registry, engine_files, encoders: Vec::new(), engines: OnceLock::new() };
        if !catalog.engine_files.is_empty() {
            catalog.engines()?;
        }
        Ok(catalog)
    }

    /// A catalog that also knows these `encoders`.
    pub fn with_encoders(&self, encoders: Vec<Arc<dyn UserEncoder>>) -> Self {
        Self {
            registry: self.registry,
            engine_files: self.engine_files.clone(),
            encoders,
            engines: OnceLock::new(),
        }
    }

    pub fn engines(&self) -> Result<&EngineTable> {
        if let Some(table) = self.engines.get() {
            return Ok(table);
        }
        let table = EngineTable::with_files(&self.engine_files)?;
        Ok(self.engines.get_or_init(|| table))
    }

    /// The solver or engine called `name`. A registered solver takes precedence over an engine of the same
    /// name. An engine that is not installed is an error.
    pub fn get(&self, name: &str) -> Result<&'a dyn Solver> {
        let unknown = match self.registry.get(name) {
            Ok(solver) => return Ok(solver),
            Err(unknown) => unknown,
        };
        // Leaking is harmless here: a command names only a few solvers, and uses them until it ends.
        if let Some(solver) = Sat::named(name, &self.encoders)? {
            return Ok(Box::leak(Box::new(solver)));
        }
        let table = self.engines()?;
        if table.row_for(name).is_some() {
            return Ok(Box::leak(Box::new(Engine::with_encoders(name, table, &self.encoders)?)));
        }
        if name.contains(':') {
            return Err(unknown);
        }
        let mut names = self.registry.names_with(|_| true);
        names.extend(table.rows().iter().map(|row| row.name.as_str()));
        Err(Error::unknown_name("solver", name, &names))
    }

    /// The solvers for a list of `names`. The name `installed` expands to every engine that is installed and
    /// passes `is_useful`.
    pub fn get_all(
        &self,
        names: &[String],
        is_useful: impl Fn(&dyn Solver) -> bool,
    ) -> Result<Vec<&'a dyn Solver>> {
        let mut solvers = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            if !name.eq_ignore_ascii_case(INSTALLED) || self.registry.get(name).is_ok() {
                solvers.push(self.get(name)?);
                continue;
            }
            // An engine with variants is skipped, because its variants have rows of their own under shorter
            // names.
            let rows = self.engines()?.rows().iter().filter(|row| !row.has_variants());
            let is_named =
                |row: &str| names.iter().any(|name| name.trim().eq_ignore_ascii_case(row));
            let unnamed = rows.filter(|row| !is_named(&row.name));
            let installed = unnamed.filter_map(|row| self.get(&row.name).ok());
            solvers.extend(installed.filter(|solver| is_useful(*solver)));
            if solvers.is_empty() && names.len() == 1 {
                let cause =
                    "no engine for this is installed; `queenlab solvers` says what to install";
                return Err(Error::Unsupported(cause.into()));
            }
        }
        Ok(solvers)
    }
}
