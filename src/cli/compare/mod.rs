//! `queenlab compare`

mod args;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use queenlab_core::checkpoint::Shard;
use queenlab_core::cnf::Encoding;
use queenlab_core::contract::{Solver, Task, cannot_do};
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::solvers::unique;
use queenlab_core::sys::digest::short_digest;
use queenlab_core::sys::files::{is_standard_input, numbered, require_distinct};
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::counted;
use queenlab_judge::engines::Catalog;
use queenlab_judge::formats::sizes::Sizes;
use queenlab_judge::process::{self, CommandLine};

use super::board_files;
use super::external_args::Setting;
use super::options::{bytes_of_megabytes, sorted};
use super::terminal::{self, Progress};
use super::usage_args::{comma_list, given_flags};
use super::{Done, interrupt};
use crate::compare::{Comparison, IfExists, Isolated, Log, cores};
use crate::report::{Detail, Pool, Report};
pub(super) use args::Args;

const DEFAULT_SIZES: RangeInclusive<usize> = 4..=12;
/// The sizes of a quick look for `first` reach those at which SAT wins. They come in pairs, since backtracking is often lucky on
/// odd ones.
const QUICK_LOOK_SIZES: [usize; 10] = [8, 9, 14, 15, 20, 21, 26, 27, 30, 31];
/// The default solvers with `--family`. On hundreds of boards, the time-outs of each slow solver would add up
/// to hours. These two are independent of each other, so they can cross-check their answers.
const DEFAULT_FOR_FAMILIES: [&str; 2] = ["propagate", "sat"];
/// The most board files that are named in the command that the CSV records in its column `study`.
const NAMED_FILES: usize = 3;

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    let form = args.form.form();
    if form.contest.is_some() && args.board.is_empty() && !args.external.has_programs() {
        return Err(Error::Input(
            "--format needs --board, or a program in --external that takes this format".into(),
        ));
    }
    if args.memory.is_some() && !process::can_limit_memory() {
        return Err(Error::Input(
            "--memory cannot be enforced on this system; it needs Linux's /proc".into(),
        ));
    }
    if args.unique && args.task == Some(Task::First) {
        return Err(Error::Input(
            "--unique is a way to count, and cannot be used with --task first".into(),
        ));
    }
    let mut comparisons = Vec::new();
    for task in args.tasks() {
        comparisons.push(comparison(args, task, catalog)?);
    }

    // Samples for standard output wait in a file, since their verdicts change as more of them come in.
    let scratch = (args.csv.as_deref() == Some(Path::new("-"))).then(tempfile::tempdir);
    let scratch = scratch.transpose().map_err(Error::io("make a scratch folder"))?;
    let path = match (&scratch, &args.csv) {
        (Some(_), _) if args.resume => {
            return Err(Error::Input("--resume needs the name of a file in --csv".into()));
        }
        (Some(folder), _) => folder.path().join("samples.csv"),
        (None, path) => path.clone().unwrap_or_else(default_path),
    };
    let own_files = [
        ("--csv", Some(&*path)),
        ("--expect", args.expect.as_deref().filter(|it| !is_standard_input(it))),
    ];
    require_distinct(&[&own_files[..], &args.pages.files()].concat())?;
    let pages = args.pages.prepare(args.force)?;
    let if_exists = match (args.force, args.resume) {
        (true, _) => IfExists::Replace,
        (_, true) => IfExists::Resume,
        _ => IfExists::Refuse,
    };
    let mut log = Log::open(&path, if_exists)?;
    for comparison in &mut comparisons {
        // Where one run has several tasks, each comparison has its own rows of the CSV.
        let rows =
            log.rows().iter().filter(|row| row.task == comparison.task || args.tasks().len() == 1);
        comparison.timeout = args.timeout(log.rows());
        comparison.require_same_settings(rows)?.iter().for_each(terminal::note);
        comparison.outside_evidence.cancel_proof = args.certify.then(interrupt::defer);
    }
    let comparison = &comparisons[0];
    warn_of_unmet_settings(comparison);
    let outcome = take_samples(&comparisons, &mut log);

    // Whatever stopped the run, the samples so far are worth showing.
    let order: Vec<_> =
        comparisons.iter().flat_map(|it| &it.solvers).map(|solver| solver.name()).collect();
    let report = Report::from_pool(
        Pool::from_rows(log.rows()).for_one_run(outcome.is_err()),
        &order,
        Detail::from_flag(args.each_board),
    );
    if scratch.is_none() {
        terminal::note(format!("the samples are in {}", path.display()));
        if matches!(outcome, Err(Error::Cancelled)) {
            terminal::note("the run is unfinished; --resume continues it from that file");
        }
    }
    report.warnings_about_the_run().iter().for_each(terminal::warning);
    let mistakes =
        comparison.outside_evidence.refuted_expectations(&comparison.instances, log.rows());
    let done =
        if report.passed() && mistakes.is_empty() { Done::Answered } else { Done::CheckFailed };
    let printed = if scratch.is_some() {
        terminal::print_aside(report.overview());
        terminal::print_result(
            fs::read_to_string(&path).map_err(Error::io("read the samples"))?,
            done,
        )
    } else {
        terminal::print_result(report.overview(), done)
    };
    mistakes.iter().for_each(|mistake| terminal::print_labelled("error", mistake));
    let written = pages.write(&report);
    outcome.and(written).and(printed)
}

