//! A whole report, in each form.

use std::collections::BTreeSet;

use super::charts::{self, PlotKind};
use super::summary::{Series, Summary};
use super::table::{Table, latex_text, markdown_text};
use super::verdict::Finding;
use super::{baseline, details, html, overview, plot, tidy};
use crate::formats::text::printable;

type ToText<T> = fn(&T) -> String;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Aligned text
    Table,
    /// One row per solver and problem, in plain numbers
    Csv,
    /// Tables for a README or a wiki
    Markdown,
    /// Tables to \input, which need no package
    Latex,
}

pub(crate) struct Report<'a> {
    pub summary: &'a Summary,
    pub baseline: Option<&'a Summary>,
}

impl Report<'_> {
    /// Why some times may not be comparable.
    pub fn warnings(&self) -> Vec<String> {
        let conditions: [(_, ToText<Series>); 4] = [
            ("clocks (a process's time includes its start-up)", |series| {
                series.setup.clock.to_string()
            }),
            ("thread counts", |series| series.setup.threads.to_string()),
            ("machines", |series| series.setup.cpu.clone()),
            ("vector instructions", |series| {
                Vec::from_iter(series.simd.iter().cloned()).join(" and ")
            }),
        ];
        let mixed = |(what, condition): (&str, ToText<Series>)| {
            let experiments = self
                .summary
                .experiments
                .iter()
                .chain(self.baseline.iter().flat_map(|baseline| &baseline.experiments));
            let values: BTreeSet<_> = experiments
                .flat_map(|experiment| &experiment.series)
                .map(condition)
                .filter(|value| !value.is_empty())
                .collect();
            let is_mixed = values.len() > 1
                || what == "vector instructions"
                    && values.iter().any(|value| value.contains(" and "));
            is_mixed
                .then(|| format!("these times mix {what}: {}", Vec::from_iter(values).join("; ")))
        };
        conditions.into_iter().filter_map(mixed).collect()
    }

    pub(super) fn tables(&self) -> Vec<Table> {
        let mut tables = Vec::new();
        for experiment in &self.summary.experiments {
            tables.push(overview::table(experiment));
            tables.extend(self.baseline.map(|baseline| baseline::table(experiment, baseline)));
            tables.extend(details::growth_table(experiment));
            tables.push(details::table(experiment));
        }
        tables
    }

    pub fn to_text(&self, format: Format) -> String {
        let (paragraph, table): (ToText<str>, ToText<Table>) = match format {
            Format::Csv => return tidy::to_csv(self.summary, self.baseline),
            Format::Table => (|text| printable(text) + "\n", Table::to_terminal),
            Format::Markdown => (|text| markdown_text(text) + "\n\n", Table::to_markdown),
            Format::Latex => (|text| latex_text(text) + "\n\n", Table::to_latex),
        };
        let finding = Finding::of(self.summary);
        // On a terminal the warnings go to standard error. A document must carry them along.
        let warnings = self
            .warnings()
            .into_iter()
            .filter(|_| format != Format::Table)
            .map(|warning| format!("Warning: {warning}."));
        let opening: String = [finding.conclusion]
            .into_iter()
            .chain(finding.faults)
            .chain(warnings)
            .map(|line| paragraph(&line))
            .collect();
        self.tables()
            .iter()
            .fold(opening.trim_end().to_string() + "\n", |text, next| text + "\n" + &table(next))
    }

    pub fn to_html(&self) -> String {
        html::page(self)
    }

    /// The plots of `kind`, or all, one below the other. `None` if the rows allow none.
    pub fn to_svg(&self, kind: Option<PlotKind>) -> Option<String> {
        let plots: Vec<_> = self
            .summary
            .experiments
            .iter()
            .flat_map(|experiment| charts::of(experiment, kind))
            .collect();
        (!plots.is_empty()).then(|| plot::svg(&plots).into_string() + "\n")
    }
}
