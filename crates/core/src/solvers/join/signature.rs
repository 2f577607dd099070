//! Signatures: which bit of a 64-bit word stands for which diagonal.
//!
//! Two placements on different rows and columns are compatible if their signatures share no bit.
//! Only a diagonal that crosses a cut needs a bit: the cut between the halves, or the one between
//! the two strips of a half.

use std::ops::Range;

/// The number of table look-ups that test a query against a block.
pub(super) const CHUNKS: usize = 4;
/// The number of signature bits that one look-up tests. With seven, the tables stay in the first-level cache.
pub(super) const CHUNK_BITS: usize = 7;
/// The *chunk slots*, which are the signature bits that look-ups test: the low seven of each of the four low
/// bytes.
pub(super) const CHUNK_SLOTS: u64 = 0x7f7f_7f7f;

/// The position of the five bits in which a symmetry rule stores its *marks*, extra bits that are not
/// diagonals.
pub(super) const MARK_SHIFT: usize = 58;
pub(super) const MARKS: u64 = 0x1f << MARK_SHIFT;

/// The positions of the chunk slots: bit 0 of every chunk, then bit 1, and so on. Filling them in this order
/// keeps the tables small when few bits are in use.
pub(super) fn chunk_slots() -> impl Iterator<Item = usize> {
    (0..CHUNK_BITS).flat_map(|level| (0..CHUNKS).map(move |chunk| 8 * chunk + level))
}

/// The signature bits of the squares in one half of the board.
pub(super) struct SignatureLayout {
    size: usize,
    /// The signature bit of each diagonal, or 0 for a diagonal that crosses neither cut.
    bit: Vec<u64>,
    /// The bits of the diagonals that cross the main cut. They are the same in both halves.
    pub shared: u64,
}

impl SignatureLayout {
    /// The cut between the halves lies just above row `main_cut`. The cut between the two strips of `half`
    /// lies just above row `strip_cut`.
    pub fn new(size: usize, main_cut: usize, half: Range<usize>, strip_cut: usize) -> Self {
        let squares_on = |rows: Range<usize>| {
            let mut squares = vec![0; 4 * size];
            for row in rows {
                for diagonal in (0..size).flat_map(|column| diagonals(size, row, column)) {
                    squares[diagonal] += 1;
                }
            }
            squares
        };
        let above = squares_on(0..main_cut);
        let below = squares_on(main_cut..size);
        let first = squares_on(half.start..strip_cut);
        let second = squares_on(strip_cut..half.end);
        let collisions = |diagonal: &usize| above[*diagonal] * below[*diagonal];

        // The diagonals on which the halves seldom collide get the chunk slots. Those on which they often
        // collide will mostly become bits of the sort key.
        let (mut crossing, others): (Vec<_>, Vec<_>) =
            (0..4 * size).partition(|diagonal| collisions(diagonal) > 0);
        crossing.sort_by_key(collisions);
        let inner = others.into_iter().filter(|&diagonal| first[diagonal] * second[diagonal] > 0);
        let other_slots = (0..64).filter(|slot| CHUNK_SLOTS >> slot & 1 == 0);
        let mut bit = vec![0; 4 * size];
        let slots = chunk_slots().chain(other_slots);
        for (diagonal, slot) in crossing.iter().copied().chain(inner).zip(slots) {
            bit[diagonal] = 1 << slot;
        }
        let shared = crossing.iter().map(|&diagonal| bit[diagonal]).sum();
        Self { size, bit, shared }
    }

    pub fn signature(&self, row: usize, column: usize) -> u64 {
        let [rising, falling] = diagonals(self.size, row, column);
        self.bit[rising] | self.bit[falling]
    }
}

fn diagonals(size: usize, row: usize, column: usize) -> [usize; 2] {
    [row + column, 3 * size + row - column]
}

/// The largest board whose diagonals and symmetry marks fit in a 64-bit signature.
pub(super) const MAX_SIZE: usize = 24;
