//! Verifying a [`Solver`] against published counts, the validator and a reference search.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use fastrand::Rng;
use queenlab_core::board::{Problem, Rules};
use queenlab_core::contract::{Context, Solver, Task, list, require_able};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::{default_solver, reference_solver_for};
use queenlab_core::sys::panics;
use queenlab_core::sys::wording::joined;

use super::Examination;
use super::generate::{Kind, any_board};
use super::shrink::shrink;
use super::test_loop::{Demand, TestCase, TestLoop, Trial};
use crate::check::{Failure, FailureKind, Ruling, reference};
use crate::formats::contests::{Case, Claim};
use crate::formats::diagram;

/// The range of board sizes that is tested for one number of colors.
struct Series {
    colors: usize,
    /// Every solver gets boards up to this size, however slow it is.
    least: usize,
    /// A quick solver gets boards up to this size.
    largest: usize,
}

const ONE_COLOR: Series = Series { colors: 1, least: 8, largest: 12 };
const TWO_COLORS: Series = Series { colors: 2, least: 5, largest: 9 };

/// The number of random boards of each size, and the smaller number that a slow solver gets.
const RANDOM_BOARDS: usize = 12;
const RANDOM_BOARDS_IF_SLOW: usize = 2;
/// A solver counts as slow if its search takes longer than this on one board. A slow solver gets no boards
/// above the `least` size of the series.
const SLOW: Duration = Duration::from_millis(20);
/// `DEFAULT_TIMEOUT` is the time limit for one solve on a board that the solver must answer. On larger boards, the
/// limit is the solver's start-up time plus `SHORT_TIMEOUT`.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const SHORT_TIMEOUT: Duration = Duration::from_secs(1);

/// The largest size at which counts are checked. Lists of solutions are checked only up to
/// `ONE_COLOR.largest`.
const LARGEST_COUNTED: usize = 15;
/// The largest size that a user may ask for.
const MAX_SIZE: usize = 200;

/// What a user may choose about the check.
#[derive(Default)]
pub struct Plan<'a> {
    pub seed: u64,
    pub rules: Rules,
    /// The sizes that a solver must answer, in place of the usual ones.
    pub sizes: Option<&'a [usize]>,
    /// The time limit for a board that the solver must answer.
    pub timeout: Option<Duration>,
    pub cancel: Option<Arc<AtomicBool>>,
}

/// Checks `solver` on open boards and on random boards from `seed`: its counts, its sets of
/// solutions and its first solutions, as far as it supports them. [`solver_coverage`] also says how far that was.
///
/// Every solver is checked to n = 8, or n = 5 in two colors, and a quick one to n = 12 and 9. A slow
/// start does not count as slowness. A solver that can run for long must call [`Context::check`].
///
/// ```
/// # mod queenlab { pub use {queenlab_core::*, queenlab_judge::verify::verify_solver}; }
/// let registry = queenlab::Registry::standard();
/// queenlab::verify_solver(registry.get("permutation")?, 1)?;
/// # Ok::<(), queenlab::Error>(())
/// ```
///
/// # Errors
/// [`Error::Check`] with the smallest board found on which the solver is wrong or panics,
/// [`Error::Unsupported`] if it answered nothing, or [`Error::Limit`] if it needs over a minute for
/// a board that every solver is checked on.
pub fn verify_solver(solver: &dyn Solver, seed: u64) -> Result<()> {
    solver_coverage(solver, seed).map(drop)
}

/// Checks `solver` as [`verify_solver`] does, and says which boards it is right on.
///
/// # Errors
/// As for [`verify_solver`].
pub fn solver_coverage(solver: &dyn Solver, seed: u64) -> Result<Coverage> {
    verify(solver, &Plan { seed, ..Plan::default() })?
        .map_err(|counterexample| Error::Check(counterexample.to_string()))
}

/// The boards that a solver got right. It is displayed as one line.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    boards: usize,
    largest_by_colors: BTreeMap<usize, usize>,
}

impl Coverage {
    /// The size of the largest board with this number of `colors` that the solver got right, if there was
    /// any.
    pub fn largest(&self, colors: usize) -> Option<usize> {
        self.largest_by_colors.get(&colors).copied()
    }

    fn add(&mut self, problem: &Problem) {
        self.boards += 1;
        self.largest_by_colors.insert(problem.colors(), problem.size());
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reaches = [
            self.largest(1).map(|size| format!("one color to n = {size}")),
            self.largest(2).map(|size| format!("two colors to n = {size}")),
        ];
        let reaches = joined(reaches.into_iter().flatten(), ", ");
        write!(f, "right on {:3} boards: {reaches}", self.boards)
    }
}

