//! A table that needs no package, and fits the page of an `article` or one of its two columns.
//!
//! LaTeX cannot break a `tabular` that is too wide or too long for the page. So a large table is split into
//! several, each of which repeats the header and the columns that name the rows.

use super::text::{breakable, caption, escaped, paragraph, width};
use crate::report::table::{Align, Table};

/// The widths of a page's text in one column and in two, and the space between two columns of a table. All
/// widths here are in ems of the table's small font.
const PAGE_WIDTH: f64 = 38.5;
const HALF_PAGE_WIDTH: f64 = 22.5;
const GAP: f64 = 1.0;
/// Lines that are shorter than this count as a column of two.
const NARROWEST_PAGE: &str = "325pt";
/// A cell wider than this share of the page is wrapped over several lines. A column of text may be narrowed
/// down to `NARROWEST_WORDS` to fit the page, and otherwise moves to the next part of the table.
const WIDEST_COLUMN: f64 = 0.415;
const NARROWEST_WORDS: f64 = 8.0;
/// The greatest share of the page for the columns that name the rows.
const WIDEST_NAMES: f64 = 0.467;
/// A heading wider than this is wrapped, instead of widening its column further.
const WIDEST_HEADING: f64 = 9.0;
const LINES_PER_PAGE: f64 = 40.0;

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: f64,
}

pub(in crate::report) fn table(table: &Table) -> String {
    let [wide, narrow] = [PAGE_WIDTH, HALF_PAGE_WIDTH].map(|width| parts(table, width));
    // Only LaTeX knows how wide its lines are, so it gets both ways to split the table.
    let latex = if wide == narrow {
        wide
    } else {
        format!("\\ifdim\\linewidth<{NARROWEST_PAGE}\n{narrow}\\else\n{wide}\\fi\n")
    };
    let notes: String = table.notes.iter().map(|note| paragraph(note)).collect();
    format!("{latex}{{\\footnotesize{notes}}}\n")
}

/// The parts of `table` for lines of `page_width`, the first with the caption.
fn parts(table: &Table, page_width: f64) -> String {
    let tabulars =
        side_by_side(table, page_width).into_iter().flat_map(|columns| tabulars(table, &columns));
    let mut latex = String::new();
    for (part, tabular) in tabulars.enumerate() {
        let heading =
            if part == 0 { caption("table", &table.title) + "\\smallskip" } else { String::new() };
        latex += &format!(
            "\\par\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}\\centering\n{heading}\\footnotesize\\setlength{{\\tabcolsep}}{{{}em}}\n{tabular}\\end{{minipage}}\\par\\smallskip\n",
            GAP / 2.0
        );
    }
    latex
}

/// The number of leading columns that name a row: the first, and also the second if it holds text (is
/// left-aligned).
fn naming_columns(table: &Table) -> usize {
    if table.columns[1].1 == Align::Left { 2 } else { 1 }
}

/// Splits the columns into parts that each fit the width of the page. Every part starts with the columns that
/// name the rows.
fn side_by_side(table: &Table, page_width: f64) -> Vec<Vec<Column>> {
    let column = |index: usize| {
        let heading = width(&table.columns[index].0).min(WIDEST_HEADING);
        let widest = table.rows.iter().map(|row| width(&row[index])).fold(heading, f64::max);
        Column { index, width: widest.min(WIDEST_COLUMN * page_width) }
    };
    let mut parts = Vec::new();
    let naming = naming_columns(table);
    let narrowed = |column: Column| Column {
        width: column.width.min(WIDEST_NAMES * page_width / naming as f64),
        ..column
    };
    let names: Vec<_> = (0..naming).map(column).map(narrowed).collect();
    let mut part = names.clone();
    for mut next in (naming..table.columns.len()).map(column) {
        let room = page_width - GAP - part.iter().map(|column| column.width + GAP).sum::<f64>();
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
    pages.into_iter().filter(|rows| !rows.is_empty()).map(tabular).collect()
}
