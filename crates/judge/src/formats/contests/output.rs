//! Reading a program's output as a judge would: white space at the end of a line or of the whole output is
//! ignored.

use queenlab_core::board::Solution;
use queenlab_core::sys::wording::excerpt;

pub(super) struct Output<'a> {
    raw: &'a str,
    /// The lines of `raw` without trailing white space.
    lines: Vec<&'a str>,
    next: usize,
}

impl<'a> Output<'a> {
    pub fn new(output: &'a str) -> Self {
        Self { raw: output, lines: output.trim_end().lines().map(str::trim_end).collect(), next: 0 }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.lines.get(self.next).copied()
    }

    pub fn lines_left(&self) -> usize {
        self.lines.len() - self.next
    }

    /// Reads the next line with `parse`. `expected` describes a valid line, for the error message.
    pub fn line<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, String> {
        let number = self.next + 1;
        let Some(line) = self.peek() else {
            return Err(format!("the output ends where line {number} should be {expected}"));
        };
        self.next += 1;
        parse(line)
            .ok_or_else(|| format!("line {number} should be {expected}, but is {}", excerpt(line)))
    }

    /// Fails if a line ends with a space or a tab. Most judges ignore that, but a strict one does not.
    pub fn forbid_trailing_spaces(&self) -> Result<(), String> {
        match self.raw.lines().zip(1..).find(|(line, _)| line.ends_with([' ', '\t'])) {
            Some((_, line)) => {
                Err(format!("line {line} ends with a space, which this judge forbids"))
            }
            None => Ok(()),
        }
    }

    /// Reads all remaining lines as one text.
    pub fn rest(&mut self) -> String {
        self.lines.split_off(self.next).join("\n")
    }

    /// Reads a line that consists of `prefix` and a count.
    pub fn count_after(&mut self, prefix: &str) -> Result<u128, String> {
        let expected =
            if prefix.is_empty() { "a count".into() } else { format!("\"{prefix}COUNT\"") };
        self.line(&expected, |line| {
            let digits = line.strip_prefix(prefix)?;
            digits.parse().ok().filter(|count: &u128| count.to_string() == digits)
        })
    }

    /// Reads a line with the column of each row's queen, counted from 1.
    pub fn columns(&mut self, size: usize) -> Result<Solution, String> {
        self.line(&format!("{size} columns, counted from 1"), |line| {
            let column = |word: &str| (word.parse::<u32>().ok()? as usize).checked_sub(1);
            let columns: Option<Vec<_>> = line.split_whitespace().map(column).collect();
            columns.filter(|columns| columns.len() == size).map(Solution::new)
        })
    }

    /// Reads a board that is drawn with `.` and `Q`, one row per line.
    pub fn board(&mut self, size: usize) -> Result<Solution, String> {
        let expected = format!("{size} of . and Q, with one Q");
        let columns = (0..size).map(|_| self.line(&expected, |line| queen_in_row(line, size)));
        Ok(Solution::new(columns.collect::<Result<_, _>>()?))
    }

    pub fn finish(mut self) -> Result<(), String> {
        if self.peek().is_some() { self.line("the end of the output", |_| None) } else { Ok(()) }
    }
}

/// The column of the one `Q` in a row of `size` squares.
pub(super) fn queen_in_row(row: &str, size: usize) -> Option<usize> {
    let has_one_piece = row.len() == size && row.matches('.').count() + 1 == size;
    if has_one_piece { row.find('Q') } else { None }
}