/// The comparison for `task` that the command line asks for.
fn comparison<'a>(args: &Args, task: Task, catalog: &Catalog<'a>) -> Result<Comparison<'a>> {
    let mut comparison = Comparison {
        unique: args.unique,
        instances: instances(args, task)?,
        rounds: args.rounds(),
        timeout: args.timeout(&[]),
        threads: args.threads,
        seed: args.seed,
        memory_bytes: args.memory.map(bytes_of_megabytes),
        jobs: args.jobs,
        shard: args.shard,
        ..Comparison::new(task)
    };
    let boards: Vec<_> = comparison.instances.iter().map(|board| &board.problem).collect();
    if args.unique {
        boards.iter().try_for_each(|board| unique::require_supported(board, task))?;
    }
    let setting = Setting {
        task,
        boards,
        contest: args.form.form().contest,
        memory_bytes: comparison.memory_bytes,
    };
    let catalog = catalog.with_encoders(args.external.encoders(&setting, catalog.registry)?);
    let external = args.external.solvers(&setting, &catalog)?;
    comparison.solvers = named_solvers(args, &comparison, &catalog, !external.is_empty())?;
    comparison.study = study(args, &comparison);
    // Leaking is harmless here, since the solvers are used until the command ends.
    comparison.solvers.extend(external.into_iter().map(|solver| &*Box::leak(solver)));

    if let Some(path) = &args.expect {
        let answered = comparison.outside_evidence.read_expected(path, &comparison.instances)?;
        if answered < comparison.instances.len() {
            let boards = counted(comparison.instances.len() - answered, "board");
            terminal::note(format!("{} has no answer for {boards}", path.display()));
        }
    }
    comparison.require_runnable()?;
    Ok(comparison)
}

/// The solvers of `--solvers`, or the default ones. An encoder that none of them uses goes to varisat.
fn named_solvers<'a>(
    args: &Args,
    comparison: &Comparison<'a>,
    catalog: &Catalog<'a>,
    has_own_programs: bool,
) -> Result<Vec<&'a dyn Solver>> {
    let (registry, task) = (catalog.registry, comparison.task);
    let is_the_word =
        |name: &String, word| name.trim().eq_ignore_ascii_case(word) && !registry.has(word);
    let look_up = |names: &[String]| {
        catalog.get_all(names, |solver| comparison.require_useful(solver).is_ok())
    };
    let mut solvers = match &args.solvers[..] {
        [] if args.family.is_given() => look_up(&DEFAULT_FOR_FAMILIES.map(String::from))?,
        [] if has_own_programs => comparison.default_solvers(registry).unwrap_or_default(),
        [] => comparison.default_solvers(registry)?,
        [none] if is_the_word(none, "none") => Vec::new(),
        names if names.iter().any(|name| is_the_word(name, "all")) => {
            let others: Vec<_> =
                names.iter().filter(|name| !is_the_word(name, "all")).cloned().collect();
            [comparison.all_solvers(registry)?, look_up(&others)?].concat()
        }
        names => look_up(names)?,
    };
    for encoder in &catalog.encoders {
        let is_named = |encoding: &Encoding| encoding.scheme.name() == encoder.name();
        let uses_it = |solver: &&dyn Solver| solver.abilities().encoding().is_some_and(is_named);
        if !solvers.iter().any(uses_it) {
            solvers.push(catalog.get(&format!("sat:{}", encoder.name()))?);
        }
    }
    // An outside engine that cannot do the task is left out, so that one list of names works for both tasks.
    let is_unable_engine =
        |solver: &dyn Solver| solver.abilities().runs_a_program() && !solver.abilities().does(task);
    if !solvers.iter().all(|solver| is_unable_engine(*solver)) {
        for engine in solvers.extract_if(.., |solver| is_unable_engine(*solver)) {
            terminal::note(format!("{}, so it is left out", cannot_do(engine.name(), task)));
        }
    }
    Ok(solvers)
}

