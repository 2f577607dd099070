//! The *residue* of a problem: the part of the board that the pre-placed queens leave to be solved.

use std::sync::Arc;

use crate::board::{Candidates, Groups, Problem, Solution, Square};

/// A queen of one color. `row` and `column` are indices into the residue's open rows and open columns.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub color: usize,
    pub row: usize,
    pub column: usize,
}

/// The rows and columns without a pre-placed queen, and the squares where they cross that are
/// neither blocked nor attacked. A large board with ten rows left is a 10x10 table.
#[derive(Clone)]
pub(super) struct Residue {
    pub colors: usize,
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// The column of each row's pre-placed queen, or anything for an open row.
    placed: Vec<usize>,
    /// Whether a queen may stand on each square, indexed by color, open row and open column.
    allowed: Vec<bool>,
    /// The groups of the rules, unless these are plain.
    pub other_rules: Option<Arc<Groups>>,
}

impl Residue {
    /// `None` if the pre-placed queens contradict each other.
    pub fn from_problem(problem: &Problem) -> Option<Self> {
        if !problem.rules().is_plain() {
            return Some(Self::with_other_rules(problem));
        }
        let size = problem.size();
        let mut placed = vec![0; size];
        let mut row_taken = vec![false; size];
        let mut column_taken = vec![false; size];
        let mut rising = vec![false; 2 * size];
        let mut falling = vec![false; 2 * size];
        for &queen in problem.queens() {
            let row = queen.row();
            let column = queen.column();
            let lines = [
                &mut row_taken[row],
                &mut column_taken[column],
                &mut rising[row + column],
                &mut falling[size + row - column],
            ];
            let is_attacked = lines.into_iter().any(|taken| std::mem::replace(taken, true));
            if is_attacked || problem.is_blocked(queen) {
                return None;
            }
            placed[row] = column;
        }
        let open =
            |taken: Vec<bool>| -> Vec<_> { (0..size).filter(|&line| !taken[line]).collect() };
        let rows = open(row_taken);
        let columns = open(column_taken);
        let mut allowed = Vec::with_capacity(rows.len() * columns.len());
        for &row in &rows {
            let is_safe = |&column: &usize| !rising[row + column] && !falling[size + row - column];
            allowed.extend(columns.iter().map(is_safe));
        }
        for square in problem.blocked() {
            if let (Ok(row), Ok(column)) =
                (rows.binary_search(&square.row()), columns.binary_search(&square.column()))
            {
                allowed[row * columns.len() + column] = false;
            }
        }
        let colors = problem.colors();
        Some(Self {
            colors,
            rows,
            columns,
            placed,
            allowed: allowed.repeat(colors),
            other_rules: None,
        })
    }

    /// With other rules every row stays open, and a pre-placed queen is only the last square of hers.
    fn with_other_rules(problem: &Problem) -> Self {
        let (size, colors, board) =
            (problem.size(), problem.colors(), Candidates::from_problem(problem));
        let allowed: Vec<_> =
            Square::all(size).map(|it| board.allows(it.row(), it.column())).collect();
        Self {
            colors,
            rows: (0..size).collect(),
            columns: (0..size).collect(),
            placed: vec![0; size],
            allowed: allowed.repeat(colors),
            other_rules: Some(Arc::clone(board.groups())),
        }
    }

    /// The size of the whole board, including the rows with a pre-placed queen.
    pub fn size(&self) -> usize {
        self.placed.len()
    }

    pub fn open_rows(&self) -> usize {
        self.rows.len()
    }

    /// Every allowed move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let open = self.open_rows();
        (0..self.colors * open).flat_map(move |line| {
            let color = line / open;
            let row = line % open;
            let allowed = &self.allowed[line * open..][..open];
            let columns = (0..open).filter(|&column| allowed[column]);
            columns.map(move |column| Move { color, row, column })
        })
    }

    /// A copy of the residue in which open row number i allows only the open column `columns[i]`. With two
    /// colors, the rows for white are numbered before those for black.
    pub fn with_first_rows(&self, columns: &[usize]) -> Self {
        let mut narrowed = self.clone();
        for (squares, &kept) in narrowed.allowed.chunks_mut(self.open_rows().max(1)).zip(columns) {
            squares.iter_mut().enumerate().for_each(|(column, allowed)| *allowed &= column == kept);
        }
        narrowed
    }

    /// The pre-placed queens together with `moves`, which fill every open row.
    pub fn solution(&self, moves: impl Iterator<Item = Move>) -> Solution {
        let mut columns = self.placed.repeat(self.colors);
        for Move { color, row, column } in moves {
            columns[color * self.size() + self.rows[row]] = self.columns[column];
        }
        Solution::from_sequence(columns, self.colors)
    }
}
