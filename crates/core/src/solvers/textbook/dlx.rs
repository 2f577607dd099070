//! `dlx`: exact cover by dancing links, after Knuth, "The Art of Computer Programming", section 7.2.2.1.
//!
//! Each line of the board is an *item*, and each free square is an *option* that covers four items:
//! its row, its column and its two diagonals. Rows and columns are *primary* items, which must be
//! covered exactly once. Diagonals are *secondary* items, which may also stay uncovered.
//!
//! The options of each item are in a circular, doubly linked list. A node that is taken out of its
//! list keeps its own links, so backtracking puts it back in two steps. That is the dance.

use std::ops::Range;

use super::search::{Flow, Found, Observer, Search};
use crate::board::{Candidates, Square};

const ITEMS_PER_OPTION: usize = 4;

pub(crate) struct Dlx;

impl Search for Dlx {
    const NAME: &str = "dlx";
    const DESCRIPTION: &str = "Exact cover by dancing links, with the diagonals as secondary items";
    const IS_COMPARED_BY_DEFAULT: bool = false;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        Matrix::new(board).search(0, observer)
    }
}

/// Circular, doubly linked lists of numbered nodes.
#[derive(Default)]
struct Links {
    previous: Vec<usize>,
    next: Vec<usize>,
}

impl Links {
    /// Adds a node as a list of its own, and returns its number.
    fn add_node(&mut self) -> usize {
        let node = self.next.len();
        self.previous.push(node);
        self.next.push(node);
        node
    }

    fn append(&mut self, head: usize, node: usize) {
        self.previous[node] = self.previous[head];
        self.next[node] = head;
        self.restore(node);
    }

    fn remove(&mut self, node: usize) {
        let (previous, next) = (self.previous[node], self.next[node]);
        self.next[previous] = next;
        self.previous[next] = previous;
    }

    /// Undoes `remove`. This works only in the reverse order of the removals.
    fn restore(&mut self, node: usize) {
        let (previous, next) = (self.previous[node], self.next[node]);
        self.next[previous] = node;
        self.previous[next] = node;
    }
}

struct Matrix {
    /// The primary items that are not covered yet, in a list that starts at `root`. A secondary item
    /// is in a list of its own, so the search never has to cover it.
    items: Links,
    root: usize,
    /// The lists of the options of each item. The first nodes are the heads of those lists, one for each
    /// item. Then come four nodes for each option.
    options: Links,
    /// The item of each node.
    item_of: Vec<usize>,
    /// The number of options that each item has left.
    lengths: Vec<usize>,
    /// The square of each option.
    squares: Vec<Square>,
}

impl Matrix {
    fn new(board: &Candidates) -> Self {
        let size = board.size();
        // There are n rows and n columns, and fewer than 2n diagonals in each direction.
        let item_count = 6 * size;
        let (mut items, mut options) = (Links::default(), Links::default());
        for _ in 0..item_count {
            items.add_node();
            options.add_node();
        }
        let root = items.add_node();
        for primary in 0..2 * size {
            items.append(root, primary);
        }

        let mut item_of: Vec<_> = (0..item_count).collect();
        let mut lengths = vec![0; item_count];
        let squares: Vec<_> = board.squares().collect();
        for square in &squares {
            let (row, column) = (square.row(), square.column());
            for item in [row, size + column, 2 * size + row + column, 5 * size + row - column] {
                let node = options.add_node();
                options.append(item, node);
                item_of.push(item);
                lengths[item] += 1;
            }
        }
        Self { items, root, options, item_of, lengths, squares }
    }

    /// Covers the remaining primary items in every way. There are `depth` queens on the board.
    fn search(&mut self, depth: usize, observer: &mut impl Observer) -> Flow {
        let Some(item) = self.item_with_fewest_options() else {
            return observer.solved(Found::Itself);
        };
        self.cover(item);
        let mut node = self.options.next[item];
        while node != item {
            let square = self.squares[self.option_of(node)];
            observer.place(depth, square.row(), square.column())?;
            for other in self.nodes_of_option(node).filter(|&other| other != node) {
                self.cover(self.item_of[other]);
            }
            self.search(depth + 1, observer)?;
            for other in self.nodes_of_option(node).rev().filter(|&other| other != node) {
                self.uncover(self.item_of[other]);
            }
            node = self.options.next[node];
        }
        self.uncover(item);
        Flow::Continue(())
    }

    fn item_with_fewest_options(&self) -> Option<usize> {
        let first = self.items.next[self.root];
        let list = std::iter::successors(Some(first), |&item| Some(self.items.next[item]));
        list.take_while(|&item| item != self.root).min_by_key(|&item| self.lengths[item])
    }

    /// Removes `item` from the list of items, and removes each of its options from the lists of all other
    /// items.
    fn cover(&mut self, item: usize) {
        self.items.remove(item);
        let mut node = self.options.next[item];
        while node != item {
            for other in self.nodes_of_option(node).filter(|&other| other != node) {
                self.options.remove(other);
                self.lengths[self.item_of[other]] -= 1;
            }
            node = self.options.next[node];
        }
    }

    /// Undoes `cover`, by reversing its steps from the last to the first.
    fn uncover(&mut self, item: usize) {
        let mut node = self.options.previous[item];
        while node != item {
            for other in self.nodes_of_option(node).rev().filter(|&other| other != node) {
                self.options.restore(other);
                self.lengths[self.item_of[other]] += 1;
            }
            node = self.options.previous[node];
        }
        self.items.restore(item);
    }

    fn option_of(&self, node: usize) -> usize {
        (node - self.lengths.len()) / ITEMS_PER_OPTION
    }

    /// The four nodes of the option that `node` belongs to.
    fn nodes_of_option(&self, node: usize) -> Range<usize> {
        let first = self.lengths.len() + ITEMS_PER_OPTION * self.option_of(node);
        first..first + ITEMS_PER_OPTION
    }
}
