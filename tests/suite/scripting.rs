//! What a user's script can rely on: exit codes, results in the forms that programs read, and stored files.

use crate::cli::{Sandbox, assert_has};

fn sandbox() -> Sandbox {
    Sandbox::with_files_of(&["docs/examples", "tests/fixtures"])
}

/// Runs each shell line, and compares its output, with `/` for a line break.
fn assert_outputs(cases: &[(&str, &str)]) {
    let sandbox = sandbox();
    for (line, expected) in cases {
        assert_eq!(sandbox.shell(line).ok().trim_end().replace('\n', "/"), *expected, "{line}");
    }
}

#[test]
fn results_have_their_documented_form_and_order() {
    assert_outputs(&[
        ("queenlab count 7 --two-color --block 0,0", "408"),
        ("queenlab count 8 --queen d4", "8"),
        ("queenlab count --board board.txt --solver sat-cubes:product", "1"),
        ("queenlab list --board board.txt | head -n 2", ". Q x . . ./. . . Q . ."),
        ("queenlab first 2..4 --two-color | head -n 5", "no solution//no solution//. W B ."),
        ("queenlab list 7 --unique --style columns --limit 2", "0 2 4 6 1 3 5/0 3 6 2 5 1 4"),
        ("queenlab list 5 --style columns --solver permutation --limit 2", "0 2 4 1 3/4 2 0 3 1"),
        (
            "printf '2\\n4 1\\n6 0\\n' | queenlab judge batch | tail -n 3",
            "(0,2) (1,0) (2,3) (3,1)/2/4",
        ),
        ("echo 6 | queenlab judge p1219", "2 4 6 1 3 5/3 6 2 5 1 4/4 1 5 2 6 3/4"),
        ("queenlab trace 4 --solver whole-board | grep profile", "profile: 1, 16, 88, 144, 48"),
        ("queenlab trace 8 --solver propagate | tail -n 1", "nodes: 1165; full boards: 92"),
    ]);
}

#[test]
fn a_seed_gives_the_same_placement_and_formula() {
    let formula = "queenlab cnf 12 --two-color --block 1,2 --seed 1 --projection both --encoding";
    assert_outputs(&[
        ("queenlab first 30 --style columns --seed 7 | cut -c 1-20", "23 7 18 10 1 9 24 5"),
        ("queenlab first 30 --style columns --seed 7 --solver propagate | cut -c 1-9", "23 6 20 2"),
        ("queenlab first 12 --style columns --solver sat --seed 2", "8 6 1 9 2 5 10 4 11 0 3 7"),
        ("queenlab first 8 --solver annealing --seed 1 --style columns", "6 3 1 7 5 0 2 4"),
        (&format!("{formula} pairwise | cksum"), "2743231216 69344"),
        (&format!("{formula} sequential | cksum"), "2771753726 44637"),
        (&format!("{formula} binary | cksum"), "3662040036 58531"),
        (&format!("{formula} commander | cksum"), "887838937 51520"),
        (&format!("{formula} product | cksum"), "3087735992 44663"),
    ]);
}

#[test]
fn a_check_ends_with_0_or_1() {
    let sandbox = sandbox();
    for (line, code) in [
        ("queenlab list 6 | queenlab check 6 --solutions - --complete", 0),
        ("echo 1 3 2 0 | queenlab check --solutions -", 1),
        ("echo 2 4 1 3 | queenlab check 4 --solutions - --complete", 1),
        ("echo no solution | queenlab check 4 --solutions -", 1),
        ("printf '1 3 0 2\\n2 0 3 1\\nTotal: 2\\n' | queenlab check 4 --solutions - --complete", 0),
        ("printf '1 3 0 2\\n2 0 3 1\\nSolutions: 3\\n' | queenlab check 4 --solutions -", 1),
        ("queenlab cnf 8 | sed 's/^-2 -11 0/-2 -3 0/' | queenlab check 8 --cnf -", 1),
        ("queenlab verify --format acwing843 -- sh -c 'echo Q; exit 3'", 1),
        ("queenlab verify --timeout 60 homework.c", 1),
        ("queenlab verify --timeout 60 --format uva11195 queens.c", 1),
        ("queenlab verify --timeout 60 -- queenlab list 6", 0),
        (
            "queenlab verify --sizes 4..6 --prints all --takes argument -- queenlab list --limit 1",
            1,
        ),
        ("queenlab compare --sizes 5 --solvers array --external 'mine=echo 11' --repeat 1", 1),
    ] {
        assert_eq!(sandbox.shell(line).code, Some(code), "{line}");
    }
}

/// A shard that an earlier version counted must fit the shards of this one.
#[test]
fn shards_have_the_jobs_of_earlier_versions() {
    for (solver, lines) in [
        ("join", ["scheme halves1-358eceed\n", "jobs 9\ndone 290\npartial-sum 356\n"]),
        ("parity", ["scheme colors1-b11cebdf\n", "jobs 8\ndone 29\npartial-sum 420\n"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("count 10 --solver {solver} --shard 2/3 --checkpoint a.ckpt")).ok();
        assert_has(&sandbox.read("a.ckpt"), &["problem qaa0a42bc52ab6b28\n", lines[0], lines[1]]);
    }
}

#[test]
fn csv_columns_keep_their_places_and_values() {
    let sandbox = sandbox();
    let summary =
        sandbox.shell("queenlab report v1-measurements.csv --format csv | cut -d, -f1-32");
    assert_eq!(summary.ok(), sandbox.read("v1-summary.csv"));

    sandbox.run("compare --sizes 4 --solvers array --repeat 1 --csv new.csv").ok();
    for stored in
        ["v1-measurements.csv", "v2-measurements.csv", "v3-measurements.csv", "v4-measurements.csv"]
    {
        let stored = sandbox.read(stored);
        assert!(sandbox.read("new.csv").starts_with(stored.lines().next().unwrap()));
    }
}

#[test]
fn stored_engine_and_assignment_files_open() {
    let sandbox = sandbox();
    assert_has(&sandbox.run("solvers --engines v2-engines.toml").ok(), &["cp-sat", "ganak"]);
    sandbox.shell("mkdir class; sed 's/other > 0/other >= 0/' homework.c > class/fixed.c").ok();
    sandbox.run("grade class --assignment v3-assignment.toml --csv a.csv").ok();
    // The program counts, which is worth 40 points, and reads no grid.
    assert_eq!(sandbox.rows("a.csv")[0]["score"], "40");
}
