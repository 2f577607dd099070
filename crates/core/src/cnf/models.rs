//! Reading the models (satisfying assignments) that a SAT solver prints.

use super::Literal;
use crate::board::Square;
use crate::constraints::Constraints;
use crate::sys::wording::excerpt;

/// One satisfying assignment in a SAT solver's output.
pub struct Model {
    /// The number of the line on which the model starts.
    pub line: usize,
    /// The indices of the true variables, counted from 0.
    pub true_variables: Vec<usize>,
    /// The highest variable that the model gives a value, which is taken for the number of variables.
    variables: usize,
}

fn is_literals(line: &str) -> bool {
    line.split_whitespace().all(|word| word.parse::<i64>().is_ok())
}

/// Whether `text` is a SAT solver's output, in the form of the SAT competition.
pub fn is_solver_output(text: &str) -> bool {
    text.lines().any(|line| {
        let has_values =
            line.strip_prefix("v ").is_some_and(|rest| rest.contains('-') && is_literals(rest));
        let is_status = matches!(line.trim_end(), "s SATISFIABLE" | "s UNSATISFIABLE");
        has_values || is_status
    })
}

/// Whether the SAT solver's output `text` says that the formula has no model.
pub fn says_unsatisfiable(text: &str) -> bool {
    text.lines().any(|line| line.trim_end() == "s UNSATISFIABLE")
}

/// The models in `reply`: on `v` lines, or on a line of literals alone as MiniSat writes it. An error
/// has the part of `reply` that it is about.
pub fn read(reply: &str) -> Result<Vec<Model>, (&str, String)> {
    let numbered = || reply.lines().zip(1..);
    let mut lines: Vec<_> =
        numbered().filter_map(|(line, number)| Some((line.strip_prefix("v ")?, number))).collect();
    if lines.is_empty() {
        let is_model = |line: &str| line.trim_end().ends_with('0') && is_literals(line);
        lines.extend(numbered().filter(|(line, _)| is_model(line)).last());
    }
    let mut models = Vec::new();
    let mut unfinished = None;
    for (literals, line) in lines {
        for word in literals.split_whitespace() {
            let model =
                unfinished.get_or_insert(Model { line, true_variables: Vec::new(), variables: 0 });
            let not_a_literal =
                |_| (word, format!("{} on a \"v\" line is not a literal", excerpt(word)));
            let Some(literal) = Literal::from_dimacs(word.parse().map_err(not_a_literal)?) else {
                models.extend(unfinished.take());
                continue;
            };
            model.variables = model.variables.max(literal.variable() + 1);
            if literal.is_positive() {
                model.true_variables.push(literal.variable());
            }
        }
    }
    if unfinished.is_some() {
        return Err((&reply[reply.trim_end().len()..], "the \"v\" lines do not end in 0".into()));
    }
    Ok(models)
}

impl Model {
    /// The size of the board, if the model has one variable for each square and no other.
    pub fn board_size(&self) -> Option<usize> {
        Some(self.variables.isqrt()).filter(|size| size * size == self.variables)
    }

    /// The queens of each color. The variables are those of `constraints`, as `queenlab cnf` numbers them:
    /// the free squares row by row. But if the model has exactly one variable for each square and color, its
    /// variables are taken to stand for all squares, free or not.
    pub fn squares(&self, constraints: &Constraints) -> Vec<Vec<Square>> {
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
        queens
    }
}
