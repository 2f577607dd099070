//! The columns that a row's queen may still take.

/// A set of columns: bit c is 1 if column c is in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Domain(u128);

impl Domain {
    pub const MAX_COLUMNS: usize = u128::BITS as usize;

    pub fn from_columns(columns: impl Iterator<Item = usize>) -> Self {
        Self(columns.map(|column| 1 << column).sum())
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, column: usize) -> bool {
        self.0 & (1 << column) != 0
    }

    pub fn remove(&mut self, column: usize) {
        self.0 &= !(1 << column);
    }

    /// The columns in the set, in ascending order.
    pub fn columns(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let lowest = self.0.trailing_zeros() as usize;
            self.remove(lowest);
            Some(lowest)
        })
    }
}
