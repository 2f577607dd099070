//! `--assignment`, for `verify` and `grade`

use expect_test::expect;

use crate::cli::{Sandbox, assert_has};
use crate::sources::c_program;

const COUNTING: &str = include_str!("../../docs/examples/counting.toml");
const TECHNIQUES: &str = include_str!("../../docs/examples/techniques.toml");

/// A backtracking search for one solution.
pub fn finder(before_searching: &str) -> String {
    format!(
        r#"#include <stdio.h>
        int n, q[200];
        int place(int r) {{
            for (q[r] = 0; r < n && q[r] < n; q[r]++) {{
                int ok = 1;
                for (int e = 0; e < r; e++) ok &= q[e] != q[r] && q[e] - e != q[r] - r && q[e] + e != q[r] + r;
                if (ok && place(r + 1)) return 1;
            }}
            return r == n;
        }}
        int main() {{
            scanf("%d", &n); {before_searching}
            if (!place(0)) return puts("no solution"), 0;
            for (int r = 0; r < n; r++) printf("%d ", q[r]);
        }}"#
    )
}

/// Counts the solutions in so many `colors` on a grid of 1 and 0.
pub fn grid_counter(colors: usize) -> String {
    format!(
        r#"#include <stdio.h>
        int n, allowed[12][12];
        long count(int left, int row, int c, int l, int r) {{
            if (row == n) return left == 1 ? 1 : count(left - 1, 0, 0, 0, 0);
            long total = 0;
            for (int column = 0; column < n; column++) {{
                int q = 1 << column;
                if (allowed[row][column] && !((c | l | r) & q)) {{
                    allowed[row][column]--;
                    total += count(left, row + 1, c | q, (l | q) * 2, (r | q) / 2);
                    allowed[row][column]++;
                }}
            }}
            return total;
        }}
        int main() {{
            scanf("%d", &n);
            for (int i = 0; i < n * n; i++) scanf("%d", &allowed[i / n][i % n]);
            printf("%ld\n", count({colors}, 0, 0, 0, 0));
        }}"#
    )
}

const LOCAL_SEARCH: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    int n, q[200];
    int attacks(int r, int c) {
        int total = 0;
        for (int e = 0; e < n; e++) total += e != r && (q[e] == c || abs(q[e] - c) == abs(e - r));
        return total;
    }
    int main() {
        scanf("%d", &n);
        for (int step = 0; step < 200000; step++) {
            int left = 0, r = 0, best = 0, ties = 0;
            for (int e = 0; e < n && step % 1000 == 0; e++) q[e] = rand() % n;
            for (int e = 0; e < n; e++) if (attacks(e, q[e]) && rand() % ++left == 0) r = e;
            if (!left) { for (int e = 0; e < n; e++) printf("%d ", q[e]); return 0; }
            for (int c = 0; c < n; c++) {
                if (attacks(r, c) < attacks(r, best)) best = c, ties = 1;
                else if (attacks(r, c) == attacks(r, best) && rand() % ++ties == 0) best = c;
            }
            q[r] = best;
        }
        puts("gave up");
    }"#;

const ENCODER: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    int n;
    int attack(int a, int b) { return a / n == b / n || a % n == b % n || abs(a / n - b / n) == abs(a % n - b % n); }
    int main() {
        scanf("%d", &n);
        int pairs = 0;
        for (int a = 0; a < n * n; a++) for (int b = 0; b < a; b++) pairs += attack(a, b);
        printf("p cnf %d %d\n", n * n, n + pairs);
        for (int a = 0; a < n * n; a++) printf(a % n == n - 1 ? "%d 0\n" : "%d ", a + 1);
        for (int a = 0; a < n * n; a++) for (int b = 0; b < a; b++) if (attack(a, b)) printf("-%d -%d 0\n", a + 1, b + 1);
    }"#;

/// A student's name, their files, and how their verdict and score start.
type HandIn<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

