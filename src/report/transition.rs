//! The phase transition of a family of random boards: for each value of its parameter, how many boards are
//! solvable and how long they take.

use super::groups::Group;
use super::statistics::Rate;
use super::summary::Experiment;
use super::table::{Align, Table};
use super::units;
use crate::measurements::Status;

/// The share of the decided boards that are solvable.
pub(super) fn solvable(group: Group<'_>) -> Option<Rate> {
    Rate::new(group.with_solvability(Some(true)), group.0.len() - group.with_solvability(None))
}

/// A table for each family.
pub(super) fn tables(experiment: &Experiment) -> Vec<Table> {
    experiment.families().iter().map(|groups| table(experiment, groups)).collect()
}

fn table(experiment: &Experiment, groups: &[Group<'_>]) -> Table {
    let has_undecided = groups.iter().any(|group| group.with_solvability(None) > 0);
    let mut names = vec!["parameter", "n", "boards", "solvable", "95% interval"];
    if has_undecided {
        names.push("undecided");
    }
    let first_solver = names.len();
    names.extend(experiment.series.iter().map(|series| series.label.as_str()));

    let row = |&group: &Group<'_>| {
        let rate = solvable(group);
        let mut cells = vec![
            group.parameter().to_string(),
            group.size().to_string(),
            group.0.len().to_string(),
            rate.map_or("?".into(), |rate| units::percent(rate.share)),
            rate.map(units::interval).unwrap_or_default(),
        ];
        if has_undecided {
            cells.push(group.with_solvability(None).to_string());
        }
        cells.extend((0..experiment.series.len()).map(|index| time_text(experiment, group, index)));
        cells
    };
    let mut table = Table::new(
        format!("{}: the family {}", experiment.title(), groups[0].family()),
        &names.into_iter().map(|name| (name, Align::Right)).collect::<Vec<_>>(),
        groups.iter().map(row).collect(),
        "Times are medians over the boards. The share solvable is of the boards that some solver decided.",
    );
    for (row, group) in groups.iter().enumerate() {
        let times = (experiment.series.iter().enumerate())
            .map(|(index, series)| if series.wrong { None } else { group.median_time(index) });
        table.mark_least(row, first_solver, times);
    }
    table
}

fn time_text(experiment: &Experiment, group: Group<'_>, index: usize) -> String {
    if experiment.series[index].wrong {
        return "WRONG".into();
    }
    match (group.median_time(index), group.limit_ns(index)) {
        (Some(median), _) => units::time(median),
        _ if group.cells(index).any(|cell| !cell.is_sound()) => "?".into(),
        _ if group.mostly_gave_up(index) => "gave up".into(),
        (None, Some(limit)) => format!("> {}", units::time(limit)),
        _ if group.cells(index).any(|cell| cell.wall_limit_ns.is_some()) => "timeout".into(),
        _ if group.count(index, Status::OutOfMemory) > 0 => "out of memory".into(),
        (None, None) => "n/a".into(),
    }
}
