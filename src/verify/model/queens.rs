//! Where the queens are among the variables or atoms of a model.
//!
//! No name is trusted. Each variable is read in each way that fits it, and the queens are those
//! that most often make a valid placement.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use super::source::ModelSource;
use super::values::{SLOT, Values};
use crate::board::{Problem, Solution, Square, Violation, validate};
use crate::formats::placements::Placement;
use crate::sys::wording::joined;

/// How a list of integers stands for queens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QueensLayout {
    /// The column of each row.
    Columns,
    /// 1 for each square with a queen and 0 for the others, row by row.
    Board,
    /// The square of each queen, with the squares numbered row by row.
    SquareNumbers,
    /// `width` integers for each queen, among which are its row and its column, at these places.
    Tuples { width: usize, row: usize, column: usize },
    /// The rows of all queens, and then their columns.
    RowsThenColumns,
}

#[derive(Clone)]
pub(super) struct Queens {
    /// One variable or pattern of atoms, or two variables whose values are read one after the other.
    pub names: Vec<String>,
    pub layout: QueensLayout,
    /// The number of the first row.
    pub origin: i64,
}

/// Some solutions of a model at one size.
pub(super) struct Sample<'a> {
    pub size: usize,
    pub solutions: &'a [Values],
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
        let numbered = |number: Option<usize>| square(Some(number? / size), Some(number? % size));
        let squares: Option<Vec<_>> = match self {
            Self::Columns if values.len() == size => values
                .iter()
                .enumerate()
                .map(|(row, &column)| square(Some(row), from_zero(column)))
                .collect(),
            Self::Board
                if values.len() == size * size
                    && values.iter().all(|value| (0..=1).contains(value)) =>
            {
                (0..values.len())
                    .filter(|&number| values[number] == 1)
                    .map(|number| numbered(Some(number)))
                    .collect()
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
        squares.map(|mut squares| {
            squares.sort_unstable();
            squares
        })
    }
}

/// The solution that `squares` are on the open board of this `size`.
pub(super) fn solution_of(squares: &[Square], size: usize) -> Result<Solution, Violation> {
    let solution = Placement { line: 1, queens: vec![squares.to_vec()] }.to_solution(size)?;
    validate(&Problem::open(size), &solution).map(|()| solution)
}

/// How well one way of reading fits the samples.
struct Fit {
    queens: Queens,
    /// The share of the solutions that are valid placements, and the number of different ones.
    valid_share: f64,
    valid_placements: usize,
    /// Whether some solution has as many queens as the board has rows.
    has_enough_queens: bool,
}

