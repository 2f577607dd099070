//! Generates test boards from a seed, within the limits of an online judge's format.

use std::ops::Range;

use fastrand::Rng;
use queenlab_core::board::symmetry::Symmetry;
use queenlab_core::board::{Problem, Rules, Square};
use queenlab_core::contract::{Context, Task};
use queenlab_core::error::Result;
use queenlab_core::instances::families::{Parameters, Sweep};
use queenlab_core::solvers::default_solver;
use queenlab_core::solvers::known::known_solvable;

use crate::check::LARGEST_USUAL;
use crate::formats::contests::{Case, Inputs, Marks};

const BOARDS_PER_SIZE: usize = 6;
/// A format with few sizes gets more random boards of each size, so that there are about this many in all.
const RANDOM_BOARDS: usize = 30;
const LARGE_BOARDS_PER_SIZE: usize = 2;
/// The percentage of blocked squares, and how it rises with each row beyond [`LARGEST_USUAL`].
const BLOCKED_FOR_JUDGES: Range<usize> = 5..25;
const BLOCKED_PER_ROW: usize = 6;
const BLOCKED_FOR_SOLVERS: Range<usize> = 3..30;
/// Programs that construct one solution by a formula distinguish cases by n modulo 6 or 12. So every residue
/// modulo `RESIDUES` is tried at both ends of a wide range of sizes. In between, every multiple of
/// `SIZE_STEP` is tried; that step is coprime to 12, so the residues vary.
const RESIDUES: usize = 12;
const SIZE_STEP: usize = 37;
/// The most cases that are put into one input. Judges limit this number, and none has a lower limit.
const CASES_PER_INPUT: usize = 10;
const SHUFFLED_INPUTS: usize = 3;

fn one_in(chances: u8, random: &mut Rng) -> bool {
    random.u8(..chances) == 0
}

/// What all boards of one test have in common.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub colors: usize,
    pub rules: Rules,
}

impl Kind {
    pub fn like(problem: &Problem) -> Self {
        Self { colors: problem.colors(), rules: problem.rules() }
    }

    /// Builds a board from its parts. A two-color board cannot have given queens, so they are ignored there.
    pub fn board(self, size: usize, blocked: &[Square], queens: &[Square]) -> Result<Problem> {
        let problem = Problem::open_with(size, self.rules).with_blocked(blocked.to_vec())?;
        if self.colors == 2 {
            problem.with_two_colors()
        } else {
            problem.with_queens(queens.to_vec())
        }
    }
}

fn some_solution(size: usize, rules: Rules, random: &mut Rng) -> Result<Vec<Square>> {
    let context = Context::new().with_seed(random.u64(..));
    let solution = default_solver().first(&Problem::open_with(size, rules), &context)?;
    Ok(solution.map_or(Vec::new(), |solution| solution.squares().concat()))
}

/// A board with regions and one solution. If it `may_have_more`, some squares then move
/// to the region on their left, which changes the count.
fn region_board(
    size: usize,
    rules: Rules,
    may_have_more: bool,
    random: &mut Rng,
) -> Result<Problem> {
    let Parameters(parameters) = &Parameters::none();
    let (family, seed) = ("regions".parse()?, random.u64(..));
    let sweep =
        Sweep { family, sizes: &[size], parameters, instances: 1, seed, rules: Some(rules) };
    let puzzle = sweep.boards()?.swap_remove(0).problem;
    let Some(regions) = puzzle.regions().filter(|_| may_have_more) else { return Ok(puzzle) };
    let moved = Square::all(size).map(|square| {
        let shift = usize::from(square.column() > 0 && one_in(4, random));
        regions.name_at(Square::new(square.row(), square.column() - shift))
    });
    // If a region has lost its last square, the puzzle stays as it is.
    Ok(puzzle.clone().with_regions(moved).unwrap_or_else(|_| puzzle.clone()))
}

/// Picks about `percent` percent of the squares, but keeps the squares of one solution free, since the
/// answer 0 is easy to get right by accident.
fn some_squares(
    size: usize,
    rules: Rules,
    percent: usize,
    random: &mut Rng,
) -> Result<Vec<Square>> {
    let spared = some_solution(size, rules, random)?;
    let is_blocked = |square: &Square| random.usize(..100) < percent && !spared.contains(square);
    Ok(Square::all(size).filter(is_blocked).collect())
}

/// A board with given queens, which are taken from a random solution until only one completion is left.
fn puzzle(size: usize, random: &mut Rng) -> Result<Problem> {
    let mut queens = some_solution(size, Rules::QUEENS, random)?;
    random.shuffle(&mut queens);
    let mut problem = Problem::open(size);
    for queen in queens {
        if default_solver().count(&problem, &Context::new())? > 1 {
            problem = problem.with_queens([queen])?;
        }
    }
    Ok(problem)
}

/// A random board for testing solvers. It may or may not be symmetric, have given queens, or have a solution.
pub(super) fn any_board(size: usize, kind: Kind, random: &mut Rng) -> Result<Problem> {
    let blocked = some_squares(size, kind.rules, random.usize(BLOCKED_FOR_SOLVERS), random)?;
    let symmetries: Vec<_> = Symmetry::all().filter(|_| one_in(8, random)).collect();
    let mut blocked: Vec<_> = blocked.iter().copied().step_by(1 + 2 * symmetries.len()).collect();
    // Add the images of the blocked squares. After three rounds, the set is closed under the chosen
    // symmetries.
    for symmetry in symmetries.iter().cycle().take(3 * symmetries.len()) {
        blocked.extend(blocked.clone().into_iter().map(|square| symmetry.apply(square, size)));
        blocked.sort_unstable();
        blocked.dedup();
    }
    let queens = match random.u8(..6) {
        0 => {
            some_solution(size, kind.rules, random)?.extract_if(.., |_| one_in(4, random)).collect()
        }
        1 => random.choose_multiple(Square::all(size), 2),
        _ => Vec::new(),
    };
    kind.board(size, &blocked, &queens)
}

