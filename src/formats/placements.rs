//! Queens as someone wrote them, which need not be a placement by the rules.

use crate::board::{Solution, Square, Violation};

pub(crate) struct Placement {
    /// Where it starts.
    pub line: usize,
    /// By color.
    pub queens: Vec<Vec<Square>>,
}

impl Placement {
    /// The column of each row, if each of `size` rows has exactly one queen of each color.
    pub fn to_solution(&self, size: usize) -> Result<Solution, Violation> {
        let mut sequence = Vec::new();
        for queens in &self.queens {
            let mut columns = vec![None; queens.len()];
            for &queen in queens {
                match columns.get_mut(queen.row()).and_then(|column| column.replace(queen.column()))
                {
                    Some(other) => {
                        return Err(Violation::Attack(Square::new(queen.row(), other), queen));
                    }
                    None if queens.len() == size && queen.row() >= size => {
                        return Err(Violation::OffBoard(queen));
                    }
                    None => {}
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