impl Queens {
    /// The queens in `samples`, if the evidence is clear. If the user has given `names`, only those count.
    pub fn find(samples: &[Sample<'_>], names: &[String], source: &ModelSource) -> Option<Self> {
        let is_named = |queens: &Self| {
            let plain =
                |name: &String| name.split(['(', '/']).next().unwrap_or_default().to_string();
            names.is_empty() || queens.names.iter().map(plain).eq(names.iter().map(plain))
        };
        let mut candidates = Vec::from_iter(Self::candidates(samples).into_iter().filter(is_named));
        candidates.sort_by_cached_key(|queens| source.leaves_out_of_its_output(&queens.names[0]));
        let fits =
            Vec::from_iter(candidates.into_iter().filter_map(|queens| queens.fit_to(samples)));
        // Of equally good ones, the first is the plainest that the model shows.
        let best = fits.iter().rev().max_by(|a, b| {
            a.valid_share
                .total_cmp(&b.valid_share)
                .then(a.valid_placements.cmp(&b.valid_placements))
        })?;
        if best.valid_placements > 0 {
            return Some(best.queens.clone());
        }
        // No reading gives a valid placement, so the model is wrong only if nothing else could be meant.
        let is_usual = |fit: &&Fit| {
            fit.has_enough_queens
                && [QueensLayout::Columns, QueensLayout::Board, QueensLayout::PAIRS]
                    .contains(&fit.queens.layout)
        };
        match &Vec::from_iter(fits.iter().filter(is_usual))[..] {
            [only] => Some(only.queens.clone()),
            _ if names.is_empty() => None,
            // Almost any numbers could be taken for those of squares.
            _ => fits
                .into_iter()
                .map(|fit| fit.queens)
                .find(|queens| queens.layout != QueensLayout::SquareNumbers),
        }
    }

    /// Every way to read the variables of `samples`, the plainest first.
    fn candidates(samples: &[Sample<'_>]) -> Vec<Self> {
        let solutions = || samples.iter().flat_map(|sample| sample.solutions);
        let names = BTreeSet::from_iter(solutions().flat_map(Values::keys));
        let length = |name: &String| samples[0].solutions[0].get(name).map_or(0, Vec::len);
        let (size, mut readings) = (samples[0].size, Vec::new());
        for &name in &names {
            let layouts = match name.matches(SLOT).count() {
                0 if length(name) == size => {
                    vec![QueensLayout::Columns, QueensLayout::SquareNumbers]
                }
                0 if length(name) == 2 * size => vec![QueensLayout::PAIRS],
                0 => vec![QueensLayout::Board],
                1 => vec![QueensLayout::SquareNumbers],
                width => {
                    let places = (0..width)
                        .flat_map(|row| (row + 1..width).map(move |column| (row, column)));
                    places
                        .map(|(row, column)| QueensLayout::Tuples { width, row, column })
                        .collect()
                }
            };
            readings.extend(layouts.into_iter().map(|layout| (vec![name.clone()], layout)));
        }
        let lists = Vec::from_iter(
            names.iter().filter(|name| !name.contains(SLOT) && length(name) == size),
        );
        for (rows, columns) in
            lists.iter().flat_map(|rows| lists.iter().map(move |columns| (rows, columns)))
        {
            readings.extend((rows != columns).then(|| {
                (vec![rows.to_string(), columns.to_string()], QueensLayout::RowsThenColumns)
            }));
        }
        let with_origins = |(names, layout): (Vec<String>, QueensLayout)| {
            [1, 0].map(|origin| Self { names: names.clone(), layout, origin })
        };
        readings.into_iter().flat_map(with_origins).collect()
    }

    fn fit_to(self, samples: &[Sample<'_>]) -> Option<Fit> {
        let (mut valid, mut all, mut has_enough_queens) = (Vec::new(), 0, false);
        let mut overhangs = BTreeSet::new();
        for sample in samples {
            let placements =
                sample.solutions.iter().map(|values| self.squares_in(values, sample.size));
            let placements: Vec<_> = placements.collect::<Option<_>>()?;
            let lines = || placements.iter().flatten().flat_map(|&square| self.lines_of(square));
            // A board that starts at 1 would also fit the origin 0, with its first line empty.
            if self.origin == 0 && (lines().min()? > 0 || self.layout == QueensLayout::Board) {
                return None;
            }
            overhangs.insert(lines().max()?.checked_sub(sample.size - 1)?);
            has_enough_queens |= placements.iter().any(|squares| squares.len() == sample.size);
            valid.extend(
                placements.iter().filter_map(|squares| solution_of(squares, sample.size).ok()),
            );
            all += placements.len();
        }
        // A board whose edge does not move with the size has not been given that size.
        (overhangs.len() == 1).then(|| Fit {
            queens: self,
            valid_share: valid.len() as f64 / all as f64,
            valid_placements: HashSet::<Solution>::from_iter(valid).len(),
            has_enough_queens,
        })
    }

    /// The numbers of the lines through `square` that the model itself has given.
    fn lines_of(&self, square: Square) -> [usize; 2] {
        let row_is_only_an_index = self.layout == QueensLayout::Columns;
        [if row_is_only_an_index { square.column() } else { square.row() }, square.column()]
    }

    fn squares_in(&self, solution: &Values, size: usize) -> Option<Vec<Square>> {
        let values = Vec::from_iter(
            self.names.iter().filter_map(|name| solution.get(name)).flatten().copied(),
        );
        self.layout.squares(&values, self.origin, size)
    }

    /// Whether each solution in `sample` stays on the board, and some queen reaches its last line.
    pub fn fills(&self, sample: &Sample<'_>) -> bool {
        let squares = sample
            .solutions
            .iter()
            .filter_map(|values| self.squares_in(values, sample.size))
            .flatten();
        squares.flat_map(|square| self.lines_of(square)).max() == Some(sample.size - 1)
    }

    /// The most solutions that one placement has in `sample`, and the variables in which they differ.
    pub fn repeats_in(&self, sample: &Sample<'_>) -> (usize, Vec<String>) {
        let mut by_placement: BTreeMap<_, Vec<&Values>> = BTreeMap::new();
        for values in sample.solutions {
            by_placement.entry(self.squares_in(values, sample.size)).or_default().push(values);
        }
        let alike = by_placement.into_values().max_by_key(Vec::len).unwrap_or_default();
        let names = BTreeSet::from_iter(alike.iter().flat_map(|values| values.keys()));
        let differs =
            |name: &&String| alike.iter().any(|values| values.get(*name) != alike[0].get(*name));
        (alike.len(), names.into_iter().filter(differs).map(|name| shown_name(name)).collect())
    }
}

/// A variable as it is, or a pattern of atoms as in `queen(_,_)`.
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
