//! The main job through the public API, without the command line.

use std::time::Duration;

use expect_test::expect;
use queenlab::{
    Abilities, Comparison, Context, Error, Measurements, Problem, Report, Result, Solution, Solver,
    Status, Task, Verdict,
};

use crate::cli::{REGISTRY, Sandbox, assert_has};

/// Counts with a function of the size.
struct Counting(&'static str, fn(usize, &Context) -> Result<u128>);

impl Solver for Counting {
    fn name(&self) -> &str {
        self.0
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count])
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.1(problem.size(), context)
    }
}

#[test]
fn a_comparison_has_a_row_for_each_way_to_fail() {
    let solvers = [
        Counting("right", |_, _| Ok(4)),
        Counting("wrong", |_, _| Ok(5)),
        Counting("panics", |_, _| panic!("oops")),
        Counting("endless", |_, context| {
            loop {
                context.check()?;
                std::thread::sleep(Duration::from_millis(1));
            }
        }),
    ];
    let mut comparison = Comparison::new(Task::Count).with_sizes([6]).with_rounds(1);
    for solver in &solvers {
        comparison = comparison.with_solver(solver);
    }
    let measurements = comparison.with_timeout(Duration::from_secs(3)).run().unwrap();
    let mut rows: Vec<_> =
        measurements.rows().iter().map(|row| (row.solver(), row.status(), row.verdict())).collect();
    rows.sort();
    assert_eq!(
        rows,
        [
            ("endless", Status::Timeout, Verdict::Unchecked),
            ("panics", Status::Crash, Verdict::Unchecked),
            ("right", Status::Ok, Verdict::Correct),
            ("wrong", Status::Ok, Verdict::Wrong),
        ]
    );

    let report = Report::new(&measurements);
    assert!(!report.passed());
    expect!["FAILED: wrong answers from wrong; crashes of panics."].assert_eq(report.conclusion());
    for text in [report.to_string(), report.to_markdown(), report.to_latex(), report.to_html()] {
        assert_has(&text, &["the published count is 4", "it panicked: oops"]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", measurements.to_csv());
    assert_eq!(Measurements::read(sandbox.path("a.csv")).unwrap().rows(), measurements.rows());
    assert_eq!(sandbox.run("report a.csv").ok(), report.to_string());
}

#[test]
fn a_comparison_that_cannot_run_says_why() {
    let join = REGISTRY.get("join").unwrap();
    let refusal = |comparison: Comparison<'_>| comparison.run().unwrap_err().to_string();
    assert_has(&refusal(Comparison::new(Task::Count).with_solver(join)), &["one board"]);
    assert_has(
        &refusal(Comparison::new(Task::List).with_solver(join).with_sizes([4])),
        &["not list"],
    );
    assert_has(
        &refusal(Comparison::new(Task::First).with_solver(join).with_sizes([4])),
        &["join does not"],
    );
}

#[test]
fn every_problem_reads_back_from_its_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [0, 1, 2, 3, 10, 11, 200, 201, 5000] {
        for marks in 0..8 {
            let mut squares = || {
                (0..marks.min(size))
                    .map(|_| (random.usize(..size), random.usize(..size)))
                    .collect::<Vec<_>>()
            };
            let blocked = Problem::open(size).with_blocked(squares()).unwrap();
            for problem in [
                blocked.clone().with_two_colors().unwrap(),
                blocked.with_queens(squares()).unwrap(),
            ] {
                assert_eq!(problem.to_string().parse::<Problem>().unwrap(), problem);
            }
        }
    }
    assert!(
        matches!("1 1\n1".parse::<Problem>(), Err(Error::Input(cause)) if cause.starts_with("board:2"))
    );
    assert_eq!("[1, 3, 0, 2]".parse::<Solution>().unwrap(), Solution::new(vec![1, 3, 0, 2]));
    assert_has(&"1 x".parse::<Solution>().unwrap_err().to_string(), &["row 1", "\"x\""]);
}

/// Takes long to start, and counts one too many from a size on.
struct SlowStarter {
    wrong_from: usize,
}

impl Solver for SlowStarter {
    fn name(&self) -> &str {
        "slow-starter"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count])
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        std::thread::sleep(Duration::from_millis(30));
        Ok(queenlab::default_solver().count(problem, context)?
            + u128::from(problem.size() >= self.wrong_from))
    }
}

#[test]
fn a_slow_start_does_not_shorten_the_verification() {
    let failure = queenlab::verify_solver(&SlowStarter { wrong_from: 8 }, 0).unwrap_err();
    assert_has(&failure.to_string(), &["8x8"]);
    let coverage = queenlab::solver_coverage(&SlowStarter { wrong_from: 99 }, 0).unwrap();
    assert!(coverage.largest(1) >= Some(8) && coverage.largest(2) >= Some(5), "{coverage}");
}
