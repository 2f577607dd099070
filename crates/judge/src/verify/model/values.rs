//! The values in one solution of a model.

use std::collections::BTreeMap;

/// In the pattern of an atom, this stands for an integer.
pub(super) const SLOT: char = '#';

/// One solution: the integers in each variable, or in all atoms of each pattern such as `queen(#,#)`.
pub(super) type Values = BTreeMap<String, Vec<i64>>;
