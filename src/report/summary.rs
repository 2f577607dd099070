//! The measurements as tables of cells: one experiment for each task and kind of problem.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use queenlab_core::contract::Task;
use queenlab_core::instances::OPEN;
use queenlab_core::sys::wording::{counted, joined};

use super::cell::{Cell, TimeKind};
use super::plots::styles;
use super::studies::Studies;
use super::units;
use crate::measurements::{Clock, PLAIN_RULES, Row, Verdict};

/// If there are several machines and one has a name longer than this, the labels of series refer to all
/// machines by number.
const LONGEST_MACHINE: usize = 16;

pub(super) struct Summary {
    pub experiments: Vec<Experiment>,
    pub studies: Studies,
    /// The CPU names that labels abbreviate as "machine 1", "machine 2" and so on, in that order.
    numbered_machines: Vec<String>,
}

/// What sets the problems of one experiment apart from those of another with the same task.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    /// `None` for the usual queens, whose experiments so come first.
    pub rules: Option<String>,
    pub colors: usize,
    /// Whether solutions are counted up to rotation and reflection.
    pub unique: bool,
}

impl Variant {
    pub fn from_row(row: &Row) -> Self {
        Self {
            rules: (row.rules != PLAIN_RULES).then(|| row.rules.clone()),
            colors: row.colors,
            unique: row.unique,
        }
    }

    pub fn rules(&self) -> &str {
        self.rules.as_deref().unwrap_or(PLAIN_RULES)
    }
}

/// All results for one task and variant: a grid of cells, by board and by series.
pub(super) struct Experiment {
    pub task: Task,
    pub variant: Variant,
    pub time: TimeKind,
    pub series: Vec<Series>,
    pub boards: Vec<BoardResults>,
    /// The number of kinds of machine that the shards ran on. `boards_that_moved` is the number of boards
    /// with samples from more than one of them.
    pub shard_machines: usize,
    pub boards_that_moved: usize,
}

/// The conditions of a sample. Samples under different ones are never pooled.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Conditions {
    pub solver: String,
    pub setup: String,
    pub engine_version: String,
    pub build: String,
    pub memory_limit_bytes: Option<u64>,
    pub threads: usize,
    pub clock: Clock,
    pub cpu: String,
    pub version: String,
}

/// One solver under one set of conditions.
pub(super) struct Series {
    pub conditions: Conditions,
    /// The solver's name, with the conditions that distinguish this series from others of the same solver.
    pub label: String,
    /// The style number, which decides the color, marker and dashes of the series in every plot.
    pub style: usize,
    pub simd: BTreeSet<String>,
    /// What unit propagation infers from its formula. It is empty if that is not known.
    pub inference: String,
    /// Whether the solver gave a wrong answer anywhere in the experiment. If so, it is left out of all
    /// rankings.
    pub wrong: bool,
    /// The values of `--jobs` (the number of samples taken in parallel) that occur in the rows.
    pub jobs: BTreeSet<usize>,
    /// The total wall time and the total CPU time of the samples that answered and whose CPU time is known.
    pub wall_ns: f64,
    pub cpu_ns: f64,
    /// The least time that an engine took beyond what it reported. It is infinite if it reports none.
    pub start_up_ns: f64,
}

impl Series {
    pub fn new(conditions: Conditions) -> Self {
        Self {
            label: conditions.solver.clone(),
            conditions,
            style: 0,
            simd: BTreeSet::new(),
            inference: String::new(),
            wrong: false,
            jobs: BTreeSet::new(),
            wall_ns: 0.0,
            cpu_ns: 0.0,
            start_up_ns: f64::INFINITY,
        }
    }

    /// Merges in `other`, which is another part of the same series, such as its rows from another shard.
    pub fn join(&mut self, other: Self) {
        self.simd.extend(other.simd);
        self.inference = other.inference;
        self.jobs.extend(other.jobs);
        self.wall_ns += other.wall_ns;
        self.cpu_ns += other.cpu_ns;
        self.start_up_ns = self.start_up_ns.min(other.start_up_ns);
    }
}

pub(super) struct BoardResults {
    pub name: String,
    pub id: String,
    pub n: usize,
    pub origin: Option<Origin>,
    /// One cell for each series of the experiment, in the same order. `None` if the series has no row for
    /// this board.
    pub cells: Vec<Option<Cell>>,
    /// The answer with the best verdict that any solver gave on this board. `None` if there is no answer, or
    /// all are wrong.
    pub answer: Option<(Verdict, u128)>,
}

