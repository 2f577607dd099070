//! What a board is.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::{Family, Groups, Regions, Rules};
use crate::error::{Error, Result};
use crate::sys::digest::sha256_hex;

/// A square of the board. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: usize,
    column: usize,
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> usize {
        self.row
    }

    /// The column, from 0 at the left.
    pub const fn column(self) -> usize {
        self.column
    }

    /// Every square of a board of `size` rows, row by row.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (0..size).flat_map(move |row| (0..size).map(move |column| Self::new(row, column)))
    }

    /// Whether a plain queen here attacks `other`. A queen does not attack its own square.
    /// [`Problem::attacks`] goes by the rules of a problem.
    pub fn attacks(self, other: Self) -> bool {
        let rows_apart = self.row.abs_diff(other.row);
        let columns_apart = self.column.abs_diff(other.column);
        self != other && (rows_apart == 0 || columns_apart == 0 || rows_apart == columns_apart)
    }

    /// The square as people who count from `origin` (0 or 1) write it.
    pub fn counted_from(self, origin: usize) -> Self {
        Self::new(self.row + origin, self.column + origin)
    }
}

impl From<(usize, usize)> for Square {
    fn from((row, column): (usize, usize)) -> Self {
        Self::new(row, column)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.column)
    }
}

/// A board to solve: a size, blocked squares, pre-placed queens, one or two colors, and rules.
///
/// ```
/// use queenlab_core::Problem;
///
/// let problem = Problem::open(8).with_queens([(3, 3)])?.with_blocked([(0, 1), (7, 7)])?;
/// assert!(problem.is_blocked((0, 1)));
/// assert!(Problem::open(8).with_blocked([(8, 0)]).is_err());
/// # Ok::<(), queenlab_core::Error>(())
/// ```
///
/// It parses from any form of board file, and is displayed as one.
///
/// ```
/// let problem: queenlab_core::Problem = "1 0 1\n1 1 1\n1 1 1".parse()?;
/// assert_eq!(problem.to_string(), ". x .\n. . .\n. . .\n");
/// # Ok::<(), queenlab_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    size: usize,
    two_colors: bool,
    // Both lists are sorted and have no repeats. Unlike a grid, they let an open board of any size cost no
    // memory.
    blocked: Vec<Square>,
    queens: Vec<Square>,
    rules: Rules,
    /// There are regions exactly if the rules have them.
    pub(super) regions: Option<Arc<Regions>>,
}

impl Problem {
    /// An empty board of `size` rows and columns, for one color.
    pub fn open(size: usize) -> Self {
        let (blocked, queens) = (Vec::new(), Vec::new());
        Self { size, two_colors: false, blocked, queens, rules: Rules::QUEENS, regions: None }
    }

    /// An empty board with `rules`, apart from any regions.
    pub fn open_with(size: usize, rules: Rules) -> Self {
        Self { rules: rules.without_regions(), ..Self::open(size) }
    }

    /// Replaces the rules, which are those of plain queens at first.
    ///
    /// # Errors
    /// If the rules have regions and the board has none, or the other way round.
    pub fn with_rules(self, rules: Rules) -> Result<Self> {
        match (rules.has_regions(), &self.regions) {
            (true, None) => {
                Err(Error::Input(format!("the rules {rules} need a board with regions")))
            }
            (false, Some(_)) => Err(Error::Input(format!(
                "the board has regions, which the rules {rules} lack; did you mean {}?",
                rules.with_regions()
            ))),
            _ => Ok(Self { rules, ..self }),
        }
    }

    /// Divides the board into regions, and adds `regions` to its rules. `names` has a letter or a number for
    /// each square, row by row.
    ///
    /// ```
    /// use queenlab_core::{Context, Problem, default_solver};
    ///
    /// let board = Problem::open(4).with_regions("AABBCABBCCDDCCDD".chars())?;
    /// let puzzle = board.with_rules("linkedin".parse()?)?;
    /// assert_eq!(default_solver().count(&puzzle, &Context::new())?, 1);
    /// # Ok::<(), queenlab_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are n² names, of which n are different.
    pub fn with_regions(self, names: impl IntoIterator<Item = impl fmt::Display>) -> Result<Self> {
        let regions = Regions::new(self.size, names.into_iter().map(|name| name.to_string()))?;
        Ok(Self { rules: self.rules.with_regions(), regions: Some(Arc::new(regions)), ..self })
    }

    /// The same size, colors, rules and regions, with no blocked square and no pre-placed queen.
    pub fn without_marks(&self) -> Self {
        let regions = self.regions.clone();
        Self { two_colors: self.two_colors, rules: self.rules, regions, ..Self::open(self.size) }
    }

    /// Blocks more squares. A blocked square takes no queen, but does not stop attacks.
    ///
    /// # Errors
    /// If a square is off the board.
    pub fn with_blocked(
        mut self,
        squares: impl IntoIterator<Item = impl Into<Square>>,
    ) -> Result<Self> {
        add_squares(&mut self.blocked, squares, self.size, "blocked square")?;
        Ok(self)
    }

    /// Pre-places more queens. Queens that attack each other make a problem without solutions.
    ///
    /// # Errors
    /// If a square is off the board, or the problem has two colors.
    pub fn with_queens(
        mut self,
        squares: impl IntoIterator<Item = impl Into<Square>>,
    ) -> Result<Self> {
        add_squares(&mut self.queens, squares, self.size, "queen")?;
        self.refuse_queens_of_unknown_color()
    }

