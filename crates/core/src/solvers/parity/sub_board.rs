//! One of the four half-size boards, and the placements on some of its rows.

use crate::sys::bits::ones;

/// The most rows or columns of one parity.
pub(super) const MAX_LINES: usize = 14;
/// In a set of diagonals, the rising ones are the low half of the word, and the falling ones start at this
/// bit.
pub(super) const FALLING: usize = 32;
const NO_KEY: u16 = u16::MAX;

/// Some rows, or columns, of one parity. Bit i stands for line 2i or 2i + 1.
pub(super) type LineSet = u16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];

    /// The number of rows (or columns) of this parity on a board of `size` rows.
    pub fn lines(self, size: usize) -> usize {
        (size + 1 - self as usize) / 2
    }

    pub fn all_lines(self, size: usize) -> LineSet {
        (1 << self.lines(size)) - 1
    }

    /// The number, on the whole board, of the line with this `index` among its parity.
    pub fn line(self, index: usize) -> usize {
        2 * index + self as usize
    }
}

/// Queens on some rows of a sub-board, none attacking another.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub diagonals: u64,
    /// A byte for each two rows, which numbers the pair of columns that their queens take.
    pub pairs: u64,
    /// The index of the placement's set of columns among those that the sub-board allows.
    pub key: usize,
}

pub(super) struct SubBoard {
    pub size: usize,
    pub rows: Parity,
    pub columns: Parity,
    /// The columns that may take a queen, by row.
    allowed: [LineSet; MAX_LINES],
    /// The key of each set of columns, or `NO_KEY` for a set that placements must not use.
    key_of: Vec<u16>,
    pub keys: usize,
}

impl SubBoard {
    /// `board` has the allowed columns of each row of the whole board. Placements must use one of `column_sets`.
    pub fn new(board: &[u64], rows: Parity, columns: Parity, column_sets: &[LineSet]) -> Self {
        let size = board.len();
        let mut allowed = [0; MAX_LINES];
        for row in 0..rows.lines(size) {
            for column in 0..columns.lines(size) {
                allowed[row] |=
                    ((board[rows.line(row)] >> columns.line(column) & 1) as LineSet) << column;
            }
        }
        let mut key_of = vec![NO_KEY; 1 << columns.lines(size)];
        for (key, &set) in column_sets.iter().enumerate() {
            key_of[usize::from(set)] = key as u16;
        }
        Self { size, rows, columns, allowed, key_of, keys: column_sets.len() }
    }

    pub fn width(&self) -> usize {
        self.columns.lines(self.size)
    }

    /// The numbers of the rising and the falling diagonal through the first square of `row`. Each step to the
    /// right on the sub-board adds 1 to both. A shade has every other diagonal of the board, so the numbers
    /// are halved.
    pub fn first_diagonals(&self, row: usize) -> [usize; 2] {
        let row = self.rows.line(row);
        let column = self.columns.line(0);
        [(row + column) / 2, FALLING + (self.size - 1 + column - row) / 2]
    }

    fn steps(&self, rows: LineSet) -> Vec<Step> {
        let mut steps = Vec::new();
        for (index, row) in ones(rows.into()).enumerate() {
            let [rising, falling] = self.first_diagonals(row);
            let place_in_pair = if index % 2 == 0 { 1 } else { self.width() as u64 };
            steps.push(Step {
                allowed: self.allowed[row].into(),
                rising,
                falling,
                column_value: place_in_pair << (8 * (index / 2)),
            });
        }
        steps
    }

    /// An unbiased guess at the number of placements on `rows`, from one random path (Knuth, 1975).
    pub fn guess_placements(&self, rows: LineSet, random: &mut fastrand::Rng) -> f64 {
        let mut queens = Queens::default();
        let mut guess = 1.0;
        for step in self.steps(rows) {
            let choices = step.choices(queens).count();
            let Some(next) = step.choices(queens).nth(random.usize(..choices.max(1))) else {
                return 0.0;
            };
            queens = next;
            guess *= choices as f64;
        }
        guess
    }

    /// Calls `visit` for each placement that has one queen in each of `rows` and uses an allowed set of
    /// columns.
    pub fn placements(&self, rows: LineSet, mut visit: impl FnMut(Placement)) {
        let steps = self.steps(rows);
        let mut finish = |queens: Queens| match self.key_of[queens.columns as usize] {
            NO_KEY => {}
            key => visit(Placement {
                diagonals: queens.diagonals,
                pairs: queens.pairs,
                key: key.into(),
            }),
        };
        match &steps[..] {
            [] => finish(Queens::default()),
            [only] => only.choices(Queens::default()).for_each(finish),
            _ => fill(&steps, Queens::default(), &mut finish),
        }
    }
}

/// What the search needs to know about one row.
struct Step {
    allowed: u64,
    rising: usize,
    falling: usize,
    /// A queen in this row adds its column times this value to [`Placement::pairs`].
    column_value: u64,
}

#[derive(Clone, Copy, Default)]
struct Queens {
    columns: u64,
    diagonals: u64,
    pairs: u64,
}

impl Step {
    /// Every way to add a queen in this row to `queens`.
    #[inline(always)]
    fn choices(&self, queens: Queens) -> impl Iterator<Item = Queens> {
        let attacked =
            queens.columns | queens.diagonals >> self.rising | queens.diagonals >> self.falling;
        let first_diagonals: u64 = 1 << self.rising | 1 << self.falling;
        ones(self.allowed & !attacked).map(move |column| Queens {
            columns: queens.columns | 1 << column,
            diagonals: queens.diagonals | first_diagonals << column,
            pairs: queens.pairs + self.column_value * column as u64,
        })
    }
}

/// Backtracks over `steps`, of which there must be at least two. The last two rows are plain nested loops,
/// since most of the work is there.
fn fill(steps: &[Step], queens: Queens, finish: &mut impl FnMut(Queens)) {
    match steps {
        [step, last] => {
            step.choices(queens).for_each(|queens| last.choices(queens).for_each(&mut *finish))
        }
        [step, rest @ ..] => step.choices(queens).for_each(|queens| fill(rest, queens, finish)),
        [] => {}
    }
}

/// Items in the order of their keys.
#[derive(Default)]
pub(super) struct ByKey<T> {
    pub items: Vec<T>,
    /// Where the items of each key start, and where the last ones end.
    pub starts: Vec<usize>,
}

impl<T: Copy + Default> ByKey<T> {
    /// Lists the placements on `rows`, converts each with `item`, and sorts the results by key.
    pub fn placements(board: &SubBoard, rows: LineSet, item: impl Fn(Placement) -> T) -> Self {
        let mut unsorted = Vec::new();
        let mut keys = Vec::new();
        let mut starts = vec![0; board.keys + 1];
        board.placements(rows, |placement| {
            unsorted.push(item(placement));
            keys.push(placement.key as u16);
            starts[placement.key + 1] += 1;
        });
        for key in 0..board.keys {
            starts[key + 1] += starts[key];
        }
        let mut items = vec![T::default(); unsorted.len()];
        let mut next = starts.clone();
        for (item, key) in unsorted.into_iter().zip(keys) {
            items[next[usize::from(key)]] = item;
            next[usize::from(key)] += 1;
        }
        Self { items, starts }
    }

    pub fn with_key(&self, key: usize) -> &[T] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }
}
