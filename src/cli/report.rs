//! `queenlab report`

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Done, terminal};
use crate::contract::Solver;
use crate::error::{Error, Result};
use crate::formats::measurements::{Measurements, Row};
use crate::report::{Format, PlotKind, Report};
use crate::solvers::Registry;
use crate::sys::files::Destination;

/// Turn saved measurements into tables, plots and a web page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab report run.csv --html report.html\n  queenlab report new.csv --baseline old.csv --format markdown"
)]
pub(super) struct Args {
    /// Files that `compare` wrote
    #[arg(value_name = "CSV", required = true)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,
    /// Also write one page with the verdict, plots, tables, machine and method
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the plots, one below the other
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Only this kind of plot in the SVG
    #[arg(long, value_name = "KIND", requires = "svg", ignore_case = true)]
    plot: Option<PlotKind>,
    /// Show what changed since this earlier run
    #[arg(long, value_name = "CSV")]
    baseline: Option<PathBuf>,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    let order: Vec<_> = registry.iter().map(Solver::name).collect();
    let mut report = Report::in_order(&rows_in(&args.files)?, &order);
    if let Some(path) = &args.baseline {
        report = report.with_baseline(&rows_in(std::slice::from_ref(path))?);
    }
    let page = args.html.as_deref().map(Destination::for_markup).transpose()?;
    let picture = args.svg.as_deref().map(Destination::for_markup).transpose()?;
    if let Some(picture) = picture {
        picture.write(&report.plots(args.plot).ok_or_else(|| {
            Error::Input("these measurements have nothing for that plot".into())
        })?)?;
    }
    if let Some(page) = page {
        page.write(&report.to_html())?;
    }
    report.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    terminal::conclude(report.to_text(args.format), Done::Answered)
}

fn rows_in(files: &[PathBuf]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    for path in files {
        // A file that is named twice must not double its samples.
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            continue;
        }
        let mut found = Measurements::read(path)?;
        found.notes.iter().for_each(|note| terminal::say("note", note));
        if found.rows.is_empty() {
            return Err(Error::Input(format!("{} has no samples", path.display())));
        }
        rows.append(&mut found.rows);
    }
    Ok(rows)
}
