//! The tables of nodes, checks, steps, conflicts and formula size.

use super::measure::Measure;
use super::summary::Experiment;
use super::table::{Align, Table};

/// A table for each measure that at least one solver counts.
pub(super) fn tables(experiment: &Experiment) -> Vec<Table> {
    Measure::ALL.into_iter().filter_map(|measure| table(experiment, measure)).collect()
}

fn table(experiment: &Experiment, measure: Measure) -> Option<Table> {
    let groups = experiment.groups();
    let keeps_it =
        |&index: &usize| groups.iter().any(|group| group.median_work(index, measure).is_some());
    let keepers: Vec<_> = (0..experiment.series.len()).filter(keeps_it).collect();
    if keepers.is_empty() {
        return None;
    }
    let mut table = Table {
        title: format!("{}: {}", experiment.title(), measure.title()),
        columns: vec![experiment.label_column()],
        notes: vec![format!("Medians. {}", measure.definition())],
        has_solver_columns: true,
        ..Table::default()
    };
    table.columns.extend(
        keepers.iter().map(|&index| (experiment.series[index].label.clone(), Align::Right)),
    );
    for group in groups {
        let figures: Vec<_> =
            keepers.iter().map(|&index| group.median_work(index, measure)).collect();
        if figures.iter().all(Option::is_none) {
            continue;
        }
        let mut row = vec![group.label()];
        for (&index, figure) in keepers.iter().zip(figures) {
            row.push(match figure {
                Some(_) if experiment.series[index].wrong => "WRONG".into(),
                Some(figure) => format!("{figure:.0}"),
                None => String::new(),
            });
        }
        table.rows.push(row);
    }
    Some(table)
}
