//! Simulates backtracking with the bugs ("slips") that real programs have, to see whether one of them
//! reproduces a program's wrong answers.

use std::collections::HashSet;

use queenlab_core::board::{Candidates, Problem, Solution, Square};

/// The largest board that is simulated, since a search with a bug can find far more placements than a right
/// one.
pub(super) const MAX_SIZE: usize = 8;

/// Whether a program notices that a queen on the first square attacks the second square, which is in a later
/// row. The third argument is the board size.
type Sees = fn(Square, Square, usize) -> bool;

#[derive(Clone, Copy)]
pub(super) enum Slip {
    /// The search notices only the diagonal attacks for which this function returns true.
    Diagonals(Sees),
    /// Attacked squares are flagged on the board, and removing a queen clears the flags of all squares that
    /// it attacks, even those that another queen still attacks.
    CarelessUndo,
    /// Removing a queen fails to mark some of its lines as free. The flags say which ones stay marked: the
    /// column, the rising diagonal and the falling diagonal.
    MarksStay([bool; 3]),
    /// A queen is never lifted from the board, so it goes on attacking the rows below.
    QueensStay,
}

const ONE_DIRECTION: &str =
    "The answers are those of a search that checks only one of the two diagonal directions.";
const WRONG_RANGE: &str = "The answers are those of a diagonal check that stops one square before the edge: look at the bounds of its loop.";

const NO_UNDO: &str = "The answers are those of a search that forgets to undo a move. When it comes back from a queen, it must take that queen and all its marks away.";

pub(super) const SLIPS: [(&str, Slip); 18] = [
    (
        "The answers are those of rooks: are the diagonals checked at all?",
        Slip::Diagonals(|_, _, _| false),
    ),
    (ONE_DIRECTION, Slip::Diagonals(|queen, square, _| falls(queen, square))),
    (ONE_DIRECTION, Slip::Diagonals(|queen, square, _| rises(queen, square))),
    (
        "The counts are right if diagonals are checked against the previous row only. Check every earlier row.",
        Slip::Diagonals(|queen, square, _| {
            attacks(queen, square) && square.row() == queen.row() + 1
        }),
    ),
    (WRONG_RANGE, Slip::Diagonals(|queen, square, _| attacks(queen, square) && queen.row() > 0)),
    (WRONG_RANGE, Slip::Diagonals(|queen, square, _| attacks(queen, square) && queen.column() > 0)),
    (
        WRONG_RANGE,
        Slip::Diagonals(|queen, square, size| attacks(queen, square) && queen.column() < size - 1),
    ),
    (
        WRONG_RANGE,
        Slip::Diagonals(|queen, square, _| {
            rises(queen, square) || falls(queen, square) && queen.row() > 0 && queen.column() > 0
        }),
    ),
    (
        WRONG_RANGE,
        Slip::Diagonals(|queen, square, size| {
            attacks(queen, square) && square.row() - queen.row() < size - 1
        }),
    ),
    (
        "The answers are those of a search that numbers a diagonal by |row - column|, which gives two diagonals one number.",
        Slip::Diagonals(|queen, square, _| {
            rises(queen, square)
                || queen.row().abs_diff(queen.column()) == square.row().abs_diff(square.column())
        }),
    ),
    (
        "The answers are those of a search that keeps row + column and row - column in one set. Each direction needs its own.",
        Slip::Diagonals(|queen, square, _| {
            let numbers = |square: Square| {
                [square.row() + square.column(), square.row().wrapping_sub(square.column())]
            };
            numbers(queen).iter().any(|number| numbers(square).contains(number))
        }),
    ),
    (
        "The answers are those of a search whose undo also clears the marks of other queens. Count the attacks on a square, or copy the board.",
        Slip::CarelessUndo,
    ),
    (NO_UNDO, Slip::MarksStay([true, true, true])),
    (NO_UNDO, Slip::MarksStay([false, true, true])),
    (NO_UNDO, Slip::MarksStay([true, false, false])),
    (NO_UNDO, Slip::MarksStay([false, true, false])),
    (NO_UNDO, Slip::MarksStay([false, false, true])),
    (NO_UNDO, Slip::QueensStay),
];

fn rises(queen: Square, square: Square) -> bool {
    queen.row() + queen.column() == square.row() + square.column()
}

fn falls(queen: Square, square: Square) -> bool {
    queen.row() + square.column() == square.row() + queen.column()
}

fn attacks(queen: Square, square: Square) -> bool {
    rises(queen, square) || falls(queen, square)
}

/// What a search finds.
#[derive(Default)]
pub(super) struct Found {
    pub count: i128,
    pub first: Option<Solution>,
}

impl Slip {
    /// Searches `problem`, which has one color and at most [`MAX_SIZE`] rows.
    pub fn search(self, problem: &Problem) -> Found {
        let board = Candidates::from_problem(problem);
        let mut search = Search {
            slip: self,
            board,
            queens: Vec::new(),
            marked: HashSet::new(),
            ever_placed: HashSet::new(),
            found: Found::default(),
        };
        search.fill();
        search.found
    }
}

struct Search {
    slip: Slip,
    board: Candidates,
    queens: Vec<Square>,
    marked: HashSet<Square>,
    ever_placed: HashSet<Square>,
    found: Found,
}

impl Search {
    fn fill(&mut self) {
        let size = self.board.size();
        let row = self.queens.len();
        if row == size {
            self.found.count += 1;
            self.found.first.get_or_insert_with(|| {
                Solution::new(self.queens.iter().map(|queen| queen.column()).collect())
            });
            return;
        }
        for square in (0..size).map(|column| Square::new(row, column)) {
            if self.board.allows(row, square.column()) && self.seems_safe(square) {
                self.queens.push(square);
                self.ever_placed.insert(square);
                self.marked.extend(self.marks_of(square));
                self.fill();
                for mark in self.marks_of(square) {
                    self.marked.remove(&mark);
                }
                self.queens.pop();
            }
        }
    }

    fn seems_safe(&self, square: Square) -> bool {
        match self.slip {
            Slip::Diagonals(sees) => !self.queens.iter().any(|&queen| {
                queen.column() == square.column() || sees(queen, square, self.board.size())
            }),
            Slip::CarelessUndo => !self.marked.contains(&square),
            Slip::MarksStay(stay) => !self.ever_placed.iter().any(|&queen| {
                let shared =
                    [queen.column() == square.column(), rises(queen, square), falls(queen, square)];
                let is_standing = self.queens.contains(&queen);
                shared
                    .into_iter()
                    .zip(stay)
                    .any(|(is_shared, stays)| is_shared && (stays || is_standing))
            }),
            Slip::QueensStay => !self
                .ever_placed
                .iter()
                .any(|&queen| queen.row() < square.row() && queen.attacks(square)),
        }
    }

    fn marks_of(&self, queen: Square) -> Vec<Square> {
        let Slip::CarelessUndo = self.slip else { return Vec::new() };
        let is_attacked = |square: &Square| {
            square.row() > queen.row()
                && (square.column() == queen.column() || attacks(queen, *square))
        };
        Square::all(self.board.size()).filter(is_attacked).collect()
    }
}
