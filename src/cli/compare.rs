//! `queenlab compare`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::builder::TypedValueParser;
use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::{Solver, Task, cannot_do};
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::files::{numbered, require_distinct};
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::counted;
use queenlab_judge::engines::Catalog;
use queenlab_judge::formats::sizes::{Sizes, parse_sizes};
use queenlab_judge::process::{self, CommandLine};

use super::board_files::{self, BoardForm};
use super::external_args::ExternalArgs;
use super::family_args::FamilyArgs;
use super::options::{
    bytes_of_megabytes, one_of, parse_seconds, parse_threads, prepare_page, sorted,
};
use super::problem_args::FormArgs;
use super::terminal::{self, Progress};
use super::usage_args::{comma_list, given_flags};
use super::{Done, interrupt};
use crate::compare::{Comparison, IfExists, Isolated, Log, cores, selection};
use crate::measurements::Row;
use crate::report::{Detail, Pool, Report};

const DEFAULT_SIZES: RangeInclusive<usize> = 4..=12;
const DEFAULT_ROUNDS: u32 = 5;
const DEFAULT_LIMIT: Duration = Duration::from_secs(3);
/// The time limit when the user names no board, solver or program. It is short, so that a first look at all
/// solvers is not spent on waiting for the two slowest.
const QUICK_LOOK_LIMIT: Duration = Duration::from_millis(500);
/// The default solvers with `--family`. On hundreds of boards, the time-outs of each slow solver would add up
/// to hours. These two are independent of each other, so they can cross-check their answers.
const DEFAULT_FOR_FAMILIES: [&str; 2] = ["propagate", "sat"];
/// The most board files that are named in the command that the CSV records in its column `study`.
const NAMED_FILES: usize = 3;

/// Time solvers on the same problems, cross-check their answers, and save a CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab compare\n  queenlab compare --sizes 10..16 --solvers bitmask,join --timeout 20\n  \
    queenlab compare --task first --sizes 50,100 --solvers sat --external-sat cadical=cadical\n  \
    queenlab compare --family diagonals --sizes 14 --param 6..15 --instances 100 --solvers propagate"
)]
pub(super) struct Args {
    /// The sizes of the empty boards, or of the random boards with --family: 8, 4..12 or 4,6,8..10
    /// [default without --board: 4..12]
    #[arg(long, value_parser = parse_sizes, allow_hyphen_values = true)]
    sizes: Option<Sizes>,
    /// Compare the solvers on the boards in these files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    board: Vec<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// Place n white and n black queens; queens of different colors do not attack each other, but cannot
    /// share a square
    #[arg(long, alias = "two-colour")]
    two_color: bool,
    /// The solvers to compare, instead of the default ones for the task; `installed` stands for all outside
    /// engines that were found, and `none` leaves only your own programs
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,
    /// What to time [default: count, or first with --family]
    #[arg(long, value_parser = timed_tasks(), ignore_case = true)]
    task: Option<Task>,
    /// How many timed samples to take of each solver on each problem [default: 5, or 1 with --family]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    repeat: Option<u32>,
    /// The time limit of one solve [default: 3, or 0.5 if no board, solver or program is named]
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// The memory limit of one solve, in megabytes (Linux only)
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    memory: Option<u32>,
    /// How many samples to take in parallel, each on cores of its own
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = parse_threads, allow_negative_numbers = true)]
    jobs: usize,
    /// Split the boards into K parts and run only part I; `report` joins the CSVs of all parts
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// The number of threads for each solver
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = parse_threads, allow_negative_numbers = true)]
    threads: usize,
    /// The seed for the random boards, the order of the solvers and, for --task first, the solvers' random
    /// choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where to save the samples [default: results/compare-TIME.csv]
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Replace the CSV if it exists, and the --html file even if queenlab did not write it
    #[arg(long)]
    force: bool,
    /// Continue an interrupted run by taking the samples that its CSV lacks; with a longer --timeout, also
    /// repeat those that timed out
    #[arg(long, requires = "csv", conflicts_with = "force")]
    resume: bool,
    /// Check the answers against the published ones in this CSV, which needs a column `file` and a column
    /// `solvable` or `solutions`
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Have a SAT solver prove each "no solution" that no published answer confirms, and check the proof;
    /// this is not timed
    #[arg(long)]
    certify: bool,
    /// Also write one HTML page with the verdict, plots, tables, machine and method
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a line for each board, even if there are more than 20
    #[arg(long)]
    each_board: bool,
    #[command(flatten)]
    family: FamilyArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

impl Args {
    fn task(&self) -> Task {
        self.task.unwrap_or(if self.family.is_given() { Task::First } else { Task::Count })
    }

    /// Whether the user named no board, solver or program, and so gets a quick look at the built-in solvers.
    fn is_a_quick_look(&self) -> bool {
        let names_boards = self.sizes.is_some() || !self.board.is_empty() || self.family.is_given();
        let names_solvers = !self.solvers.is_empty() || !self.external.flags().is_empty();
        !names_boards && !names_solvers
    }

