//! `queenlab compare`

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::options::{Sizes, parse_seconds, parse_sizes, parse_threads};
use super::problem_args::FormArgs;
use super::terminal::{self, Progress};
use super::{Done, interrupt};
use crate::cnf::Encoding;
use crate::files::{Destination, numbered};
use crate::formats::text::printable;
use crate::measure::row::OPEN;
use crate::measure::{Entrant, IfExists, Instance, Log, Processes, Schedule};
use crate::process::CommandLine;
use crate::report::verdict::Finding;
use crate::report::{Report, Summary, overview};
use crate::{Error, Problem, Registry, Result, Task};

/// Time solvers on the same problems, cross-check their answers, and save a CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab compare\n  queenlab compare --sizes 10..16 --solvers bitmask,join --timeout 20\n  \
    queenlab compare --task first --sizes 50,100 --solvers sat --external-sat cadical=cadical"
)]
pub(super) struct Args {
    /// Sizes of open boards: 8, 4..12 or 4,6,8..10 [default without --board: 4..12]
    #[arg(long, value_parser = parse_sizes, allow_hyphen_values = true)]
    sizes: Option<Sizes>,
    /// Board files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    board: Vec<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// Place n white and n black queens, which only compete for squares
    #[arg(long, alias = "two-colour")]
    two_color: bool,
    /// The solvers, instead of all that can do the task
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Add your own program; it gets the size as {n} or on standard input, and prints the answer
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<String>,
    /// Add a DIMACS solver for --task first; it gets the formula on standard input, or as the file {cnf}
    #[arg(long, value_name = "NAME=COMMAND")]
    external_sat: Vec<String>,
    /// The encoding of the formula for --external-sat
    #[arg(long, value_name = "E", default_value = "pairwise", requires = "external_sat")]
    encoding: Encoding,
    /// What to time
    #[arg(long, value_enum, default_value = "count", ignore_case = true)]
    task: TimedTask,
    /// Samples of each solver on each problem
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    repeat: u32,
    /// The time limit of one solve
    #[arg(long, value_name = "SECS", default_value = "3", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Threads for each solver
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = parse_threads, allow_negative_numbers = true)]
    threads: usize,
    /// Seeds the order of the solvers and, for --task first, their random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where to save the samples [default: results/compare-TIME.csv]
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Replace the CSV if it exists
    #[arg(long)]
    force: bool,
    /// Continue the CSV of an interrupted run, with the samples that it lacks
    #[arg(long, requires = "csv", conflicts_with = "force")]
    resume: bool,
    /// Also write one page with the verdict, plots, tables, machine and method
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TimedTask {
    /// Count all solutions
    Count,
    /// Find one solution
    First,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Done> {
    let task = match args.task {
        TimedTask::Count => Task::Count,
        TimedTask::First => Task::First,
    };
    let instances = instances(&args)?;
    let entrants = entrants(&args, registry, &instances, task)?;
    let schedule = Schedule {
        instances,
        entrants,
        task,
        rounds: args.repeat,
        timeout: args.timeout,
        threads: args.threads,
        seed: args.seed,
    };
    let path = args.csv.unwrap_or_else(default_path);
    let page = args.html.as_deref().map(Destination::prepare).transpose()?;
    let if_exists = match (args.force, args.resume) {
        (true, _) => IfExists::Replace,
        (_, true) => IfExists::Resume,
        _ => IfExists::Refuse,
    };
    let mut log = Log::open(&path, if_exists, |rows| schedule.require_same_settings(rows))?;

    let progress = Progress::new(
        (schedule.instances.len() * schedule.entrants.len()) as u64 * u64::from(schedule.rounds),
    );
    let outcome = schedule.run(
        &mut Processes { cancel: interrupt::defer() },
        &mut log,
        |instance, solver| {
            progress.advance(&format!(
                "{solver} on {}, n = {}",
                instance.name,
                instance.problem.size()
            ));
        },
    );
    drop(progress);
    interrupt::install();

    // Whatever stopped the run, the samples so far are worth showing.
    let order: Vec<_> = schedule.entrants.iter().map(Entrant::name).collect();
    let summary = Summary::new(log.rows(), &order);
    let finding = Finding::of(&summary);
    terminal::say("note", format_args!("the samples are in {}", path.display()));
    let faults: String = finding.faults.iter().map(|fault| format!("{fault}\n")).collect();
    let done = if finding.passed() { Done::Answered } else { Done::CheckFailed };
    let concluded = terminal::conclude(
        format_args!("{}{faults}{}\n", overview::to_terminal(&summary), finding.conclusion),
        done,
    );
    if let Some(page) = page {
        page.write(&Report { summary: &summary, baseline: None }.to_html())?;
    }
    outcome.and(concluded)
}

fn instances(args: &Args) -> Result<Vec<Instance>> {
    let mut sizes = match &args.sizes {
        Some(sizes) => sizes.0.clone(),
        None if args.board.is_empty() => (4..=12).collect(),
        None => Vec::new(),
    };
    sizes.sort_unstable();
    sizes.dedup();
    let mut named: Vec<_> =
        sizes.into_iter().map(|size| (OPEN.to_string(), Problem::open(size))).collect();
    for (index, path) in
        args.board.iter().enumerate().filter(|(index, path)| !args.board[..*index].contains(path))
    {
        let is_ambiguous = path.ends_with(OPEN)
            || args.board.iter().enumerate().any(|(other, twin)| {
                other != index && twin != path && twin.file_name() == path.file_name()
            });
        let name = match path.file_name().filter(|_| !is_ambiguous) {
            Some(name) => name.to_string_lossy().into_owned(),
            None if path == Path::new(OPEN) => format!("./{OPEN}"),
            None => path.display().to_string(),
        };
        let (name, problems) = (printable(&name) + &args.form.suffix(), args.form.read(path)?);
        let several = problems.len() > 1;
        named.extend(problems.into_iter().zip(1..).map(|(problem, case)| {
            (if several { format!("{name}#{case}") } else { name.clone() }, problem)
        }));
    }
    let colored = |(name, problem): (String, Problem)| match args.two_color {
        true => Ok(Instance {
            problem: problem
                .with_two_colors()
                .map_err(|cause| Error::Input(format!("{name}: {cause}")))?,
            name,
        }),
        false => Ok(Instance { name, problem }),
    };
    named.into_iter().map(colored).collect()
}

/// Those that were named must each be able to do something. Of the default ones, some must.
fn entrants<'a>(
    args: &Args,
    registry: &'a Registry,
    instances: &[Instance],
    task: Task,
) -> Result<Vec<Entrant<'a>>> {
    let refusal = |entrant: &Entrant<'_>| {
        let mut outcomes =
            instances.iter().map(|instance| entrant.supports(&instance.problem, task));
        outcomes.next()?.err().filter(|_| outcomes.all(|outcome| outcome.is_err()))
    };
    let mut named = Vec::new();
    for name in &args.solvers {
        named.push(Entrant::Registered(registry.get(name.trim())?));
    }
    for text in &args.external {
        let (name, command) = parse_external("--external", text, registry)?;
        named.push(Entrant::Program { name, command });
    }
    for text in &args.external_sat {
        if task != Task::First {
            return Err(Error::Input("--external-sat needs --task first: a SAT solver finds one model and does not count".into()));
        }
        let (name, command) = parse_external("--external-sat", text, registry)?;
        named.push(Entrant::Dimacs { name, command, encoding: args.encoding });
    }
    for (index, entrant) in named.iter().enumerate() {
        if named[..index].iter().any(|earlier| earlier.name().eq_ignore_ascii_case(entrant.name()))
        {
            return Err(Error::Input(format!("the solver {:?} is named twice", entrant.name())));
        }
        refusal(entrant).map_or(Ok(()), Err)?;
    }
    if !args.solvers.is_empty() {
        return Ok(named);
    }

    let (mut able, mut last_refusal) = (Vec::new(), None);
    for entrant in registry.main_solvers().map(Entrant::Registered) {
        match refusal(&entrant) {
            None => able.push(entrant),
            Some(error) => {
                last_refusal =
                    Some(error).filter(|error| matches!(error, Error::Limit(_))).or(last_refusal)
            }
        }
    }
    able.extend(named);
    last_refusal.filter(|_| able.is_empty()).map_or(Ok(able), Err)
}

fn parse_external(flag: &str, text: &str, registry: &Registry) -> Result<(String, CommandLine)> {
    // The search starts after the first character, so that a name may begin with `=`.
    let split = text
        .char_indices()
        .skip(1)
        .find(|(_, character)| *character == '=')
        .map(|(at, _)| (text[..at].trim(), &text[at + 1..]));
    match split {
        Some((name, _)) if registry.get(name).is_ok() => {
            Err(Error::Input(format!("{flag}: {name:?} is the name of a built-in solver")))
        }
        Some((name, command)) if !name.is_empty() => {
            Ok((printable(name), CommandLine::parse(command)?))
        }
        _ => Err(Error::Input(format!("{flag}: expected NAME=COMMAND, found {text:?}"))),
    }
}

/// `results/compare-20260131T120000Z.csv`, with a number after it if that second is taken.
fn default_path() -> PathBuf {
    let time =
        humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(['-', ':'], "");
    numbered(&Path::new("results").join(format!("compare-{time}.csv")), |_| false)
}
