//! `queenlab solvers`

use super::{Done, terminal};
use crate::board::Problem;
use crate::contract::{Task, require_able};
use crate::error::Result;
use crate::solvers::Registry;

/// List the solvers and what each can do
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queenlab solvers")]
pub(super) struct Args {}

pub(super) fn run(registry: &Registry) -> Result<Done> {
    let width =
        registry.main_solvers().map(|solver| solver.name().chars().count()).max().unwrap_or(0);
    for solver in registry.main_solvers() {
        // A solver may refuse a task in `supports` alone.
        let tasks = Task::ALL
            .into_iter()
            .filter(|&task| require_able(solver, &Problem::open(4), task).is_ok());
        let tasks: Vec<_> = tasks.map(|task| task.to_string()).collect();
        terminal::print(format_args!(
            "{:width$}  {:16}  {}\n",
            solver.name(),
            tasks.join(" "),
            solver.description()
        ))?;
        let variants: Vec<_> = registry
            .iter()
            .filter_map(|other| other.name().strip_prefix(solver.name())?.strip_prefix(':'))
            .collect();
        if !variants.is_empty() {
            terminal::print(format_args!(
                "{:width$}  {:16}  Variants, as {}:NAME: {}\n",
                "",
                "",
                solver.name(),
                variants.join(", ")
            ))?;
        }
    }
    Ok(Done::Answered)
}
