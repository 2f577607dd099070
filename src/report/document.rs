//! The public `Report` type, and writing a whole report in each output format.

use std::fmt;

use clap::ValueEnum;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::printable;

use super::baseline::{Changes, missing_since};
use super::finding::Finding;
use super::groups::Detail;
use super::highlights::Duel;
use super::plots::charts::{self, PlotKind};
use super::plots::plot::Plot;
use super::plots::svg;
use super::pool::Pool;
use super::standings::{self, Pair, Standings};
use super::summary::{Experiment, Summary, all_cells};
use super::table::{Table, markdown_text};
use super::{
    details, encodings, growth, latex, overview, pages, success, summary_csv, transition, work,
};
use crate::measurements::Measurements;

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

/// The kinds of table, in the order of a report.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TableKind {
    /// The median time of each solver on each board
    Times,
    /// What has changed since --baseline
    Changes,
    /// How the time and the work grow with n
    Growth,
    /// The spread of the times, and each solver against the fastest
    Details,
    /// The share of solvable boards and the times, for each parameter of a family
    Families,
    /// Runs solved, PAR-2 and paired tests
    Standings,
    /// The success of the solvers that may give up
    Success,
    /// The size of each formula, and what unit propagation infers
    Formulas,
    /// Nodes, conflicts and other work
    Work,
}

/// The verdict on some [`Measurements`], with their tables and plots. It is displayed as aligned text.
pub struct Report {
    pub(super) summary: Summary,
    pub(super) finding: Finding,
    /// An earlier run to compare with.
    pub(super) baseline: Option<Summary>,
    /// The two solvers of the paired test and the scatter plot, if the user has named them.
    pair: Option<Pair>,
    pub(super) detail: Detail,
    /// The only tables to print, unless the list is empty.
    chosen: Vec<TableKind>,
}

impl Report {
    /// Judges the answers in `measurements` against each other, and works out the statistics.
    pub fn new(measurements: &Measurements) -> Self {
        Self::from_pool(Pool::from_rows(measurements.rows()), &[], Detail::Brief)
    }

    /// Builds the report on `pool`. Solvers are listed in the order of `preferred`, and the others by name.
    pub(crate) fn from_pool(pool: Pool, preferred: &[&str], detail: Detail) -> Self {
        let summary = pool.into_summary(preferred);
        let finding = Finding::from_summary(&summary);
        Self { summary, finding, baseline: None, pair: None, detail, chosen: Vec::new() }
    }

    /// Also shows what changed since `earlier`.
    pub(crate) fn with_baseline(self, earlier: Pool) -> Self {
        Self { baseline: Some(earlier.into_summary(&[])), ..self }
    }

    /// Chooses the two solvers that the paired test and the scatter plot compare, by their labels.
    pub(crate) fn with_pair(self, pair: Pair) -> Result<Self> {
        let labels: Vec<_> = self.summary.series().map(|series| series.label.as_str()).collect();
        if let Some(name) = pair.iter().find(|name| !labels.contains(&name.as_str())) {
            return Err(Error::unknown_name("solver in --pair:", name, &labels));
        }
        Ok(Self { pair: Some(pair), ..self })
    }

    /// Leaves out all tables but the `chosen`, if any are. The page keeps them all.
    pub(crate) fn with_tables(self, chosen: &[TableKind]) -> Result<Self> {
        let is_absent = |&&kind: &&TableKind| {
            self.summary
                .experiments
                .iter()
                .all(|it| self.tables_of_kind(it, kind, self.detail).is_empty())
        };
        if let Some(name) = chosen.iter().find(is_absent).and_then(ValueEnum::to_possible_value) {
            return Err(Error::Input(format!(
                "these measurements have nothing for the table {}",
                name.get_name()
            )));
        }
        Ok(Self { chosen: chosen.into(), ..self })
    }

    pub(crate) fn require_matching_shards(&self) -> Result<()> {
        let mut summaries = [&self.summary].into_iter().chain(&self.baseline);
        summaries.try_for_each(|summary| summary.studies.require_matching_shards())
    }

    /// A description of each change for the worse since the baseline. `None` if there is no baseline, or if
    /// it has no solver on any board in common with this run.
    pub(crate) fn regressions(&self) -> Option<Vec<String>> {
        let all = self.summary.experiments.iter().filter_map(|experiment| self.changes(experiment));
        let compared =
            all.filter(|changes| changes.compared > 0).map(|changes| changes.regressions);
        let mut regressions = compared.reduce(|some, more| [some, more].concat())?;
        regressions.extend(missing_since(self.baseline.as_ref()?, &self.summary));
        regressions.extend(
            self.finding.gaps.iter().map(|gap| format!("the new run is unfinished: {gap}")),
        );
        Some(regressions)
    }

    /// Whether no answer is wrong or disputed, and no solver crashed or gave bad output.
    pub fn passed(&self) -> bool {
        self.finding.passed()
    }

    /// The verdict in one line, with how much was checked.
    pub fn conclusion(&self) -> &str {
        &self.finding.conclusion
    }

    /// The verdict and the tables as Markdown.
    pub fn to_markdown(&self) -> String {
        self.document(&self.warnings(), |text| markdown_text(text) + "\n\n", Table::to_markdown)
    }

    /// The verdict and the tables as LaTeX to `\input`.
    pub fn to_latex(&self) -> String {
        let body = self.document(&self.warnings(), latex::text::paragraph, latex::tables::table);
        latex::text::with_definitions(body)
    }

    /// One page with the verdict, plots, tables, machine and method. It needs no network.
    pub fn to_html(&self) -> String {
        pages::comparison::page(self)
    }

