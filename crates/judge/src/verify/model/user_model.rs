//! A user's model once its size and its queens are known.

use queenlab_core::board::{Problem, Square};
use queenlab_core::sys::wording::joined;

use super::dialect::{Parameter, SHOWN, Values};
use super::queens::{Queens, Sample};
use super::runner::ModelRunner;

pub(super) struct UserModel {
    pub runner: ModelRunner,
    /// The parameters that are set to the board size. There are none if the size is hard-coded.
    pub size_parameters: Vec<Parameter>,
    /// The size of the model as the user wrote it, unless the model leaves its size open.
    pub own_size: Option<usize>,
    pub queens: Queens,
    /// A warning that says why one placement of queens appears in several of the model's solutions, if that
    /// happens.
    pub repetition: Option<String>,
}

impl UserModel {
    /// `sample` holds the solutions in which the `queens` were found. If it has reached the `limit` on their
    /// number, the model may have more.
    pub fn new(
        runner: ModelRunner,
        size_parameters: Vec<Parameter>,
        queens: Queens,
        sample: &Sample,
        limit: usize,
    ) -> Self {
        let (times, names) = queens.repeats_in(sample);
        let repetition = (times > 1).then(|| {
            let cause = match &names[..] {
                [] => "a variable that is not shown".into(),
                names => joined(names, " and "),
            };
            format!(
                "for n = {}, a placement comes {}{times} times, because the queens do not determine {cause}. \
                The engine's own count of solutions is too high",
                sample.size,
                if sample.solutions.len() == limit { "at least " } else { "" }
            )
        });
        let own_size = size_parameters.first().map_or(Some(sample.size), Parameter::value);
        Self { runner, size_parameters, own_size, queens, repetition }
    }

    pub fn describe(&self) -> String {
        let size = match (&self.size_parameters[..], self.own_size) {
            ([], Some(size)) => format!("it is written for n = {size}"),
            (parameters, _) => {
                let names = parameters.iter().map(|parameter| &parameter.name);
                format!("its size is {}", joined(names, " and "))
            }
        };
        format!("{size}; {}", self.queens)
    }

    /// A copy of the model for `problem`, which shows only its queens.
    pub fn copy_for(&self, problem: &Problem) -> String {
        let dialect = self.runner.source.dialect;
        let mut added = vec![dialect.show_only(&self.queens, problem.size())];
        added.extend(problem.blocked().iter().map(|&square| dialect.fix(square, false)));
        added.extend(problem.queens().iter().map(|&square| dialect.fix(square, true)));
        self.runner.source.copy(&self.size_parameters, problem.size(), &added.join("\n"))
    }

    /// The queens in a `solution` of a copy from `copy_for`, if they fit a board of this `size`.
    pub fn squares_in(&self, solution: &Values, size: usize) -> Option<Vec<Square>> {
        let layout = self.runner.source.dialect.shown_layout(&self.queens);
        let ours = solution.iter().filter(|(name, _)| name.starts_with(SHOWN));
        let values: Vec<_> = ours.flat_map(|(_, values)| values).copied().collect();
        layout.squares(&values, self.queens.origin, size)
    }
}