/// A board on which a solver fails.
pub struct Counterexample {
    solver: String,
    pub problem: Problem,
    pub task: Task,
    /// The fault in the answer, or the message of the solver's error or panic, and then the board.
    mistake: String,
}

impl Counterexample {
    /// The arguments of the command that shows the mistake.
    pub fn replay(&self) -> Vec<String> {
        let mut words = vec![self.task.to_string(), self.problem.size().to_string()];
        for (flag, squares) in
            [("--block", self.problem.blocked()), ("--queen", self.problem.queens())]
        {
            for square in squares {
                words.extend([flag.into(), format!("{},{}", square.row(), square.column())]);
            }
        }
        if self.problem.colors() == 2 {
            words.push("--two-color".into());
        }
        if !self.problem.rules().is_plain() {
            words.extend(["--rules".into(), self.problem.rules().to_string()]);
        }
        words.extend(["--solver".into(), self.solver.clone()]);
        words
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, problem, task, mistake } = self;
        let action = match task {
            Task::First => "find a solution".into(),
            task => task.to_string(),
        };
        let size = problem.size();
        let colors = if problem.colors() == 2 { " in two colors" } else { "" };
        write!(f, "{solver} fails to {action} on this {size}x{size} board{colors}: {mistake}")
    }
}

pub fn verify(
    solver: &dyn Solver,
    plan: &Plan<'_>,
) -> Result<Result<Coverage, Box<Counterexample>>> {
    if let Some(size) = plan.sizes.into_iter().flatten().find(|&&size| size > MAX_SIZE) {
        return Err(Error::Input(format!(
            "--sizes has {size}, but a solver is checked up to n = {MAX_SIZE}"
        )));
    }
    if plan.rules.has_regions() {
        return Err(Error::Input(
            "a solver is checked only with rules that have no regions".into(),
        ));
    }
    let mut tester = SolverTester {
        solver,
        plan,
        coverage: Coverage::default(),
        start_up: HashMap::new(),
        counterexample: None,
    };
    for series in [ONE_COLOR, TWO_COLORS] {
        tester.run(&series)?;
        if let Some(counterexample) = tester.counterexample {
            return Ok(Err(Box::new(counterexample)));
        }
    }
    if tester.coverage.boards == 0 {
        return Err(Error::Unsupported(format!(
            "{} answered none of the boards, so nothing was verified",
            solver.name()
        )));
    }
    Ok(Ok(tester.coverage))
}

struct SolverTester<'a> {
    solver: &'a dyn Solver,
    plan: &'a Plan<'a>,
    coverage: Coverage,
    /// The shortest time of each task so far, which serves as an estimate of the solver's start-up time.
    start_up: HashMap<Task, Duration>,
    /// The last board on which the solver was wrong, which after shrinking is the smallest.
    counterexample: Option<Counterexample>,
}