    /// Asks for a set of white queens and a set of black ones, which only compete for squares.
    ///
    /// # Errors
    /// If the problem has pre-placed queens.
    pub fn with_two_colors(mut self) -> Result<Self> {
        self.two_colors = true;
        self.refuse_queens_of_unknown_color()
    }

    fn refuse_queens_of_unknown_color(self) -> Result<Self> {
        if self.two_colors && !self.queens.is_empty() {
            let message =
                "pre-placed queens have no color, so they cannot be combined with two colors";
            return Err(Error::Input(message.into()));
        }
        Ok(self)
    }

    /// The number of rows, which is also the number of columns and of queens per color.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of colors: 1 or 2.
    pub fn colors(&self) -> usize {
        1 + usize::from(self.two_colors)
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The regions, if the rules have them.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.as_deref()
    }

    /// Whether queens of one color on these squares of the board attack each other, by the rules.
    pub fn attacks(&self, one: Square, other: Square) -> bool {
        Groups::new(self).attacks(one, other)
    }

    /// The blocked squares, row by row.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// The pre-placed queens, row by row.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// Whether `square` is blocked.
    pub fn is_blocked(&self, square: impl Into<Square>) -> bool {
        self.blocked.binary_search(&square.into()).is_ok()
    }

    /// Whether the board has no blocked square, no pre-placed queen and no regions.
    pub fn is_open(&self) -> bool {
        self.blocked.is_empty() && self.queens.is_empty() && self.regions.is_none()
    }

    /// Why the pre-placed queens alone rule out every solution, if they do.
    pub fn contradiction(&self, origin: usize) -> Option<String> {
        let groups = Groups::new(self);
        let mut queen_in_group = HashMap::new();
        for &queen in &self.queens {
            let shown = queen.counted_from(origin);
            if self.is_blocked(queen) {
                return Some(format!("the pre-placed queen {shown} stands on a blocked square"));
            }
            for &family in groups.families() {
                let mut others = groups
                    .within(family, queen)
                    .filter_map(|group| queen_in_group.insert((family, group), shown));
                if let Some(other) = others.next() {
                    let fault = if family == Family::Regions {
                        "are in one region"
                    } else {
                        "attack each other"
                    };
                    return Some(format!("the pre-placed queens {other} and {shown} {fault}"));
                }
            }
        }
        None
    }

    /// A hash that identifies the problem by its content. Stored files hold it, so the way it is computed
    /// must never change. It starts with a letter, because a spreadsheet would otherwise take some digests
    /// for numbers.
    pub fn digest(&self) -> String {
        let mut numbers = vec![self.size, self.colors()];
        for squares in [&self.blocked, &self.queens] {
            numbers.push(squares.len());
            numbers.extend(squares.iter().flat_map(|square| [square.row, square.column]));
        }
        if !self.rules.is_plain() {
            numbers.extend(self.rules.to_string().bytes().map(usize::from));
        }
        if let Some(regions) = &self.regions {
            numbers.extend(Square::all(self.size).map(|square| regions.number_at(square)));
        }
        let bytes = numbers.into_iter().map(|number| (number as u64).to_le_bytes());
        format!("q{:.16}", sha256_hex(bytes))
    }
}

fn add_squares(
    list: &mut Vec<Square>,
    squares: impl IntoIterator<Item = impl Into<Square>>,
    size: usize,
    kind: &str,
) -> Result<()> {
    for square in squares.into_iter().map(Into::into) {
        if square.row >= size || square.column >= size {
            let message = format!("the {kind} {square} is off the {size}x{size} board");
            return Err(Error::Input(message));
        }
        list.push(square);
    }
    list.sort_unstable();
    list.dedup();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_depends_on_content_alone() {
        let blocked =
            |squares: &[(usize, usize)]| Problem::open(4).with_blocked(squares.to_vec()).unwrap();
        assert_eq!(
            blocked(&[(0, 1), (2, 2)]).digest(),
            blocked(&[(2, 2), (0, 1), (0, 1)]).digest()
        );
        assert_ne!(
            blocked(&[(0, 1)]).digest(),
            Problem::open(4).with_queens([(0, 1)]).unwrap().digest()
        );
        // SHA-256 of the little-endian words 8, 1, 0, 0, computed with Python's hashlib.
        assert_eq!(Problem::open(8).digest(), "q0d4a95af53922b6a");
    }

    #[test]
    fn contradictions_name_the_queens() {
        let queens = |squares: [(usize, usize); 2]| Problem::open(8).with_queens(squares).unwrap();
        for attacked in [(2, 7), (6, 3), (5, 6), (4, 1)] {
            let note = queens([(2, 3), attacked]).contradiction(0).unwrap();
            assert!(note.contains(&format!("(2,3) and {}", Square::from(attacked))), "{note}");
        }
        let peaceful = queens([(2, 3), (3, 5)]);
        assert_eq!(peaceful.contradiction(0), None);
        let note = peaceful.with_blocked([(3, 5)]).unwrap().contradiction(1).unwrap();
        assert!(note.contains("(4,6) stands on a blocked square"), "{note}");
    }

    #[test]
    fn queens_and_two_colors_are_refused_in_either_order() {
        assert!(Problem::open(4).with_queens([(0, 1)]).unwrap().with_two_colors().is_err());
        assert!(Problem::open(4).with_two_colors().unwrap().with_queens([(0, 1)]).is_err());
    }
}
