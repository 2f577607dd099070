//! The arguments that add a user's own programs to a comparison.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::{Problem, Rules};
use queenlab_core::cnf::{Encoding, Scheme, UserEncoder};
use queenlab_core::contract::{Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::solvers::sat::Sat;
use queenlab_core::sys::wording::printable;
use queenlab_judge::check::reference::Answers;
use queenlab_judge::engines::{Catalog, Engine};
use queenlab_judge::formats::contests::Contest;
use queenlab_judge::process::CommandLine;
use queenlab_judge::programs::{Limits, Prints, source};
use queenlab_judge::verify::model::{ModelSolver, ModelSource};
use queenlab_judge::verify::{CheckedEncoder, ProgramSolver, Settings};

use super::formula_args::DeclarationArgs;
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
    /// size, a source file (optionally after CC=... or CFLAGS=...), or a model in a .mzn or .lp file. A .cnf
    /// file, or a program that prints DIMACS, is solved by varisat
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<String>,
    /// Make your program that prints DIMACS, or your .cnf file, an encoding for every SAT solver, as in
    /// --solvers sat:NAME,cadical:NAME
    #[arg(long, value_name = "NAME=FILE")]
    encoder: Vec<String>,
    /// The names of those of your programs that are local searches; if one prints "no solution" or a board
    /// with attacks, that counts as giving up and not as a wrong answer
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "external")]
    incomplete: Vec<String>,
    /// Add a SAT solver for --task first; it gets the DIMACS formula on standard input, or as a file if
    /// COMMAND contains {cnf}
    #[arg(long, value_name = "NAME=COMMAND")]
    external_sat: Vec<String>,
    /// The encoding of the formula for --external-sat
    #[arg(long, value_name = "E", default_value = "pairwise", requires = "external_sat")]
    encoding: String,
    #[command(flatten)]
    formula: DeclarationArgs,
    #[command(flatten)]
    usage: UsageArgs,
    #[command(flatten)]
    model: ModelArgs,
}

/// What the rest of the command line says about the user's programs.
pub(super) struct Setting<'a> {
    pub task: Task,
    pub boards: Vec<&'a Problem>,
    pub contest: Option<&'static Contest>,
    pub memory_bytes: Option<u64>,
}

impl ExternalArgs {
    pub fn has_programs(&self) -> bool {
        !self.external.is_empty() || !self.encoder.is_empty()
    }

