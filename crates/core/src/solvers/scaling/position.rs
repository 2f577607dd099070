//! The endgame's form of a board. The open squares get new, compact numbers, so that a position fits in one
//! vector.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::board::{Board, MAX_SIZE, falling, rising};
use crate::sys::bits::ones;

/// The number of lines (rows and columns) that a position keeps track of, or *watches*, one in each vector
/// lane. All open rows are watched, and the remaining lanes go to open columns, from the middle outwards. A
/// column that is not watched still gets one queen at most, and so in the end exactly one.
const WATCHED: usize = 32;
/// A watched line takes 16 bits: one for each of its open squares, and a top bit that is set until it has a
/// queen.
pub(super) const MAX_SQUARES_PER_LINE: usize = 15;
const NEEDS_A_QUEEN: u16 = 1 << MAX_SQUARES_PER_LINE;
/// Squares are numbered with one byte, so there are this many numbers.
const SQUARE_NUMBERS: usize = 256;
/// The remaining slack runs from 0 to 255. The table of affordable squares has one entry per step of this
/// size.
const SLACK_STEP: usize = 8;

/// The state of the board in the endgame: for each watched line, its open squares and whether it needs a
/// queen.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Position([u16; WATCHED]);

impl Position {
    pub const EMPTY: Self = Self([0; WATCHED]);

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S) -> u16x32<S> {
        u16x32::from_slice(simd, &self.0)
    }

    #[inline(always)]
    fn from_vector<S: Simd>(vector: u16x32<S>) -> Self {
        Self(vector.into())
    }

    /// The watched line with the fewest open squares among those that need a queen. The first one wins a tie.
    #[inline(always)]
    pub fn shortest_line<S: Simd>(&self, simd: S) -> Choice {
        // Each lane gets its number of set bits in the high byte, and its own index in the low byte.
        // Subtracting 256 discounts the `NEEDS_A_QUEEN` bit. A line that has its queen has no bits set at
        // all, so it wraps around to a large number that is never the minimum.
        let lines = u16x32::from_fn(simd, |line| (line as u16).wrapping_sub(256));
        Choice(((self.vector(simd).count_ones() << 8) + lines).reduce_min())
    }
}

/// The line to branch on: its lane in the low byte, and the number of its open squares in the high byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice(u16);

impl Choice {
    #[inline(always)]
    pub fn squares(self) -> usize {
        usize::from(self.0 >> 8)
    }
}

/// Look-up tables that say how a queen on each square changes a position. They are filled anew for each
/// endgame.
pub(super) struct Tables {
    /// `places`, `costs` and `spared` are indexed by the number of a square. They hold its row and column,
    /// its cost, and the bits of a position that survive when a queen is put on it.
    places: [(u8, u8); SQUARE_NUMBERS],
    costs: [u8; SQUARE_NUMBERS],
    spared: [Position; SQUARE_NUMBERS],
    /// For each watched line, the number of the square that each of its bits stands for.
    squares: [[u8; 16]; WATCHED],
    /// For each step of the remaining slack, a mask of the squares whose cost is in that step or a lower one.
    affordable: [Position; 256 / SLACK_STEP],
    /// For each row, column and diagonal (as `lines_through` numbers them), a mask of the squares on it.
    bits_on: [Position; 6 * MAX_SIZE],
}

