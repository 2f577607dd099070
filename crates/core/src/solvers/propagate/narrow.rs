//! Boards of up to 64 columns: the open squares of a line are one word, and a queen updates a
//! vector of lines at a time.

use fearless_simd::prelude::*;

use super::residue::{Move, Residue};
use super::search::{Line, Next, OpenSquares};
use crate::board;
use crate::contract::trace::Event;
use crate::sys::bits::ones;
use crate::sys::simd::Isa;

pub(super) const MAX_SIZE: usize = 64;

/// The slice of this table that starts at `MAX_SIZE - line` gives the distance of each line from `line`.
static DISTANCES: [u64; 2 * MAX_SIZE] = {
    let mut distances = [0; 2 * MAX_SIZE];
    let mut index = 1;
    while index < distances.len() {
        distances[index] = index.abs_diff(MAX_SIZE) as u64;
        index += 1;
    }
    distances
};

/// The rows, or the columns, of one color.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Lines {
    /// A bit for each open square of each line.
    open: [u64; MAX_SIZE],
    /// A bit for each line that still needs a queen.
    unfilled: u64,
    /// `urgent` has a bit for each line with at most one open square, and `empty` for each line with none.
    urgent: u64,
    empty: u64,
}

impl Lines {
    /// Puts a queen on square number `along` of `line`, and closes the squares that it attacks in the first
    /// `size` lines.
    #[inline(always)]
    fn place_queen<I: Isa>(&mut self, isa: I, size: usize, line: usize, along: usize) {
        let lanes = I::Words::LEN;
        let queen = I::Words::splat(isa, 1 << along);
        let zero = I::Words::splat(isa, 0);
        let distances = &DISTANCES[MAX_SIZE - line..][..MAX_SIZE];
        let mut urgent = 0;
        let mut empty = 0;
        for start in (0..MAX_SIZE).step_by(lanes).take_while(|&start| start < size) {
            let distance = I::Words::from_slice(isa, &distances[start..][..lanes]);
            let words = &mut self.open[start..][..lanes];
            let open =
                I::Words::from_slice(isa, words) & !(queen | queen << distance | queen >> distance);
            open.store_slice(words);
            urgent |= (open & (open - 1)).simd_eq(zero).to_bitmask() << start;
            empty |= open.simd_eq(zero).to_bitmask() << start;
        }
        self.unfilled &= !(1 << line);
        self.urgent = urgent;
        self.empty = empty;
    }

    #[inline(always)]
    fn close(&mut self, line: usize, squares: u64) {
        let open = self.open[line] & !squares;
        self.open[line] = open;
        self.urgent |= u64::from(open.count_ones() <= 1) << line;
        self.empty |= u64::from(open == 0) << line;
    }
}

/// The open squares of a board of up to 64 columns. A [`Line`] is numbered `MAX_SIZE * kind + place`, where
/// `kind` is `2 * color` for a row and `2 * color + 1` for a column, and `place` is its number on the real
/// board.
pub(super) struct Narrow<'a, I> {
    isa: I,
    residue: &'a Residue,
    /// Maps the number of a row (first table) or a column (second table) on the real board to its index in
    /// the residue.
    index_of: [[usize; MAX_SIZE]; 2],
    /// A stack of states for backtracking. Each state is `kinds` consecutive entries, and the current one
    /// starts at `top`.
    states: Vec<Lines>,
    top: usize,
    kinds: usize,
}

impl<'a, I: Isa> Narrow<'a, I> {
    #[inline(always)]
    pub fn new(isa: I, residue: &'a Residue) -> Self {
        let mut index_of = [[0; MAX_SIZE]; 2];
        let mut blank = [Lines { open: [0; MAX_SIZE], unfilled: 0, urgent: 0, empty: 0 }; 2];
        for (direction, places) in [&residue.rows, &residue.columns].into_iter().enumerate() {
            for (index, &place) in places.iter().enumerate() {
                index_of[direction][place] = index;
                blank[direction].unfilled |= 1 << place;
            }
        }
        let mut states = blank.repeat(residue.colors);
        for Move { color, row, column } in residue.moves() {
            let row = residue.rows[row];
            let column = residue.columns[column];
            states[2 * color].open[row] |= 1 << column;
            states[2 * color + 1].open[column] |= 1 << row;
        }
        for lines in &mut states {
            ones(lines.unfilled).for_each(|line| lines.close(line, 0));
        }
        Self { isa, residue, index_of, kinds: states.len(), states, top: 0 }
    }

