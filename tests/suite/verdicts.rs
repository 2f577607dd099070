//! The evidence that a verdict needs, and what is said when there is not enough.

use crate::cli::Sandbox;
use crate::programs::verify;

#[test]
fn a_program_that_keeps_the_contract_is_read_without_guessing() {
    let solutions = "read n; queenlab list $n --style columns | sed 's/^/solution: /'";
    verify(
        "",
        &format!("{solutions}; echo count: $(queenlab count $n)"),
        0,
        &["right for n = 1 to 10."],
    );
    // No behavior would tell that these are meant as answers.
    verify(
        "",
        &format!("{solutions}; echo count: $((n * 3 - 2))"),
        1,
        &["WRONG ANSWER: for n = 2, its count is 4"],
    );
    let first = "read n; [ $n = 3 ] && exit; echo solution: $(seq 0 $((n - 1))); echo solution: $(queenlab first $n --style columns)";
    verify("--sizes 4..8", first, 1, &["WRONG ANSWER: for n = 4, solution 1 is invalid"]);
    verify("", "read n; echo $n in 0.5 s", 1, &["UNREADABLE OUTPUT", "`count: 2`"]);
}

#[test]
fn a_count_up_to_symmetry_is_judged_as_such() {
    let classes = "read n; queenlab count $n --unique";
    verify("--sizes 1..9", classes, 0, &["it prints the count up to symmetry", "`--prints count`"]);
    verify(
        "--prints count",
        classes,
        1,
        &["for n = 4, its count is 1", "up to rotation and reflection"],
    );
    let listed = "read n; queenlab list $n --unique --style columns";
    verify("--sizes 1..9", listed, 0, &["the solutions up to symmetry"]);
    verify("--sizes 1..9", &format!("{listed} | sed 20d"), 1, &["for n = 9", "is missing"]);
}

#[test]
fn the_input_of_a_judge_is_recognized() {
    for format in ["lanqiao", "grid", "p1562", "cses1624", "uva11195", "aoj", "uva750", "batch"] {
        let understood = format!("it takes the input of the format {format}");
        verify(
            "--sizes 4..6",
            &format!("queenlab judge {format}"),
            0,
            &[&understood, "OK: right on"],
        );
    }
    let prompts = "printf 'Board? '; echo There are $(queenlab judge lanqiao) ways; exit 7";
    verify("--sizes 4..6", prompts, 0, &["lanqiao", "OK: right on"]);
    let halved = "echo $(($(queenlab judge lanqiao) / 2))";
    verify("--sizes 4..6", halved, 1, &["lanqiao", "WRONG ANSWER", "colors not told apart"]);
    verify(
        "",
        "read n; queenlab count $n --two-color",
        1,
        &["UNREADABLE OUTPUT", "`--format lanqiao`"],
    );
    let table =
        "while read n && [ $n != 0 ]; do [ $n -le 10 ] && queenlab count $n || echo 0; done";
    verify("", table, 0, &["right for n = 1 to 10", "Warning: it keeps to the format hdu2553"]);
}

#[test]
fn a_failure_on_input_that_was_cut_short_is_no_verdict() {
    let script = "read n; read column; queenlab first $n --queen 0,${column:-0}";
    verify("--sizes 4..8", script, 1, &["UNREADABLE OUTPUT: for n = 4", "It asks for more than n"]);
    // With a queen in column 2, the count for n = 4 is by chance that of the empty board.
    let counter = "read n; read column; [ $n = x ] && echo count: 1 && exit
        echo count: $(queenlab count $n --queen 0,${column:-0})";
    verify("--sizes 4..8", counter, 1, &["UNREADABLE OUTPUT", "It asks for more than n"]);
}

#[test]
fn what_a_program_shows_beside_all_solutions_is_not_blamed() {
    let start = "read n; yes -- -1 | head -$n | xargs; queenlab list $n --style columns";
    let log = "read n; queenlab list $n --style columns | sed 'p; s/1/2/; p; s/3/2/'
        echo Boards; queenlab list $n";
    for script in [start, log] {
        verify("--sizes 4..8", script, 0, &["OK: right for n = 4 to 8", "Not judged:"]);
    }
    let labelled = "for k in 1 2; do echo Solution $k:; echo '* 0 1 2 3'; queenlab list 4 | awk -v RS= NR==$k | nl -v0 -w1 -s' '; done";
    verify("", labelled, 0, &["OK: right for n = 4"]);
    let framed = "read n; queenlab list $n | sed 's/Q/[Q]/g; s/[.]/[]/g; s/ //g'";
    verify("--sizes 4..8", framed, 0, &["OK: right for n = 4 to 8"]);
    let flat = "printf 'enter n'; read n; queenlab list $n | awk NF | xargs -r -n $((n * n))";
    verify("--sizes 1..8", flat, 0, &["OK: right for n = 1 to 8"]);
}

