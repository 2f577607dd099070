//! `queenlab report`

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use queenlab_core::contract::Solver;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::sys::files;
use queenlab_core::sys::wording::counted;

use super::page_args::PageArgs;
use super::{Done, terminal};
use crate::measurements::{Row, Status, Verdict, read};
use crate::report::{Detail, Format, Pair, Pool, Report, TableKind, TimeKind};

/// Turn saved measurements into tables, plots and a web page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab report run.csv --html report.html\n  queenlab report new.csv --baseline old.csv --format markdown\n  queenlab report shard-*.csv --format standings"
)]
pub(super) struct Args {
    /// The CSV files of measurements that `compare` wrote
    #[arg(value_name = "CSV", required = true)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,
    /// Print only these kinds of table
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    tables: Vec<TableKind>,
    #[command(flatten)]
    pages: PageArgs,
    /// Show what changed since the earlier run in this CSV
    #[arg(long, value_name = "CSV")]
    baseline: Option<PathBuf>,
    /// Exit with 1 if a solver is slower than in the baseline, now fails or times out, or is missing
    #[arg(long, requires = "baseline")]
    fail_on_regression: bool,
    /// The two solvers to compare in the scatter plot and in the paired significance test
    /// [default: the best two]
    #[arg(long, value_name = "A,B", value_parser = parse_pair)]
    pair: Option<Pair>,
    /// Which time to show and rank by
    #[arg(long, value_enum, value_name = "KIND", default_value = "wall", ignore_case = true)]
    time: TimeKind,
    /// Replace a file even if queenlab did not write it
    #[arg(long)]
    force: bool,
    /// Print a line for each board, even if there are more than 20
    #[arg(long)]
    each_board: bool,
}

fn parse_pair(text: &str) -> Result<Pair, &'static str> {
    // A solver's label may contain commas, but those are always followed by a space. So the pair is split at
    // the first comma without a space after it, or else at the first comma.
    let mut commas = text.match_indices(',').map(|(place, _)| place);
    let plain = commas.clone().find(|&place| !text[place + 1..].starts_with(' '));
    let pair =
        plain.or(commas.next()).map(|place| [&text[..place], &text[place + 1..]].map(str::trim));
    let pair = pair.filter(|[one, other]| one != other);
    pair.map(|names| names.map(String::from))
        .ok_or("expected two different solvers, as in sat,propagate")
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    if !args.tables.is_empty() && matches!(args.format, Format::Csv | Format::Standings) {
        return Err(Error::Input("--tables goes with --format table, markdown or latex".into()));
    }
    files::require_distinct(&args.pages.files())?;
    if args.force {
        for input in
            args.files.iter().chain(&args.baseline).filter(|it| !files::is_standard_input(it))
        {
            for (_, output) in args.pages.files() {
                files::require_distinct(&[
                    ("a CSV to read", Some(input)),
                    ("a file to write", output),
                ])?;
            }
        }
    }
    let pages = args.pages.prepare(args.force)?;

    let order: Vec<_> = registry.iter().map(Solver::name).collect();
    let pool = read_pool(&args.files, args.time)?;
    let mut report = Report::from_pool(pool, &order, Detail::from_flag(args.each_board));
    if let Some(path) = &args.baseline {
        report = report.with_baseline(read_pool(std::slice::from_ref(path), args.time)?);
    }
    if let Some(pair) = &args.pair {
        report = report.with_pair(pair.clone())?;
    }
    let report = report.with_tables(&args.tables)?;
    report.require_matching_shards()?;
    let nothing_in_common =
        || Error::Input("the baseline has none of these solvers on these boards".into());
    let mut regressions = Vec::new();
    if args.fail_on_regression {
        regressions = report.regressions().ok_or_else(nothing_in_common)?;
    }
    pages.write(&report)?;
    report.warnings().iter().for_each(terminal::warning);
    regressions.iter().for_each(|regression| terminal::print_labelled("regression", regression));
    let done = if regressions.is_empty() { Done::Answered } else { Done::CheckFailed };
    terminal::print_result(report.to_text(args.format), done)
}

/// Reads the CSVs in `paths`. Each row is added to the pool as it is read, since millions of rows would not
/// fit in memory.
fn read_pool(paths: &[PathBuf], time: TimeKind) -> Result<Pool> {
    let mut pool = Pool::new(time);
    // A row that an earlier file also has is skipped, so that a file and its copy do not double their
    // samples. Two real samples never match to the nanosecond.
    let hasher = RandomState::new();
    let mut first_file_with = HashMap::new();
    for (number, path) in paths.iter().enumerate() {
        let name = files::name_of(path);
        let mut has_samples = false;
        let mut repeated = 0;
        let notes = read::visit_rows(&name, &files::read(path, read::MAX_BYTES)?, |row| {
            has_samples = true;
            // The verdict is left out of the hash, since `compare --resume` may have revised it after the
            // copy was made.
            let digest = hasher.hash_one(Row { verdict: Verdict::Unchecked, ..row.clone() });
            if *first_file_with.entry(digest).or_insert(number) != number {
                repeated += usize::from(row.time_ns.is_some());
                return Ok(());
            }
            if row.status == Status::Ok && time.in_row(&row).is_none() && row.time_ns.is_some() {
                let (solver, n) = (&row.solver, row.n);
                let kind = if time == TimeKind::Cpu { "CPU time" } else { "reported time" };
                return Err(Error::Input(format!("{name} has no {kind} for {solver} at n = {n}")));
            }
            pool.add(&row);
            pool.require_room()
        })?;
        notes.iter().for_each(terminal::note);
        if repeated > 0 {
            let samples = counted(repeated, "sample");
            terminal::note(format!(
                "{name} is a copy of an earlier file in {samples}, counted only once"
            ));
        }
        if !has_samples {
            return Err(Error::Input(format!("{} has no samples", path.display())));
        }
    }
    Ok(pool)
}
