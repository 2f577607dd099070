//! Random boards, after Gent, Jefferson and Nightingale, "Complexity of n-Queens Completion" (2017).
//!
//! A seed must give the same boards in every later version, so nothing here may change what is drawn.

mod blocked;
mod diagonals;
mod parameter;
mod queens;
mod random;
mod regions;

use std::str::FromStr;

use super::{Instance, Origin};
use crate::board::{Problem, Rules, Square};
use crate::error::{Error, Result};
use crate::sys::machine::require_memory;
pub use parameter::{Parameter, Parameters};
use random::StableRandom;

const MAX_SIZE: usize = 1000;
const MAX_BOARDS: usize = 100_000;
/// An attempt to generate a board can run out of choices, and is then repeated. The number of attempts is
/// this number divided by the number of squares, so that large boards get fewer.
const SQUARES_TRIED: usize = 4_000_000;

const FAMILIES: [&Family; 4] =
    [&blocked::FAMILY, &diagonals::FAMILY, &queens::FAMILY, &regions::FAMILY];

/// A way to generate a random board: a number of things (blocked squares, blocked diagonals or queens) are
/// added to an open board, in a random order.
pub struct Family {
    pub name: &'static str,
    /// The plural name of the things that are added, for error messages.
    things: &'static str,
    /// Takes a board size and a parameter, and returns the number of things to add, or why that is
    /// impossible.
    amount: fn(usize, Parameter) -> Result<usize, String>,
    /// Takes an open board and the number of things to add, and makes one attempt to generate such a board.
    draw: fn(&Problem, usize, &mut StableRandom) -> Result<Draw>,
}

impl Family {
    /// Whether its boards have regions. Such a family has no parameter, and takes 0 for it.
    pub fn makes_regions(&self) -> bool {
        self.name == regions::FAMILY.name
    }
}

/// The result of one attempt to generate a board.
enum Draw {
    Board(Problem),
    /// The attempt failed, because there was no room for more than this number of things.
    RanOut(usize),
}

impl FromStr for &'static Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = FAMILIES.into_iter().find(|family| family.name.eq_ignore_ascii_case(name));
        found
            .ok_or_else(|| Error::unknown_name("family", name, &FAMILIES.map(|family| family.name)))
    }
}

/// A request for random boards of one family: `instances` boards for each combination of size and parameter.
pub struct Sweep<'a> {
    pub family: &'static Family,
    pub sizes: &'a [usize],
    pub parameters: &'a [Parameter],
    pub instances: usize,
    pub seed: u64,
    /// Without them, the boards have the rules that are usual for the family.
    pub rules: Option<Rules>,
}

