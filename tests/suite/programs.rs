//! `verify` and `compare` on programs as people write them.

use std::path::Path;

use crate::cli::{Sandbox, assert_has};

/// Runs `verify` on a shell script, and checks its exit code and what it says.
#[track_caller]
pub fn verify(flags: &str, script: &str, code: i32, parts: &[&str]) {
    let said =
        Sandbox::new().write("a.sh", script).run(&format!("verify {flags} -- sh a.sh")).exits(code);
    assert_has(&said, parts);
}

#[test]
fn every_sample_output_gets_its_verdict() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/outputs");
    let mut answers = csv::Reader::from_path(folder.join("answers.csv")).unwrap();
    for record in answers.records().map(Result::unwrap) {
        let sandbox = Sandbox::new();
        sandbox.write("out.txt", std::fs::read(folder.join(&record[0])).unwrap());
        let code = i32::from(&record[3] == "wrong");
        let said =
            sandbox.run(&format!("verify --sizes {} -- cat out.txt", &record[1])).exits(code);
        assert_has(&said, &[["OK: right for n", "WRONG ANSWER"][code as usize]]);
        if record[2].contains("placements") {
            sandbox.run(&format!("check {} --solutions out.txt", &record[1])).exits(code);
        }
    }
}

#[test]
fn the_way_to_pass_the_size_is_found() {
    for (script, understood) in [
        (
            "printf 'Size? '; read n; echo There are $(queenlab count $n) solutions",
            "reads n from standard input; it prints the count",
        ),
        ("queenlab count $1", "takes n as an argument"),
        ("while read n; do queenlab count $n; done", "for several sizes in one run"),
        ("read t; while read n; do queenlab count $n; done", "the number of cases and then n"),
        (
            "read n; read m; [ $n = \"$m\" ] && queenlab first $n",
            "reads n twice; it prints one solution drawn as a board",
        ),
    ] {
        verify("--timeout 60", script, 0, &[understood, "OK: right for n = 1 to 14."]);
    }
    verify(
        "",
        "queenlab list 6",
        0,
        &["takes no n", "right for n = 6, the only size that it solves"],
    );
    verify("", "queenlab count 4..9", 0, &["right for n = 4 to 9, the only sizes"]);
    verify(
        "",
        "for n in 4 5; do echo Board of size $n; queenlab list $n --style coords; done",
        0,
        &["right for n = 4, 5"],
    );
}

#[test]
fn right_programs_with_habits_pass() {
    let count = "read n; queenlab count $n";
    verify("", &format!("{count}; exit 10"), 0, &["right for n = 1 to 14", "void main"]);
    let refuses = "[ $1 -lt 4 ] && echo N must be at least 4 && exit 1; queenlab list $1 --style coords | tr '()' '[]'";
    verify("", refuses, 0, &["right for n = 4 to 10; it refuses n = 1 to 3"]);
    for none in ["", "echo -1", "echo Impossible.", "echo 无解"] {
        let script = format!(
            "read n; case $n in 2|3) {none};; *) queenlab first $n --style columns --one-based;; esac"
        );
        verify("", &script, 0, &["one solution as columns from 1", "right for n = 1 to 14"]);
    }
    let twice =
        "read n; echo Backtracking:; queenlab first $n; echo Branch and bound:; queenlab first $n";
    verify("", twice, 0, &["one solution", "right for n = 1 to 14"]);
    let debugging = "read n; echo [0, 1, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]; queenlab list $n";
    verify("", debugging, 0, &["right for n = 1 to 10"]);
    let one_per_line = "for c in $(queenlab list 6 --style columns); do echo Queen at $c; done";
    verify("", one_per_line, 0, &["all solutions as columns", "right for n = 6"]);
    let from_a_start = "read n; echo Initial state: $(seq $n); echo Final state: $(queenlab first $n --style columns --one-based)";
    verify("--sizes 4..9", from_a_start, 0, &["right for n = 4 to 9"]);
    let sticks = "read n; echo >> runs; seed=$(wc -l < runs); [ $((seed % 3)) = 0 ] && echo No solution found || queenlab first $n --seed $seed";
    verify("", sticks, 0, &["at random", "OK: right for n = 1 to 14"]);
}

