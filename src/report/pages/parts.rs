//! A table and a plot as parts of a page, with the buttons that save them.

use maud::{Markup, html};
use queenlab_core::sys::wording::printable;

use super::frame::Assets;
use crate::report::latex;
use crate::report::plots::plot::Plot;
use crate::report::plots::svg::{self, Screen};
use crate::report::table::{Align, Table};

/// The style sheet and the script that a page with these tables and plots must include.
pub(super) const ASSETS: Assets = Assets {
    style: include_str!("assets/report.css"),
    scripts: &[include_str!("assets/report.js")],
};

/// A table with more rows than this starts folded.
const UNFOLDED_ROWS: usize = 45;
/// A table with a column for each solver is transposed if it has more columns than this, and more columns
/// than rows.
const MANY_COLUMNS: usize = 14;

pub(super) fn table(table: &Table) -> Markup {
    foldable_table(table.rows.len() <= UNFOLDED_ROWS, table)
}

pub(super) fn folded_table(table: &Table) -> Markup {
    foldable_table(false, table)
}

fn foldable_table(is_open: bool, table: &Table) -> Markup {
    let is_wide =
        table.has_solver_columns && table.columns.len() > MANY_COLUMNS.max(table.rows.len());
    let shown = &if is_wide { table.transposed() } else { table.clone() };
    let is_number = |column: usize| shown.columns[column].1 == Align::Right;
    html! {
        details open[is_open] data-title=(printable(&shown.title)) {
            summary { (printable(&shown.title)) }
            p.note.sideways hidden { "Scroll sideways for more columns →" }
            div.scrolls tabindex="0" {
                table style={ "--characters:" (printed_width(shown)) } {
                    thead { tr { @for (column, (name, _)) in shown.columns.iter().enumerate() { th.number[is_number(column)] scope="col" { (printable(name)) } } } }
                    tbody {
                        @for (row, cells) in shown.rows.iter().enumerate() {
                            tr {
                                th.number[is_number(0)] scope="row" { span { (printable(&cells[0])) } }
                                @for (column, cell) in cells.iter().enumerate().skip(1) {
                                    td.number[is_number(column)].best[shown.best.contains(&(row, column))] { (printable(cell)) }
                                }
                            }
                        }
                    }
                }
            }
            @if !shown.best.is_empty() { p.note { "The fastest is in bold." } }
            @for note in &shown.notes { p.note { (printable(note)) } }
            p.save {
                "Save as"
                button data-save="csv" data-text=(shown.to_csv()) { "CSV" }
                button data-save="tex" data-text=(latex::text::with_definitions(latex::tables::table(shown))) { "LaTeX" }
            }
        }
    }
}

/// About how many characters wide `table` is on paper, where text wraps and numbers do not.
fn printed_width(table: &Table) -> usize {
    /// The widths to which a heading and a text may be wrapped.
    const HEADING: usize = 9;
    const TEXT: usize = 20;
    let width = |(column, (heading, align)): (usize, &(String, Align))| {
        let longest = table.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let longest = if *align == Align::Left { longest.min(TEXT) } else { longest };
        longest.max(heading.chars().count().min(HEADING)) + 1
    };
    table.columns.iter().enumerate().map(width).sum()
}

pub(super) fn figure(plot: &Plot) -> Markup {
    html! {
        figure data-title=(printable(&plot.title)) {
            figcaption { (printable(&plot.title)) }
            (svg::in_page(plot, Screen::Wide))
            (svg::in_page(plot, Screen::Narrow))
            div.legend {
                @for number in plot.legend_order() {
                    @let curve = &plot.curves[number];
                    button data-toggles=(number) aria-pressed="true" disabled[curve.wrong] title="Hide or show this curve" {
                        svg viewBox="-17 -8 34 16" aria-hidden="true" { (svg::sample(plot, number)) }
                        (curve.legend())
                    }
                }
            }
            @for note in plot.notes() { p.note { (note) } }
            p.save { "Save as" button data-save="svg" { "SVG" } button data-save="png" { "PNG" }
                button data-save="pgf.tex" data-text=(latex::plots::file(std::slice::from_ref(plot))) { "pgfplots" }
            }
            template { (svg::picture(std::slice::from_ref(plot))) }
        }
    }
}
