//! The report as one page that needs no network.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::frame::frame;
use crate::report::content::Content;
use crate::report::plots::{charts, svg};
use crate::report::summary::Series;
use crate::report::table::{Align, Table};
use crate::sys::wording::joined;

/// A longer table starts folded.
const UNFOLDED_ROWS: usize = 45;

pub(in crate::report) fn page(content: &Content) -> String {
    let finding = &content.finding;
    let experiments = &content.summary.experiments;
    let all = |of: fn(&Series) -> Vec<String>| {
        let values = content.summary.series().flat_map(of);
        let values: BTreeSet<_> = values.filter(|value| !value.is_empty()).collect();
        if values.is_empty() { "not recorded".into() } else { joined(values, "; ") }
    };
    frame(
        "N-Queens solver comparison",
        &html! {
            section.verdict.failed[!finding.passed()] {
                p { strong { (finding.conclusion) } }
                @if !finding.passed() { ul { @for fault in &finding.faults { li { (fault) } } } }
            }
            @for warning in content.warnings() { p.warning { "Warning: " (warning) "." } }
            h2 { "Plots" }
            @for chart in experiments.iter().flat_map(|experiment| charts::of(experiment, None)) {
                figure.scrolls tabindex="0" { (svg::picture(&[chart])) }
            }
            h2 { "Tables" }
            @for next in content.tables() { (table(&next)) }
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
                " if independent solvers gave it. A solver with a wrong answer is never ranked. A time-out counts as slower than any answer. "
                "Outliers, more than 3.5 robust standard deviations and 10% from the median, are reported and never dropped."
            }
        },
    )
}

fn table(table: &Table) -> Markup {
    let is_number = |index: usize| table.columns[index].1 == Align::Right;
    html! {
        details open[table.rows.len() <= UNFOLDED_ROWS] {
            summary { (table.title) }
            div.scrolls tabindex="0" {
                table {
                    thead { tr { @for (index, (name, _)) in table.columns.iter().enumerate() { th.number[is_number(index)] scope="col" { (name) } } } }
                    tbody { @for row in &table.rows { tr { @for (index, cell) in row.iter().enumerate() { td.number[is_number(index)] { (cell) } } } } }
                }
            }
            @for note in &table.notes { p.note { (note) } }
        }
    }
}
