//! How a program writes its placements, and one placement as it was written.

use std::collections::BTreeSet;

use queenlab_core::board::Square;

use super::SizedOutput;
use super::drawings::Symbols;
use super::sequences::Pair;
use crate::placement::Placement;

/// Below this size, any few words or numbers look like a placement, so nothing can be learned.
pub(crate) const MIN_LEARNABLE_SIZE: usize = 4;

/// A way to write a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Drawing,
    Columns,
    Pairs,
    Chess,
    /// A SAT solver's model, with one variable for each square.
    Literals,
}

impl Form {
    pub(crate) const ALL: [Self; 5] =
        [Self::Drawing, Self::Columns, Self::Pairs, Self::Chess, Self::Literals];

    /// Whether this form writes rows or columns as numbers, which the program may count from 0 or from 1.
    pub(crate) fn uses_numbers(self) -> bool {
        matches!(self, Self::Columns | Self::Pairs)
    }
}

/// How one program writes its placements, as learned from samples of its output.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notation {
    /// Only these forms are looked for.
    pub forms: BTreeSet<Form>,
    /// The symbols of its drawings, if drawings are looked for.
    pub symbols: Option<Symbols>,
    /// The skeleton of a line that gives the row and the column of one queen.
    pub queen_line: Option<String>,
    /// The skeleton of a line that gives only the column, row after row.
    pub column_line: Option<String>,
    /// Whether columns are written without spaces.
    pub has_digit_strings: bool,
    /// Whether each queen is written as the number of its square, as in `2 8 9 15` for the columns `2 4 1 3`.
    pub numbers_its_squares: bool,
    /// Whether a placement has a second set of queens.
    pub has_two_colors: bool,
}

/// A placement with its rows and columns as the program wrote them, whether they count from 0 or from 1.
pub(crate) struct RawPlacement {
    pub form: Form,
    pub line: usize,
    /// The queens of each color.
    pub queens: Vec<Vec<Pair>>,
    /// The skeleton of the words that follow the placement on its line.
    pub label: String,
}

impl RawPlacement {
    pub fn new(form: Form, line: usize, queens: Vec<Pair>) -> Self {
        Self { form, line, queens: vec![queens], label: String::new() }
    }

    /// The number of queens of the first color. Programs write -1 for one that is not placed.
    pub fn placed(&self) -> usize {
        self.queens[0].iter().filter(|[_, column]| *column >= 0).count()
    }

    /// The numbers of the first row and the first column (each 0 or 1), if this placement solves the
    /// board of `output`. A solution has a queen in the first row and column, so only one origin needs to be
    /// tried.
    pub fn origin_as_solution(&self, output: SizedOutput<'_>) -> Option<Pair> {
        let starts_at_one = |axis: usize| self.queens[0].iter().all(|queen| queen[axis] > 0);
        let origin = [0, 1].map(|axis| (self.form.uses_numbers() && starts_at_one(axis)).into());
        let is_valid =
            |queens| Placement { line: 1, queens: vec![queens] }.solving(&output.problem()).is_ok();
        self.counted_from(origin).queens.into_iter().all(is_valid).then_some(origin)
    }

    /// Converts to squares that count from 0, given the numbers that the program uses for its first row and
    /// column. Queens with smaller numbers are left out.
    pub fn counted_from(&self, [first_row, first_column]: Pair) -> Placement {
        let index = |value: i128, first: i128| {
            usize::try_from(value.clamp(-1, u32::MAX.into()) - first).ok()
        };
        let square = |&[row, column]: &Pair| {
            Some(Square::new(index(row, first_row)?, index(column, first_column)?))
        };
        let colors = self.queens.iter().map(|queens| queens.iter().filter_map(square).collect());
        Placement { line: self.line, queens: colors.collect() }
    }
}
