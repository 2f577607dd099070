//! Random choices that are the same on every platform and in every version.
//!
//! Crates for random numbers do not promise that their shuffles and ranges stay the same. Here the k-th
//! number is the first 128 bits of the SHA-256 of a key and k, which anyone can compute in any language.

use crate::sys::digest::sha256_prefix;

pub(super) struct StableRandom {
    key: String,
    numbers_drawn: u64,
}

impl StableRandom {
    pub fn new(key: &str) -> Self {
        Self { key: key.into(), numbers_drawn: 0 }
    }

    /// A random number below `bound`. It is the remainder of a 128-bit number, so its modulo bias is too
    /// small to measure.
    pub fn below(&mut self, bound: usize) -> usize {
        let number = sha256_prefix([self.key.as_bytes(), &self.numbers_drawn.to_le_bytes()]);
        self.numbers_drawn += 1;
        (number % bound as u128) as usize
    }

    /// Removes a random item. The last one takes its place.
    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        if items.is_empty() { None } else { Some(items.swap_remove(self.below(items.len()))) }
    }
}
