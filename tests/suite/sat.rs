//! DIMACS export, certificates, time limits and external SAT solvers.

use queenlab_core::cnf::AtMostOne;

use crate::cli::{Sandbox, assert_has, queenlab};

/// Fourteen rows whose free squares lie in twelve columns, which resolution cannot refute in time.
fn pigeonhole() -> String {
    let row =
        |row: usize| {
            (0..40)
                .map(|column| {
                    if row.is_multiple_of(3) && (column % 3 != 0 || column >= 36) {
                        '0'
                    } else {
                        '1'
                    }
                })
                .collect::<String>()
                + "\n"
        };
    (0..40).map(row).collect()
}

#[test]
fn exported_formulas_have_the_right_models() {
    use varisat::{ExtendFormula, Solver};

    for encoding in AtMostOne::ALL.map(AtMostOne::name) {
        let text = queenlab(&format!("cnf 7 --block 0,2 --seed 5 --encoding {encoding}")).ok();
        let numbers = |line: &str| -> Vec<usize> {
            line.split(' ').filter_map(|word| word.parse().ok()).collect()
        };
        let map: Vec<_> =
            text.lines().filter(|line| line.starts_with("c var ")).map(numbers).collect();
        let shown = numbers(text.lines().find(|line| line.starts_with("c p show")).unwrap());
        assert_eq!(shown, (1..=48).chain([0]).collect::<Vec<_>>());

        let mut solver = Solver::new();
        let mut solutions = Vec::new();
        solver.add_dimacs_cnf(text.as_bytes()).unwrap();
        while solver.solve().unwrap() {
            let queens: Vec<_> = solver
                .model()
                .unwrap()
                .into_iter()
                .filter(|literal| literal.is_positive() && literal.index() < 48)
                .collect();
            let mut squares: Vec<_> = queens
                .iter()
                .map(|queen| format!("({},{})", map[queen.index()][1], map[queen.index()][2]))
                .collect();
            squares.sort();
            solutions.push(squares.join(" ") + "\n");
            solver.add_clause(&queens.iter().map(|&queen| !queen).collect::<Vec<_>>());
        }
        solutions.sort();
        assert_eq!(
            solutions.concat(),
            queenlab("list 7 --block 0,2 --style coords").ok(),
            "{encoding}"
        );
    }
    assert_has(&queenlab("cnf 100").ok(), &["\np cnf 10000 1646900\n"]);
    assert_ne!(queenlab("cnf 6 --seed 1").ok(), queenlab("cnf 6 --seed 2").ok());
}

#[test]
fn certified_counts_say_what_was_checked() {
    for solver in ["", "--solver sat", "--solver sat:commander", "--solver sat-cubes:product"] {
        for board in [
            "0..8",
            "0..6 --two-color",
            "10 --block 0,0 --queen 4,5",
            "5 --queen 0,0 --queen 1,1",
            "6 --queen 0,0",
            "1 --block 0,0",
        ] {
            let ran = queenlab(&format!("count {board} --certify {solver}"));
            assert_has(&ran.err, &["checked: ", "trusted: the CNF encoder"]);
            assert_eq!(ran.ok(), queenlab(&format!("count {board}")).ok(), "{board} {solver}");
        }
    }
    queenlab("count 8 --certify --solver join").refused(2, "writes none");
}

#[test]
fn a_time_limit_stops_one_long_solve() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.txt", pigeonhole());
    for line in ["count", "first", "list", "count --certify"] {
        for solver in ["sat", "sat-cubes:binary"] {
            sandbox
                .run(&format!("{line} --board hard.txt --solver {solver} --timeout 0.2"))
                .refused(3, "time limit");
        }
    }
}

#[cfg(unix)]
#[test]
fn an_external_solver_that_lies_is_caught() {
    for (script, complaint) in [
        ("echo s UNSATISFIABLE; exit 20", "liar said no solution, which is wrong"),
        ("echo s SATISFIABLE; echo v 1 2 3 4 5 6 0; exit 10", "its placement is invalid"),
        ("echo hello", "liar gave bad output"),
        ("echo out of memory >&2; exit 1", "liar crashed: exited with code 1: out of memory"),
    ] {
        let line = "compare --task first --sizes 6 --solvers sat --repeat 1 --external-sat 'liar=sh liar.sh'";
        assert_has(
            &Sandbox::new().write("liar.sh", script).run(line).exits(1),
            &[complaint, "FAILED"],
        );
    }
}

#[test]
#[ignore = "needs cadical; .ci/run installs it and runs this"]
fn cadical_joins_a_comparison() {
    let sandbox = Sandbox::new();
    let externals =
        "--external-sat piped=cadical --external-sat 'filed=cadical -q {cnf}' --encoding product";
    sandbox.run(&format!("compare --task first --sizes 0,3,20 --solvers propagate --repeat 2 --timeout 60 --csv a.csv {externals}")).ok();
    let rows: Vec<_> =
        sandbox.rows("a.csv").into_iter().filter(|row| row["solver"] != "propagate").collect();
    assert_eq!(rows.len(), 12);
    assert!(rows.iter().all(|row| row["verdict"] == "correct"
        && row["clock"] == "process"
        && !row["clauses"].is_empty()));
}
