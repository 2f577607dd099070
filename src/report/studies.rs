//! The studies (the `compare` commands) that the rows came from, and whether they are complete.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::{counted, joined};

use super::summary::{BoardResults, Experiment};
use crate::measurements::Row;

/// The most shards that a message names.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Studies {
    by_command: BTreeMap<String, Study>,
    /// Whether the rows come from one run of `compare`, so that no other shard can be expected.
    is_one_run: bool,
    was_interrupted: bool,
    /// The studies that were split into shards, by their command and their number of shards.
    sharded: BTreeMap<(String, usize), Shards>,
}

/// The samples that one command asks for.
struct Study {
    task: Task,
    unique: bool,
    /// The number of boards, unless they are split into shards.
    boards: usize,
    rounds: usize,
    solvers: BTreeSet<String>,
    /// The name and the id of each board that has a row.
    seen: HashSet<(String, String)>,
}

impl Study {
    fn from_row(row: &Row) -> Self {
        // The CSV has the rounds and the built-in solvers only in the command.
        let value_of = |flag| row.study.split(' ').skip_while(|word| *word != flag).nth(1);
        let solvers = value_of("--solvers").filter(|list| *list != "none");
        let solvers =
            solvers.into_iter().flat_map(|list| list.trim_matches(['\'', '"']).split(','));
        Self {
            task: row.task,
            unique: row.unique,
            boards: if row.shard.is_some() { 0 } else { row.boards.unwrap_or(0) },
            rounds: value_of("--repeat").and_then(|rounds| rounds.parse().ok()).unwrap_or(0),
            solvers: solvers.map(String::from).collect(),
            seen: HashSet::new(),
        }
    }

    fn has_begun(&self, board: &BoardResults) -> bool {
        self.seen.contains(&(board.name.clone(), board.id.clone()))
    }

    /// Whether `experiment` has this study's rows, and not only those for other rules or another task.
    fn belongs_to(&self, experiment: &Experiment) -> bool {
        experiment.task == self.task
            && experiment.variant.unique == self.unique
            && experiment.boards.iter().any(|board| self.has_begun(board))
    }

    /// The number of samples that are missing on the boards which the study has begun.
    fn missing_samples(&self, experiment: &Experiment) -> usize {
        let mut missing = 0;
        for board in experiment.boards.iter().filter(|board| self.has_begun(board)) {
            for solver in &self.solvers {
                let cells = experiment
                    .cells(board)
                    .filter(|(series, _)| series.conditions.solver == *solver);
                let runs: Vec<_> = cells.flat_map(|(_, cell)| &cell.runs).collect();
                if !runs.iter().any(|run| run.status.ends_the_rounds(self.task)) {
                    missing += self.rounds.saturating_sub(runs.len());
                }
            }
        }
        missing
    }
}

#[derive(Default)]
struct Shards {
    /// The number of boards in the whole study.
    boards: usize,
    /// For each shard number, the name and the size of each board that has a row.
    seen: BTreeMap<usize, HashSet<(String, usize)>>,
}

impl Studies {
    pub fn add(&mut self, row: &Row) {
        if !row.study.is_empty() {
            let study =
                self.by_command.entry(row.study.clone()).or_insert_with(|| Study::from_row(row));
            study.solvers.insert(row.solver.clone());
            study.seen.insert((row.problem.clone(), row.problem_id.clone()));
        }
        if let Some((index, count)) = row.shard.zip(row.shards) {
            let shards = self.sharded.entry((row.study.clone(), count)).or_default();
            shards.boards = row.boards.unwrap_or(0);
            shards.seen.entry(index).or_default().insert((row.problem.clone(), row.n));
        }
    }

    pub fn expect_one_run(&mut self, was_interrupted: bool) {
        (self.is_one_run, self.was_interrupted) = (true, was_interrupted);
    }

    pub fn commands(&self) -> impl Iterator<Item = &String> {
        self.by_command.keys()
    }

    /// What the commands ask for and `experiments` lack, in a phrase each.
    pub fn gaps(&self, experiments: &[Experiment]) -> Vec<String> {
        let (mut boards, mut samples) = (0, 0);
        // A resumed run has rows of two commands, which ask for the same samples. So gaps are not added up.
        for study in self.by_command.values() {
            let its_own = || experiments.iter().filter(|experiment| study.belongs_to(experiment));
            let present: usize = its_own().map(|experiment| experiment.boards.len()).sum();
            boards = boards.max(study.boards.saturating_sub(present));
            samples =
                samples.max(its_own().map(|experiment| study.missing_samples(experiment)).sum());
        }
        let mut gaps = self.gaps_in_shards();
        if boards > 0 {
            gaps.push(format!("it lacks {}", counted(boards, "board")));
        }
        if samples > 0 {
            gaps.push(format!("the boards that were begun lack {}", counted(samples, "sample")));
        }
        if gaps.is_empty() && self.was_interrupted {
            gaps.push("it was stopped before its end".into());
        }
        gaps
    }

    /// Returns an error if there are several sharded studies and one of them lacks a shard. Several complete
    /// studies may share a report, but the shards of one study cannot fill the gaps of another.
    pub fn require_matching_shards(&self) -> Result<()> {
        let lacks_a_shard =
            self.sharded.iter().any(|((_, count), shards)| shards.seen.len() < *count);
        if self.sharded.len() < 2 || !lacks_a_shard {
            return Ok(());
        }
        let studies = self.sharded.iter().take(2).map(|((command, count), shards)| {
            format!("{} of `{command}`", named(shards.seen.keys().copied(), *count))
        });
        Err(Error::Input(format!(
            "these are shards of different studies, so they cannot be joined: {}",
            joined(studies, "; ")
        )))
    }

    /// A phrase for the shards that are missing, and one for each shard that is unfinished.
    pub fn gaps_in_shards(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for (&(_, count), shards) in &self.sharded {
            let missing = count - shards.seen.len();
            if missing > 0 && !self.is_one_run {
                let indices = (1..=count).filter(|index| !shards.seen.contains_key(index));
                let verb = if missing == 1 { "is" } else { "are" };
                gaps.push(format!("{} {verb} missing", named(indices, count)));
            }
            for (&index, seen) in &shards.seen {
                let shard = Shard { index, count };
                let lacking = shard.share_of(shards.boards).saturating_sub(seen.len());
                if lacking > 0 {
                    let boards = counted(lacking, "board");
                    gaps.push(format!("shard {shard} is unfinished: it lacks {boards}"));
                }
            }
        }
        gaps
    }
}

/// Names the shards with these `indices`, as in "shard 2/4" or "shards 2/4, 3/4".
fn named(indices: impl Iterator<Item = usize>, count: usize) -> String {
    let mut names: Vec<_> =
        indices.take(MOST_NAMED + 1).map(|index| format!("{index}/{count}")).collect();
    if let Some(last) = names.get_mut(MOST_NAMED) {
        *last = "and more".into();
    }
    format!("shard{} {}", if names.len() == 1 { "" } else { "s" }, names.join(", "))
}
