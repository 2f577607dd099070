//! Symmetry: which solutions are counted, and how many solutions each counted one stands for.
//!
//! Mirroring (left to right) and flipping (top to bottom) map the columns of the top half to other sets of
//! columns, so they simply make some units of work unnecessary. A quarter turn, or a reflection in a
//! diagonal, does not map units to units. Instead it swaps two measures of a solution, and a [`TurnRule`]
//! keeps only the solutions in which a given one of the two is the smaller. Each rule is used only if the
//! board has the symmetry that it rests on.

use std::ops::Range;

use super::signature::MARK_SHIFT;
use super::strip::Marked;
use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Problem, Square};

/// How the rows are divided. The bottom half has the middle row of an odd board.
#[derive(Clone, Copy)]
pub(super) struct Cuts {
    pub size: usize,
    pub top_rows: usize,
    /// The number of rows in each of the two *far* strips, which lie at the top and at the bottom edge.
    pub far_rows: usize,
}

impl Cuts {
    pub fn new(size: usize) -> Self {
        Self { size, top_rows: size / 2, far_rows: (size / 2).div_ceil(2) }
    }

    pub fn rows(self, strip: StripId) -> Range<usize> {
        match strip {
            StripId::TopFar => 0..self.far_rows,
            StripId::TopNear => self.far_rows..self.top_rows,
            StripId::BottomNear => self.top_rows..self.size - self.far_rows,
            StripId::BottomFar => self.size - self.far_rows..self.size,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StripId {
    TopFar,
    TopNear,
    BottomNear,
    BottomFar,
}

impl StripId {
    pub const ALL: [Self; 4] = [Self::TopFar, Self::BottomFar, Self::TopNear, Self::BottomNear];

    pub fn is_far(self) -> bool {
        matches!(self, Self::TopFar | Self::BottomFar)
    }
}

/// How the work is halved on a board whose rows and columns can change places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TurnRule {
    None,
    /// Each edge of the board has a class, which depends on the half of the board in which the queen of each
    /// line near that edge stands. A solution is kept if the left or the right edge has the lowest class; the
    /// unit's columns determine the classes of those two. It counts twice, or once if the top or the bottom
    /// edge has that class too.
    EdgeClasses,
    /// For an odd board without a queen on the center. A solution is kept, and counts twice, if the middle
    /// column's queen is nearer to the center than the middle row's. At equal distances the two would attack
    /// each other.
    MiddleQueens,
}

/// A set of solutions that is counted with one set of strip tables.
pub(super) struct Part {
    pub cuts: Cuts,
    /// The allowed columns of each row.
    pub allowed: Vec<u64>,
    pub turn_rule: TurnRule,
    /// The symmetries that map units to units.
    unit_group: Vec<Symmetry>,
    /// The number of solutions that each counted one stands for, before the symmetries of its unit are
    /// applied.
    weight: u32,
}

impl Part {
    /// Parts whose weighted counts add up to the count of `problem`.
    pub fn split(problem: &Problem) -> Vec<Self> {
        let cuts = Cuts::new(problem.size());
        let board = Candidates::from_problem(problem);
        let (turning, upright): (Vec<_>, Vec<_>) =
            Symmetry::group_of(problem).into_iter().partition(|s| s.transposes);
        let rule_if_turning =
            |rule| if turning.is_empty() || cuts.far_rows == 0 { TurnRule::None } else { rule };
        let part = |board: &Candidates, turn_rule, unit_group, weight| Self {
            cuts,
            allowed: board.row_masks(),
            turn_rule,
            unit_group,
            weight,
        };

        if cuts.size.is_multiple_of(2) {
            return vec![part(&board, rule_if_turning(TurnRule::EdgeClasses), upright, 1)];
        }
        if !upright.iter().any(|symmetry| symmetry.flips) {
            return vec![part(&board, TurnRule::None, upright, 1)];
        }
        // A queen on the center leaves an even number of rows, which flip onto each other.
        let middle = cuts.top_rows;
        let mut central = board.clone();
        central.place(Square::new(middle, middle));
        // Without a queen on the center, a flip moves the middle column's queen to the other side of the
        // center. So only the solutions in which that queen is below the center are counted.
        let mut below = board;
        (0..=middle).for_each(|row| below.block(Square::new(row, middle)));
        let unflipped = upright.iter().copied().filter(|symmetry| !symmetry.flips).collect();
        let rule = rule_if_turning(TurnRule::MiddleQueens);
        vec![
            part(&below, rule, unflipped, if rule == TurnRule::None { 2 } else { 4 }),
            part(&central, rule_if_turning(TurnRule::EdgeClasses), upright, 1),
        ]
    }

    /// The weight of the unit whose top half has the columns `top`. It is 0 if a symmetric unit is counted
    /// instead.
    pub fn unit_weight(&self, top: u32) -> u32 {
        let Cuts { size, top_rows, .. } = self.cuts;
        let flippable = ((1 << size) - 1) & !((size as u32 % 2) << top_rows);
        let mut fixing = 0;
        for symmetry in &self.unit_group {
            let flipped = if symmetry.flips { top ^ flippable } else { top };
            let image = if symmetry.mirrors { self.mirrored(flipped) } else { flipped };
            if image < top {
                return 0;
            }
            fixing += u32::from(image == top);
        }
        self.weight * self.unit_group.len() as u32 / fixing
    }

    fn mirrored(&self, columns: u32) -> u32 {
        (u64::from(columns.reverse_bits()) >> (32 - self.cuts.size)) as u32
    }

    /// The lower of the classes of the left and the right edge, or `None` unless the rule is `EdgeClasses`.
    pub fn side_class(&self, top: u32) -> Option<usize> {
        if self.turn_rule != TurnRule::EdgeClasses {
            return None;
        }
        Some(self.class(top).min(self.class(self.mirrored(top))))
    }

    /// The class of an edge. Bit i of `sides` says on which side the queen of the i-th line from
    /// the edge stands. Swapping the sides must not change the class, as a mirror swaps them.
    fn class(&self, sides: u32) -> usize {
        // Any order of the classes gives the right count. Of nine that were tried, this one leaves the least
        // work.
        let stays_on_its_side = !(sides ^ sides >> 1);
        (u64::from(stays_on_its_side.reverse_bits()) >> (33 - self.cuts.far_rows)) as usize
    }

    pub fn classes(&self, strip: StripId) -> usize {
        if self.turn_rule == TurnRule::EdgeClasses && strip.is_far() {
            1 << (self.cuts.far_rows - 1)
        } else {
            1
        }
    }

    /// Applies the turn rule to the placement `columns` of `strip`. Returns the placement's class and marks,
    /// or `None` if the rule drops it.
    #[inline]
    pub fn mark(&self, strip: StripId, columns: &[usize]) -> Option<Marked> {
        match (self.turn_rule, strip) {
            (TurnRule::EdgeClasses, StripId::TopFar) => Some(self.mark_class(columns.iter().rev())),
            (TurnRule::EdgeClasses, StripId::BottomFar) => Some(self.mark_class(columns.iter())),
            (TurnRule::MiddleQueens, StripId::BottomNear | StripId::BottomFar) => {
                self.mark_middle_queens(strip, columns)
            }
            _ => Some(Marked::default()),
        }
    }

    fn mark_class<'a>(&self, towards_edge: impl Iterator<Item = &'a usize>) -> Marked {
        let class = self.class(
            towards_edge
                .fold(0, |sides, &column| sides << 1 | u32::from(column < self.cuts.top_rows)),
        );
        Marked { class, marks: (class as u64) << MARK_SHIFT }
    }

    /// Applies `MiddleQueens`. The queens of the middle row and of the middle column can be in different
    /// strips. Then the far strip sets a mark for the row of the middle column's queen, and the near strip
    /// sets the marks of all far rows that are too distant from the center. A forbidden pair thus shares a
    /// bit, as if it shared a diagonal.
    fn mark_middle_queens(&self, strip: StripId, columns: &[usize]) -> Option<Marked> {
        let Cuts { top_rows: middle, far_rows, .. } = self.cuts;
        // The last row needs no mark: the middle row's queen is never further from the center, so a placement
        // with the middle column's queen in that row is dropped at once.
        let markable = (1 << (far_rows - 1)) - 1;
        let row_in_strip = columns.iter().position(|&column| column == middle);
        let marks: u64 = match (strip, row_in_strip) {
            (StripId::BottomFar, None) => 0,
            (StripId::BottomFar, Some(row)) => (row + 1 < far_rows).then_some(1 << row)?,
            (_, Some(row)) => (row < columns[0].abs_diff(middle)).then_some(0)?,
            (_, None) => {
                let far_rows_near_enough =
                    columns[0].abs_diff(middle).saturating_sub(columns.len());
                (far_rows_near_enough > 0)
                    .then_some(markable >> far_rows_near_enough << far_rows_near_enough)?
            }
        };
        Some(Marked { class: 0, marks: marks << MARK_SHIFT })
    }
}