    /// The time limit of one solve. `earlier` holds the rows of the CSV that is being resumed, if any: a
    /// resumed quick look keeps the longest limit among them.
    fn timeout(&self, earlier: &[Row]) -> Duration {
        match self.timeout {
            Some(timeout) => timeout,
            None if self.is_a_quick_look() => {
                let limits = earlier.iter().filter_map(|row| row.timeout_ns);
                limits.max().map_or(QUICK_LOOK_LIMIT, Duration::from_nanos)
            }
            None => DEFAULT_LIMIT,
        }
    }

    /// How often each solver runs on each board. For a family the default is once, because its many random
    /// boards already give many samples.
    fn rounds(&self) -> u32 {
        self.repeat.unwrap_or(if self.family.is_given() { 1 } else { DEFAULT_ROUNDS })
    }
}

fn timed_tasks() -> impl TypedValueParser<Value = Task> {
    one_of(&[
        ("count", Task::Count, "Count all solutions"),
        ("first", Task::First, "Find one solution"),
    ])
}

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    let registry = catalog.registry;
    let form = args.form.form();
    if form.contest.is_some() && args.board.is_empty() && !args.external.has_programs() {
        return Err(Error::Input(
            "--format needs --board, or a program in --external that takes this format".into(),
        ));
    }
    let memory_bytes = args.memory.map(bytes_of_megabytes);
    if memory_bytes.is_some() && !process::can_limit_memory() {
        return Err(Error::Input(
            "--memory cannot be enforced on this system; it needs Linux's /proc".into(),
        ));
    }
    let instances = instances(args, form)?;
    let task = args.task();
    let external = args.external.solvers(task, form.contest, memory_bytes, catalog)?;
    let mut solvers = match &args.solvers[..] {
        [] if args.family.is_given() => {
            named_solvers(&DEFAULT_FOR_FAMILIES.map(String::from), catalog, &instances, task)?
        }
        [] if external.is_empty() => selection::defaults(registry, &instances, task)?,
        [] => selection::defaults(registry, &instances, task).unwrap_or_default(),
        [none] if none.eq_ignore_ascii_case("none") && registry.get(none).is_err() => Vec::new(),
        names => named_solvers(names, catalog, &instances, task)?,
    };
    let registered_solvers: Vec<_> = solvers.iter().map(|solver| solver.name()).collect();
    solvers.extend(external.iter().map(AsRef::as_ref));
    let mut comparison = Comparison {
        task,
        solvers,
        instances,
        rounds: args.rounds(),
        timeout: args.timeout(&[]),
        threads: args.threads,
        seed: args.seed,
        memory_bytes,
        jobs: args.jobs,
        shard: args.shard,
        ..Comparison::new(task)
    };
    if let Some(path) = &args.expect {
        let answered = comparison.outside_evidence.read_expected(path, &comparison.instances)?;
        if answered < comparison.instances.len() {
            let boards = counted(comparison.instances.len() - answered, "board");
            terminal::note(format!("{} has no answer for {boards}", path.display()));
        }
    }
    comparison.study = study(args, &comparison, &registered_solvers);
    comparison.require_runnable()?;

    let path = args.csv.clone().unwrap_or_else(default_path);
    require_distinct(&[
        ("--csv", Some(&path)),
        ("--html", args.html.as_deref()),
        ("--expect", args.expect.as_deref()),
    ])?;
    let page = prepare_page(args.html.as_deref(), args.force)?;
    let if_exists = match (args.force, args.resume) {
        (true, _) => IfExists::Replace,
        (_, true) => IfExists::Resume,
        _ => IfExists::Refuse,
    };
    let mut log = Log::open(&path, if_exists)?;
    comparison.timeout = args.timeout(log.rows());
    comparison.require_same_settings(log.rows())?.iter().for_each(terminal::note);
    warn_of_unmet_settings(&comparison);
    if args.certify {
        comparison.outside_evidence.cancel_proof = Some(interrupt::defer());
    }
    let outcome = take_samples(&comparison, &mut log);

    // Whatever stopped the run, the samples so far are worth showing.
    let order: Vec<_> = comparison.solvers.iter().map(|solver| solver.name()).collect();
    let report = Report::from_pool(
        Pool::from_rows(log.rows()).for_one_run(outcome.is_err()),
        &order,
        Detail::from_flag(args.each_board),
    );
    terminal::note(format!("the samples are in {}", path.display()));
    if matches!(outcome, Err(Error::Cancelled)) {
        terminal::note("the run is unfinished; --resume continues it from that file");
    }
    report.warnings_about_the_run().iter().for_each(terminal::warning);
    let mistakes =
        comparison.outside_evidence.refuted_expectations(&comparison.instances, log.rows());
    let done =
        if report.passed() && mistakes.is_empty() { Done::Answered } else { Done::CheckFailed };
    let printed = terminal::print_result(report.overview(), done);
    mistakes.iter().for_each(|mistake| terminal::print_labelled("error", mistake));
    if let Some(page) = page {
        page.write(&report.to_html())?;
    }
    outcome.and(printed)
}

