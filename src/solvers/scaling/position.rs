//! The last rows of a board, with their open squares numbered anew so that a position is one vector.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::board::{Board, MAX_SIZE, falling, rising};
use crate::sys::bits::ones;

/// So many lines are watched: all open rows, and open columns from the middle on as far as there is
/// room. A column that is not watched still gets one queen at most, and so in the end exactly one.
const WATCHED: usize = 32;
/// A watched line has a bit for each of its squares, and one more that is set until it has a queen.
pub(super) const MAX_SQUARES_PER_LINE: usize = 15;
const NEEDS_A_QUEEN: u16 = 1 << MAX_SQUARES_PER_LINE;
/// The number of a square is one byte.
const SQUARE_NUMBERS: usize = 256;
/// What is left of the slack is told apart in steps of so many 255ths.
const SLACK_STEP: usize = 8;

/// The bits of each watched line.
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
    fn of<S: Simd>(vector: u16x32<S>) -> Self {
        Self(vector.into())
    }

    /// Of the watched lines that need a queen, the first with the fewest squares.
    #[inline(always)]
    pub fn shortest_line<S: Simd>(&self, simd: S) -> Choice {
        // Taking 256 off takes away the bit for needing a queen. A line that has its queen has no
        // bits at all, so it wraps around to a number that is never the least.
        let lines = u16x32::from_fn(simd, |line| (line as u16).wrapping_sub(256));
        Choice(((self.vector(simd).count_ones() << 8) + lines).reduce_min())
    }
}

/// A watched line in the low byte, and the number of its squares in the high one.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice(u16);

impl Choice {
    #[inline(always)]
    pub fn squares(self) -> usize {
        usize::from(self.0 >> 8)
    }
}

/// What each square does to a position.
pub(super) struct Tables {
    /// By square: its row and its column, its cost, and the bits that a queen on it leaves.
    places: [(u8, u8); SQUARE_NUMBERS],
    costs: [u8; SQUARE_NUMBERS],
    spared: [Position; SQUARE_NUMBERS],
    /// By watched line, the square of each bit.
    squares: [[u8; 16]; WATCHED],
    /// By step of the slack, the squares that cost no more.
    affordable: [Position; 256 / SLACK_STEP],
    /// By line of the whole board, the bits of its squares.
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
            *step = Position::of(cheaper);
        }
        for square in 0..count {
            let lines = lines_through(self.place_of(square as u8));
            let mut attacked = u16x32::splat(simd, 0);
            for line in lines {
                attacked |= self.bits_on[line].vector(simd);
            }
            self.spared[square] = Position::of(!attacked);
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

    /// The position and the slack that a queen on `square` leaves.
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
        (Position::of(position.vector(simd) & spared & affordable), slack)
    }

    /// Each call of the result gives the next square of the chosen line. Two calls are allowed in
    /// any case, and give any square once the line has no more.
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

/// The lane of each row and column that is watched, and the position with all their squares open.
///
/// Lines in the middle come first. They then win a tie, and their queens attack the most.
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

/// The row, the column and the two diagonals of a square, in one numbering of all lines.
#[inline(always)]
fn lines_through((row, column): (usize, usize)) -> [usize; 4] {
    [
        row,
        MAX_SIZE + column,
        2 * MAX_SIZE + rising(row, column),
        4 * MAX_SIZE + falling(row, column),
    ]
}
