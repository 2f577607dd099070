//! Boards that share a line of a table or a point of a plot.

use super::cell::Cell;
use super::measure::Measure;
use super::statistics::median;
use super::summary::{BoardResults, Experiment, Origin};
use super::table::Align;
use crate::measurements::Status;

/// If more boards than this come from files or random families, tables summarize them instead of listing
/// each.
const MANY_BOARDS: usize = 20;

/// Whether tables list every board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Boards from files and families are summarized if there are more than `MANY_BOARDS` of them.
    Brief,
    EachBoard,
}

impl Detail {
    pub fn from_flag(each_board: bool) -> Self {
        if each_board { Self::EachBoard } else { Self::Brief }
    }
}

/// The boards that are summarized together: a single board, the random boards of one family, size and
/// parameter, or all board files if there are many. A group is never empty.
#[derive(Clone, Copy)]
pub(super) struct Group<'a>(pub &'a [BoardResults]);

impl Experiment {
    pub fn has_many_boards(&self) -> bool {
        self.named_boards().len() > MANY_BOARDS
    }

    /// The boards that get a line of their own.
    pub fn listed_boards(&self, detail: Detail) -> &[BoardResults] {
        if detail == Detail::Brief && self.has_many_boards() {
            self.open_boards()
        } else {
            &self.boards
        }
    }

    pub fn groups(&self) -> Vec<Group<'_>> {
        let pools_files = self.has_many_boards();
        let belong_together =
            |one: &BoardResults, other: &BoardResults| match (&one.origin, &other.origin) {
                (Some(a), Some(b)) => {
                    one.n == other.n && a.family == b.family && a.parameter() == b.parameter()
                }
                (None, None) => pools_files && !one.is_open(),
                _ => false,
            };
        self.boards.chunk_by(belong_together).map(Group).collect()
    }

    /// For each family of random boards, its groups in the order of size and parameter.
    pub fn families(&self) -> Vec<Vec<Group<'_>>> {
        let mut groups = self.groups();
        groups.retain(|group| group.origin().is_some());
        groups.chunk_by(|one, other| one.family() == other.family()).map(<[_]>::to_vec).collect()
    }

    /// The heading and the alignment of the column that names the boards.
    pub fn label_column(&self) -> (&'static str, Align) {
        match self.named_boards() {
            [] => ("n", Align::Right),
            _ => ("board", Align::Left),
        }
    }
}

impl<'a> Group<'a> {
    fn origin(self) -> Option<&'a Origin> {
        self.0[0].origin.as_ref()
    }

    pub fn family(self) -> &'a str {
        self.origin().map_or("", |origin| &origin.family)
    }

    pub fn parameter(self) -> f64 {
        self.origin().map_or(0.0, Origin::parameter)
    }

    pub fn size(self) -> usize {
        self.0[0].n
    }

    pub fn label(self) -> String {
        match self.0 {
            _ if self.origin().is_some() => {
                format!("{} {}, n = {}", self.family(), self.parameter(), self.size())
            }
            [board] => board.label(),
            files => format!("{} board files", files.len()),
        }
    }

    /// The cells of series number `index` on these boards, without those in which no sample ran.
    pub fn cells(self, index: usize) -> impl Iterator<Item = &'a Cell> {
        let cells = self.0.iter().filter_map(move |board| board.cells[index].as_ref());
        cells.filter(|cell| cell.samples() > 0)
    }

    pub fn count(self, index: usize, status: Status) -> usize {
        self.cells(index).map(|cell| cell.count(status)).sum()
    }

    /// Whether series number `index` gave up more often than it timed out. If so, a missing median is not due
    /// to the time limit.
    pub fn mostly_gave_up(self, index: usize) -> bool {
        self.count(index, Status::GaveUp) > self.count(index, Status::Timeout)
    }

    /// The median time of series number `index` over the boards. An unsolved board counts as infinitely slow,
    /// and the result is `None` if that makes the median infinite.
    pub fn median_time(self, index: usize) -> Option<f64> {
        self.median(index, Cell::sound_time)
    }

    /// The median of `measure` for series number `index` over the boards. An unsolved board counts as
    /// infinite work, except for the size of a formula, which is known without solving. If the size of any
    /// formula is unknown, so is the median.
    pub fn median_work(self, index: usize, measure: Measure) -> Option<f64> {
        if measure.is_formula_size() {
            median(self.cells(index).map(|cell| cell.work(measure)).collect::<Option<Vec<_>>>()?)
        } else {
            self.median(index, |cell| cell.work(measure))
        }
    }

    fn median(self, index: usize, value: impl Fn(&Cell) -> Option<f64>) -> Option<f64> {
        let values = self.cells(index).map(|cell| value(cell).unwrap_or(f64::INFINITY));
        median(values).filter(|median| median.is_finite())
    }

    pub fn limit_ns(self, index: usize) -> Option<f64> {
        self.cells(index).filter_map(|cell| cell.limit_ns).reduce(f64::min)
    }

    /// The number of boards that are known to be solvable (`Some(true)`), known to be unsolvable
    /// (`Some(false)`), or undecided (`None`).
    pub fn with_solvability(self, is_solvable: Option<bool>) -> usize {
        self.0.iter().filter(|board| board.is_solvable() == is_solvable).count()
    }
}
