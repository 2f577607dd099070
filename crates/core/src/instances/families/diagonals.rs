//! The family `diagonals`: a given number of whole diagonals are blocked.

use std::collections::HashSet;

use super::{Draw, Family, Parameter, StableRandom};
use crate::board::{Problem, Square};
use crate::error::Result;

/// The fewest free squares that each row and column keeps. Fewer would make the board easy.
const LEAST_FREE: usize = 4;

pub(super) const FAMILY: Family = Family { name: "diagonals", things: "diagonals", amount, draw };

fn per_direction(size: usize) -> usize {
    (2 * size).saturating_sub(1)
}

fn amount(size: usize, parameter: Parameter) -> Result<usize, String> {
    let diagonals = parameter.whole().ok_or("it is a whole number of diagonals")?;
    if diagonals > 0 && size <= LEAST_FREE {
        return Err(format!("each row must keep {LEAST_FREE} free squares"));
    }
    if diagonals > 2 * per_direction(size) {
        return Err(format!("the board has only {} diagonals", 2 * per_direction(size)));
    }
    Ok(diagonals)
}

fn draw(empty: &Problem, amount: usize, random: &mut StableRandom) -> Result<Draw> {
    let size = empty.size();
    let mut untried: [Vec<_>; 2] = std::array::from_fn(|_| (0..per_direction(size)).collect());
    let mut free_in_row = vec![size; size];
    let mut free_in_column = vec![size; size];
    let mut blocked = HashSet::new();
    let mut excluded = 0;
    while excluded < amount {
        if untried.iter().all(Vec::is_empty) {
            return Ok(Draw::RanOut(excluded));
        }
        let direction = random.below(2);
        let Some(diagonal) = random.take(&mut untried[direction]) else { continue };
        let lost: Vec<_> =
            squares(size, direction, diagonal).filter(|square| !blocked.contains(square)).collect();
        let can_spare = |square: &Square| {
            free_in_row[square.row()] > LEAST_FREE && free_in_column[square.column()] > LEAST_FREE
        };
        if lost.iter().all(can_spare) {
            for square in lost {
                free_in_row[square.row()] -= 1;
                free_in_column[square.column()] -= 1;
                blocked.insert(square);
            }
            excluded += 1;
        }
    }
    empty.clone().with_blocked(blocked).map(Draw::Board)
}

/// The squares of one diagonal. In direction 0, they are those whose row and column add up to `diagonal`.
/// Direction 1 is the mirror image of that.
fn squares(size: usize, direction: usize, diagonal: usize) -> impl Iterator<Item = Square> {
    (0..size).filter_map(move |row| {
        let column = diagonal.checked_sub(row).filter(|&column| column < size)?;
        Some(Square::new(row, if direction == 0 { column } else { size - 1 - column }))
    })
}
