//! Reading a measurements CSV, also after a spreadsheet has had it.

use std::path::Path;

use csv::StringRecord;

use super::row::{COLUMNS, Clock, Cost, Row, SCHEMA, Status, Verdict, restore};
use crate::formats::text::{decode, excerpt, read_bytes};
use crate::{Error, Result, Task};

/// The largest file: some five million rows.
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// Without these, a sample cannot be placed, judged or timed.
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

#[derive(Default)]
pub(crate) struct Measurements {
    pub rows: Vec<Row>,
    /// What the reader should know about the file.
    pub notes: Vec<String>,
}

pub(crate) fn read(path: &Path) -> Result<Measurements> {
    let (name, bytes) = read_bytes(path, MAX_BYTES)?;
    parse(&name, &bytes)
}

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<Measurements> {
    let text = decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    let (titles, delimiter) = find_header(&text).ok_or_else(|| {
        Error::Input(format!(
            "{name}: expected a header with columns such as solver, n and time_ns"
        ))
    })?;
    let start: usize = text.split_inclusive('\n').take(titles).map(str::len).sum();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let mut next = |record: &mut StringRecord| {
        reader.read_record(record).map_err(|cause| Error::Input(format!("{name}: {cause}")))
    };

    let (mut header, mut record, mut found) =
        (StringRecord::new(), StringRecord::new(), Measurements::default());
    next(&mut header)?;
    let names: Vec<_> = header.iter().map(column_name).collect();
    let places = COLUMNS.map(|column| names.iter().position(|name| name == column));
    let missing: Vec<_> = COLUMNS
        .into_iter()
        .zip(places)
        .filter(|(_, place)| place.is_none())
        .map(|(column, _)| column)
        .collect();
    let header_error =
        |problem: String| Err(Error::Input(format!("{name}:{}: {problem}", titles + 1)));
    if let Some(column) = missing.iter().find(|column| REQUIRED.contains(column)) {
        return header_error(format!("the column {column} is missing"));
    }
    if let Some(column) =
        COLUMNS.iter().find(|column| names.iter().filter(|name| name == column).count() > 1)
    {
        return header_error(format!("the column {column} is there twice"));
    }
    if !missing.is_empty() {
        found.notes.push(format!(
            "{name} lacks these columns, which count as not measured: {}",
            missing.join(", ")
        ));
    }

    while next(&mut record)? {
        // Files that were joined end to end repeat the header.
        if record.iter().all(|cell| cell.trim().is_empty()) || record == header {
            continue;
        }
        // The reader's position is before any blank lines.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let body = text.get(start + offset..).unwrap_or_default().trim_start_matches('\n');
        let line = || text[..text.len() - body.len()].matches('\n').count() + 1;
        // Spreadsheets may leave out empty cells at the end of a row, which are at most these two.
        let cut_short = record.len() + 2 < header.len()
            || places.iter().take(COLUMNS.len() - 2).any(|&place| place >= Some(record.len()));
        if cut_short && !body.contains('\n') {
            found
                .notes
                .push(format!("{name}:{}: the last row is cut short, and is left out", line()));
            continue;
        }
        let row = match record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            true => Err(format!("expected {} cells, found {}", header.len(), record.len())),
            false => Cells { record: &record, places: &places }.to_row(),
        };
        found.rows.push(row.map_err(|cause| Error::Input(format!("{name}:{}: {cause}", line())))?);
    }
    Ok(found)
}

fn column_name(cell: &str) -> String {
    cell.trim().trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_")
}

/// The number of lines above the header, and the delimiter under which it has the most known columns.
fn find_header(text: &str) -> Option<(usize, u8)> {
    text.lines().take(MAX_TITLE_LINES).enumerate().find_map(|(titles, line)| {
        let known = |delimiter: u8| {
            line.split(char::from(delimiter))
                .take(1000)
                .filter(|cell| COLUMNS.contains(&column_name(cell).as_str()))
                .count()
        };
        b",;\t|"
            .iter()
            .copied()
            .max_by_key(|&delimiter| known(delimiter))
            .filter(|&delimiter| known(delimiter) >= 3)
            .map(|delimiter| (titles, delimiter))
    })
}

struct Cells<'a> {
    record: &'a StringRecord,
    /// By entry of [`COLUMNS`].
    places: &'a [Option<usize>; COLUMNS.len()],
}

