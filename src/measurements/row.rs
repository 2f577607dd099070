//! One row of the measurements CSV. docs/reference.md says what each column means.

use std::time::Duration;

use queenlab_core::contract::Task;
use queenlab_core::formats::cells::{Read, exact, measured, unexpected};

use super::cells::{ToCell, flag, keyword, name, number, prose, text};
use super::{Clock, Status, Verdict};

/// The version of the CSV format.
pub(crate) const SCHEMA: u32 = 4;

/// The value of `rules` for the usual queens.
pub(crate) const PLAIN_RULES: &str = "queens";

/// The start of the `message` of an answer that is wrong because its placement is invalid.
pub(crate) const INVALID_PLACEMENT: &str = "its placement is invalid";

/// Generates the struct `Row`, the header, the writer and the reader from one list of
/// `column: type = reader`.
macro_rules! columns {
    ($($column:ident: $type:ty = $read:expr,)*) => {
        /// One timed sample.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct Row {
            $(pub(crate) $column: $type,)*
        }

        /// The names of the columns, in the order of the header.
        pub(crate) const COLUMNS: &[&str] = &[$(stringify!($column),)*];

        impl Row {
            pub(super) fn cells(&self) -> Vec<String> {
                vec![$(self.$column.to_cell(),)*]
            }

            /// Reads a row from `cells`, which are in the order of [`COLUMNS`].
            pub(super) fn from_cells<'a>(mut cells: impl Iterator<Item = &'a str>) -> Read<Self> {
                Ok(Self {$(
                    $column: $read(cells.next().unwrap_or_default())
                        .map_err(|cause| format!("{} {cause}", stringify!($column)))?,
                )*})
            }
        }
    };
}

columns! {
    schema: u32 = schema,
    solver: String = name,
    task: Task = |cell| keyword(cell, &[("count", Task::Count), ("first", Task::First)]),
    problem: String = name,
    problem_id: String = name,
    n: usize = |cell| number::<u32>(cell).map(|size| size as usize),
    colors: usize = number,
    threads: usize = number,
    seed: Option<u64> = measured,
    round: u32 = |cell| exact(cell).map(Option::unwrap_or_default),
    status: Status = |cell| keyword(cell, Status::WORDS),
    answer: Option<u128> = exact,
    verdict: Verdict = verdict,
    time_ns: Option<u64> = measured,
    iterations: Option<u64> = measured,
    clock: Clock = |cell| keyword(cell, Clock::WORDS),
    cpu_ns: Option<u64> = measured,
    peak_rss_bytes: Option<u64> = measured,
    nodes: Option<u64> = measured,
    variables: Option<u64> = measured,
    clauses: Option<u64> = measured,
    encode_ns: Option<u64> = measured,
    version: String = text,
    cpu: String = text,
    simd: String = text,
    message: String = prose,
    setup: String = prose,
    lineage: String = prose,
    engine_version: String = text,
    reported_ns: Option<u64> = measured,
    family: String = text,
    parameter: String = text,
    instance: Option<u64> = exact,
    decisions: Option<u64> = measured,
    conflicts: Option<u64> = measured,
    checks: Option<u64> = measured,
    steps: Option<u64> = measured,
    timeout_ns: Option<u64> = measured,
    memory_limit_bytes: Option<u64> = measured,
    build: String = prose,
    jobs: Option<usize> = exact,
    study: String = prose,
    boards: Option<usize> = exact,
    shard: Option<usize> = exact,
    shards: Option<usize> = exact,
    propagations: Option<u64> = measured,
    encoder_ns: Option<u64> = measured,
    inference: String = text,
    unique: bool = flag,
    rules: String = rules,
}

fn schema(cell: &str) -> Read<u32> {
    match number(cell)? {
        version @ 1..=SCHEMA => Ok(version),
        _ => Err(unexpected(cell, &format!("1 to {SCHEMA}; a later one needs a later queenlab"))),
    }
}

fn rules(cell: &str) -> Read<String> {
    text(if cell.is_empty() { PLAIN_RULES } else { cell })
}

fn verdict(cell: &str) -> Read<Verdict> {
    if cell.is_empty() { Ok(Verdict::Unchecked) } else { keyword(cell, Verdict::WORDS) }
}

impl Row {
    /// The solver's name.
    pub fn solver(&self) -> &str {
        &self.solver
    }

    /// The board's name: `open`, or the name that it was given.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// The size of the board.
    pub fn size(&self) -> usize {
        self.n
    }

    /// How the sample ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The count. For [`Task::First`], 1 if a solution was found and 0 if there is none. An answer that is
    /// wrong because of an invalid placement is 1 for either task.
    pub fn answer(&self) -> Option<u128> {
        self.answer
    }

    /// How the answer is judged.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The time of one solve. For a time-out, the limit.
    pub fn time(&self) -> Option<Duration> {
        self.time_ns.map(Duration::from_nanos)
    }

    /// The nodes of one solve, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }
}
