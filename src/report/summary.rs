//! Rows, grouped by what can be compared with what.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::statistics::{Times, median_of};
use crate::check::Evidence;
use crate::contract::Task;
use crate::formats::measurements::{Clock, OPEN, Row, Status, Verdict};
use crate::sys::wording::{counted, joined};

/// All rows, one experiment for each task and number of colors.
pub(super) struct Summary {
    pub experiments: Vec<Experiment>,
}

pub(super) struct Experiment {
    pub task: Task,
    pub colors: usize,
    pub series: Vec<Series>,
    pub boards: Vec<BoardResults>,
}

/// The conditions of a sample. Samples under different ones are never pooled.
/// While rows are grouped, the texts are borrowed from them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Conditions<Text> {
    pub solver: Text,
    pub setup: Text,
    pub engine_version: Text,
    pub threads: usize,
    pub clock: Clock,
    pub cpu: Text,
    pub version: Text,
}

impl<'a> Conditions<&'a str> {
    fn of(row: &'a Row) -> Self {
        let Row { solver, setup, engine_version, threads, clock, cpu, version, .. } = row;
        Self { solver, setup, engine_version, threads: *threads, clock: *clock, cpu, version }
    }

    fn owned(self) -> Conditions<String> {
        Conditions {
            solver: self.solver.into(),
            setup: self.setup.into(),
            engine_version: self.engine_version.into(),
            threads: self.threads,
            clock: self.clock,
            cpu: self.cpu.into(),
            version: self.version.into(),
        }
    }

    /// Each condition but the solver, in words.
    fn marks(self) -> [String; 6] {
        let or_unknown = |text: &str, what: &str| {
            if text.is_empty() { format!("unknown {what}") } else { text.into() }
        };
        [
            or_unknown(self.setup, "setup"),
            or_unknown(self.engine_version, "build"),
            counted(self.threads, "thread"),
            format!("{} clock", self.clock),
            self.cpu.into(),
            format!("v{}", self.version),
        ]
    }
}

/// One solver under one set of conditions.
pub(super) struct Series {
    pub conditions: Conditions<String>,
    /// The solver, with whatever tells it from another series of the same solver.
    pub label: String,
    pub simd: BTreeSet<String>,
    /// Whether it gave a wrong answer anywhere in the experiment. Then it is ranked nowhere.
    pub wrong: bool,
}

pub(super) struct BoardResults {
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
        for row in rows {
            // Counts come first.
            groups.entry((row.task != Task::Count, row.colors)).or_default().push(row);
        }
        Self { experiments: groups.values().map(|rows| Experiment::new(rows, preferred)).collect() }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.experiments.iter().flat_map(|experiment| &experiment.series)
    }
}

/// Tells boards apart, and orders them: the open ones first, each kind by size.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BoardKey<'a> {
    is_named: bool,
    n: usize,
    name: &'a str,
    id: &'a str,
}

impl Experiment {
    fn new(rows: &[&Row], preferred: &[&str]) -> Self {
        let mut evidence: HashMap<&str, Evidence> = HashMap::new();
        let mut by_board: BTreeMap<_, HashMap<_, Vec<&Row>>> = BTreeMap::new();
        for &row in rows {
            evidence.entry(&row.problem_id).or_default().add_row(row);
            let board = BoardKey {
                is_named: row.problem != OPEN,
                n: row.n,
                name: &row.problem,
                id: &row.problem_id,
            };
            by_board.entry(board).or_default().entry(Conditions::of(row)).or_default().push(row);
        }

        let mut all_conditions: Vec<_> =
            by_board.values().flat_map(HashMap::keys).copied().collect();
        let place =
            |solver| preferred.iter().position(|name| *name == solver).unwrap_or(usize::MAX);
        all_conditions.sort_by_key(|conditions| (place(conditions.solver), *conditions));
        all_conditions.dedup();
        let mut series: Vec<_> =
            all_conditions.iter().map(|&own| Series::new(own, &all_conditions)).collect();

        let mut boards = Vec::new();
        for (board, by_conditions) in &by_board {
            let mut cells = Vec::new();
            for (conditions, series) in all_conditions.iter().zip(&mut series) {
                cells.push(
                    by_conditions
                        .get(conditions)
                        .map(|rows| series.cell(rows, &evidence[board.id])),
                );
            }
            boards.push(BoardResults {
                name: board.name.into(),
                id: board.id.into(),
                n: board.n,
                cells,
            });
        }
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
    pub fn cells<'a>(
        &'a self,
        board: &'a BoardResults,
    ) -> impl Iterator<Item = (&'a Series, &'a Cell)> {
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
    fn new(own: Conditions<&str>, all: &[Conditions<&str>]) -> Self {
        let twins: Vec<_> = all
            .iter()
            .filter(|other| other.solver == own.solver)
            .map(|twin| twin.marks())
            .collect();
        let marks = own.marks().into_iter().enumerate();
        let telling = marks.filter(|(index, mark)| twins.iter().any(|twin| twin[*index] != *mark));
        let telling = joined(telling.map(|(_, mark)| mark), ", ");
        let label = if twins.len() == 1 {
            own.solver.into()
        } else {
            format!("{} ({telling})", own.solver)
        };
        Self { conditions: own.owned(), label, simd: BTreeSet::new(), wrong: false }
    }

    /// The cell of `rows`. The series takes note of what they show about it.
    fn cell(&mut self, rows: &[&Row], evidence: &Evidence) -> Cell {
        let cell = Cell::new(rows, evidence);
        self.wrong |= cell.verdict() == Some(Verdict::Wrong);
        for row in rows {
            if !row.simd.is_empty() && !self.simd.contains(&row.simd) {
                self.simd.insert(row.simd.clone());
            }
        }
        cell
    }
}

impl BoardResults {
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
        let values = |status, of: fn(&Row) -> Option<u64>| -> Vec<f64> {
            with_status(status).filter_map(|row| of(row)).map(|value| value as f64).collect()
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
                &values(Status::Ok, |row| row.time_ns),
                with_status(Status::Timeout).count(),
            ),
            limit_ns: values(Status::Timeout, |row| row.time_ns).into_iter().reduce(f64::min),
            answers: rows
                .iter()
                .filter_map(|row| {
                    row.answer.map(|answer| (evidence.judge(answer, row.verdict), answer))
                })
                .collect(),
            message: worst.map(|row| row.message.clone()).unwrap_or_default(),
            nodes: median(|row| row.nodes),
            variables: median(|row| row.variables),
            clauses: median(|row| row.clauses),
            peak_rss_bytes: median(|row| row.peak_rss_bytes),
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
