//! `verify` on local searches, which show their states, fail now and then, and say so in many ways.

use crate::cli::{Sandbox, assert_has};
use crate::programs::verify;

/// Sets `n`, counts the runs in `run`, and defines a valid placement and an invalid one. Both change
/// from run to run.
const START: &str = "read n; echo >> runs; run=$(wc -l < runs)
    good() { queenlab first $n --seed $run --style columns; }
    bad() { yes $((run % n)) | head -$n | xargs; }\n";

#[track_caller]
fn search(script: &str, code: i32, parts: &[&str]) {
    verify("--sizes 5..8", &format!("{START}{script}"), code, parts);
}

/// Logs of a search that ends in `END`.
const LOGS: [&str; 6] = [
    "for h in 5 3; do echo Current h: $h; echo Current State; bad; done; echo Current h: 0; echo Current State; END; echo Solution Found!; echo State changes: $run",
    "for h in 5 3; do bad; echo heuristic: $h; echo Total moves: $run; done; END; echo heuristic: 0",
    "echo Board:; bad; echo Solution:; END",
    "echo Initial solution:; bad; for g in 1 2; do echo Generation $g, best solution: $(bad); done; echo Solution found after $run generations; END",
    "echo Stuck, restarting; bad; echo Stuck, restarting; bad; echo Final state:; END; echo Conflicts: 0",
    "echo No conflicts found; END; echo Time in milliseconds:; echo $run",
];

#[test]
fn only_the_state_that_a_search_ends_in_is_judged() {
    for log in LOGS {
        search(&log.replace("END", "good"), 0, &["one solution", "at random", "n = 5 to 8."]);
        search(&log.replace("END", "bad"), 1, &["WRONG ANSWER: for n = 5", "attack each other"]);
        // Most tries would be right, but the first is not, and claims to be.
        let unlucky = "if [ $n = 9 -a ! -e tried ]; then touch tried; bad; else good; fi";
        let script = format!("{START}{}", log.replace("END", unlucky));
        verify("--sizes 8,9", &script, 1, &["WRONG ANSWER: for n = 9"]);
    }
}

#[test]
fn a_search_that_admits_its_failure_gets_more_tries() {
    for failure in [
        "echo Final state:; bad; echo Conflicts: 2",
        "echo Initial board:; bad; echo No solution found",
        "echo Stuck in a local minimum; echo Final solution:; bad",
        "echo FAIL",
    ] {
        let script = format!(
            "if [ $((run % 7)) = 0 ]; then echo Final state:; good; echo Conflicts: 0; else {failure}; fi"
        );
        search(&script, 0, &["OK: right for n = 5 to 8."]);
    }
    let stuck = "if [ $n = 6 ]; then echo FAIL; bad; else queenlab first $n --style columns; fi";
    verify(
        "",
        &format!("{START}{stuck}"),
        0,
        &["it gave up on n = 6", "Warning: it did not solve n = 6"],
    );
    search(stuck, 1, &["WRONG ANSWER: for n = 6, it gave up in each of"]);
    let blind = "[ $n = 6 ] && echo No solution found || queenlab first $n";
    search(blind, 1, &["for n = 6, \"no solution\" is wrong"]);
}

#[test]
fn no_run_is_forgotten() {
    let once = "if [ $n = 8 -a ! -e tried ]; then touch tried; bad; else good; fi";
    search(once, 1, &["WRONG ANSWER: for n = 8"]);
}

#[test]
fn a_number_that_is_never_zero_excuses_nothing() {
    let script = "if [ $n = 6 -a $((run % 2)) = 1 -o $n = 7 ]; then bad; else good; fi; echo Conflicts: $run";
    search(script, 1, &["WRONG ANSWER", "attack each other"]);
}

#[test]
fn a_list_that_changes_from_run_to_run_is_no_local_search() {
    let racy = "echo Solutions:; queenlab list $n --style columns | sed $((run % 2 + 1))d";
    search(racy, 1, &["all solutions", "is missing"]);
    let wordy = "queenlab list $n --style columns | sed '3s/^./0 0/; s/$/\\nconflicts: 17/'";
    search(wordy, 1, &["all solutions", "solution 3 is invalid"]);
    search("good; echo 3", 0, &["Not judged: for n = 5, the number in \"3\""]);
}

#[test]
fn a_flag_says_that_placements_are_states() {
    let script = format!("{START}bad; bad; good");
    verify("--sizes 5..8", &script, 0, &["Not judged: for n = 5, a placement in line 1"]);
    // With the same seed in every run, only the flag shows that it may give up.
    let seeded = "read n; [ $n = 6 ] && echo Stuck || queenlab first $n";
    verify("", seeded, 1, &["UNREADABLE OUTPUT: for n = 6", "`--prints states`"]);
    verify("--prints states", seeded, 0, &["it gave up on n = 6"]);
    verify(
        "--sizes 5..8 --prints some",
        &format!("{START}{}", LOGS[1].replace("END", "good")),
        1,
        &["attack"],
    );
}

