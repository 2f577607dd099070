//! Boards of any width: a table of open squares, their number on each line, and a log of changes for undoing
//! moves.

use super::residue::{Move, Residue};
use super::search::{FILLED, Line, Next, OpenSquares};
use crate::board;
use crate::contract::trace::Event;

/// The open squares of a board of any width. A [`Line`] is numbered
/// `(2 * color + is_column) * open_rows + index`.
pub(super) struct Wide<'a> {
    residue: &'a Residue,
    /// Maps a column of the real board to its index among the open columns, if it is open.
    column_index: Vec<Option<u16>>,
    /// One bit per square, by color, open row and open column.
    open: Vec<u64>,
    /// The number of open squares on each line, plus `FILLED` if the line has its queen.
    counts: Vec<u32>,
    /// The squares that were closed, as (color, row, column).
    closed: Vec<(u8, u16, u16)>,
    queens: Vec<Move>,
    /// The lengths of `closed` and `queens` before each move that was not forced.
    marks: Vec<(usize, usize)>,
}

impl<'a> Wide<'a> {
    pub fn new(residue: &'a Residue) -> Self {
        let open_rows = residue.open_rows();
        let mut column_index = vec![None; residue.size()];
        for (index, &column) in residue.columns.iter().enumerate() {
            column_index[column] = Some(index as u16);
        }
        let mut board = Self {
            residue,
            column_index,
            open: vec![0; (residue.colors * open_rows * open_rows).div_ceil(64)],
            counts: vec![0; 2 * residue.colors * open_rows],
            closed: Vec::new(),
            queens: Vec::new(),
            marks: Vec::new(),
        };
        residue.moves().for_each(|square| board.reopen(square));
        board
    }

    fn lines(&self, Move { color, row, column }: Move) -> [Line; 2] {
        let open_rows = self.residue.open_rows();
        [2 * color * open_rows + row, (2 * color + 1) * open_rows + column]
    }

    fn bit(&self, Move { color, row, column }: Move) -> (usize, u64) {
        let index = (color * self.residue.open_rows() + row) * self.residue.open_rows() + column;
        (index / 64, 1 << (index % 64))
    }

    fn is_open(&self, square: Move) -> bool {
        let (word, bit) = self.bit(square);
        self.open[word] & bit != 0
    }

    fn reopen(&mut self, square: Move) {
        let (word, bit) = self.bit(square);
        self.open[word] |= bit;
        self.lines(square).into_iter().for_each(|line| self.counts[line] += 1);
    }
}

impl OpenSquares for Wide<'_> {
    fn line_count(&self) -> usize {
        self.counts.len()
    }

    fn dead_end(&self, line: Line) -> Event {
        let kind = line / self.residue.open_rows();
        let index = line % self.residue.open_rows();
        let line = if kind.is_multiple_of(2) {
            board::Line::Row(self.residue.rows[index])
        } else {
            board::Line::Column(self.residue.columns[index])
        };
        Event::DeadEnd { color: kind / 2, line }
    }

    fn inspect(&self, scale: &[f32]) -> Next {
        Next::from_counts(&self.counts, scale)
    }

    fn square(&self, line: Line, index: usize) -> Move {
        let open_rows = self.residue.open_rows();
        let kind = line / open_rows;
        let place = line % open_rows;
        let at = |other| {
            let (row, column) =
                if kind.is_multiple_of(2) { (place, other) } else { (other, place) };
            Move { color: kind / 2, row, column }
        };
        (0..open_rows)
            .map(at)
            .filter(|&square| self.is_open(square))
            .nth(index)
            .expect("the counts match the table")
    }

    fn place(&mut self, queen: Move, forced: bool) {
        if !forced {
            self.marks.push((self.closed.len(), self.queens.len()));
        }
        let residue = self.residue;
        let real_row = residue.rows[queen.row];
        let real_column = residue.columns[queen.column];
        for (index, other_row) in residue.rows.iter().enumerate() {
            self.exclude(Move { column: index, ..queen });
            if self.counts[self.lines(Move { row: index, ..queen })[0]] >= FILLED {
                continue;
            }
            let distance = other_row.abs_diff(real_row);
            for attacked in
                [real_column, real_column + distance, real_column.wrapping_sub(distance)]
            {
                if let Some(&Some(column)) = self.column_index.get(attacked) {
                    self.exclude(Move { row: index, column: column.into(), ..queen });
                }
            }
        }
        (0..residue.colors).for_each(|color| self.exclude(Move { color, ..queen }));
        self.lines(queen).into_iter().for_each(|line| self.counts[line] += FILLED);
        self.queens.push(queen);
    }

    fn undo(&mut self) {
        let (closed, queens) = self.marks.pop().unwrap_or_default();
        for index in closed..self.closed.len() {
            let (color, row, column) = self.closed[index];
            self.reopen(Move { color: color.into(), row: row.into(), column: column.into() });
        }
        for index in queens..self.queens.len() {
            self.lines(self.queens[index]).into_iter().for_each(|line| self.counts[line] -= FILLED);
        }
        self.closed.truncate(closed);
        self.queens.truncate(queens);
    }

    /// Closes `square`, and does nothing if it is closed already.
    #[inline]
    fn exclude(&mut self, square: Move) {
        if self.is_open(square) {
            let (word, bit) = self.bit(square);
            self.open[word] &= !bit;
            self.lines(square).into_iter().for_each(|line| self.counts[line] -= 1);
            self.closed.push((square.color as u8, square.row as u16, square.column as u16));
        }
    }
}
