//! `count --checkpoint`, `--shard` and `merge`.

use expect_test::expect;
use sha2::{Digest, Sha256};

use crate::cli::{Ran, Sandbox, assert_has, queenlab};

fn count_shards(sandbox: &Sandbox, problem: &str, shards: usize) -> String {
    let count = |index| {
        let said = sandbox
            .run(&format!("count {problem} --shard {index}/{shards} --checkpoint {index}.ckpt"))
            .ok();
        assert!(said.starts_with(&format!("shard {index}/{shards} is finished")), "{said}");
        format!("{index}.ckpt ")
    };
    (1..=shards).map(count).collect()
}

#[test]
fn merged_shards_equal_the_plain_count() {
    for problem in [
        "12",
        "13",
        "13 --block 0,1 --queen 5,5",
        "10 --two-color",
        "0",
        "1 --two-color",
        "8 --queen 0,0 --queen 1,1",
    ] {
        for shards in [1, 3, 64] {
            let sandbox = Sandbox::new();
            let files = count_shards(&sandbox, problem, shards);
            assert_eq!(
                sandbox.run(&format!("merge {files}")).ok(),
                queenlab(&format!("count {problem} --solver bitmask")).ok(),
                "{problem}"
            );
        }
    }
}

/// Each file was stopped part way, under one of the schemes of format version 1. They also pin down what each job counts.
#[test]
fn stored_checkpoints_resume_on_any_path_and_threads() {
    for (content, problem, count) in [
        (include_str!("../fixtures/v1-open-16.ckpt"), "16", "14772512\n"),
        (include_str!("../fixtures/v1-open-15.ckpt"), "15", "2279184\n"),
        (include_str!("../fixtures/v1-two-color-13.ckpt"), "13 --two-color", "2054853832\n"),
        (include_str!("../fixtures/colors1-open-16.ckpt"), "16", "14772512\n"),
        (include_str!("../fixtures/colors1-open-17.ckpt"), "17", "95815104\n"),
        (
            include_str!("../fixtures/colors1-blocked-16.ckpt"),
            "16 --block 0,1 --block 1,0",
            "13633450\n",
        ),
    ] {
        assert!(!content.contains("partial-sum 0\n"));
        for (simd, threads) in [("auto", 1), ("off", 3)] {
            let sandbox = Sandbox::new();
            sandbox.write("a.ckpt", content).run("merge a.ckpt").refused(2, "a.ckpt is unfinished");
            let line = format!("count {problem} --checkpoint a.ckpt --threads {threads}");
            assert_eq!(
                Ran::from(sandbox.command(&line).env("QUEENLAB_SIMD", simd).output().unwrap()).ok(),
                count
            );
            assert_eq!([sandbox.run(&line).ok(), sandbox.run("merge a.ckpt").ok()], [count; 2]);
        }
    }
}

