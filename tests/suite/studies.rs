//! `compare` with jobs, shards, limits and several builds, and the files that commands may replace.

use crate::cli::{Sandbox, assert_has};

const STUDY: &str = "compare --family queens --sizes 8 --param 1..3 --instances 2 --timeout 60";

/// The `columns` of each row, sorted.
fn samples(sandbox: &Sandbox, file: &str, columns: &str) -> Vec<String> {
    let rows = sandbox.rows(file);
    let cells = rows
        .iter()
        .map(|row| columns.split(' ').map(|column| &*row[column]).collect::<Vec<_>>().join(" "));
    let mut cells: Vec<_> = cells.collect();
    cells.sort();
    cells
}

#[test]
fn jobs_take_the_samples_of_a_plain_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{STUDY} --repeat 2 --csv plain.csv")).ok();
    sandbox.run(&format!("{STUDY} --repeat 2 --csv jobs.csv --jobs 3")).ok();
    let columns = "solver problem round seed answer verdict nodes conflicts study";
    assert_eq!(samples(&sandbox, "jobs.csv", columns), samples(&sandbox, "plain.csv", columns));
    assert_eq!(samples(&sandbox, "jobs.csv", "jobs timeout_ns"), ["3 60000000000"; 24]);
}

#[test]
fn the_command_of_a_study_repeats_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{STUDY} --seed 5 --csv a.csv")).ok();
    sandbox.shell(&format!("{} --timeout 60 --csv b.csv", sandbox.rows("a.csv")[0]["study"])).ok();
    let columns = "solver problem_id seed answer study";
    assert_eq!(samples(&sandbox, "b.csv", columns), samples(&sandbox, "a.csv", columns));
}

#[test]
fn shards_are_joined_and_a_missing_one_is_named() {
    let sandbox = Sandbox::new();
    for shard in 1..=3 {
        sandbox.run(&format!("{STUDY} --shard {shard}/3 --csv {shard}.csv")).ok();
    }
    let cpu = &sandbox.rows("2.csv")[0]["cpu"];
    sandbox.write("2.csv", sandbox.read("2.csv").replace(cpu, "another"));
    let ran = sandbox.run("report 1.csv 2.csv 3.csv --format standings");
    assert_has(&ran.err, &["the shards ran on 2 kinds of machine"]);
    sandbox.write("standings.csv", ran.ok());
    assert_eq!(
        samples(&sandbox, "standings.csv", "solver runs solved not_run"),
        ["propagate 6 6 0", "sat 6 6 0", "virtual best 6 6 0"]
    );
    assert_has(&sandbox.run("report 1.csv 2.csv 3.csv").ok(), &["the family queens"]);
    assert_has(&sandbox.run("report 1.csv 3.csv").err, &["shard 2/3 is missing"]);

    let first_board: String = sandbox.read("3.csv").split_inclusive('\n').take(3).collect();
    let ran = sandbox.write("part.csv", first_board).run("report 1.csv 2.csv part.csv");
    assert_has(&ran.err, &["shard 3/3 is unfinished: it lacks 1 board"]);

    sandbox.run(&format!("{STUDY} --seed 1 --shard 3/3 --csv other.csv")).ok();
    sandbox.run("report 1.csv 2.csv other.csv").refused(2, "shards of different studies");
    sandbox.run(&format!("{STUDY} --shard 2/3 --csv 1.csv --resume")).refused(2, "--shard 1/3");
    sandbox
        .run(&format!("{STUDY} --repeat 2 --shard 1/3 --csv 1.csv --resume"))
        .refused(2, "--repeat 1");
    sandbox.run(&format!("{STUDY} --shard 1/7")).refused(2, "has only 6");
}

#[test]
fn a_longer_limit_runs_the_time_outs_again() {
    let sandbox = Sandbox::new();
    let line = "compare --sizes 8,9 --solvers column --repeat 2 --csv a.csv --resume --timeout";
    sandbox.run(&format!("{line} 0.000002")).ok();
    assert_eq!(samples(&sandbox, "a.csv", "n status"), ["8 timeout", "9 skipped"]);
    sandbox.run(&format!("{line} 0.000001")).refused(2, "a longer --timeout");
    sandbox.run(&format!("{line} 60")).ok();
    assert_eq!(samples(&sandbox, "a.csv", "n status"), ["8 ok", "8 ok", "9 ok", "9 ok"]);
}

