//! Finds which variables or atoms of a model hold the queens.
//!
//! Names are not used as evidence. Each variable is interpreted in every layout that fits its shape, and the
//! interpretation that most often gives a valid placement is chosen.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use queenlab_core::board::{Problem, Rules, Solution, Square, Violation};
use queenlab_core::sys::wording::joined;
use queenlab_reader::Placement;

use super::dialect::{SLOT, Values};

/// How a list of integers stands for queens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QueensLayout {
    /// The column of each row.
    Columns,
    /// 1 for each square with a queen and 0 for the others, row by row.
    Board,
    /// The square of each queen, with the squares numbered row by row.
    SquareNumbers,
    /// Each queen is a tuple of `width` integers, with its row at index `row` and its column at index
    /// `column`.
    Tuples { width: usize, row: usize, column: usize },
    /// The rows of all queens, and then their columns.
    RowsThenColumns,
}

/// Which variables of a model hold the queens, and how their values are read.
#[derive(Clone)]
pub(super) struct Queens {
    /// One variable or pattern of atoms, or two variables whose values are read one after the other.
    pub names: Vec<String>,
    pub layout: QueensLayout,
    /// The number that the model gives to the first row and column, which is 0 or 1.
    pub origin: i64,
}

/// Some solutions of a model at one size.
pub(super) struct Sample {
    pub rules: Rules,
    pub size: usize,
    pub solutions: Vec<Values>,
}

impl QueensLayout {
    pub const PAIRS: Self = Self::Tuples { width: 2, row: 0, column: 1 };

    /// The squares in `values`, in order, or `None` if they do not fit a board of this `size`. A queen
    /// may be one step off the board, since that is a common mistake.
    pub fn squares(self, values: &[i64], origin: i64, size: usize) -> Option<Vec<Square>> {
        let from_zero = |value: i64| usize::try_from(value.checked_sub(origin)?).ok();
        let square = |row: Option<usize>, column: Option<usize>| {
            Some(Square::new(row?, column?))
                .filter(|square| square.row().max(square.column()) <= size)
        };
        let is_a_bit = |value: &i64| (0..=1).contains(value);
        let numbered = |number: Option<usize>| square(Some(number? / size), Some(number? % size));
        let squares: Option<Vec<_>> = match self {
            Self::Columns if values.len() == size => {
                (0..size).map(|row| square(Some(row), from_zero(values[row]))).collect()
            }
            Self::Board if values.len() == size * size && values.iter().all(is_a_bit) => {
                let taken = (0..values.len()).filter(|&number| values[number] == 1);
                taken.map(|number| numbered(Some(number))).collect()
            }
            Self::SquareNumbers => {
                values.iter().map(|&number| numbered(from_zero(number))).collect()
            }
            Self::Tuples { width, row, column } if values.len().is_multiple_of(width) => values
                .chunks(width)
                .map(|tuple| square(from_zero(tuple[row]), from_zero(tuple[column])))
                .collect(),
            Self::RowsThenColumns if values.len() == 2 * size => (0..size)
                .map(|queen| square(from_zero(values[queen]), from_zero(values[size + queen])))
                .collect(),
            _ => None,
        };
        let mut squares = squares?;
        squares.sort_unstable();
        Some(squares)
    }
}

/// Converts `squares` to a solution of `problem`, or returns the rule that they break.
pub(super) fn solution_of(squares: &[Square], problem: &Problem) -> Result<Solution, Violation> {
    Placement { line: 1, queens: vec![squares.to_vec()] }.solving(problem)
}

/// How well one interpretation of the variables fits the sampled solutions.
struct Fit {
    queens: Queens,
    /// The share of the model's solutions that are valid placements.
    valid_share: f64,
    /// The number of different valid placements.
    valid_placements: usize,
    /// Whether some solution has as many queens as the board has rows.
    has_enough_queens: bool,
}

