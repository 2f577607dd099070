//! Rows, grouped by what can be compared with what.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::statistics::{Times, median_of};
use crate::Task;
use crate::measure::judge::Evidence;
use crate::measure::row::{Clock, Cost, OPEN, Row, Status, Verdict};

/// All rows, one experiment for each task and number of colors.
pub(crate) struct Summary {
    pub(super) experiments: Vec<Experiment>,
}

pub(super) struct Experiment {
    pub task: Task,
    pub colors: usize,
    pub series: Vec<Series>,
    pub boards: Vec<Board>,
}

/// The conditions of a sample. Samples under different ones are never pooled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Setup<Text> {
    pub solver: Text,
    pub threads: usize,
    pub clock: Clock,
    pub cpu: Text,
    pub version: Text,
}

/// One solver under one set of conditions.
pub(super) struct Series {
    pub setup: Setup<String>,
    /// The solver, with whatever tells it from another series of the same solver.
    pub label: String,
    pub simd: BTreeSet<String>,
    /// Whether it gave a wrong answer anywhere in the experiment. Then it is ranked nowhere.
    pub wrong: bool,
}

pub(super) struct Board {
    pub name: String,
    pub id: String,
    pub n: usize,
    /// By series.
    pub cells: Vec<Option<Cell>>,
}

/// The samples of one series on one board.
pub(super) struct Cell {
    /// `None` if at least half of the samples that ran timed out, or none ran.
    pub times: Option<Times>,
    pub statuses: BTreeMap<Status, usize>,
    /// The lowest time limit that a sample exceeded.
    pub limit_ns: Option<f64>,
    /// Each distinct answer with its verdict.
    pub answers: BTreeSet<(Verdict, u128)>,
    /// Of the sample that went worst.
    pub message: String,
    /// The median of each cost.
    pub nodes: Option<f64>,
    pub variables: Option<f64>,
    pub clauses: Option<f64>,
    pub peak_rss_bytes: Option<f64>,
}

impl Summary {
    /// Answers are judged against each other again, since the rows may come from several runs.
    /// Solvers are in the order of `preferred`, and then by name.
    pub fn new(rows: &[Row], preferred: &[&str]) -> Self {
        let mut groups: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        rows.iter().for_each(|row| {
            groups.entry((row.task != Task::Count, row.colors)).or_default().push(row)
        });
        Self { experiments: groups.values().map(|rows| Experiment::new(rows, preferred)).collect() }
    }
}

fn setup_of(row: &Row) -> Setup<&str> {
    Setup {
        solver: &row.solver,
        threads: row.threads,
        clock: row.clock,
        cpu: &row.cpu,
        version: &row.version,
    }
}

impl Experiment {
    fn new(rows: &[&Row], preferred: &[&str]) -> Self {
        let mut evidence: HashMap<&str, Evidence> = HashMap::new();
        let mut boards: BTreeMap<_, HashMap<Setup<&str>, Vec<&Row>>> = BTreeMap::new();
        for &row in rows {
            let evidence = evidence.entry(&row.problem_id).or_default();
            row.answer
                .into_iter()
                .for_each(|answer| evidence.add(&row.solver, answer, row.verdict));
            let board = (row.problem != OPEN, row.n, row.problem.as_str(), row.problem_id.as_str());
            boards.entry(board).or_default().entry(setup_of(row)).or_default().push(row);
        }

        let mut setups: Vec<_> = boards.values().flat_map(HashMap::keys).cloned().collect();
        let place =
            |solver| preferred.iter().position(|name| *name == solver).unwrap_or(usize::MAX);
        setups.sort_by_key(|setup| {
            (
                place(setup.solver),
                setup.solver,
                setup.threads,
                setup.clock,
                setup.cpu,
                setup.version,
            )
        });
        setups.dedup();
        let mut series: Vec<_> = setups.iter().map(|setup| Series::new(setup, &setups)).collect();

        let boards = boards.iter().map(|(&(_, n, name, id), by_setup)| {
            let cells = setups.iter().zip(&mut series).map(|(setup, series)| {
                let rows = by_setup.get(setup)?;
                let cell = Cell::new(rows, &evidence[id]);
                series.wrong |= cell.verdict() == Some(Verdict::Wrong);
                for row in rows.iter().filter(|row| !row.simd.is_empty()) {
                    if !series.simd.contains(&row.simd) {
                        series.simd.insert(row.simd.clone());
                    }
                }
                Some(cell)
            });
            Board { name: name.into(), id: id.into(), n, cells: cells.collect() }
        });
        let boards = boards.collect();
        Self { task: rows[0].task, colors: rows[0].colors, series, boards }
    }