impl SolverTester<'_> {
    fn run(&mut self, series: &Series) -> Result<()> {
        let mut random = Rng::with_seed(self.plan.seed);
        let mut sizes =
            self.plan.sizes.map_or_else(|| (0..=series.largest).collect(), <[_]>::to_vec);
        if self.plan.sizes.is_some() && series.colors == 2 {
            // Two colors are far harder, so the larger of the requested sizes are tested with one color only.
            sizes.retain(|&size| size <= series.least);
        }
        // Each input is a board, with its number among those of its size.
        let mut cases = Vec::new();
        let kind = Kind { colors: series.colors, rules: self.plan.rules };
        for size in sizes {
            let demand = Demand::at(size, self.plan.sizes.is_some(), series.least);
            for index in 0..=RANDOM_BOARDS.min(size * size) {
                let problem = if index == 0 {
                    kind.board(size, &[], &[])?
                } else {
                    any_board(size, kind, &mut random)?
                };
                let input = (index, problem);
                cases.push(TestCase { input, size: Some(size), demand, answer: String::new() });
            }
        }

        let mut is_slow = false;
        let test_loop = TestLoop { timeout: SHORT_TIMEOUT, is_scored: false, tried: &|_| {} };
        let failed = test_loop.run(&cases, &mut Examination::default(), |case| {
            let ((index, problem), is_optional) = (&case.input, case.demand == Demand::Optional);
            let gets_fewer = is_slow || self.longest_start_up() > SLOW;
            if (is_slow && is_optional) || (gets_fewer && *index > RANDOM_BOARDS_IF_SLOW) {
                return Ok(None);
            }
            let timeout = if is_optional { self.short_timeout() } else { self.required_timeout() };
            let Some(trial) = self.examine(problem, timeout)? else { return Ok(None) };
            if matches!(trial.ruling, Ruling::Right) {
                self.coverage.add(problem);
                // Slowness is decided anew for each board, so that one hiccup of the machine on a small
                // board does not cancel the larger boards.
                is_slow = trial.time > SLOW.max(self.longest_start_up());
            }
            Ok(Some(trial))
        })?;
        let Some(TestCase { input: (_, problem), .. }) = failed else { return Ok(()) };
        if self.counterexample.is_none() {
            return Err(self.too_slow(problem.size(), series));
        }
        shrink(vec![Case::new(problem.clone(), Task::Count)], |smaller| {
            let trial = self.examine(&smaller[0].problem, self.short_timeout())?;
            Ok(trial.is_some_and(|trial| trial.ruling.failure_kind() == Some(FailureKind::Wrong)))
        })?;
        Ok(())
    }

    fn required_timeout(&self) -> Duration {
        self.plan.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    fn short_timeout(&self) -> Duration {
        self.longest_start_up() + SHORT_TIMEOUT
    }

    fn longest_start_up(&self) -> Duration {
        self.start_up.values().copied().max().unwrap_or_default()
    }

    fn too_slow(&self, size: usize, series: &Series) -> Error {
        Error::Limit(format!(
            "{} is not verified: it took over {} s at n = {size}, and must reach n = {}",
            self.solver.name(),
            self.required_timeout().as_secs_f64(),
            self.plan.sizes.and_then(|sizes| sizes.last().copied()).unwrap_or(series.least)
        ))
    }

    /// Puts each task on `problem` to the solver, and gives `None` if it declines them all. The time of a right
    /// trial is the longest that a task took beyond the start-up time.
    fn examine(&mut self, problem: &Problem, timeout: Duration) -> Result<Option<Trial>> {
        let (hardest, tasks): (_, &[_]) = match problem.size() {
            size if size <= ONE_COLOR.largest => {
                (Task::List, &[Task::Count, Task::List, Task::First])
            }
            size if size <= LARGEST_COUNTED && self.solver.abilities().does(Task::Count) => {
                (Task::Count, &[Task::Count, Task::First])
            }
            _ => (Task::First, &[Task::First]),
        };
        let all = Case::new(problem.clone(), hardest);
        let witness = if hardest == Task::List {
            reference_solver_for(self.solver)
        } else {
            default_solver()
        };
        let mut expected = reference::solve(witness, &all, &Context::new())?;
        if hardest == Task::Count {
            expected.solutions.extend(witness.first(problem, &Context::new())?);
        }
        let mut longest_search = None;
        for &task in tasks {
            let mut context = Context::new().with_threads(2).with_timeout(timeout);
            if let Some(cancel) = &self.plan.cancel {
                context = context.with_cancel_flag(Arc::clone(cancel));
            }
            let start = Instant::now();
            let attempted = panics::catch(|| ask(self.solver, problem, task, &expected, &context));
            let time = start.elapsed();
            let failed = |kind| Ok(Some(Trial::new(Failure::new(kind, ""), time)));
            let with_board = |message| format!("{message}\n{}", diagram::draw_problem(problem));
            let mistake = match attempted {
                Ok(Ok(claim)) => {
                    reference::fault_in(&Case { task, ..all.clone() }, &claim, &expected)
                        .map(|fault| format!("{}\n{}", fault.describe(0), fault.draw(problem, 0)))
                }
                Ok(Err(Error::Unsupported(_) | Error::Limit(_))) => continue,
                Ok(Err(Error::TimedOut)) => return failed(FailureKind::TimeOut),
                Ok(Err(Error::Cancelled)) if self.plan.cancel.is_some() => {
                    return Err(Error::Cancelled);
                }
                Ok(Err(error)) => Some(with_board(error.to_string())),
                Err(panic) => Some(with_board(panic)),
            };
            if let Some(mistake) = mistake {
                let (solver, problem) = (self.solver.name().into(), problem.clone());
                self.counterexample = Some(Counterexample { solver, problem, task, mistake });
                return failed(FailureKind::Wrong);
            }
            let start_up = self.start_up.entry(task).or_insert(time);
            *start_up = time.min(*start_up);
            longest_search = longest_search.max(Some(time - *start_up));
        }
        Ok(longest_search.map(|time| Trial::new(Ruling::Right, time)))
    }
}

fn ask(
    solver: &dyn Solver,
    problem: &Problem,
    task: Task,
    expected: &Claim,
    context: &Context,
) -> Result<Claim> {
    require_able(solver, problem, task)?;
    let mut claim = Claim::default();
    match task {
        Task::Count => claim.count = Some(solver.count(problem, context)?),
        // Ask for one solution more than exist: if the solver gives that many, one must be invalid or
        // repeated.
        Task::List => {
            claim.solutions = list(solver, problem, expected.solutions.len() + 1, context)?
        }
        Task::First => claim.solutions.extend(solver.first(problem, context)?),
    }
    Ok(claim)
}
