//! Small sets as the bits of an integer.

/// The positions of the set bits of `mask`, lowest first.
#[inline]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        // Subtracting 1 clears the lowest set bit and sets those below it, which the AND removes.
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