    pub fn title(&self) -> String {
        let task = if self.task == Task::Count {
            "Counting all solutions"
        } else {
            "Finding one solution"
        };
        if self.colors == 2 { format!("{task}, two colors") } else { task.into() }
    }

    /// Each cell of `board`, with its series.
    pub fn cells<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = (&'a Series, &'a Cell)> {
        self.series
            .iter()
            .zip(&board.cells)
            .filter_map(|(series, cell)| Some((series, cell.as_ref()?)))
    }

    /// An answer as a person would say it.
    pub fn answer_text(&self, answer: u128) -> String {
        match (self.task, answer) {
            (Task::Count, count) => count.to_string(),
            (_, 0) => "no solution".into(),
            _ => "solvable".into(),
        }
    }
}

impl Series {
    fn new(setup: &Setup<&str>, all: &[Setup<&str>]) -> Self {
        let twins = || all.iter().filter(|other| other.solver == setup.solver);
        let marks = [
            twins()
                .any(|other| other.threads != setup.threads)
                .then(|| super::units::counted(setup.threads, "thread")),
            twins()
                .any(|other| other.clock != setup.clock)
                .then(|| format!("{} clock", setup.clock)),
            twins().any(|other| other.cpu != setup.cpu).then(|| setup.cpu.into()),
            twins()
                .any(|other| other.version != setup.version)
                .then(|| format!("v{}", setup.version)),
        ];
        let marks: Vec<_> = marks.into_iter().flatten().collect();
        let label = if marks.is_empty() {
            setup.solver.into()
        } else {
            format!("{} ({})", setup.solver, marks.join(", "))
        };
        let Setup { solver, threads, clock, cpu, version } = *setup;
        let setup = Setup {
            solver: solver.into(),
            threads,
            clock,
            cpu: cpu.into(),
            version: version.into(),
        };
        Self { setup, label, simd: BTreeSet::new(), wrong: false }
    }
}

impl Board {
    pub fn is_open(&self) -> bool {
        self.name == OPEN
    }

    /// For a table's first column.
    pub fn label(&self) -> String {
        if self.is_open() { self.n.to_string() } else { self.name.clone() }
    }

    /// For a sentence.
    pub fn description(&self) -> String {
        if self.is_open() { format!("n = {}", self.n) } else { self.name.clone() }
    }

    /// The answer that is not wrong, with its best verdict.
    pub fn answer(&self) -> Option<(Verdict, u128)> {
        let answers = self.cells.iter().flatten().flat_map(|cell| &cell.answers);
        answers.copied().min().filter(|(verdict, _)| *verdict != Verdict::Wrong)
    }
}

impl Cell {
    fn new(rows: &[&Row], evidence: &Evidence) -> Self {
        let with_status = |status| rows.iter().filter(move |row| row.status == status);
        let values = |status, of: fn(&Cost) -> Option<u64>| -> Vec<f64> {
            with_status(status).filter_map(|row| of(&row.cost)).map(|value| value as f64).collect()
        };
        let median = |of| median_of(&mut values(Status::Ok, of));
        let mut statuses = BTreeMap::new();
        rows.iter().for_each(|row| *statuses.entry(row.status).or_insert(0) += 1);
        let worst = rows.iter().max_by_key(|row| {
            (
                row.verdict == Verdict::Wrong,
                matches!(row.status, Status::Crash | Status::BadOutput),
                row.status,
            )
        });
        Self {
            times: Times::new(
                &values(Status::Ok, |cost| cost.time_ns),
                with_status(Status::Timeout).count(),
            ),
            limit_ns: values(Status::Timeout, |cost| cost.time_ns).into_iter().reduce(f64::min),
            answers: rows
                .iter()
                .filter_map(|row| {
                    row.answer.map(|answer| (evidence.judge(answer, row.verdict), answer))
                })
                .collect(),
            message: worst.map(|row| row.message.clone()).unwrap_or_default(),
            nodes: median(|cost| cost.nodes),
            variables: median(|cost| cost.variables),
            clauses: median(|cost| cost.clauses),
            peak_rss_bytes: median(|cost| cost.peak_rss_bytes),
            statuses,
        }
    }

    /// The worst verdict on any of its answers.
    pub fn verdict(&self) -> Option<Verdict> {
        self.answers.last().map(|(verdict, _)| *verdict)
    }

    pub fn count(&self, status: Status) -> usize {
        self.statuses.get(&status).copied().unwrap_or(0)
    }

    /// The samples that ran.
    pub fn samples(&self) -> usize {
        self.statuses.values().sum::<usize>()
            - self.count(Status::Unsupported)
            - self.count(Status::Skipped)
    }

    /// A crash or unreadable output, if it had any.
    pub fn failure(&self) -> Option<Status> {
        [Status::Crash, Status::BadOutput].into_iter().find(|&status| self.count(status) > 0)
    }
}
