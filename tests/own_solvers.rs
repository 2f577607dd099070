//! Faulty solvers, registered as a library user would. This program is the test runner, and also
//! the `queenlab` with those solvers that the tests start.

use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};

use libtest_mimic::{Arguments, Trial};
use queenlab::{Context, Problem, Registry, Result, Solution, Solver, Visitor, default_solver};

const AS_COMMAND_LINE: &str = "QUEENLAB_TEST_AS_COMMAND_LINE";
const AS_RELEASED_EXAMPLE: &str = "QUEENLAB_TEST_AS_RELEASED_EXAMPLE";

/// The example program of version 0.1.0, unchanged.
mod released {
    include!("fixtures/v1-own-solver.rs");

    pub fn run() -> ExitCode {
        main()
    }
}

/// Lists correctly, but tampers with counts. Its `first` puts all queens on one diagonal.
struct Faulty(&'static str, fn(&Problem, u128) -> u128);

impl Solver for Faulty {
    fn name(&self) -> &str {
        self.0
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        default_solver().enumerate(problem, context, visit)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        default_solver().count(problem, context).map(|count| self.1(problem, count))
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        match self.0 {
            "diagonal" => Ok(Some(Solution::new((0..problem.size()).collect()))),
            _ => default_solver().first(problem, context),
        }
    }
}

fn registry() -> Registry {
    static TOTAL: AtomicU64 = AtomicU64::new(0);
    let solvers = [
        Faulty("doubler", |_, count| 2 * count),
        Faulty("slips", |problem, count| {
            count + u128::from(problem.size() > 3 && problem.blocked().len() > 1)
        }),
        Faulty("diagonal", |_, count| count),
        Faulty("panics", |_, _| panic!("index out of bounds")),
        Faulty("hangs", |problem, count| {
            while problem.size() > 4 {
                std::thread::park();
            }
            count
        }),
        Faulty("never-resets", |_, count| {
            count + u128::from(TOTAL.fetch_add(count as u64, Ordering::Relaxed))
        }),
        Faulty("chatty", |_, count| {
            print!("debugging");
            count
        }),
        Faulty("hog", |_, count| count * u128::from(std::hint::black_box(vec![1u8; 100 << 20])[0])),
    ];
    let mut registry = Registry::standard();
    solvers.into_iter().for_each(|solver| registry.register(solver).unwrap());
    registry
}

/// Runs the command line, checks its exit code and what it says, and returns `a.csv` if it wrote one.
fn expect(line: &str, code: i32, parts: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .args(line.split(' '))
        .env(AS_COMMAND_LINE, "1")
        .current_dir(folder.path())
        .output()
        .unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{said}");
    parts.iter().for_each(|part| assert!(said.contains(part), "{part:?} is not in:\n{said}"));
    std::fs::read_to_string(folder.path().join("a.csv")).unwrap_or_default()
}

const TESTS: &[(&str, fn())] = &[
    ("a_wrong_count_fails_and_is_named", || {
        let parts = [
            "doubler said 20, which is wrong (the published count is 10); bitmask said 10",
            "FAILED: wrong answers from doubler.",
        ];
        assert!(
            expect("compare --sizes 5 --solvers bitmask,doubler --csv a.csv", 1, &parts)
                .contains(",ok,20,wrong,")
        );
        expect("count 5 --solver doubler", 1, &["the published count is 10"]);
    }),
    ("without_a_published_count_it_is_a_dispute", || {
        let csv = expect(
            "compare --sizes 5 --two-color --solvers array,join,doubler --repeat 1 --csv a.csv",
            1,
            &["array, join said 40; doubler said 80"],
        );
        assert_eq!(csv.matches(",disputed,").count(), 3);
    }),
    ("an_invalid_placement_is_wrong", || {
        expect("compare --task first --sizes 5 --solvers diagonal", 1, &["(0,0) and (1,1) attack"]);
        expect("first 5 --solver diagonal", 1, &["diagonal gave an invalid placement"]);
    }),
    ("a_panic_is_a_row_and_the_run_goes_on", || {
        let csv = expect(
            "compare --sizes 4..5 --solvers panics,array --repeat 1 --csv a.csv",
            1,
            &["index out of bounds", "crashes of panics"],
        );
        assert_eq!((csv.matches(",crash,").count(), csv.matches(",correct,").count()), (2, 2));
    }),
    ("a_hang_is_killed_and_is_no_failure", || {
        let csv = expect(
            "compare --sizes 4..6 --solvers hangs --timeout 3 --csv a.csv",
            0,
            &["> 3.00 s", "skipped"],
        );
        assert_eq!(
            [",ok,", ",timeout,", ",skipped,"].map(|status| csv.matches(status).count()),
            [5, 1, 1]
        );
    }),
    ("state_kept_between_solves_is_caught", || {
        drop(expect("compare --sizes 5 --solvers never-resets", 1, &["different answers"]))
    }),
    ("printing_does_no_harm", || {
        drop(expect("compare --sizes 9 --solvers chatty --repeat 1", 0, &["OK"]))
    }),
    ("peak_memory_is_each_solvers_own", || {
        let csv = expect(
            "compare --sizes 4..5 --solvers hog,array --repeat 1 --timeout 60 --csv a.csv",
            0,
            &[],
        );
        for cells in csv
            .lines()
            .skip(1)
            .map(|row| row.split(',').collect::<Vec<_>>())
            .filter(|_| cfg!(target_os = "linux"))
        {
            assert_eq!(cells[17].parse::<u64>().unwrap() > 100 << 20, cells[1] == "hog");
        }
    }),
    ("verify_shrinks_a_failure", || {
        let said = [
            "slips fails to count on this 4x4 board",
            "count 4 --block",
            "it panicked: index out of bounds",
            "FAILED: slips, panics.",
        ];
        expect("verify --solvers slips,array,panics", 1, &said);
        let failure =
            queenlab::verify_solver(registry().get("slips").unwrap(), 7).unwrap_err().to_string();
        assert_eq!(failure.matches(" x").count(), 2, "{failure}");
    }),
    ("the_released_example_still_runs", || {
        let folder = tempfile::tempdir().unwrap();
        for (line, expected) in [
            ("", "OK, all answers agree: 7 problems"),
            ("verify --solvers sets", "OK: 1 solver"),
            ("solvers", "sets"),
        ] {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command
                .args(line.split_whitespace())
                .env(AS_RELEASED_EXAMPLE, "1")
                .current_dir(folder.path());
            let output = command.output().unwrap();
            assert!(
                output.status.success()
                    && String::from_utf8_lossy(&output.stdout).contains(expected),
                "{output:?}"
            );
        }
    }),
    ("names_must_be_new_and_typable", || {
        assert!(
            ["Bitmask", "", "a,b", "a b"]
                .iter()
                .all(|name| registry().register(Faulty(name, |_, count| count)).is_err())
        );
    }),
];

fn main() -> ExitCode {
    if std::env::var_os(AS_RELEASED_EXAMPLE).is_some() {
        return released::run();
    }
    if std::env::var_os(AS_COMMAND_LINE).is_some() {
        return queenlab::run_cli(&registry(), std::env::args_os());
    }
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), TESTS.iter().map(trial).collect()).exit_code()
}
