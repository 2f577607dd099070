//! Reading a measurements CSV, also after a spreadsheet has saved it in its own way.

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells::{or_empty, unexpected};
use queenlab_core::formats::records::{Record, Table};
use queenlab_core::formats::text::decode;
use queenlab_core::sys::wording::joined;

use super::{COLUMNS, Row, Status, schemas};

/// The size of the largest file that is read, which is about five million rows.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// The columns that a file must have. Without them, a sample cannot be assigned to a solver and a problem,
/// judged or timed.
const REQUIRED: [&str; 13] = [
    "schema",
    "solver",
    "task",
    "problem",
    "problem_id",
    "n",
    "colors",
    "threads",
    "status",
    "answer",
    "verdict",
    "time_ns",
    "clock",
];
/// A line with at least this many known column names is taken for the header, even if it lacks others.
const COLUMNS_OF_A_HEADER: usize = 3;
/// The search for the header looks at no more than this many cells of each line.
const MAX_HEADER_CELLS: usize = 1000;

pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    visit_rows(name, bytes, |row| {
        rows.push(row);
        Ok(())
    })?;
    Ok(rows)
}

/// Passes each row to `visit` as it is read, and returns notes about the file for the user, such as missing
/// columns.
pub(crate) fn visit_rows(
    name: &str,
    bytes: &[u8],
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<Vec<String>> {
    let mut text = decode(bytes);
    // Zero bytes are dropped, as they are from every other text file that is read.
    if text.contains('\0') {
        text.to_mut().retain(|character| character != '\0');
    }
    let Some(table) = Table::find(&text, has_known_columns) else {
        return Err(Error::Input(format!(
            "{name}: expected a header with columns such as solver, n and time_ns"
        )));
    };
    let error_in =
        |record: &Record, cause| Error::Input(format!("{name}:{}: {cause}", record.line));
    let read_header = |header: &Record| {
        ColumnPositions::from_header(header).map_err(|cause| error_in(header, cause))
    };

    let mut columns = read_header(&table.header)?;
    let mut notes: Vec<_> = columns.note_on_missing_columns(name).into_iter().collect();
    for record in table.rows {
        if columns.is_header(&record) {
            // Files that were joined end to end repeat the header, perhaps in another version.
            columns = read_header(&record)?;
            notes.extend(columns.note_on_missing_columns(name));
        } else if record.is_unterminated && columns.is_cut_short(&record) {
            let line = record.line;
            notes.push(format!("{name}:{line}: the last row is cut short, and is left out"));
        } else {
            visit(columns.row(&record).map_err(|cause| error_in(&record, cause))?)?;
        }
    }
    notes.dedup();
    Ok(notes)
}

fn column_name(cell: &str) -> String {
    cell.trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_")
}

fn has_known_columns(record: &Record) -> bool {
    let names = record.cells().take(MAX_HEADER_CELLS).map(column_name);
    names.filter(|name| COLUMNS.contains(&name.as_str())).count() >= COLUMNS_OF_A_HEADER
}

/// The position of each known column in one file.
struct ColumnPositions {
    width: usize,
    /// For each entry of [`COLUMNS`], its index in the file's rows, or `None` if the file lacks that column.
    positions: Vec<Option<usize>>,
}

impl ColumnPositions {
    fn from_header(header: &Record) -> Result<Self, String> {
        let names: Vec<_> = header.cells().map(column_name).collect();
        let mut positions = Vec::new();
        for column in COLUMNS {
            let place = names.iter().position(|name| name == column);
            if place.is_none() && REQUIRED.contains(column) {
                return Err(format!("the column {column} is missing"));
            }
            if place != names.iter().rposition(|name| name == column) {
                return Err(format!("the column {column} is there twice"));
            }
            positions.push(place);
        }
        Ok(Self { width: names.len(), positions })
    }

    /// The number of columns in the earliest schema that includes all the columns of this file.
    fn columns_of_its_schema(&self) -> usize {
        let has_no_more = |&count: &usize| self.positions[count..].iter().all(Option::is_none);
        schemas::COLUMN_COUNTS.into_iter().find(has_no_more).unwrap_or(COLUMNS.len())
    }

    fn note_on_missing_columns(&self, name: &str) -> Option<String> {
        let expected = &COLUMNS[..self.columns_of_its_schema()];
        let missing = expected.iter().zip(&self.positions).filter(|(_, place)| place.is_none());
        let missing = joined(missing.map(|(column, _)| column), ", ");
        (!missing.is_empty())
            .then(|| format!("{name} lacks these columns, which count as not measured: {missing}"))
    }

    fn cells<'a>(&self, record: &'a Record) -> impl Iterator<Item = &'a str> {
        self.positions.iter().map(|place| place.map_or("", |place| record.cell(place)))
    }

    fn is_header(&self, record: &Record) -> bool {
        let first = self.cells(record).next().unwrap_or_default();
        first.trim_start_matches('\u{feff}').eq_ignore_ascii_case(COLUMNS[0])
    }

    /// Whether `record` lacks more cells than a spreadsheet may leave out at the end of a row.
    fn is_cut_short(&self, record: &Record) -> bool {
        // The schemas before 4 end in two columns that are often empty.
        const OPTIONAL: usize = 2;
        let needed = &self.positions[..schemas::COLUMN_COUNTS[0] - OPTIONAL];
        let lacks_its_rules =
            self.positions.last().is_some_and(|&rules| rules >= Some(record.cells().len()));
        lacks_its_rules
            || record.cells().len() + OPTIONAL < self.width
            || needed.iter().any(|&place| place >= Some(record.cells().len()))
    }

    fn row(&self, record: &Record) -> Result<Row, String> {
        if record.cells().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(format!("expected {} cells, found {}", self.width, record.cells().len()));
        }
        let mut row = Row::from_cells(self.cells(record))?;
        let has_answered = row.status == Status::Ok;
        if has_answered && row.answer.is_none() {
            return Err(format!("answer {}", unexpected("", "one, since the status is ok")));
        }
        let lacks_its_time = has_answered && row.time_ns.is_none();
        if lacks_its_time || row.time_ns == Some(0) {
            let cause = unexpected(&or_empty(row.time_ns), "a time above 0");
            return Err(format!("time_ns {cause}"));
        }
        if let Some(shard) = row.shard
            && !(1..=row.shards.unwrap_or(0)).contains(&shard)
        {
            return Err(format!("shard {}", unexpected(&shard.to_string(), "1 up to shards")));
        }
        if !has_answered {
            row.answer = None;
        }
        schemas::upgrade(&mut row);
        Ok(row)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::measurements::Measurements;

    const STORED: &str = include_str!("../../tests/fixtures/v1-measurements.csv");

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_name_comes_back_as_it_was_written(name in "[=+@'<a-][ -~é]{0,12}[!-~]", place: prop::sample::Index, byte: u8) {
            let mut written = Measurements { rows: parse("file", STORED.as_bytes()).unwrap() };
            written.rows.truncate(2);
            written.rows[0].solver = name.clone();
            written.rows[1].setup = name;
            let mut csv = written.to_csv().into_bytes();
            prop_assert_eq!(parse("file", &csv).unwrap(), written.rows);
            let place = place.index(csv.len());
            csv[place] = byte;
            prop_assert!(parse("file", &csv).err().is_none_or(|error| error.to_string().starts_with("file:")));
        }
    }

    #[test]
    fn files_of_different_schemas_may_be_joined_end_to_end() {
        let old = Measurements { rows: parse("file", STORED.as_bytes()).unwrap() };
        let both = STORED.to_string() + &old.to_csv();
        assert_eq!(parse("file", both.as_bytes()).unwrap(), [old.rows.clone(), old.rows].concat());
        assert!(visit_rows("file", both.as_bytes(), |_| Ok(())).unwrap().is_empty());
    }
}
