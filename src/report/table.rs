//! A table of text, and the forms that it can be written in.

use comfy_table::{CellAlignment, presets};
use queenlab_core::formats::cells::escape_formula;
use queenlab_core::formats::records::to_csv;
use queenlab_core::sys::wording::{joined, printable};

use super::summary::Series;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Table {
    pub title: String,
    pub columns: Vec<(String, Align)>,
    pub rows: Vec<Vec<String>>,
    /// The notes that are printed below the table, to explain its cells.
    pub notes: Vec<String>,
    /// The row and column of each cell that a page marks as the best.
    pub best: Vec<(usize, usize)>,
    /// Whether each solver has a column. If so, the HTML page may transpose the table when there are many
    /// solvers.
    pub has_solver_columns: bool,
}

impl Table {
    pub fn new(
        title: String,
        columns: &[(&str, Align)],
        rows: Vec<Vec<String>>,
        note: &str,
    ) -> Self {
        Self {
            title,
            columns: columns.iter().map(|&(name, align)| (name.into(), align)).collect(),
            rows,
            notes: vec![note.into()],
            ..Self::default()
        }
    }

    /// A table without rows yet, with `first_column` for the boards and then a column for each of `solvers`.
    pub fn with_solver_columns<'a>(
        title: String,
        first_column: (&str, Align),
        solvers: impl Iterator<Item = &'a Series>,
    ) -> Self {
        let mut columns = vec![(first_column.0.into(), first_column.1)];
        columns.extend(solvers.map(|series| (series.label.clone(), Align::Right)));
        Self { title, columns, has_solver_columns: true, ..Self::default() }
    }

    /// The table, or `None` if it has no rows.
    pub fn unless_empty(self) -> Option<Self> {
        if self.rows.is_empty() { None } else { Some(self) }
    }

    pub fn headings(&self) -> Vec<String> {
        self.columns.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Marks the cell with the smallest of `values` as the best, unless there is only one value. The values
    /// belong to the cells of `row` from `first_column` on.
    pub fn mark_least(
        &mut self,
        row: usize,
        first_column: usize,
        values: impl Iterator<Item = Option<f64>>,
    ) {
        let values: Vec<_> = values.collect();
        let known =
            (first_column..).zip(&values).filter_map(|(column, value)| Some((column, (*value)?)));
        if let Some((column, _)) = known.min_by(|a, b| a.1.total_cmp(&b.1))
            && values.len() > 1
        {
            self.best.push((row, column));
        }
    }

    /// The transposed table, with the rows as columns.
    pub fn transposed(&self) -> Self {
        let mut columns = vec![(self.columns[0].0.clone(), Align::Left)];
        columns.extend(self.rows.iter().map(|row| (row[0].clone(), Align::Right)));
        let row = |column: usize| {
            let cells = self.rows.iter().map(|row| row[column].clone());
            std::iter::once(self.columns[column].0.clone()).chain(cells).collect()
        };
        Self {
            columns,
            rows: (1..self.columns.len()).map(row).collect(),
            best: self.best.iter().map(|&(row, column)| (column - 1, row + 1)).collect(),
            ..self.clone()
        }
    }

    pub fn to_csv(&self) -> String {
        let defused =
            |row: &Vec<String>| row.iter().map(|cell| escape_formula(cell)).collect::<Vec<_>>();
        to_csv(std::iter::once(&self.headings()).chain(&self.rows).map(defused))
    }

    pub fn to_markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            format!("| {} |\n", joined(cells.iter().map(|cell| markdown_text(cell)), " | "))
        };
        let rule = |(_, align): &(_, Align)| if *align == Align::Left { ":--|" } else { "--:|" };
        let rules: String = self.columns.iter().map(rule).collect();
        let rows: String = self.rows.iter().map(line).collect();
        let notes: String =
            self.notes.iter().map(|note| format!("\n{}\n", markdown_text(note))).collect();
        let (title, header) = (markdown_text(&self.title), line(&self.headings()));
        format!("### {title}\n\n{header}|{rules}\n{rows}{notes}")
    }

    pub fn to_terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(self.columns.iter().map(|(name, _)| printable(name)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        for (column, (_, align)) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(match align {
                Align::Left => CellAlignment::Left,
                Align::Right => CellAlignment::Right,
            });
        }
        let notes: String =
            self.notes.iter().map(|note| format!("{}\n", printable(note))).collect();
        format!("{}\n{}\n{notes}", printable(&self.title), table.trim_fmt())
    }
}

/// `text`, with everything that Markdown or HTML would act on escaped.
pub(super) fn markdown_text(text: &str) -> String {
    let escape = |(index, character)| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' | '@' => {
            format!("\\{character}")
        }
        '-' | '+' | '=' if index == 0 => format!("\\{character}"),
        _ => String::from(character),
    };
    printable(text).char_indices().map(escape).collect()
}
