//! Bringing rows of schema 1 up to date. The solver names here are those of that version, and stay.

use super::{COLUMNS, Row, SCHEMA};
use crate::model::cnf;

/// Schema 1 has the first so many of today's columns.
pub(super) const COLUMN_COUNT: usize = 26;

pub(crate) fn header() -> String {
    COLUMNS[..COLUMN_COUNT].join(",") + "\n"
}

/// Fills in what `row` leaves unsaid but shows. An outside program's command is lost for good.
pub(super) fn upgrade(row: &mut Row) {
    let (family, variant) = row.solver.split_once(':').unwrap_or((&row.solver, "pairwise"));
    let is_linked_sat = matches!(family, "sat" | "sat-cubes");
    if row.schema == 1 && is_linked_sat {
        row.setup = format!("{variant} encoding");
    }
    if row.lineage.is_empty() {
        // Only our encoder reports clauses, so such a row rests on it, whatever the solver's name.
        let is_encoded = is_linked_sat || row.clauses.is_some();
        row.lineage = if is_encoded { cnf::LINEAGE } else { family }.into();
    }
    row.schema = SCHEMA;
}
