//! A *split* covers all solutions with a given number of queens on dark squares. It lists the sets of rows
//! and columns that those queens can have.
//!
//! A queen on an even row and an even column leaves one even row less for the odd columns, and so on. So the
//! number of queens on one sub-board determines the numbers on all four.

use std::ops::Range;

use super::sub_board::{LineSet, Parity, SubBoard};
use super::symmetry::Rules;
use crate::board::{Candidates, Problem};
use crate::sys::bits::ones;

/// A shade is *sparse* if it has at least this many more queens than the other shade. Its compatible pairs
/// are then so rare that finding them one by one is quicker than counting those of every cell.
fn sparse_surplus(size: usize) -> usize {
    if size < 26 { 3 } else { 2 }
}

/// A choice, among the rows or the columns of one parity, of those whose queen is on a dark square. The
/// queens of the others are on light squares.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub dark: LineSet,
    /// The symmetry class (see symmetry.rs): the spread, and then a set that represents all images of this
    /// one. So classes are ordered by spread first.
    pub class: (u32, LineSet),
    /// The number of symmetric choices that this one is counted for.
    pub weight: u32,
}

impl Choice {
    /// The sum of the squared distances of the crowded shade's lines from the center, measured in half
    /// squares. It is 0 if both shades have the same number of queens.
    pub fn spread(self) -> u32 {
        self.class.0
    }
}

/// The two sub-boards of one shade.
pub(super) struct Shade {
    is_dark: bool,
    /// The sub-board on the even rows. Its placements are prepared once for a job, as the members of blocks.
    pub members: SubBoard,
    /// The sub-board on the odd rows. Its placements are the queries that are tested against a block.
    pub queries: SubBoard,
}

impl Shade {
    pub fn member_rows(&self, even_rows: Choice) -> LineSet {
        lines_of_shade(self.is_dark, even_rows, Parity::Even, self.members.size)
    }

    pub fn query_rows(&self, odd_rows: Choice) -> LineSet {
        lines_of_shade(self.is_dark, odd_rows, Parity::Odd, self.queries.size)
    }
}

fn lines_of_shade(is_dark: bool, choice: Choice, parity: Parity, size: usize) -> LineSet {
    if is_dark { choice.dark } else { choice.dark ^ parity.all_lines(size) }
}

pub(super) struct Split {
    pub rules: Rules,
    /// The possible choices of even rows, odd rows and columns, each sorted by class. `columns` has one list
    /// for each parity, and a *key* is an index into one of them.
    pub even_rows: Vec<Choice>,
    pub odd_rows: Vec<Choice>,
    pub columns: [Vec<Choice>; 2],
    /// `roomy` is the shade with fewer queens, and `crowded` the one with at least half of them.
    pub roomy: Shade,
    pub crowded: Shade,
    pub is_sparse: bool,
    /// In every solution, the spreads of the four choices of lines add up to at least this.
    least_spread: u32,
}

/// The choices of odd rows and of columns that can go with a given choice of even rows, as ranges of indices.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Reach {
    pub odd_rows: Range<usize>,
    /// The keys of the even columns, and those of the odd columns.
    pub keys: [Range<usize>; 2],
}

impl Split {
    /// Every split of `problem` that may have solutions.
    pub fn all(problem: &Problem) -> Vec<Self> {
        let board = Candidates::from_problem(problem).row_masks();
        let rules = Rules::from_problem(problem);
        let odd_lines = Parity::Odd.lines(problem.size());
        (0..=odd_lines).filter_map(|odd_dark| Self::new(&board, rules, odd_dark)).collect()
    }

