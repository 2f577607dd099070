//! The family `blocked`: a given share of the squares is blocked, in a random order.

use super::{Draw, Family, Parameter, StableRandom};
use crate::board::{Problem, Square};
use crate::error::Result;

/// The fewest free squares that each row and column keeps. A single free square would be a pre-placed queen
/// in disguise.
const LEAST_FREE: usize = 2;

pub(super) const FAMILY: Family =
    Family { name: "blocked", things: "blocked squares", amount, draw };

fn amount(size: usize, share: Parameter) -> Result<usize, String> {
    let blocked =
        share.share_of(size * size).ok_or("it is a share of the squares, such as 0.6 or 60%")?;
    let most = size * size.saturating_sub(LEAST_FREE);
    if blocked > most {
        return Err(format!(
            "that is {blocked} blocked squares, and more than {most} leave a row with fewer than {LEAST_FREE} free ones"
        ));
    }
    Ok(blocked)
}

fn draw(empty: &Problem, amount: usize, random: &mut StableRandom) -> Result<Draw> {
    let size = empty.size();
    let mut untried: Vec<_> = Square::all(size).collect();
    let mut free_in_row = vec![size; size];
    let mut free_in_column = vec![size; size];
    let mut blocked = Vec::new();
    while blocked.len() < amount {
        let Some(square) = random.take(&mut untried) else {
            return Ok(Draw::RanOut(blocked.len()));
        };
        if free_in_row[square.row()] > LEAST_FREE && free_in_column[square.column()] > LEAST_FREE {
            free_in_row[square.row()] -= 1;
            free_in_column[square.column()] -= 1;
            blocked.push(square);
        }
    }
    empty.clone().with_blocked(blocked).map(Draw::Board)
}
