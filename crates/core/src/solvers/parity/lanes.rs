//! Arranging the members of a dense shade in blocks. Each key has a *lane*, which is one byte position in a
//! group of blocks. In each block of the group, that byte holds up to eight members with the key.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, EMPTY_SLOT};
use super::central::{Central, central_diagonals, central_of};
use super::sub_board::ByKey;
use crate::sys::simd::{Isa, MAX_LANES};

const PLACES_PER_LANE: usize = 8;
/// Pairs of (the least mean number of members per key, the number of central diagonals that are then worth
/// sorting by).
const MEMBERS_TO_SORT: [(usize, usize); 2] = [(40, 4), (128, 6)];
/// A block is made only if its members fill more than this many quarters of it. The entries are for blocks
/// whose members share no diagonal, one diagonal, and more. Members that are passed over can still go into a
/// block that shares fewer diagonals.
const QUARTERS_FILLED: [usize; 3] = [0, 2, 3];

/// The order in which keys are assigned to lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaneOrder {
    ByKey,
    /// Keys with similar numbers of placements share their blocks, which leaves fewer slots empty.
    ByLength,
}

pub(super) struct SortedBlock<I: Isa> {
    /// The central diagonals that all members use.
    pub shared: Central,
    pub members: Block<I>,
}

/// The placements on the even rows of one unit.
pub(super) struct Members<I: Isa> {
    /// The key of each lane.
    pub keys: Vec<usize>,
    /// The blocks, grouped by the lanes that they hold. Each group covers as many lanes as a vector has
    /// bytes.
    pub groups: Vec<Vec<SortedBlock<I>>>,
}

impl<I: Isa> Members<I> {
    /// `list` has the diagonals of each placement, on a board of `size` rows.
    pub fn new(
        isa: I,
        size: usize,
        list: &ByKey<u64>,
        keys: Range<usize>,
        order: LaneOrder,
    ) -> Self {
        let mut keys: Vec<_> = keys.collect();
        if order == LaneOrder::ByLength {
            keys.sort_by_key(|&key| Reverse(list.with_key(key).len()));
        }
        let blocks = |group: &[usize]| {
            let with_central = |&diagonals: &u64| (diagonals, central_of(diagonals, size));
            let lane = |&key: &usize| list.with_key(key).iter().map(with_central).collect();
            blocks_of(isa, size, group.iter().map(lane).collect())
        };
        Self { groups: keys.chunks(I::Bytes::LEN).map(blocks).collect(), keys }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(Vec::is_empty)
    }
}

/// Distributes the members of one group of `lanes` into blocks. Blocks that share the most diagonals are
/// filled first.
fn blocks_of<I: Isa>(
    isa: I,
    size: usize,
    mut lanes: Vec<Vec<(u64, Central)>>,
) -> Vec<SortedBlock<I>> {
    let per_key = lanes.iter().map(Vec::len).sum::<usize>() / lanes.len();
    let worthwhile = MEMBERS_TO_SORT.iter().rfind(|(members, _)| per_key >= *members);
    let diagonals = worthwhile.map_or(0, |&(_, count)| count).min(central_diagonals(size));
    let mut sets: Vec<Central> = (0..1 << diagonals).collect();
    sets.sort_by_key(|set| Reverse(set.count_ones()));

    let mut blocks = Vec::new();
    for shared in sets {
        let mut sharing = Vec::new();
        for lane in &mut lanes {
            sharing.push(move_to_end(lane, shared));
        }
        let quarters = QUARTERS_FILLED[shared.count_ones().min(2) as usize];
        let least = quarters * PLACES_PER_LANE * lanes.len() / 4;
        while sharing.iter().map(|&count| count.min(PLACES_PER_LANE)).sum::<usize>() > least {
            let mut places = [EMPTY_SLOT; 64 * MAX_LANES];
            for (number, (lane, sharing)) in lanes.iter_mut().zip(&mut sharing).enumerate() {
                let taken = PLACES_PER_LANE.min(*sharing);
                *sharing -= taken;
                let byte = if cfg!(target_endian = "little") { number % 8 } else { 7 - number % 8 };
                for (bit, (diagonals, _)) in lane.drain(lane.len() - taken..).enumerate() {
                    places[Block::<I>::place_of(number / 8, 8 * byte + bit)] = diagonals;
                }
            }
            let members = isa.vectorize(
                #[inline(always)]
                || Block::new(isa, &places[..Block::<I>::MEMBERS]),
            );
            blocks.push(SortedBlock { shared, members });
        }
    }
    blocks
}

/// Moves the members that use all of `shared` to the end of `lane`, and returns their number.
fn move_to_end(lane: &mut [(u64, Central)], shared: Central) -> usize {
    let mut others = 0;
    for index in (0..lane.len()).filter(|_| shared != 0) {
        let is_other = lane[index].1 & shared != shared;
        lane.swap(others, index);
        others += usize::from(is_other);
    }
    lane.len() - others
}
