//! Verifying a program that must keep to a judge's format.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::generate::EASY;
use super::hints::{self, Observation};
use super::shrink::{Attempt, shrink};
use super::{Examination, Failure, Mishap, Settings};
use crate::board::Problem;
use crate::check::output::{self, Grounds, Ruling};
use crate::check::reference;
use crate::contract::{Context, Task};
use crate::error::{Error, Result};
use crate::formats::contests::{Case, Claim, Contest, Inputs, Listed, Marks};
use crate::formats::diagram;
use crate::programs::output::{Amount, Reading};
use crate::programs::{Program, Ran};
use crate::sys::process::{Bounds, Ending};
use crate::sys::wording::counted;

/// Output beyond this, and beyond twice the right one, counts as a flood.
const OUTPUT_BYTES: usize = 4 << 20;
/// How long shrinking may go on: so many time limits of one run, and at least so long.
const SHRINKING_TIMEOUTS: u32 = 3;
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(20);
/// How many boards with marks are tried to test a hint.
const PROBES: usize = 8;

pub(super) fn examine(
    program: &Program,
    contest: &'static Contest,
    settings: &Settings<'_>,
) -> Result<Examination> {
    let takes_sizes_alone = contest.inputs.marks == Marks::None
        && contest.write_input(&[contest.case(Problem::open(8), Task::Count)]) == "8\n";
    if program.has_placeholder()
        && (!takes_sizes_alone || settings.input.as_ref().is_some_and(|cases| cases.len() != 1))
    {
        return Err(Error::Input("{n} passes one size, so it works only with a plain format of sizes and one case at a time".into()));
    }
    let examiner = Examiner { program, contest, settings, context: settings.context() };
    match &settings.input {
        Some(input) => {
            let failure = examiner.run(input)?.failure;
            let cases_passed = usize::from(failure.is_none());
            Ok(Examination {
                failure,
                coverage: "the answer is right".into(),
                cases: 1,
                cases_passed,
                ..Examination::default()
            })
        }
        None => examiner.search(),
    }
}

/// One run of the program.
struct Run {
    failure: Option<Failure>,
    ran: Arc<Ran>,
    /// If its output could be read.
    claims: Option<Vec<Claim>>,
}

impl Run {
    fn mishap(&self) -> Option<Mishap> {
        self.failure.as_ref().map(|failure| failure.mishap)
    }
}

struct Examiner<'a> {
    program: &'a Program,
    contest: &'static Contest,
    settings: &'a Settings<'a>,
    context: Context,
}

