//! The family `regions`: a puzzle with connected regions and exactly one solution.
//!
//! Each queen of a random solution starts a region. The regions then grow square by square. A square joins a
//! neighboring region only if the squares so far still allow no second solution. The solver is only asked yes or
//! no, so the boards do not depend on how it searches.

use super::{Draw, Family, StableRandom};
use crate::board::{Groups, Problem, Square};
use crate::contract::{Context, Solver};
use crate::error::Result;
use crate::solvers::Propagate;

pub(super) const FAMILY: Family = Family { name: "regions", things: "squares", amount, draw };
pub(super) const USUAL_RULES: &str = "linkedin";

/// On a larger board, showing that there is no second solution can take minutes.
const MAX_SIZE: usize = 16;
/// How often a square that fits no region may make room for itself. After that, a fresh start is quicker.
const REPAIRS: usize = 15;

fn amount(size: usize, parameter: super::Parameter) -> Result<usize, String> {
    if parameter.whole() != Some(0) {
        return Err("this family has none".into());
    }
    if !(1..=MAX_SIZE).contains(&size) {
        return Err(format!("its boards have 1 to {MAX_SIZE} rows"));
    }
    Ok(size * size)
}

fn draw(empty: &Problem, _squares: usize, random: &mut StableRandom) -> Result<Draw> {
    let size = empty.size();
    let Some(queens) = random_solution(empty, random) else { return Ok(Draw::RanOut(0)) };
    let mut board = Growing { empty, region_at: vec![None; size * size] };
    for (region, &queen) in queens.iter().enumerate() {
        board.set(queen, Some(region));
    }
    for _ in 0..REPAIRS {
        board.grow(random)?;
        let mut left: Vec<_> = Square::all(size).filter(|&it| board.get(it).is_none()).collect();
        let Some(stuck) = random.take(&mut left) else {
            return Ok(Draw::Board(board.with_letters()?));
        };
        board.clear_around(stuck, &queens);
    }
    Ok(Draw::RanOut(board.region_at.iter().flatten().count()))
}

/// One try at a solution of `empty`, with a random open square in each row.
fn random_solution(empty: &Problem, random: &mut StableRandom) -> Option<Vec<Square>> {
    let (size, groups) = (empty.size(), Groups::new(empty));
    let mut rows: Vec<Vec<_>> =
        (0..size).map(|row| (0..size).map(|column| Square::new(row, column)).collect()).collect();
    let mut queens = Vec::new();
    while let Some(tightest) = (0..rows.len()).min_by_key(|&row| rows[row].len()) {
        let queen = random.take(&mut rows.remove(tightest))?;
        rows.iter_mut().for_each(|open| open.retain(|&square| !groups.attacks(queen, square)));
        queens.push(queen);
    }
    Some(queens)
}

struct Growing<'a> {
    /// The open board with the rules, apart from the regions.
    empty: &'a Problem,
    region_at: Vec<Option<usize>>,
}

impl Growing<'_> {
    fn get(&self, square: Square) -> Option<usize> {
        self.region_at[square.row() * self.empty.size() + square.column()]
    }

    fn set(&mut self, square: Square, region: Option<usize>) {
        self.region_at[square.row() * self.empty.size() + square.column()] = region;
    }

    fn neighbors(&self, square: Square) -> impl Iterator<Item = Square> + use<> {
        let (row, column, size) = (square.row(), square.column(), self.empty.size());
        let all = [
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
            (row + 1, column),
        ];
        all.into_iter().filter(move |&(row, column)| row < size && column < size).map(Square::from)
    }

    /// Adds squares to neighboring regions in a random order, until no more can be added.
    fn grow(&mut self, random: &mut StableRandom) -> Result<()> {
        let offers_of = |board: &Self, square| -> Vec<_> {
            let free = board.neighbors(square).filter(|&it| board.get(it).is_none());
            free.zip(board.get(square).into_iter().cycle()).collect()
        };
        let mut offers: Vec<_> =
            Square::all(self.empty.size()).flat_map(|it| offers_of(self, it)).collect();
        while let Some((square, region)) = random.take(&mut offers) {
            if self.get(square).is_some() {
                continue;
            }
            self.set(square, Some(region));
            if self.has_a_solution_with(square)? {
                self.set(square, None);
            } else {
                offers.extend(offers_of(self, square));
            }
        }
        Ok(())
    }

    /// Whether a solution has a queen on `square`, and none on a square without a region.
    fn has_a_solution_with(&self, square: Square) -> Result<bool> {
        let free = Square::all(self.empty.size()).filter(|&it| self.get(it).is_none());
        let board =
            self.empty.clone().with_regions(self.region_at.iter().map(|it| it.unwrap_or(0)))?;
        let board = board.with_blocked(free)?.with_queens([square])?;
        Ok(Propagate.first(&board, &Context::new())?.is_some())
    }

    /// Takes the squares around `stuck` out of their regions, and all that this cuts off from their queens.
    fn clear_around(&mut self, stuck: Square, queens: &[Square]) {
        let is_near = |it: Square| {
            it.row().abs_diff(stuck.row()) <= 1 && it.column().abs_diff(stuck.column()) <= 1
        };
        let mut kept = Self { empty: self.empty, region_at: vec![None; self.region_at.len()] };
        let mut to_visit = queens.to_vec();
        while let Some(square) = to_visit.pop() {
            kept.set(square, self.get(square));
            let is_next = |&it: &Square| {
                self.get(it) == self.get(square) && kept.get(it).is_none() && !is_near(it)
            };
            to_visit.extend(self.neighbors(square).filter(is_next));
        }
        *self = kept;
    }

    /// The finished board, with the letters in reading order, so that they do not give the queens away.
    fn with_letters(&self) -> Result<Problem> {
        let mut seen = Vec::new();
        let mut letter_of = |region| {
            if !seen.contains(&region) {
                seen.push(region);
            }
            seen.iter().zip('A'..='Z').find(|(it, _)| **it == region).map(|(_, letter)| letter)
        };
        self.empty
            .clone()
            .with_regions(self.region_at.iter().filter_map(|&region| letter_of(region)))
    }
}
