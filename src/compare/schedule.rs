//! The order of the samples in a comparison, and which ones are left out.
//!
//! What is left out depends on earlier samples: after a count has timed out, its other rounds and the larger
//! boards are not worth waiting for. Samples that run in parallel cannot know that when they start. So a
//! sample that also ends without an answer waits for the same solver's earlier samples, and the schedule then
//! decides again whether to record it.

use std::collections::BTreeSet;
use std::iter::Peekable;

use fastrand::Rng;
use queenlab_core::contract::{Task, nanoseconds};
use queenlab_core::error::Result;
use queenlab_core::instances::Instance;

use super::log::Question;
use super::rows::SolverIdentity;
use super::sample::{Outcome, Sample};
use super::{Comparison, Log};
use crate::measurements::{Row, Status};

/// One sample to take. `board` and `solver` are indices into the lists of the comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Turn {
    pub board: usize,
    pub round: u32,
    pub solver: usize,
}

/// What has to be done for a turn, given the rows recorded so far.
enum Action {
    Nothing,
    /// No sample is taken, but a row is recorded with this reason for the skip.
    Skip(String),
    Sample,
}

/// Hands out the turns of a comparison, records their samples, and judges each board when its turns are over.
pub(super) struct Schedule<'a> {
    comparison: &'a Comparison<'a>,
    identities: Vec<SolverIdentity<'a>>,
    questions: Vec<Question>,
    log: &'a mut Log,
    turns: Peekable<Box<dyn Iterator<Item = Turn> + Send + 'a>>,
    running: Vec<Turn>,
    /// The boards that have had a turn, and whose answers have not been cross-checked yet.
    unjudged: BTreeSet<usize>,
    /// For each solver, the size of the smallest open board on which its count timed out.
    too_slow_from: Vec<Option<usize>>,
}

impl<'a> Schedule<'a> {
    pub fn new(comparison: &'a Comparison<'a>, log: &'a mut Log) -> Self {
        let turns: Box<dyn Iterator<Item = Turn> + Send> = Box::new(all_turns(comparison));
        Self {
            comparison,
            identities: comparison.identities(),
            questions: comparison
                .instances
                .iter()
                .map(|board| (comparison.task, board.problem.digest()))
                .collect(),
            log,
            turns: turns.peekable(),
            running: Vec::new(),
            unjudged: BTreeSet::new(),
            too_slow_from: vec![None; comparison.solvers.len()],
        }
    }

    /// Starts the next turn that needs a sample. `on_turn` is called for that turn, and also for each turn
    /// before it that is passed over.
    pub fn start_next(&mut self, mut on_turn: impl FnMut(Turn)) -> Result<Option<Turn>> {
        loop {
            self.judge_finished_boards()?;
            let Some(turn) = self.turns.next() else { return Ok(None) };
            on_turn(turn);
            self.unjudged.insert(turn.board);
            match self.action_for(turn) {
                Action::Nothing => self.update_too_slow_from(turn),
                Action::Skip(reason) => self.record(turn, Outcome::Skipped(reason).into())?,
                Action::Sample => {
                    self.running.push(turn);
                    return Ok(Some(turn));
                }
            }
        }
    }

    /// Whether `sample` must wait before it is recorded, because an earlier turn of the same solver is still
    /// running and its result may make `sample` unnecessary.
    pub fn must_wait(&self, turn: Turn, sample: &Sample) -> bool {
        let is_open = |turn: Turn| self.instance(turn).problem.is_open();
        let may_make_it_needless = |&earlier: &Turn| {
            let are_both_open = is_open(earlier) && is_open(turn);
            earlier.solver == turn.solver && (earlier.board == turn.board || are_both_open)
        };
        sample.outcome.status().ends_the_rounds(self.comparison.task)
            && self.started_before(turn).any(may_make_it_needless)
    }

    /// Ends a turn that [`start_next`](Self::start_next) has started. `sample` is `None` if taking it failed
    /// or was cancelled.
    pub fn finish(&mut self, turn: Turn, sample: Option<Sample>) -> Result<()> {
        let recorded = match sample {
            None => Ok(()),
            Some(sample) if !sample.outcome.status().ends_the_rounds(self.comparison.task) => {
                self.record(turn, sample)
            }
            Some(sample) => match self.action_for(turn) {
                Action::Nothing => Ok(()),
                Action::Skip(reason) => self.record(turn, Outcome::Skipped(reason).into()),
                Action::Sample => self.record(turn, sample),
            },
        };
        self.running.retain(|&other| other != turn);
        recorded
    }

    /// Starts no more turns.
    pub fn stop(&mut self) {
        let none: Box<dyn Iterator<Item = Turn> + Send> = Box::new(std::iter::empty());
        self.turns = none.peekable();
    }

    /// Judges the finished boards and writes the final verdicts to the log. It is also called after Ctrl-C.
    pub fn close(mut self) -> Result<()> {
        self.judge_finished_boards()?;
        self.log.rewrite_if_stale()
    }

