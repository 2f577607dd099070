//! The rules as the solvers know them: *groups* of squares, of which at most one may have a queen.
//!
//! Each rule is one or more *families* of groups, such as the rising diagonals. Two queens attack each other if
//! they share a group. The formulas, the exports and all searches follow from this one statement. Only the
//! searches for plain queens have their diagonals built in, for speed.

use std::sync::{Arc, OnceLock};

use super::{Diagonals, Problem, Regions, Rules, Square};

/// A kind of group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// The rows.
    Rows,
    /// The columns.
    Columns,
    /// The diagonals on which row + column is constant.
    Rising,
    /// The diagonals on which row − column is constant.
    Falling,
    /// The same as `Rising`, modulo n.
    WrappedRising,
    /// The same as `Falling`, modulo n.
    WrappedFalling,
    /// The regions of the board.
    Regions,
    /// The pairs of squares of which the second is this many rows below the first, and this many columns to
    /// its right.
    Leap(usize, isize),
}

impl Family {
    /// The families of `rules`, starting with the rows and the columns.
    fn all_of(rules: &Rules) -> Vec<Self> {
        let mut families = vec![Self::Rows, Self::Columns];
        families.extend_from_slice(match rules.diagonals() {
            Diagonals::None => &[],
            Diagonals::Rising => &[Self::Rising],
            Diagonals::Both => &[Self::Rising, Self::Falling],
            Diagonals::Wrapped => &[Self::WrappedRising, Self::WrappedFalling],
        });
        if rules.has_regions() {
            families.push(Self::Regions);
        }
        for (short, long) in rules.leaps() {
            let mut add = |down, across: usize| {
                families.extend([
                    Self::Leap(down, across as isize),
                    Self::Leap(down, -(across as isize)),
                ]);
            };
            add(short, long);
            if short != long {
                add(long, short);
            }
        }
        families
    }

    /// A bound on the numbers that [`Groups::within`] gives to the groups of this family.
    fn len(self, size: usize) -> usize {
        match self {
            Self::Rising | Self::Falling => size.saturating_mul(2),
            Self::Leap(..) => size.saturating_mul(size),
            _ => size,
        }
    }

    /// Whether each of its groups must get a queen, and not only at most one.
    pub fn needs_queens(self) -> bool {
        matches!(self, Self::Rows | Self::Columns | Self::Regions)
    }

    /// What one of its groups is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "row",
            Self::Columns => "column",
            Self::Rising | Self::Falling | Self::WrappedRising | Self::WrappedFalling => "diagonal",
            Self::Regions => "region",
            Self::Leap(..) => "leap",
        }
    }
}

/// The groups of one board. They are numbered from 0, family by family.
#[derive(Debug)]
pub struct Groups {
    size: usize,
    rules: Rules,
    regions: Option<Arc<Regions>>,
    families: Vec<Family>,
    attack_masks: OnceLock<Vec<u64>>,
}

impl Groups {
    /// The groups of `problem`.
    pub fn new(problem: &Problem) -> Self {
        let (size, rules) = (problem.size(), problem.rules());
        let (families, regions) = (Family::all_of(&rules), problem.regions.clone());
        Self { size, rules, regions, families, attack_masks: OnceLock::new() }
    }

    /// The groups of `family` that hold `square`, numbered within that family.
    #[inline]
    pub fn within(&self, family: Family, square: Square) -> impl Iterator<Item = usize> + use<> {
        let (size, row, column) = (self.size, square.row(), square.column());
        let groups = match family {
            Family::Rows => [Some(row), None],
            Family::Columns => [Some(column), None],
            Family::Rising => [Some(row + column), None],
            Family::Falling => [Some(size + row - column), None],
            Family::WrappedRising => [Some((row + column) % size), None],
            Family::WrappedFalling => [Some((size + row - column) % size), None],
            Family::Regions => [self.regions.as_ref().map(|it| it.number_at(square)), None],
            Family::Leap(down, right) => {
                // A pair has the number of its upper square. This square may be the upper or the lower one.
                let moved =
                    |right| column.checked_add_signed(right).filter(|&column| column < size);
                let as_upper =
                    (row + down < size && moved(right).is_some()).then(|| row * size + column);
                let above = row.checked_sub(down).zip(moved(-right));
                [as_upper, above.map(|(row, column)| row * size + column)]
            }
        };
        groups.into_iter().flatten()
    }

    /// The rules that these groups state.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The families, starting with the rows and the columns.
    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// The family of each group, in the order of their numbers. A number may have no square.
    pub fn family_of_each(&self) -> impl Iterator<Item = Family> {
        self.families.iter().flat_map(|&family| std::iter::repeat_n(family, family.len(self.size)))
    }

    /// A bound on the numbers of the groups.
    pub fn count(&self) -> usize {
        self.families.iter().map(|family| family.len(self.size)).sum()
    }

    /// Passes the number of each group that holds `square` to `visit`.
    #[inline]
    pub fn for_each_at(&self, square: Square, mut visit: impl FnMut(usize)) {
        let mut first = 0;
        for &family in &self.families {
            self.within(family, square).for_each(|group| visit(first + group));
            first += family.len(self.size);
        }
    }

    /// The squares of each group, in reading order.
    pub fn members(&self) -> Vec<Vec<Square>> {
        let mut members = vec![Vec::new(); self.count()];
        for square in Square::all(self.size) {
            self.for_each_at(square, |group| members[group].push(square));
        }
        members
    }

    /// Whether queens of one color on these squares attack each other. A queen does not attack its own square.
    pub fn attacks(&self, one: Square, other: Square) -> bool {
        let is_shared = |&family: &Family| {
            self.within(family, one).any(|group| self.within(family, other).any(|it| it == group))
        };
        one != other && self.families.iter().any(is_shared)
    }

    /// For each row, the columns that a queen on `square` closes, as bits: those that she attacks, and her own.
    /// The board may have at most 64 columns.
    #[inline]
    pub(crate) fn closed_by(&self, square: Square) -> &[u64] {
        let start = |square: Square| (square.row() * self.size + square.column()) * self.size;
        let masks = self.attack_masks.get_or_init(|| {
            let mut masks = vec![0; self.size.pow(3)];
            for group in self.members() {
                for &queen in &group {
                    group.iter().for_each(|it| masks[start(queen) + it.row()] |= 1 << it.column());
                }
            }
            masks
        });
        &masks[start(square)..][..self.size]
    }
}
