//! Evidence for "no solution": `first --certify`, `--proof`, and `compare --certify` and `--expect`.

use std::collections::HashSet;

use expect_test::expect;

use crate::cli::{Sandbox, assert_has, queenlab};

/// Its solutions would need the blocked squares of the first row, but no line is empty.
const UNSOLVABLE: &str = ".xxxx.\n......\n......\n......\n......\n......\n";
const SOLVABLE: &str = "x.....\n......\n......\n......\n......\n......\n";

fn clauses_in(text: &str) -> impl Iterator<Item = Vec<i32>> {
    let lines = text.lines().filter(|line| !line.starts_with(['c', 'p', 'd']));
    lines.map(|line| {
        line.split(' ')
            .map(|word| word.parse().unwrap())
            .take_while(|&literal| literal != 0)
            .collect()
    })
}

/// Whether unit propagation in `clauses` refutes the negation of `lemma`.
fn follows(lemma: &[i32], clauses: &[Vec<i32>]) -> bool {
    let mut known = HashSet::<i32>::from_iter(lemma.iter().map(|literal| -literal));
    loop {
        let before = known.len();
        for clause in clauses {
            match clause.iter().filter(|&literal| !known.contains(&-literal)).collect::<Vec<_>>()[..]
            {
                [] => return true,
                [&unit] => drop(known.insert(unit)),
                _ => {}
            }
        }
        if known.len() == before {
            return false;
        }
    }
}

#[test]
fn a_saved_proof_refutes_its_formula_step_by_step() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", UNSOLVABLE);
    for problem in
        ["--board board.txt", "3", "1 --block 0,0", "3 --two-color", "5 --queen 0,0 --queen 1,1"]
    {
        let ran = sandbox.run(&format!("first {problem} --proof p.drat"));
        assert_has(&ran.err, &["checked: a varisat proof"]);
        assert_eq!(ran.ok(), "no solution\n");
        let mut clauses: Vec<_> = clauses_in(&sandbox.read("p.cnf")).collect();
        for lemma in clauses_in(&sandbox.read("p.drat")) {
            assert!(follows(&lemma, &clauses), "{problem}: {lemma:?}");
            clauses.push(lemma);
        }
        assert_eq!(clauses.last(), Some(&Vec::new()));
    }
    sandbox.run("first 3 --proof board.txt").refused(2, "is not a proof that queenlab wrote");
    sandbox.run("first 2..3 --proof p.drat").refused(2, "for one board");
    assert_has(&queenlab("first 8 --certify").err, &["the placement is valid"]);
}

/// The boards, and a solver called `denier` that finds no solution on any.
fn sandbox_with_a_denier() -> Sandbox {
    let sandbox = Sandbox::new();
    let table = "[[engine]]\nname = 'denier'\nlanguage = 'dimacs'\nfirst = 'echo s UNSATISFIABLE'";
    sandbox.write("no.txt", UNSOLVABLE).write("yes.txt", SOLVABLE).write("e.toml", table);
    sandbox
}

const COMPARE: &str =
    "compare --engines e.toml --board no.txt yes.txt --repeat 1 --timeout 60 --csv a.csv --force";

fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .rows("a.csv")
        .iter()
        .map(|row| format!("{} {}", row["verdict"], row["message"]))
        .collect()
}

#[test]
fn a_proof_confirms_or_refutes_a_lone_denial() {
    let sandbox = sandbox_with_a_denier();
    sandbox
        .run("first --board yes.txt --engines e.toml --solver denier --certify")
        .refused(1, "denier found no solution, but");
    sandbox.run(&format!("{COMPARE} --task first --solvers denier")).ok();
    assert_eq!(verdicts(&sandbox), ["unchecked "; 2]);
    sandbox
        .run(
            &format!("{COMPARE} --task first --solvers denier --certify")
                .replace("--force", "--resume"),
        )
        .exits(1);
    assert_eq!(
        verdicts(&sandbox),
        [
            "correct confirmed by a checked proof",
            "wrong by a valid placement from varisat, it has a solution"
        ]
    );
}

#[test]
fn published_answers_judge_but_do_not_outweigh_a_valid_placement() {
    let sandbox = sandbox_with_a_denier();
    let expecting = |answers: &str, flags: &str| {
        sandbox.write("x.csv", answers).run(&format!("{COMPARE} --expect x.csv {flags}"))
    };
    let saved = "\u{feff}Answers\r\nFile;n;Solvable\r\n./no.txt;6;UNSAT\r\n\r\nyes.txt;6;yes\r\n";
    expecting(saved, "--task first --solvers denier").exits(1);
    assert_eq!(
        verdicts(&sandbox),
        ["correct confirmed by x.csv", "wrong by x.csv, it has a solution"]
    );
    assert_has(
        &expecting("file,solutions\nno.txt,0\nyes.txt,4", "--solvers bitmask").ok(),
        &["OK, all answers agree"],
    );
    expecting("file,solutions\nyes.txt,5", "--solvers bitmask").exits(1);
    assert_eq!(verdicts(&sandbox), ["unchecked ", "wrong by x.csv, the count is 5"]);

    let mistaken = expecting("file,solvable\nyes.txt,no", "--task first --solvers bitmask");
    assert_has(&mistaken.err, &["x.csv says of yes.txt, n = 6, that it has no solution, but"]);
    mistaken.exits(1);
    assert_eq!(verdicts(&sandbox)[1], "correct ");
    for (answers, message) in [
        (
            "file,solvable\nyes.txt,perhaps",
            expect![[r#"x.csv:2: `solvable` is "perhaps", but should be yes or no"#]],
        ),
        ("file,n,solvable\nyes.txt,7,yes", expect!["x.csv:2: n is 7, but yes.txt has n = 6"]),
        (
            "file,solvable\nyes.txt,yes\nyes.txt,no",
            expect!["x.csv:3: an earlier row has another answer for yes.txt"],
        ),
        (
            "file,solvable\nother.txt,yes",
            expect![
                "x.csv has an answer for none of the boards, of which the first is called no.txt"
            ],
        ),
        (
            "a,b",
            expect![
                "x.csv: expected a header with `file` or `n`, and with `solvable` or `solutions`"
            ],
        ),
    ] {
        message.assert_eq(expecting(answers, "--solvers bitmask").refusal(2));
    }
}

#[test]
fn the_denials_in_the_results_are_confirmed_as_their_readme_says() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    let (mut denials, mut unconfirmed) = (0, Vec::new());
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let rows = path
            .extension()
            .filter(|ending| *ending == "csv")
            .map(|_| Sandbox::new().rows(path.to_str().unwrap()));
        for row in rows.iter().flatten().filter(|row| row["answer"] == "0") {
            if !["correct", "agreed"].contains(&&*row["verdict"]) {
                let experiment = path.file_stem().unwrap().display();
                unconfirmed.push(format!("{experiment} {} {}", row["solver"], row["verdict"]));
            }
            denials += 1;
        }
    }
    assert!(denials > 100);
    assert_eq!(unconfirmed, ["csplib propagate unchecked"]);
}
