//! The report as one page that needs no network.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::frame::frame;
use super::parts;
use crate::report::content::Content;
use crate::report::groups::Detail;
use crate::report::plots::charts;
use crate::report::summary::{Experiment, Series};
use crate::report::table::Table;
use crate::report::{highlights, overview, standings, transition};
use crate::sys::wording::{joined, printable};

/// Up to so many pairs of a solver and a board, the page has a line for each.
const MAX_LISTED_CELLS: usize = 2000;

pub(in crate::report) fn page(content: &Content) -> String {
    let finding = &content.finding;
    let experiments = &content.summary.experiments;
    let all = |of: fn(&Series) -> Vec<String>| {
        let values = content.summary.series().flat_map(of);
        let values: BTreeSet<_> = values.filter(|value| !value.is_empty()).collect();
        if values.is_empty() { "not recorded".into() } else { printable(&joined(values, "; ")) }
    };
    frame(
        "N-Queens solver comparison",
        &parts::ASSETS,
        &html! {
            section.verdict.failed[!finding.passed()].passed[finding.is_confirmed] {
                p { strong { (finding.conclusion) } }
                @if !finding.passed() { ul { @for fault in &finding.faults { li { (fault) } } } }
            }
            @for warning in content.warnings() { p.warning { "Warning: " (printable(&warning)) "." } }
            @for experiment in experiments { (section(content, experiment)) }
            h2 { "Machine" }
            dl {
                dt { "CPU" } dd { (all(|series| vec![series.conditions.cpu.clone()])) }
                dt { "Vector instructions" } dd { (all(|series| series.simd.iter().cloned().collect())) }
                dt { "Threads per solver" } dd { (all(|series| vec![series.conditions.threads.to_string()])) }
                dt { "queenlab" } dd { (all(|series| vec![series.conditions.version.clone()])) }
            }
            h2 { "Method" }
            p {
                "Each sample ran in a process of its own, and each round ran the solvers in a new seeded order. Built-in solvers were timed "
                "inside that process: a solve of under 50 ms was run once to warm up, and then repeated for at least 10 ms. Other programs "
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

/// The findings, the main plot with its table, and then all else.
fn section(content: &Content, experiment: &Experiment) -> Markup {
    let is_small = experiment.boards.len() * experiment.series.len() <= MAX_LISTED_CELLS;
    let mut tables =
        content.tables(experiment, if is_small { Detail::EachBoard } else { content.detail });
    let main = main_table(experiment);
    tables.retain(|table| {
        main.as_ref().is_none_or(|main| main.title != table.title || main.rows != table.rows)
    });
    let plots = charts::of(experiment, None);
    html! {
        h2 { (experiment.title()) }
        ul.findings { @for sentence in highlights::of(experiment) { li { (printable(&sentence)) } } }
        div.lead {
            @if let Some(plot) = plots.first() { (parts::figure(plot)) }
            @if let Some(table) = &main { (parts::table(table)) }
        }
        div.plots { @for plot in plots.iter().skip(1) { (parts::figure(plot)) } }
        @for table in &tables { (parts::table(table)) }
    }
}

/// The table that has the figures of the first plot.
fn main_table(experiment: &Experiment) -> Option<Table> {
    let overview = || overview::table(experiment, Detail::Brief);
    if experiment.open_boards().is_empty() {
        transition::tables(experiment)
            .into_iter()
            .next()
            .or_else(|| standings::table(experiment))
            .or_else(overview)
    } else {
        overview()
    }
}