/// Grades `class`, and asserts that each student's own `verify` says what their feedback says.
#[track_caller]
fn assert_marks(assignment: &str, class: &[HandIn<'_>]) -> Sandbox {
    let sandbox = Sandbox::new();
    // No test may depend on the speed of the machine.
    let patient =
        assignment.replace("timeout = 10\n", "").replace("[[part]]", "[[part]]\ntimeout = 60");
    sandbox.write("lab.toml", patient);
    for (student, files, _) in class {
        for (name, source) in *files {
            sandbox.write(&format!("class/{student}/{name}"), source);
        }
    }
    sandbox.run("grade class --assignment lab.toml --csv a.csv").ok();
    for (student, _, expected) in class {
        let feedback = sandbox.read(&format!("feedback/{student}.txt"));
        let (heading, body) = feedback.split_once("\n\n").unwrap();
        let (body, _) = body.split_once("\n(Checksums").unwrap();
        let summary = heading.split_once(": ").unwrap().1;
        assert!(summary.starts_with(expected), "{feedback}");
        let own = sandbox.run(&format!("verify class/{student} --assignment lab.toml"));
        assert_has(
            &own.exits(i32::from(*expected != "right, 100")),
            &[body, &format!("Result: {summary}")],
        );
    }
    sandbox
}

#[test]
fn each_part_is_graded_on_the_program_that_does_it() {
    let (counter, two_colors) = (&*c_program(""), &*grid_counter(2));
    let wrong = &*c_program("if (n == 7) n = 8;");
    let prompting = two_colors.replace(
        "i++) scanf(",
        r#"i++) printf(i % n ? "" : "Row %d (%d numbers): ", i / n + 1, n), scanf("#,
    );
    let menu = counter.replace("main()", "main(int argc, char **argv)");
    let menu = menu.replace("scanf(", "if (argc > 1) puts(argv[1]); scanf(");
    let sandbox = assert_marks(
        COUNTING,
        &[
            (
                "both",
                &[("a.c", two_colors), ("b.c", counter), ("c.c", &grid_counter(1))],
                "right, 100",
            ),
            ("half", &[("a.c", counter)], "incomplete, 40 of"),
            ("slip", &[("a.c", wrong), ("b.c", two_colors)], "wrong, 96 of"),
            ("one-color", &[("a.c", counter), ("b.c", &grid_counter(1))], "wrong, 4"),
            ("broken", &[("a.c", counter), ("b.c", "int main() { oops }")], "build-failed, 40 of"),
            ("prompts", &[("a.c", counter), ("b.c", &prompting)], "right, 100"),
            ("menu", &[("a.c", &menu)], "needs-a-look, no score"),
            ("packed", &[("a.c", counter), ("b.rar", "Rar!")], "needs-a-look, no score"),
        ],
    );
    let rows = sandbox.rows("a.csv");
    let both = rows.iter().find(|row| row["name"] == "both").unwrap();
    let cells =
        ["program", "points", "points: Count", "points: 2n queens"].map(|column| &both[column]);
    assert_eq!(cells, ["b.c; a.c", "100", "40", "60"]);
}

#[test]
fn file_patterns_tell_two_parts_with_one_task_apart() {
    let backtracking = ("Backtracking.c", &*finder(""));
    let (local, sat) = (("src/local.c", LOCAL_SEARCH), ("sat.c", ENCODER));
    let rooks = ENCODER.replace("|| abs(a / n - b / n) == abs(a % n - b % n)", "");
    assert_marks(
        TECHNIQUES,
        &[
            ("all", &[backtracking, local, sat], "right, 100"),
            ("rooks", &[backtracking, local, ("sat.c", &rooks)], "wrong, 70 of"),
            ("no-formula", &[backtracking, local], "incomplete, 70 of"),
            (
                "misnamed",
                &[backtracking, ("search.c", LOCAL_SEARCH), sat],
                "needs-a-look, no score",
            ),
        ],
    );
}

#[test]
fn a_right_program_does_not_make_up_for_a_wrong_one() {
    let (right, wrong) = (&*c_program(""), &*c_program("if (n == 7) n = 8;"));
    assert_marks(
        "[[part]]\ntask = 'count'\nsizes = '4..8'\npoints = 5",
        &[
            ("old", &[("queens.c", right), ("queens_old.c", wrong)], "right, 100"),
            ("example", &[("queens.c", wrong), ("example.c", right)], "wrong, 80"),
            ("two", &[("a.c", wrong), ("b.c", right)], "needs-a-look"),
            (
                "broken",
                &[("queens.c", "int main() { oops }"), ("reference.c", right)],
                "needs-a-look",
            ),
            ("only-a-test", &[("test.c", right)], "right, 100"),
        ],
    );
}

#[test]
#[ignore = "needs Python, Java and C++"]
fn a_named_function_is_called_in_each_language() {
    let search = format!("{} {{ {} }}", crate::sources::SIGNATURE, crate::sources::SEARCH);
    let java = format!("class A {{ {search} int howMany(int n) {{ return count(n, 0, 0, 0); }} }}");
    let cpp =
        format!("{search} int how_many(int n) {{ return count(n, 0, 0, 0); }} int main() {{}}");
    let python = format!(
        "{}\ndef how_many(n):\n    return count(n)\nprint('hello')",
        crate::downloads::PYTHON_SEARCH
    );
    assert_marks(
        "[[part]]\ntask = 'count'\nsizes = '4..8'\npoints = 5\nfunction = 'how_many'",
        &[
            ("java", &[("A.java", &java)], "right, 100"),
            ("cpp", &[("a.cpp", &cpp)], "right, 100"),
            ("python", &[("a.py", &python), ("b.py", "print(1)")], "right, 100"),
            ("absent", &[("a.py", "print(1)")], "needs-a-look"),
        ],
    );
}

#[test]
fn gradescope_gets_a_test_for_each_part() {
    let sandbox = Sandbox::new();
    sandbox.write("lab.toml", COUNTING).write("submission/a.c", c_program(""));
    // The first run replaces the autograder's fallback, and the second the file of the first.
    sandbox.write("results/results.json", r#"{"score": 0, "output": "The autograder crashed."}"#);
    for _ in 0..2 {
        sandbox
            .run("verify submission --assignment lab.toml --gradescope results/results.json")
            .exits(1);
    }
    let results: serde_json::Value =
        serde_json::from_str(&sandbox.read("results/results.json")).unwrap();
    assert_eq!(
        [&results["score"], &results["tests"][0]["score"], &results["tests"][1]["max_score"]],
        [40.0, 40.0, 60.0]
    );
    assert_eq!([&results["output_format"], &results["tests"][1]["status"]], ["text", "failed"]);
    sandbox
        .run("verify submission --assignment lab.toml --gradescope lab.toml")
        .refused(2, "is not a file of results");
}

#[test]
fn a_task_may_be_in_capitals_and_a_part_s_name_too() {
    let part = |name, sizes| {
        format!("[[part]]\nname = '{name}'\ntask = 'COUNT'\nsizes = '{sizes}'\npoints = 5\n")
    };
    let wrong = &*c_program("if (n == 7) n = 8;");
    let sandbox = assert_marks(
        &(part("Q1", "4..6") + &part("Q2", "5..8")),
        &[("ann", &[("a.c", wrong)], "wrong, 87")],
    );
    let table = sandbox.run("grade class --assignment lab.toml --csv a.csv --html a.html").ok();
    assert_has(&table, &["Q2: WRONG ANSWER: for n = 7"]);
    assert_has(&sandbox.read("a.html"), &["data-column=\"Q1\">5<", "data-column=\"Q2\">3.75<"]);
}

#[test]
fn a_mistake_in_the_assignment_gets_its_line_and_cause() {
    let sandbox = Sandbox::new();
    for (right, wrong, message) in [
        (
            "\"count\"",
            "\"cuont\"",
            expect![
                "lab.toml:6:8: unknown variant `cuont`, expected one of `count`, `list`, `one`, `grid`, `judge`, `cnf`"
            ],
        ),
        (
            "sizes = \"1..10\"",
            "size = 8",
            expect![
                "lab.toml:7:1: unknown field `size`, expected one of `name`, `task`, `rules`, `colors`, `format`, `sizes`, `points`, `timeout`, `memory`, `files`, `function`, `variables`, `breaks-symmetry`"
            ],
        ),
        (
            "sizes = \"1..10\"",
            "",
            expect![[r#"lab.toml:6:8: this part needs sizes, such as sizes = "4..10""#]],
        ),
        (
            "1..10",
            "10..1",
            expect!["lab.toml:7:9: the range 10..1 is empty; write the smaller size first"],
        ),
        ("1..10", "1..40", expect!["lab.toml:7:9: this task takes n = 1 to 27, not 28"]),
        ("= 40", "= nan", expect!["lab.toml:8:10: points must be from 0.01 to 1000000"]),
        ("points = 40", "", expect!["lab.toml:4:1: missing field `points`"]),
        ("colors = 2", "colors = 3", expect!["lab.toml:15:10: colors must be 1 or 2"]),
        (
            "colors = 2",
            "function = 'f'",
            expect![
                "lab.toml:15:12: a function gets only n, so its task must be count, list or one"
            ],
        ),
        (
            "colors = 2",
            "files = '[a'",
            expect!["lab.toml:15:9: this is no file pattern: invalid range pattern"],
        ),
        (
            "\"grid\"\ncolors = 2",
            "'judge'\nformat = 'uva1195'",
            expect![[r#"lab.toml:15:10: unknown format "uva1195"; did you mean "uva11195"?"#]],
        ),
        ("\"2n queens\"", "\"Count\"", expect!["lab.toml:12:1: two parts are named Count"]),
        (COUNTING, "", expect!["lab.toml: there is no [[part]]"]),
    ] {
        sandbox.write("lab.toml", COUNTING.replace(right, wrong));
        message.assert_eq(sandbox.run("verify --assignment lab.toml").refusal(2));
    }
}
