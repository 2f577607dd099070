//! A chess position in Forsyth-Edwards notation: ranks from the top, with runs of empty squares as numbers.

use crate::board::{Problem, Square};
use crate::error::Result;
use crate::formats::grid;
use crate::formats::text::Text;

/// Reads the position. Returns `None` if the text is not in this notation, that is, unless its last line
/// starts with a word that has slashes.
pub(super) fn read(text: &Text) -> Option<Result<Problem>> {
    let position = grid::words(grid::board_lines(text).last()?).next()?;
    let is_rank = |rank: &str| !rank.is_empty() && rank.chars().all(|c| c.is_ascii_alphanumeric());
    let is_fen = position.contains('/') && position.split('/').all(is_rank);
    if is_fen { Some(read_position(text, position)) } else { None }
}

fn read_position(text: &Text, position: &str) -> Result<Problem> {
    let size = position.split('/').count();
    let mut queens = Vec::new();
    for (row, rank) in position.split('/').enumerate() {
        if let Some(piece) = rank.find(|c: char| !c.is_ascii_digit() && !"Qq".contains(c)) {
            let message = "expected Q or a number; this problem has no other pieces";
            return Err(text.error_at(&rank[piece..], message));
        }
        // Each run of empty squares but the last has a queen after it.
        let mut columns = Vec::new();
        let mut next: usize = 0;
        for run in rank.split(['Q', 'q']) {
            let length = if run.is_empty() { 0 } else { run.parse().unwrap_or(usize::MAX) };
            columns.push(next.saturating_add(length));
            next = next.saturating_add(length).saturating_add(1);
        }
        if columns.pop() != Some(size) {
            return Err(text.error_at(rank, format_args!("expected {size} squares in this rank")));
        }
        queens.extend(columns.into_iter().map(|column| Square::new(row, column)));
    }
    Problem::open(size).with_queens(queens)
}