#[test]
fn the_tour_has_a_short_limit_unless_it_resumes_a_longer_one() {
    let sandbox = Sandbox::new();
    sandbox.run("compare --task first --repeat 1 --csv tour.csv").ok();
    assert_eq!(sandbox.rows("tour.csv")[0]["timeout_ns"], "200000000");
    sandbox.run("compare --task first --repeat 1 --sizes 4 --csv a.csv").ok();
    sandbox.run("compare --task first --repeat 1 --csv a.csv --resume").ok();
    assert!(sandbox.rows("a.csv").iter().all(|row| row["timeout_ns"] == "3000000000"));
}

#[test]
fn files_of_schemas_2_and_3_resume_with_every_cell_kept() {
    for stored in [
        include_str!("../fixtures/v2-measurements.csv"),
        include_str!("../fixtures/v3-measurements.csv"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("old.csv", stored).write("a.csv", stored);
        let study = "--family diagonals --sizes 8 --param 4..8:2 --instances 3 --solvers propagate,sat,hill-climb";
        sandbox.run(&format!("compare {study} --repeat 2 --timeout 60 --csv a.csv --resume")).ok();
        let (old, new) = (sandbox.rows("old.csv"), sandbox.rows("a.csv"));
        assert_eq!([old.len(), new.len()], [27, 54]);
        for (old, new) in old.iter().zip(&new) {
            assert!(old.iter().all(|(column, cell)| column == "schema" || new[column] == *cell));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sample_over_the_memory_limit_has_its_own_status() {
    let sandbox = Sandbox::new();
    // Ten million queens need 280 MB, in the worker and in a program alike.
    sandbox.write(
        "big.sh",
        "read n; [ $n -lt 100 ] || n=10000000; exec queenlab first $n --style columns",
    );
    let line = "compare --task first --sizes 8,10000000 --solvers min-conflicts --external 'mine=sh big.sh'";
    let said = sandbox.run(&format!("{line} --repeat 1 --timeout 60 --memory 60 --csv a.csv")).ok();
    assert_has(&said, &["out of memory"]);
    assert_eq!(
        samples(&sandbox, "a.csv", "n status memory_limit_bytes"),
        [
            "10000000 out-of-memory 60000000",
            "10000000 out-of-memory 60000000",
            "8 ok 60000000",
            "8 ok 60000000"
        ]
    );
}

#[cfg(unix)]
#[test]
fn the_seed_and_the_threads_are_passed_on_or_not_claimed() {
    let sandbox = Sandbox::new();
    sandbox.write("told.sh", "echo $@ >> told.txt; echo s UNSATISFIABLE");
    let programs = "--external-sat 'told=sh told.sh {seed} {threads} {timeout}' --external 'untold=queenlab first {n}'";
    let settings =
        "--task first --sizes 3 --solvers none --seed 7 --repeat 2 --threads 2 --timeout 59.5";
    let ran = sandbox.run(&format!("compare {settings} {programs} --csv a.csv"));
    assert_has(&ran.err, &["the command of untold has no {threads}"]);
    ran.ok();
    assert_eq!(sandbox.read("told.txt"), "7 2 60\n8 2 60\n");
    assert_eq!(
        samples(&sandbox, "a.csv", "solver seed threads"),
        ["told 7 2", "told 8 2", "untold  1", "untold  1"]
    );
}

#[cfg(unix)]
#[test]
fn one_source_with_two_sets_of_flags_is_two_series() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        "#include <stdio.h>\nint counts[] = {1, 1, 0, 0, 2, 10, 4, 40, ANSWER};\n\
        int main(void) { int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", counts[n % 9]); }",
    );
    let compare = |flags: &str, rest: &str| {
        let line = format!("compare --sizes 8 --solvers none --repeat 1 --timeout 60 {rest}");
        crate::cli::Ran::from(sandbox.command(&line).env("CFLAGS", flags).output().unwrap())
    };
    compare("-DANSWER=92 -O0", "--external a.c --csv a.csv").ok();
    compare("-DANSWER=92 -O3", "--external a.c --csv b.csv").ok();
    assert_has(&sandbox.run("report a.csv b.csv").ok(), &["a.c (-O0)", "a.c (-O3)"]);
    assert_has(&sandbox.rows("b.csv")[0]["build"], &["-DANSWER=92 -O3; cc"]);
    compare("-DANSWER=92 -O3", "--external a.c --csv a.csv --resume")
        .refused(2, "another build of a.c");

    let both = "--external 'right=CFLAGS=-DANSWER=92 a.c' --external 'wrong=CC=cc CFLAGS=\"-O1 -DANSWER=91\" a.c'";
    compare("", &format!("{both} --csv c.csv")).exits(1);
    assert_eq!(samples(&sandbox, "c.csv", "solver answer"), ["right 92", "wrong 91"]);
}

