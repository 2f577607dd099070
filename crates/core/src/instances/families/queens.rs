//! The family `queens`: a given number of queens are pre-placed, each on a random square that no earlier one
//! attacks.

use super::{Draw, Family, Parameter, StableRandom};
use crate::board::Square;

pub(super) const FAMILY: Family = Family { name: "queens", things: "queens", amount, draw };

fn amount(size: usize, parameter: Parameter) -> Result<usize, String> {
    let queens = parameter.whole().ok_or("it is a whole number of queens")?;
    if queens > size {
        return Err(format!("more than {size} queens attack each other"));
    }
    Ok(queens)
}

fn draw(size: usize, amount: usize, random: &mut StableRandom) -> Draw {
    let mut untried: Vec<_> = Square::all(size).collect();
    let mut queens: Vec<Square> = Vec::new();
    while queens.len() < amount {
        let Some(square) = random.take(&mut untried) else { return Draw::RanOut(queens.len()) };
        if !queens.iter().any(|queen| queen.attacks(square)) {
            queens.push(square);
        }
    }
    Draw::Queens(queens)
}
