//! `queenlab report`

use std::path::PathBuf;

use super::{Done, terminal};
use crate::files::Destination;
use crate::measure::read;
use crate::report::{Format, PlotKind, Report, Summary};
use crate::{Error, Registry, Result, Solver};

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
    let summary = summarize(&args.files, &order)?;
    let baseline = args
        .baseline
        .as_ref()
        .map(|path| summarize(std::slice::from_ref(path), &order))
        .transpose()?;
    let [page, picture] =
        [&args.html, &args.svg].map(|path| path.as_deref().map(Destination::prepare).transpose());
    let (page, picture, report) =
        (page?, picture?, Report { summary: &summary, baseline: baseline.as_ref() });
    if let Some(picture) = picture {
        picture.write(&report.to_svg(args.plot).ok_or_else(|| {
            Error::Input("these measurements have nothing for that plot".into())
        })?)?;
    }
    if let Some(page) = page {
        page.write(&report.to_html())?;
    }
    report.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    terminal::conclude(report.to_text(args.format), Done::Answered)
}

fn summarize(files: &[PathBuf], order: &[&str]) -> Result<Summary> {
    let (mut rows, mut seen) = (Vec::new(), std::collections::HashSet::new());
    // A file that is named twice must not double its samples.
    for path in
        files.iter().filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())))
    {
        let mut found = read::read(path)?;
        found.notes.iter().for_each(|note| terminal::say("note", note));
        if found.rows.is_empty() {
            return Err(Error::Input(format!("{} has no samples", path.display())));
        }
        rows.append(&mut found.rows);
    }
    Ok(Summary::new(&rows, order))
}
