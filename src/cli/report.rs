//! `queenlab report`

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Done, terminal};
use crate::contract::Solver;
use crate::error::{Error, Result};
use crate::formats::measurements::read;
use crate::report::{Detail, Format, PGFPLOTS, PlotKind, Pool, Report};
use crate::solvers::Registry;
use crate::sys::files::{self, Destination};

/// Turn saved measurements into tables, plots and a web page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab report run.csv --html report.html\n  queenlab report new.csv --baseline old.csv --format markdown",
    group = clap::ArgGroup::new("plots").multiple(true)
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
    #[arg(long, value_name = "FILE", group = "plots")]
    svg: Option<PathBuf>,
    /// Also write the plots for LaTeX's package pgfplots
    #[arg(long, value_name = "FILE", group = "plots")]
    pgfplots: Option<PathBuf>,
    /// Only this kind of plot in those files
    #[arg(long, value_name = "KIND", requires = "plots", ignore_case = true)]
    plot: Option<PlotKind>,
    /// Show what changed since this earlier run
    #[arg(long, value_name = "CSV")]
    baseline: Option<PathBuf>,
    /// Print a line for each board, even if there are more than 20
    #[arg(long)]
    each_board: bool,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    files::require_distinct(&[
        ("--html", args.html.as_deref()),
        ("--svg", args.svg.as_deref()),
        ("--pgfplots", args.pgfplots.as_deref()),
    ])?;
    let page = args.html.as_deref().map(Destination::for_page).transpose()?;
    let picture = args.svg.as_deref().map(Destination::for_picture).transpose()?;
    let figures =
        args.pgfplots.as_deref().map(|path| Destination::prepare(path, PGFPLOTS)).transpose()?;

    let order: Vec<_> = registry.iter().map(Solver::name).collect();
    let mut report =
        Report::of_pool(pool_of(&args.files)?, &order).with_detail(Detail::asked(args.each_board));
    if let Some(path) = &args.baseline {
        report = report.with_baseline(pool_of(std::slice::from_ref(path))?);
    }
    let no_plot = || Error::Input("these measurements have nothing for that plot".into());
    if let Some(picture) = picture {
        picture.write(&report.svg_of(args.plot).ok_or_else(no_plot)?)?;
    }
    if let Some(figures) = figures {
        figures.write(&report.pgfplots_of(args.plot).ok_or_else(no_plot)?)?;
    }
    if let Some(page) = page {
        page.write(&report.to_html())?;
    }
    report.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    terminal::conclude(report.to_text(args.format), Done::Answered)
}

/// The rows are pooled as they are read, since millions of them would not fit in memory.
fn pool_of(paths: &[PathBuf]) -> Result<Pool> {
    let mut pool = Pool::default();
    let mut seen = HashSet::new();
    for path in paths {
        // A file that is named twice must not double its samples.
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            continue;
        }
        let mut has_samples = false;
        let notes =
            read::visit_rows(&files::name_of(path), &files::read(path, read::MAX_BYTES)?, |row| {
                has_samples = true;
                pool.add(&row);
                pool.require_room()
            })?;
        notes.iter().for_each(|note| terminal::say("note", note));
        if !has_samples {
            return Err(Error::Input(format!("{} has no samples", path.display())));
        }
    }
    Ok(pool)
}
