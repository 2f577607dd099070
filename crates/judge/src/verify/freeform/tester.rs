//! Running and judging a program at one size.

use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::{Problem, Square};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_solvable;
use queenlab_core::sys::wording::ranges;
use queenlab_reader::words::REFUSAL;
use queenlab_reader::{Amount, CountClaim};

use super::success_rate::{Decision, Tally};
use crate::check::output::{self, JudgeInputs, Judged};
use crate::check::{Failure, LARGEST_USUAL, Ruling, SMALLEST_USUAL};
use crate::process::Ending;
use crate::programs::{Call, InputMode, ProgramProfile, RunOutput, Runner, repeat};
use crate::verify::Settings;
use crate::verify::examination::TOO_CLOSE;
use crate::verify::test_loop::Trial;

/// A local search that gives up is run at least `LEAST_TRIES` times. Hill climbing succeeds about one time in
/// seven, so a quick search gets up to `MOST_TRIES` runs, until the time `RETRY_TIME` is used up. The higher
/// `_IF_REQUIRED` limits apply to a size that the program must solve.
const LEAST_TRIES: usize = 5;
const MOST_TRIES: usize = 50;
const MOST_TRIES_IF_REQUIRED: usize = 200;
const RETRY_TIME: Duration = Duration::from_secs(2);
const RETRY_TIME_IF_REQUIRED: Duration = Duration::from_secs(6);
/// A data race may not show in every run, so a program with threads is run up to this many times on each
/// large board, as long as the runs are short.
const RUNS_WITH_THREADS: usize = 5;
const REFUSES_ITS_OWN_SIZE: &str = "it takes no n, and yet seems to refuse one";

pub(super) struct Tester<'a> {
    pub runner: &'a Runner,
    pub profile: &'a ProgramProfile,
    pub settings: &'a Settings<'a>,
    pub context: Context,
}

