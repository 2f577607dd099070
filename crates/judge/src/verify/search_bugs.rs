//! Simulates backtracking with the bugs that real programs have, to see whether one of them
//! reproduces a program's wrong answers.

use std::collections::HashSet;

use queenlab_core::board::{Candidates, Problem, Solution, Square};

/// The largest board that is simulated, since a search with a bug can find far more placements than a right
/// one.
pub(super) const MAX_SIZE: usize = 8;

/// Whether a program notices that a queen on the first square attacks the second square, which is in a later
/// row. The third argument is the board size.
type NoticesAttack = fn(Square, Square, usize) -> bool;

#[derive(Clone, Copy)]
pub(super) enum Bug {
    /// The search notices only the diagonal attacks for which this function returns true.
    Diagonals(NoticesAttack),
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

pub(super) const BUGS: [(&str, Bug); 18] = [
    (
        "The answers are those of rooks: are the diagonals checked at all?",
        Bug::Diagonals(|_, _, _| false),
    ),
    (ONE_DIRECTION, Bug::Diagonals(|queen, square, _| falls(queen, square))),
    (ONE_DIRECTION, Bug::Diagonals(|queen, square, _| rises(queen, square))),
    (
        "The counts are right if diagonals are checked against the previous row only. Check every earlier row.",
        Bug::Diagonals(|queen, square, _| {
            attacks(queen, square) && square.row() == queen.row() + 1
        }),
    ),
    (WRONG_RANGE, Bug::Diagonals(|queen, square, _| attacks(queen, square) && queen.row() > 0)),
    (WRONG_RANGE, Bug::Diagonals(|queen, square, _| attacks(queen, square) && queen.column() > 0)),
    (
        WRONG_RANGE,
        Bug::Diagonals(|queen, square, size| attacks(queen, square) && queen.column() < size - 1),
    ),
    (
        WRONG_RANGE,
        Bug::Diagonals(|queen, square, _| {
            rises(queen, square) || (falls(queen, square) && queen.row() > 0 && queen.column() > 0)
        }),
    ),
    (
        WRONG_RANGE,
        Bug::Diagonals(|queen, square, size| {
            attacks(queen, square) && square.row() - queen.row() < size - 1
        }),
    ),
    (
        "The answers are those of a search that numbers a diagonal by |row - column|, which gives two diagonals one number.",
        Bug::Diagonals(|queen, square, _| {
            rises(queen, square)
                || queen.row().abs_diff(queen.column()) == square.row().abs_diff(square.column())
        }),
    ),
    (
        "The answers are those of a search that keeps row + column and row - column in one set. Each direction needs its own.",
        Bug::Diagonals(|queen, square, _| {
            let numbers = |square: Square| {
                [square.row() + square.column(), square.row().wrapping_sub(square.column())]
            };
            numbers(queen).iter().any(|number| numbers(square).contains(number))
        }),
    ),
    (
        "The answers are those of a search whose undo also clears the marks of other queens. Count the attacks on a square, or copy the board.",
        Bug::CarelessUndo,
    ),
    (NO_UNDO, Bug::MarksStay([true, true, true])),
    (NO_UNDO, Bug::MarksStay([false, true, true])),
    (NO_UNDO, Bug::MarksStay([true, false, false])),
    (NO_UNDO, Bug::MarksStay([false, true, false])),
    (NO_UNDO, Bug::MarksStay([false, false, true])),
    (NO_UNDO, Bug::QueensStay),
];

fn rises(queen: Square, square: Square) -> bool {
    queen.row() + queen.column() == square.row() + square.column()
}

fn falls(queen: Square, square: Square) -> bool {
    queen.row() + square.column() == square.row() + queen.column()
}

/// Whether the two squares share a diagonal.
pub(super) fn attacks(queen: Square, square: Square) -> bool {
    rises(queen, square) || falls(queen, square)
}

/// What a search finds.
#[derive(Default)]
pub(super) struct Found {
    pub count: i128,
    pub first: Option<Solution>,
}

impl Bug {
    /// Searches `problem`, which has one color and at most [`MAX_SIZE`] rows.
    pub fn search(self, problem: &Problem) -> Found {
        let mut search = Search::default();
        search.fill(self, &Candidates::from_problem(problem));
        search.found
    }
}

#[derive(Default)]
struct Search {
    queens: Vec<Square>,
    marked: HashSet<Square>,
    ever_placed: HashSet<Square>,
    found: Found,
}

impl Search {
    fn fill(&mut self, bug: Bug, board: &Candidates) {
        let (size, row) = (board.size(), self.queens.len());
        if row == size {
            let columns = self.queens.iter().map(|queen| queen.column());
            self.found.first.get_or_insert_with(|| Solution::new(columns.collect()));
            self.found.count += 1;
            return;
        }
        for square in (0..size).map(|column| Square::new(row, column)) {
            if board.allows(row, square.column()) && self.seems_safe(bug, square, size) {
                let mut marks = Vec::new();
                if matches!(bug, Bug::CarelessUndo) {
                    marks.extend(
                        Square::all(size).filter(|it| it.row() > row && square.attacks(*it)),
                    );
                }
                self.queens.push(square);
                self.ever_placed.insert(square);
                self.marked.extend(&marks);
                self.fill(bug, board);
                for mark in &marks {
                    self.marked.remove(mark);
                }
                self.queens.pop();
            }
        }
    }

    fn seems_safe(&self, bug: Bug, square: Square, size: usize) -> bool {
        match bug {
            Bug::Diagonals(notices) => !self
                .queens
                .iter()
                .any(|&queen| queen.column() == square.column() || notices(queen, square, size)),
            Bug::CarelessUndo => !self.marked.contains(&square),
            Bug::MarksStay(stay) => !self.ever_placed.iter().any(|&queen| {
                let shared =
                    [queen.column() == square.column(), rises(queen, square), falls(queen, square)];
                let is_standing = self.queens.contains(&queen);
                (0..3).any(|line| shared[line] && (stay[line] || is_standing))
            }),
            Bug::QueensStay => {
                let mut above = self.ever_placed.iter().filter(|queen| queen.row() < square.row());
                !above.any(|queen| queen.attacks(square))
            }
        }
    }
}
