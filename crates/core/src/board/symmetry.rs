//! The eight rotations and reflections of a square board.

use super::{Problem, Solution, Square};

/// A rotation or reflection: first an optional transposition, then optional reversals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Rows become columns.
    pub transposes: bool,
    /// Top becomes bottom.
    pub flips: bool,
    /// Left becomes right.
    pub mirrors: bool,
}

impl Symmetry {
    pub(crate) const MIRROR: Self = Self { transposes: false, flips: false, mirrors: true };
    pub(crate) const TRANSPOSE: Self = Self { transposes: true, flips: false, mirrors: false };

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 4 != 0,
            flips: bits & 2 != 0,
            mirrors: bits & 1 != 0,
        })
    }

    /// The symmetries that leave `problem` unchanged, the identity first.
    pub fn group_of(problem: &Problem) -> Vec<Self> {
        Self::all().filter(|symmetry| symmetry.preserves(problem)).collect()
    }

    /// Whether this maps blocked squares to blocked squares, queens to queens, regions to regions, and keeps the rules.
    pub fn preserves(self, problem: &Problem) -> bool {
        let image = |square: &Square| self.apply(*square, problem.size());
        let keeps = |set: &[Square]| set.iter().all(|one| set.binary_search(&image(one)).is_ok());
        keeps(problem.blocked())
            && keeps(problem.queens())
            && problem.rules().are_kept_by(self)
            && problem.regions().is_none_or(|regions| regions.are_kept_by(self))
    }

    /// Where `square` of a board of `size` rows goes.
    #[inline]
    pub fn apply(self, square: Square, size: usize) -> Square {
        let row = square.row();
        let column = square.column();
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        let reversed = |index: usize, reverse: bool| if reverse { size - 1 - index } else { index };
        Square::new(reversed(row, self.flips), reversed(column, self.mirrors))
    }

    /// Writes the image of the placement `columns`, a permutation, to `image`.
    pub fn apply_to_columns(self, columns: &[usize], image: &mut [usize]) {
        for (row, &column) in columns.iter().enumerate() {
            let square = self.apply(Square::new(row, column), columns.len());
            image[square.row()] = square.column();
        }
    }
}

/// The distinct placements that the symmetries in `group` make of the valid `solution`, the smallest first.
pub fn class_of(solution: &Solution, group: &[Symmetry]) -> Vec<Solution> {
    let size = solution.columns().len();
    let image = |symmetry: &Symmetry| {
        let mut sequence = Vec::new();
        for columns in solution.by_color() {
            let start = sequence.len();
            sequence.resize(start + size, 0);
            symmetry.apply_to_columns(columns, &mut sequence[start..]);
        }
        Solution::from_sequence(sequence, solution.by_color().count())
    };
    let mut class: Vec<_> = group.iter().map(image).collect();
    class.sort_unstable();
    class.dedup();
    class
}

/// The number of distinct placements that the symmetries in `group` make of `columns`, or `None` if `columns`
/// is not the lexicographically first of them. `scratch` is working space of the same length as `columns`.
pub(crate) fn class_size_if_first(
    columns: &[usize],
    group: &[Symmetry],
    scratch: &mut [usize],
) -> Option<usize> {
    let mut fixing = 0;
    for symmetry in group {
        symmetry.apply_to_columns(columns, scratch);
        match (*scratch).cmp(columns) {
            std::cmp::Ordering::Less => return None,
            std::cmp::Ordering::Equal => fixing += 1,
            std::cmp::Ordering::Greater => {}
        }
    }
    Some(group.len() / fixing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_has_only_the_symmetries_of_its_marks() {
        let order = |blocked: &[(usize, usize)], queens: &[(usize, usize)]| {
            let problem = Problem::open(5).with_blocked(blocked.to_vec()).unwrap();
            Symmetry::group_of(&problem.with_queens(queens.to_vec()).unwrap()).len()
        };
        assert_eq!(order(&[], &[(2, 2)]), 8);
        assert_eq!(order(&[(0, 1), (1, 4), (4, 3), (3, 0)], &[]), 4);
        assert_eq!(order(&[(0, 1), (0, 3)], &[]), 2);
        assert_eq!(order(&[(0, 1)], &[(0, 3)]), 1);
    }
}
