//! What `first --explain` prints.

use queenlab_core::board::{Family, Problem};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::sat::explain::{Explanation, explain};
use queenlab_core::sys::wording::{counted, joined};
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
    let has_a_region = lines.iter().any(|(family, _)| *family == Family::Regions);
    let (one, several) =
        if has_a_region { ("region", "lines and regions") } else { ("line", "lines") };
    let mut text = match lines.len() {
        1 => format!("This {one} cannot get {queen}.\n"),
        count if is_minimal => format!(
            "These {count} {several} cannot all get {queen}. Without any one of them, the others can.\n"
        ),
        count => format!(
            "These {count} {several} cannot all get {queen}. The set is not yet minimal: the time ran out.\n"
        ),
    };

    for of_one_family in lines.chunk_by(|one, other| one.0 == other.0) {
        let name = |&(family, number): &(Family, usize)| match problem.regions() {
            Some(regions) if family == Family::Regions => regions.names()[number].clone(),
            _ => (number + origin).to_string(),
        };
        text += &format!(
            "{}s: {}\n",
            of_one_family[0].0.name(),
            joined(of_one_family.iter().map(name), " ")
        );
    }
    if !queens.is_empty() {
        text += &format!(
            "queens that matter: {}\n",
            joined(queens.iter().map(|it| it.counted_from(origin)), " ")
        );
    }
    let drawing = diagram::draw_lines(problem, &lines, &queens, &blocked, origin);
    if drawing.is_empty() && !blocked.is_empty() {
        text += &format!("also: the {} on these lines\n", counted(blocked.len(), "blocked square"));
    }
    if !drawing.is_empty() {
        text += &format!(
            "\n{drawing}\nOn the {several}, o is free, x is blocked, and - is attacked by a queen Q.\n"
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
