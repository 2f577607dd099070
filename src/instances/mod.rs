//! Problems with the names under which they are measured.

mod files;

use crate::board::Problem;
use crate::error::{Error, Result};
use crate::formats::measurements::OPEN;
use crate::sys::wording::printable;
pub(crate) use files::{BoardForm, from_files};

/// A problem, and what the CSV calls it.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub name: String,
    pub problem: Problem,
}

impl Instance {
    pub fn open(size: usize) -> Self {
        Self { name: OPEN.into(), problem: Problem::open(size) }
    }

    /// Reports take every board called `open` for an open one, so no other may have that name.
    pub fn named(name: &str, problem: Problem) -> Self {
        let name = printable(name.trim());
        let is_misleading = name.is_empty() || name == OPEN && !problem.is_open();
        Self { name: if is_misleading { format!("./{name}") } else { name }, problem }
    }

    pub fn with_two_colors(self) -> Result<Self> {
        match self.problem.with_two_colors() {
            Ok(problem) => Ok(Self { name: self.name, problem }),
            Err(cause) => Err(Error::Input(format!("{}: {cause}", self.name))),
        }
    }
}