    /// All plots, one below the other. `None` if the rows allow none.
    pub fn to_svg(&self) -> Option<String> {
        self.svg_of_kind(None)
    }

    pub(crate) fn svg_of_kind(&self, kind: Option<PlotKind>) -> Option<String> {
        self.plots(kind).map(|plots| svg::picture(&plots).into_string() + "\n")
    }

    pub(crate) fn pgfplots_of_kind(&self, kind: Option<PlotKind>) -> Option<String> {
        self.plots(kind).map(|plots| latex::plots::file(&plots))
    }

    /// The plots of all experiments, or only those of `kind` if one is given. `None` if there are no plots.
    fn plots(&self, kind: Option<PlotKind>) -> Option<Vec<Plot>> {
        let experiments = self.summary.experiments.iter();
        let plots: Vec<_> = experiments
            .flat_map(|experiment| charts::for_standings(&self.standings(experiment), kind))
            .collect();
        (!plots.is_empty()).then_some(plots)
    }

    pub(crate) fn to_text(&self, format: Format) -> String {
        match format {
            Format::Csv => summary_csv::to_csv(&self.summary, self.baseline.as_ref()),
            Format::Standings => standings::to_csv(&self.summary, self.pair.as_ref()),
            Format::Markdown => self.to_markdown(),
            Format::Latex => self.to_latex(),
            // On a terminal the warnings go to standard error.
            Format::Table => self.to_aligned_text(&[]),
        }
    }

    /// The text that `queenlab compare` prints when it ends: the main tables, the verdict, and who wins of
    /// SAT and backtracking.
    pub(crate) fn overview(&self) -> String {
        let mut text = String::new();
        for experiment in &self.summary.experiments {
            for table in self.main_tables(experiment) {
                text += &(table.to_terminal() + "\n");
            }
        }
        for line in self.finding.faults.iter().chain([&self.finding.conclusion]) {
            text += &format!("{line}\n");
        }
        for experiment in &self.summary.experiments {
            if let Some(duel) = Duel::new(experiment) {
                text += &format!("\n{}: {}\n", experiment.title(), printable(&duel.to_string()));
            }
        }
        text
    }

    pub(super) fn standings<'a>(&self, experiment: &'a Experiment) -> Standings<'a> {
        Standings::new(experiment, self.pair.as_ref())
    }

    pub(super) fn changes(&self, experiment: &Experiment) -> Option<Changes> {
        self.baseline.as_ref().map(|earlier| Changes::since(earlier, experiment))
    }

    /// The few tables that `queenlab compare` prints when it ends.
    fn main_tables(&self, experiment: &Experiment) -> Vec<Table> {
        let mut tables: Vec<_> = overview::table(experiment, self.detail).into_iter().collect();
        tables.extend(transition::tables(experiment));
        if experiment.has_many_boards() {
            tables.extend(self.standings(experiment).tables().into_iter().next());
        }
        if experiment.has_giving_up() {
            tables.extend(success::table(experiment));
        }
        if all_cells(&experiment.boards).any(|cell| cell.encoder_ns.is_some()) {
            tables.extend(encodings::table(experiment));
        }
        tables
    }

    /// All tables of a full report on `experiment`, in order.
    pub(super) fn tables(&self, experiment: &Experiment, detail: Detail) -> Vec<Table> {
        TableKind::value_variants()
            .iter()
            .flat_map(|&kind| self.tables_of_kind(experiment, kind, detail))
            .collect()
    }

    fn tables_of_kind(
        &self,
        experiment: &Experiment,
        kind: TableKind,
        detail: Detail,
    ) -> Vec<Table> {
        let only = |table: Option<Table>| table.into_iter().collect();
        match kind {
            TableKind::Times => only(overview::table(experiment, detail)),
            TableKind::Changes => only(self.changes(experiment).map(|changes| changes.table)),
            TableKind::Growth => growth::time_table(experiment)
                .into_iter()
                .chain(growth::work_table(experiment))
                .collect(),
            TableKind::Details => only(details::table(experiment, detail)),
            TableKind::Families => transition::tables(experiment),
            TableKind::Standings => self.standings(experiment).tables(),
            TableKind::Success => only(success::table(experiment)),
            TableKind::Formulas => only(encodings::table(experiment)),
            TableKind::Work => work::tables(experiment),
        }
    }

    fn to_aligned_text(&self, warnings: &[String]) -> String {
        self.document(warnings, |text| printable(text) + "\n", Table::to_terminal)
    }

    fn document(
        &self,
        warnings: &[String],
        paragraph: fn(&str) -> String,
        table: fn(&Table) -> String,
    ) -> String {
        let mut opening = paragraph(self.conclusion());
        for fault in &self.finding.faults {
            opening += &paragraph(fault);
        }
        for warning in warnings {
            opening += &paragraph(&format!("Warning: {warning}."));
        }
        let kinds = if self.chosen.is_empty() { TableKind::value_variants() } else { &self.chosen };
        let mut tables = String::new();
        for experiment in &self.summary.experiments {
            for next in
                kinds.iter().flat_map(|&kind| self.tables_of_kind(experiment, kind, self.detail))
            {
                tables += &format!("\n{}", table(&next));
            }
        }
        // Chosen tables go into someone's own text, which needs our verdict only if something is amiss.
        if !self.chosen.is_empty() && self.finding.is_confirmed {
            return tables.trim_start().into();
        }
        format!("{}\n{tables}", opening.trim_end())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_aligned_text(&self.warnings()))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Report").field(&self.conclusion()).finish()
    }
}