    /// The split with `odd_dark` queens on odd rows and odd columns. `board` has the allowed columns of each
    /// row.
    fn new(board: &[u64], rules: Rules, odd_dark: usize) -> Option<Self> {
        let size = board.len();
        let dark_queens = 2 * odd_dark + size % 2;
        let is_dark_crowded = 2 * dark_queens >= size;
        let crowd = dark_queens.max(size - dark_queens);
        let is_balanced = 2 * crowd == size;

        let transposed: Vec<u64> = (0..size)
            .map(|column| (0..size).map(|row| (board[row] >> column & 1) << row).sum())
            .collect();
        let choices = |lines: &[u64], parity: Parity, weight: &dyn Fn(LineSet) -> u32| {
            let count = odd_dark + if parity == Parity::Even { size % 2 } else { 0 };
            let mut choices = Vec::new();
            for dark in possible_dark_sets(lines, parity, count).filter(|&dark| weight(dark) > 0) {
                let crowded = if is_dark_crowded { dark } else { dark ^ parity.all_lines(size) };
                let spread = if is_balanced { 0 } else { spread_of(crowded, parity, size) };
                let class = (spread, rules.representative(crowded, parity));
                choices.push(Choice { dark, class, weight: weight(dark) });
            }
            choices.sort_by_key(|choice| (choice.class, choice.dark));
            if choices.is_empty() { None } else { Some(choices) }
        };
        let even_rows = choices(board, Parity::Even, &|dark| rules.weight_of_even_rows(dark))?;
        let odd_rows = choices(board, Parity::Odd, &|_| 1)?;
        let [even_columns, odd_columns] = Parity::BOTH.map(|parity| {
            choices(&transposed, parity, &|dark| rules.weight_of_columns(dark, parity))
        });
        let columns = [even_columns?, odd_columns?];

        // q queens on one shade have q different diagonals in each direction, whose numbers are at least two
        // apart. So, counting from the center, the squares of those numbers add up to at least q(q² - 1)/3 in
        // each direction. Both directions together equal twice the sum of the squared row and column numbers.
        // A spread is measured in half squares, which gives the factor 4.
        let least_spread = if is_balanced { 0 } else { (4 * (crowd.pow(3) - crowd) / 3) as u32 };
        let highest = |choices: &Vec<Choice>| choices[choices.len() - 1].spread();
        let lists = [&even_rows, &odd_rows, &columns[0], &columns[1]];
        if lists.map(highest).iter().sum::<u32>() < least_spread {
            return None;
        }

        let shade = |is_dark: bool| {
            let sub_board = |rows: Parity| {
                let parity =
                    if (rows == Parity::Even) == is_dark { Parity::Even } else { Parity::Odd };
                let sets = columns[parity as usize]
                    .iter()
                    .map(|&choice| lines_of_shade(is_dark, choice, parity, size));
                SubBoard::new(board, rows, parity, &sets.collect::<Vec<_>>())
            };
            Shade { is_dark, members: sub_board(Parity::Even), queries: sub_board(Parity::Odd) }
        };
        Some(Self {
            rules,
            roomy: shade(!is_dark_crowded),
            crowded: shade(is_dark_crowded),
            is_sparse: 2 * crowd - size >= sparse_surplus(size),
            even_rows,
            odd_rows,
            columns,
            least_spread,
        })
    }

    /// The choices that can go with `even_rows`, and with `odd_rows` if that is given, under the symmetry
    /// rules and the lower bound on the spreads. `None` if no choice can.
    pub fn reach(&self, even_rows: Choice, odd_rows: Option<Choice>) -> Option<Reach> {
        let lists = [&self.odd_rows, &self.columns[0], &self.columns[1]];
        let is_ranked =
            [self.rules.ranks_odd_rows, self.rules.ranks_columns[0], self.rules.ranks_columns[1]];
        let mut allowed = lists.map(Vec::as_slice);
        let mut highest = [0; 3];
        for place in 0..3 {
            if is_ranked[place] {
                let end = lists[place].partition_point(|choice| choice.class <= even_rows.class);
                allowed[place] = &lists[place][..end];
            }
            highest[place] = allowed[place].last()?.spread();
        }
        if let Some(odd_rows) = odd_rows {
            if is_ranked[0] && odd_rows.class > even_rows.class {
                return None;
            }
            highest[0] = odd_rows.spread();
        }
        let slack =
            (even_rows.spread() + highest.iter().sum::<u32>()).checked_sub(self.least_spread)?;
        let [odd_rows, even_keys, odd_keys] = [0, 1, 2].map(|place| {
            allowed[place].partition_point(|choice| choice.spread() + slack < highest[place])
                ..allowed[place].len()
        });
        Some(Reach { odd_rows, keys: [even_keys, odd_keys] })
    }
}

impl Reach {
    pub fn keys_of(&self, board: &SubBoard) -> Range<usize> {
        self.keys[board.columns as usize].clone()
    }

    /// The smallest reach that contains both `self` and `other`.
    pub fn join(self, other: Self) -> Self {
        let hull = |one: &Range<usize>, other: &Range<usize>| {
            one.start.min(other.start)..one.end.max(other.end)
        };
        Self {
            odd_rows: hull(&self.odd_rows, &other.odd_rows),
            keys: [0, 1].map(|parity| hull(&self.keys[parity], &other.keys[parity])),
        }
    }
}

/// All ways to choose `count` of the `lines` of one parity, such that each chosen line has an allowed dark
/// square and each other line has an allowed light square.
fn possible_dark_sets(
    lines: &[u64],
    parity: Parity,
    count: usize,
) -> impl Iterator<Item = LineSet> {
    const EVEN_PLACES: u64 = 0x5555_5555_5555_5555;
    let size = lines.len();
    let dark_squares = EVEN_PLACES << parity as usize;
    let having = |squares: u64| -> LineSet {
        (0..parity.lines(size))
            .map(|index| LineSet::from(lines[parity.line(index)] & squares != 0) << index)
            .sum()
    };
    let may_be_dark = having(dark_squares);
    let may_be_light = having(!dark_squares);
    let all = parity.all_lines(size);
    (0..=all).filter(move |&dark| {
        dark.count_ones() as usize == count
            && dark & !may_be_dark == 0
            && (dark ^ all) & !may_be_light == 0
    })
}

fn spread_of(set: LineSet, parity: Parity, size: usize) -> u32 {
    ones(set.into()).map(|index| (2 * parity.line(index)).abs_diff(size - 1).pow(2) as u32).sum()
}
