//! The report as one page that needs no network.

use std::collections::BTreeSet;

use maud::{Markup, html};
use queenlab_core::sys::wording::{joined, printable};

use super::frame::frame;
use super::parts;
use crate::report::groups::Detail;
use crate::report::plots::charts;
use crate::report::plots::plot::Quantity;
use crate::report::summary::{Experiment, Series, all_cells};
use crate::report::{Report, highlights, overview, success, transition, units};

/// The page lists every board individually if there are at most this many pairs of a solver and a board.
const MAX_LISTED_CELLS: usize = 2000;
/// The most command lines that the section "Method" lists.
const MAX_COMMANDS: usize = 20;

pub(in crate::report) fn page(report: &Report) -> String {
    let finding = &report.finding;
    let experiments = &report.summary.experiments;
    let all = |values_in: fn(&Series) -> Vec<String>| {
        let values = report.summary.series().flat_map(values_in);
        let values: BTreeSet<_> = values.filter(|value| !value.is_empty()).collect();
        if values.is_empty() { "not recorded".into() } else { printable(&joined(values, "; ")) }
    };
    let cells = experiments.iter().flat_map(|experiment| all_cells(&experiment.boards));
    let limits: BTreeSet<_> =
        cells.filter_map(|cell| Some(cell.longest_limit_ns? as u64)).collect();
    let built = report.summary.series().filter(|series| !series.conditions.build.is_empty());
    let builds: BTreeSet<_> =
        built.map(|series| (&series.conditions.solver, &series.conditions.build)).collect();
    frame(
        "N-Queens solver comparison",
        &parts::ASSETS,
        &html! {
            section.verdict.failed[!finding.passed()].passed[finding.is_confirmed] {
                p { strong { (finding.conclusion) } }
                @if !finding.passed() { ul { @for fault in &finding.faults { li { (fault) } } } }
            }
            @for warning in report.warnings() { p.warning { "Warning: " (printable(&warning)) "." } }
            @for experiment in experiments { (section(report, experiment)) }
            h2 { "Machine" }
            dl {
                dt { "CPU" } dd { (all(|series| vec![series.conditions.cpu.clone()])) }
                dt { "Vector instructions" } dd { (all(|series| series.simd.iter().cloned().collect())) }
                dt { "Threads per solver" } dd { (all(|series| vec![series.conditions.threads.to_string()])) }
                dt { "Samples side by side" } dd { (all(|series| series.jobs.iter().map(usize::to_string).collect())) }
                dt { "queenlab" } dd { (all(|series| vec![series.conditions.version.clone()])) }
                @for (solver, build) in builds { dt { (printable(solver)) } dd { code { (printable(build)) } } }
            }
            h2 { "Method" }
            dl {
                @for command in report.summary.studies.commands().take(MAX_COMMANDS) { dt { "Command" } dd { code { (printable(command)) } } }
                @if !limits.is_empty() { dt { "Time limit" } dd { (joined(limits.iter().map(|&limit| units::time(limit as f64)), "; ")) } }
                @if report.summary.series().any(|series| series.conditions.memory_limit_bytes.is_some()) {
                    dt { "Memory limit" } dd { (all(|series| series.conditions.memory_limit_bytes.map(units::megabytes).into_iter().collect::<Vec<_>>())) }
                }
            }
            p {
                "Each round ran the solvers in a new seeded order. On the command line each sample has a process of its own. Built-in solvers were timed "
                "inside the process: a solve of under 50 ms was run once to warm up, and then repeated for at least 10 ms. Other programs "
                "were timed as whole processes."
            }
            p {
                "An answer is " em { "correct" } " if it matches a published count or passed the validator, and " em { "agreed" }
                " if independent solvers gave it. A solver with a wrong answer is never ranked. A time-out or giving up counts as slower than any answer. "
                "Outliers, more than 3.5 robust standard deviations and 10% from the median, are reported and never dropped."
            }
        },
    )
}

/// The part of the page about one experiment. The highlights, the main plots and the leading tables are
/// shown, and all other plots and tables start folded.
fn section(report: &Report, experiment: &Experiment) -> Markup {
    let standings = report.standings(experiment);
    let is_small = experiment.boards.len() * experiment.series.len() <= MAX_LISTED_CELLS;
    let mut others =
        report.tables(experiment, if is_small { Detail::EachBoard } else { report.detail });

    let mut leading = Vec::new();
    if !experiment.open_boards().is_empty() || experiment.boards.len() == 1 {
        leading.extend(overview::table(experiment, Detail::Brief));
    }
    leading.extend(transition::tables(experiment));
    leading.extend(standings.tables());
    if experiment.has_giving_up() {
        leading.extend(success::table(experiment));
    }
    leading.extend(report.changes(experiment).map(|changes| changes.table));
    others.retain(|table| !leading.contains(table));

    let (plots, work_plots): (Vec<_>, Vec<_>) = charts::for_standings(&standings, None)
        .into_iter()
        .partition(|plot| plot.quantity != Quantity::Number);
    html! {
        h2 { (experiment.title()) }
        ul.findings { @for highlight in highlights::find(&standings) { li { (printable(&highlight.to_string())) } } }
        div.lead {
            @if let Some(plot) = plots.first() { (parts::figure(plot)) }
            @if let Some(table) = leading.first() { (parts::table(table)) }
        }
        div.plots { @for plot in plots.iter().skip(1) { (parts::figure(plot)) } }
        @for table in leading.iter().skip(1) { (parts::table(table)) }
        @if !work_plots.is_empty() {
            details {
                summary { (experiment.title()) ": plots of the work" }
                div.plots { @for plot in &work_plots { (parts::figure(plot)) } }
            }
        }
        @for table in &others { (parts::folded_table(table)) }
    }
}