/// Looks up the solvers in `names`. An outside engine that cannot do the task is left out with a note, so
/// that the same list of names works for both `--task count` and `--task first`.
fn named_solvers<'a>(
    names: &[String],
    catalog: &Catalog<'a>,
    instances: &[Instance],
    task: Task,
) -> Result<Vec<&'a dyn Solver>> {
    let mut solvers = catalog
        .get_all(names, |solver| selection::require_useful(solver, instances, task).is_ok())?;
    let is_unable_engine =
        |solver: &dyn Solver| solver.abilities().runs_a_program() && !solver.abilities().does(task);
    if !solvers.iter().all(|solver| is_unable_engine(*solver)) {
        for engine in solvers.extract_if(.., |solver| is_unable_engine(*solver)) {
            terminal::note(format!("{}, so it is left out", cannot_do(engine.name(), task)));
        }
    }
    Ok(solvers)
}

/// Runs `comparison` under a progress bar, until it is done or Ctrl-C is pressed.
fn take_samples(comparison: &Comparison<'_>, log: &mut Log) -> Result<()> {
    let shard = comparison.shard.unwrap_or(Shard::WHOLE);
    let turns_per_round = shard.share_of(comparison.instances.len()) * comparison.solvers.len();
    let progress = Progress::new(turns_per_round as u64 * u64::from(comparison.rounds));
    let executor = Isolated { cancel: interrupt::defer() };
    let outcome = comparison.take_samples(&executor, log, |instance, solver| {
        let Instance { name, problem, .. } = instance;
        progress.advance(&format!("{solver} on {name}, n = {}", problem.size()));
    });
    interrupt::exit_at_once();
    outcome
}

fn instances(args: &Args, form: BoardForm) -> Result<Vec<Instance>> {
    let sizes = match &args.sizes {
        _ if args.family.is_given() => Vec::new(),
        Some(sizes) => sorted(sizes),
        None if args.board.is_empty() => DEFAULT_SIZES.collect(),
        None => Vec::new(),
    };
    let mut all: Vec<_> = sizes.into_iter().map(Instance::open).collect();
    all.extend(args.family.boards(args.sizes.as_ref(), args.seed)?);
    all.extend(board_files::from_files(&args.board, form)?);
    if args.two_color || form.contest.is_some_and(|contest| contest.inputs.colors == 2) {
        all.into_iter().map(Instance::with_two_colors).collect()
    } else {
        Ok(all)
    }
}

/// The text of the CSV's column `study`: the command that asks for the samples of `comparison`. It leaves out
/// the limits, `--jobs` and `--shard`, which have columns of their own and may differ between the parts of
/// one study.
fn study(args: &Args, comparison: &Comparison<'_>, registered_solvers: &[&str]) -> String {
    let mut words = given_flags([
        ("--task", Some(args.task().to_string())),
        ("--sizes", args.sizes.as_ref().map(Sizes::to_string)),
        ("--solvers", comma_list(registered_solvers).or(Some("none".into()))),
        ("--repeat", Some(args.rounds().to_string())),
        ("--threads", Some(args.threads.to_string())),
        ("--seed", Some(args.seed.to_string())),
        ("--format", args.form.format.map(|contest| contest.name.into())),
        ("--diagonals", args.form.diagonals.map(|diagonals| diagonals.to_string())),
    ]);
    if args.two_color {
        words.push("--two-color".into());
    }
    words.extend(args.family.flags());
    words.extend(args.external.flags());
    let command = CommandLine::from_parts("queenlab", ["compare"]).with_arguments(words);
    if args.board.is_empty() {
        return command.to_string();
    }
    // This text is repeated in every row of the CSV, so it names only a few files. The digest identifies the
    // content of all the boards.
    let names =
        args.board.iter().take(NAMED_FILES).map(|path| path.file_name().unwrap_or_default());
    let command = command
        .with_arguments(["--board"])
        .with_arguments(names.map(|name| name.to_string_lossy()));
    let others = if args.board.len() > NAMED_FILES { " ..." } else { "" };
    let digest = short_digest(comparison.instances.iter().map(|board| board.problem.digest()));
    format!("{command}{others} # {}, {digest}", counted(args.board.len(), "file"))
}

/// Warns if `--jobs` or `--threads` cannot have the effect that the user asked for.
fn warn_of_unmet_settings(comparison: &Comparison<'_>) {
    let Comparison { jobs, threads, .. } = *comparison;
    if jobs > 1 && jobs * threads > machine::cores() {
        let (needed, cores) = (jobs * threads, counted(machine::cores(), "core"));
        terminal::warning(format!(
            "--jobs {jobs} needs {needed} cores, and this process has {cores}, so the samples slow each other down"
        ));
    } else if jobs > 1 && cores::allowed().is_empty() {
        terminal::note("this system does not pin each job to a core");
    }
    for &solver in &comparison.solvers {
        if comparison.threads_for(solver) < threads {
            let name = solver.name();
            terminal::note(format!("the command of {name} has no {{threads}}, so its rows say 1"));
        }
    }
}

/// A path such as `results/compare-20260131T120000Z.csv`. A number is added to the name if that file exists.
fn default_path() -> PathBuf {
    let time =
        humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(['-', ':'], "");
    numbered(&Path::new("results").join(format!("compare-{time}.csv")), |_| false)
}
