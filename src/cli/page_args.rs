//! The page and the plots that `compare` and `report` can write.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::Destination;

use super::options::prepare_page;
use crate::report::{PGFPLOTS, PlotKind, Report};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("plots").multiple(true))]
pub(super) struct PageArgs {
    /// Also write one HTML page with the verdict, plots, tables, machine and method
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the plots to one SVG file, one below the other
    #[arg(long, value_name = "FILE", group = "plots")]
    svg: Option<PathBuf>,
    /// Also write the plots for LaTeX's package pgfplots
    #[arg(long, value_name = "FILE", group = "plots")]
    pgfplots: Option<PathBuf>,
    /// Write only this kind of plot to the files of --svg and --pgfplots
    #[arg(long, value_name = "KIND", requires = "plots", ignore_case = true)]
    plot: Option<PlotKind>,
}

/// The files, checked before any work is done.
pub(super) struct Pages {
    html: Option<Destination>,
    svg: Option<Destination>,
    pgfplots: Option<Destination>,
    plot: Option<PlotKind>,
}

impl PageArgs {
    /// Each flag with its file.
    pub fn files(&self) -> [(&'static str, Option<&Path>); 3] {
        [
            ("--html", self.html.as_deref()),
            ("--svg", self.svg.as_deref()),
            ("--pgfplots", self.pgfplots.as_deref()),
        ]
    }

    pub fn prepare(&self, is_forced: bool) -> Result<Pages> {
        let picture = |path| Destination::for_picture(path, is_forced);
        let figures = |path| Destination::prepare(path, PGFPLOTS, is_forced);
        Ok(Pages {
            html: prepare_page(self.html.as_deref(), is_forced)?,
            svg: self.svg.as_deref().map(picture).transpose()?,
            pgfplots: self.pgfplots.as_deref().map(figures).transpose()?,
            plot: self.plot,
        })
    }
}

impl Pages {
    pub fn write(self, report: &Report) -> Result<()> {
        // The page comes first, since it does not depend on a `--plot` that may not fit.
        if let Some(page) = self.html {
            page.write(&report.to_html())?;
        }
        let no_plot = || {
            let kinds = PlotKind::value_variants().iter().copied();
            let fitting = kinds.filter(|&kind| report.svg_of_kind(Some(kind)).is_some());
            let names =
                fitting.filter_map(|kind| Some(kind.to_possible_value()?.get_name().to_owned()));
            let others = match names.collect::<Vec<_>>()[..] {
                [] => String::new(),
                ref names => format!(", only for {}", names.join(", ")),
            };
            Error::Input(format!("these measurements have nothing for that plot{others}"))
        };
        if let Some(picture) = self.svg {
            picture.write(&report.svg_of_kind(self.plot).ok_or_else(no_plot)?)?;
        }
        if let Some(figures) = self.pgfplots {
            figures.write(&report.pgfplots_of_kind(self.plot).ok_or_else(no_plot)?)?;
        }
        Ok(())
    }
}
