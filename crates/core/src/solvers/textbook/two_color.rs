//! Two colors with any search: for each white solution, search for black ones with the white squares blocked.

use std::marker::PhantomData;

use super::search::{Flow, Found, Observer, Search};
use crate::board::{Candidates, Square};

pub(super) fn run<S: Search>(board: &Candidates, observer: &mut impl Observer) -> Flow {
    let queens = vec![Square::new(0, 0); board.size()];
    S::run(board, &mut White { board, queens, observer, search: PhantomData::<S> })
}

/// Follows the white queens, and starts the black search whenever they are complete.
struct White<'a, S, O> {
    board: &'a Candidates,
    queens: Vec<Square>,
    observer: &'a mut O,
    search: PhantomData<S>,
}

impl<S: Search, O: Observer> Observer for White<'_, S, O> {
    #[inline]
    fn place(&mut self, depth: usize, row: usize, column: usize) -> Flow {
        self.queens[depth] = Square::new(row, column);
        self.observer.place(depth, row, column)
    }

    fn solved(&mut self, white: Found) -> Flow {
        let mut left_over = self.board.clone();
        self.queens.iter().for_each(|&queen| left_over.block(queen));
        let mut black = Black { white, white_queens: self.queens.len(), observer: self.observer };
        S::run(&left_over, &mut black)
    }
}

/// Numbers the black queens after the white ones.
struct Black<'a, O> {
    white: Found,
    white_queens: usize,
    observer: &'a mut O,
}

impl<O: Observer> Observer for Black<'_, O> {
    #[inline]
    fn place(&mut self, depth: usize, row: usize, column: usize) -> Flow {
        self.observer.place(self.white_queens + depth, row, column)
    }

    #[inline]
    fn solved(&mut self, black: Found) -> Flow {
        self.observer.solved(match black {
            Found::Itself => self.white,
            // Blocking the squares of a white solution leaves a board that is symmetric only if the original
            // was not. So the white search used no mirror symmetry here, and `self.white` is `Itself`.
            Found::WithMirrorImage { .. } => {
                Found::WithMirrorImage { from_depth: self.white_queens }
            }
            Found::Reordered => Found::Reordered,
        })
    }
}
