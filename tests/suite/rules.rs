//! Other rules on the command line: boards with regions, users' programs, comparisons and checkpoints.

use queenlab::{Context, Error, Problem, Registry, Result, Solver, Task, Visitor};

use crate::cli::{Sandbox, assert_has, queenlab};

/// With `linkedin`, its one solution has the columns 2 0 3 1.
const PUZZLE: &str = "A A B B\nA A C B\nA C C C\nA D D C\n";
const ONCE: &str = "--repeat 1 --timeout 60 --csv a.csv";

/// A C program that reads n and prints the count of the placements in which `CLASH` holds for no two queens.
fn counter(clash: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint n, q[32];
        long go(int r) {{ if (r == n) return 1; long total = 0;
            for (q[r] = 0; q[r] < n; q[r]++) {{ int ok = 1;
                for (int i = 0; i < r && ok; i++) {{ int down = r - i, across = abs(q[r] - q[i]); ok = across && !({clash}); }}
                if (ok) total += go(r + 1); }}
            return total; }}
        int main(void) {{ scanf(\"%d\", &n); printf(\"There are %ld solutions.\\n\", go(0)); }}"
    )
}
const TOROIDAL: &str = "across == down || across + down == n";
const SUPERQUEENS: &str = "across == down || across * down == 2";

#[test]
fn a_board_with_regions_reads_as_people_save_it() {
    for saved in [
        PUZZLE.into(),
        "Daily puzzle\n\nAABB\nAACB\nACCC\nADDC".to_string(),
        "4\n1 1 2 2\n1 1 3 2\n1 3 3 3\n1 4 4 3\n".into(),
        "0011\n0021\n0222\n0332\n".into(),
        "\u{feff}Q;Q;X;X\r\nQ;Q;x;X\r\nQ;x;x;x\r\nQ;q;q;x\r\n".into(),
        "board = [\n  [0, 0, 1, 1],\n  [0, 0, 2, 1],\n  [0, 2, 2, 2],\n  [0, 3, 3, 2],\n]\n".into(),
        "[\"AABB\", \"AACB\", \"ACCC\", \"ADDC\"]".into(),
        ",a,b,c,d\n1,A,A,B,B\n2,A,A,C,B\n3,A,C,C,C\n4,A,D,D,C\n".into(),
        "| A | A | B | B |\n|---|---|---|---|\n| A | A | C | B |\n| A | C | C | C |\n| A | D | D | C |\n".into(),
        "🟥🟥🟦🟦\n🟥🟥🟩🟦\n🟥🟩🟩🟩\n🟥🟨🟨🟩\n".into(),
    ] {
        let listed = Sandbox::new().feed("list --board - --rules linkedin --style columns", &saved).ok();
        assert_eq!(listed, "2 0 3 1\n", "{saved}");
        let with_a_line = Sandbox::new().feed("count --board -", format!("Rules = regions + leap:1:1\n{saved}"));
        assert_eq!(with_a_line.ok(), "1\n", "{saved}");
    }
}

#[test]
fn a_second_grid_blocks_squares_of_the_regions() {
    let count = |marks: &str| {
        Sandbox::new().feed("count --board - --rules linkedin", format!("{PUZZLE}\n{marks}"))
    };
    assert_eq!(count("x...\n....\n....\n....").ok(), "1\n");
    assert_eq!(count("..x.\n....\n....\n....").ok(), "0\n");
    count("...\n...\n...").refused(2, "the regions are 4x4, but the board after them is 3x3");
    count("....\n.?..\n....\n....").refused(2, ":7:2: expected one of");
}

#[test]
fn bad_rules_and_bad_regions_are_named() {
    let open = "....\n".repeat(4);
    for (flags, board, message) in [
        ("--rules linkedin", PUZZLE.replace('D', "C"), "needs 4 regions, but has 3"),
        ("--rules linkedin", PUZZLE.replace("D D", "D E"), "needs 4 regions, but has 5"),
        (
            "--rules linkedin",
            PUZZLE.replace("C B", "C"),
            ":2:5: expected 4 squares in this row, found 3",
        ),
        (
            "--rules linkedin",
            PUZZLE.replace("A A B B", "A A ? B"),
            ":1:5: expected a letter or a number",
        ),
        ("--rules linkedin", format!("{PUZZLE}A B B D"), ":5:1: expected the end of the regions"),
        ("--rules linkedin", "AABBC\nAABB\nAACB\nACCC\nADDC".into(), ":2:4: expected 5 squares"),
        ("", PUZZLE.into(), "add --rules linkedin"),
        ("--rules queens", format!("rules = linkedin\n{PUZZLE}"), "did you mean regions+queens?"),
        ("", format!("rules = torodial\n{open}"), ":1:9: unknown rule \"torodial\""),
        ("", format!("rules: queens + leep:1:2\n{open}"), "unknown rule \"leep:1:2\""),
        ("", format!("rules = queens and knights\n{open}"), "unknown rule"),
        ("", format!("rule = queens + leap:1:2\n{open}"), "unknown setting \"rule\""),
        ("", format!("ruels: toroidal\n{open}"), "unknown setting \"ruels\""),
        ("", format!("variant = queens + leap:1:2\n{open}"), "unknown setting \"variant\""),
        ("", format!("rules = rooks\nrules = toroidal\n{open}"), "an earlier line has other rules"),
    ] {
        Sandbox::new().feed(&format!("count --board - {flags}"), board).refused(2, message);
    }
    queenlab("count 8 --rules leap:0:0").refused(2, "leap:0:0");
    queenlab("count 8 --rules linkedin").refused(2, "need a board with regions");
    assert_eq!(
        Sandbox::new().feed("count --board -", format!("Rules: place four queens\n{open}")).ok(),
        "2\n"
    );
}

#[test]
fn a_board_without_a_solution_is_explained_by_its_regions() {
    let board = "A B C C\nC C C C\nC C C C\nD D D D";
    let explained = Sandbox::new().feed("first --board - --rules linkedin --explain", board).ok();
    assert_has(&explained, &["These 2 lines and regions cannot all", "regions: A B\n", "A B C C"]);
}

#[test]
fn regions_are_colored_only_for_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", PUZZLE);
    let first = "queenlab first --board p.txt --rules linkedin";
    assert_has(&sandbox.shell(&format!("CLICOLOR_FORCE=1 {first}")).ok(), &["\x1b[48;5;", "♛"]);
    let checked = sandbox
        .shell(&format!("{first} | queenlab check --board p.txt --rules linkedin --solutions -"));
    assert_has(&checked.ok(), &["OK"]);
    let wrong = sandbox.feed("check --board p.txt --rules linkedin --solutions -", "1 3 0 2");
    assert_has(&wrong.exits(1), &["(0,1) and (2,0) are in one region"]);
}

#[test]
fn a_seed_gives_the_same_puzzle_in_every_version() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --family regions --sizes 6 --instances 1 --seed 3").ok();
    expect_test::expect![[r#"
        rules = linkedin
        A B B C D D
        B B B C C D
        B B B C D D
        B E E E E D
        B B E F F F
        B F F F F F
    "#]]
    .assert_eq(&sandbox.read("boards/regions-n6-s3-1.txt"));
    assert_eq!(sandbox.run("count --board boards/regions-n6-s3-1.txt").ok(), "1\n");
    sandbox.run("generate --family regions --sizes 3").refused(2, "no placement kept the rules");
    sandbox.run("generate --family blocked --sizes 8").refused(2, "needs --param");
}

#[test]
fn a_program_is_judged_by_the_rules_and_told_if_it_keeps_others() {
    let sandbox = Sandbox::new();
    for (rules, clash) in [("toroidal", TOROIDAL), ("superqueens", SUPERQUEENS)] {
        sandbox.write("a.c", counter(clash));
        assert_has(
            &sandbox.run(&format!("verify a.c --rules {rules} --sizes 1..11")).ok(),
            &["OK: right"],
        );
        assert_has(&sandbox.run("verify a.c").exits(1), &[&format!("say --rules {rules}")]);
    }
    // No count of these rules is published.
    sandbox.write("a.c", counter("across == down || across * down == 3"));
    sandbox.run("verify a.c --rules queens+leap:1:3 --sizes 1..11").ok();
    assert_has(
        &sandbox.run("verify a.c --rules superqueens").exits(1),
        &["WRONG ANSWER", "--rules superqueens"],
    );
    sandbox.write("zero.sh", "read n; echo count: $((n == 1))");
    assert_has(&sandbox.run("verify --rules superqueens -- sh zero.sh").exits(1), &["for n = 10"]);
}

#[test]
fn an_assignment_has_rules_for_each_part() {
    let sandbox = Sandbox::new();
    let part = |rules: &str| {
        format!("[[part]]\ntask = 'count'\nrules = '{rules}'\nsizes = '4..7'\npoints = 10\n")
    };
    sandbox
        .write("me/a.c", counter(TOROIDAL))
        .write("a.toml", part("toroidal"))
        .write("b.toml", part("queens"));
    assert_has(&sandbox.run("verify me --assignment a.toml --unconfined").ok(), &["10 of 10"]);
    sandbox.run("verify me --assignment b.toml --unconfined").exits(1);
    sandbox.write("c.toml", part("toriodal"));
    sandbox
        .run("verify me --assignment c.toml --unconfined")
        .refused(2, "c.toml:3:9: unknown rule");
}

#[test]
fn a_program_for_regions_gets_boards_on_standard_input() {
    let sandbox = Sandbox::new();
    let verify = |format: &str, own: &str, flags: &str| {
        sandbox.run(&format!(
            "verify --rules linkedin --sizes 5,6 {flags} -- queenlab judge {format} --rules {own}"
        ))
    };
    assert_has(&verify("regions", "linkedin", "").ok(), &["format regions,"]);
    assert_has(
        &verify("regions-count", "linkedin", "--prints count").ok(),
        &["format regions-count"],
    );
    assert_has(
        &verify("regions-count", "regions", "--prints count").exits(1),
        &["say --rules regions."],
    );
}

#[test]
fn a_formula_is_checked_against_the_rules() {
    let check = |written: &str, meant: &str| {
        Sandbox::new().feed(
            &format!("check 7 --cnf - --rules {meant}"),
            queenlab(&format!("cnf 7 --rules {written}")).ok(),
        )
    };
    assert_has(&check("toroidal", "toroidal").ok(), &["all were tried (28 solutions)"]);
    assert_has(
        &check("queens", "toroidal").exits(1),
        &["admits an invalid placement", "is missing"],
    );
    assert_has(&check("queens", "semiqueens").exits(1), &["excludes the solution"]);
}

#[test]
fn samples_of_other_rules_are_judged_by_their_own_counts_and_never_pooled() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.c", counter("across == down"));
    let compare = "compare --sizes 7 --solvers bitmask,sat";
    sandbox.run(&format!("{compare} --rules toroidal --external plain.c {ONCE}")).exits(1);
    for row in sandbox.rows("a.csv") {
        let verdict = if row["solver"] == "plain.c" { "wrong" } else { "correct" };
        assert_eq!([&row["rules"], &row["verdict"]], ["toroidal", verdict]);
    }
    sandbox.run(&format!("{compare} {ONCE} --resume")).refused(2, "made with --rules toroidal");
    sandbox.run(&format!("{compare} --repeat 1 --csv b.csv")).ok();
    let report = sandbox.run("report a.csv b.csv").ok();
    assert!(!report.contains("unfinished"), "{report}");
    assert_has(
        &report,
        &["Counting all solutions, toroidal: median", "Counting all solutions: median"],
    );
}

#[test]
fn shards_of_a_count_with_other_rules_merge_and_keep_apart_from_plain_ones() {
    let sandbox = Sandbox::new();
    for shard in 1..=2 {
        sandbox
            .run(&format!("count 13 --rules toroidal --shard {shard}/2 --checkpoint {shard}.txt"))
            .ok();
    }
    assert_eq!(sandbox.run("merge 1.txt 2.txt").ok(), "4524\n");
    sandbox.run("count 13 --shard 1/2 --checkpoint 1.txt").refused(2, "another");
}

/// A solver as it was written before there were rules.
struct ForPlainQueens;

impl Solver for ForPlainQueens {
    fn name(&self) -> &str {
        "mine"
    }

    fn supports(&self, _: &Problem, _: Task) -> Result<()> {
        Ok(())
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        Registry::standard().get("bitmask")?.enumerate(
            &Problem::open(problem.size()),
            context,
            visit,
        )
    }
}

#[test]
fn a_solver_that_declares_no_rules_never_answers_for_plain_queens() {
    let problem = Problem::open(7).with_rules("toroidal".parse().unwrap()).unwrap();
    assert!(matches!(ForPlainQueens.count(&problem, &Context::new()), Err(Error::Unsupported(_))));
    assert!(matches!(ForPlainQueens.first(&problem, &Context::new()), Err(Error::Unsupported(_))));
    queenlab("count 12 --rules toroidal --solver parity").refused(2, "parity is for plain queens");
}

#[test]
#[ignore = "needs the outside engines"]
fn the_engines_take_every_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", PUZZLE);
    for problem in [
        "7 --rules toroidal",
        "6 --rules semiqueens+leap:1:2 --block 0,0",
        "--board p.txt --rules regions --two-color",
    ] {
        let expected = sandbox.run(&format!("count {problem}")).ok();
        for engine in ["clingo", "gecode", "gecode:boolean", "gecode:dual", "gecode:binary"] {
            assert_eq!(
                sandbox.run(&format!("count {problem} --solver {engine}")).ok(),
                expected,
                "{engine}"
            );
        }
        for engine in ["z3", "cvc5", "cbc", "cadical"] {
            assert_ne!(
                sandbox.run(&format!("first {problem} --solver {engine}")).ok(),
                "no solution\n"
            );
        }
    }
    for engine in ["z3", "cbc"] {
        assert_eq!(
            sandbox.run(&format!("first 6 --rules toroidal --solver {engine}")).ok(),
            "no solution\n"
        );
    }
}
