//! Converting rows of an earlier schema (version of the CSV format) to the current one. The solver names here
//! are the ones in those files, so they must not follow a renaming.

use queenlab_core::cnf;

use super::{COLUMNS, Row, SCHEMA, Status};

/// The number of columns in each schema, from schema 1. An earlier schema's columns are the first ones of
/// `COLUMNS`.
pub(super) const COLUMN_COUNTS: [usize; SCHEMA as usize] = [26, 37, 45, COLUMNS.len()];

/// Whether `content` starts with the header that some version of `compare` wrote.
pub(crate) fn starts_with_a_header(content: &[u8]) -> bool {
    let header = |count: usize| COLUMNS[..count].join(",") + "\n";
    COLUMN_COUNTS.into_iter().any(|count| content.starts_with(header(count).as_bytes()))
}

/// Fills in the columns that an older `row` lacks, where its other columns imply their values. The command of
/// an outside program cannot be recovered.
pub(super) fn upgrade(row: &mut Row) {
    let (family, variant) = row.solver.split_once(':').unwrap_or((&row.solver, "pairwise"));
    let is_linked_sat = matches!(family, "sat" | "sat-cubes");
    if row.schema == 1 && is_linked_sat {
        row.setup = format!("{variant} encoding");
    }
    if row.lineage.is_empty() {
        // Only our CNF encoder reports a number of clauses, so a row that has one gets the encoder's lineage,
        // whatever the solver's name.
        let is_encoded = is_linked_sat || row.clauses.is_some();
        row.lineage = if is_encoded { cnf::LINEAGE } else { family }.into();
    }
    // Schemas 1 and 2 have no column for the time limit, but the time of a sample that timed out is the
    // limit.
    if row.status == Status::Timeout {
        row.timeout_ns = row.timeout_ns.or(row.time_ns);
    }
    row.schema = SCHEMA;
}
