//! A table of text, and the forms that it can be written in.

use comfy_table::{CellAlignment, presets};

use crate::formats::text::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

pub(super) struct Table {
    pub title: String,
    pub columns: Vec<(String, Align)>,
    pub rows: Vec<Vec<String>>,
    /// What a reader needs to know about the cells.
    pub notes: Vec<String>,
}

impl Table {
    pub fn to_terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(self.columns.iter().map(|(name, _)| printable(name)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        for (column, (_, align)) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if *align == Align::Left {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        let notes: String =
            self.notes.iter().map(|note| format!("{}\n", printable(note))).collect();
        format!("{}\n{}\n{notes}", printable(&self.title), table.trim_fmt())
    }
}
