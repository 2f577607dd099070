//! The models that a SAT solver prints, as placements.

use crate::board::Square;
use crate::error::Result;
use crate::formats::placements::Placement;
use crate::formats::text::Text;
use crate::model::Constraints;
use crate::model::cnf::Literal;
use crate::sys::wording::excerpt;

/// The true variables of one model, from 0.
pub(crate) struct Model {
    line: usize,
    true_variables: Vec<usize>,
    /// How many variables it has a value for.
    variables: usize,
}

/// Whether `text` is a SAT solver's output, in the form of the SAT competition.
pub(crate) fn recognizes(text: &Text) -> bool {
    let is_literals = |rest: &str| {
        rest.contains('-') && rest.split_whitespace().all(|word| word.parse::<i64>().is_ok())
    };
    text.lines().any(|line| {
        line.strip_prefix("v ").is_some_and(is_literals)
            || matches!(line.trim_end(), "s SATISFIABLE" | "s UNSATISFIABLE")
    })
}

pub(crate) fn says_unsatisfiable(text: &Text) -> bool {
    text.lines().any(|line| line.trim_end() == "s UNSATISFIABLE")
}

pub(crate) fn read(text: &Text) -> Result<Vec<Model>> {
    let mut models = Vec::new();
    let mut open = None;
    for (line, number) in text.lines().zip(1..) {
        for word in line.strip_prefix("v ").unwrap_or_default().split_whitespace() {
            let model = open.get_or_insert(Model {
                line: number,
                true_variables: Vec::new(),
                variables: 0,
            });
            let parsed = word.parse().map_err(|_| {
                text.error_at(word, format_args!("expected a literal, found {}", excerpt(word)))
            })?;
            match Literal::from_dimacs(parsed) {
                Some(literal) => {
                    model.variables = model.variables.max(literal.variable() + 1);
                    model
                        .true_variables
                        .extend(literal.is_positive().then_some(literal.variable()));
                }
                None => models.extend(open.take()),
            }
        }
    }
    match open {
        Some(_) => Err(text.error_at(text.end(), "expected the 0 that ends the model")),
        None => Ok(models),
    }
}

impl Model {
    /// The size of the board, if the model has one variable for each square and no other.
    pub fn size(&self) -> Option<usize> {
        Some(self.variables.isqrt()).filter(|size| size * size == self.variables)
    }

    /// The variables are those of `constraints`, as `queenlab cnf` numbers them: the free squares row
    /// by row. A model with exactly one variable for each square is taken to number them all.
    pub fn placement(&self, constraints: &Constraints) -> Placement {
        let size = constraints.size();
        let numbers_all_squares = self.variables == constraints.colors() * size * size;
        let mut queens = vec![Vec::new(); constraints.colors()];
        for &variable in &self.true_variables {
            if numbers_all_squares {
                queens[variable / (size * size)]
                    .push(Square::new(variable / size % size, variable % size));
            } else if let Some(queen) = constraints.queens().get(variable) {
                queens[queen.color].push(queen.square);
            }
        }
        Placement { line: self.line, queens }
    }
}
