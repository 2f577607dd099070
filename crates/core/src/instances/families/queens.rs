//! The family `queens`: a given number of queens are pre-placed, each on a random square that no earlier one
//! attacks.

use super::{Draw, Family, Parameter, StableRandom};
use crate::board::{Groups, Problem, Square};
use crate::error::Result;

pub(super) const FAMILY: Family = Family { name: "queens", things: "queens", amount, draw };

fn amount(size: usize, parameter: Parameter) -> Result<usize, String> {
    let queens = parameter.whole().ok_or("it is a whole number of queens")?;
    if queens > size {
        return Err(format!("more than {size} queens attack each other"));
    }
    Ok(queens)
}

fn draw(empty: &Problem, amount: usize, random: &mut StableRandom) -> Result<Draw> {
    let (size, groups) = (empty.size(), Groups::new(empty));
    let mut untried: Vec<_> = Square::all(size).collect();
    let mut queens: Vec<Square> = Vec::new();
    while queens.len() < amount {
        let Some(square) = random.take(&mut untried) else { return Ok(Draw::RanOut(queens.len())) };
        if !queens.iter().any(|&queen| groups.attacks(queen, square)) {
            queens.push(square);
        }
    }
    empty.clone().with_queens(queens).map(Draw::Board)
}
