//! `dlx`: exact cover by dancing links, after Knuth, "The Art of Computer Programming", section 7.2.2.1.
//!
//! Each group of squares is an *item*, and each free square is an *option* that covers the items of its groups.
//! For plain queens these are its row, its column and its two diagonals. Rows, columns and regions are *primary*
//! items, which must be covered exactly once. The others are *secondary* items, which may also stay uncovered.
//!
//! The options of each item are in a circular, doubly linked list. A node that is taken out of its
//! list keeps its own links, so backtracking puts it back in two steps. That is the dance.

use std::ops::Range;

use super::search::{Flow, Found, Observer, Search};
use crate::board::{Candidates, Square};

pub(crate) struct Dlx;

impl Search for Dlx {
    const NAME: &str = "dlx";
    const DESCRIPTION: &str = "Exact cover by dancing links, with the diagonals as secondary items";
    const IS_COMPARED_BY_DEFAULT: bool = false;
    const TAKES_ANY_RULES: bool = true;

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
    /// item. Then come the nodes of each option, one for each of its items.
    options: Links,
    /// The item of each node.
    item_of: Vec<usize>,
    /// The number of options that each item has left.
    lengths: Vec<usize>,
    /// For each node, the square of its option, and all nodes of that option.
    square_of: Vec<Square>,
    option_of: Vec<Range<usize>>,
}

impl Matrix {
    fn new(board: &Candidates) -> Self {
        let groups = board.groups();
        let item_count = groups.count();
        let (mut items, mut options) = (Links::default(), Links::default());
        for _ in 0..item_count {
            items.add_node();
            options.add_node();
        }
        let root = items.add_node();
        for (item, family) in groups.family_of_each().enumerate() {
            if family.needs_queens() {
                items.append(root, item);
            }
        }

        let mut item_of: Vec<_> = (0..item_count).collect();
        let mut lengths = vec![0; item_count];
        let (mut square_of, mut option_of) =
            (vec![Square::new(0, 0); item_count], vec![0..0; item_count]);
        for square in board.squares() {
            let first = item_of.len();
            groups.for_each_at(square, |item| {
                let node = options.add_node();
                options.append(item, node);
                item_of.push(item);
                lengths[item] += 1;
            });
            square_of.resize(item_of.len(), square);
            option_of.resize(item_of.len(), first..item_of.len());
        }
        Self { items, root, options, item_of, lengths, square_of, option_of }
    }

    /// Covers the remaining primary items in every way. There are `depth` queens on the board.
    fn search(&mut self, depth: usize, observer: &mut impl Observer) -> Flow {
        let Some(item) = self.item_with_fewest_options() else {
            return observer.solved(Found::Itself);
        };
        self.cover(item);
        let mut node = self.options.next[item];
        while node != item {
            let square = self.square_of[node];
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
                self.lengths[self.item_of[other]] -= 1;
                self.options.remove(other);
            }
            node = self.options.next[node];
        }
    }

    /// Undoes `cover`, by reversing its steps from the last to the first.
    fn uncover(&mut self, item: usize) {
        let mut node = self.options.previous[item];
        while node != item {
            for other in self.nodes_of_option(node).rev().filter(|&other| other != node) {
                self.lengths[self.item_of[other]] += 1;
                self.options.restore(other);
            }
            node = self.options.previous[node];
        }
        self.items.restore(item);
    }

    /// The nodes of the option that `node` belongs to.
    fn nodes_of_option(&self, node: usize) -> Range<usize> {
        self.option_of[node].clone()
    }
}
