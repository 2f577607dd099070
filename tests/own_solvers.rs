//! Faulty solvers, registered as a library user would. This program is the test runner, and also
//! the `queenlab` with those solvers that the tests start.

use std::collections::HashMap;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};

use libtest_mimic::{Arguments, Trial};
use queenlab::{
    Abilities, Context, Encoder, Literal, Problem, Registry, Result, Solution, Solver, Visitor,
    default_solver,
};

/// The variable that tells a copy of this program which program to be.
const ROLE: &str = "QUEENLAB_TEST_ROLE";

#[path = "../examples/own_solver.rs"]
mod own_solver;
#[path = "../examples/traced_solver.rs"]
mod traced_solver;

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

/// A solver that offers a formula with one variable for each row, and one clause.
struct WithFormula;

impl Solver for WithFormula {
    fn name(&self) -> &str {
        "with-formula"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().encoded_by(self)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        default_solver().count(problem, context)
    }
}

impl Encoder for WithFormula {
    fn encode(
        &self,
        problem: &Problem,
        _: &Context,
        add_clause: &mut dyn FnMut(&[Literal]),
    ) -> Result<usize> {
        add_clause(&[Literal::positive(0)]);
        Ok(problem.size())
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
    registry.register(WithFormula).unwrap();
    registry
}

/// Runs the command line, checks its exit code and what it says, and returns `a.csv` if it wrote one.
fn expect(line: &str, code: i32, parts: &[&str]) -> String {
    expect_of("faulty solvers", line, code, parts)
}

fn expect_of(role: &str, line: &str, code: i32, parts: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .args(line.split_whitespace())
        .env(ROLE, role)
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
    ("the_example_solver_is_compared_verified_and_listed", || {
        expect_of("own_solver", "", 0, &["OK, all answers agree: 7 problems"]);
        expect_of("own_solver", "verify --solvers sets", 0, &["OK: 1 solver"]);
        expect_of("own_solver", "solvers", 0, &["sets"]);
    }),
    ("a_solver_from_outside_is_traced", || {
        // The nodes at each depth are those of OEIS A319284.
        let profile = "profile: 1, 8, 42, 140, 344, 568, 550, 312, 92";
        expect_of("traced_solver", "trace 8 --solver upwards --html a.html", 0, &[profile]);
        expect_of("traced_solver", "trace 8 --solver upwards --first", 0, &["full boards: 1"]);
        expect_of("traced_solver", "verify --solvers upwards", 0, &["OK: 1 solver"]);
    }),
    ("the_formula_of_a_solver_from_outside_is_measured", || {
        let csv = expect("compare --sizes 6 --solvers with-formula --repeat 1 --csv a.csv", 0, &[]);
        let mut rows = csv::Reader::from_reader(csv.as_bytes()).into_deserialize();
        let row: HashMap<String, String> = rows.next().unwrap().unwrap();
        assert_eq!([&row["variables"], &row["clauses"]], ["6", "1"]);
    }),
    ("names_must_be_new_and_typable", || {
        assert!(
            ["Bitmask", "dlx", "slips", "", "a,b", "a b"]
                .iter()
                .all(|name| registry().register(Faulty(name, |_, count| count)).is_err())
        );
    }),
];

fn main() -> ExitCode {
    match std::env::var(ROLE).as_deref() {
        Ok("own_solver") => return own_solver::main(),
        Ok("traced_solver") => return traced_solver::main(),
        Ok(_) => return queenlab::run_cli(&registry(), std::env::args_os()),
        Err(_) => {}
    }
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), TESTS.iter().map(trial).collect()).exit_code()
}
