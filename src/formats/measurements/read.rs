//! Reading a measurements CSV, also after a spreadsheet has saved it in its own way.

use csv::StringRecord;

use super::cells::{or_empty, unexpected};
use super::{COLUMNS, Row, Status, schemas};
use crate::error::{Error, Result};
use crate::formats::text::decode;
use crate::sys::wording::joined;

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
/// How many lines of title may stand above the header.
const MAX_TITLE_LINES: usize = 20;
/// A line with at least this many known column names is taken for the header, even if it lacks others.
const COLUMNS_OF_A_HEADER: usize = 3;
/// The search for the header looks at no more than this many cells of each line.
const MAX_HEADER_CELLS: usize = 1000;
const LINE_ENDS: [char; 2] = ['\n', '\r'];
const DELIMITERS: [u8; 4] = *b",;\t|";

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
    let Some((start, delimiter)) = find_header(&text) else {
        return Err(Error::Input(format!(
            "{name}: expected a header with columns such as solver, n and time_ns"
        )));
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);

    let mut notes = Vec::new();
    let mut layout: Option<ColumnPlaces> = None;
    let mut record = StringRecord::new();
    while reader
        .read_record(&mut record)
        .map_err(|cause| Error::Input(format!("{name}: {cause}")))?
    {
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        // The CSV reader gives a record's position as that of any blank lines before it, so those are skipped
        // to get the right line number.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(start + offset..).unwrap_or_default().trim_start_matches(LINE_ENDS);
        let place = || format!("{name}:{}", line_number(&text[..text.len() - rest.len()]));
        let error = |cause: String| Error::Input(format!("{}: {cause}", place()));

        // Files that were joined end to end repeat the header, perhaps in another version.
        match layout.as_ref().filter(|layout| !layout.is_header(&record)) {
            None => {
                let next = layout.insert(ColumnPlaces::of(&record).map_err(error)?);
                notes.extend(next.note_on_missing_columns(name));
            }
            Some(layout) if layout.is_cut_short(&record) && !rest.contains(LINE_ENDS) => {
                notes.push(format!("{}: the last row is cut short, and is left out", place()));
            }
            Some(layout) => visit(layout.row(&record).map_err(error)?)?,
        }
    }
    notes.dedup();
    Ok(notes)
}

/// The number of the line that follows `before`.
fn line_number(before: &str) -> usize {
    1 + before.matches(LINE_ENDS).count() - before.matches("\r\n").count()
}

fn column_name(cell: &str) -> String {
    cell.trim().trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_")
}

/// The byte offset of the header line, and the delimiter that splits it into the most known column names.
fn find_header(text: &str) -> Option<(usize, u8)> {
    let mut start = 0;
    for line in text.split_inclusive(LINE_ENDS).take(2 * MAX_TITLE_LINES) {
        let known = |delimiter: u8| {
            let cells = line.split(char::from(delimiter)).take(MAX_HEADER_CELLS);
            cells.filter(|cell| COLUMNS.contains(&column_name(cell).as_str())).count()
        };
        let delimiter = DELIMITERS.into_iter().max_by_key(|&delimiter| known(delimiter))?;
        if known(delimiter) >= COLUMNS_OF_A_HEADER {
            return Some((start, delimiter));
        }
        start += line.len();
    }
    None
}

/// The position of each known column in one file.
struct ColumnPlaces {
    width: usize,
    /// For each entry of [`COLUMNS`], its index in the file's rows, or `None` if the file lacks that column.
    places: Vec<Option<usize>>,
}

impl ColumnPlaces {
    fn of(header: &StringRecord) -> Result<Self, String> {
        let names: Vec<_> = header.iter().map(column_name).collect();
        let mut places = Vec::new();
        for column in COLUMNS {
            let place = names.iter().position(|name| name == column);
            if place.is_none() && REQUIRED.contains(column) {
                return Err(format!("the column {column} is missing"));
            }
            if place != names.iter().rposition(|name| name == column) {
                return Err(format!("the column {column} is there twice"));
            }
            places.push(place);
        }
        Ok(Self { width: header.len(), places })
    }

    /// The number of columns in the earliest schema that includes all the columns of this file.
    fn columns_of_its_schema(&self) -> usize {
        let has_no_more = |&count: &usize| self.places[count..].iter().all(Option::is_none);
        schemas::COLUMN_COUNTS.into_iter().find(has_no_more).unwrap_or(COLUMNS.len())
    }

    fn note_on_missing_columns(&self, name: &str) -> Option<String> {
        let expected = &COLUMNS[..self.columns_of_its_schema()];
        let missing = expected.iter().zip(&self.places).filter(|(_, place)| place.is_none());
        let missing = joined(missing.map(|(column, _)| column), ", ");
        (!missing.is_empty())
            .then(|| format!("{name} lacks these columns, which count as not measured: {missing}"))
    }

    fn cells<'a>(&self, record: &'a StringRecord) -> impl Iterator<Item = &'a str> {
        self.places
            .iter()
            .map(|place| place.and_then(|place| record.get(place)).unwrap_or_default().trim())
    }

    fn is_header(&self, record: &StringRecord) -> bool {
        let first = self.cells(record).next().unwrap_or_default();
        first.trim_start_matches('\u{feff}').eq_ignore_ascii_case(COLUMNS[0])
    }

    /// Whether `record` lacks more cells than a spreadsheet may leave out at the end of a row.
    fn is_cut_short(&self, record: &StringRecord) -> bool {
        // Every schema ends in two columns that are often empty.
        const OPTIONAL: usize = 2;
        let needed = &self.places[..schemas::COLUMN_COUNTS[0] - OPTIONAL];
        record.len() + OPTIONAL < self.width
            || needed.iter().any(|&place| place >= Some(record.len()))
    }

    fn row(&self, record: &StringRecord) -> Result<Row, String> {
        if record.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            return Err(format!("expected {} cells, found {}", self.width, record.len()));
        }
        let mut row = Row::from_cells(self.cells(record))?;
        let has_answered = row.status == Status::Ok;
        if has_answered && row.answer.is_none() {
            return Err(format!("answer {}", unexpected("", "one, since the status is ok")));
        }
        if row.time_ns == Some(0) || has_answered && row.time_ns.is_none() {
            return Err(format!(
                "time_ns {}",
                unexpected(&or_empty(row.time_ns), "a time above 0")
            ));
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
    use crate::formats::measurements::Measurements;

    const STORED: &str = include_str!("../../../tests/fixtures/v1-measurements.csv");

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
