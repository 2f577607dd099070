//! The one validator. It restates the rules from scratch and shares no code with any solver.

use std::fmt;

use super::{Diagonals, Problem, Solution, Square};

/// The first rule that a placement breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Violation {
    /// The placement has this number of colors, which differs from that of the problem.
    Colors(usize),
    /// A color has this many queens, which is not the size of the board.
    Queens(usize),
    /// A queen is off the board.
    OffBoard(Square),
    /// A queen stands on a blocked square.
    Blocked(Square),
    /// Two queens of one color share a column or a diagonal, or are a leap apart.
    Attack(Square, Square),
    /// Two queens of one color are in one region.
    SameRegion(Square, Square),
    /// A pre-placed queen is not in the placement.
    Missing(Square),
    /// A white and a black queen stand on one square.
    Shared(Square),
}

impl Violation {
    /// The violation in words, with rows and columns counted from `origin`.
    pub fn describe(&self, origin: usize) -> String {
        let at = |square: &Square| square.counted_from(origin);
        match self {
            Self::Colors(1) => "it has one color, and the problem has two".into(),
            Self::Colors(_) => "it has two colors, and the problem has one".into(),
            Self::Queens(found) => {
                format!("it needs one queen in each row, but has {found} in all")
            }
            Self::OffBoard(queen) => format!("the queen {} is off the board", at(queen)),
            Self::Blocked(queen) => format!("the queen {} stands on a blocked square", at(queen)),
            Self::Attack(a, b) => format!("the queens {} and {} attack each other", at(a), at(b)),
            Self::SameRegion(a, b) => {
                format!("the queens {} and {} are in one region", at(a), at(b))
            }
            Self::Missing(queen) => format!("the pre-placed queen {} is missing", at(queen)),
            Self::Shared(square) => format!("both colors have a queen on {}", at(square)),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(0))
    }
}

impl std::error::Error for Violation {}

/// Checks that `solution` solves `problem`, in time linear in their sizes.
///
/// ```
/// use queenlab_core::{Problem, Solution, validate};
///
/// assert!(validate(&Problem::open(4), &Solution::new(vec![1, 3, 0, 2])).is_ok());
/// let violation = validate(&Problem::open(4), &Solution::new(vec![1, 3, 2, 0])).unwrap_err();
/// assert_eq!(violation.to_string(), "the queens (1,3) and (2,2) attack each other");
/// ```
///
/// # Errors
/// The first rule that the placement breaks.
pub fn validate(problem: &Problem, solution: &Solution) -> Result<(), Violation> {
    let colors = solution.by_color().count();
    if colors != problem.colors() {
        return Err(Violation::Colors(colors));
    }
    for columns in solution.by_color() {
        check_no_attacks(problem, columns)?;
        if let Some(&square) = problem.blocked().iter().find(|s| columns[s.row()] == s.column()) {
            return Err(Violation::Blocked(square));
        }
    }
    let white = solution.columns();
    if let Some(&queen) = problem.queens().iter().find(|q| white[q.row()] != q.column()) {
        return Err(Violation::Missing(queen));
    }
    let black = solution.black_columns().unwrap_or_default();
    match white.iter().zip(black).position(|(white, black)| white == black) {
        Some(row) => Err(Violation::Shared(Square::new(row, white[row]))),
        None => Ok(()),
    }
}

/// Checks that `columns` puts one queen in each row, and that no two attack.
fn check_no_attacks(problem: &Problem, columns: &[usize]) -> Result<(), Violation> {
    let (size, rules) = (problem.size(), problem.rules());
    if columns.len() != size {
        return Err(Violation::Queens(columns.len()));
    }
    let queen = |row: usize| Square::new(row, columns[row]);
    if let Some(row) = columns.iter().position(|&column| column >= size) {
        return Err(Violation::OffBoard(queen(row)));
    }
    // The numbers of the three lines through a row's queen. The columns and the two kinds of diagonal are
    // numbered in one sequence, so that one array can mark them all.
    let lines = |row: usize| {
        let column = columns[row];
        let (sum, difference) = (row + column, size + row - column);
        if rules.diagonals() == Diagonals::Wrapped {
            [column, size + sum % size, 3 * size + difference % size]
        } else {
            [column, size + sum, 3 * size + difference]
        }
    };
    let lines_that_count = match rules.diagonals() {
        Diagonals::None => 1,
        Diagonals::Rising => 2,
        Diagonals::Both | Diagonals::Wrapped => 3,
    };
    let mut taken = vec![false; 5 * size];
    for row in 0..size {
        for &line in &lines(row)[..lines_that_count] {
            if std::mem::replace(&mut taken[line], true) {
                let earlier = (0..row).find(|&earlier| lines(earlier).contains(&line));
                return Err(Violation::Attack(queen(earlier.unwrap_or(row)), queen(row)));
            }
        }
    }
    for (down, across) in rules.leaps().flat_map(|(short, long)| [(short, long), (long, short)]) {
        if let Some(row) =
            (down..size).find(|&row| columns[row].abs_diff(columns[row - down]) == across)
        {
            return Err(Violation::Attack(queen(row - down), queen(row)));
        }
    }
    if let Some(regions) = problem.regions() {
        let mut row_in_region = vec![None; size];
        for row in 0..size {
            if let Some(earlier) = row_in_region[regions.number_at(queen(row))].replace(row) {
                return Err(Violation::SameRegion(queen(earlier), queen(row)));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(problem: &Problem, columns: &[usize]) -> Result<(), Violation> {
        validate(problem, &Solution::new(columns.to_vec()))
    }

    #[test]
    fn exactly_the_published_number_of_all_placements_pass() {
        for (size, published) in [1, 1, 0, 0, 2, 10, 4].into_iter().enumerate() {
            let placement = |code: usize| -> Vec<_> {
                (0..size).map(|row| code / size.pow(row as u32) % size).collect()
            };
            let valid = (0..size.pow(size as u32))
                .filter(|&code| check(&Problem::open(size), &placement(code)).is_ok());
            assert_eq!(valid.count(), published, "n = {size}");
        }
    }

    #[test]
    fn each_broken_rule_is_named() {
        let open = Problem::open(4);
        let good = [1, 3, 0, 2];
        let at = Square::new;
        assert_eq!(check(&open, &good[..3]), Err(Violation::Queens(3)));
        assert_eq!(check(&open, &[1, 3, 0, 4]), Err(Violation::OffBoard(at(3, 4))));
        assert_eq!(check(&open, &[1, 3, 1, 2]), Err(Violation::Attack(at(0, 1), at(2, 1))));
        assert_eq!(check(&open, &[0, 3, 2, 1]), Err(Violation::Attack(at(1, 3), at(2, 2))));
        let blocked = open.clone().with_blocked([(2, 0)]).unwrap();
        assert_eq!(check(&blocked, &good), Err(Violation::Blocked(at(2, 0))));
        let placed = open.clone().with_queens([(0, 2)]).unwrap();
        assert_eq!(check(&placed, &good), Err(Violation::Missing(at(0, 2))));
        let two = open.with_two_colors().unwrap();
        assert_eq!(check(&two, &good), Err(Violation::Colors(1)));
        let pair =
            |black: [usize; 4]| validate(&two, &Solution::two_color(good.to_vec(), black.to_vec()));
        assert_eq!(pair(good), Err(Violation::Shared(at(0, 1))));
        assert_eq!(pair([2, 0, 1, 3]), Err(Violation::Attack(at(1, 0), at(2, 1))));
        assert_eq!(pair([2, 0, 3, 1]), Ok(()));
    }
}
