//! Sets of columns as bit masks: listing them, and numbering them densely.

use crate::sys::bits::ones;

/// All sets of `chosen` out of `size` bits, in increasing order.
pub(super) fn combinations(size: usize, chosen: usize) -> impl Iterator<Item = u32> {
    // Gosper's hack gives the next larger number with the same number of bits set.
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | ((set ^ carried) >> 2 >> set.trailing_zeros()))
    };
    std::iter::successors(Some((1 << chosen) - 1), next).take_while(move |set| set >> size == 0)
}

pub(super) fn binomial(size: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |product, i| product * size.saturating_sub(i) / (i + 1))
}

/// The position of each set among the [`combinations`], from two tables of 2^(size/2) entries.
pub(super) struct Ranking {
    low_bits: usize,
    /// For each value of the high bits, the number of sets whose high bits are smaller.
    by_high: Vec<u32>,
    /// For each value of the low bits, the number of smaller values with the same number of bits set.
    by_low: Vec<u32>,
}

impl Ranking {
    pub fn new(size: usize, chosen: usize) -> Self {
        let low_bits = size / 2;
        let mut seen = [0; 33];
        let by_low = (0..1u32 << low_bits).map(|low| {
            let seen = &mut seen[low.count_ones() as usize];
            std::mem::replace(seen, *seen + 1)
        });
        let by_low = by_low.collect();
        let by_high = (0..1u32 << (size - low_bits)).scan(0, |before, high| {
            let completions =
                chosen.checked_sub(high.count_ones() as usize).map_or(0, |missing| seen[missing]);
            Some(std::mem::replace(before, *before + completions))
        });
        Self { low_bits, by_high: by_high.collect(), by_low }
    }

    #[inline(always)]
    pub fn rank(&self, set: u32) -> usize {
        let high = set >> self.low_bits;
        let low = set & ((1 << self.low_bits) - 1);
        (self.by_high[high as usize] + self.by_low[low as usize]) as usize
    }
}

/// Selects elements of a set, which has at most 12, by their positions within that set. It does the work of
/// x86's `pdep` instruction, which is slow on some CPUs and missing on others.
pub(super) struct Picker([[u32; 64]; 2]);

impl Picker {
    pub fn new(set: u32) -> Self {
        let mut tables = [[0; 64]; 2];
        for (position, member) in ones(set.into()).enumerate() {
            let table = &mut tables[position / 6];
            let known = 1 << (position % 6);
            for positions in 0..known {
                table[known + positions] = table[positions] | 1 << member;
            }
        }
        Self(tables)
    }

    #[inline(always)]
    pub fn pick(&self, positions: u32) -> u32 {
        self.0[0][positions as usize & 63] | self.0[1][positions as usize >> 6 & 63]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_are_complete_and_ranked_in_order() {
        for size in 0..=11 {
            for chosen in 0..=size {
                let naive: Vec<u32> =
                    (0..1u32 << size).filter(|set| set.count_ones() as usize == chosen).collect();
                assert_eq!(combinations(size, chosen).collect::<Vec<_>>(), naive);
                assert_eq!(binomial(size, chosen), naive.len());
                let ranking = Ranking::new(size, chosen);
                assert!(naive.iter().enumerate().all(|(rank, &set)| ranking.rank(set) == rank));
            }
        }
    }

    #[test]
    fn picking_goes_by_position() {
        assert_eq!(Picker::new(0xaa_aaaa).pick(0b1000_0100_0001), 1 << 23 | 1 << 13 | 1 << 1);
    }
}
