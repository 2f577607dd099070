//! Sorting members into blocks whose members share diagonals.
//!
//! A query that uses a diagonal on which all members of a block stand need not be tested against that block.
//! The blocks are arranged in a tree, in which each branch has a diagonal that all blocks below it share.

use super::block::{Block, EMPTY_SLOT};
use crate::sys::bits::ones;
use crate::sys::simd::{Isa, MAX_LANES};

/// The most members that are sampled to find the most common diagonal.
const SAMPLE: usize = 96;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub diagonals: u64,
    /// The index at which this member's row starts in the table of weights.
    pub weights: u32,
}

#[derive(Default)]
pub(super) struct Node {
    /// The child nodes, each with the diagonal that all members below it use, as a mask of one bit.
    pub branches: Vec<(u64, Node)>,
    /// The indices in `Tree::blocks` of the node's own blocks, which follow those of its branches.
    pub blocks: std::ops::Range<usize>,
}

pub(super) struct Tree<I: Isa> {
    pub root: Node,
    pub blocks: Vec<Block<I>>,
    /// The [`Member::weights`] of each member, indexed by block and then by slot in the block.
    pub weights: Vec<u32>,
}

impl<I: Isa> Tree<I> {
    /// Only the diagonals in `pivots` are used for branches.
    pub fn new(isa: I, members: &mut [Member], pivots: u64) -> Self {
        let blocks = members.len().div_ceil(Block::<I>::MEMBERS);
        let mut tree = Self {
            root: Node::default(),
            blocks: Vec::with_capacity(blocks),
            weights: Vec::with_capacity(blocks * Block::<I>::MEMBERS),
        };
        let (mut root, taken) = tree.grow(isa, members, pivots);
        if taken < members.len() {
            tree.add_block(isa, &members[taken..]);
            root.blocks.end += 1;
        }
        tree.root = root;
        tree
    }

    /// Reorders `members`, and builds a subtree of full blocks from those at the front. Returns the subtree
    /// and the number of members in it. Fewer than a block's worth are left over, for the parent to mix with
    /// others.
    fn grow(&mut self, isa: I, members: &mut [Member], pivots: u64) -> (Node, usize) {
        let mut node = Node::default();
        let mut taken = 0;
        let mut untried = pivots;
        while members.len() - taken >= Block::<I>::MEMBERS && untried != 0 {
            let rest = &mut members[taken..];
            let pivot = most_common(rest, untried);
            let sharing = move_to_front(rest, pivot);
            if sharing < Block::<I>::MEMBERS {
                break;
            }
            untried &= !pivot;
            let (branch, taken_by_branch) = self.grow(isa, &mut rest[..sharing], untried);
            node.branches.push((pivot, branch));
            taken += taken_by_branch;
        }
        let first_block = self.blocks.len();
        for block in members[taken..].chunks_exact(Block::<I>::MEMBERS) {
            self.add_block(isa, block);
            taken += block.len();
        }
        node.blocks = first_block..self.blocks.len();
        (node, taken)
    }

    fn add_block(&mut self, isa: I, members: &[Member]) {
        let mut diagonals = [EMPTY_SLOT; 64 * MAX_LANES];
        for (place, member) in diagonals.iter_mut().zip(members) {
            *place = member.diagonals;
        }
        self.blocks.push(isa.vectorize(
            #[inline(always)]
            || Block::new(isa, &diagonals[..Block::<I>::MEMBERS]),
        ));
        self.weights.extend(members.iter().map(|member| member.weights));
        self.weights.resize(self.blocks.len() * Block::<I>::MEMBERS, 0);
    }
}

/// The diagonal in the set `among` that is the most common in a sample of `members`, as a mask of one bit.
fn most_common(members: &[Member], among: u64) -> u64 {
    // Eight counters of one byte in each word. Word i counts the diagonals i, i + 8, i + 16 and so on.
    const LOWEST_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let mut counters = [0u64; 8];
    for member in members.iter().step_by(members.len().div_ceil(SAMPLE)) {
        for (shift, counter) in counters.iter_mut().enumerate() {
            *counter += member.diagonals >> shift & LOWEST_OF_EACH_BYTE;
        }
    }
    let uses = |&diagonal: &usize| counters[diagonal % 8].to_le_bytes()[diagonal / 8];
    ones(among).max_by_key(uses).map_or(0, |diagonal| 1 << diagonal)
}

/// Moves the members that use `diagonal` to the front, and returns their number.
fn move_to_front(members: &mut [Member], diagonal: u64) -> usize {
    let mut front = 0;
    for index in 0..members.len() {
        // Swapping every time is quicker than a branch that cannot be predicted.
        let uses_it = members[index].diagonals & diagonal != 0;
        members.swap(front, index);
        front += usize::from(uses_it);
    }
    front
}
