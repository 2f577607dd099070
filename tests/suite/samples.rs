//! Rows of a measurements CSV, made up for tests of the reports.

use crate::cli::{CsvRow, Sandbox};

pub const MS: u64 = 1_000_000;

/// One row of a measurements CSV. By default it finds a solution in 1 ms, with a limit of 1 s.
#[derive(Clone)]
pub struct Sample(Vec<(&'static str, String)>);

pub fn sample(solver: &str, board: impl ToString, time_ns: u64) -> Sample {
    let board = board.to_string();
    let defaults = "schema=3 task=first n=8 colors=1 threads=1 seed=0 round=1 status=ok answer=1 verdict=correct \
        clock=solver cpu=one timeout_ns=1000000000 cpu_ns= reported_ns= clauses= family= parameter= instance= message=";
    let cells = defaults.split_whitespace().map(|cell| cell.split_once('=').unwrap());
    let own = [
        ("solver", solver),
        ("problem", &board),
        ("problem_id", &board),
        ("time_ns", &time_ns.to_string()),
    ];
    Sample(
        cells
            .map(|(column, cell)| (column, cell.into()))
            .chain(own.map(|(column, cell)| (column, cell.into())))
            .collect(),
    )
}

impl Sample {
    pub fn with(mut self, column: &str, cell: impl ToString) -> Self {
        self.0.iter_mut().find(|(own, _)| *own == column).unwrap().1 = cell.to_string();
        self
    }

    pub fn in_round(self, round: u64) -> Self {
        self.with("round", round).with("seed", round)
    }

    pub fn open(self, size: u64) -> Self {
        self.with("problem", "open").with("n", size)
    }

    pub fn timed_out(self, limit_ns: u64) -> Self {
        let unanswered =
            self.with("status", "timeout").with("answer", "").with("verdict", "unchecked");
        unanswered.with("time_ns", limit_ns).with("timeout_ns", limit_ns)
    }

    pub fn unsolvable(self) -> Self {
        self.with("answer", 0).with("verdict", "unchecked")
    }

    pub fn in_family(self, parameter: u64, instance: u64) -> Self {
        self.with("family", "diagonals").with("parameter", parameter).with("instance", instance)
    }
}

pub fn csv(samples: impl IntoIterator<Item = Sample>) -> String {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let header = line(sample("", "", 1).0.iter().map(|(column, _)| column.to_string()).collect());
    let rows = samples
        .into_iter()
        .map(|sample| line(sample.0.into_iter().map(|(_, cell)| cell).collect()));
    header + &rows.collect::<String>()
}

pub fn holding(samples: impl IntoIterator<Item = Sample>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", csv(samples));
    sandbox
}

pub fn printed_rows(sandbox: &Sandbox, arguments: &str) -> Vec<CsvRow> {
    sandbox.write("out.csv", sandbox.run(&format!("report {arguments}")).ok()).rows("out.csv")
}

/// The `columns` of each line of the standings.
pub fn standings(sandbox: &Sandbox, arguments: &str, columns: &str) -> Vec<String> {
    let rows = printed_rows(sandbox, &format!("--format standings {arguments}"));
    rows.iter()
        .map(|row| columns.split(' ').map(|column| &*row[column]).collect::<Vec<_>>().join(" "))
        .collect()
}

pub fn page(samples: impl IntoIterator<Item = Sample>) -> String {
    let sandbox = holding(samples);
    sandbox.run("report a.csv --html a.html").ok();
    sandbox.read("a.html")
}
