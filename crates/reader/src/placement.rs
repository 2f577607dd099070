//! Queens as a user or a program wrote them down. Unlike a `Solution`, they need not be one per row.

use queenlab_core::board::{Problem, Solution, Square, Violation, validate};

pub struct Placement {
    /// The number of the line on which the placement starts.
    pub line: usize,
    /// The squares of the queens, in one list per color.
    pub queens: Vec<Vec<Square>>,
}

impl Placement {
    /// These queens as a solution of `problem`, or the rule that they break.
    pub fn solving(&self, problem: &Problem) -> Result<Solution, Violation> {
        let solution = self.to_solution(problem.size())?;
        validate(problem, &solution).map(|()| solution)
    }

    /// The column of each row, if each of `size` rows has exactly one queen of each color.
    pub fn to_solution(&self, size: usize) -> Result<Solution, Violation> {
        let mut sequence = Vec::new();
        for queens in &self.queens {
            let mut columns = vec![None; queens.len()];
            for &queen in queens {
                if let Some(column) = columns.get_mut(queen.row()) {
                    if let Some(other) = column.replace(queen.column()) {
                        return Err(Violation::Attack(Square::new(queen.row(), other), queen));
                    }
                } else if queens.len() == size {
                    return Err(Violation::OffBoard(queen));
                }
            }
            if queens.len() != size {
                return Err(Violation::Queens(queens.len()));
            }
            sequence.extend(columns.into_iter().flatten());
        }
        Ok(Solution::from_sequence(sequence, self.queens.len()))
    }
}
