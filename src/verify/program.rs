//! Verifying a program in any language, through a judge's format.

use std::mem::discriminant;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::generate::EASY;
use super::hints::{self, Observation};
use super::shrink::{Attempt, shrink};
use crate::check::{Fault, reference};
use crate::contract::{Context, Task};
use crate::error::Result;
use crate::formats::contests::{Case, Claim, Contest, Inputs};
use crate::programs::Program;
use crate::sys::process::{Bounds, Ending, Finished};

/// Output beyond this, and beyond twice the right one, counts as a flood.
const OUTPUT_BYTES: usize = 4 << 20;
/// About how much longer a count takes on the next larger open board.
const GROWTH: u32 = 8;
/// How long shrinking may go on, in time limits of one run.
const SHRINKING_TIMEOUTS: u32 = 3;
/// How many more inputs are tried to test a hint.
const PROBES: usize = 8;

/// Why a run does not pass.
pub(crate) enum Mishap {
    /// The number of the first wrong case, from 0, and what is wrong.
    Wrong(usize, Fault),
    Unreadable(String),
    Crashed,
    TimedOut,
}

/// One run of the program.
pub(crate) struct Run {
    pub verdict: Option<Mishap>,
    pub expected: String,
    pub finished: Finished,
    claims: Option<Vec<Claim>>,
}

pub(crate) struct FailingInput {
    pub input: Vec<Case>,
    pub run: Run,
    pub hint: Option<&'static str>,
}

pub(crate) struct Passed {
    pub inputs: usize,
    pub cases: usize,
    /// The size from which open boards were left out, because the program was too slow for them.
    pub too_slow_from: Option<usize>,
}

pub(crate) struct Verifier<'a> {
    pub judge: &'static Contest,
    pub program: Program,
    pub timeout: Duration,
    pub cancel: &'a AtomicBool,
}

impl Verifier<'_> {
    /// Runs the program on `input`, and judges it.
    pub fn run(&self, input: &[Case]) -> Result<Run> {
        let answers = input
            .iter()
            .map(|case| reference::solve_for_a_judge(case, &Context::new()))
            .collect::<Result<Vec<_>>>()?;
        let expected: String = (1..)
            .zip(input.iter().zip(&answers))
            .map(|(number, (case, answer))| self.judge.print_answer(number, case, answer))
            .collect();
        let bounds = Bounds {
            timeout: self.timeout,
            output_bytes: OUTPUT_BYTES + 2 * expected.len(),
            cancel: self.cancel,
        };
        let finished = self.program.run(
            input.first().map_or(0, |case| case.problem.size()),
            self.judge.write_input(input),
            bounds,
        )?;
        let claims = match finished.ending {
            Ending::Exited(0) => self
                .judge
                .parse_output(input, &String::from_utf8_lossy(&finished.stdout))
                .map_err(Mishap::Unreadable),
            Ending::Flooded => Err(Mishap::Unreadable(format!("the program {}", finished.ending))),
            Ending::TimedOut => Err(Mishap::TimedOut),
            Ending::Exited(_) | Ending::Signal(_) => Err(Mishap::Crashed),
        };
        let (verdict, claims) = match claims {
            Ok(claims) => {
                let fault_of = |index: usize| {
                    reference::fault_in(&input[index], &claims[index], &answers[index])
                        .map(|fault| Mishap::Wrong(index, fault))
                };
                ((0..input.len()).find_map(fault_of), Some(claims))
            }
            Err(verdict) => (Some(verdict), None),
        };
        Ok(Run { verdict, expected, finished, claims })
    }

    /// Tries small inputs before large ones, and single cases before several, until one fails.
    /// `tried` is told of each input, with the number of all.
    pub fn search(&self, seed: u64, tried: impl Fn(usize)) -> Result<Result<Passed, FailingInput>> {
        let limits = &self.judge.inputs;
        let mut random = Rng::with_seed(seed);
        let mut singles = [limits.open_cases()?, limits.marked_cases(&mut random)?].concat();
        singles.sort_by_key(|case| case.problem.size());
        let mut inputs: Vec<_> = singles.iter().map(|case| vec![case.clone()]).collect();
        if limits.several_cases && !self.program.takes_argument() {
            inputs.extend(Inputs::combinations(&singles, &mut random));
        }

        let mut passed = Passed { inputs: 0, cases: 0, too_slow_from: None };
        for input in &inputs {
            tried(inputs.len());
            let open_size = Some(&input[0])
                .filter(|case| case.problem.is_open() && case.task != Task::First)
                .map(|case| case.problem.size());
            if passed.too_slow_from.is_some_and(|size| open_size >= Some(size)) {
                continue;
            }
            let run = self.run(input)?;
            if run.verdict.is_some() {
                return self.investigate(input.clone(), run, &singles).map(Err);
            }
            // A slow but right program is not to be failed for a size that it was never going to manage.
            if let Some(size) = open_size
                .filter(|size| (EASY..*limits.sizes.end()).contains(size) && input.len() == 1)
                && run.finished.usage.wall_time.saturating_mul(GROWTH) > self.timeout
            {
                passed.too_slow_from = Some(size + 1);
            }
            (passed.inputs, passed.cases) = (passed.inputs + 1, passed.cases + input.len());
        }
        Ok(Ok(passed))
    }

    /// Shrinks a failure, and looks for its cause with the help of `singles`.
    fn investigate(&self, input: Vec<Case>, run: Run, singles: &[Case]) -> Result<FailingInput> {
        let kind = run.verdict.as_ref().map(discriminant);
        let start = Instant::now();
        let budget = self.timeout.saturating_mul(SHRINKING_TIMEOUTS).max(Duration::from_secs(20));
        let (input, run) = shrink(input, run, |smaller| {
            if start.elapsed() > budget {
                return Ok(Attempt::GiveUp);
            }
            if !smaller.iter().all(|case| self.judge.inputs.admit(case)) {
                return Ok(Attempt::Useless);
            }
            let run = self.run(smaller)?;
            Ok(if run.verdict.as_ref().map(discriminant) == kind {
                Attempt::Fails(run)
            } else {
                Attempt::Useless
            })
        })?;

        let hint = match (&input[..], &run.verdict) {
            (_, Some(Mishap::TimedOut)) => None,
            ([_, _, ..], _) => Some(hints::for_several_cases(&input, run.claims.as_deref())),
            ([case], _) if case.problem.size() > EASY => hints::for_size(case.problem.size()),
            ([case], Some(Mishap::Wrong(..))) => hints::explain(&self.observe(case, singles)?),
            _ => None,
        };
        Ok(FailingInput { input, run, hint })
    }

    /// What the program says about `failing`, the small open boards, and a few other small boards.
    fn observe(&self, failing: &Case, singles: &[Case]) -> Result<Vec<Observation>> {
        let (open, marked): (Vec<_>, Vec<_>) = singles
            .iter()
            .filter(|case| case.problem.size() <= EASY)
            .partition(|case| case.problem.is_open());
        let spread = marked.iter().rev().step_by(marked.len() / PROBES + 1).copied();
        let mut observations = Vec::new();
        for case in std::iter::once(failing).chain(open).chain(spread) {
            // A program that also crashes or hangs has no plain pattern.
            let Some(claim) =
                self.run(std::slice::from_ref(case))?.claims.and_then(|mut claims| claims.pop())
            else {
                return Ok(Vec::new());
            };
            observations.push(Observation { case: case.clone(), claim });
        }
        Ok(observations)
    }
}
