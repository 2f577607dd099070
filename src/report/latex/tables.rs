//! A table that needs no package, and fits the page of an `article`.
//!
//! LaTeX cannot break a `tabular` that is too wide or too long for the page. So a large table is split into
//! several, each of which repeats the header and the columns that name the rows.

use super::text::{breakable, caption, escaped, paragraph, width};
use crate::report::table::{Align, Table};

/// The width of the page's text, and the space between two columns. All widths here are in ems of the table's
/// small font.
const PAGE_WIDTH: f64 = 38.5;
const GAP: f64 = 1.0;
/// A cell wider than this is wrapped over several lines. A column of text may be narrowed down to
/// `NARROWEST_WORDS` to fit the page, and otherwise moves to the next part of the table.
const WIDEST_COLUMN: f64 = 16.0;
const NARROWEST_WORDS: f64 = 8.0;
/// The greatest total width of the columns that name the rows.
const WIDEST_NAMES: f64 = 18.0;
/// A heading wider than this is wrapped, instead of widening its column further.
const WIDEST_HEADING: f64 = 9.0;
const LINES_PER_PAGE: f64 = 40.0;

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: f64,
}

pub(in crate::report) fn table(table: &Table) -> String {
    let tabulars = side_by_side(table).into_iter().flat_map(|columns| tabulars(table, &columns));
    let mut latex = String::new();
    for (part, tabular) in tabulars.enumerate() {
        let heading =
            if part == 0 { caption("table", &table.title) + "\\smallskip" } else { String::new() };
        latex += &format!(
            "\\par\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}\\centering\n{heading}\\footnotesize\\setlength{{\\tabcolsep}}{{{}em}}\n{tabular}\\end{{minipage}}\\par\\smallskip\n",
            GAP / 2.0
        );
    }
    let notes: String = table.notes.iter().map(|note| paragraph(note)).collect();
    format!("{latex}{{\\footnotesize{notes}}}\n")
}

/// The number of leading columns that name a row: the first, and also the second if it holds text (is
/// left-aligned).
fn naming_columns(table: &Table) -> usize {
    if table.columns[1].1 == Align::Left { 2 } else { 1 }
}

/// Splits the columns into parts that each fit the width of the page. Every part starts with the columns that
/// name the rows.
fn side_by_side(table: &Table) -> Vec<Vec<Column>> {
    let column = |index: usize| {
        let heading = width(&table.columns[index].0).min(WIDEST_HEADING);
        let widest = table.rows.iter().map(|row| width(&row[index])).fold(heading, f64::max);
        Column { index, width: widest.min(WIDEST_COLUMN) }
    };
    let mut parts = Vec::new();
    let naming = naming_columns(table);
    let narrowed =
        |column: Column| Column { width: column.width.min(WIDEST_NAMES / naming as f64), ..column };
    let names: Vec<_> = (0..naming).map(column).map(narrowed).collect();
    let mut part = names.clone();
    for mut next in (naming..table.columns.len()).map(column) {
        let room = PAGE_WIDTH - GAP - part.iter().map(|column| column.width + GAP).sum::<f64>();
        if table.columns[next.index].1 == Align::Left && room >= NARROWEST_WORDS {
            next.width = next.width.min(room);
        }
        if next.width > room {
            parts.push(std::mem::replace(&mut part, names.clone()));
        }
        part.push(next);
    }
    parts.push(part);
    parts
}

/// The `tabular` environments that show `columns` of `table`, one for each page of rows.
fn tabulars(table: &Table, columns: &[Column]) -> Vec<String> {
    let is_left = |column: &Column| table.columns[column.index].1 == Align::Left;
    let line = |cells: &[String]| {
        let cell = |column: &Column| match &cells[column.index] {
            text if width(text) <= column.width => escaped(text),
            text => {
                let ragged = if is_left(column) { "raggedright" } else { "raggedleft" };
                format!(
                    "\\parbox[t]{{{:.1}em}}{{\\{ragged} {}\\strut}}",
                    column.width,
                    breakable(text, column.width)
                )
            }
        };
        columns.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    // Estimate the height of a row in lines. Wrapped text gets 30% extra, since lines that break at spaces
    // are not full.
    let height = |cells: &[String]| {
        let fills = columns.iter().map(|column| width(&cells[column.index]) / column.width);
        fills.map(|fill| if fill > 1.0 { (1.3 * fill).ceil() } else { 1.0 }).fold(1.0, f64::max)
    };

    let mut pages = vec![String::new()];
    let mut lines = 0.0;
    let figures = &columns[naming_columns(table)..];
    let has_figures =
        |row: &&Vec<String>| figures.iter().any(|column| !row[column.index].is_empty());
    for row in table.rows.iter().filter(has_figures) {
        lines += height(row);
        match pages.last_mut() {
            Some(page) if lines <= LINES_PER_PAGE => *page += &line(row),
            _ => {
                pages.push(line(row));
                lines = height(row);
            }
        }
    }
    let alignments: String =
        columns.iter().map(|column| if is_left(column) { 'l' } else { 'r' }).collect();
    let header = line(&table.headings());
    let tabular = |rows| {
        format!(
            "\\begin{{tabular}}{{{alignments}}}\n\\hline\n{header}\\hline\n{rows}\\hline\n\\end{{tabular}}\n"
        )
    };
    pages.into_iter().map(tabular).collect()
}
