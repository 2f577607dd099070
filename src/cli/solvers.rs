//! `queenlab solvers`

use queenlab_core::board::Problem;
use queenlab_core::contract::{Solver, Task, require_able};
use queenlab_core::error::Result;
use queenlab_core::sys::wording::{joined, printable};
use queenlab_judge::engines::Catalog;

use super::{Done, terminal};

/// List the solvers and engines, what each can do, and what to install
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queenlab solvers")]
pub(super) struct Args {}

/// The width of "count first list".
const TASKS_WIDTH: usize = 16;

pub(super) fn run(catalog: &Catalog<'_>) -> Result<Done> {
    let registry = catalog.registry;
    let engines: Vec<_> =
        catalog.engines()?.rows().iter().filter(|row| registry.get(&row.name).is_err()).collect();
    let engine_names = engines.iter().map(|row| row.name.as_str());
    let names = registry.main_solvers().map(Solver::name).chain(engine_names);
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let line = |name: &str, tasks: &str, text: &str| {
        terminal::print(format_args!("{name:width$}  {tasks:TASKS_WIDTH$}  {}\n", printable(text)))
    };

    for solver in registry.main_solvers() {
        let name = solver.name();
        line(name, &tasks_of(solver), solver.description())?;
        let variants: Vec<_> = registry
            .iter()
            .filter_map(|other| other.name().strip_prefix(name)?.strip_prefix(':'))
            .collect();
        if !variants.is_empty() {
            line("", "", &format!("Variants, as {name}:NAME: {}", variants.join(", ")))?;
        }
    }

    terminal::print(
        "\nOutside engines; `--solvers installed` stands for those that were found:\n",
    )?;
    for row in engines {
        let encodings = match catalog.engines()?.real_row(row) {
            real if real.takes_encodings() => "; also with :ENCODING",
            real if real.takes_models() => "; also with :binary, :dual or :boolean",
            _ => "",
        };
        let (name, description) = (&row.name, &row.description);
        if let Ok(engine) = catalog.get(name) {
            let version = engine.engine_version();
            let state =
                if version.is_empty() { "installed".into() } else { format!("version {version}") };
            line(name, &tasks_of(engine), &format!("{description} ({state}){encodings}"))?;
        } else {
            let advice = catalog.engines()?.advice_for(row);
            line(name, "not installed", &format!("{description}. To get it: {advice}"))?;
        }
    }
    Ok(Done::Answered)
}

fn tasks_of(solver: &dyn Solver) -> String {
    // A solver may declare a task in its abilities and still refuse it in `supports`, so both are asked, for
    // a small board.
    let is_able = |&task: &Task| require_able(solver, &Problem::open(4), task).is_ok();
    joined(Task::ALL.into_iter().filter(is_able), " ")
}