/// Runs the `comparisons` under a progress bar, until they are done or Ctrl-C is pressed.
fn take_samples(comparisons: &[Comparison<'_>], log: &mut Log) -> Result<()> {
    let turns = |comparison: &Comparison<'_>| {
        let boards = comparison.shard.unwrap_or(Shard::WHOLE).share_of(comparison.instances.len());
        (boards * comparison.solvers.len()) as u64 * u64::from(comparison.rounds)
    };
    let progress = Progress::new(comparisons.iter().map(turns).sum());
    let executor = Isolated { cancel: interrupt::defer() };
    let outcome = comparisons.iter().try_for_each(|comparison| {
        comparison.take_samples(&executor, log, |Instance { name, problem, .. }, solver| {
            progress.advance(&format!("{solver} on {name}, n = {}", problem.size()));
        })
    });
    interrupt::exit_at_once();
    outcome
}

fn instances(args: &Args, task: Task) -> Result<Vec<Instance>> {
    let form = args.form.form();
    let sizes = match &args.sizes {
        _ if args.family.is_given() => Vec::new(),
        Some(sizes) => sorted(sizes),
        None if args.is_a_quick_look() && task == Task::First => QUICK_LOOK_SIZES.into(),
        None if args.board.is_empty() => DEFAULT_SIZES.collect(),
        None => Vec::new(),
    };
    let open = |size| Instance::open(size).with_rules(args.form.rules.unwrap_or_default());
    let mut all: Vec<_> = sizes.into_iter().map(open).collect::<Result<_>>()?;
    // A file of answers is matched against every board, so then all must be drawn.
    let shard = args.shard.filter(|_| args.expect.is_none()).unwrap_or(Shard::WHOLE);
    all.extend(args.family.boards(args.sizes.as_ref(), args.form.rules, args.seed, shard)?);
    all.extend(board_files::from_files(&args.board, form)?);
    if args.two_color || form.contest.is_some_and(|contest| contest.inputs.colors == 2) {
        all.into_iter().map(Instance::with_two_colors).collect()
    } else {
        Ok(all)
    }
}

/// The text of the CSV's column `study`: the command that asks for the samples of `comparison`, whose solvers
/// must not yet include those of `--external`. It leaves out
/// the limits, `--jobs` and `--shard`, which have columns of their own and may differ between the parts of
/// one study.
fn study(args: &Args, comparison: &Comparison<'_>) -> String {
    let solvers: Vec<_> = comparison.solvers.iter().map(|solver| solver.name()).collect();
    let has_own_sizes = args.is_a_quick_look() && comparison.task == Task::First;
    let sizes = if has_own_sizes {
        comma_list(&QUICK_LOOK_SIZES)
    } else {
        args.sizes.as_ref().map(Sizes::to_string)
    };
    let mut words = given_flags([
        ("--task", Some(comparison.task.to_string())),
        ("--sizes", sizes),
        ("--solvers", comma_list(&solvers).or(Some("none".into()))),
        ("--repeat", Some(args.rounds().to_string())),
        ("--threads", Some(args.threads.to_string())),
        ("--seed", Some(args.seed.to_string())),
        ("--rules", args.form.rules.map(|rules| rules.to_string())),
        ("--format", args.form.format.map(|contest| contest.name.into())),
        ("--diagonals", args.form.diagonals.map(|diagonals| diagonals.to_string())),
    ]);
    if args.two_color {
        words.push("--two-color".into());
    }
    if args.unique {
        words.push("--unique".into());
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
