//! Verifying a program that must keep to the input and output format of an online judge.

mod inputs;
mod lenient;
mod recognition;

use std::collections::HashMap;
use std::slice;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use queenlab_core::board::Problem;
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::counted;
use queenlab_reader::Reading;

use super::hints::{self, Observation};
use super::score::NO_SOLUTION;
use super::shrink::shrink;
use super::test_loop::{Demand, LARGEST_REQUIRED, TestCase, Trial};
use super::{Examination, Settings};
use crate::check::{Failure, FailureKind, LARGEST_USUAL, Ruling, SMALLEST_USUAL, reference};
use crate::formats::contests::{Case, Claim, Contest, Inputs, Marks};
use crate::formats::diagram;
use crate::process::{Bounds, Ending};
use crate::programs::{Program, RunOutput};
pub use inputs::{TestFile, test_files};
use inputs::{right_answers, single_cases};
use lenient::FEWEST_ROW_PROMPTS;
pub(super) use lenient::only_claim;
pub(super) use recognition::{Evidence, recognize};

/// A run is stopped for printing too much once it exceeds this many bytes plus twice the length of the right
/// output.
const OUTPUT_BYTES: usize = 4 << 20;
/// Shrinking a failing input may take `SHRINKING_TIMEOUTS` times the time limit of one run, or
/// `LEAST_SHRINKING_TIME` if that is longer.
const SHRINKING_TIMEOUTS: u32 = 3;
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(20);
/// The most boards with blocked squares or given queens that are run to check that a hint fits the program's
/// answers.
const PROBES: usize = 8;
const SKIPPED_SEVERAL: &str = "inputs with several cases were left out if they would take too long";

/// Tests `program` on inputs in the format of `contest`. Its wording and exit code may differ from what the
/// judge demands if the user has not named the judge or has allowed prompts.
pub(super) fn examine(
    program: &Program,
    contest: &'static Contest,
    evidence: Evidence,
    settings: &Settings<'_>,
) -> Result<Examination> {
    let (name, has_two_colors) = (contest.name, contest.inputs.colors == 2);
    if evidence == Evidence::Doubtful {
        let seen = if has_two_colors { "it seems to count two colors" } else { "it reads a board" };
        return Ok(Examination::failed(Failure::unreadable(format!(
            "{seen}, but its answers fit no judge's input; `--format {name}` tests it in the nearest format"
        ))));
    }
    let takes_sizes_alone = contest.inputs.marks == Marks::None
        && contest.write_input(&[contest.case(Problem::open(8), Task::Count)]) == "8\n";
    let has_several_cases = settings.input.as_ref().is_some_and(|cases| cases.len() != 1);
    if program.has_placeholder() && (!takes_sizes_alone || has_several_cases) {
        let cause = "{n} passes one size, so it works only with a plain format of sizes and one case at a time";
        return Err(Error::Input(cause.into()));
    }
    let is_lenient = evidence != Evidence::Named || settings.allows_prompts;
    let mut tester = ContestTester { program, contest, settings, is_lenient, reading: None };
    if is_lenient {
        tester.reading =
            tester.lenient_reading(&tester.singles(&mut Rng::with_seed(settings.seed))?)?;
    }
    let examination = match &settings.input {
        Some(input) => Examination {
            failure: tester.test(input)?,
            coverage: "the answer is right".into(),
            ..Examination::default()
        },
        None => tester.search()?,
    };
    let colors = if has_two_colors { ", which is for two colors" } else { "" };
    let understood = format!("it takes the input of the format {name}{colors}");
    let understood = (evidence != Evidence::Named).then_some(understood);
    Ok(Examination { contest: Some(contest), understood, ..examination })
}

struct ContestTester<'a> {
    program: &'a Program,
    contest: &'static Contest,
    settings: &'a Settings<'a>,
    is_lenient: bool,
    /// How to read answers that are not in the judge's own wording, or `None` if only that wording is
    /// accepted.
    reading: Option<Reading>,
}

