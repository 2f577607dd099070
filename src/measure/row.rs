//! One row of the measurements CSV, version 1.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Task;

/// The version of the CSV format.
pub(crate) const SCHEMA: u32 = 1;

/// The `problem` of a board without blocked squares and pre-placed queens that no file gave.
pub(crate) const OPEN: &str = "open";

/// The header, in the order of [`Row::cells`].
pub(crate) const COLUMNS: [&str; 26] = [
    "schema",
    "solver",
    "task",
    "problem",
    "problem_id",
    "n",
    "colors",
    "threads",
    "seed",
    "round",
    "status",
    "answer",
    "verdict",
    "time_ns",
    "iterations",
    "clock",
    "cpu_ns",
    "peak_rss_bytes",
    "nodes",
    "variables",
    "clauses",
    "encode_ns",
    "version",
    "cpu",
    "simd",
    "message",
];

/// Declares an enum whose values are fixed words in the CSV.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant),)*];
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(Self::WORDS[*self as usize].0)
            }
        }
    };
}

keywords! {
    /// How a sample ended.
    Status {
        Ok = "ok",
        Timeout = "timeout",
        Crash = "crash",
        BadOutput = "bad-output",
        Unsupported = "unsupported",
        Skipped = "skipped",
    }
}

keywords! {
    /// How an answer is judged, from best to worst.
    Verdict {
        /// It matches a published count, or the placement was validated.
        Correct = "correct",
        /// Independent solvers match.
        Agreed = "agreed",
        Unchecked = "unchecked",
        /// Solvers differ, and nothing decides.
        Disputed = "disputed",
        Wrong = "wrong",
    }
}

keywords! {
    /// What a time covers.
    Clock {
        /// The solve alone, timed inside the process.
        Solver = "solver",
        /// The whole process, start-up included.
        Process = "process",
    }
}

/// What one solve cost. `None` means not measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// For a time-out, the limit that was exceeded.
    pub time_ns: Option<u64>,
    pub iterations: Option<u64>,
    pub cpu_ns: Option<u64>,
    pub peak_rss_bytes: Option<u64>,
    pub nodes: Option<u64>,
    pub variables: Option<u64>,
    pub clauses: Option<u64>,
    pub encode_ns: Option<u64>,
}

/// One timed sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub solver: String,
    pub task: Task,
    pub problem: String,
    pub problem_id: String,
    pub n: usize,
    pub colors: usize,
    pub threads: usize,
    pub seed: Option<u64>,
    pub round: u32,
    pub status: Status,
    pub answer: Option<u128>,
    pub verdict: Verdict,
    pub clock: Clock,
    pub cost: Cost,
    pub version: String,
    pub cpu: String,
    pub simd: String,
    pub message: String,
}

impl Row {
    pub fn cells(&self) -> [String; COLUMNS.len()] {
        let cost = &self.cost;
        [
            SCHEMA.to_string(),
            defuse(&self.solver),
            self.task.to_string(),
            defuse(&self.problem),
            defuse(&self.problem_id),
            self.n.to_string(),
            self.colors.to_string(),
            self.threads.to_string(),
            or_empty(self.seed),
            self.round.to_string(),
            self.status.to_string(),
            or_empty(self.answer),
            self.verdict.to_string(),
            or_empty(cost.time_ns),
            or_empty(cost.iterations),
            self.clock.to_string(),
            or_empty(cost.cpu_ns),
            or_empty(cost.peak_rss_bytes),
            or_empty(cost.nodes),
            or_empty(cost.variables),
            or_empty(cost.clauses),
            or_empty(cost.encode_ns),
            defuse(&self.version),
            defuse(&self.cpu),
            defuse(&self.simd),
            defuse(&self.message),
        ]
    }
}

pub(crate) fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// `records` as CSV.
pub(crate) fn to_csv(
    records: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> Vec<u8> {
    // Semicolons and tabs are quoted too, since some spreadsheets would start a new cell at them.
    let quoted = |cell: String| {
        if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        }
    };
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Never)
        .flexible(true)
        .from_writer(Vec::new());
    for record in records {
        writer.write_record(record.into_iter().map(quoted)).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// What a spreadsheet takes for the start of a formula, and the apostrophe that stops it.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// `text` as a CSV cell that a spreadsheet shows and does not run.
pub(crate) fn defuse(text: &str) -> String {
    if text.trim_start_matches(' ').starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.into()
    }
}

/// Undoes [`defuse`].
pub(crate) fn restore(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| text.trim_start_matches(' ').starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}

#[cfg(test)]
impl Row {
    /// A good count of the open 8x8 board, for tests to vary.
    pub fn example(solver: &str, time_ns: u64) -> Self {
        Self {
            solver: solver.into(),
            task: Task::Count,
            problem: OPEN.into(),
            problem_id: "q8".into(),
            n: 8,
            colors: 1,
            threads: 1,
            seed: Some(0),
            round: 1,
            status: Status::Ok,
            answer: Some(92),
            verdict: Verdict::Unchecked,
            clock: Clock::Solver,
            cost: Cost { time_ns: Some(time_ns), iterations: Some(1), ..Cost::default() },
            version: "0.1.0".into(),
            cpu: "cpu".into(),
            simd: String::new(),
            message: String::new(),
        }
    }
}
