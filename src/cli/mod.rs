//! The command line: one file per command, which parses, calls the library and prints.

mod board_files;
mod check;
mod cnf;
mod colored_board;
mod compare;
mod completions;
mod count;
mod explanation;
mod export;
mod external_args;
mod family_args;
mod first;
mod formula_args;
mod generate;
mod grade;
mod help;
mod interrupt;
mod judge;
mod list;
mod marks;
mod merge;
mod model_args;
mod options;
mod page_args;
mod problem_args;
mod program_args;
mod proof_args;
mod report;
mod solvers;
mod square_arg;
mod study;
mod terminal;
mod trace;
mod usage_args;
mod verify;
mod verify_solvers;
mod watchdog;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::sys::machine;
use queenlab_core::sys::simd::SimdPath;
use queenlab_judge::engines::Catalog;
use queenlab_judge::grade::meter;

use crate::compare::worker;

/// The exit code after a time-out, a limit or a failed write.
const NO_ANSWER: u8 = 3;

/// The outcome of a command that ran to its end without an error. It decides the exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Done {
    Answered,
    /// A check failed, and the command has already printed what is wrong.
    CheckFailed,
}

/// Cross-check, time and compare N-Queens solvers
#[derive(Parser)]
#[command(
    name = "queenlab",
    version,
    max_term_width = 100,
    after_help = "Examples:\n  queenlab compare\n  queenlab count 16\n  queenlab first 8 --queen 3,3"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Make the outside engines that this TOML file describes available as solvers; may be repeated
    #[arg(long, value_name = "FILE", global = true, help_heading = "Engines")]
    engines: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Compare(Box<compare::Args>),
    Count(count::Args),
    First(first::Args),
    List(list::Args),
    Check(check::Args),
    Verify(verify::Args),
    Grade(grade::Args),
    Marks(marks::Args),
    Judge(judge::Args),
    Cnf(cnf::Args),
    Export(export::Args),
    Generate(generate::Args),
    Trace(trace::Args),
    Report(report::Args),
    Merge(merge::Args),
    Solvers(solvers::Args),
    Completions(completions::Args),
}

/// Runs the `queenlab` command line with the solvers of `registry`, and returns its exit code.
///
/// `args` starts with the program's name, like [`std::env::args_os`].
///
/// Call this from `main`, before anything slow or with side effects. `compare` times each solver in
/// a new copy of the running program, and that copy must get here with the same registry. It also
/// takes over Ctrl-C for the process, and `compare --study` changes the current folder.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let registry = queenlab::Registry::standard();
///     queenlab::run_cli(&registry, ["queenlab", "compare", "--sizes", "4..10"])
/// }
/// ```
pub fn run_cli(
    registry: &Registry,
    args: impl IntoIterator<Item = impl Into<OsString>>,
) -> ExitCode {
    let first_argument = std::env::args_os().nth(1).unwrap_or_default();
    let outcome = if first_argument == worker::ARGUMENT {
        worker::serve(registry).map(|()| Done::Answered)
    } else if first_argument == meter::ARGUMENT {
        meter::serve().map(|()| Done::Answered)
    } else {
        let command = command_line(registry);
        let words = study::expand(&command, args.into_iter().map(Into::into).collect());
        match words.map(|words| Cli::from_arg_matches(&command.try_get_matches_from(words)?)) {
            Ok(Ok(cli)) => run(registry, cli),
            Ok(Err(error)) => return terminal::report_usage(&error),
            Err(error) => Err(error),
        }
    };
    ExitCode::from(match outcome {
        Ok(Done::Answered) => 0,
        Ok(Done::CheckFailed) => 1,
        // The program that reads our output has closed the pipe, as in `queenlab list 14 | head`. That is not
        // a failure.
        Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            terminal::print_labelled("error", &error);
            match error {
                Error::Check(_)
                | Error::Crashed(_)
                | Error::Unreadable(_)
                | Error::InvalidPlacement(_) => 1,
                Error::Input(_) | Error::Unsupported(_) => 2,
                Error::Cancelled => interrupt::EXIT_CODE,
                // What is left is a limit, a time-out or a refusal by the operating system.
                _ => NO_ANSWER,
            }
        }
    })
}

fn command_line(registry: &Registry) -> clap::Command {
    help::completed(Cli::command(), registry)
}

fn run(registry: &Registry, cli: Cli) -> Result<Done> {
    interrupt::exit_at_once();
    // The settings for vector instructions and memory are checked first, so that a bad one is reported now
    // and not as a refusal by some solver later.
    SimdPath::selected()?;
    machine::memory_budget()?;
    let catalog = &Catalog::new(registry, cli.engines)?;
    match cli.command {
        Command::Compare(args) => compare::run(&args, catalog),
        Command::Count(args) => count::run(&args, catalog),
        Command::First(args) => first::run(&args, catalog),
        Command::List(args) => list::run(&args, catalog),
        Command::Export(args) => export::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Verify(args) => verify::run(&args, catalog),
        Command::Grade(args) => grade::run(&args),
        Command::Marks(args) => marks::run(&args),
        Command::Judge(args) => judge::run(&args),
        Command::Cnf(args) => cnf::run(&args),
        Command::Trace(args) => trace::run(&args, registry),
        Command::Report(args) => report::run(&args, registry),
        Command::Merge(args) => merge::run(&args),
        Command::Completions(args) => completions::run(&args, command_line(registry)),
        Command::Solvers(_) => solvers::run(catalog),
    }
}