#[test]
fn a_program_that_asks_again_refuses_the_size() {
    let script = "n=0; while [ $n -lt 4 -o $n -gt 9 ]; do printf 'How many queens? (4-9)'; read n || yes 'How many?'; done; queenlab list $n";
    verify("", script, 0, &["right for n = 4 to 9; it refuses n = 1 to 3, 10"]);
    verify("--sizes 10", script, 1, &["printing too much"]);
}

#[test]
fn the_count_may_end_a_table_of_smaller_sizes() {
    let table = "read n; for k in $(seq $n); do echo n = $k: $(queenlab count $k) solutions, $k$([ $k = 3 ] && echo µs || echo ms); done";
    verify("--sizes 1..9", table, 0, &["it prints the count", "right for n = 1 to 9"]);
    verify(
        "--sizes 1..9 --prints count",
        &table.replace("count $k", "count $k --unique"),
        1,
        &["for n = 4, its count is 1"],
    );
    verify("", "for n in 4 5 6 10; do echo $n $(queenlab count $n); done", 0, &["n = 4 to 6, 10"]);
}

#[test]
fn a_table_of_counts_is_judged_as_far_as_it_gets() {
    // The digits of 73712 could be five columns.
    verify(
        "",
        "queenlab count 1..13",
        0,
        &["it prints the count", "right for n = 1 to 13, the only"],
    );
    let endless = format!("echo '{}'; exec sleep 99", "4 2\n5 10\n6 4\n7 40");
    verify(
        "--timeout 3",
        &endless,
        0,
        &["right for n = 4 to 7; its sizes after n = 7 took too long."],
    );
    verify("--timeout 3", &endless.replace("40", "41"), 1, &["for n = 7, its count is 41"]);
    verify("--timeout 3 --sizes 4..8", &endless, 1, &["TIME-OUT"]);
}

#[test]
fn a_queen_may_be_the_number_of_its_square() {
    let script = "read n; queenlab list $n --style columns | awk -v n=$n '{ for (i = 1; i <= NF; i++) $i += (i - 1) * n + 1; print }'";
    verify("--sizes 1..8", script, 0, &["all solutions as numbered squares from 1", "n = 1 to 8"]);
    let spoiled = script.replace("; print", "; $2 += NR == 3; print");
    verify("--sizes 1..8", &spoiled, 1, &["for n = 5, solution 3 is invalid"]);
}

#[test]
fn a_solution_may_be_drawn_under_the_caption_of_the_steps() {
    let script = "read n; show() { echo Current board:; queenlab first $n --solver bitmask | sed \"$(($1 + 1)),\\$s/Q/./; $2\"; }
        for placed in $(seq $n); do show $placed; done; echo Solution exists:; show $n EDIT";
    verify("--sizes 4..8", &script.replace("EDIT", ""), 0, &["one solution", "n = 4 to 8"]);
    verify(
        "--sizes 4..8",
        &script.replace("EDIT", "1h\\;2g"),
        0,
        &["Warning: for n = 4, its last placement"],
    );
}

