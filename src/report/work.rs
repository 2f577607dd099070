//! The tables of the work that solvers count, such as nodes or conflicts.

use super::measure::Measure;
use super::summary::Experiment;
use super::table::Table;

/// A table for each measure that at least one solver counts.
pub(super) fn tables(experiment: &Experiment) -> Vec<Table> {
    Measure::ALL.into_iter().filter_map(|measure| table(experiment, measure)).collect()
}

fn table(experiment: &Experiment, measure: Measure) -> Option<Table> {
    let groups = experiment.groups();
    let is_measured =
        |&index: &usize| groups.iter().any(|group| group.median_work(index, measure).is_some());
    let measured: Vec<_> = (0..experiment.series.len()).filter(is_measured).collect();
    let title = format!("{}: {}", experiment.title(), measure.title());
    let solvers = measured.iter().map(|&index| &experiment.series[index]);
    let mut table = Table::with_solver_columns(title, experiment.label_column(), solvers);
    table.notes.push(format!("Medians. {}", measure.definition()));
    for group in groups {
        let figures: Vec<_> =
            measured.iter().map(|&index| group.median_work(index, measure)).collect();
        if figures.iter().all(Option::is_none) {
            continue;
        }
        let mut row = vec![group.label()];
        for (&index, figure) in measured.iter().zip(figures) {
            row.push(match figure {
                Some(_) if experiment.series[index].wrong => "WRONG".into(),
                Some(figure) => format!("{figure:.0}"),
                None => String::new(),
            });
        }
        table.rows.push(row);
    }
    table.unless_empty()
}
