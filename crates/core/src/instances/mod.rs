//! Problems with the names under which they are measured.

pub mod families;

use std::path::PathBuf;

use crate::board::{Problem, Rules};
use crate::error::{Error, Result};
use crate::sys::wording::printable;

/// The name of every open board.
pub const OPEN: &str = "open";

/// A problem, and what the CSV calls it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub problem: Problem,
    pub origin: Option<Origin>,
    /// The file that the board was read from.
    pub file: Option<PathBuf>,
}

/// Where a random board came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub family: &'static str,
    pub parameter: families::Parameter,
    /// The board's number among those of the same size and parameter, from 1.
    pub instance: u64,
}

impl Instance {
    pub fn open(size: usize) -> Self {
        Self { name: OPEN.into(), problem: Problem::open(size), origin: None, file: None }
    }

    /// An instance called `name`. Reports take every board called `open` for an open board, so any other
    /// board with that name is called `./open` instead.
    pub fn named(name: &str, problem: Problem) -> Self {
        let name = printable(name.trim());
        let is_misleading = name.is_empty() || (name == OPEN && !problem.is_open());
        Self {
            name: if is_misleading { format!("./{name}") } else { name },
            problem,
            origin: None,
            file: None,
        }
    }

    pub fn with_rules(self, rules: Rules) -> Result<Self> {
        Ok(Self { problem: self.problem.with_rules(rules)?, ..self })
    }

    pub fn with_two_colors(self) -> Result<Self> {
        match self.problem.with_two_colors() {
            Ok(problem) => Ok(Self { problem, ..self }),
            Err(cause) => Err(Error::Input(format!("{}: {cause}", self.name))),
        }
    }
}
