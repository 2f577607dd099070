//! What a model must say beyond plain rows, columns and diagonals. It lists the groups of those rules, so a new
//! rule needs no new text in any language.

use queenlab_core::board::{Diagonals, Family, Groups, Problem, Square};

/// Whether the model states the diagonals of both directions in its language's usual way.
pub(super) fn has_plain_diagonals(problem: &Problem) -> bool {
    problem.rules().diagonals() == Diagonals::Both
}

/// The groups of one kind that the model must list.
pub(super) struct Listed {
    /// What one group is called.
    pub name: &'static str,
    /// Whether each group has exactly one queen, and not only at most one.
    pub needs_queens: bool,
    /// The squares of each group, counted from 1.
    pub groups: Vec<Vec<Square>>,
}

impl Listed {
    /// The sentence for the comment above the list.
    pub fn rule(&self) -> String {
        let amount = if self.needs_queens { "exactly" } else { "at most" };
        format!("The squares of each {}, of which {amount} one has a piece.", self.name)
    }
}

pub(super) fn listed(problem: &Problem) -> Vec<Listed> {
    let mut all: Vec<Listed> = Vec::new();
    if problem.rules().is_plain() {
        return all;
    }
    let groups = Groups::new(problem);
    for (family, squares) in groups.family_of_each().zip(groups.members()) {
        let is_stated = match family {
            Family::Rows | Family::Columns => true,
            Family::Rising | Family::Falling => has_plain_diagonals(problem),
            _ => false,
        };
        if is_stated || (squares.len() < 2 && !family.needs_queens()) {
            continue;
        }
        let squares = squares.iter().map(|square| square.counted_from(1)).collect();
        match all.last_mut().filter(|last| last.name == family.name()) {
            Some(last) => last.groups.push(squares),
            None => all.push(Listed {
                name: family.name(),
                needs_queens: family.needs_queens(),
                groups: vec![squares],
            }),
        }
    }
    all
}