    fn instance(&self, turn: Turn) -> &'a Instance {
        &self.comparison.instances[turn.board]
    }

    fn started_before(&self, turn: Turn) -> impl Iterator<Item = &Turn> {
        self.running.iter().take_while(move |&&other| other != turn)
    }

    /// Whether `row`, which is about the turn's problem, is also of the turn's solver and board name.
    fn is_row_of(&self, turn: Turn, row: &Row) -> bool {
        row.problem == self.instance(turn).name && self.identities[turn.solver].matches(row)
    }

    /// The rows of the turn's solver on the turn's board that are not outdated.
    fn current_rows(&self, turn: Turn) -> impl Iterator<Item = &Row> {
        let rows = self.log.rows_about(&self.questions[turn.board]);
        rows.filter(move |row| self.is_row_of(turn, row) && !self.is_outdated(turn, row))
    }

    fn action_for(&self, turn: Turn) -> Action {
        if self
            .current_rows(turn)
            .any(|row| row.round == turn.round || row.status.ends_the_rounds(self.comparison.task))
        {
            return Action::Nothing;
        }
        let is_an_earlier_round =
            |other: &Turn| (other.board, other.solver) == (turn.board, turn.solver);
        match self.reason_to_skip(turn) {
            // An earlier round on this board is still running, and will record the row for the skip.
            Some(_) if self.started_before(turn).any(is_an_earlier_round) => Action::Nothing,
            Some(reason) => Action::Skip(reason),
            None => Action::Sample,
        }
    }

    /// Whether `row` is a time-out under a shorter time limit than the current one, or a skip whose reason no
    /// longer holds.
    fn is_outdated(&self, turn: Turn, row: &Row) -> bool {
        match row.status {
            Status::Timeout => row.timeout_ns < Some(nanoseconds(self.comparison.timeout)),
            // The CSV keeps the size that caused a skip only in the row's message.
            Status::Skipped => self.reason_to_skip(turn).as_ref() != Some(&row.message),
            _ => false,
        }
    }

    fn reason_to_skip(&self, turn: Turn) -> Option<String> {
        let problem = &self.instance(turn).problem;
        let size = self.too_slow_from[turn.solver]?;
        (problem.is_open() && problem.size() > size).then(|| format!("timed out at n = {size}"))
    }

    fn record(&mut self, turn: Turn, sample: Sample) -> Result<()> {
        let (identity, question) = (&self.identities[turn.solver], &self.questions[turn.board]);
        let row =
            self.comparison.row(identity, self.instance(turn), &question.1, turn.round, sample);
        let outdated = self.log.indices_about(question).find(|&index| {
            let old = &self.log.rows()[index];
            old.round == turn.round && self.is_row_of(turn, old)
        });
        self.log.add(row, outdated)?;
        self.update_too_slow_from(turn);
        Ok(())
    }

    fn update_too_slow_from(&mut self, turn: Turn) {
        let problem = &self.instance(turn).problem;
        let counts_an_open_board = self.comparison.task == Task::Count && problem.is_open();
        if counts_an_open_board && self.current_rows(turn).any(|row| row.status == Status::Timeout)
        {
            let smallest = self.too_slow_from[turn.solver].get_or_insert(problem.size());
            *smallest = problem.size().min(*smallest);
        }
    }

    /// Judges the answers on each board that has had all its turns.
    fn judge_finished_boards(&mut self) -> Result<()> {
        let unfinished = self.running.iter().chain(self.turns.peek());
        let unfinished: Vec<_> = unfinished.map(|turn| turn.board).collect();
        let finished: Vec<_> =
            self.unjudged.extract_if(.., |board| !unfinished.contains(board)).collect();
        finished.into_iter().try_for_each(|board| self.judge(board))
    }

    fn judge(&mut self, board: usize) -> Result<()> {
        let Comparison { outside_evidence, instances, timeout, .. } = self.comparison;
        let question = &self.questions[board];
        let mut rows: Vec<_> = self.log.rows_about(question).cloned().collect();
        outside_evidence.judge(board, &instances[board].problem, *timeout, &mut rows)?;
        self.log.revise(question, rows);
        self.log.finish_question(question)
    }
}

/// All turns, board by board. Each round shuffles the solvers again, so that a change in the machine's speed
/// affects all of them alike. A shard takes its turns in the order that they have in the whole study.
fn all_turns(comparison: &Comparison<'_>) -> impl Iterator<Item = Turn> + use<> {
    let Comparison { rounds, shard, .. } = *comparison;
    let solvers = comparison.solvers.len();
    let mut random = Rng::with_seed(comparison.seed);
    let mut order = Vec::new();
    let all_rounds = (0..comparison.instances.len())
        .flat_map(move |board| (1..=rounds).map(move |round| (board, round)));
    let turns = all_rounds.flat_map(move |(board, round)| {
        if round == 1 {
            order = (0..solvers).collect::<Vec<_>>();
        }
        random.shuffle(&mut order);
        order.clone().into_iter().map(move |solver| Turn { board, round, solver })
    });
    turns.filter(move |turn| shard.is_none_or(|shard| shard.has(turn.board)))
}
