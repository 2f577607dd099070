//! The states that the textbook local searches move through: boards with a queen in every row, attacked or
//! not.

use fastrand::Rng;

use crate::board::{Candidates, Problem, Solution};

/// The columns that each queen may take. Queens are numbered by row, the black ones after the white.
pub(super) struct Space {
    size: usize,
    colors: usize,
    /// The allowed columns of each row.
    choices: Vec<Vec<usize>>,
}

impl Space {
    /// `None` if some row has no square for a queen.
    pub fn from_problem(problem: &Problem) -> Option<Self> {
        let size = problem.size();
        let board = Candidates::from_problem(problem);
        let choices: Vec<Vec<_>> = (0..size).map(|row| board.columns_in(row).collect()).collect();
        let space = Self { size, colors: problem.colors(), choices };
        if space.choices.iter().any(Vec::is_empty) { None } else { Some(space) }
    }

    pub fn queens(&self) -> usize {
        self.size * self.colors
    }

    /// The number of pairs of queens that could be in conflict.
    pub fn pairs(&self) -> usize {
        let per_color = self.size * self.size.saturating_sub(1) / 2;
        self.colors * per_color + (self.colors - 1) * self.size
    }

    pub fn choices(&self, queen: usize) -> &[usize] {
        &self.choices[self.row(queen)]
    }

    fn row(&self, queen: usize) -> usize {
        if queen < self.size { queen } else { queen - self.size }
    }

    pub fn random_column(&self, queen: usize, random: &mut Rng) -> usize {
        let choices = self.choices(queen);
        choices[random.usize(..choices.len())]
    }

    pub fn random_state(&self, random: &mut Rng) -> State<'_> {
        self.state((0..self.queens()).map(|queen| self.random_column(queen, random)).collect())
    }

    pub fn state(&self, columns: Vec<usize>) -> State<'_> {
        let on_line = vec![0; LINES_PER_ROW * self.queens()];
        let placed = Vec::with_capacity(columns.len());
        let mut state = State { space: self, columns: placed, on_line, conflicts: 0 };
        for (queen, column) in columns.into_iter().enumerate() {
            state.conflicts += state.attackers(queen, column);
            state.put(queen, column);
            state.columns.push(column);
        }
        state
    }
}

/// A board of n rows needs 5n counters: it has n columns, and fewer than 2n diagonals in each direction.
const LINES_PER_ROW: usize = 5;

#[derive(Clone)]
pub(super) struct State<'a> {
    space: &'a Space,
    columns: Vec<usize>,
    /// The number of queens on each column and diagonal, for each color. With these, a move is judged without
    /// looking at every queen.
    on_line: Vec<usize>,
    conflicts: usize,
}

impl State<'_> {
    /// The column of each queen.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The number of pairs of queens that attack each other or share a square. A solution has none.
    pub fn conflicts(&self) -> usize {
        self.conflicts
    }

    /// The number of conflicts that there would be if `queen` moved to a different `column`.
    pub fn conflicts_after(&self, queen: usize, column: usize) -> usize {
        // Where it stands, a queen counts itself on each of its three lines.
        let lost = self.attackers(queen, self.columns[queen]) - 3;
        self.conflicts - lost + self.attackers(queen, column)
    }

    /// Moves `queen` to another `column`.
    pub fn move_to(&mut self, queen: usize, column: usize) {
        self.conflicts = self.conflicts_after(queen, column);
        for line in self.lines(queen, self.columns[queen]) {
            self.on_line[line] -= 1;
        }
        self.put(queen, column);
        self.columns[queen] = column;
    }

    pub fn into_solution(self) -> Solution {
        Solution::from_sequence(self.columns, self.space.colors)
    }

    fn put(&mut self, queen: usize, column: usize) {
        for line in self.lines(queen, column) {
            self.on_line[line] += 1;
        }
    }

    fn attackers(&self, queen: usize, column: usize) -> usize {
        let size = self.space.size;
        let other_color = if queen < size { queen + size } else { queen - size };
        let shares_square = self.columns.get(other_color) == Some(&column);
        let on_lines: usize =
            self.lines(queen, column).iter().map(|&line| self.on_line[line]).sum();
        on_lines + usize::from(shares_square)
    }

    /// The indices in `on_line` of the column, the rising diagonal and the falling diagonal of `queen` on
    /// `column`.
    fn lines(&self, queen: usize, column: usize) -> [usize; 3] {
        let size = self.space.size;
        let row = self.space.row(queen);
        let start = LINES_PER_ROW * (queen - row);
        [start + column, start + size + row + column, start + 4 * size + row - column]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conflicts_pair_by_pair(columns: &[usize], size: usize) -> usize {
        let pairs = (0..columns.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let clash = |&(a, b): &(usize, usize)| {
            let apart = columns[a].abs_diff(columns[b]);
            if a / size == b / size {
                apart == 0 || apart == a - b
            } else {
                apart == 0 && a - b == size
            }
        };
        pairs.filter(clash).count()
    }

    #[test]
    fn conflicts_stay_right_through_any_moves() {
        let mut random = Rng::with_seed(1);
        for problem in [Problem::open(7), Problem::open(5).with_two_colors().unwrap()] {
            let space = Space::from_problem(&problem).unwrap();
            let mut state = space.random_state(&mut random);
            for _ in 0..500 {
                let expected = conflicts_pair_by_pair(state.columns(), problem.size());
                assert_eq!(state.conflicts(), expected);
                let queen = random.usize(..space.queens());
                let column = space.random_column(queen, &mut random);
                if column != state.columns()[queen] {
                    state.move_to(queen, column);
                }
            }
        }
    }
}