#[test]
fn a_menu_gets_the_lines_that_are_given_for_it() {
    let script = "echo 1. Exit; echo 2. Count; printf 'Your choice: '; read choice
        [ \"$choice\" = 2 ] && read n && echo Solutions: $(queenlab count $n)";
    verify("", script, 1, &["It asks for more than n", "--stdin"]);
    verify("--sizes 1..8 --stdin '2,{n}'", script, 0, &["OK: right for n = 1 to 8"]);
    let wrong = script.replace("count $n", "count $n --block 0,1");
    verify(
        "--sizes 4..8 --stdin '2,{n}'",
        &wrong,
        1,
        &["for n = 4, its count is 1", "--stdin 2,{n} --sizes 4"],
    );
    let fixed = "echo 1. Anneal; echo 2. Backtrack; echo 3. Exit; read choice; [ $choice = 2 ] && queenlab first 6";
    verify("--stdin 2", fixed, 0, &["right for n = 6, the only size"]);
}

#[test]
fn a_size_may_be_named_on_the_line_of_its_solution() {
    let script = "for n in 8 16; do echo Found in iteration: $((n + 3)).
        echo \"Solution for n=$n: ($(queenlab first $n --style columns | sed 's/ /, /g'))\"; done";
    verify("", script, 0, &["right for n = 8, 16"]);
    verify("", &script.replace("s/ /", "s/ 5/ 6/; s/ /"), 1, &["for n = 8", "attack each other"]);
}

#[test]
fn a_usage_message_is_no_answer() {
    let wants_a_mode = "[ \"$1\" = seq ] || { echo Usage: a seq N; echo Example: a seq 16 6; exit 1; }; queenlab count $2";
    verify("", wants_a_mode, 1, &["UNREADABLE OUTPUT: it asks for other arguments"]);
    let always_zero = "[ $# = 1 ] || { echo 'Usage: a N' >&2; exit 1; }; echo 0 solutions";
    verify("", always_zero, 1, &["takes n as an argument", "WRONG ANSWER"]);
    verify("", "echo 'Usage: a, without arguments'; queenlab list 6", 0, &["right for n = 6"]);
}

#[test]
fn one_solution_many_times_is_right_only_if_one_is_wanted() {
    let script = "read n; for k in $(seq $n); do queenlab first $n --solver bitmask; echo; done";
    verify("--sizes 4..8", script, 1, &["solution 2 repeats solution 1", "`--prints one` says so"]);
    verify("--sizes 4..8 --prints one", script, 0, &["right for n = 4 to 8"]);
}

#[test]
fn numbers_in_a_path_or_under_a_statistic_are_no_counts() {
    let script = "read n; echo Solutions:; queenlab count $n; echo Nodes:; echo $((n * 9)); echo The solutions are in /tmp/run7/a.txt";
    verify("--sizes 1..8", script, 0, &["right for n = 1 to 8"]);
}

#[test]
fn a_solution_may_stay_on_show_after_its_last_step() {
    let steps = "for k in 1 2 3; do queenlab first 6 | awk -v k=$k 'NR > k { gsub(/Q/, \".\") } 1'; echo; done";
    let end = "for again in 1 2 3; do queenlab first 6; echo; done";
    verify("", &format!("{steps}; {end}"), 0, &["one solution", "right by luck"]);
    verify("", end, 1, &["solution 2 repeats solution 1"]);
}

#[test]
fn wrong_programs_fail_wherever_they_are_wrong() {
    let slow_start = "read n; sleep 0.6; [ $n -ge 9 ] && echo 7 || queenlab count $n";
    verify("--timeout 4", slow_start, 1, &["for n = 9, its count is 7, but the right one is 352"]);
    let crashes = "read n; [ $n -ge 13 ] && kill -SEGV $$; queenlab count $n";
    verify("", crashes, 1, &["CRASH: for n = 13", "It is right for n = 1 to 12.", "at most 12x12"]);
    verify("--format plain", crashes, 1, &["CRASH"]);
    let dumps = "queenlab list 7; kill -SEGV $$";
    verify("--sizes 4..8", dumps, 1, &["UNREADABLE OUTPUT: for n = 4", "killed by SIGSEGV"]);
    verify("--sizes 4..8 --prints all", dumps, 1, &["CRASH: for n = 4"]);
    verify("--sizes 4..8 --takes nothing", dumps, 1, &["CRASH: the program was killed"]);
    let narrow = "read n; echo $(( ($(queenlab count $n) + 32768) % 65536 - 32768 ))";
    verify("", narrow, 1, &["for n = 13, its count is 8176", "only 16 bits"]);
    verify(
        "",
        "read n; queenlab list $n; echo Total: $(( $(queenlab count $n) + (n == 7) ))",
        1,
        &["for n = 7, its count is 41"],
    );
    verify(
        "",
        "read n; queenlab list $n; echo No solution exists",
        1,
        &["\"no solution\" is wrong"],
    );
    verify(
        "",
        "read n; [ $n = 9 ] || queenlab first $n",
        1,
        &["WRONG ANSWER: for n = 9, it prints no answer"],
    );
    verify(
        "",
        "t=0; while read n; do t=$((t + $(queenlab count $n))); echo $t; done",
        1,
        &["in case 2", "left over"],
    );
    verify("--sizes 4..8", "queenlab list 8", 1, &["solves only n = 8"]);
    verify("--prints states", "read n; echo Stuck in a local minimum", 1, &["it solved no board"]);
}

#[test]
fn a_size_is_left_out_only_after_a_time_out() {
    let script = "read n; [ $n -ge 10 ] && sleep 600; queenlab count $n";
    verify("--timeout 4", script, 0, &["right for n = 1 to 9; n = 10 took too long"]);
    verify("--timeout 4 --sizes 9..10", script, 1, &["TIME-OUT: for n = 10"]);
}

#[test]
fn two_readings_are_both_shown_and_a_flag_decides() {
    let rivals = "echo 92 2057";
    verify(
        "--sizes 8",
        rivals,
        1,
        &["UNREADABLE OUTPUT", "could be 92", "or 2057", "--answer REGEX"],
    );
    // Across sizes, the published counts cannot be chance.
    let script = "read n; echo $(queenlab count $n) $((n * n + 1))";
    verify("--sizes 4..8", script, 0, &["Not judged: for n = 5, the number in \"10 26\""]);
    verify("--sizes 4..8 --answer '^(\\d+) '", script, 0, &["OK"]);
    verify("--sizes 4..8 --answer '\\d+$'", script, 1, &["its count is 17"]);
    verify("", "echo 92", 1, &["--sizes N decides"]);
    verify("--sizes 8", "echo 92", 0, &["OK"]);
    verify("--sizes 7", "echo 92", 1, &["WRONG ANSWER"]);
    let examples = "queenlab list 8 --limit 3; echo 92 solutions";
    verify("", examples, 0, &["its list is shortened for n = 8"]);
    verify("--prints all,count", examples, 1, &["is missing"]);
    verify("", "queenlab list 8 --limit 3", 1, &["UNREADABLE OUTPUT", "`--prints some`"]);
    verify("--prints some,count", examples, 0, &["OK"]);
}

#[test]
fn a_strict_format_says_when_only_the_wording_is_wrong() {
    let script = "read n; echo Enter n: Solutions: $(queenlab count $n)";
    verify("--format plain", script, 1, &["UNREADABLE OUTPUT", "Only its prompts or wording fail"]);
    verify(
        "--format plain",
        &script.replace("$n)", "$n --unique)"),
        1,
        &["Besides its wording, an answer is wrong"],
    );
    verify(
        "--format acwing843",
        "queenlab judge acwing843 | sed 's/Q$/Q /'",
        1,
        &["ends with a space"],
    );
    verify(
        "--format uva750",
        "queenlab judge uva750 | sed '4s/^ 1      1 5/ 1      5 1/'",
        1,
        &["WRONG ANSWER"],
    );
}

#[test]
fn check_counts_attacks_and_reads_models() {
    let check = |arguments: &str, text: &str| {
        Sandbox::new().feed(&format!("check {arguments} --solutions -"), text)
    };
    assert_has(&check("", "0 1 2 3 4").exits(1), &["10 attacking pairs"]);
    let model =
        "c a comment\ns SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8 9\nv -10 -11 -12 -13 -14 15 -16 0\n";
    check("", model).ok();
    assert_has(&check("4", &model.replace("-1 2", "1 -2")).exits(1), &["attack"]);
    // With (0,0) blocked, `cnf` numbers the other 15 squares.
    check("4 --block 0,0", "s SATISFIABLE\nv 1 -2 -3 -4 -5 -6 7 8 -9 -10 -11 -12 -13 14 -15 0\n")
        .ok();
    check("3", "s UNSATISFIABLE\n").ok();
    check("4", "s UNSATISFIABLE\n").exits(1);
}

#[test]
fn compare_takes_the_same_programs() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.sh", "printf 'n? '; read n; queenlab list $n")
        .write("b.sh", "echo Found $(queenlab count $1) solutions in 4 ms");
    let common = "--solvers none --repeat 1 --timeout 60 --force --csv a.csv";
    sandbox
        .run(&format!(
            "compare --sizes 3..6 --external 'a=sh a.sh' --external 'b=sh b.sh' {common}"
        ))
        .ok();
    assert_eq!(sandbox.rows("a.csv").iter().filter(|row| row["verdict"] == "correct").count(), 8);
    sandbox.run(&format!("compare --task first --sizes 3,6 --external 'a=sh a.sh' {common}")).ok();
    let said = sandbox.run("compare --sizes 4..5 --format lanqiao --solvers array --repeat 1 --timeout 60 --external 'j=queenlab judge lanqiao'").ok();
    assert_has(&said, &["two colors", "40  agreed"]);
}