    fn settings<'a>(
        &self,
        setting: &Setting<'_>,
        timeout: Duration,
        answers: &'a Answers,
    ) -> Result<Settings<'a>> {
        let limits = Limits::new(timeout, setting.memory_bytes, interrupt::defer());
        let (contest, formula) = (setting.contest, self.formula.declaration());
        let mut settings = self.usage.applied_to(Settings {
            contest,
            formula,
            ..Settings::new(limits, answers)
        })?;
        // A program is written for one set of rules, and those of the first board are taken to be meant.
        let rules = setting.boards.first().map_or(Rules::QUEENS, |board| board.rules());
        if rules.has_regions() && setting.task == Task::Count {
            settings.overrides.prints = vec![Prints::Count];
        }
        settings.with_rules(rules)
    }

    /// The encodings of `--encoder`, each already checked.
    pub fn encoders(
        &self,
        setting: &Setting<'_>,
        registry: &Registry,
    ) -> Result<Vec<Arc<dyn UserEncoder>>> {
        let (answers, mut encoders) = (Answers::default(), Vec::<Arc<dyn UserEncoder>>::new());
        for text in &self.encoder {
            let (name, command) = parse_external("--encoder", text, registry)?;
            if name.contains([':', '+', ',', ' ']) {
                return Err(Error::Input(format!(
                    "--encoder: the name {name:?} could not be typed as sat:NAME"
                )));
            } else if Encoding::parse(&name, &encoders).is_ok() {
                return Err(Error::Input(format!(
                    "--encoder: there is already an encoding named {name:?}"
                )));
            }
            let settings = self.settings(setting, DEFAULT_TIMEOUT, &answers)?;
            encoders.push(Arc::new(if CheckedEncoder::is_a_formula(command.as_ref()) {
                CheckedEncoder::from_file(&name, command.as_ref(), &setting.boards, &settings)?
            } else {
                let program = ProgramSolver::new(name, command, &settings, &self.usage.flags())?;
                program.into_encoder(&setting.boards, &settings)?
            }));
            interrupt::exit_at_once();
        }
        Ok(encoders)
    }

    /// The programs of `--external` and `--external-sat`, as solvers.
    pub fn solvers(
        &self,
        setting: &Setting<'_>,
        catalog: &Catalog<'_>,
    ) -> Result<Vec<Box<dyn Solver>>> {
        let registry = catalog.registry;
        let usage_flags = self.usage.flags();
        if let Some(flag) = usage_flags.first().or(self.formula.flags().first())
            && !self.has_programs()
        {
            return Err(Error::Input(format!("{flag} needs a program in --external")));
        }
        let mut solvers: Vec<Box<dyn Solver>> = Vec::new();
        let mut has_a_model = false;
        for text in &self.external {
            let (name, command) = parse_external("--external", text, registry)?;
            let answers = Answers::default();
            let settings = self.settings(setting, DISCOVERY_TIME, &answers)?;
            // An encoder is checked as by `verify`, and so with its time limit.
            let for_an_encoder = self.settings(setting, DEFAULT_TIMEOUT, &answers)?;
            if let Some(source) = model_in(command)? {
                has_a_model = true;
                solvers.extend(self.model_solvers(&name, &source, &settings, catalog)?);
            } else if CheckedEncoder::is_a_formula(command.as_ref()) {
                let encoder = CheckedEncoder::from_file(
                    &name,
                    command.as_ref(),
                    &setting.boards,
                    &for_an_encoder,
                )?;
                solvers.push(in_varisat(encoder));
            } else {
                let program = ProgramSolver::new(name.clone(), command, &settings, &usage_flags)?;
                solvers.push(if program.prints_a_formula() {
                    in_varisat(program.into_encoder(&setting.boards, &for_an_encoder)?)
                } else if self.incomplete.contains(&name) {
                    Box::new(program.incomplete())
                } else {
                    Box::new(program)
                });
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
            if setting.task != Task::First {
                return Err(Error::Input("--external-sat needs --task first: a SAT solver finds one model and does not count".into()));
            }
            let (name, command) = parse_external("--external-sat", text, registry)?;
            let command = CommandLine::parse(command)?;
            let encoding = Encoding::parse(&self.encoding, &catalog.encoders)?;
            solvers.push(Box::new(Engine::from_sat_command(name, command, encoding)));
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
        let encoders = self.encoder.iter().map(|text| ("--encoder", Some(text.clone())));
        let engines = self.external_sat.iter().map(|text| ("--external-sat", Some(text.clone())));
        let others = [
            ("--incomplete", comma_list(&self.incomplete)),
            ("--encoding", (!self.external_sat.is_empty()).then(|| self.encoding.to_lowercase())),
        ];
        let own = given_flags(programs.chain(encoders).chain(engines).chain(others));
        [own, self.formula.flags(), self.usage.flags(), self.model.flags()].concat()
    }
}

fn in_varisat(encoder: CheckedEncoder) -> Box<dyn Solver> {
    let name = encoder.name().to_string();
    Box::new(Sat::with_encoding(
        &name,
        Encoding { scheme: Scheme::User(Arc::new(encoder)), breaking: None },
    ))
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

/// Splits `NAME=COMMAND` into the name and the command. A source file, a model or a formula may be given without
/// `NAME=`, and is then named after the file.
fn parse_external<'a>(flag: &str, text: &'a str, registry: &Registry) -> Result<(String, &'a str)> {
    // The search starts after the first character, so that a name may begin with `=`.
    let equals = text.char_indices().skip(1).find(|(_, character)| *character == '=');
    let is_a_file = [source::is_source, ModelSource::is_a_model, CheckedEncoder::is_a_formula];
    let (name, command) = match equals {
        Some((place, _)) => (text[..place].trim(), &text[place + 1..]),
        None if is_a_file.iter().any(|is_of_its_kind| is_of_its_kind(text.as_ref())) => {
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
