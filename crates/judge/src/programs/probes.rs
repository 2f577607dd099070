//! Probes: the trial runs on small boards from which a program's profile is learned.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::{Problem, Rules};
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;
use queenlab_reader::{sections, words};

use super::{Call, InputMode, RunOutput, Runner};

/// A call that gives no answer is run up to this many times, in case the program is a local search, but only
/// until `RETRY_TIME` has passed. If there is a sign that it is one, the two limits for a search apply instead.
const TRIES: usize = 4;
const SEARCH_TRIES: usize = 30;
const RETRY_TIME: Duration = Duration::from_millis(400);
const SEARCH_RETRY_TIME: Duration = Duration::from_millis(1500);
/// The number of bytes at the end of an output that are searched for a message of failure.
const END_BYTES: usize = 4096;

/// Probes start at this size, since smaller counts can be matched by chance.
const SMALLEST_PROBE: usize = 5;
/// A plain search in a slow language takes about a second at this size. Only the first two probes may be larger.
const LARGEST_QUICK: usize = 11;
/// The output for this size shows how the program says that there is no solution.
const UNSOLVABLE: usize = 3;
/// The smallest size from which a notation can be learned. It is tried if the usual probes show no answer.
const LAST_RESORT: usize = 4;
/// One size is run this many times, to see what changes from run to run. If anything does, or the program
/// uses random numbers, it is run `RUNS_IF_THEY_DIFFER` times. A source that shows no sign of that needs fewer.
const RUNS: usize = 3;
const RUNS_OF_A_SOURCE: usize = 2;
const RUNS_IF_THEY_DIFFER: usize = 8;
const TIME_FOR_RERUNS: Duration = Duration::from_millis(1200);

/// The sizes whose outputs a program's `Reading` is learned from: the smallest that have solutions. For plain
/// queens these are 5 to 8. Their counts differ, so they show whether a program follows its input.
#[derive(Clone, Copy)]
pub(crate) struct ProbeSizes {
    pub first: usize,
    pub second: usize,
    /// With some rules, these two repeat the second.
    pub third: usize,
    pub largest: usize,
}

impl ProbeSizes {
    pub fn new(rules: Rules) -> Self {
        let count = |size| known_count(&Problem::open_with(size, rules));
        let known = (SMALLEST_PROBE..).take_while(|&size| count(size).is_some());
        let mut solvable = known.filter(|&size| count(size) != Some(0));
        let first = solvable.next().unwrap_or(SMALLEST_PROBE);
        let second = solvable.next().unwrap_or(first + 1);
        let mut quick = solvable.take_while(|&size| size <= LARGEST_QUICK);
        let third = quick.next().unwrap_or(second);
        Self { first, second, third, largest: quick.next().unwrap_or(third) }
    }

    pub fn all(self) -> Vec<usize> {
        let mut all = vec![self.first, self.second, self.third, self.largest];
        all.dedup();
        all
    }
}

/// Runs `call` and returns a run to learn from. A local search that has failed shows little, so the call is
/// repeated if it gives no answer.
pub(super) fn probe(runner: &Runner, call: &Call) -> Result<Arc<RunOutput>> {
    let run = best_of_tries(runner, call)?;
    if is_a_success(&run) {
        runner.note_an_answer();
    }
    Ok(run)
}

fn best_of_tries(runner: &Runner, call: &Call) -> Result<Arc<RunOutput>> {
    let start = runner.elapsed();
    let uses_randomness = runner.program.facts().uses_randomness;
    let first = runner.first(call)?;
    let mut runs = runner.earlier(call);
    if first.was_stopped() && uses_randomness && runs.len() == 1 {
        runs.extend(runner.guess(&vec![call.clone(); TRIES])?);
    }
    if let Some(run) = runs.iter().find(|run| is_a_success(run)) {
        return Ok(Arc::clone(run));
    }
    let mut is_a_search = uses_randomness || ends_in_failure(&first);
    let may_do_better = first.ended_normally() && (!first.ran_out_of_input() || is_a_search);
    // If more than one run is remembered, the call has had its retries already.
    let should_retry = may_do_better && runs.len() == 1 && !first.is_long();
    let mut tries = 1;
    while should_retry && !runner.is_out_of_time() {
        let (max_tries, max_time) =
            if is_a_search { (SEARCH_TRIES, SEARCH_RETRY_TIME) } else { (TRIES, RETRY_TIME) };
        if tries >= max_tries || runner.elapsed() - start > max_time {
            break;
        }
        let run = runner.again(call)?;
        if is_a_success(&run) {
            return Ok(run);
        }
        is_a_search |=
            tries == 1 && run.text.content() != first.text.content() && run.placed_size().is_some();
        tries += 1;
    }
    Ok(runs.into_iter().find(|run| run.ended_normally()).unwrap_or(first))
}

