//! The one reader and the one writer of CSV files.

use csv::{StringRecord, StringRecordsIntoIter};

/// The separators that spreadsheets and people use.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The most lines of title that may stand above the header.
const MAX_TITLES: usize = 40;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// A table as a person or a spreadsheet has saved it.
pub struct Table<'a> {
    /// The rows of text above the header.
    pub titles: Vec<Record>,
    pub header: Record,
    pub rows: Records<'a>,
}

impl<'a> Table<'a> {
    /// Finds the table in `text`. Its separator is the first with which some line satisfies `is_header`.
    pub fn find(text: &'a str, is_header: impl Fn(&Record) -> bool) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut rows = Records::new(text, delimiter);
            let mut titles = Vec::new();
            while titles.len() <= MAX_TITLES {
                let record = rows.next()?;
                if is_header(&record) {
                    return Some(Self { titles, header: record, rows });
                }
                titles.push(record);
            }
            None
        })
    }
}

/// One row of a table.
pub struct Record {
    cells: StringRecord,
    /// The number of the line in which the row starts.
    pub line: usize,
    /// Whether the file ends in this line, without a line end. An interrupted write leaves such a row.
    pub is_unterminated: bool,
}

impl Record {
    /// The cells, without the spaces around them.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.cells.len()).map(|index| self.cell(index))
    }

    /// The cells exactly as they are, for writing them back.
    pub fn raw_cells(&self) -> Vec<String> {
        self.cells.iter().map(String::from).collect()
    }

    /// The cell at `index`, which is empty if the row is shorter.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }
}

/// The rows of a text that are not blank, read one at a time.
pub struct Records<'a> {
    text: &'a str,
    reader: StringRecordsIntoIter<&'a [u8]>,
    /// The byte offset and the line number at which the last row started.
    offset: usize,
    line: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = builder.from_reader(text.as_bytes()).into_records();
        Self { text, reader, offset: 0, line: 1 }
    }

    /// Finds the line of `cells`. The reader's own line number would be that of any blank lines before the
    /// row, and would not count the `\r` that ends a line on an old Mac.
    fn locate(&mut self, cells: StringRecord) -> Record {
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = self.text[start..].trim_start_matches(LINE_ENDS);
        let passed = &self.text[self.offset..self.text.len() - rest.len()];
        self.offset += passed.len();
        self.line += passed.matches('\n').count() + passed.matches('\r').count()
            - passed.matches("\r\n").count();
        let is_unterminated = !rest.contains('\n') && !rest.contains('\r');
        Record { cells, line: self.line, is_unterminated }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            let cells = self.reader.next()?.expect("text in memory can always be read");
            let is_blank = cells.as_slice().trim().is_empty();
            // Excel starts a file with `sep=;` to name its separator.
            let names_separator =
                self.offset == 0 && cells.get(0).is_some_and(|cell| cell.starts_with("sep="));
            if !is_blank && !names_separator {
                return Some(self.locate(cells));
            }
        }
    }
}

/// Splits each of `lines` into cells. The cells are slices of the line, so that an error can point at one.
pub(super) fn cells_of_lines<'a>(
    lines: impl Iterator<Item = &'a str>,
    delimiter: u8,
) -> impl Iterator<Item = Vec<&'a str>> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    lines.map(move |mut rest| {
        reader.reset();
        let mut unused_copy = vec![0; rest.len() + 1];
        let mut cells = Vec::new();
        while let (csv_core::ReadFieldResult::Field { record_end: false }, length, _) =
            reader.read_field(rest.as_bytes(), &mut unused_copy)
        {
            cells.push(&rest[..length - 1]);
            rest = &rest[length..];
        }
        cells.push(rest);
        cells.into_iter().map(|cell| cell.trim_matches([' ', '"'])).collect()
    })
}

/// `records` as CSV. A cell that holds a user's text must have gone through [`escape_formula`](super::cells::escape_formula).
pub fn to_csv(records: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    // The writer quotes any cell that holds the comment character. That protects semicolons, at which a
    // European spreadsheet would start a new cell.
    let mut writer =
        csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Vec::new());
    for record in records {
        writer.write_record(record).expect("memory can always be written");
    }
    let bytes = writer.into_inner().expect("memory can always be written");
    String::from_utf8(bytes).expect("the cells are text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_know_their_lines_with_any_line_end_and_separator() {
        for (end, separator) in [("\n", ","), ("\r\n", ";"), ("\r", "\t")] {
            let text = "Title\n\na,b\n,\n\n 1 ,\"x\ny\"\n2,z".replace(',', separator);
            let text = text.replace('\n', end);
            let table = Table::find(&text, |record| record.cell(1) == "b").unwrap();
            assert_eq!((table.titles.len(), table.header.line), (1, 3));
            let rows =
                table.rows.map(|row| (row.cell(0).to_owned(), row.line, row.is_unterminated));
            assert_eq!(rows.collect::<Vec<_>>(), [("1".into(), 6, false), ("2".into(), 8, true)]);
        }
    }

    #[test]
    fn a_quoted_separator_starts_no_cell() {
        let rows: Vec<_> = cells_of_lines(["\"a,b\", x,", ",1"].into_iter(), b',').collect();
        assert_eq!(rows, [vec!["a,b", "x", ""], vec!["", "1"]]);
        let cells = ["a;=1", "b,\"c\"", "d"].map(String::from);
        assert_eq!(to_csv([cells]), "\"a;=1\",\"b,\"\"c\"\"\",d\n");
    }
}