impl ContestTester<'_> {
    fn right_answers(&self, input: &[Case]) -> Result<(Vec<Arc<Claim>>, String)> {
        right_answers(self.contest, input, self.settings.answers, &self.settings.context())
    }

    fn run(&self, input: &[Case]) -> Result<Arc<RunOutput>> {
        let (_, expected) = self.right_answers(input)?;
        let size = input.first().map_or(0, |case| case.problem.size());
        let call = self.program.call_with(size, self.contest.write_input(input));
        let output_bytes = OUTPUT_BYTES + 2 * expected.len();
        let bounds = Bounds { output_bytes, ..self.settings.limits.bounds() };
        RunOutput::capture(self.program, call, bounds).map(Arc::new)
    }

    /// The answer of `run` to each case of `input`, or why it has none.
    fn claims(&self, input: &[Case], run: &RunOutput) -> Result<Vec<Claim>, Box<Failure>> {
        let has_ended_well =
            run.finished.ending == Ending::Exited(0) || (self.is_lenient && run.ended_normally());
        if !has_ended_well {
            return Err(Failure::from_ending(run).into());
        }
        let strict =
            self.contest.parse_output(input, &String::from_utf8_lossy(&run.finished.stdout));
        if let (Err(_), [case], Some(reading)) = (&strict, input, &self.reading)
            && let Some(claim) = lenient::claim_in(run.text.content(), case, reading)
        {
            return Ok(vec![claim]);
        }
        strict.map_err(|cause| Failure::unreadable(cause).into())
    }

    fn failure_in(&self, input: &[Case], run: &Arc<RunOutput>) -> Result<Option<Failure>> {
        let (answers, expected) = self.right_answers(input)?;
        let failure = match self.claims(input, run) {
            Ok(claims) => first_wrong_case(input, &claims, &answers),
            Err(failure) => {
                let drawing = input.last().map(|last| diagram::draw_problem(&last.problem));
                Some(Failure { drawing: drawing.unwrap_or_default(), ..*failure })
            }
        };
        Ok(failure.map(|failure| Failure { expected: Some(expected), ..failure.in_run(run, None) }))
    }

    /// Runs the program on `input`, and judges it.
    fn test(&self, input: &[Case]) -> Result<Option<Failure>> {
        self.failure_in(input, &self.run(input)?)
    }

    /// Learns how to read a program whose outputs for small boards are not in the judge's wording. Returns
    /// `None` if the program keeps to that wording, or if its first run does not end normally.
    fn lenient_reading(&self, singles: &[Case]) -> Result<Option<Reading>> {
        let mut cases = self.probes_of_the_first_task(singles);
        cases.retain(|case| case.problem.size() >= SMALLEST_USUAL);
        // Two boards of one size would look like repeated runs whose answers differ.
        cases.sort_by_key(|case| case.problem.size());
        cases.dedup_by_key(|case| case.problem.size());
        let mut runs = Vec::new();
        for &case in &cases {
            let input = slice::from_ref(case);
            let run = self.run(input)?;
            let is_unreadable = |failure: Box<Failure>| failure.kind == FailureKind::Unreadable;
            let keeps_to_the_wording =
                runs.is_empty() && !self.claims(input, &run).is_err_and(is_unreadable);
            if keeps_to_the_wording || !run.ended_normally() {
                break;
            }
            runs.push(run);
        }
        if runs.is_empty() {
            return Ok(None);
        }
        let outputs: Vec<_> = runs.iter().map(|run| run.sized(run.call.size)).collect();
        Ok(Some(lenient::reading_of(cases[0], &outputs)))
    }

    /// The cases that are each given to the program as an input of their own, smallest first.
    fn singles(&self, random: &mut Rng) -> Result<Vec<Case>> {
        let allowed = &self.contest.inputs;
        // In lenient mode, a format with only one board size is tested at that size, whatever sizes were
        // asked for.
        let sizes = match self.settings.sizes() {
            Some(sizes) if !self.is_lenient || allowed.sizes.start() < allowed.sizes.end() => {
                sizes.to_vec()
            }
            _ => allowed.usual_sizes(),
        };
        single_cases(self.contest, &sizes, self.settings.rules, random)
    }

    /// If the program prints numbered prompts, drops the boards that are too small to tell those numbers from
    /// the count, and returns a note that says so.
    fn leave_out_unreadable_sizes(&self, singles: &mut Vec<Case>) -> Result<Option<String>> {
        let tiny = singles.partition_point(|case| case.problem.size() < FEWEST_ROW_PROMPTS);
        if tiny == 0 || tiny == singles.len() || self.reading.is_none() {
            return Ok(None);
        }
        let case = &singles[tiny];
        let run = self.run(slice::from_ref(case))?;
        if !lenient::has_row_prompts(run.sized(case.problem.size()), case) {
            return Ok(None);
        }
        singles.drain(..tiny);
        Ok(Some(format!(
            "boards below n = {FEWEST_ROW_PROMPTS} were left out, since the numbers of its prompts hide the count there"
        )))
    }

    /// Runs the program on generated inputs in search of a failure. Small inputs come before large ones, and
    /// single cases come before inputs with several cases.
    fn search(&self) -> Result<Examination> {
        let mut random = Rng::with_seed(self.settings.seed);
        let mut singles = self.singles(&mut random)?;
        let note = self.leave_out_unreadable_sizes(&mut singles)?;
        let mut inputs: Vec<_> = singles.iter().map(|case| vec![case.clone()]).collect();
        // Without the judge's wording, the answers to several cases cannot be told apart.
        let can_tell_cases_apart = self.reading.is_none() && !self.program.has_placeholder();
        if self.contest.inputs.several_cases && can_tell_cases_apart {
            inputs.extend(Inputs::combinations(&singles, &mut random));
        }

        let mut result = Examination {
            searches_everything: !self.contest.inputs.tasks.contains(&Task::First),
            notes: note.into_iter().collect(),
            ..Examination::default()
        };
        let cases = inputs.iter().map(|input| self.test_case(input)).collect::<Result<Vec<_>>>()?;
        let mut boards = 0;
        let mut times_alone: HashMap<Case, Duration> = HashMap::new();
        let mut has_skipped_several = false;
        let failed = self.settings.test_loop().run(&cases, &mut result, |case| {
            // The program may be slow, so it gets several cases at once only if it was quick on each of
            // them. A time-out then means that it hangs.
            if case.size.is_none()
                && self.settings.contest.is_none()
                && case.demand != Demand::Named
            {
                let total: Option<Duration> = case.input.iter().map(|it| times_alone.get(it)).sum();
                if total.is_none_or(|total| 2 * total > self.settings.limits.timeout) {
                    has_skipped_several = true;
                    return Ok(None);
                }
            }
            let run = self.run(case.input)?;
            if let [alone] = case.input {
                times_alone.insert(alone.clone(), run.finished.time);
            }
            let failure = self.failure_in(case.input, &run)?;
            boards += case.input.len() * usize::from(failure.is_none());
            Ok(Some(Trial::from_run(failure.map_or(Ruling::Right, Ruling::from), &run)))
        })?;
        if let Some(case) = failed
            && let Some(failure) = &mut result.failure
        {
            let input = self.shrink(case.input, failure)?;
            failure.hint = self.hint(&input, failure, &singles)?;
        }
        result.notes.extend(has_skipped_several.then(|| SKIPPED_SEVERAL.into()));
        let (inputs, boards) = (counted(result.cases.len(), "input"), counted(boards, "case"));
        let source = format!("format {}, seed {}", self.contest.name, self.settings.seed);
        result.set_coverage([format!("right on {inputs} with {boards} ({source})")]);
        Ok(result)
    }

    fn test_case<'c>(&self, input: &'c [Case]) -> Result<TestCase<&'c [Case]>> {
        let Case { problem, task, .. } = &input[0];
        let size = (input.len() == 1).then(|| problem.size());
        // A judge that the user has named sets the sizes, and only its longest searches may be too slow. A
        // recognized format is held to no more than free output is, which in two colors is one size less.
        let is_a_long_search = problem.is_open() && *task != Task::First;
        let largest_required = match self.settings.contest {
            _ if size.is_none() => usize::MAX,
            None => LARGEST_REQUIRED + 1 - problem.colors(),
            Some(_) if is_a_long_search => LARGEST_USUAL,
            Some(_) => usize::MAX,
        };
        let demand = Demand::at(problem.size(), self.settings.sizes().is_some(), largest_required);
        let mut answer = String::new();
        if self.settings.is_scored {
            let (claims, text) = self.right_answers(input)?;
            let is_none =
                |claim: &Arc<Claim>| claim.count.unwrap_or(0) == 0 && claim.solutions.is_empty();
            answer = if claims.iter().all(is_none) { NO_SOLUTION.into() } else { text };
        }
        Ok(TestCase { input, size, demand, answer })
    }

    /// Shrinks a failing `input`, and replaces its `failure` with that of the smaller one.
    fn shrink(&self, input: &[Case], failure: &mut Failure) -> Result<Vec<Case>> {
        let start = Instant::now();
        let timeout = self.settings.limits.timeout;
        let budget = timeout.saturating_mul(SHRINKING_TIMEOUTS).max(LEAST_SHRINKING_TIME);
        let is_allowed = |case: &Case| {
            self.contest.inputs.admit(case)
                && self.settings.sizes().is_none_or(|sizes| sizes.contains(&case.problem.size()))
        };
        shrink(input.to_vec(), |smaller| {
            if start.elapsed() <= budget
                && smaller.iter().all(is_allowed)
                && let Some(found) = self.test(smaller)?
                && found.kind == failure.kind
            {
                *failure = found;
                return Ok(true);
            }
            Ok(false)
        })
    }

    /// Looks for a hint about the cause of the `failure` on `input`, by running some of `singles`.
    fn hint(&self, input: &[Case], failure: &Failure, singles: &[Case]) -> Result<Option<String>> {
        let Some(run) = failure.run.as_ref().filter(|run| !run.was_stopped()) else {
            return Ok(None);
        };
        Ok(match (input, failure.kind) {
            ([_], FailureKind::Unreadable) if !self.is_lenient => self.hint_on_wording(singles)?,
            ([case], FailureKind::Wrong) => {
                hints::explain(&self.observe(case, singles)?, hints::for_size(case.problem.size()))
            }
            ([case], _) => hints::for_size(case.problem.size()),
            _ => {
                let claims = self.claims(input, run).ok();
                Some(hints::for_several_cases(input, claims.as_deref()).into())
            }
        })
    }

    /// The cases that are used to study a program's behavior: the small open boards, and a few small boards
    /// with marks.
    fn probes(singles: &[Case]) -> impl Iterator<Item = &Case> {
        let small = || singles.iter().filter(|case| case.problem.size() <= LARGEST_USUAL);
        let marked: Vec<_> = small().filter(|case| !case.problem.is_open()).collect();
        let step = marked.len() / PROBES + 1;
        small().filter(|case| case.problem.is_open()).chain(marked.into_iter().rev().step_by(step))
    }

    fn probes_of_the_first_task<'c>(&self, singles: &'c [Case]) -> Vec<&'c Case> {
        Self::probes(singles).filter(|case| case.task == self.contest.inputs.tasks[0]).collect()
    }

    /// The program's answers to `failing` and to the probe cases, from which its mistake may be guessed.
    fn observe(&self, failing: &Case, singles: &[Case]) -> Result<Vec<Observation>> {
        let mut observations = Vec::new();
        for case in std::iter::once(failing).chain(Self::probes(singles)) {
            // If a run has no readable answer, as after a crash or a hang, no single mistake explains the
            // program.
            let input = slice::from_ref(case);
            let Ok(claims) = self.claims(input, &*self.run(input)?) else { return Ok(Vec::new()) };
            observations
                .extend(claims.into_iter().map(|claim| Observation::from_claim(case, claim)));
        }
        Ok(observations)
    }

    /// A hint that says whether the answers would be right if the judge were not strict about wording.
    fn hint_on_wording(&self, singles: &[Case]) -> Result<Option<String>> {
        let Some(reading) = self.lenient_reading(singles)? else { return Ok(None) };
        let lenient = Self { reading: Some(reading), ..*self };
        let cases = self.probes_of_the_first_task(singles);
        for &case in &cases {
            if let Some(failure) = lenient.test(slice::from_ref(case))? {
                let (size, cause) = (case.problem.size(), failure.cause);
                let is_wrong = failure.kind == FailureKind::Wrong;
                return Ok(is_wrong.then(|| {
                    format!("Besides its wording, an answer is wrong: for n = {size}, {cause}.")
                }));
            }
        }
        Ok(Some(format!(
            "Only its prompts or wording fail, which the judge does not allow. Read freely, its answers to {} are right.",
            counted(cases.len(), "small input")
        )))
    }
}

fn first_wrong_case(input: &[Case], claims: &[Claim], answers: &[Arc<Claim>]) -> Option<Failure> {
    input.iter().enumerate().find_map(|(index, case)| {
        let fault = reference::fault_in(case, &claims[index], &answers[index])?;
        let place =
            if input.len() > 1 { format!("in case {}, ", index + 1) } else { String::new() };
        let failure = Failure::wrong(place + &fault.describe(0));
        Some(Failure { drawing: fault.draw(&case.problem, 0), ..failure })
    })
}