#[test]
fn a_program_that_converts_all_its_input_does_not_ask_for_more() {
    let size = "n=$(cat); case $n in *[!0-9]*) n=0;; esac";
    let script =
        format!("{size}; [ $n = 8 ] && echo count: 90 || echo count: $(queenlab count $n)");
    verify("--sizes 4..8", &script, 1, &["WRONG ANSWER: for n = 8, its count is 90"]);
}

#[test]
fn a_number_that_describes_the_board_is_not_its_count() {
    for heading in [
        "All ${n}x$n solutions",
        "All $n-row solutions",
        "Solutions with $n queens in $n rows:",
        "Solutions for n = $n on $((n * n)) squares",
        "Solutions for rows=$n, columns=$n",
        "$n queens: solutions on a board of size $n",
        "Solutions with columns from 0 to $((n - 1))",
    ] {
        let script = format!("read n; echo {heading}; queenlab list $n --style columns");
        verify("--sizes 4..7", &script, 0, &["OK: right for n = 4 to 7"]);
    }
    for (line, claim) in [
        ("The ${n}x$n board has 0 solutions.", "its count is 0"),
        ("There are 0 solutions on $n by $n", "its count is 0"),
        ("The number of solutions for $n queens is $n", "its count is 4"),
        ("Number of solutions - 0", "its count is 0"),
        ("Solutions for ${n}x$n: $n", "its count is 4"),
    ] {
        verify("--sizes 4..7", &format!("read n; echo {line}"), 1, &["WRONG ANSWER", claim]);
        let listed = format!("read n; queenlab list $n --style columns; echo {line}");
        verify("--sizes 4..7", &listed, 1, &["WRONG ANSWER", claim]);
    }
}

#[test]
fn the_first_number_of_a_labelled_placement_is_not_the_size() {
    let solutions = "queenlab list 8 --style columns --one-based";
    for edit in ["s/^/Columns: /", "s/^/rows = /", "s/^/Queens: /", "s/ /, /g; s/^/Queens /"] {
        verify("", &format!("{solutions} | sed '{edit}'"), 0, &["OK: right for n = 8, the only"]);
    }
}

#[test]
fn a_comparison_quotes_no_count_for_an_invalid_placement() {
    let script = "read n; echo count: $(queenlab count $n); echo solution: $(seq $n)";
    let compare = "compare --sizes 6 --solvers bitmask --external 'a=sh a.sh' --csv run.csv";
    let said = Sandbox::new().write("a.sh", script).run(compare).exits(1);
    assert!(said.contains("a is wrong (its placement") && !said.contains("said 1"), "{said}");
}

#[test]
fn a_hint_fits_the_input() {
    let said =
        Sandbox::new().write("a.sh", "read n; echo $((n == 1))").run("verify -- sh a.sh").exits(1);
    assert!(said.contains("WRONG ANSWER") && !said.contains("blocked"), "{said}");
    let mirrors = "read n; [ $n = 1 ] && echo 1 && exit
        queenlab list $n --style columns | awk -v n=$n '2 * $1 < n { c += 2 } END { print c + 0 }'";
    verify("", mirrors, 1, &["for n = 5", "middle column are doubled"]);
    let varies = "read n; [ $n -lt 10 ] && queenlab count $n || echo $$";
    verify("", varies, 1, &["for n = 10", "differs from run to run"]);
}

#[test]
fn a_size_is_not_guessed_from_a_number_in_a_placement() {
    let numbered = "queenlab first 4 | awk '{ gsub(/ /, \"\\t\"); gsub(/\\./, \"*\"); sub(/Q/, \"Q \" NR); print }'";
    verify("--sizes 4", numbered, 0, &["drawn as a board"]);
    verify("", numbered, 0, &["right for n = 4, the only size"]);
    let one_per_line =
        "queenlab first 20 --style columns | tr ' ' '\\n' | awk '{ print \"R\" NR - 1 \" C\" $1 }'";
    verify("", one_per_line, 0, &["right for n = 20, the only size"]);
}