#[test]
fn every_size_of_every_run_is_judged() {
    let script = "echo >> runs; run=$(wc -l < runs)
        for n in 8 16; do
            columns=$(queenlab first $n --style columns --seed $run)
            if [ $n = 16 ] && [ $run -ge 2 ]; then SPOIL; fi
            echo Solution for n=$n: $columns
        done";
    let gives_up = script.replace("SPOIL", "echo Could not find one.; continue");
    verify("", &gives_up, 0, &["right for n = 8, 16"]);
    // The runs with other input only find out that it takes no n.
    let once = "[ \"$(cat)$1\" = 5 ] && [ ! -e erred ] && touch erred && columns=$(seq 0 15)";
    let errs_once = script.replace("SPOIL", once);
    verify("", &errs_once, 1, &["for n = 16", "attack each other"]);
}

/// Its output is too long for the repeated runs that would show it to be random.
#[test]
fn a_search_with_a_very_long_log_is_not_blamed() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            srand(getpid());
            puts("[0, 0, 0, 0, 0, 0, 0, 0]");
            for (int step = 0; step < 5000; step++) {
                printf("[0, 4, 7, 5, 2, 6, 1, 3]\n[1, 1, %d, %d, 2, 6, 1, 3]\n", rand() % 8, rand() % 8);
                printf("%1000s\n", "");
            }
        }"#;
    let text = Sandbox::new().write("a.c", source).run("verify --timeout 60 a.c").out;
    assert!(text.contains("OK: right") || text.contains("UNREADABLE"), "{text}");
}

/// The runs for n = 7 and 8 are too slow to be repeated, so a smaller board must show that they differ.
#[test]
fn a_slow_search_is_not_blamed_where_there_is_no_solution() {
    let script = format!("{START}case $n in 2) sleep 60;; 7 | 8) sleep 1.1;; esac; good");
    verify("--timeout 2 --sizes 2,5,6", &script, 0, &["at random", "it does not end for n = 2"]);
}

/// Its own board takes most of the time limit, so only the copies with other sizes can be run again.
#[test]
#[ignore = "needs Python"]
fn a_slow_search_of_a_fixed_size_is_seen_to_be_random_in_its_copies() {
    let source = "import random, time\nN = 30\nqueens = list(range(N))\n\
        def is_safe(): return all(abs(queens[a] - queens[b]) != b - a for b in range(N) for a in range(b))\n\
        if N == 30: time.sleep(1.1)\n\
        random.shuffle(queens)\n\
        while N < 10 and not is_safe(): random.shuffle(queens)\n\
        print(queens, 'Solved' if is_safe() else 'This is the best board')";
    let said = Sandbox::new().write("a.py", source).run("verify --timeout 2 a.py").ok();
    assert_has(&said, &["at random", "are right for n = 4 to 9"]);
}

/// Without its 0, each of the first two states is a solution for n = 5 that counts from 1.
#[test]
fn states_that_start_with_a_zero_are_not_solutions_of_a_smaller_board() {
    let others = "2 5 3 1 4 0\n3 1 2 5 0 4\n".repeat(50);
    let log = format!("0 1 3 5 2 4\n0 2 4 1 3 5\n{others}1 3 5 0 2 4\n");
    let said = Sandbox::new().write("log", log).run("verify --prints states -- cat log").ok();
    assert_has(&said, &["OK: right for n = 6"]);
}

/// Every other run hangs, so no two runs can be compared.
#[test]
fn a_time_out_of_a_search_that_ends_in_another_run_is_no_verdict() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            srand(rand());
            if (remove("../ran") == 0) pause();
            fclose(fopen("../ran", "w"));
            puts("1 3 5 0 2 4");
        }"#;
    let said = Sandbox::new().write("a.c", source).run("verify --timeout 1 a.c").exits(1);
    assert_has(&said, &["UNREADABLE OUTPUT", "did not end within 1 s; another run differs"]);
}

/// At n = 9, each run hangs after another number of its solutions, as if it had been stopped elsewhere.
#[test]
fn an_unfinished_list_is_a_time_out_even_if_the_source_has_random_numbers() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int n, left, queens[9];
        void place(int row) {
            for (int i = 0; row == n && i < n; i++) printf(i + 1 < n ? "%d " : "%d\n", queens[i]);
            if (row == n && n == 9 && --left == 0) for (;;) fflush(stdout);
            for (int column = 0; row < n && column < n; column++) {
                int i = 0;
                while (i < row && queens[i] != column && abs(queens[i] - column) != row - i) i++;
                if (i == row) queens[row] = column, place(row + 1);
            }
        }
        int main(void) { srand(rand()); left = 1 + getpid() % 300; scanf("%d", &n); place(0); }"#;
    let ran = Sandbox::new().write("a.c", source).run("verify --timeout 1 --sizes 9 a.c");
    let said = ran.exits(1);
    assert!(said.contains("did not end within 1 s") && !said.contains("differs"), "{said}");
}