/// Where a random board came from.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Origin {
    pub family: String,
    /// The family's parameter in millionths. It is an integer so that origins can be compared and hashed.
    millionths: i64,
    pub instance: Option<u64>,
}

impl Origin {
    pub fn from_row(row: &Row) -> Option<Self> {
        // A spreadsheet may have saved the number with a decimal comma.
        let parameter: f64 = row.parameter.replace(',', ".").parse().ok()?;
        (!row.family.is_empty() && parameter.is_finite()).then(|| Self {
            family: row.family.clone(),
            millionths: (parameter * 1e6).round() as i64,
            instance: row.instance,
        })
    }

    pub fn parameter(&self) -> f64 {
        self.millionths as f64 / 1e6
    }
}

impl Conditions {
    pub fn from_row(row: &Row) -> Self {
        Self {
            solver: row.solver.clone(),
            setup: row.setup.clone(),
            engine_version: row.engine_version.clone(),
            build: row.build.clone(),
            memory_limit_bytes: row.memory_limit_bytes,
            threads: row.threads,
            clock: row.clock,
            cpu: row.cpu.clone(),
            version: row.version.clone(),
        }
    }

    /// A description of each condition except the solver's name, for use in a label.
    fn descriptions(&self, short_build: &str, numbered_machines: &[String]) -> [String; 8] {
        let or_unknown = |text: &str, what: &str| {
            if text.is_empty() { format!("unknown {what}") } else { text.into() }
        };
        [
            or_unknown(&self.setup, "setup"),
            or_unknown(&self.engine_version, "version"),
            or_unknown(short_build, "build"),
            self.memory_limit_bytes.map_or("no memory limit".into(), units::megabytes),
            counted(self.threads, "thread"),
            format!("{} clock", self.clock),
            machine_number(&self.cpu, numbered_machines).unwrap_or_else(|| self.cpu.clone()),
            format!("v{}", self.version),
        ]
    }
}

/// The build of each of `namesakes`, shortened to the words that not all share. One is left whole if its short
/// form would be empty or ambiguous.
fn short_builds(namesakes: &[Series]) -> Vec<String> {
    let builds: BTreeSet<_> =
        namesakes.iter().map(|series| series.conditions.build.as_str()).collect();
    let words = builds.iter().map(|build| build.split([' ', ';']).collect::<BTreeSet<_>>());
    let common = words.reduce(|some, more| &some & &more).unwrap_or_default();
    let short = |build: &str| {
        joined(build.split([' ', ';']).filter(|word| !common.contains(word)), " ")
            .trim()
            .to_string()
    };
    let mut uses = BTreeMap::new();
    builds.iter().for_each(|build| *uses.entry(short(build)).or_insert(0) += 1);
    let clearest = |series: &Series| {
        let (whole, short) = (&series.conditions.build, short(&series.conditions.build));
        if short.is_empty() || uses[&short] > 1 { whole.clone() } else { short }
    };
    namesakes.iter().map(clearest).collect()
}

/// Adds to the label of each series of one solver those conditions that differ among them.
fn tell_apart(namesakes: &mut [Series], numbered_machines: &[String]) {
    let described = namesakes.iter().zip(short_builds(namesakes));
    let all: Vec<_> = described
        .map(|(series, build)| series.conditions.descriptions(&build, numbered_machines))
        .collect();
    let differs = |&index: &usize| all.iter().any(|other| other[index] != all[0][index]);
    let differing: Vec<_> = (0..all[0].len()).filter(differs).collect();
    for (series, own) in namesakes.iter_mut().zip(&all) {
        series.label += &format!(" ({})", joined(differing.iter().map(|&index| &own[index]), ", "));
    }
}

/// The cells of all series on `boards`.
pub(super) fn all_cells(boards: &[BoardResults]) -> impl Iterator<Item = &Cell> {
    boards.iter().flat_map(|board| board.cells.iter().flatten())
}

fn machine_number(cpu: &str, numbered_machines: &[String]) -> Option<String> {
    let index = numbered_machines.iter().position(|machine| machine == cpu)?;
    Some(format!("machine {}", index + 1))
}

