//! `queenlab verify` for solvers instead of a user's N-Queens program: the built-in solvers, outside engines,
//! and a SAT solver or model counter that is given as a command.

use std::fs;
use std::path::Path;

use queenlab_core::cnf::Encoding;
use queenlab_core::contract::{Context, Solver, Task};
use queenlab_core::error::Result;
use queenlab_core::sys::files::numbered;
use queenlab_core::sys::wording::counted;
use queenlab_judge::engines::{Catalog, Engine};
use queenlab_judge::process::{CommandLine, Shell};
use queenlab_judge::verify::solvers::{self, Counterexample, Plan};

use super::program_args::ProgramArgs;
use super::usage_args::given_flags;
use super::{Done, interrupt, terminal};

/// Checks the solvers with these `names`, or all that are registered.
pub(super) fn check_named(
    names: &[String],
    args: &ProgramArgs,
    catalog: &Catalog<'_>,
) -> Result<Done> {
    let chosen: Vec<_> = match names {
        [] => {
            let is_plain = args.rules.unwrap_or_default().is_plain();
            catalog
                .registry
                .iter()
                .filter(|it| is_plain || it.abilities().takes_any_rules())
                .collect()
        }
        names => catalog.get_all(names, |_| true)?,
    };
    let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
    let files = catalog.engine_files.iter().map(|path| path.display().to_string());
    let engine_flags = given_flags(files.map(|file| ("--engines", Some(file))));
    check_each(&chosen, args, |counterexample, _| {
        [vec![program.clone()], counterexample.replay(), engine_flags.clone()].concat()
    })
}

/// Checks the SAT solver or model counter that `command` runs. A SAT solver gets every encoding.
pub(super) fn check_command(command: CommandLine, args: &ProgramArgs) -> Result<Done> {
    let context = Context::new().with_timeout(args.timeout.unwrap_or(solvers::DEFAULT_TIMEOUT));
    let engine = Engine::from_dimacs_command(command.clone(), &context)?;
    let engines = if engine.abilities().does(Task::Count) {
        terminal::print("Understood: it is a model counter.\n")?;
        vec![engine]
    } else {
        terminal::print("Understood: it is a SAT solver.\n")?;
        let with = |encoding: Encoding| {
            let name = format!("{}:{encoding}", engine.name());
            Engine::from_sat_command(name, command.clone(), encoding)
        };
        Encoding::all().map(with).collect()
    };
    let engines: Vec<_> = engines.iter().map(|engine| engine as &dyn Solver).collect();
    check_each(&engines, args, |_, saved| {
        let saved = saved.unwrap_or("FORMULA");
        let with_input = command.filled_in("{cnf}", saved).filled_in("{model}", saved);
        with_input.filled_in("{output}", "answer.txt").words().into()
    })
}

/// Checks each of the `chosen` solvers and prints the results. `replay` builds the command that reproduces a
/// failure, from the counterexample and the path of the saved formula or model, if one was saved.
fn check_each(
    chosen: &[&dyn Solver],
    args: &ProgramArgs,
    replay: impl Fn(&Counterexample, Option<&str>) -> Vec<String>,
) -> Result<Done> {
    let sizes = args.sorted_sizes()?;
    let runs_programs = chosen.iter().any(|solver| solver.abilities().runs_a_program());
    let plan = Plan {
        seed: args.seed,
        rules: args.rules.unwrap_or_default(),
        sizes: sizes.as_deref(),
        timeout: args.timeout,
        cancel: runs_programs.then(interrupt::defer_briefly),
    };
    let width = chosen.iter().map(|solver| solver.name().chars().count()).max().unwrap_or(0);
    let mut failed = Vec::new();
    for &solver in chosen {
        let name = solver.name();
        match solvers::verify(solver, &plan)? {
            Ok(coverage) => terminal::print(format_args!("{name:width$}  {coverage}\n"))?,
            Err(counterexample) => {
                failed.push(name);
                terminal::print(&counterexample)?;
                let saved = save_model(solver, &counterexample)?;
                if let Some(path) = &saved {
                    terminal::print(format_args!("What it got is saved in {path}.\n"))?;
                }
                let replay = Shell::NATIVE.join(&replay(&counterexample, saved.as_deref()));
                terminal::print(format_args!("To replay it:\n    {replay}\n"))?;
            }
        }
    }
    if failed.is_empty() {
        let (solvers, seed) = (counted(chosen.len(), "solver"), args.seed);
        let verdict = format!("OK: {solvers} right on every board tried (seed {seed}).\n");
        terminal::print_result(verdict, Done::Answered)
    } else {
        terminal::print_result(format_args!("FAILED: {}.\n", failed.join(", ")), Done::CheckFailed)
    }
}

/// If `solver` hands a formula or a model to another program, saves the one for `counterexample` and returns
/// its path.
fn save_model(solver: &dyn Solver, counterexample: &Counterexample) -> Result<Option<String>> {
    let Some(program) = solver.abilities().external() else { return Ok(None) };
    let Some((text, ending)) = program.export(&counterexample.problem, counterexample.task)? else {
        return Ok(None);
    };
    let stem = if ending == ".cnf" { "failing-formula" } else { "failing-model" };
    Ok(save(&format!("{stem}{ending}"), &text))
}

/// Saves a failing `input` in the file `name`, with a number added if that name is taken, and returns the
/// path. A file with other content is never overwritten, but one with the same input is reused.
pub(super) fn save(name: &str, input: &[u8]) -> Option<String> {
    let path = numbered(Path::new(name), |path| fs::read(path).is_ok_and(|saved| saved == input));
    if let Err(cause) = fs::write(&path, input) {
        terminal::note(format!("cannot save the input in {}: {cause}", path.display()));
        return None;
    }
    Some(path.display().to_string())
}
