//! The arguments that add a user's own programs to a comparison.

use std::path::Path;
use std::time::Duration;

use queenlab_core::cnf::Encoding;
use queenlab_core::contract::{Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::sys::wording::printable;
use queenlab_judge::check::reference::Answers;
use queenlab_judge::engines::{Catalog, Engine};
use queenlab_judge::formats::contests::Contest;
use queenlab_judge::process::CommandLine;
use queenlab_judge::programs::{Limits, source};
use queenlab_judge::verify::model::{ModelSolver, ModelSource};
use queenlab_judge::verify::{ProgramSolver, Settings};

use super::model_args::ModelArgs;
use super::program_args::DEFAULT_TIMEOUT;
use super::usage_args::{UsageArgs, comma_list, given_flags};
use super::{interrupt, terminal};

/// The time limit for the trial runs that detect how a program takes its input and prints its answer. It does
/// not depend on the time limit of a solve.
const DISCOVERY_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "Your own programs")]
pub(super) struct ExternalArgs {
    /// Add your own program under the name NAME. COMMAND is a command line in which {n} may stand for the
    /// size, a source file (optionally after CC=... or CFLAGS=...), or a model in a .mzn or .lp file
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<String>,
    /// The names of those of your programs that are local searches; if one prints "no solution" or a board
    /// with attacks, that counts as giving up and not as a wrong answer
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "external")]
    incomplete: Vec<String>,
    /// Add a SAT solver for --task first; it gets the DIMACS formula on standard input, or as a file if
    /// COMMAND contains {cnf}
    #[arg(long, value_name = "NAME=COMMAND")]
    external_sat: Vec<String>,
    /// The at-most-one encoding of the formula for --external-sat
    #[arg(long, value_name = "E", default_value = "pairwise", requires = "external_sat")]
    encoding: Encoding,
    #[command(flatten)]
    usage: UsageArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl ExternalArgs {
    pub fn has_programs(&self) -> bool {
        !self.external.is_empty()
    }

    /// The programs of `--external` and `--external-sat`, as solvers.
    pub fn solvers(
        &self,
        task: Task,
        contest: Option<&'static Contest>,
        memory_bytes: Option<u64>,
        catalog: &Catalog<'_>,
    ) -> Result<Vec<Box<dyn Solver>>> {
        let registry = catalog.registry;
        let usage_flags = self.usage.flags();
        if let Some(flag) = usage_flags.first()
            && !self.has_programs()
        {
            return Err(Error::Input(format!("{flag} needs a program in --external")));
        }
        let mut solvers: Vec<Box<dyn Solver>> = Vec::new();
        let mut has_a_model = false;
        for text in &self.external {
            let (name, command) = parse_external("--external", text, registry)?;
            let is_incomplete = self.incomplete.contains(&name);
            let limits = Limits::new(DISCOVERY_TIME, memory_bytes, interrupt::defer());
            let answers = Answers::default();
            let settings =
                self.usage.applied_to(Settings { contest, ..Settings::new(limits, &answers) })?;
            if let Some(source) = model_in(command)? {
                has_a_model = true;
                solvers.extend(self.model_solvers(&name, &source, &settings, catalog)?);
            } else {
                let program = ProgramSolver::new(name, command, &settings, &usage_flags)?;
                solvers.push(Box::new(if is_incomplete { program.incomplete() } else { program }));
            }
            interrupt::exit_at_once();
        }
        if !has_a_model {
            self.model.require_unused()?;
        }
        let programs: Vec<_> = solvers.iter().map(|program| program.name()).collect();
        if let Some(unknown) =
            self.incomplete.iter().find(|name| !programs.contains(&name.as_str()))
        {
            return Err(Error::unknown_name("program in --incomplete:", unknown, &programs));
        }
        for text in &self.external_sat {
            if task != Task::First {
                return Err(Error::Input("--external-sat needs --task first: a SAT solver finds one model and does not count".into()));
            }
            let (name, command) = parse_external("--external-sat", text, registry)?;
            let command = CommandLine::parse(command)?;
            solvers.push(Box::new(Engine::from_sat_command(name, command, self.encoding)));
        }
        Ok(solvers)
    }

    /// A solver for each engine that runs the model in `source`.
    fn model_solvers(
        &self,
        name: &str,
        source: &ModelSource,
        settings: &Settings<'_>,
        catalog: &Catalog<'_>,
    ) -> Result<Vec<Box<dyn Solver>>> {
        if settings.wrapper.is_some() || self.incomplete.iter().any(|other| other == name) {
            return Err(Error::Input(format!(
                "--wrap and --incomplete are for programs, and {name} is a model"
            )));
        }
        // A model is first examined exactly as `verify` would, and so with the time limit of `verify`, to see
        // whether it breaks symmetry.
        let limits = Limits { timeout: DEFAULT_TIMEOUT, ..settings.limits.clone() };
        let settings = &Settings { limits, ..settings.clone() };
        let engines = self.model.engines_for(source, catalog)?;
        let has_several = engines.len() > 1;
        let mut solvers: Vec<Box<dyn Solver>> = Vec::new();
        for engine in engines {
            let name = if has_several { format!("{name}@{}", engine.name()) } else { name.into() };
            let lister = if engine.abilities().does(Task::Count) {
                None
            } else {
                Some(Engine::named(source.default_engine(), catalog.engines()?)?)
            };
            let names = self.model.names();
            let solver = ModelSolver::new(name, source.clone(), engine, lister, &names, settings)?;
            solver.notes().iter().for_each(terminal::note);
            solvers.push(Box::new(solver));
        }
        Ok(solvers)
    }

    /// The flags that were given, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        let programs = self.external.iter().map(|text| ("--external", Some(text.clone())));
        let engines = self.external_sat.iter().map(|text| ("--external-sat", Some(text.clone())));
        let others = [
            ("--incomplete", comma_list(&self.incomplete)),
            ("--encoding", (!self.external_sat.is_empty()).then(|| self.encoding.name().into())),
        ];
        [given_flags(programs.chain(engines).chain(others)), self.usage.flags(), self.model.flags()]
            .concat()
    }
}

/// The model that `command` names, with any arguments for its engine.
fn model_in(command: &str) -> Result<Option<ModelSource>> {
    // The name of a file or a folder may contain spaces or quotes, so an existing path is not split into
    // words.
    let words = if Path::new(command).exists() {
        vec![command.into()]
    } else {
        CommandLine::split(command)?
    };
    let model = words.split_first().filter(|(path, _)| ModelSource::is_a_model(path.as_ref()));
    model.map(|(path, arguments)| ModelSource::read(path.as_ref(), arguments)).transpose()
}

/// Splits `NAME=COMMAND` into the name and the command. A source file or a model may be given without
/// `NAME=`, and is then named after the file.
fn parse_external<'a>(flag: &str, text: &'a str, registry: &Registry) -> Result<(String, &'a str)> {
    // The search starts after the first character, so that a name may begin with `=`.
    let equals = text.char_indices().skip(1).find(|(_, character)| *character == '=');
    let (name, command) = match equals {
        Some((place, _)) => (text[..place].trim(), &text[place + 1..]),
        None if source::is_source(text.as_ref()) || ModelSource::is_a_model(text.as_ref()) => {
            (text.rsplit(std::path::is_separator).next().unwrap_or(text), text)
        }
        None => ("", text),
    };
    if name.is_empty() {
        Err(Error::Input(format!("{flag}: expected NAME=COMMAND, found {text:?}")))
    } else if registry.has(name) {
        Err(Error::Input(format!("{flag}: {name:?} is the name of a built-in solver")))
    } else {
        Ok((printable(name), command))
    }
}
