//! A CSV of published answers, with a row for each board.

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells;
use queenlab_core::formats::records::{Record, Table};
use queenlab_core::formats::text::Text;
use queenlab_core::instances::{Instance, OPEN};
use queenlab_core::sys::files::folder_of;
use queenlab_core::sys::wording::excerpt;

/// The headings that are accepted for each column, in any letter case.
const BOARD: [&str; 6] = ["file", "filename", "file_name", "problem", "board", "instance"];
const SIZE: [&str; 2] = ["n", "size"];
const DIAGONALS: [&str; 1] = ["diagonals"];
const COUNT: [&str; 2] = ["solutions", "count"];
const SOLVABLE: [&str; 2] = ["solvable", "satisfiable"];
const TWO_COLOR_COUNT: [&str; 1] = ["two_color"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    /// The number of solutions. An answer of "no solution" is stored as 0.
    Count(u128),
    /// The board has a solution, but the number of solutions is not given.
    Solvable,
}

pub(crate) struct ExpectedRow {
    pub line: usize,
    /// The name of the board's file, which is empty for an open board.
    pub board: String,
    pub size: Option<usize>,
    /// How many of the file's excluded diagonals the answer is for.
    pub diagonals: Option<usize>,
    /// The answer for the board with one color, and the answer with two colors.
    pub by_colors: [Option<Expected>; 2],
}

impl ExpectedRow {
    /// The names that the row's board may have in a comparison, without a folder.
    pub fn names(&self) -> Vec<String> {
        if self.board.is_empty() {
            return vec![OPEN.into()];
        }
        let file = without_folder(&self.board);
        // A random board has the name of the file that `generate` writes for it, without the extension.
        let mut names = vec![file, file.strip_suffix(".txt").unwrap_or(file)];
        names.dedup();
        let diagonals = cells::or_empty(self.diagonals.map(|diagonals| format!(":{diagonals}")));
        names.iter().map(|name| format!("{name}{diagonals}")).collect()
    }

    /// Which of the `namesakes`, which are indices into `boards`, the row of the file `csv` is about. Files in
    /// different folders often have the same name, so the name alone is not enough.
    pub fn boards_meant(
        &self,
        csv: &Path,
        mut namesakes: Vec<usize>,
        boards: &[Instance],
    ) -> Result<Vec<usize>> {
        let written = PathBuf::from(self.board.replace('\\', "/"));
        let folder = written.parent().unwrap_or(Path::new(""));
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let beside_the_csv = fs::read(folder_of(csv).join(&written)).ok();
        namesakes.retain(|&index| match (&boards[index].file, &beside_the_csv) {
            // All open boards have one name, so only the size tells them apart.
            (None, _) if self.board.is_empty() => self.size == Some(boards[index].problem.size()),
            (None, _) => true,
            (Some(file), Some(meant)) => fs::read(file).is_ok_and(|content| content == *meant),
            (Some(file), None) => folder_of(file).canonicalize().is_ok_and(|its| {
                its.ends_with(folder) || folder.canonicalize().is_ok_and(|meant| meant == its)
            }),
        });
        if let [first, second, ..] = namesakes[..]
            && beside_the_csv.is_none()
        {
            let [first, second] = [first, second].map(|index| &boards[index].name);
            return Err(Error::Input(format!(
                "{}:{}: this could be {first} or {second}; name the board with its folder",
                csv.display(),
                self.line
            )));
        }
        Ok(namesakes)
    }
}

pub(super) fn without_folder(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

pub(crate) fn read(path: &Path) -> Result<Vec<ExpectedRow>> {
    let text = Text::read(path)?;
    let is_header = |record: &Record| {
        let has = |headings: &[&str]| find_column(headings, record).is_some();
        let names_boards = has(&BOARD) || has(&SIZE);
        let gives_answers = has(&COUNT) || has(&SOLVABLE) || has(&TWO_COLOR_COUNT);
        names_boards && gives_answers
    };
    let Table { header, rows, .. } = Table::find(text.content(), is_header).ok_or_else(|| {
        text.error("expected a header with `file` or `n`, and with `solvable` or `solutions`")
    })?;
    let read_row = |record: Record| {
        parse_row(&record, &header)
            .map_err(|cause| Error::Input(format!("{}:{}: {cause}", text.name(), record.line)))
    };
    rows.map(read_row).collect()
}

fn find_column(headings: &[&str], header: &Record) -> Option<usize> {
    headings.iter().find_map(|heading| {
        header.cells().position(|cell| cell.replace([' ', '-'], "_").eq_ignore_ascii_case(heading))
    })
}

fn parse_row(record: &Record, header: &Record) -> Result<ExpectedRow, String> {
    let cell =
        |headings: &[&str]| find_column(headings, header).map_or("", |column| record.cell(column));
    let number = |headings: &[&str]| {
        cells::exact::<u128>(cell(headings)).map_err(|cause| format!("`{}` {cause}", headings[0]))
    };
    let solvable = match cell(&SOLVABLE).to_lowercase().as_str() {
        "" | "?" | "unknown" => None,
        "yes" | "y" | "true" | "1" | "sat" | "satisfiable" => Some(Expected::Solvable),
        "no" | "n" | "false" | "0" | "unsat" | "unsatisfiable" => Some(Expected::Count(0)),
        other => return Err(format!("`solvable` is {}, but should be yes or no", excerpt(other))),
    };
    let count = number(&COUNT)?;
    if let (Some(count), Some(solvable)) = (count, solvable)
        && (count > 0) != (solvable == Expected::Solvable)
    {
        return Err("`solvable` and `solutions` contradict each other".into());
    }
    if find_column(&BOARD, header).is_some() && cell(&BOARD).is_empty() {
        return Err("it names no board".into());
    }
    Ok(ExpectedRow {
        line: record.line,
        board: cell(&BOARD).into(),
        size: number(&SIZE)?.map(|size| size as usize),
        diagonals: number(&DIAGONALS)?.map(|diagonals| diagonals as usize),
        by_colors: [
            count.map(Expected::Count).or(solvable),
            number(&TWO_COLOR_COUNT)?.map(Expected::Count),
        ],
    })
}