/// Whether `run` has an answer for the size that it was given, or a solution of another size.
fn is_a_success(run: &RunOutput) -> bool {
    let has_a_solution = |size| sections::shows_a_solution(run.sized(size));
    let answers = || run.answers(run.call.size) && !ends_in_failure(run);
    run.ended_normally() && (run.placed_size().is_some_and(has_a_solution) || answers())
}

fn ends_in_failure(run: &RunOutput) -> bool {
    let text = run.text.content();
    let end = &text[text.floor_char_boundary(text.len().saturating_sub(END_BYTES))..];
    end.lines().any(|line| words::DENIAL.is_match(line) || words::SURRENDER.is_match(line))
}

/// The runs of `call` that are remembered and can be learned from.
pub(super) fn probes_of(runner: &Runner, call: &Call) -> Vec<Arc<RunOutput>> {
    runner.earlier(call).into_iter().filter(|run| run.ended_normally()).collect()
}

/// Repeats `call` often enough to show what changes from run to run, and returns all its runs.
pub(crate) fn repeat(runner: &Runner, call: &Call) -> Result<Vec<Arc<RunOutput>>> {
    let start = runner.elapsed();
    let usual = if runner.program.built.is_some() { RUNS_OF_A_SOURCE } else { RUNS };
    let mut runs = runner.earlier(call);
    if runs.is_empty() {
        runs.push(runner.again(call)?);
    }
    loop {
        let differ = runs.iter().any(|run| run.text.content() != runs[0].text.content());
        let may_vary = differ || runner.program.facts().uses_randomness;
        let are_enough = runs.len() >= if may_vary { RUNS_IF_THEY_DIFFER } else { usual };
        let is_late = runner.is_out_of_time() || runner.elapsed() - start > TIME_FOR_RERUNS;
        let is_slow = runs.iter().any(|run| run.finished.time > run.timeout / 2);
        if are_enough || is_late || is_slow || runs[0].is_long() || !runs[0].ended_normally() {
            return Ok(runs);
        }
        runs.push(runner.again(call)?);
    }
}

/// Runs a program that takes a size on small boards, and returns the runs to learn its `Reading` from.
/// `asked` has the sizes that the user asked for, and may be empty.
pub(super) fn probe_sizes(
    runner: &Runner,
    mode: InputMode,
    asked: &[usize],
) -> Result<Vec<Arc<RunOutput>>> {
    let call = |size| runner.program.call(mode, &[size]);
    let (probes, mut sizes) = (runner.probes, Vec::new());
    let mut shows_anything = false;
    // If the usual probes show nothing, the program may solve only the smallest board, or only the sizes that
    // the user asks for.
    let asked = asked.iter().copied().filter(|size| *size > probes.largest).take(3);
    for size in probes.all().into_iter().chain([LAST_RESORT]).chain(asked) {
        let is_new = runner.earlier(&call(size)).is_empty();
        let is_needless = shows_anything && !probes.all().contains(&size);
        if is_needless || (is_new && runner.is_out_of_time()) {
            break;
        }
        let run = probe(runner, &call(size))?;
        if run.was_stopped() {
            break;
        }
        if run.ended_normally() {
            sizes.push(size);
        }
        shows_anything |= run.answers(size) || run.placed_size() == Some(size);
    }
    if !sizes.is_empty() && !runner.is_out_of_time() {
        // A random search may be too slow for two runs on the largest board, so smaller ones are tried too.
        for &size in sizes.iter().collect::<BTreeSet<_>>().into_iter().rev() {
            if repeat(runner, &call(size))?.iter().filter(|run| run.ended_normally()).count() > 1 {
                break;
            }
        }
        runner.guess(&[call(UNSOLVABLE)])?;
        sizes.push(UNSOLVABLE);
    }
    Ok(sizes.into_iter().flat_map(|size| probes_of(runner, &call(size))).collect())
}
