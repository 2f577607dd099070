//! The solvers whose search can be recorded.

use super::backtrack::{self, Array, Bitmask, Column, Permutation, Search, WholeBoard};
use super::propagate::Propagate;
use crate::solver::trace::Trace;
use crate::{Context, Error, Problem, Result};

type Recorder = fn(&Problem, &Context, &mut Trace) -> Result<()>;

const RECORDERS: [(&str, Recorder); 6] = [
    (WholeBoard::NAME, backtrack::record::<WholeBoard>),
    (Array::NAME, backtrack::record::<Array>),
    (Column::NAME, backtrack::record::<Column>),
    (Permutation::NAME, backtrack::record::<Permutation>),
    (Bitmask::NAME, backtrack::record::<Bitmask>),
    (Propagate::NAME, Propagate::record),
];

/// What records the search of the solver `name`, on a problem that the solver supports.
pub(crate) fn recorder(name: &str) -> Result<Recorder> {
    let refusal = || {
        Error::Unsupported(format!(
            "{name} cannot be traced; choose from {}",
            RECORDERS.map(|(name, _)| name).join(", ")
        ))
    };
    RECORDERS
        .into_iter()
        .find(|(known, _)| *known == name)
        .map(|(_, recorder)| recorder)
        .ok_or_else(refusal)
}
