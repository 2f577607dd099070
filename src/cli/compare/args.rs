//! The flags of `queenlab compare`, and their defaults.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::Task;
use queenlab_judge::formats::sizes::{Sizes, parse_sizes};

use crate::cli::external_args::ExternalArgs;
use crate::cli::family_args::FamilyArgs;
use crate::cli::options::{one_of, parse_seconds, parse_threads};
use crate::cli::page_args::PageArgs;
use crate::cli::problem_args::FormArgs;
use crate::measurements::Row;

const DEFAULT_ROUNDS: u32 = 5;
const DEFAULT_LIMIT: Duration = Duration::from_secs(3);
/// A quick look is a run in which the user names no board, solver or program. It must not be spent on waiting
/// for time-outs.
const QUICK_LOOK_LIMIT: Duration = Duration::from_millis(200);
const QUICK_LOOK_ROUNDS: u32 = 3;

/// Time solvers on the same problems, cross-check their answers, and save a CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab compare --sizes 10..16 --solvers bitmask,sat --timeout 20\n  queenlab compare --study results/counting.toml"
)]
pub(in crate::cli) struct Args {
    /// Take the flags from this TOML file, whose keys are their names; its paths start from its own folder, and
    /// flags on the command line override it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["external", "encoder", "external_sat", "wrap"])]
    study: Option<PathBuf>,
    /// The sizes of the empty boards, or of the random boards with --family: 8, 4..12 or 4,6,8..10
    /// [default without --board: 4..12, and up to 31 for the first solution of a quick look]
    #[arg(long, value_parser = parse_sizes, allow_hyphen_values = true)]
    pub(super) sizes: Option<Sizes>,
    /// Compare the solvers on the boards in these files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(super) board: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) form: FormArgs,
    /// Place n white and n black queens; queens of different colors do not attack each other, but cannot
    /// share a square
    #[arg(long, alias = "two-colour")]
    pub(super) two_color: bool,
    /// The solvers to compare; `all` stands for the main built-in ones, `installed` for all outside engines
    /// that were found, and `none` leaves only your own programs [default: array, column, bitmask, sat and our
    /// fastest]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(super) solvers: Vec<String>,
    /// What to time [default: count; first with --family; both if no board, solver or program is named]
    #[arg(long, value_parser = timed_tasks(), ignore_case = true)]
    pub(super) task: Option<Task>,
    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long, conflicts_with_all = ["two_color", "expect", "family"])]
    pub(super) unique: bool,
    /// How many timed samples to take of each solver on each problem [default: 5; 3 in a quick look; 1 with --family]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    pub(super) repeat: Option<u32>,
    /// The time limit of one solve [default: 3, or 0.2 in a quick look, where no board, solver or program is named]
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub(super) timeout: Option<Duration>,
    /// The memory limit of one solve, in megabytes (Linux only)
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    pub(super) memory: Option<u32>,
    /// How many samples to take in parallel, each on cores of its own
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = parse_threads, allow_negative_numbers = true)]
    pub(super) jobs: usize,
    /// Split the boards into K parts and run only part I; `report` joins the CSVs of all parts
    #[arg(long, value_name = "I/K")]
    pub(super) shard: Option<Shard>,
    /// The number of threads for each solver
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = parse_threads, allow_negative_numbers = true)]
    pub(super) threads: usize,
    /// The seed for the random boards, the order of the solvers and, for --task first, the solvers' random
    /// choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(super) seed: u64,
    /// Where to save the samples, or - for standard output [default: results/compare-TIME.csv]
    #[arg(long, value_name = "FILE")]
    pub(super) csv: Option<PathBuf>,
    /// Replace the CSV if it exists, and a page or plot even if queenlab did not write it
    #[arg(long)]
    pub(super) force: bool,
    /// Continue an interrupted run by taking the samples that its CSV lacks; with a longer --timeout, also
    /// repeat those that timed out
    #[arg(long, requires = "csv", conflicts_with = "force")]
    pub(super) resume: bool,
    /// Check the answers against the published ones in this CSV, which needs a column `file` or `n`, and
    /// `solvable` or `solutions`
    #[arg(long, value_name = "FILE")]
    pub(super) expect: Option<PathBuf>,
    /// Have a SAT solver prove each "no solution" that no published answer confirms, and check the proof;
    /// this is not timed
    #[arg(long)]
    pub(super) certify: bool,
    #[command(flatten)]
    pub(super) pages: PageArgs,
    /// Print a line for each board, even if there are more than 20
    #[arg(long)]
    pub(super) each_board: bool,
    #[command(flatten)]
    pub(super) family: FamilyArgs,
    #[command(flatten)]
    pub(super) external: ExternalArgs,
}

impl Args {
    /// The tasks to time, one after the other.
    pub(super) fn tasks(&self) -> Vec<Task> {
        let is_about_a_count =
            self.unique || self.two_color || self.expect.is_some() || self.shard.is_some();
        match self.task {
            Some(task) => vec![task],
            None if self.family.is_given() => vec![Task::First],
            // The sizes at which SAT overtakes backtracking are known only for plain queens.
            None if self.form.rules.is_some_and(|rules| !rules.is_plain()) => vec![Task::Count],
            None if self.is_a_quick_look() && !is_about_a_count => vec![Task::Count, Task::First],
            None => vec![Task::Count],
        }
    }

    /// Whether the user named no board, solver or program, and so gets a quick look at the built-in solvers.
    pub(super) fn is_a_quick_look(&self) -> bool {
        let names_boards = self.sizes.is_some() || !self.board.is_empty() || self.family.is_given();
        let names_solvers = !self.solvers.is_empty() || !self.external.flags().is_empty();
        !names_boards && !names_solvers
    }

    /// The time limit of one solve. `earlier` holds the rows of the CSV that is being resumed, if any: a
    /// resumed quick look keeps the longest limit among them.
    pub(super) fn timeout(&self, earlier: &[Row]) -> Duration {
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
    pub(super) fn rounds(&self) -> u32 {
        match self.repeat {
            Some(rounds) => rounds,
            None if self.family.is_given() => 1,
            None if self.is_a_quick_look() => QUICK_LOOK_ROUNDS,
            None => DEFAULT_ROUNDS,
        }
    }
}

fn timed_tasks() -> impl TypedValueParser<Value = Task> {
    one_of(&[
        ("count", Task::Count, "Count all solutions"),
        ("first", Task::First, "Find one solution"),
    ])
}