    #[inline(always)]
    fn state(&self) -> &[Lines] {
        &self.states[self.top..][..self.kinds]
    }

    /// The first line that still needs a queen and is in the mask that `mask` returns.
    #[inline(always)]
    fn find(&self, mask: impl Fn(&Lines) -> u64) -> Option<Line> {
        let mut kinds = self.state().iter().enumerate();
        kinds.find_map(|(kind, lines)| {
            ones(mask(lines) & lines.unfilled).next().map(|place| MAX_SIZE * kind + place)
        })
    }
}

impl<I: Isa> OpenSquares for Narrow<'_, I> {
    fn line_count(&self) -> usize {
        MAX_SIZE * self.kinds
    }

    fn dead_end(&self, line: Line) -> Event {
        let kind = line / MAX_SIZE;
        let place = line % MAX_SIZE;
        let is_row = kind.is_multiple_of(2);
        let line = if is_row { board::Line::Row(place) } else { board::Line::Column(place) };
        Event::DeadEnd { color: kind / 2, line }
    }

    #[inline(always)]
    fn inspect(&self, scale: &[f32]) -> Next {
        if let Some(line) = self.find(|lines| lines.empty) {
            return Next::DeadEnd(line);
        }
        if let Some(line) = self.find(|lines| lines.urgent) {
            return Next::Branch(line, 1);
        }
        // Positive floats compare like their bit patterns. With the line's number in the lowest byte of its
        // score, one integer minimum finds the best line.
        let mut best = u32::MAX;
        for (kind, (lines, scale)) in
            self.state().iter().zip(scale.as_chunks::<MAX_SIZE>().0).enumerate()
        {
            for (place, (open, scale)) in lines.open.iter().zip(scale).enumerate() {
                let score = (open.count_ones() as f32 * scale).to_bits() & !0xff
                    | (MAX_SIZE * kind + place) as u32;
                best = best.min(if lines.unfilled >> place & 1 == 1 { score } else { u32::MAX });
            }
        }
        let line = best as usize & 0xff;
        match best {
            u32::MAX => Next::Solved,
            _ => Next::Branch(
                line,
                self.state()[line / MAX_SIZE].open[line % MAX_SIZE].count_ones() as usize,
            ),
        }
    }

    #[inline(always)]
    fn square(&self, line: Line, index: usize) -> Move {
        let kind = line / MAX_SIZE;
        let place = line % MAX_SIZE;
        let along = ones(self.state()[kind].open[place]).nth(index).unwrap_or(0);
        let (row, column) = if kind.is_multiple_of(2) { (place, along) } else { (along, place) };
        Move { color: kind / 2, row: self.index_of[0][row], column: self.index_of[1][column] }
    }

    #[inline(always)]
    fn place(&mut self, queen: Move, forced: bool) {
        if !forced {
            let state = self.top..self.top + self.kinds;
            self.top = state.end;
            if self.top == self.states.len() {
                self.states.extend_from_within(state);
            } else {
                self.states.copy_within(state, self.top);
            }
        }
        let size = self.residue.size();
        let row = self.residue.rows[queen.row];
        let column = self.residue.columns[queen.column];
        let rows_entry = self.top + 2 * queen.color;
        self.states[rows_entry].place_queen(self.isa, size, row, column);
        self.states[rows_entry + 1].place_queen(self.isa, size, column, row);
        if self.residue.colors == 2 {
            self.exclude(Move { color: 1 - queen.color, ..queen });
        }
    }

    #[inline(always)]
    fn undo(&mut self) {
        self.top -= self.kinds;
    }

    #[inline(always)]
    fn exclude(&mut self, queen: Move) {
        let row = self.residue.rows[queen.row];
        let column = self.residue.columns[queen.column];
        self.states[self.top + 2 * queen.color].close(row, 1 << column);
        self.states[self.top + 2 * queen.color + 1].close(column, 1 << row);
    }
}