impl Tester<'_> {
    pub fn inputs(&self) -> JudgeInputs<'_> {
        let answers = Some(self.settings.answers);
        JudgeInputs { reading: &self.profile.reading, answers, context: &self.context }
    }

    pub fn board(&self, size: usize) -> Problem {
        self.runner.program.open_board(size)
    }

    /// The queens of each placement in `run`, by color.
    pub fn placements(&self, run: &RunOutput, size: usize) -> Vec<Vec<Vec<Square>>> {
        let mut all = Vec::new();
        self.profile.reading.read(run.sized(size), &mut |found| all.push(found.placement.queens));
        all
    }

    pub fn counts(&self, run: &RunOutput, size: usize) -> Vec<CountClaim> {
        self.profile.reading.read(run.sized(size), &mut |_| {}).counts
    }

    /// The first run for `size`. If there is none yet, the new one gets only a short time limit.
    pub fn quick_run(&self, size: usize) -> Result<Arc<RunOutput>> {
        let call = self.profile.call(self.runner, size);
        let first = self.runner.earlier(&call).into_iter().next();
        first.map_or_else(|| self.runner.guess_one(call), Ok)
    }

    /// Judges the runs of `call` as answers for `size`: all earlier runs, and new ones where needed. One
    /// failure decides the result, and one right answer makes up for any number of tries in which a local
    /// search gave up.
    pub fn test(&self, call: &Call, size: usize) -> Result<Trial> {
        let start = self.runner.elapsed();
        let elapsed = || self.runner.elapsed() - start;
        let is_optional = self.has_optional_sizes() || self.is_of_a_copy(call);
        let most_tries = if is_optional { MOST_TRIES } else { MOST_TRIES_IF_REQUIRED };
        let retry_time = if is_optional { RETRY_TIME } else { RETRY_TIME_IF_REQUIRED };
        let mut earlier = self.runner.earlier(call).into_iter();
        let mut run = earlier.next().map_or_else(|| self.runner.again(call), Ok)?;
        let mut trial = self.judge(&run, size)?;
        for tries in 1.. {
            trial.tries = tries;
            let wants_more = match trial.ruling {
                Ruling::Failed(_) | Ruling::Refused => break,
                Ruling::GaveUp if trial.ending.was_stopped() || self.uses_success_rates() => false,
                Ruling::GaveUp => {
                    tries < LEAST_TRIES || (tries < most_tries && elapsed() < retry_time)
                }
                Ruling::Right => {
                    self.runner.program.facts().uses_threads
                        && size > LARGEST_USUAL
                        && tries < RUNS_WITH_THREADS
                        && elapsed() < RETRY_TIME / 4
                }
            };
            let next_run = match earlier.next() {
                Some(run) => run,
                None if wants_more => self.runner.again(call)?,
                None => break,
            };
            if next_run.is_like(&run) {
                continue;
            }
            let next = self.judge(&next_run, size)?;
            if matches!(next.ruling, Ruling::Failed(_)) || matches!(trial.ruling, Ruling::GaveUp) {
                (run, trial) = (next_run, next);
            }
        }
        Ok(trial)
    }

    /// Whether giving up costs points, which must then not be a matter of luck.
    fn uses_success_rates(&self) -> bool {
        self.settings.is_scored && self.settings.sizes().is_some()
    }

    /// Whether the `trial` of `size` counts towards a score, and may have been good or bad luck.
    pub fn needs_a_success_rate(&self, trial: &Trial, size: usize) -> Result<bool> {
        let reading = &self.profile.reading;
        let is_one_search = reading.amount <= Amount::Some && !reading.has_count();
        let needs_a_search = size > 1 && known_solvable(&self.board(size)) != Some(false);
        if !self.uses_success_rates() || !is_one_search || !needs_a_search {
            return Ok(false);
        }
        let may_be_random = reading.is_local_search || self.runner.program.facts().uses_randomness;
        Ok(match trial.ruling {
            Ruling::GaveUp => true,
            Ruling::Right => may_be_random,
            Ruling::Failed(_) | Ruling::Refused => {
                may_be_random && trial.ending == Ending::TimedOut
            }
        })
    }

    /// Runs a random search until its rate of success decides. One wrong answer is a failure all the same.
    pub fn test_success_rate(&self, call: &Call, size: usize) -> Result<Trial> {
        let timeout = self.settings.limits.timeout;
        let mut earlier = self.runner.earlier(call).into_iter();
        let mut tally = Tally::default();
        let (mut solved, mut gave_up, mut stopped) = (None, None, None);
        let mut time_in_runs = Duration::ZERO;
        let decision = loop {
            if let Some(decision) = tally.decision(timeout) {
                break decision;
            }
            let before = self.runner.elapsed();
            let run = earlier.next().map_or_else(|| self.runner.again(call), Ok)?;
            tally.time += run.finished.time.max(self.runner.elapsed() - before);
            time_in_runs += run.finished.time;
            let trial = self.judge(&run, size)?;
            let (count, example) = match trial.ruling {
                Ruling::Right => (&mut tally.solved, &mut solved),
                _ if trial.ending == Ending::TimedOut => (&mut tally.stopped, &mut stopped),
                Ruling::GaveUp => (&mut tally.gave_up, &mut gave_up),
                Ruling::Failed(_) | Ruling::Refused => return Ok(trial),
            };
            *count += 1;
            example.get_or_insert(trial);
        };
        let example = match decision {
            Decision::Passes | Decision::TooClose => solved,
            Decision::SeldomSolves => gave_up.or(stopped),
            Decision::SeldomEnds => stopped,
        };
        let example = example.expect("each decision rests on at least one such run");
        let excuse = (decision == Decision::TooClose).then_some(TOO_CLOSE);
        // The time of one run would be luck, so the leaderboard gets the time for each solution.
        let time = time_in_runs / tally.solved.max(1) as u32;
        Ok(Trial { tries: tally.runs(), solved: tally.solved, time, excuse, ..example })
    }

    fn judge(&self, run: &Arc<RunOutput>, size: usize) -> Result<Trial> {
        let problem = self.board(size);
        let Judged { ruling, remarks, placements, .. } = if self.loops_over_sizes(run, size) {
            match self.profile.fixed_outputs(run).iter().find(|section| section.size == size) {
                // The section for this size is complete even if the run was stopped at a later size.
                Some(section) if run.ended_normally() || run.was_stopped() => {
                    output::judge(&problem, section.text, self.inputs())?
                }
                _ => return Ok(Trial::from_run(self.rule_without_a_section(run, size), run)),
            }
        } else if run.finished.ending == Ending::TimedOut
            && self.profile.reading.has_right_answers
            && self.is_local_search()?
        {
            // How long a random search takes is a matter of luck.
            return Ok(Trial::from_run(Ruling::GaveUp, run));
        } else {
            output::judge_run(&problem, run, self.inputs())?
        };
        Ok(Trial { remarks, listed: placements.solutions(), ..Trial::from_run(ruling, run) })
    }

    /// Whether the program takes no n, and its output is about more than this `size` or about another.
    fn loops_over_sizes(&self, run: &RunOutput, size: usize) -> bool {
        let takes_no_size =
            self.profile.mode == InputMode::Nothing && !self.is_of_a_copy(&run.call);
        takes_no_size && (self.profile.fixed_sizes != [size] || run.sections().len() > 1)
    }

    /// The ruling on a program that takes no n, if its output has no complete section for `size`.
    fn rule_without_a_section(&self, run: &RunOutput, size: usize) -> Ruling {
        let sizes = &self.profile.fixed_sizes;
        if !run.ended_normally() {
            Failure::from_ending(run).into()
        } else if self.profile.reading.is_local_search && sizes.contains(&size) {
            Ruling::GaveUp
        } else {
            Failure::wrong(format!("it takes no n, and solves only n = {}", ranges(sizes))).into()
        }
    }

    /// Whether `call` runs a copy of the program whose size constant was changed. Each copy has its own
    /// folder.
    fn is_of_a_copy(&self, call: &Call) -> bool {
        call.scratch.as_ref() != self.runner.program.built.as_ref().map(|built| &built.scratch)
    }

    /// Whether we chose the sizes, and not the user or the program itself. In that case a size may be left
    /// out.
    fn has_optional_sizes(&self) -> bool {
        self.settings.sizes().is_none() && self.profile.mode != InputMode::Nothing
    }

    /// Whether the program is a local search. One that keeps the contract has not been run twice to see that,
    /// so it is done when it matters.
    pub fn is_local_search(&self) -> Result<bool> {
        let reading = &self.profile.reading;
        if reading.is_local_search || !reading.is_contract || reading.amount != Amount::One {
            return Ok(reading.is_local_search);
        }
        let runs = repeat(self.runner, &self.profile.call(self.runner, LARGEST_USUAL))?;
        Ok(runs.iter().any(|run| run.text.content() != runs[0].text.content()))
    }

    /// Completes the `trial` of `size` for the test loop: whether it shows a refusal, and whether it is excused.
    pub fn with_excuses(&self, trial: Trial, size: usize) -> Result<Trial> {
        let Some(run) = &trial.run else { return Ok(trial) };
        let has_hit_a_limit = trial.has_hit_a_limit();
        let may_refuse = size < SMALLEST_USUAL || self.has_optional_sizes();
        let asks_again = may_refuse && trial.listed == 0 && self.asks_again(run, size)?;
        let ruling = match trial.ruling {
            _ if asks_again => Ruling::Refused,
            Ruling::Refused if !may_refuse && self.profile.mode == InputMode::Nothing => {
                Failure::unreadable(REFUSES_ITS_OWN_SIZE).in_run(run, size).into()
            }
            Ruling::Failed(failure) => failure.in_run(run, size).into(),
            ruling => ruling,
        };
        let says_why =
            || REFUSAL.is_match(run.text.content()) || REFUSAL.is_match(run.error_message());
        let excuse = match ruling {
            _ if known_solvable(&self.board(size)) != Some(false) => None,
            Ruling::Refused if run.has_failed_quietly() && !says_why() => {
                Some("for n = {n} it exits with an error code and no answer")
            }
            Ruling::Failed(_) | Ruling::GaveUp if has_hit_a_limit && self.is_local_search()? => {
                Some("it does not end for n = {n}, where there is no solution")
            }
            _ => None,
        };
        Ok(Trial { ruling, excuse: excuse.or(trial.excuse), ..trial })
    }

    /// Whether the program refuses this size by asking for another one, until its input runs out or forever.
    /// A second run confirms that, by typing an ordinary size next and checking that the program answers it.
    fn asks_again(&self, run: &RunOutput, size: usize) -> Result<bool> {
        let is_stuck = run.ran_out_of_input() || run.finished.ending == Ending::Flooded;
        let is_at_the_edge = !(SMALLEST_USUAL..=LARGEST_USUAL).contains(&size);
        let reads_one_size = self.profile.mode == InputMode::Stdin && !self.profile.takes_several;
        if !is_stuck || !is_at_the_edge || !reads_one_size {
            return Ok(false);
        }
        let usual = self.runner.probes.first;
        let second_try = self.runner.program.call(InputMode::Stdin, &[size, usual]);
        let second_try = self.runner.guess_one(second_try)?;
        Ok(second_try.ended_normally() && second_try.answers(usual) && !run.answers(usual))
    }
}