impl Queens {
    /// Finds the variables that hold the queens in `samples`, if the evidence is clear. If the user has given
    /// `names`, only variables with those names are considered. `is_hidden` says whether the model leaves a
    /// variable out of its own output.
    pub fn find(
        samples: &[Sample],
        names: &[String],
        is_hidden: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let is_named = |queens: &Self| {
            let plain =
                |name: &String| name.split(['(', '/']).next().unwrap_or_default().to_string();
            names.is_empty() || queens.names.iter().map(plain).eq(names.iter().map(plain))
        };
        let mut candidates: Vec<_> =
            Self::candidates(samples).into_iter().filter(is_named).collect();
        candidates.sort_by_cached_key(|queens| is_hidden(&queens.names[0]));
        let fits: Vec<_> =
            candidates.into_iter().filter_map(|queens| queens.fit_to(samples)).collect();
        // Among equally good fits, take the first. The order prefers variables that the model itself outputs,
        // and then simpler layouts.
        let best = fits.iter().rev().max_by(|a, b| {
            let by_share = a.valid_share.total_cmp(&b.valid_share);
            by_share.then(a.valid_placements.cmp(&b.valid_placements))
        })?;
        if best.valid_placements > 0 {
            return Some(best.queens.clone());
        }
        // No interpretation gives a valid placement. One is still chosen, so that the model is reported as
        // wrong, but only if it is the only plausible one or the user has named the variables.
        let usual = [QueensLayout::Columns, QueensLayout::Board, QueensLayout::PAIRS];
        let is_usual = |fit: &&Fit| fit.has_enough_queens && usual.contains(&fit.queens.layout);
        match &fits.iter().filter(is_usual).collect::<Vec<_>>()[..] {
            [only] => Some(only.queens.clone()),
            _ if names.is_empty() => None,
            // Almost any numbers could be read as square numbers, so that layout is not accepted here.
            _ => {
                let fit =
                    fits.iter().find(|fit| fit.queens.layout != QueensLayout::SquareNumbers)?;
                Some(fit.queens.clone())
            }
        }
    }

    /// Every way to interpret the variables of `samples` as queens, the simplest first.
    fn candidates(samples: &[Sample]) -> Vec<Self> {
        let solutions = || samples.iter().flat_map(|sample| &sample.solutions);
        let names: BTreeSet<_> = solutions().flat_map(Values::keys).collect();
        let length = |name: &String| samples[0].solutions[0].get(name).map_or(0, Vec::len);
        let (size, mut readings) = (samples[0].size, Vec::new());
        for &name in &names {
            let mut add = |layout| readings.push((vec![name.clone()], layout));
            match name.matches(SLOT).count() {
                0 if length(name) == size => {
                    add(QueensLayout::Columns);
                    add(QueensLayout::SquareNumbers);
                }
                0 if length(name) == 2 * size => add(QueensLayout::PAIRS),
                0 => add(QueensLayout::Board),
                1 => add(QueensLayout::SquareNumbers),
                width => {
                    for row in 0..width {
                        for column in row + 1..width {
                            add(QueensLayout::Tuples { width, row, column });
                        }
                    }
                }
            }
        }
        let lists: Vec<_> =
            names.iter().filter(|name| !name.contains(SLOT) && length(name) == size).collect();
        for rows in &lists {
            for columns in lists.iter().filter(|&columns| columns != rows) {
                let names = vec![rows.to_string(), columns.to_string()];
                readings.push((names, QueensLayout::RowsThenColumns));
            }
        }
        let with_origins = |(names, layout): (Vec<String>, QueensLayout)| {
            [1, 0].map(|origin| Self { names: names.clone(), layout, origin })
        };
        readings.into_iter().flat_map(with_origins).collect()
    }