impl Examiner<'_> {
    /// Runs the program on `input`, and judges it.
    fn run(&self, input: &[Case]) -> Result<Run> {
        let answers = input
            .iter()
            .map(|case| self.settings.answers.get(case, &self.context))
            .collect::<Result<Vec<_>>>()?;
        let numbered = (1..).zip(input.iter().zip(&answers));
        let expected: String = numbered
            .map(|(number, (case, answer))| self.contest.print_answer(number, case, answer))
            .collect();
        let call = self.program.call_with(
            input.first().map_or(0, |case| case.problem.size()),
            self.contest.write_input(input),
        );
        let bounds =
            Bounds { output_bytes: OUTPUT_BYTES + 2 * expected.len(), ..self.settings.bounds() };
        let ran = Arc::new(Ran::keeping_bytes(self.program, call, bounds)?);

        let mut claims = None;
        let mut failure = match ran.finished.ending {
            Ending::Exited(0) => match self
                .contest
                .parse_output(input, &String::from_utf8_lossy(&ran.finished.stdout))
            {
                Ok(parsed) => first_wrong_case(input, claims.insert(parsed), &answers),
                Err(cause) => Some(Failure::new(Mishap::Unreadable, cause)),
            },
            _ => Some(Failure::of_ending(&ran.finished, self.settings.timeout)),
        };
        if let Some(failure) = &mut failure {
            if let Some(last) = input.last().filter(|_| failure.mishap != Mishap::Wrong) {
                failure.drawing = diagram::draw_problem(&last.problem);
            }
            failure.ran = Some(Arc::clone(&ran));
            failure.expected = Some(expected);
        }
        Ok(Run { failure, ran, claims })
    }

    /// The single cases, from the smallest.
    fn singles(&self, random: &mut Rng) -> Result<Vec<Case>> {
        let allowed = &self.contest.inputs;
        let sizes = self.settings.sizes.clone().unwrap_or_else(|| allowed.usual_sizes());
        if let Some(size) = sizes.iter().find(|size| {
            allowed.sizes.start() == allowed.sizes.end() && !allowed.sizes.contains(size)
        }) {
            return Err(Error::Input(format!(
                "the {} format has only n = {}, not {size}",
                self.contest.name,
                allowed.sizes.start()
            )));
        }
        let mut singles =
            [allowed.open_cases(&sizes)?, allowed.marked_cases(&sizes, random)?].concat();
        singles.sort_by_key(|case| case.problem.size());
        Ok(singles)
    }

    /// Tries small inputs before large ones, and single cases before several.
    fn search(&self) -> Result<Examination> {
        let mut random = Rng::with_seed(self.settings.seed);
        let singles = self.singles(&mut random)?;
        let mut inputs: Vec<_> = singles.iter().map(|case| vec![case.clone()]).collect();
        if self.contest.inputs.several_cases && !self.program.has_placeholder() {
            inputs.extend(Inputs::combinations(&singles, &mut random));
        }

        let mut result = Examination {
            searches_everything: !self.contest.inputs.tasks.contains(&Task::First),
            ..Examination::default()
        };
        let mut cases = 0;
        let mut too_slow_from = None;
        let mut wrong_at = BTreeSet::new();
        for (index, input) in inputs.iter().enumerate() {
            (self.settings.tried)(inputs.len());
            let size = input[0].problem.size();
            let is_long_search =
                input.len() == 1 && input[0].problem.is_open() && input[0].task != Task::First;
            if is_long_search && too_slow_from.is_some_and(|limit| size >= limit) {
                continue;
            }
            let run = self.run(input)?;
            if run.mishap() == Some(Mishap::TimeOut)
                && is_long_search
                && size > EASY
                && self.settings.sizes.is_none()
            {
                too_slow_from = Some(size);
                continue;
            }
            result.cases += 1;
            if run.failure.is_none() {
                result.cases_passed += 1;
                cases += input.len();
                if input.len() == 1 {
                    result.right_at.entry(size).or_insert(run.ran.call.clone());
                }
                continue;
            }
            wrong_at.extend((input.len() == 1).then_some(size));
            let is_the_end = run.ran.was_stopped() || !self.settings.is_scored;
            if result.failure.is_none() {
                result.failure = self.investigate(input.clone(), run, &singles)?;
            }
            if is_the_end {
                result.cases += inputs.len() - index - 1;
                break;
            }
        }
        result.right_at.retain(|size, _| !wrong_at.contains(size));
        result.coverage = format!(
            "right on {} with {} (format {}, seed {})",
            counted(result.cases_passed, "input"),
            counted(cases, "case"),
            self.contest.name,
            self.settings.seed
        );
        if let Some(size) = too_slow_from {
            result.coverage += &format!(
                ".\nOpen boards from n = {size} on were left out: the program would need a longer --timeout"
            );
        }
        Ok(result)
    }

    /// Shrinks a failure, and looks for its cause with the help of `singles`.
    fn investigate(&self, input: Vec<Case>, run: Run, singles: &[Case]) -> Result<Option<Failure>> {
        let mishap = run.mishap();
        let start = Instant::now();
        let budget =
            self.settings.timeout.saturating_mul(SHRINKING_TIMEOUTS).max(LEAST_SHRINKING_TIME);
        let (input, run) = shrink(input, run, |smaller| {
            if start.elapsed() > budget {
                return Ok(Attempt::GiveUp);
            }
            let is_wanted = |case: &Case| {
                self.settings
                    .sizes
                    .as_ref()
                    .is_none_or(|sizes| sizes.contains(&case.problem.size()))
            };
            if !smaller.iter().all(|case| self.contest.inputs.admit(case) && is_wanted(case)) {
                return Ok(Attempt::Useless);
            }
            let run = self.run(smaller)?;
            Ok(if run.mishap() == mishap { Attempt::Fails(run) } else { Attempt::Useless })
        })?;

        let hint = match (&input[..], mishap) {
            _ if run.ran.was_stopped() => None,
            ([_, _, ..], _) => Some(hints::for_several_cases(&input, run.claims.as_deref()).into()),
            ([_], Some(Mishap::Unreadable)) => self.judge_freely(singles)?,
            ([case], Some(Mishap::Wrong)) => {
                let explanation = hints::explain(&self.observe(case, singles)?);
                explanation.map(String::from).or_else(|| hints::for_size(case.problem.size()))
            }
            ([case], _) => hints::for_size(case.problem.size()),
            _ => None,
        };
        Ok(run.failure.map(|failure| Failure { hint, ..failure }))
    }

    /// The small open boards, and a few other small boards.
    fn probes(singles: &[Case]) -> impl Iterator<Item = &Case> {
        let small = || singles.iter().filter(|case| case.problem.size() <= EASY);
        let marked: Vec<_> = small().filter(|case| !case.problem.is_open()).collect();
        let step = marked.len() / PROBES + 1;
        small().filter(|case| case.problem.is_open()).chain(marked.into_iter().rev().step_by(step))
    }

    /// What the program says about `failing` and the probes.
    fn observe(&self, failing: &Case, singles: &[Case]) -> Result<Vec<Observation>> {
        let mut observations = Vec::new();
        for case in std::iter::once(failing).chain(Self::probes(singles)) {
            // A program that also crashes or hangs has no plain pattern.
            let Some(claim) =
                self.run(std::slice::from_ref(case))?.claims.and_then(|mut claims| claims.pop())
            else {
                return Ok(Vec::new());
            };
            observations.push(Observation::of_claim(case, claim));
        }
        Ok(observations)
    }

    /// Whether the answers would be right without the judge's strictness about wording.
    fn judge_freely(&self, singles: &[Case]) -> Result<Option<String>> {
        let task = self.contest.inputs.tasks[0];
        let mut runs = Vec::new();
        for case in Self::probes(singles).filter(|case| case.task == task) {
            let ran = self.run(std::slice::from_ref(case))?.ran;
            if !ran.is_orderly() {
                return Ok(None);
            }
            runs.push((&case.problem, ran));
        }
        let telling = runs.iter().filter(|(problem, _)| problem.size() >= 4);
        let mut reading = Reading::settle(&Vec::from_iter(
            telling.map(|(problem, ran)| ran.sampled(problem.size())),
        ));
        let amount = match (task, self.contest.inputs.listed) {
            (Task::Count, _) => None,
            (Task::First, _) => Some(Amount::One),
            (_, Listed::FirstThree) => Some(Amount::Some),
            (_, Listed::AnyOrder) => Some(Amount::All),
            // Read freely, its rows would be taken for columns.
            (_, Listed::ByRowOfEachColumn) => return Ok(None),
        };
        let has_the_answer =
            if amount.is_some() { reading.amount().is_some() } else { reading.has_count() };
        if !has_the_answer {
            return Ok(None);
        }
        reading.insist_on(amount.or(reading.amount()), reading.has_count());
        let grounds =
            Grounds { reading: &reading, answers: self.settings.answers, context: &self.context };
        for (problem, ran) in &runs {
            match output::judge(problem, ran.text.content(), grounds)? {
                Ruling::Right => {}
                Ruling::Wrong(fault) | Ruling::NotFound(fault) | Ruling::Silent(fault) => {
                    return Ok(Some(format!(
                        "Besides its wording, an answer is wrong: for n = {}, {}.",
                        problem.size(),
                        fault.describe(0)
                    )));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(format!(
            "Only its prompts or wording fail, which the judge does not allow. Read freely, its answers to {} are right.",
            counted(runs.len(), "small input")
        )))
    }
}

fn first_wrong_case(input: &[Case], claims: &[Claim], answers: &[Arc<Claim>]) -> Option<Failure> {
    input.iter().enumerate().find_map(|(index, case)| {
        let fault = reference::fault_in(case, &claims[index], &answers[index])?;
        let place =
            if input.len() > 1 { format!("in case {}, ", index + 1) } else { String::new() };
        Some(Failure {
            drawing: fault.draw(&case.problem, 0),
            ..Failure::new(Mishap::Wrong, place + &fault.describe(0))
        })
    })
}
