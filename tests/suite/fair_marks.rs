//! Marks that a teacher can defend: no luck, no reward for doing nothing, and flags with evidence.

use crate::assignments::finder;
use crate::cli::{Sandbox, assert_has};
use crate::grade::{graded, printing, row_of, score};
use crate::sources::{SEARCH, SIGNATURE, c_program};

#[test]
fn the_limit_is_in_cpu_time_with_a_wall_limit_behind_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("class/waits.c", c_program("if (n == 9) usleep(700000);"))
        .write("class/sleeps.c", c_program("if (n == 9) sleep(600);"))
        .write("class/spins.c", c_program("if (n == 9) while (clock() < 600000);"));
    sandbox.run("grade class --sizes 8..9 --timeout 0.5 --csv a.csv").ok();
    let verdicts = ["waits.c", "sleeps.c", "spins.c"].map(|name| sandbox.cells(name, ["verdict"]));
    assert_eq!(verdicts, [["right"], ["timeout"], ["timeout"]]);
}

/// A search that counts its runs at n = 8 and 9, and does what `sometimes` says. The count stands in for luck.
fn search(sometimes: &str) -> String {
    finder(&format!(
        r#"char name[] = {{'.', 'a' + n % 26, 0}}; FILE *log = fopen(name, "a"); fputc(0, log);
        long run = ftell(log) + 0 * rand(); fclose(log); if (n >= 8) {{ {sometimes} }}"#
    ))
    .replace(r#"printf("%d ", q[r]);"#, r#"printf("%s %d", r ? "" : "solution:", q[r]);"#)
}

#[test]
fn a_random_search_is_judged_by_its_success_rate() {
    let programs = [
        ("climbs.c", r#"if (run % 7) return puts("gave up"), 0;"#, "right"),
        ("guesses.c", r#"if (run != 1) return puts("gave up"), 0;"#, "wrong"),
        ("unclear.c", r#"if (run % 16) return puts("gave up"), 0;"#, "needs-a-look"),
        ("stumbles.c", "while (run == 1) clock();", "right"),
        ("hangs.c", "while (run != 1) clock();", "timeout"),
        ("lies.c", r#"if (run == 20) return puts("solution: 0 1 2 3 4 5 6 7"), 0;"#, "wrong"),
    ];
    let sandbox = Sandbox::new();
    for (name, sometimes, _) in programs {
        sandbox.write(&format!("class/{name}"), search(sometimes));
    }
    sandbox.run("grade class --sizes 6,8 --prints one --timeout 0.3 --csv a.csv").ok();
    for (name, _, expected) in programs {
        let [verdict, remark] = sandbox.cells(name, ["verdict", "remark"]);
        assert_eq!(verdict, expected, "{name}: {remark}");
    }
    assert_has(&sandbox.read("feedback/guesses.c.txt"), &["a solution in only 1 of 166 tries"]);
}

#[test]
fn a_constant_earns_less_than_a_search_of_one_size() {
    let fixed = format!(
        "#include <stdio.h>\n{SIGNATURE} {{ {SEARCH} }} int main() {{ printf(\"%d\", count(8, 0, 0, 0)); }}"
    );
    let constants = [printing("return 0;"), printing(r#"puts("0");"#), printing(r#"puts("92");"#)];
    let programs = [
        ("a.c", &*constants[0]),
        ("b.c", &constants[1]),
        ("c.c", &constants[2]),
        ("fixed.c", &fixed),
    ];
    let (rows, _) = graded(&programs, "--sizes 1..10 --prints count");
    assert_eq!(programs.map(|(name, _)| score(row_of(&rows, name))), [0, 0, 0, 10]);
    let (rows, _) = graded(&programs[..2], "--sizes 1..10 --prints one");
    assert!(rows.iter().all(|row| ["", "0"].contains(&&*row["score"])), "{rows:?}");
}

#[test]
fn a_program_that_hangs_gets_no_score_without_an_assignment() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a.c", c_program("while (n >= 7) clock();"));
    sandbox.run("grade class --timeout 3 --csv a.csv").ok();
    let [score, remark] = sandbox.cells("a.c", ["score", "remark"]);
    assert!(score.is_empty() && remark.contains("seems to hang on n = 7"), "{remark}");
}

#[test]
fn stored_answers_are_flagged_only_if_they_are_printed_and_only_for_the_teacher() {
    let counts = "int t[] = {1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724};";
    let table = printing(&format!(r#"{counts} printf("%d", t[n]);"#));
    let tests_itself =
        c_program(&format!(r#"{counts} if (count(n, 0, 0, 0) != t[n]) puts("Bug!");"#));
    let sandbox = Sandbox::new();
    sandbox.write("class/table.c", table).write("class/honest.c", tests_itself);
    sandbox.run("grade class --sizes 1..10 --prints count --csv a.csv").ok();
    assert_eq!(
        sandbox.cells("table.c", ["score", "flag"]),
        ["100", "it prints counts that are stored in its source"]
    );
    assert_eq!(sandbox.cells("honest.c", ["score", "flag"]), ["100", ""]);
    assert!(!sandbox.read("feedback/table.c.txt").contains("stored"));

    let boards = r#"char *b = n == 4 ? "1 3 0 2" : n == 5 ? "0 2 4 1 3" : "1 3 5 0 2 4";"#;
    let programs =
        [("boards.c", &*printing(&format!("{boards} puts(b);"))), ("honest.c", &finder(boards))];
    let (rows, _) = graded(&programs, "--sizes 4..6 --prints one");
    assert_eq!(
        programs.map(|(name, _)| &*row_of(&rows, name)["flag"]),
        ["it prints solutions that are stored in its source", ""]
    );

    let hidden = printing(r#"printf("%d", 2 * (n == 18 ? 333045312 : 47907552));"#);
    let (rows, _) = graded(&[("hidden.c", &hidden)], "--sizes 17,18 --prints count");
    assert_eq!(rows[0]["flag"], "it is too quick for a search");
}

#[test]
fn a_copy_is_flagged_but_neither_a_short_program_nor_starter_code() {
    let original = finder("");
    let copy = original
        .replace("place", "solve")
        .replace("ok", "safe /* mine */")
        .replace("; ", ";\n\n\t");
    let short = printing(r#"puts(n == 4 ? "1 3 0 2" : "0 2 4 1 3");"#);
    let sandbox = Sandbox::new();
    sandbox
        .write("starter.c", &original)
        .write("class/ann.c", &original)
        .write("class/bo/main.c", copy.replace("no solution", "none"))
        .write("class/cy.c", finder("if (n < 1) return 1;"))
        .write("class/dee.c", &short)
        .write("class/eve.c", &short);
    let flags = |more: &str| {
        sandbox.run(&format!("grade class --sizes 4,5 --prints one --csv a.csv {more}")).ok();
        let is_a_copy = |name| sandbox.cells(name, ["flag"])[0].contains("same code");
        ["ann.c", "bo", "cy.c", "dee.c"].map(is_a_copy)
    };
    assert_eq!(flags(""), [true, true, false, false]);
    assert_eq!(sandbox.cells("ann.c", ["flag"]), ["same code as bo"]);
    assert!(!sandbox.read("feedback/ann.c.txt").contains("same code"));
    assert_eq!(flags("--starter starter.c"), [false; 4]);
    for number in 0..4 {
        sandbox.write(&format!("class/{number}.c"), &original);
    }
    assert_eq!(flags(""), [false; 4]);
}

#[test]
fn a_place_needs_a_clear_difference_and_the_same_task() {
    let quick = [("a.c", &*c_program("")), ("b.c", &c_program("n += 0;")), ("one.c", &finder(""))];
    let (_, said) = graded(&quick, "--sizes 4..6");
    assert!(!said.contains("place  "), "{said}");
    let slow = c_program("if (n == 6) while (clock() < 400000);");
    let (_, said) = graded(&[&quick[..], &[("slow.c", &slow)]].concat(), "--sizes 4..6");
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &words,
        &[
            "a.c right 100 count 1 ",
            "b.c right 100 count 1 ",
            "slow.c right 100 count 3 ",
            "one solution 4 to 6",
        ],
    );
}
