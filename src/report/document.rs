//! The public `Report` type, and writing a whole report in each output format.

use std::fmt;

use queenlab_core::error::Result;
use queenlab_core::sys::wording::printable;

use super::content::Content;
use super::finding::Finding;
use super::groups::Detail;
use super::plots::charts::{self, PlotKind};
use super::plots::plot::Plot;
use super::plots::svg;
use super::pool::Pool;
use super::standings::{self, Pair};
use super::table::{Table, markdown_text};
use super::{latex, pages, tidy};
use crate::measurements::{Measurements, Row};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Aligned text
    Table,
    /// One row per solver and problem, in plain numbers
    Csv,
    /// As CSV, one row per solver: runs solved, PAR-2, the virtual best solver and a paired test
    Standings,
    /// Tables for a README or a wiki
    Markdown,
    /// Tables to \input, which need no package
    Latex,
}

/// The verdict on some [`Measurements`], with their tables and plots. It is displayed as aligned text.
pub struct Report(Content);

impl Report {
    /// Judges the answers in `measurements` against each other, and works out the statistics.
    pub fn new(measurements: &Measurements) -> Self {
        Self::in_order(measurements.rows(), &[])
    }

    /// Builds the report on `rows`. Solvers are listed in the order of `preferred`, and the others by name.
    pub(crate) fn in_order(rows: &[Row], preferred: &[&str]) -> Self {
        Self::of_pool(Pool::from_rows(rows), preferred)
    }

    pub(crate) fn of_pool(pool: Pool, preferred: &[&str]) -> Self {
        let summary = pool.into_summary(preferred);
        Self(Content {
            finding: Finding::from_summary(&summary),
            summary,
            baseline: None,
            detail: Detail::Brief,
            pair: None,
            has_cpu_times: false,
        })
    }

    /// Also shows what changed since `earlier`.
    pub(crate) fn with_baseline(self, earlier: Pool) -> Self {
        Self(Content { baseline: Some(earlier.into_summary(&[])), ..self.0 })
    }

    pub(crate) fn with_detail(self, detail: Detail) -> Self {
        Self(Content { detail, ..self.0 })
    }

    /// Records whether the times in the rows are CPU times, so that the report can warn about it.
    pub(crate) fn with_cpu_times(self, has_cpu_times: bool) -> Self {
        Self(Content { has_cpu_times, ..self.0 })
    }

    /// Chooses the two solvers that the paired test and the scatter plot compare.
    pub(crate) fn with_pair(self, pair: Pair) -> Result<Self> {
        standings::require_known(&pair, &self.0.summary)?;
        Ok(Self(Content { pair: Some(pair), ..self.0 }))
    }

    pub(crate) fn require_matching_shards(&self) -> Result<()> {
        let mut summaries = [&self.0.summary].into_iter().chain(&self.0.baseline);
        summaries.try_for_each(|summary| summary.studies.require_matching_shards())
    }

    /// A description of each change for the worse since the baseline. `None` if there is no baseline, or if
    /// it has no solver on any board in common with this run.
    pub(crate) fn regressions(&self) -> Option<Vec<String>> {
        let all =
            self.0.summary.experiments.iter().filter_map(|experiment| self.0.changes(experiment));
        let compared =
            all.filter(|changes| changes.compared > 0).map(|changes| changes.regressions);
        compared.reduce(|some, more| [some, more].concat())
    }

    /// Whether no answer is wrong or disputed, and no solver crashed or gave bad output.
    pub fn passed(&self) -> bool {
        self.0.finding.passed()
    }

    /// The verdict in one line, with how much was checked.
    pub fn conclusion(&self) -> &str {
        &self.0.finding.conclusion
    }

    /// The verdict and the tables as Markdown.
    pub fn to_markdown(&self) -> String {
        self.document(&self.warnings(), |text| markdown_text(text) + "\n\n", Table::to_markdown)
    }

    /// The verdict and the tables as LaTeX to `\input`.
    pub fn to_latex(&self) -> String {
        latex::text::with_definitions(self.document(
            &self.warnings(),
            latex::text::paragraph,
            latex::tables::table,
        ))
    }

    /// One page with the verdict, plots, tables, machine and method. It needs no network.
    pub fn to_html(&self) -> String {
        pages::comparison::page(&self.0)
    }

    /// All plots, one below the other. `None` if the rows allow none.
    pub fn to_svg(&self) -> Option<String> {
        self.svg_of(None)
    }

    pub(crate) fn svg_of(&self, kind: Option<PlotKind>) -> Option<String> {
        self.plots(kind).map(|plots| svg::picture(&plots).into_string() + "\n")
    }

    pub(crate) fn pgfplots_of(&self, kind: Option<PlotKind>) -> Option<String> {
        self.plots(kind).map(|plots| latex::plots::file(&plots))
    }

    /// The plots of all experiments, or only those of `kind` if one is given. `None` if there are no plots.
    fn plots(&self, kind: Option<PlotKind>) -> Option<Vec<Plot>> {
        let experiments = self.0.summary.experiments.iter();
        let plots: Vec<_> = experiments
            .flat_map(|experiment| charts::for_standings(&self.0.standings(experiment), kind))
            .collect();
        (!plots.is_empty()).then_some(plots)
    }

    /// Warnings that say why some figures may mislead.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    pub(crate) fn warnings_about_the_run(&self) -> Vec<String> {
        self.0.warnings_about_the_run()
    }

    pub(crate) fn to_text(&self, format: Format) -> String {
        match format {
            Format::Csv => tidy::to_csv(&self.0.summary, self.0.baseline.as_ref()),
            Format::Standings => standings::to_csv(&self.0.summary, self.0.pair.as_ref()),
            Format::Markdown => self.to_markdown(),
            Format::Latex => self.to_latex(),
            // On a terminal the warnings go to standard error.
            Format::Table => self.aligned(&[]),
        }
    }

    /// The text that `queenlab compare` prints when it ends: the main tables, and then the verdict.
    pub(crate) fn overview(&self) -> String {
        let mut text = String::new();
        for experiment in &self.0.summary.experiments {
            for table in self.0.main_tables(experiment) {
                text += &(table.to_terminal() + "\n");
            }
        }
        for line in self.0.finding.faults.iter().chain([&self.0.finding.conclusion]) {
            text += &format!("{line}\n");
        }
        text
    }

    fn aligned(&self, warnings: &[String]) -> String {
        self.document(warnings, |text| printable(text) + "\n", Table::to_terminal)
    }

    fn document(
        &self,
        warnings: &[String],
        paragraph: fn(&str) -> String,
        table: fn(&Table) -> String,
    ) -> String {
        let mut opening = paragraph(self.conclusion());
        for fault in &self.0.finding.faults {
            opening += &paragraph(fault);
        }
        for warning in warnings {
            opening += &paragraph(&format!("Warning: {warning}."));
        }
        let experiments = self.0.summary.experiments.iter();
        let tables = experiments.flat_map(|experiment| self.0.tables(experiment, self.0.detail));
        let tables: String = tables.map(|next| format!("\n{}", table(&next))).collect();
        format!("{}\n{tables}", opening.trim_end())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.aligned(&self.warnings()))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Report").field(&self.conclusion()).finish()
    }
}
