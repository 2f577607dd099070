//! The trait that a textbook search implements, and the observer that it reports to.

use std::ops::ControlFlow;

use crate::board::Candidates;

/// `Break` unwinds the whole search.
pub(crate) type Flow = ControlFlow<()>;

/// Watches a search.
pub(crate) trait Observer {
    /// The search puts a queen on a square, as queen number `depth`. That is one node.
    fn place(&mut self, depth: usize, row: usize, column: usize) -> Flow;
    /// All queens are on the board.
    fn solved(&mut self, found: Found) -> Flow;
}

/// Which solutions a board with all its queens stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    /// The solution on the board.
    Itself,
    /// The solution on the board, and one that the search skips: the same with the queens from
    /// number `from_depth` on mirrored.
    WithMirrorImage { from_depth: usize },
    /// A repeat of a solution that the search also reaches by placing the same queens in another order.
    Reordered,
}

/// A depth-first search for all solutions.
pub(crate) trait Search: Send + Sync {
    const NAME: &str;
    const DESCRIPTION: &str;
    const MAX_SIZE: usize = 64;
    const IS_COMPARED_BY_DEFAULT: bool = true;
    const TAKES_ANY_RULES: bool = false;

    /// Places one queen in each row of `board`, in every way.
    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow;

    /// How often the search reaches each solution of one color.
    fn repeats(_size: usize) -> u128 {
        1
    }
}