#[test]
fn shards_that_join_began_are_finished_by_join() {
    let sandbox = Sandbox::new();
    sandbox
        .write("notes.txt", "mine")
        .run("count 12 --shard 2/3 --checkpoint 2.ckpt --solver join")
        .ok();
    sandbox
        .run("count 12 --shard 2/3 --checkpoint 2.ckpt --solver parity")
        .refused(2, "begun by another solver");
    assert_eq!(sandbox.run(&format!("merge {}", count_shards(&sandbox, "12", 3))).ok(), "14200\n");
    assert_has(&sandbox.read("1.ckpt"), &["scheme halves1"]);

    sandbox.run("count 12 --shard 3/3 --checkpoint elsewhere/3.ckpt").ok();
    assert_has(&sandbox.read("elsewhere/3.ckpt"), &["scheme colors1"]);
    sandbox.run("merge 1.ckpt 2.ckpt elsewhere/3.ckpt").refused(2, "with their --solver");
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_untouched() {
    let sandbox = Sandbox::new();
    sandbox.run("count 10 --checkpoint good.ckpt").ok();
    let good = sandbox.read("good.ckpt");
    for (content, arguments, cause) in [
        (good.clone(), "11", "another problem"),
        (good.clone(), "10 --block 0,0", "another problem"),
        (good.clone(), "10 --shard 1/2", "for shard 1/1, not 1/2"),
        (good.replace("724", "725"), "10", "checksum"),
        (good.replace("checkpoint 1", "checkpoint 2"), "10", "later version"),
        ("my notes".into(), "10", "not a checkpoint"),
    ] {
        sandbox
            .write("a.ckpt", &content)
            .run(&format!("count {arguments} --checkpoint a.ckpt"))
            .refused(2, cause);
        assert_eq!(sandbox.read("a.ckpt"), content);
    }
    queenlab("count 10 --checkpoint a --solver bitmask").refused(2, "only with join or parity");
    queenlab("count 9..10 --checkpoint a").refused(2, "one board");
    queenlab("count 10 --checkpoint a --shard 0/2").refused(2, "from 1 to K");
    queenlab("count 10 --shard 1/2").exits(2);
    sandbox.run("count 10 --checkpoint good.ckpt/a").refused(3, "cannot write");
}

#[test]
fn merge_names_what_is_wrong() {
    let sandbox = Sandbox::new();
    count_shards(&sandbox, "12", 3);
    sandbox.run("count 11 --shard 3/3 --checkpoint other.ckpt").ok();
    sandbox.run("count 12 --shard 3/4 --checkpoint quarter.ckpt").ok();
    sandbox.write("copy.ckpt", sandbox.read("2.ckpt"));
    for (files, message) in [
        ("1.ckpt 3.ckpt", expect!["cannot merge: shard 2/3 is missing"]),
        (
            "1.ckpt 2.ckpt 3.ckpt copy.ckpt",
            expect![
                "cannot merge: shard 2/3 is repeated, in 2.ckpt and copy.ckpt, and nothing shows that they were counted apart; to check a shard, count it into a new file"
            ],
        ),
        (
            "other.ckpt 1.ckpt 2.ckpt",
            expect![
                "cannot merge: other.ckpt is for another problem than 1.ckpt; shard 3/3 is missing"
            ],
        ),
        (
            "1.ckpt 2.ckpt quarter.ckpt",
            expect![
                "cannot merge: quarter.ckpt (shard 3/4) is from another split of the work than 1.ckpt (shard 1/3); shard 3/3 is missing"
            ],
        ),
    ] {
        message.assert_eq(sandbox.run(&format!("merge {files}")).refusal(2));
    }
    sandbox.run("merge 1.ckpt 2.ckpt absent.ckpt").refused(2, "cannot read absent.ckpt");
}

#[cfg(unix)]
#[test]
fn a_running_count_owns_its_file_and_saves_on_a_signal() {
    use crate::cli::{eventually, signal};

    let sandbox = Sandbox::new();
    let mut last = String::new();
    for name in ["TERM", "INT"] {
        let child = sandbox.command("count 21 --checkpoint a.ckpt --threads 1").spawn().unwrap();
        // Past a periodic save, so that the lock has moved to a new file.
        eventually(|| {
            std::fs::read_to_string(sandbox.path("a.ckpt"))
                .is_ok_and(|now| now != last && !now.contains("partial-sum 0\n"))
        });
        sandbox.run("count 21 --checkpoint a.ckpt").refused(2, "in use by another process");
        signal(&child, name);
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_has(&ran.err, &["the same command resumes"]);
        assert_eq!(ran.exits(130), "");
        last = sandbox.read("a.ckpt");
    }
    sandbox.run("merge a.ckpt").refused(2, "unfinished");
}

#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_last_good_file() {
    let sandbox = Sandbox::new();
    let stored = include_str!("../fixtures/v1-open-16.ckpt");
    // With a file size limit of 0, every write fails as it would on a full disk.
    let ran = sandbox
        .write("a.ckpt", stored)
        .shell("trap '' XFSZ; ulimit -f 0; queenlab count 16 --checkpoint a.ckpt");
    ran.refused(3, "cannot write a.ckpt");
    assert_eq!(sandbox.read("a.ckpt"), stored);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn merge_refuses_the_shards_of_another_problem_than_the_one_meant() {
    let sandbox = Sandbox::new();
    let count = sandbox.run("count 8 --block 0,0 --checkpoint a.ckpt").ok();
    assert_eq!(sandbox.run("merge a.ckpt -- 8 --block 0,0").ok(), count);
    for other in ["8", "9 --block 0,0", "8 --block 0,0 --two-color"] {
        sandbox
            .run(&format!("merge a.ckpt -- {other}"))
            .refused(2, "a.ckpt is for another problem");
    }
}

/// `file` with another sum, and the checksum that fits it: what a faulty processor would have left.
fn with_sum_changed(sandbox: &Sandbox, file: &str, change: fn(u128) -> u128) {
    let mut body = String::new();
    for line in sandbox.read(file).lines().filter(|line| !line.starts_with("sha256 ")) {
        body += &match line.strip_prefix("partial-sum ") {
            Some(sum) => format!("partial-sum {}\n", change(sum.parse().unwrap())),
            None => format!("{line}\n"),
        };
    }
    let checksum: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
    sandbox.write(file, format!("{body}sha256 {checksum}\n"));
}

#[test]
fn merge_compares_the_shards_that_were_counted_twice() {
    let sandbox = Sandbox::new();
    let files = count_shards(&sandbox, "14", 4);
    sandbox.run("count 14 --shard 2/4 --checkpoint again.ckpt").ok();
    let ran = sandbox.run(&format!("merge {files} again.ckpt"));
    assert_has(&ran.err, &["1 of 4 shards (2", "% of the jobs)", "0 of them on another CPU"]);
    assert_eq!(ran.ok(), "365596\n");

    sandbox.write("far.ckpt", include_str!("../fixtures/colors1-shard-14.ckpt"));
    let ran = sandbox.run(&format!("merge {files} again.ckpt far.ckpt"));
    assert_has(&ran.err, &["2 of 4 shards", "1 of them on another CPU"]);
    assert_eq!(ran.ok(), "365596\n");

    with_sum_changed(&sandbox, "again.ckpt", |sum| sum + 8);
    sandbox.run(&format!("merge {files} again.ckpt")).refused(1, "shard 2/4 adds up to");
}

#[test]
fn merge_holds_an_unpublished_total_against_an_estimate() {
    for (problem, is_open) in [("12 --block 0,1", false), ("10 --two-color", true)] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("count {problem} --checkpoint a.ckpt")).ok();
        let merge = || sandbox.run(&format!("merge a.ckpt -- {problem}"));
        assert_has(&merge().err, &["agrees with a Monte Carlo estimate"]);
        with_sum_changed(&sandbox, "a.ckpt", |sum| sum / 2);
        merge().refused(1, "Monte Carlo");
        with_sum_changed(&sandbox, "a.ckpt", |sum| sum * 4);
        assert_has(&merge().err, &["far above"]);
        merge().exits(if is_open { 1 } else { 0 });
    }
    let sandbox = Sandbox::new();
    sandbox.run("count 8 --queen 0,0 --queen 1,2 --checkpoint none.ckpt").ok();
    assert_has(&sandbox.run("merge none.ckpt").err, &["give the problem after --"]);
    let ran = sandbox.run("merge none.ckpt -- 8 --queen 0,0 --queen 1,2");
    assert_has(&ran.err, &["too rough"]);
    assert_eq!(ran.ok(), "0\n");
}

#[test]
fn an_estimate_names_time_memory_and_shards() {
    for problem in ["14", "12 --solver join", "9 --two-color", "0", "8 --queen 0,0 --queen 1,1"] {
        let said = queenlab(&format!("count {problem} --estimate")).ok();
        assert_has(&said, &["CPU time: ", "all were counted", "memory: ", "shards: 1,"]);
    }
}
