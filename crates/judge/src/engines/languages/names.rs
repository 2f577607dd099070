//! What the models in all languages call the problem and its queens.

use queenlab_core::board::{Problem, Square};
use queenlab_core::constraints::Queen;
use queenlab_reader::patterns;

/// The text of the comment that starts a model, without the language's comment marker.
pub(super) fn title(problem: &Problem) -> String {
    let colors = if problem.colors() == 2 { " in two colors" } else { "" };
    let rules = problem.rules();
    let rules = if rules.is_plain() { String::new() } else { format!(", with the rules {rules}") };
    format!("{}-Queens{colors}{rules}. Rows and columns count from 1.", problem.size())
}

/// What the variables of each color are called.
pub(super) fn color_names(problem: &Problem) -> &'static [&'static str] {
    if problem.colors() == 2 { &["white", "black"] } else { &["queen"] }
}

/// The queens that the regular expression `pattern` finds in `reply`. It must have three groups: one of the
/// [`color_names`], a row and a column.
pub(super) fn queens_matching(pattern: &str, reply: &str) -> Vec<Queen> {
    let queen = |found: regex::Captures<'_>| queen_at(&found[1], &found[2], &found[3]);
    patterns::pattern(pattern).captures_iter(reply).filter_map(queen).collect()
}

/// The queen that an engine describes by the name of a color, and a row and a column counted from 1.
pub(super) fn queen_at(color: &str, row: &str, column: &str) -> Option<Queen> {
    let index = |number: &str| (number.trim().parse::<u32>().ok()? as usize).checked_sub(1);
    let square = Square::new(index(row)?, index(column)?);
    Some(Queen { color: usize::from(color == "black"), square })
}
