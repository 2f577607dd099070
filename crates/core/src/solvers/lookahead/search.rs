//! Forward checking on all rows at once. Each row is one lane of a vector.
//!
//! A recursive search would spend most of its time on branches that the processor cannot predict. So the nodes
//! wait on a stack, and a batch of them is advanced by one square each, without any such branch.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::endings::Endings;
use crate::board::{Candidates, Square};
use crate::contract::{Context, NodeCounter};
use crate::error::Result;
use crate::sys::simd::Isa;

pub(super) const LANES: usize = 16;
/// A row's number takes this many bits.
const ROW_BITS: u32 = 5;
/// The nodes of a batch do not depend on each other, so the processor can work on several at once.
const BATCH: usize = 16;

/// The columns of each row as bits, in as many vectors as the board needs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rows<const VECTORS: usize>([[u32; LANES]; VECTORS]);

impl<const VECTORS: usize> Rows<VECTORS> {
    fn new(masks: &[u64]) -> Self {
        let mut rows = Self([[0; LANES]; VECTORS]);
        rows.0.as_flattened_mut().iter_mut().zip(masks).for_each(|(row, &mask)| *row = mask as u32);
        rows
    }
}

/// A board with some queens on it, and the row that gets the next one.
#[derive(Clone, Copy)]
struct Node<const VECTORS: usize> {
    open: Rows<VECTORS>,
    row: u32,
    untried: u32,
    /// A bit for each row that the search must fill after `row`.
    waiting: u32,
    /// A bit for each column without a queen.
    columns: u32,
}

pub(super) struct Search<'a, const VECTORS: usize> {
    size: usize,
    start: Rows<VECTORS>,
    /// For each square, the squares that a queen there closes.
    closed_by: Vec<Rows<VECTORS>>,
    endings: Option<&'a Endings<'a>>,
}

impl<'a, const VECTORS: usize> Search<'a, VECTORS> {
    pub fn new(board: &Candidates, endings: Option<&'a Endings<'a>>) -> Self {
        let closed_by =
            Square::all(board.size()).map(|it| Rows::new(board.groups().closed_by(it))).collect();
        Self { size: board.size(), start: Rows::new(&board.row_masks()), closed_by, endings }
    }

    /// The number of solutions that have the queens of `opening`.
    #[inline(always)]
    pub fn count<I: Isa>(&self, isa: I, opening: &[Square], context: &Context) -> Result<u128> {
        let all = ((1u64 << self.size) - 1) as u32;
        let waiting = all & !self.endings.map_or(0, Endings::rows);
        let mut root = Node { open: self.start, row: 0, untried: 0, waiting, columns: all };
        for queen in opening {
            root = self.with_queen(isa, &root, queen.row(), queen.column());
            root.waiting &= !(1 << queen.row());
        }
        if root.waiting == 0 {
            return Ok(self.count_endings(isa, &root).into());
        }
        choose_a_row(isa, &mut root);

        let mut nodes = NodeCounter::start(context)?;
        let (mut stack, mut height) = (vec![root; 4 * BATCH], usize::from(root.untried != 0));
        let mut batch = [root; BATCH];
        let mut count = 0;
        while height > 0 {
            let taken = height.min(BATCH);
            height -= taken;
            batch[..taken].copy_from_slice(&stack[height..][..taken]);
            if stack.len() < height + 2 * BATCH {
                stack.resize(2 * stack.len(), root);
            }
            for node in &batch[..taken] {
                if !nodes.tick() {
                    return nodes.finish().map(|()| 0);
                }
                // Each node is written to the stack, and stays there only if it has a square left to try.
                let untried = node.untried & (node.untried - 1);
                stack[height] = Node { untried, ..*node };
                height += usize::from(untried != 0);
                let mut child = self.with_queen(
                    isa,
                    node,
                    node.row as usize,
                    node.untried.trailing_zeros() as usize,
                );
                if child.waiting == 0 {
                    count += u128::from(self.count_endings(isa, &child));
                } else {
                    choose_a_row(isa, &mut child);
                    stack[height] = child;
                    height += usize::from(child.untried != 0);
                }
            }
        }
        nodes.finish()?;
        Ok(count)
    }

    #[inline(always)]
    fn with_queen<I: Isa>(
        &self,
        isa: I,
        node: &Node<VECTORS>,
        row: usize,
        column: usize,
    ) -> Node<VECTORS> {
        let mut child = Node { columns: node.columns & !(1 << column), ..*node };
        for (open, closed) in
            child.open.0.iter_mut().zip(&self.closed_by[row * self.size + column].0)
        {
            (u32x16::from_slice(isa, open) & !u32x16::from_slice(isa, closed)).store_slice(open);
        }
        child
    }

    /// The number of solutions once no row is waiting.
    #[inline(always)]
    fn count_endings<I: Isa>(&self, isa: I, node: &Node<VECTORS>) -> u32 {
        match self.endings {
            Some(endings) => endings.count(isa, &node.open.0[0], node.columns),
            None => 1,
        }
    }
}

/// Makes the waiting row with the fewest open squares the next one. If some column has no open square, no square
/// is worth trying.
#[inline(always)]
fn choose_a_row<I: Isa, const VECTORS: usize>(isa: I, node: &mut Node<VECTORS>) {
    let mut best = u32x16::splat(isa, u32::MAX);
    let mut columns = u32x16::splat(isa, 0);
    for (index, open) in node.open.0.iter().enumerate() {
        let open = u32x16::from_slice(isa, open);
        let rows = u32x16::from_fn(isa, |lane| (index * LANES + lane) as u32);
        let is_waiting = mask32x16::from_bitmask(isa, u64::from(node.waiting >> (index * LANES)));
        best = best.min(is_waiting.select(open.count_ones() << ROW_BITS | rows, best));
        columns |= open;
    }
    columns |= columns.rotate_elements_left::<8>();
    columns |= columns.rotate_elements_left::<4>();
    columns |= columns.rotate_elements_left::<2>();
    columns |= columns.rotate_elements_left::<1>();
    node.row = best.reduce_min() % (1 << ROW_BITS);
    node.waiting &= !(1 << node.row);
    let is_alive = columns[0] == node.columns;
    node.untried = node.open.0.as_flattened()[node.row as usize] * u32::from(is_alive);
}