    fn fit_to(self, samples: &[Sample]) -> Option<Fit> {
        let (mut valid, mut all, mut has_enough_queens) = (Vec::new(), 0, false);
        let mut overhangs = BTreeSet::new();
        for sample in samples {
            let placements =
                sample.solutions.iter().map(|values| self.squares_in(values, sample.size));
            let placements: Vec<_> = placements.collect::<Option<_>>()?;
            let lines = || placements.iter().flatten().flat_map(|&square| self.lines_of(square));
            // Values that count from 1 would also fit the origin 0, with the first row or column always
            // empty. So the origin 0 needs a 0 among the values. A 0/1 board has no origin, and is tried only
            // once.
            if self.origin == 0 && (lines().min()? > 0 || self.layout == QueensLayout::Board) {
                return None;
            }
            overhangs.insert(lines().max()?.checked_sub(sample.size - 1)?);
            has_enough_queens |= placements.iter().any(|squares| squares.len() == sample.size);
            valid.extend(placements.iter().filter_map(|squares| {
                solution_of(squares, &Problem::open_with(sample.size, sample.rules)).ok()
            }));
            all += placements.len();
        }
        // The highest row or column must be equally far from the board's edge in all samples. Otherwise the
        // parameter that we changed does not set the size of this board.
        (overhangs.len() == 1).then(|| Fit {
            queens: self,
            valid_share: valid.len() as f64 / all as f64,
            valid_placements: valid.iter().collect::<HashSet<_>>().len(),
            has_enough_queens,
        })
    }

    /// The row and the column of `square`, as far as they are values of the model. In the layout `Columns`
    /// the row is only an array index, so the column is returned twice.
    fn lines_of(&self, square: Square) -> [usize; 2] {
        let row_is_only_an_index = self.layout == QueensLayout::Columns;
        [if row_is_only_an_index { square.column() } else { square.row() }, square.column()]
    }

    fn squares_in(&self, solution: &Values, size: usize) -> Option<Vec<Square>> {
        let values: Vec<_> =
            self.names.iter().filter_map(|name| solution.get(name)).flatten().copied().collect();
        self.layout.squares(&values, self.origin, size)
    }

    /// Whether each solution in `sample` stays on the board, and some queen reaches the last row or column.
    pub fn fills(&self, sample: &Sample) -> bool {
        let placements = sample.solutions.iter().map(|values| self.squares_in(values, sample.size));
        let squares = placements.flatten().flatten();
        squares.flat_map(|square| self.lines_of(square)).max() == Some(sample.size - 1)
    }

    /// The largest number of solutions in `sample` that have the same placement of queens, and the names of
    /// the variables in which those solutions differ.
    pub fn repeats_in(&self, sample: &Sample) -> (usize, Vec<String>) {
        let mut by_placement: BTreeMap<_, Vec<&Values>> = BTreeMap::new();
        for values in &sample.solutions {
            by_placement.entry(self.squares_in(values, sample.size)).or_default().push(values);
        }
        let alike = by_placement.into_values().max_by_key(Vec::len).unwrap_or_default();
        let names: BTreeSet<_> = alike.iter().flat_map(|values| values.keys()).collect();
        let differs =
            |name: &&String| alike.iter().any(|values| values.get(*name) != alike[0].get(*name));
        (alike.len(), names.into_iter().filter(differs).map(|name| shown_name(name)).collect())
    }
}

/// A name as it is shown in messages: a variable is unchanged, and a pattern of atoms is written like
/// `queen(_,_)`.
pub(super) fn shown_name(name: &str) -> String {
    name.replace(SLOT, "_")
}

impl fmt::Display for Queens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = joined(self.names.iter().map(|name| shown_name(name)), " and ");
        let meaning = match self.layout {
            QueensLayout::Board => return write!(f, "{names} says which squares have a queen"),
            QueensLayout::Columns => "has the column of each row",
            QueensLayout::SquareNumbers => "has the number of each queen's square",
            QueensLayout::Tuples { .. } => "has the row and the column of each queen",
            QueensLayout::RowsThenColumns => "have the row and the column of each queen",
        };
        write!(f, "{names} {meaning}, from {}", self.origin)
    }
}