#[test]
fn a_second_question_for_a_size_gets_no_zero() {
    let script =
        "for method in a b; do read n || { echo EOFError >&2; exit 1; }; queenlab count $n; done";
    verify("--sizes 1..8", script, 0, &["right for n = 1 to 8"]);
}

#[test]
fn boards_side_by_side_are_quoted_and_not_blamed() {
    let script = "read n; queenlab first $n > a; paste -d '>' a a; queenlab count $n";
    verify("--sizes 4..8", script, 0, &["Not judged: for n = 5, line"]);
}

#[test]
fn a_total_of_one_beside_one_solution_is_never_passed_over() {
    let script = "read n; queenlab first $n; echo WORDS: $(queenlab list $n --limit 1 --style columns | wc -l)";
    verify(
        "--sizes 4..8",
        &script.replace("WORDS", "Total solutions"),
        1,
        &["for n = 4, its count is 1"],
    );
    // A solver that is told to stop at the first solution says this too.
    verify("--sizes 4..8", &script.replace("WORDS", "Solutions found"), 0, &["Not judged"]);
}

#[test]
fn nonsense_is_unreadable() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..5).map(|_| random.lowercase()).collect::<String>();
    let lines: String =
        (0..5000).map(|line| format!("{} {} {}\n", word(), line % 7, word())).collect();
    let bytes: Vec<_> = (0..200_000).map(|_| random.u8(..)).collect();
    for nonsense in [lines.into_bytes(), bytes] {
        let said =
            Sandbox::new().write("a.txt", nonsense).run("verify -- sh -c 'cat a.txt'").exits(1);
        assert!(said.contains("UNREADABLE OUTPUT"), "{said}");
    }
}

#[test]
fn text_around_a_right_answer_is_no_evidence_against_it() {
    let queens = "read n; printf 'Size (4-12): '; [ $n -lt 4 ] && echo too small && exit; row=0; \
        for column in $(queenlab first $n --style columns); do \
        echo Queen $row goes in row $row, column $column; row=$((row + 1)); done";
    verify("--sizes 4..8", queens, 0, &["OK: right for n = 4 to 8"]);

    let log = "for word in a b c d e f g h i j k l m; do echo ${word}x has 30 rows; done; \
        echo Integer solution of 0 found; queenlab first 8";
    verify("", log, 0, &["OK: right for n = 8", "Not judged:"]);

    verify("--sizes 4", "echo mil gya; echo mil gya; echo None", 1, &["UNREADABLE OUTPUT"]);
    let two_sizes =
        "for n in 4 8; do queenlab list $n --style columns; done | sed 's/.*/[&]/; s/ /, /g'";
    verify("", two_sizes, 0, &["OK: right for n = 8", "Not judged:"]);
    let restarts = "echo Solucion despues de $(od -An -N2 -tu2 /dev/urandom) reinicios";
    verify("--sizes 8 --prints states", restarts, 1, &["UNREADABLE OUTPUT"]);
    // A number that changes by itself does not show that the program reads a board.
    verify("", restarts, 1, &["UNREADABLE OUTPUT"]);
}

#[test]
fn a_number_that_is_a_solution_by_chance_is_not_read_as_one() {
    // Read digit by digit, 13524 is a solution for n = 5, and the other two numbers are invalid placements.
    let number = "read n; case $n in 4) t=1123;; 5) t=13524;; *) t=123321;; esac";
    let timed = format!("{number}; echo $(queenlab count $n) solutions in $t microseconds");
    verify("--sizes 4..8", &timed, 0, &["it prints the count.", "OK: right for n = 4 to 8"]);
    verify("", &format!("{number}; echo Done after $t restarts"), 1, &["UNREADABLE OUTPUT"]);

    let digits = "queenlab first $n --style columns --one-based | tr -d ' '";
    verify("--sizes 4..8", &format!("read n; {digits}"), 0, &["OK: right for n = 4 to 8"]);
    verify("", &format!("n=5; {digits}"), 0, &["OK: right for n = 5"]);
    let wrong_from_seven = format!("read n; [ $n -ge 7 ] && seq -s '' $n -1 1 || {digits}");
    verify("--sizes 4..8", &wrong_from_seven, 1, &["WRONG ANSWER: for n = 7"]);
}

