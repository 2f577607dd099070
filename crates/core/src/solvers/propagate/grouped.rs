//! Boards with other rules: a table of open squares, and their number in each group that needs a queen.

use super::residue::{Move, Residue};
use super::search::{FILLED, Line, Next, OpenSquares};
use crate::board::{self, Family, Groups, Square};
use crate::contract::trace::Event;

/// The open squares under any rules. A square is numbered `(color * size + row) * size + column`. The regions
/// count as lines, so a [`Line`] is numbered `(color * kinds + kind) * size + index`, where the kinds are rows,
/// columns and perhaps regions.
pub(super) struct Grouped<'a> {
    groups: &'a Groups,
    size: usize,
    colors: usize,
    /// The family of each kind of line.
    kinds: Vec<Family>,
    /// The squares of each group that were open at the start, numbered as for the first color.
    members: Vec<Vec<u32>>,
    /// The squares of each line that were open at the start, and the `kinds` lines of each square.
    squares_on: Vec<Vec<u32>>,
    lines_at: Vec<u32>,
    is_open: Vec<bool>,
    /// The number of open squares on each line, plus `FILLED` if the line has its queen.
    counts: Vec<u32>,
    closed: Vec<usize>,
    queens: Vec<usize>,
    /// The lengths of `closed` and `queens` before each move that was not forced.
    marks: Vec<(usize, usize)>,
}

impl<'a> Grouped<'a> {
    /// The `residue` must be the whole board, as it is with other rules.
    pub fn new(residue: &Residue, groups: &'a Groups) -> Self {
        let (size, colors) = (residue.size(), residue.colors);
        let kinds: Vec<_> =
            groups.families().iter().copied().filter(|it| it.needs_queens()).collect();
        let mut lines_at = Vec::new();
        for color in 0..colors {
            for square in Square::all(size) {
                for (kind, &family) in kinds.iter().enumerate() {
                    let first = (color * kinds.len() + kind) * size;
                    lines_at
                        .extend(groups.within(family, square).map(|index| (first + index) as u32));
                }
            }
        }
        let mut is_open = vec![false; colors * size * size];
        let mut squares_on = vec![Vec::new(); colors * kinds.len() * size];
        for Move { color, row, column } in residue.moves() {
            let square = (color * size + row) * size + column;
            is_open[square] = true;
            for &line in &lines_at[square * kinds.len()..][..kinds.len()] {
                squares_on[line as usize].push(square as u32);
            }
        }
        let mut members = vec![Vec::new(); groups.count()];
        for (number, square) in Square::all(size).enumerate() {
            if (0..colors).any(|color| is_open[color * size * size + number]) {
                groups.for_each_at(square, |group| members[group].push(number as u32));
            }
        }
        let counts = squares_on.iter().map(|squares| squares.len() as u32).collect();
        let (closed, queens, marks) = Default::default();
        Self {
            groups,
            size,
            colors,
            kinds,
            members,
            squares_on,
            lines_at,
            is_open,
            counts,
            closed,
            queens,
            marks,
        }
    }

    fn number(&self, Move { color, row, column }: Move) -> usize {
        (color * self.size + row) * self.size + column
    }

    /// Adds `amount` to the count of each line of `square`. It wraps around, so that it can also subtract.
    #[inline]
    fn add_to_lines(&mut self, square: usize, amount: u32) {
        for &line in &self.lines_at[square * self.kinds.len()..][..self.kinds.len()] {
            self.counts[line as usize] = self.counts[line as usize].wrapping_add(amount);
        }
    }

    #[inline]
    fn close(&mut self, square: usize) {
        if std::mem::take(&mut self.is_open[square]) {
            self.add_to_lines(square, 1u32.wrapping_neg());
            self.closed.push(square);
        }
    }
}

impl OpenSquares for Grouped<'_> {
    fn line_count(&self) -> usize {
        self.counts.len()
    }

    fn dead_end(&self, line: Line) -> Event {
        let (kind, index) = (line / self.size, line % self.size);
        let color = kind / self.kinds.len();
        match self.kinds[kind % self.kinds.len()] {
            Family::Rows => Event::DeadEnd { color, line: board::Line::Row(index) },
            Family::Columns => Event::DeadEnd { color, line: board::Line::Column(index) },
            _ => Event::EmptyRegion { color, region: index },
        }
    }

    fn inspect(&self, scale: &[f32]) -> Next {
        Next::from_counts(&self.counts, scale)
    }

    fn square(&self, line: Line, index: usize) -> Move {
        let squares = self.squares_on[line].iter().map(|&square| square as usize);
        let square =
            squares.filter(|&it| self.is_open[it]).nth(index).expect("the counts match the table");
        Move {
            color: square / self.size.pow(2),
            row: square / self.size % self.size,
            column: square % self.size,
        }
    }

    fn place(&mut self, queen: Move, forced: bool) {
        if !forced {
            self.marks.push((self.closed.len(), self.queens.len()));
        }
        let first_of_its_color = queen.color * self.size * self.size;
        self.groups.for_each_at(Square::new(queen.row, queen.column), |group| {
            for index in 0..self.members[group].len() {
                self.close(first_of_its_color + self.members[group][index] as usize);
            }
        });
        (0..self.colors).for_each(|color| self.exclude(Move { color, ..queen }));
        self.add_to_lines(self.number(queen), FILLED);
        self.queens.push(self.number(queen));
    }

    fn undo(&mut self) {
        let (closed, queens) = self.marks.pop().unwrap_or_default();
        for index in closed..self.closed.len() {
            self.is_open[self.closed[index]] = true;
            self.add_to_lines(self.closed[index], 1);
        }
        for index in queens..self.queens.len() {
            self.add_to_lines(self.queens[index], FILLED.wrapping_neg());
        }
        self.closed.truncate(closed);
        self.queens.truncate(queens);
    }

    fn exclude(&mut self, queen: Move) {
        self.close(self.number(queen));
    }
}
