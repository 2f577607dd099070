//! The records of a CSV file that a person or a spreadsheet has saved.

use csv::StringRecord;

/// A table, without its blank rows.
pub(super) struct Records {
    /// The number of lines of text above the header.
    pub titles: usize,
    pub header: StringRecord,
    pub rows: Vec<StringRecord>,
}

impl Records {
    /// Finds the table in `text`. It tries a comma, a semicolon and a tab as the separator, and takes the
    /// first with which some line satisfies `is_header`.
    pub fn find(text: &str, is_header: impl Fn(&StringRecord) -> bool) -> Option<Self> {
        b",;\t".iter().find_map(|&delimiter| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
            let mut records =
                Vec::from_iter(reader.from_reader(text.as_bytes()).into_records().flatten());
            // Excel starts a file with `sep=;` to name its separator.
            records
                .retain(|record| !record.as_slice().is_empty() && !record[0].starts_with("sep="));
            let titles = records.iter().position(&is_header)?;
            let rows = records.split_off(titles + 1);
            Some(Self { titles, header: records.pop()?, rows })
        })
    }
}

/// The number of the line in which `record` starts.
pub(super) fn line_of(record: &StringRecord) -> u64 {
    record.position().map_or(0, csv::Position::line)
}
