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

use super::rows::Entrant;
use super::sample::{Outcome, Sample};
use super::{Comparison, Log};
use crate::instances::Instance;
use crate::measurements::{Evidence, Row, Status};

/// One sample to take. `board` and `solver` are indices into the lists of the comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Turn {
    pub board: usize,
    pub round: u32,
    pub solver: usize,
}

/// What has to be done for a turn, given the rows recorded so far.
enum Need {
    Nothing,
    /// No sample is taken, but a row is recorded with this reason for the skip.
    Skip(String),
    Sample,
}

/// Hands out the turns of a comparison, records their samples, and judges each board when its turns are over.
pub(super) struct Schedule<'a> {
    comparison: &'a Comparison<'a>,
    entrants: Vec<Entrant<'a>>,
    problem_ids: Vec<String>,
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
        let turns: Box<dyn Iterator<Item = Turn> + Send> = Box::new(turns_of(comparison));
        Self {
            comparison,
            entrants: comparison.entrants(),
            problem_ids: comparison.instances.iter().map(|board| board.problem.digest()).collect(),
            log,
            turns: turns.peekable(),
            running: Vec::new(),
            unjudged: BTreeSet::new(),
            too_slow_from: vec![None; comparison.solvers.len()],
        }
    }

    /// Starts the next turn that needs a sample. `passing` is called for that turn, and also for each turn
    /// before it that is passed over.
    pub fn start_next(&mut self, mut passing: impl FnMut(Turn)) -> Result<Option<Turn>> {
        loop {
            self.judge_finished_boards()?;
            let Some(turn) = self.turns.next() else { return Ok(None) };
            passing(turn);
            self.unjudged.insert(turn.board);
            match self.need(turn) {
                Need::Nothing => self.note_time_out(turn),
                Need::Skip(reason) => self.record(turn, Outcome::Skipped(reason).into())?,
                Need::Sample => {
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
        let decides = |&earlier: &Turn| {
            (earlier.board == turn.board || is_open(earlier) && is_open(turn))
                && earlier.solver == turn.solver
        };
        self.ends_the_rounds(sample.outcome.status()) && self.started_before(turn).any(decides)
    }

    /// Ends a turn that [`start_next`](Self::start_next) has started. `sample` is `None` if taking it failed
    /// or was cancelled.
    pub fn finish(&mut self, turn: Turn, sample: Option<Sample>) -> Result<()> {
        let recorded = match sample {
            None => Ok(()),
            Some(sample) if !self.ends_the_rounds(sample.outcome.status()) => {
                self.record(turn, sample)
            }
            Some(sample) => match self.need(turn) {
                Need::Nothing => Ok(()),
                Need::Skip(reason) => self.record(turn, Outcome::Skipped(reason).into()),
                Need::Sample => self.record(turn, sample),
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
        self.log.settle()
    }

    fn instance(&self, turn: Turn) -> &'a Instance {
        &self.comparison.instances[turn.board]
    }

    fn started_before(&self, turn: Turn) -> impl Iterator<Item = &Turn> {
        self.running.iter().take_while(move |&&other| other != turn)
    }

    /// The rows of the turn's solver on the turn's board, each with its index in the log.
    fn rows_of(&self, turn: Turn) -> impl Iterator<Item = (usize, &Row)> {
        self.log.rows_about(&self.problem_ids[turn.board]).filter(move |(_, row)| {
            row.problem == self.instance(turn).name && self.entrants[turn.solver].took(row)
        })
    }

    fn need(&self, turn: Turn) -> Need {
        let settles = |row: &Row| row.round == turn.round || self.ends_the_rounds(row.status);
        if self.rows_of(turn).any(|(_, row)| settles(row) && !self.is_outdated(turn, row)) {
            return Need::Nothing;
        }
        let is_an_earlier_round =
            |other: &Turn| (other.board, other.solver) == (turn.board, turn.solver);
        match self.reason_to_skip(turn) {
            // An earlier round on this board is still running, and will record the row for the skip.
            Some(_) if self.started_before(turn).any(is_an_earlier_round) => Need::Nothing,
            Some(reason) => Need::Skip(reason),
            None => Need::Sample,
        }
    }

    /// Whether `row` is a time-out under a shorter time limit than the current one, or a skip whose reason no
    /// longer holds.
    fn is_outdated(&self, turn: Turn, row: &Row) -> bool {
        match row.status {
            Status::Timeout => row.timeout_ns < Some(nanoseconds(self.comparison.timeout)),
            Status::Skipped => self.reason_to_skip(turn).as_ref() != Some(&row.message),
            _ => false,
        }
    }

    fn reason_to_skip(&self, turn: Turn) -> Option<String> {
        let problem = &self.instance(turn).problem;
        let size = self.too_slow_from[turn.solver]?;
        (problem.is_open() && problem.size() > size).then(|| format!("timed out at n = {size}"))
    }

    /// Whether further rounds would only end in `status` again, and so are left out. With `first`, a time-out
    /// or giving up is not final, since another seed may be luckier.
    fn ends_the_rounds(&self, status: Status) -> bool {
        match status {
            Status::Ok | Status::Crash | Status::BadOutput => false,
            Status::Timeout | Status::GaveUp | Status::OutOfMemory => {
                self.comparison.task == Task::Count
            }
            Status::Unsupported | Status::Skipped => true,
        }
    }

    fn record(&mut self, turn: Turn, sample: Sample) -> Result<()> {
        let row = self.comparison.row(
            &self.entrants[turn.solver],
            self.instance(turn),
            &self.problem_ids[turn.board],
            turn.round,
            sample,
        );
        let outdated =
            self.rows_of(turn).find(|(_, old)| old.round == turn.round).map(|(place, _)| place);
        self.log.add(row, outdated)?;
        self.note_time_out(turn);
        Ok(())
    }

    fn note_time_out(&mut self, turn: Turn) {
        let problem = &self.instance(turn).problem;
        let is_a_time_out =
            |row: &Row| row.status == Status::Timeout && !self.is_outdated(turn, row);
        if self.comparison.task == Task::Count
            && problem.is_open()
            && self.rows_of(turn).any(|(_, row)| is_a_time_out(row))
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

    /// Gives the rows of `board` their verdicts. They are checked first against the file of published
    /// answers, then against the answers of the other solvers, and last by a proof if one is needed.
    fn judge(&mut self, board: usize) -> Result<()> {
        let Comparison { referee, instances, timeout, .. } = self.comparison;
        let (log, problem_id) = (&mut *self.log, &self.problem_ids[board]);
        if let Some(known) = referee.expected(board, log.rows_about(problem_id).map(|(_, row)| row))
        {
            log.revise(problem_id, |row| known.judge(row));
        }
        let mut evidence = Evidence::default();
        log.rows_about(problem_id).for_each(|(_, row)| evidence.add_row(row));
        log.revise(problem_id, |row| {
            row.verdict =
                row.answer.map_or(row.verdict, |answer| evidence.judge(answer, row.verdict))
        });
        if let Some(known) = referee.proved(
            &instances[board],
            log.rows_about(problem_id).map(|(_, row)| row),
            *timeout,
        )? {
            log.revise(problem_id, |row| known.judge(row));
        }
        log.conclude(problem_id)
    }
}

/// All turns, board by board. Each round shuffles the solvers again, so that a change in the machine's speed
/// affects all of them alike. A shard takes its turns in the order that they have in the whole study.
fn turns_of(comparison: &Comparison<'_>) -> impl Iterator<Item = Turn> + use<> {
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