#[cfg(unix)]
#[test]
fn the_flags_of_verify_say_how_a_program_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "menu.sh",
        "read choice; [ $choice = go ] || exit; read n; echo 5 x$(queenlab count $n)y 7",
    );
    let flags = r"--stdin 'go,{n}' --answer 'x(\d+)y'";
    sandbox.run(&format!("compare --sizes 6 --solvers none --external 'a=sh menu.sh' {flags} --repeat 1 --timeout 60 --csv a.csv")).ok();
    assert_eq!(
        samples(&sandbox, "a.csv", "answer setup"),
        [r"4 sh menu.sh, --stdin go,{n} --answer x(\d+)y"]
    );
    sandbox.run("compare --takes stdin").refused(2, "needs a program in --external");
}

#[cfg(target_os = "linux")]
#[test]
fn a_time_out_has_the_cpu_time_of_the_whole_process_tree() {
    let sandbox = Sandbox::new();
    // The script itself only waits.
    sandbox.write("outer.sh", "queenlab count 24 --solver column --threads 1; echo");
    sandbox.run("compare --task first --sizes 8 --solvers none --external-sat 'a=sh outer.sh' --repeat 1 --timeout 3 --csv a.csv").ok();
    assert!(sandbox.rows("a.csv")[0]["cpu_ns"].parse::<u64>().unwrap() > 50_000_000);
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_parallel_run_keeps_its_samples_and_leaves_no_process() {
    use crate::cli::{eventually, is_running, signal};

    for name in ["TERM", "KILL"] {
        let sandbox = Sandbox::new();
        sandbox.write("slow.sh", "grep Cpus_allowed_list /proc/self/status >> cores; setsid sleep 600 & echo $! >> ids; wait");
        let line = "compare --task first --sizes 4,5 --solvers column --external-sat 'slow=sh slow.sh' --repeat 1";
        let child = sandbox
            .write("ids", "")
            .command(&format!("{line} --timeout 600 --jobs 2 --csv a.csv"))
            .spawn()
            .unwrap();
        eventually(|| sandbox.read("ids").lines().count() == 2);
        signal(&child, name);
        child.wait_with_output().unwrap();
        assert_eq!(samples(&sandbox, "a.csv", "n solver status")[0], "4 column ok");
        eventually(|| !sandbox.read("ids").lines().any(is_running));

        let cores = sandbox.read("cores");
        let cores: Vec<_> = cores.lines().collect();
        assert!(std::thread::available_parallelism().unwrap().get() < 2 || cores[0] != cores[1]);
    }
}

#[test]
fn only_our_own_pages_and_pictures_are_replaced_without_force() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", include_str!("../fixtures/v1-measurements.csv"));
    let page = "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>Mine</title>";
    let picture = "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"0 0 9 9\"/>";
    for (line, file, own) in [
        ("report a.csv --html", "a.html", page),
        ("report a.csv --svg", "a.svg", picture),
        ("trace 4 --html", "a.html", page),
    ] {
        sandbox.write(file, own).run(&format!("{line} {file}")).refused(2, "without --force");
        assert_eq!(sandbox.read(file), own);
        sandbox.run(&format!("{line} {file} --force")).ok();
        sandbox.run(&format!("{line} {file}")).ok();
    }
    sandbox.run("report a.csv --pgfplots a.csv --force").refused(2, "the same file");
}

#[cfg(target_os = "linux")]
#[test]
fn the_limits_of_the_shell_give_a_message_and_leave_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", include_str!("../fixtures/v1-measurements.csv"));
    sandbox
        .shell("ulimit -f 4; queenlab report a.csv --html a.html")
        .refused(3, "cannot write a.html");
    let ran =
        sandbox.shell("ulimit -f 4; queenlab compare --sizes 4..8 --solvers array --csv b.csv");
    assert_has(&ran.err, &["cannot write b.csv"]);
    ran.exits(3);
    assert_eq!(sandbox.shell("ls -A").ok(), "a.csv\nb.csv\n");

    sandbox.write("wide.cnf", "p cnf 20000000 1\n20000000 0\n");
    sandbox
        .shell("ulimit -v 1500000; queenlab check 4 --cnf wide.cnf")
        .refused(3, "20000000 variables needs about");
}
