//! Boards of up to 64 columns: the open squares of a line are one word.
//!
//! Only lines that still need a queen are kept, side by side, so that each pass over them is a
//! short loop that the compiler turns into vector instructions.

use super::residue::{Move, Residue};
use super::search::{Board, Line, Step};
use crate::solver::ones;

pub(super) const MAX_SIZE: usize = 64;

/// The loops run over whole groups of this many lines, so that they need no scalar tail.
const GROUP: usize = 8;

/// The rows, or the columns, of one color that have no queen yet.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lines {
    /// A bit for each open square, by its place on the real board.
    open: [u64; MAX_SIZE],
    /// The place of each line on the real board.
    place: [u8; MAX_SIZE],
    len: usize,
}

impl Lines {
    /// Closes what a queen attacks that stands on line `line`, at `along`, and drops that line.
    #[inline(always)]
    fn place_queen(&mut self, line: u8, along: u8) {
        let slot = self.slot_of(line);
        self.len -= 1;
        (self.open[slot], self.place[slot]) = (self.open[self.len], self.place[self.len]);
        let (queen, groups) = (1u64 << along, self.len.div_ceil(GROUP));
        let lines =
            self.open.as_chunks_mut::<GROUP>().0.iter_mut().zip(self.place.as_chunks::<GROUP>().0);
        for (open, places) in lines.take(groups) {
            for lane in 0..GROUP {
                let distance = u64::from(places[lane].abs_diff(line)) & 63;
                open[lane] &= !(queen | queen << distance | queen >> distance);
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, line: u8, along: u8) {
        let slot = self.slot_of(line);
        if slot < self.len {
            self.open[slot] &= !(1 << along);
        }
    }

    /// At least `len` if the line has its queen.
    #[inline(always)]
    fn slot_of(&self, line: u8) -> usize {
        let mut matching = 0u64;
        for (slot, &place) in self.place.iter().enumerate() {
            matching |= u64::from(place == line) << slot;
        }
        matching.trailing_zeros() as usize
    }

    /// The slots whose lines have at most one open square.
    #[inline(always)]
    fn urgent(&self) -> u64 {
        let mut urgent = 0u64;
        for (group, open) in
            self.open.as_chunks::<GROUP>().0.iter().enumerate().take(self.len.div_ceil(GROUP))
        {
            let mut lanes = 0u8;
            for (lane, open) in open.iter().enumerate() {
                lanes |= u8::from(open & open.wrapping_sub(1) == 0) << lane;
            }
            urgent |= u64::from(lanes) << (group * GROUP);
        }
        urgent & u64::MAX.checked_shr(64 - self.len as u32).unwrap_or(0)
    }
}

pub(super) struct Narrow<'a> {
    residue: &'a Residue,
    /// From a place on the real board to an index of the residue: for rows, and for columns.
    index_of: [[usize; MAX_SIZE]; 2],
    /// A stack of states. Each has the rows and the columns of each color in turn.
    states: Vec<Lines>,
    top: usize,
    per_state: usize,
}

impl<'a> Narrow<'a> {
    #[inline(always)]
    pub fn new(residue: &'a Residue) -> Self {
        let mut index_of = [[0; MAX_SIZE]; 2];
        let mut empty =
            [Lines { open: [0; MAX_SIZE], place: [0; MAX_SIZE], len: residue.open_rows() }; 2];
        for (direction, places) in [&residue.rows, &residue.columns].into_iter().enumerate() {
            for (index, &place) in places.iter().enumerate() {
                (index_of[direction][place], empty[direction].place[index]) = (index, place as u8);
            }
        }
        let mut states = empty.repeat(residue.colors);
        for Move { color, row, column } in residue.moves() {
            states[2 * color].open[row] |= 1 << residue.columns[column];
            states[2 * color + 1].open[column] |= 1 << residue.rows[row];
        }
        Self { residue, index_of, per_state: states.len(), states, top: 0 }
    }

    #[inline(always)]
    fn state(&self) -> &[Lines] {
        &self.states[self.top..][..self.per_state]
    }

    #[inline(always)]
    fn line(&self, kind: usize, place: u8) -> Line {
        kind * self.residue.open_rows() + self.index_of[kind % 2][usize::from(place) % MAX_SIZE]
    }

    #[inline(always)]
    fn places(&self, queen: Move) -> (u8, u8) {
        (self.residue.rows[queen.row] as u8, self.residue.columns[queen.column] as u8)
    }
}

impl Board for Narrow<'_> {
    #[inline(always)]
    fn inspect(&self, scale: &[f32]) -> Step {
        let mut forced = None;
        for (kind, lines) in self.state().iter().enumerate() {
            for slot in ones(lines.urgent()) {
                let line = self.line(kind, lines.place[slot]);
                if lines.open[slot] == 0 {
                    return Step::DeadEnd(line);
                }
                forced = Some(line);
            }
        }
        if let Some(line) = forced {
            return Step::Branch(line, 1);
        }
        // The bits of a positive float order like the float, so one integer minimum finds the line.
        let mut best = u64::MAX;
        for (kind, lines) in self.state().iter().enumerate() {
            for (open, &place) in lines.open[..lines.len].iter().zip(&lines.place) {
                let (line, squares) = (self.line(kind, place), open.count_ones());
                let score = (squares as f32 * scale[line]).to_bits();
                best = best.min(u64::from(score) << 32 | (line as u64) << 8 | u64::from(squares));
            }
        }
        if best == u64::MAX {
            Step::Solved
        } else {
            Step::Branch(best as u32 as usize >> 8, usize::from(best as u8))
        }
    }

    #[inline(always)]
    fn square(&self, line: Line, index: usize) -> Move {
        let open_rows = self.residue.open_rows() as u32;
        let (kind, own) = ((line as u32 / open_rows) as usize, (line as u32 % open_rows) as usize);
        let (lines, is_row) = (&self.state()[kind], kind % 2 == 0);
        let place = if is_row { self.residue.rows[own] } else { self.residue.columns[own] };
        let along = ones(lines.open[lines.slot_of(place as u8)]).nth(index).unwrap_or(0);
        let other = self.index_of[1 - kind % 2][along];
        let (row, column) = if is_row { (own, other) } else { (other, own) };
        Move { color: kind / 2, row, column }
    }

    #[inline(always)]
    fn place(&mut self, queen: Move, forced: bool) {
        if !forced {
            let state = self.top..self.top + self.per_state;
            self.top = state.end;
            if self.top == self.states.len() {
                self.states.extend_from_within(state);
            } else {
                self.states.copy_within(state, self.top);
            }
        }
        let (row, column) = self.places(queen);
        for (color, [rows, columns]) in
            self.states[self.top..][..self.per_state].as_chunks_mut().0.iter_mut().enumerate()
        {
            if color == queen.color {
                rows.place_queen(row, column);
                columns.place_queen(column, row);
            } else {
                rows.close(row, column);
                columns.close(column, row);
            }
        }
    }

    #[inline(always)]
    fn undo(&mut self) {
        self.top -= self.per_state;
    }

    #[inline(always)]
    fn exclude(&mut self, queen: Move) {
        let (row, column) = self.places(queen);
        self.states[self.top + 2 * queen.color].close(row, column);
        self.states[self.top + 2 * queen.color + 1].close(column, row);
    }
}