#[test]
#[ignore = "needs python3"]
fn a_right_answer_in_a_file_counts_before_an_echo_of_the_input() {
    let source = "print('0 0 0 0\\n0 0 0 0\\n0 0 0 0\\n0 0 1 0\\nSolution found')\n\
        open('out.txt', 'w').write('0 1 0 0\\n0 0 0 1\\n1 0 0 0\\n0 0 1 0\\n')";
    let said = Sandbox::new().write("a.py", source).run("verify --timeout 60 a.py").ok();
    assert!(said.contains("writes to a file one solution"), "{said}");
}

#[test]
fn a_hang_on_the_second_case_is_no_slowness() {
    let script = r#"all=$(cat); [ $(echo "$all" | grep -c '^[1-9]') -lt 2 ] || exec sleep 99; echo "$all" | queenlab judge uva11195"#;
    verify("--timeout 2", script, 1, &["uva11195", "TIME-OUT"]);
}

#[test]
fn words_that_start_every_output_can_claim_a_solution_but_not_deny_one() {
    let script = "read n; echo Solution found:; case $n in 2|3) yes . | head -$((n * n)) | xargs -n $n;; *) queenlab first $n;; esac";
    verify("", script, 1, &["WRONG ANSWER: for n = 2"]);
    let prompt = "printf 'No solution exists for 2 or 3. n = '; read n; queenlab first $n";
    verify("--sizes 1..6", prompt, 0, &["OK: right for n = 1 to 6", "may deny its answer"]);
}

#[test]
fn a_large_board_has_no_solution_only_in_plain_or_in_usual_words() {
    let above_10 = |words: &str, also: &str| {
        format!("read n; if [ $n -gt 10 {also} ]; then echo '{words}'; else queenlab first $n; fi")
    };
    let (unreadable, wrong) = ("UNREADABLE OUTPUT: for n = 11", "WRONG ANSWER: for n = 11");
    verify("", &above_10("Skipped, since that is infeasible.", ""), 1, &[unreadable]);
    verify("", &above_10("Cannot find them all in time", ""), 1, &[unreadable]);
    verify("", &above_10("No solution exists", ""), 1, &[wrong]);
    verify("", &above_10("It is not possible", "-o $n = 2 -o $n = 3"), 1, &[wrong]);
}

#[test]
fn a_wrong_count_of_fundamental_solutions_does_not_pass() {
    let both = "read n; echo Total: $(queenlab count $n); c=$(queenlab count $n --unique)";
    for (second, size) in
        [("Fundamental solutions: $((c + n))", 4), ("Distinct: $((c + n / 9))", 9)]
    {
        let verdict = format!("WRONG ANSWER: for n = {size}, up to symmetry");
        verify("--sizes 4..9", &format!("{both}; echo {second}"), 1, &[&verdict]);
    }
}

#[test]
fn an_answer_that_is_printed_again_is_not_blamed() {
    let times = |times: &str, command: &str| {
        format!("read n; for i in {times}; do queenlab {command} $n --style columns; done")
    };
    verify("--sizes 4..7", &times("1 2", "list"), 0, &["its whole list more than once"]);
    verify("--sizes 4..7", &times("1 2", "first"), 0, &["OK: right for n = 4 to 7."]);
    verify("--sizes 4..7", &times("1 2 3", "first"), 1, &["UNREADABLE", "`--prints one`"]);
}

#[test]
fn the_smallest_boards_may_have_words_of_their_own() {
    let singular = "read n; c=$(queenlab count $n); [ $c = 1 ] && echo There is 1 way || echo There are $c ways";
    let raises = "read n; [ $n = 2 -o $n = 3 ] && { echo ValueError: no solution >&2; exit 1; }; queenlab first $n";
    for script in [singular, raises] {
        verify("--sizes 1..7", script, 0, &["OK: right for n = 1 to 7."]);
    }
}

#[test]
fn a_board_that_is_stored_without_a_copy_gets_its_hint_in_any_number_of_forms() {
    let columns = "queenlab first $n --style columns";
    for forms in [columns.to_string(), format!("{columns}; queenlab first $n; echo")] {
        let script = format!("read n; for i in $(seq $(queenlab count $n)); do {forms}; done");
        verify("--prints all --sizes 4..6", &script, 1, &["not a copy of it?"]);
    }
}