impl Cells<'_> {
    fn cell(&self, column: &str) -> &str {
        let place =
            COLUMNS.iter().position(|known| *known == column).and_then(|index| self.places[index]);
        let cell = place.and_then(|place| self.record.get(place)).unwrap_or_default().trim();
        // Some programs put a space before the quotes, and then the quotes are part of the cell.
        cell.strip_prefix('"')
            .and_then(|cell| cell.strip_suffix('"'))
            .filter(|_| column != "message")
            .unwrap_or(cell)
    }

    fn text(&self, column: &str) -> String {
        restore(self.cell(column)).into()
    }

    fn unexpected(&self, column: &str, expected: &str) -> String {
        format!("{column} is {}; expected {expected}", excerpt(self.cell(column)))
    }

    fn keyword<T: Copy>(&self, column: &str, words: &[(&str, T)]) -> Result<T, String> {
        let cell = self.cell(column);
        let expected = || {
            self.unexpected(
                column,
                &format!(
                    "one of {}",
                    words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ")
                ),
            )
        };
        words
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(cell))
            .map(|(_, value)| *value)
            .ok_or_else(expected)
    }

    /// A number whose every digit matters.
    fn exact<T: TryFrom<u128>>(&self, column: &str) -> Result<Option<T>, String> {
        match self.cell(column) {
            "" => Ok(None),
            cell if scientific(cell).is_some() => Err(format!(
                "{column} is {cell}, in scientific notation: a spreadsheet has lost its digits; use the original file"
            )),
            cell => whole_number(cell)
                .and_then(|number| T::try_from(number).ok())
                .map(Some)
                .ok_or_else(|| self.unexpected(column, "a whole number")),
        }
    }

    fn required<T: TryFrom<u128>>(&self, column: &str) -> Result<T, String> {
        self.exact(column)?.ok_or_else(|| self.unexpected(column, "a whole number"))
    }

    /// A measurement, which is not the worse for being rounded to the digits of scientific notation.
    /// Among many times some end in `,000`, and with decimals the longer ones would be refused.
    fn measured(&self, column: &str) -> Result<Option<u64>, String> {
        let cell = self.cell(column);
        let thousands = cell
            .strip_suffix(",000")
            .or(cell.strip_suffix(".000"))
            .filter(|digits| digits.len() <= 3);
        let thousands = thousands
            .and_then(|digits| digits.parse::<u64>().ok())
            .map(|thousands| 1000 * thousands);
        let rounded = scientific(cell).map(|value| value.round() as u64);
        thousands.or(rounded).map_or_else(|| self.exact(column), |value| Ok(Some(value)))
    }

    fn to_row(&self) -> Result<Row, String> {
        if self.required::<u32>("schema")? != SCHEMA {
            return Err(
                self.unexpected("schema", &format!("{SCHEMA}; a later one needs a later queenlab"))
            );
        }
        let status = self.keyword("status", Status::WORDS)?;
        let row = Row {
            solver: self.text("solver"),
            task: self.keyword("task", &[("count", Task::Count), ("first", Task::First)])?,
            problem: self.text("problem"),
            problem_id: self.text("problem_id"),
            n: self.required::<u32>("n")? as usize,
            colors: self.required("colors")?,
            threads: self.required("threads")?,
            seed: self.measured("seed")?,
            round: self.exact("round")?.unwrap_or(0),
            status,
            answer: self.exact("answer")?.filter(|_| status == Status::Ok),
            verdict: if self.cell("verdict").is_empty() && status != Status::Ok {
                Verdict::Unchecked
            } else {
                self.keyword("verdict", Verdict::WORDS)?
            },
            clock: self.keyword("clock", Clock::WORDS)?,
            cost: Cost {
                time_ns: self.measured("time_ns")?,
                iterations: self.measured("iterations")?,
                cpu_ns: self.measured("cpu_ns")?,
                peak_rss_bytes: self.measured("peak_rss_bytes")?,
                nodes: self.measured("nodes")?,
                variables: self.measured("variables")?,
                clauses: self.measured("clauses")?,
                encode_ns: self.measured("encode_ns")?,
            },
            version: self.text("version"),
            cpu: self.text("cpu"),
            simd: self.text("simd"),
            message: self.text("message"),
        };
        let empty = ["solver", "problem", "problem_id"]
            .into_iter()
            .find(|column| self.cell(column).is_empty());
        match (empty, status, row.answer, row.cost.time_ns) {
            (Some(column), ..) => Err(self.unexpected(column, "a name")),
            (_, Status::Ok, None, _) => {
                Err(self.unexpected("answer", "one, since the status is ok"))
            }
            (_, Status::Ok, _, None) | (.., Some(0)) => {
                Err(self.unexpected("time_ns", "a time above 0"))
            }
            _ => Ok(row),
        }
    }
}

/// The value of a cell such as `1.5E+11` or `1,5E+11`.
fn scientific(cell: &str) -> Option<f64> {
    cell.contains(['e', 'E'])
        .then(|| cell.replace(',', ".").parse().ok())
        .flatten()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0)
}

/// A whole number, perhaps in groups of three digits or with decimal zeros. `5.000` could be either.
fn whole_number(cell: &str) -> Option<u128> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "000")) if whole.len() <= 3 => return None,
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|digit| digit == b'0') => {
            whole
        }
        _ => cell,
    };
    let Some(separator) = whole.chars().find(|character| !character.is_ascii_digit()) else {
        return whole.parse().ok();
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (is_grouped && (separator.is_whitespace() || ",.'’".contains(separator)))
        .then(|| groups.concat().parse().ok())
        .flatten()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::row::to_csv;
    use super::*;

    #[test]
    fn whole_numbers_may_be_grouped_but_not_ambiguous() {
        for cell in [
            "14200",
            "14,200",
            "14.200",
            "14\u{a0}200",
            "14'200",
            "14200.0",
            "14,200.00",
            "14.200,00",
        ] {
            assert_eq!(whole_number(cell), Some(14_200), "{cell}");
        }
        for cell in ["92.000", "92.5", "0.125", "1,42,00", "-1", "1.234,567", "n/a"] {
            assert_eq!(whole_number(cell), None, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_name_comes_back_as_it_was_written(name in "[=+@'<a-][ -~é]{0,12}[!-~]", place: prop::sample::Index, byte: u8) {
            let row = Row::example(&name, 5);
            let mut csv = to_csv([COLUMNS.map(String::from), row.cells(), row.cells()]);
            prop_assert_eq!(parse("file", &csv).unwrap().rows, [row.clone(), row]);
            let place = place.index(csv.len());
            csv[place] = byte;
            prop_assert!(parse("file", &csv).err().is_none_or(|error| error.to_string().starts_with("file:")));
        }
    }
}
