//! What `first --explain` prints.

use queenlab_core::board::{Line, Problem};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::sat::explain::{Explanation, explain};
use queenlab_core::sys::wording::counted;
use queenlab_judge::formats::diagram;

/// Why `problem` has no solution, with rows and columns counted from `origin`.
pub(super) fn why_unsolvable(
    problem: &Problem,
    context: &Context,
    origin: usize,
) -> Result<String> {
    if let Some(contradiction) = problem.contradiction(origin) {
        return Ok(format!("There is none because {contradiction}.\n"));
    }
    let Explanation { lines, queens, blocked, is_minimal } = explain(problem, context)?;
    let queen = if problem.colors() == 2 { "a queen of each color" } else { "a queen" };
    let mut text = match lines.len() {
        1 => format!("This line cannot get {queen}.\n"),
        count if is_minimal => format!(
            "These {count} lines cannot all get {queen}. Without any one of them, the others can.\n"
        ),
        count => format!(
            "These {count} lines cannot all get {queen}. The set is not yet minimal: the time ran out.\n"
        ),
    };

    let mut rows = Vec::new();
    let mut columns = Vec::new();
    for line in &lines {
        match line {
            Line::Row(row) => rows.push((row + origin).to_string()),
            Line::Column(column) => columns.push((column + origin).to_string()),
        }
    }
    let drawing = diagram::draw_lines(problem.size(), &lines, &queens, &blocked, origin);
    let queens = queens.iter().map(|square| square.counted_from(origin).to_string()).collect();
    for (name, items) in [("rows", rows), ("columns", columns), ("queens that matter", queens)] {
        if !items.is_empty() {
            text += &format!("{name}: {}\n", items.join(" "));
        }
    }
    if drawing.is_empty() && !blocked.is_empty() {
        text += &format!("also: the {} on these lines\n", counted(blocked.len(), "blocked square"));
    }
    if !drawing.is_empty() {
        text += &format!(
            "\n{drawing}\nOn the lines, o is free, x is blocked, and - is attacked by a queen Q.\n"
        );
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_time_out_leaves_a_set_that_is_not_yet_minimal() {
        let text =
            why_unsolvable(&Problem::open(3), &Context::new().with_timeout(Duration::ZERO), 0)
                .unwrap();
        assert!(
            text.contains("not yet minimal") && text.contains("rows: 0 1 2\ncolumns: 0 1 2\n"),
            "{text}"
        );
    }
}
