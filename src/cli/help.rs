//! The parts of `--help` that are built at run time: the names of the solvers, and the list of commands,
//! grouped by purpose.

use std::fmt::Write;

use queenlab_core::contract::Task;
use queenlab_core::solvers::Registry;

/// The headings in the top-level help, with the commands under each. Every command is in exactly one group.
const GROUPS: [(&str, &[&str]); 4] = [
    (
        "To solve a board, or check your own work",
        &["count", "first", "list", "verify", "check", "judge"],
    ),
    ("To teach a course", &["trace", "grade", "marks", "generate"]),
    ("To measure and publish", &["compare", "report", "solvers", "export", "cnf", "merge"]),
    ("Other commands", &["completions", "help"]),
];
const NAME_WIDTH: usize = 11;
/// Every command accepts `--engines`, but only these can use an engine, so only they show the flag.
const WITH_ENGINES: [&str; 6] = ["compare", "count", "first", "list", "verify", "solvers"];
/// The flags that `compare -h` shows, so that it fits one screen. `--help` has them all.
const MAIN_FLAGS_OF_COMPARE: [(&str, &str); 11] = [
    ("study", "Take the flags from a TOML file"),
    ("sizes", "The sizes of the boards: 8, 4..12 or 4,6,8..10"),
    ("board", "Use the boards in these files"),
    ("rules", "Other rules, such as toroidal"),
    ("solvers", "The solvers, which `queenlab solvers` lists"),
    ("task", "What to time"),
    ("repeat", "The number of rounds"),
    ("timeout", "The time limit of one solve"),
    ("csv", "Where to save the samples"),
    ("html", "Also write a page with plots and tables"),
    ("external", "Add your own program, encoder or model"),
];

/// `command`, with the solvers of `registry` named in its help and its subcommands in groups.
pub(super) fn completed(command: clap::Command, registry: &Registry) -> clap::Command {
    let engines = command.get_arguments().find(|arg| arg.get_id() == "engines").cloned();
    let traceable = registry.names_with(|abilities| abilities.can_trace()).join(", ");
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}Options:\n{{options}}{{after-help}}",
        groups(&command)
    );
    command.help_template(template).mut_subcommands(|mut command| {
        if let Some(examples) = command.get_after_help().map(ToString::to_string) {
            command = command.after_help(keep_placeholder(&examples));
        }
        if !WITH_ENGINES.contains(&command.get_name()) {
            command = command.args(engines.clone().map(|flag| flag.hide(true)));
        }
        if command.get_name() == "compare" {
            command = command.args(engines.clone());
        }
        let task = Task::named(command.get_name());
        let able = registry.names_with(|abilities| task.is_none_or(|task| abilities.does(task)));
        let able = able.join(", ");
        let is_compare = command.get_name() == "compare";
        command.mut_args(|arg| {
            let Some(help) = arg.get_help() else { return arg };
            let help = match arg.get_id().as_str() {
                "solver" | "solvers" => {
                    format!("{help} [solvers: {able}, or an engine that `queenlab solvers` lists]")
                }
                "traced" => format!("{help} [solvers: {traceable}]"),
                _ => help.to_string(),
            };
            let help = keep_placeholder(&help);
            match MAIN_FLAGS_OF_COMPARE.iter().find(|(name, _)| arg.get_id() == name) {
                _ if !is_compare => arg.help(help),
                Some((_, short)) => arg.help(short).long_help(help).help_heading(None),
                None => arg.help(help).hide_short_help(true),
            }
        })
    })
}

fn groups(command: &clap::Command) -> String {
    let mut text = String::new();
    for (job, names) in GROUPS {
        let _ = writeln!(text, "{job}:");
        for name in names {
            // clap adds the `help` command only later, so its description cannot be looked up here.
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.map_or("Print the help of a command".into(), ToString::to_string);
            let _ = writeln!(text, "  {name:NAME_WIDTH$}  {about}");
        }
        text.push('\n');
    }
    text
}

/// Keeps `{n}` in a help text, which clap would print as a line break. An invisible ANSI style reset after
/// the brace stops clap from recognizing it.
fn keep_placeholder(help: &str) -> String {
    help.replace("{n}", "{\x1b[0mn}")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_one_group() {
        let mut command = crate::cli::Cli::command();
        command.build();
        let mut all: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut grouped = super::GROUPS.map(|(_, names)| names).concat();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, all);
    }
}