impl Summary {
    /// Builds the summary, and gives each series its label and its style.
    pub fn new(mut experiments: Vec<Experiment>, studies: Studies) -> Self {
        let all = experiments.iter().flat_map(|experiment| &experiment.series);
        let machines: BTreeSet<_> = all.map(|series| series.conditions.cpu.clone()).collect();
        let has_long_names =
            machines.len() > 1 && machines.iter().any(|cpu| cpu.len() > LONGEST_MACHINE);
        let numbered_machines =
            if has_long_names { machines.into_iter().collect::<Vec<_>>() } else { Vec::new() };
        for Experiment { series, .. } in &mut experiments {
            // The series are sorted, so those of one solver stand together.
            let by_solver =
                series.chunk_by_mut(|one, other| one.conditions.solver == other.conditions.solver);
            by_solver
                .filter(|namesakes| namesakes.len() > 1)
                .for_each(|it| tell_apart(it, &numbered_machines));
        }
        let all = experiments.iter().flat_map(|experiment| &experiment.series);
        let styles = styles::assign(all.map(|series| series.label.clone()).collect());
        for series in experiments.iter_mut().flat_map(|experiment| &mut experiment.series) {
            series.style = styles[&series.label];
        }
        Self { experiments, studies, numbered_machines }
    }

    /// The name of the CPU of `series`, with its machine number if labels use one.
    pub fn machine_of(&self, series: &Series) -> String {
        let cpu = &series.conditions.cpu;
        machine_number(cpu, &self.numbered_machines)
            .map_or(cpu.clone(), |number| format!("{number} is {cpu}"))
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.experiments.iter().flat_map(|experiment| &experiment.series)
    }
}

impl Experiment {
    pub fn title(&self) -> String {
        let task = match self.task {
            Task::Count if self.variant.unique => "Counting up to symmetry",
            Task::Count => "Counting all solutions",
            _ => "Finding one solution",
        };
        let colors = (self.variant.colors == 2).then_some("two colors");
        joined([Some(task), self.variant.rules.as_deref(), colors].into_iter().flatten(), ", ")
    }

    /// Each cell of `board`, with its series.
    pub fn cells<'a>(
        &'a self,
        board: &'a BoardResults,
    ) -> impl Iterator<Item = (&'a Series, &'a Cell)> {
        let cells = self.series.iter().zip(&board.cells);
        cells.filter_map(|(series, cell)| Some((series, cell.as_ref()?)))
    }

    /// The series that never gave a wrong answer, each with its number.
    pub fn ranked_series(&self) -> impl Iterator<Item = (usize, &Series)> {
        self.series.iter().enumerate().filter(|(_, series)| !series.wrong)
    }

    /// The cells of series number `index`.
    pub fn cells_of(&self, index: usize) -> impl Iterator<Item = &Cell> {
        self.boards.iter().filter_map(move |board| board.cells[index].as_ref())
    }

    /// The open boards (no blocked squares and no pre-placed queens), in the order of size.
    pub fn open_boards(&self) -> &[BoardResults] {
        &self.boards[..self.boards.partition_point(BoardResults::is_open)]
    }

    /// The boards that are not open: first those from files, and then the random ones.
    pub fn named_boards(&self) -> &[BoardResults] {
        &self.boards[self.open_boards().len()..]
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

impl BoardResults {
    /// The order of the boards in a report: open boards, then files, and then each family. Each kind is
    /// sorted by size.
    pub fn order(&self, other: &Self) -> Ordering {
        let [key, other_key] = [self, other].map(|board| {
            let family = board.origin.as_ref().map(|origin| &origin.family);
            (!board.is_open(), family, board.n, &board.origin, &board.name, &board.id)
        });
        key.cmp(&other_key)
    }

    pub fn is_open(&self) -> bool {
        self.name == OPEN
    }

    /// The median time of series number `index`, if its cell is sound and has one.
    pub fn sound_time(&self, index: usize) -> Option<f64> {
        self.cells[index].as_ref()?.sound_time()
    }

    /// The board's name for the first column of a table. For an open board it is just the size, such as "8".
    pub fn label(&self) -> String {
        if self.is_open() { self.n.to_string() } else { self.name.clone() }
    }

    /// The board's name for use in a sentence. For an open board it has the form "n = 8".
    pub fn description(&self) -> String {
        if self.is_open() { format!("n = {}", self.n) } else { self.name.clone() }
    }

    /// Whether the board has a solution. `None` if it has no answer that is not wrong, or if the answer is
    /// disputed.
    pub fn is_solvable(&self) -> Option<bool> {
        let (verdict, answer) = self.answer?;
        if verdict == Verdict::Disputed { None } else { Some(answer > 0) }
    }
}