impl Tables {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            places: [(0, 0); _],
            costs: [0; _],
            spared: [Position::EMPTY; _],
            squares: [[0; _]; _],
            affordable: [Position::EMPTY; _],
            bits_on: [Position::EMPTY; _],
        })
    }

    /// Fills the tables for `board`, and returns its position.
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        cost_of: impl Fn(usize, usize) -> u8,
    ) -> Position {
        let mut count = 0;
        let mut column_lengths = [0; MAX_SIZE];
        for row in ones(board.rows) {
            for column in ones(board.open[row]) {
                self.places[count] = (row as u8, column as u8);
                self.costs[count] = cost_of(row, column);
                column_lengths[column] += 1;
                count += 1;
            }
        }
        let (watched, root) = watch_lines(board, &column_lengths);

        // Clearing only the lines that a board of this size has is quicker than clearing all.
        let size = board.size;
        let diagonals =
            [2 * MAX_SIZE..2 * (MAX_SIZE + size), 5 * MAX_SIZE - size..5 * MAX_SIZE + size];
        for lines in [0..size, MAX_SIZE..MAX_SIZE + size].into_iter().chain(diagonals) {
            self.bits_on[lines].fill(Position::EMPTY);
        }
        self.affordable.fill(Position::EMPTY);
        let mut next_bits = [0; WATCHED];
        for square in 0..count {
            let lines = lines_through(self.place_of(square as u8));
            for lane in [watched[lines[0]], watched[lines[1]]].into_iter().flatten() {
                let lane = usize::from(lane) % WATCHED;
                let bit = next_bits[lane] % 16;
                next_bits[lane] += 1;
                self.squares[lane][bit] = square as u8;
                for line in lines {
                    self.bits_on[line].0[lane] |= 1 << bit;
                }
                self.affordable[usize::from(self.costs[square]) / SLACK_STEP].0[lane] |= 1 << bit;
            }
        }

        let mut cheaper = u16x32::splat(simd, NEEDS_A_QUEEN);
        for step in &mut self.affordable {
            cheaper |= step.vector(simd);
            *step = Position::from_vector(cheaper);
        }
        for square in 0..count {
            let lines = lines_through(self.place_of(square as u8));
            let mut attacked = u16x32::splat(simd, 0);
            for line in lines {
                attacked |= self.bits_on[line].vector(simd);
            }
            self.spared[square] = Position::from_vector(!attacked);
            for lane in [watched[lines[0]], watched[lines[1]]].into_iter().flatten() {
                self.spared[square].0[usize::from(lane) % WATCHED] = 0;
            }
        }
        root
    }

    /// The row and the column of `square`.
    #[inline(always)]
    pub fn place_of(&self, square: u8) -> (usize, usize) {
        let (row, column) = self.places[usize::from(square)];
        (usize::from(row) % MAX_SIZE, usize::from(column) % MAX_SIZE)
    }

    /// Puts a queen on `square`, and returns the new position and the slack that remains.
    #[inline(always)]
    pub fn place<S: Simd>(
        &self,
        simd: S,
        position: &Position,
        slack: u8,
        square: u8,
    ) -> (Position, u8) {
        let slack = slack.saturating_sub(self.costs[usize::from(square)]);
        let affordable = self.affordable[usize::from(slack) / SLACK_STEP].vector(simd);
        let spared = self.spared[usize::from(square)].vector(simd);
        (Position::from_vector(position.vector(simd) & spared & affordable), slack)
    }

    /// Returns a function that gives the next open square of the chosen line on each call. It may always be
    /// called twice, and gives an arbitrary square once the line has no more.
    #[inline(always)]
    pub fn squares_of(&self, position: &Position, choice: Choice) -> impl FnMut() -> u8 {
        let line = usize::from(choice.0) % WATCHED;
        let squares = &self.squares[line];
        let mut bits = u32::from(position.0[line]) | 0b11 << 16;
        move || {
            let square = squares[(bits.trailing_zeros() % 16) as usize];
            bits &= bits - 1;
            square
        }
    }
}

/// Chooses the lines to watch. Returns the vector lane of each watched row and column, and the starting
/// position, in which all their squares are open.
///
/// Lines in the middle of the board get the first lanes, so that they win ties when a line is chosen for
/// branching. Their queens attack the most squares.
#[inline(always)]
fn watch_lines(
    board: &Board,
    column_lengths: &[usize; MAX_SIZE],
) -> ([Option<u8>; 2 * MAX_SIZE], Position) {
    let mut watched = [None; _];
    let mut root = Position::EMPTY;
    let mut lanes = 0;
    let mut watch = |line: usize, length: usize| {
        watched[line] = Some(lanes);
        root.0[usize::from(lanes)] = NEEDS_A_QUEEN | ((1 << length) - 1);
        lanes += 1;
    };
    let mut room_for_columns = WATCHED - board.open_rows();
    let middle = board.size / 2;
    for turn in 0..board.size {
        let place = if turn % 2 == 0 { middle + turn / 2 } else { middle - turn.div_ceil(2) };
        if board.rows >> place & 1 == 1 {
            watch(place, board.open[place].count_ones() as usize);
        }
        let fits = room_for_columns > 0 && column_lengths[place] <= MAX_SQUARES_PER_LINE;
        if board.columns >> place & 1 == 1 && fits {
            watch(MAX_SIZE + place, column_lengths[place]);
            room_for_columns -= 1;
        }
    }
    (watched, root)
}

/// The indices of the row, the column and the two diagonals of a square, in a common numbering of all lines.
#[inline(always)]
fn lines_through((row, column): (usize, usize)) -> [usize; 4] {
    [
        row,
        MAX_SIZE + column,
        2 * MAX_SIZE + rising(row, column),
        4 * MAX_SIZE + falling(row, column),
    ]
}
