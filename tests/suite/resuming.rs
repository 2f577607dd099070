//! `compare --resume`, and the series that must stay apart.

use crate::cli::{Sandbox, assert_has};

const SCHEMA_1: &str = include_str!("../fixtures/v1-measurements.csv");
/// Both were written with `--task first --board none.txt --solvers sat --external-sat cadical=cadical --repeat 1`.
const OUTSIDERS: [&str; 2] =
    [include_str!("../fixtures/v1-outsiders.csv"), include_str!("../fixtures/v2-outsiders.csv")];

#[test]
fn resuming_takes_exactly_the_missing_samples() {
    let sandbox = Sandbox::new();
    let line =
        "compare --sizes 4..5 --two-color --solvers array,join --repeat 2 --csv a.csv --resume";
    sandbox.run(line).ok();
    let samples = || -> Vec<_> {
        let rows = sandbox.rows("a.csv");
        rows.iter()
            .map(|row| ["solver", "n", "round", "verdict"].map(|column| row[column].clone()))
            .collect()
    };
    let whole = sandbox.read("a.csv").replace("agreed", "unchecked");
    let expected = samples();
    assert_eq!(expected.len(), 8);
    for cut in [0, 20, whole.len() / 2, whole.len() - 30, whole.len() - 1, whole.len()] {
        sandbox.write("a.csv", &whole[..cut]).run(line).ok();
        assert_eq!(samples(), expected, "cut at {cut}");
        let kept = &whole[..whole[..cut].rfind('\n').unwrap_or(0)];
        assert!(sandbox.read("a.csv").replace("agreed", "unchecked").starts_with(kept));
    }
    let before = sandbox.read("a.csv");
    sandbox.run(&format!("{line} --threads 2")).refused(2, "--threads 1");
    assert_eq!(sandbox.read("a.csv"), before);
    sandbox.write("a.csv", "my notes").run(line).refused(2, "not the header");
}

#[test]
fn a_file_of_schema_1_resumes_with_every_row_kept() {
    let sandbox = Sandbox::new();
    let settings =
        "--solvers whole-board,bitmask,sat,join --repeat 3 --timeout 1 --csv a.csv --resume";
    sandbox.write("a.csv", SCHEMA_1).write("old.csv", SCHEMA_1);
    sandbox.run(&format!("compare --sizes 6..9 {settings}")).ok();
    assert_eq!(sandbox.read("a.csv"), SCHEMA_1, "with nothing to add, nothing changes");

    sandbox.run(&format!("compare --sizes 4,6..9 {settings}")).ok();
    let old = sandbox.rows("old.csv");
    let new = sandbox.rows("a.csv");
    assert_eq!(new.len(), old.len() + 12);
    for (old, new) in old.iter().zip(&new) {
        assert!(old.iter().all(|(column, cell)| column == "schema" || new[column] == *cell));
        assert_eq!(new["schema"], "4");
    }
    for row in new.iter().filter(|row| row["solver"] == "sat") {
        assert_eq!([&row["setup"], &row["lineage"]], ["pairwise encoding", "cnf"]);
    }
}

#[test]
fn solvers_that_share_our_encoder_are_one_witness() {
    for stored in OUTSIDERS {
        let said = Sandbox::new().write("a.csv", stored).run("report a.csv").ok();
        assert_has(&said, &["1 problem with no independent check", "no solution  unchecked"]);
    }
}

#[cfg(unix)]
#[test]
fn a_new_run_records_the_shared_encoder() {
    let sandbox = Sandbox::new();
    sandbox.write("none.txt", "Q...\n....\n....\n....").write("no.sh", "echo s UNSATISFIABLE");
    let line =
        "compare --task first --board none.txt --external-sat 'a=sh no.sh' --repeat 1 --timeout 60";
    assert_has(&sandbox.run(&format!("{line} --solvers sat")).ok(), &["no solution  unchecked"]);
    assert_has(&sandbox.run(&format!("{line} --solvers column")).ok(), &["no solution  agreed"]);
}

#[cfg(unix)]
#[test]
fn another_program_under_the_same_name_is_never_pooled() {
    let sandbox = Sandbox::new();
    let run = |rest: &str| sandbox.run(&format!("compare --repeat 1 --timeout 60 --resume {rest}"));
    run("--sizes 8 --solvers array --external 'mine=echo 92' --csv a.csv").ok();
    let before = sandbox.read("a.csv");
    run("--sizes 8 --solvers array --external 'mine=echo 91' --csv a.csv")
        .refused(2, "mine as \"echo 92\", not \"echo 91\"");
    assert_eq!(sandbox.read("a.csv"), before);

    // The same command, after its script has changed.
    sandbox.write("mine.sh", "echo 92");
    run("--sizes 8 --solvers array --external 'mine=sh mine.sh' --csv b.csv").ok();
    sandbox.write("mine.sh", "echo 91");
    run("--sizes 8 --solvers array --external 'mine=sh mine.sh' --csv b.csv")
        .refused(2, "another version of mine");

    sandbox.write("no.sh", "echo s UNSATISFIABLE");
    let sat = "--task first --sizes 3 --solvers array --external-sat 'a=sh no.sh'";
    run(&format!("{sat} --csv c.csv")).ok();
    run(&format!("{sat} --csv c.csv --encoding binary")).refused(2, "pairwise encoding");
    run(&format!("{sat} --csv d.csv --encoding binary")).ok();
    assert_has(
        &sandbox.run("report c.csv d.csv").ok(),
        &["a (sh no.sh, binary encoding)", "a (sh no.sh, pairwise encoding)"],
    );
}

#[cfg(unix)]
#[test]
fn rows_that_do_not_name_their_command_vouch_for_no_program() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", OUTSIDERS[0]).write("none.txt", "Q...\n....\n....\n....");
    let ran = sandbox.run("compare --task first --board none.txt --solvers sat --external-sat 'cadical=echo hi' --repeat 1 --csv a.csv --resume");
    assert_has(&ran.err, &["does not say which command cadical was"]);
    assert_has(&ran.exits(1), &["gave bad output"]);
    assert_eq!(sandbox.rows("a.csv").len(), 3);
}