impl Sweep<'_> {
    pub fn boards(&self) -> Result<Vec<Instance>> {
        self.boards_where(|_| true)
    }

    /// The boards, of which only those are drawn whose index `is_needed`. The others keep their places and names,
    /// but have no content of their own.
    pub fn boards_where(&self, is_needed: impl Fn(usize) -> bool) -> Result<Vec<Instance>> {
        self.require_possible()?;
        let (family, mut boards) = (self.family.name, Vec::<Instance>::new());
        for &size in self.sizes {
            for &parameter in self.parameters {
                let level = if self.family.makes_regions() {
                    String::new()
                } else {
                    format!("-p{parameter}")
                };
                for instance in 1..=self.instances as u64 {
                    let problem = match boards.last().map(|last| &last.problem) {
                        Some(last) if last.size() == size && !is_needed(boards.len()) => {
                            last.without_marks()
                        }
                        _ => self.draw(size, parameter, instance)?,
                    };
                    boards.push(Instance {
                        name: format!("{family}-n{size}{level}-s{}-{instance}", self.seed),
                        problem,
                        origin: Some(Origin { family, parameter, instance }),
                        file: None,
                    });
                }
            }
        }
        Ok(boards)
    }

    fn require_possible(&self) -> Result<()> {
        let per_size = self.parameters.len().saturating_mul(self.instances);
        if per_size.saturating_mul(self.sizes.len()) > MAX_BOARDS {
            return Err(Error::Limit(format!("that is more than {MAX_BOARDS} boards")));
        }
        let mut squares = 0.0;
        for &size in self.sizes {
            if size > MAX_SIZE {
                return Err(Error::Limit(format!(
                    "n = {size} is beyond the families, which go up to n = {MAX_SIZE}"
                )));
            }
            squares += per_size as f64 * (size * size) as f64;
            for &parameter in self.parameters {
                self.amount(size, parameter)?;
            }
        }
        require_memory(squares * size_of::<Square>() as f64, || "holding these boards".into())
    }

    fn amount(&self, size: usize, parameter: Parameter) -> Result<usize> {
        (self.family.amount)(size, parameter)
            .map_err(|reason| self.impossible(size, parameter, &reason))
    }

    fn impossible(&self, size: usize, parameter: Parameter, reason: &str) -> Error {
        let name = self.family.name;
        Error::Input(if self.family.makes_regions() && parameter.whole() == Some(0) {
            format!("there is no board of {name} at n = {size}: {reason}")
        } else {
            format!("{name} at n = {size} cannot have the parameter {parameter}: {reason}")
        })
    }

    /// The open board that the family starts from. It has the rules, except for any regions.
    fn empty_board(&self, size: usize) -> Result<Problem> {
        let rules = if self.family.makes_regions() {
            self.rules.map_or_else(|| regions::USUAL_RULES.parse(), Ok)?.without_regions()
        } else {
            self.rules.unwrap_or_default()
        };
        Problem::open(size).with_rules(rules)
    }

    fn draw(&self, size: usize, parameter: Parameter, instance: u64) -> Result<Problem> {
        let amount = self.amount(size, parameter)?;
        // The parameter is not part of the random key, so a larger parameter adds to the board of a smaller
        // one.
        let mut random =
            StableRandom::new(&format!("{} {size} {} {instance}", self.family.name, self.seed));
        let tries = SQUARES_TRIED / (size * size).max(1);
        let (empty, mut most) = (self.empty_board(size)?, 0);
        for _ in 0..tries {
            match (self.family.draw)(&empty, amount, &mut random)? {
                Draw::Board(board) => return Ok(board),
                Draw::RanOut(reached) => most = most.max(reached),
            }
        }
        let things = self.family.things;
        let reason = if self.family.makes_regions() && most == 0 {
            format!("in {tries} tries no placement kept the rules")
        } else {
            format!("in {tries} tries there was room for at most {most} {things}, not {amount}")
        };
        Err(self.impossible(size, parameter, &reason))
    }
}

#[cfg(test)]
mod tests {
    use crate::board::Line;

    use super::*;

    fn boards(family: &str, size: usize, parameters: &str) -> Vec<Problem> {
        let parameters: Parameters = parameters.parse().unwrap();
        let family = family.parse().unwrap();
        let sweep = Sweep {
            family,
            sizes: &[size],
            parameters: &parameters.0,
            instances: 30,
            seed: 7,
            rules: None,
        };
        sweep.boards().unwrap().into_iter().map(|instance| instance.problem).collect()
    }

    fn fewest_free(board: &Problem) -> usize {
        let free = |line: Line| {
            line.squares(board.size()).filter(|&square| !board.is_blocked(square)).count()
        };
        Line::all(board.size()).map(free).min().unwrap()
    }

    #[test]
    fn each_family_keeps_its_rule() {
        for board in boards("blocked", 10, "0.77") {
            assert_eq!((board.blocked().len(), fewest_free(&board)), (77, 2));
        }
        assert!(boards("diagonals", 12, "17").iter().all(|board| fewest_free(board) >= 4));
        for board in boards("queens", 10, "9") {
            assert_eq!((board.queens().len(), board.contradiction(0)), (9, None));
        }
    }

    #[test]
    fn a_larger_parameter_adds_to_the_same_board() {
        for (fewer, more) in boards("diagonals", 14, "5").iter().zip(boards("diagonals", 14, "6")) {
            assert!(fewer.blocked().iter().all(|&square| more.is_blocked(square)));
        }
    }
}