impl Inputs {
    /// Whether a judge could give `case`.
    pub(super) fn admit(&self, case: &Case) -> bool {
        let problem = &case.problem;
        let marks_fit = || match self.marks {
            Marks::None => problem.is_open(),
            Marks::Blocked => problem.queens().is_empty(),
            Marks::OneQueen => problem.blocked().is_empty() && problem.queens().len() == 1,
            Marks::Regions => problem.regions().is_some(),
            Marks::Queens => {
                let count = || default_solver().count(problem, &Context::new());
                problem.blocked().is_empty() && matches!(count(), Ok(1))
            }
        };
        self.sizes.contains(&problem.size())
            && problem.colors() == self.colors
            && self.tasks.contains(&case.task)
            && marks_fit()
    }

    /// The sizes to try, unless the user names some.
    pub(crate) fn usual_sizes(&self) -> Vec<usize> {
        let is_near_an_end = |size: usize| {
            size < self.sizes.start() + 2 * RESIDUES || size + RESIDUES > *self.sizes.end()
        };
        self.sizes.clone().filter(|&size| is_near_an_end(size) || size % SIZE_STEP == 0).collect()
    }

    /// The cases of one `size` that are each an input of their own: the open board, and boards with marks.
    pub(super) fn cases_of_size(
        &self,
        size: usize,
        rules: Rules,
        random: &mut Rng,
    ) -> Result<Vec<Case>> {
        let kind = Kind { colors: self.colors, rules };
        let case = |problem, task| Case { problem, task, listed: self.listed };
        let mut cases = Vec::new();
        if matches!(self.marks, Marks::None | Marks::Blocked) {
            let open = kind.board(size, &[], &[])?;
            cases.extend(self.tasks.iter().map(|&task| case(open.clone(), task)));
        }
        for problem in self.marked_boards(size, kind, random)? {
            cases.push(case(problem, self.tasks[0]));
        }
        Ok(cases)
    }

    /// The boards with blocked squares, given queens or regions. The larger a board, the more of it is
    /// blocked, so that it stays quick to solve.
    fn marked_boards(&self, size: usize, kind: Kind, random: &mut Rng) -> Result<Vec<Problem>> {
        let per_size = BOARDS_PER_SIZE.max(RANDOM_BOARDS / self.sizes.clone().count());
        let random_boards = 0..if size > LARGEST_USUAL { LARGE_BOARDS_PER_SIZE } else { per_size };
        match self.marks {
            Marks::None => Ok(Vec::new()),
            Marks::OneQueen => Square::all(size).map(|it| kind.board(size, &[], &[it])).collect(),
            Marks::Queens => random_boards.map(|_| puzzle(size, random)).collect(),
            Marks::Regions
                if known_solvable(&Problem::open_with(size, kind.rules)) == Some(false) =>
            {
                Ok(Vec::new())
            }
            Marks::Regions => {
                let may_have_more = self.tasks == [Task::Count];
                random_boards
                    .map(|_| region_board(size, kind.rules, may_have_more, random))
                    .collect()
            }
            Marks::Blocked => {
                // Block, one at a time, the squares that an indexing mistake is most likely to miss. Then
                // block the whole board.
                let mut blocked = Vec::new();
                if size <= LARGEST_USUAL {
                    let squares = [(0, 1 % size), (size - 1, size / 2), (size / 2, size - 1)];
                    blocked.extend(squares.map(|square| vec![square.into()]));
                }
                blocked.push(Square::all(size).collect());
                let extra = BLOCKED_PER_ROW * size.saturating_sub(LARGEST_USUAL);
                for _ in random_boards {
                    let percent = random.usize(BLOCKED_FOR_JUDGES) + extra;
                    blocked.push(some_squares(size, kind.rules, percent, random)?);
                }
                blocked.iter().map(|squares| kind.board(size, squares, &[])).collect()
            }
        }
    }

    /// Inputs that each hold several of the small `cases`: by rising size, by falling size, with each case
    /// twice, and in random order.
    pub(super) fn combinations(cases: &[Case], random: &mut Rng) -> Vec<Vec<Case>> {
        let is_small = |case: &&Case| {
            let largest = if case.task == Task::First { 2 * LARGEST_USUAL } else { LARGEST_USUAL };
            case.problem.size() <= largest
        };
        let mut rising: Vec<_> = cases.iter().filter(is_small).cloned().collect();
        random.shuffle(&mut rising);
        let shuffled: Vec<_> =
            rising.chunks(CASES_PER_INPUT).take(SHUFFLED_INPUTS).map(<[Case]>::to_vec).collect();
        rising.truncate(CASES_PER_INPUT);
        rising.sort_by_key(|case| case.problem.size());
        let falling: Vec<_> = rising.iter().rev().cloned().collect();
        let largest = falling.iter().take(CASES_PER_INPUT / 2);
        let doubled = largest.flat_map(|case| [case.clone(), case.clone()]).collect();
        let inputs = [rising, falling, doubled].into_iter().chain(shuffled);
        inputs.filter(|input| input.len() > 1).collect()
    }
}
