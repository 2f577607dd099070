//! Seeded programs that keep the contract, right and wrong, in every way that the manual allows.
//!
//! Each is a shell script that prints outputs which were prepared here, so `verify` runs it for real.

use fastrand::Rng;
use queenlab::{Context, Problem, default_solver};
use queenlab_core::contract::list;
use serde_json::{Value, json};

use crate::cli::Sandbox;

const LARGEST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shown {
    None,
    One,
    All,
    /// All solutions of the small boards, and one of each larger board.
    AllIfFew,
    /// One solution in every third run, and `gave up` in the others.
    OneWithLuck,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    WrongCount,
    Attack,
    MissingQueen,
    Repeat,
    Omission,
    Denial,
    DenialBesideAnAnswer,
    Silence,
}

#[derive(Debug)]
struct Program {
    shown: Shown,
    has_a_count: bool,
    counts_first: bool,
    says_no_solution: bool,
    line_end: &'static str,
    /// A bug, and the size from which on it shows.
    bug: Option<(Bug, usize)>,
    has_the_bug_at_one_size: bool,
}

impl Program {
    fn random(random: &mut Rng) -> Self {
        let shown = [Shown::None, Shown::One, Shown::All, Shown::AllIfFew, Shown::OneWithLuck];
        let shown = random.choice(shown).unwrap();
        let has_a_count = shown == Shown::None || (shown != Shown::OneWithLuck && random.bool());
        let mut bugs = vec![Bug::Denial, Bug::DenialBesideAnAnswer, Bug::Silence];
        bugs.extend(has_a_count.then_some(Bug::WrongCount));
        if shown != Shown::None {
            bugs.extend([Bug::Attack, Bug::MissingQueen, Bug::Repeat]);
        }
        // Beside the right count, a shortened list is right.
        bugs.extend((shown == Shown::All && !has_a_count).then_some(Bug::Omission));
        let bug = (random.choice(bugs).unwrap(), random.usize(5..=LARGEST));
        Self {
            shown,
            has_a_count,
            counts_first: random.bool(),
            says_no_solution: random.bool(),
            line_end: random.choice(["\n", "\r\n", " \n", "\n\n"]).unwrap(),
            bug: random.bool().then_some(bug),
            has_the_bug_at_one_size: random.bool(),
        }
    }

    fn output(&self, size: usize, random: &mut Rng) -> String {
        let all =
            list(default_solver(), &Problem::open(size), usize::MAX, &Context::new()).unwrap();
        let mut count = all.len();
        let mut placements: Vec<_> =
            all.iter().map(|solution| solution.columns().to_vec()).collect();
        random.shuffle(&mut placements);
        placements.truncate(match self.shown {
            Shown::None => 0,
            Shown::All => count,
            Shown::AllIfFew if size <= 6 => count,
            _ => 1,
        });
        let mut denies = count == 0 && self.says_no_solution;
        match self.bug {
            Some((_, from)) if size < from || (size > from && self.has_the_bug_at_one_size) => {}
            Some((Bug::WrongCount, _)) => count += random.usize(1..5),
            Some((Bug::Attack, _)) => placements[0].sort(),
            Some((Bug::MissingQueen, _)) => placements[0].retain(|&column| column != 2),
            Some((Bug::Repeat, _)) => placements.push(placements[0].clone()),
            Some((Bug::Omission, _)) => placements.truncate(count - 1),
            Some((Bug::Denial, _)) => return "no solution\n".into(),
            Some((Bug::DenialBesideAnAnswer, _)) => denies = true,
            Some((Bug::Silence, _)) => return String::new(),
            None => {}
        }
        let line = |columns: &Vec<usize>| {
            columns
                .iter()
                .fold("solution:".into(), |line: String, column| format!("{line} {column}"))
        };
        let mut lines: Vec<_> = placements.iter().map(line).collect();
        lines.extend(denies.then(|| "no solution".into()));
        if self.has_a_count {
            lines
                .insert(if self.counts_first { 0 } else { lines.len() }, format!("count: {count}"));
        }
        lines.iter().map(|line| format!("{line}{}", self.line_end)).collect()
    }

    /// What `verify --json` says about this program, and how often it has started it.
    fn examine(&self, random: &mut Rng) -> (Value, usize) {
        let sandbox = Sandbox::new();
        for size in 1..=LARGEST {
            sandbox.write(&size.to_string(), self.output(size, random));
        }
        let mut script = "printf 'n? ' >&2; read n; echo >> starts; echo >> runs$n\n".to_string();
        if self.shown == Shown::OneWithLuck {
            script += "[ $(($(wc -l < runs$n) % 3)) = 0 ] || { echo gave up; exit; }\n";
        }
        sandbox.write("a.sh", script + "exec cat $n");
        let ran =
            sandbox.run(&format!("verify --json --sizes 1..{LARGEST} --timeout 60 -- sh a.sh"));
        (serde_json::from_str(&ran.out).unwrap(), sandbox.read("starts").len())
    }
}

#[test]
fn every_program_that_keeps_the_contract_gets_its_true_verdict() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let program = Program::random(&mut random);
        let (result, starts) = program.examine(&mut random);
        let case = format!("seed {seed}: {program:?}\n{result}");
        if let Some((_, size)) = program.bug {
            assert_eq!(result["verdict"], "wrong", "{case}");
            assert_eq!(result["failure"]["n"], size, "{case}");
        } else {
            assert_eq!(
                (&result["verdict"], &result["not_judged"]),
                (&json!("ok"), &json!([])),
                "{case}"
            );
            assert!(starts == LARGEST || program.shown == Shown::OneWithLuck, "{starts}, {case}");
        }
    }
}

fn verify(flags: &str, script: &str) -> Value {
    let sandbox = Sandbox::new();
    let ran = sandbox.write("a.sh", script).run(&format!("verify --json {flags} -- sh a.sh"));
    assert!(!sandbox.path("failing-input.txt").exists());
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn json_has_the_cases_and_the_failing_input() {
    let result =
        verify("--sizes 4..7", "read n; [ $n = 6 ] && n=7; echo count: $(queenlab count $n)");
    let results = [(4, "ok"), (5, "ok"), (6, "wrong"), (7, "not-tried")];
    assert_eq!(
        result["cases"],
        json!(results.map(|(n, result)| json!({ "n": n, "result": result })))
    );
    assert_eq!(
        result["understood"],
        "it reads n from standard input; it prints the lines of the contract"
    );
    assert_eq!([&result["failure"]["input"], &result["failure"]["output"]], ["6\n", "count: 40\n"]);
}

#[test]
fn what_only_looks_like_the_contract_is_read_as_free_output() {
    for script in [
        "read n; queenlab first $n --style columns --one-based | sed '/no/!s/^/solution: /'",
        "echo count: $(queenlab count ${1:-8})",
        "read n; [ $n -lt 4 ] && echo n must be at least 4 || echo count: $(queenlab count $n)",
    ] {
        let result = verify("--timeout 60", script);
        assert_eq!(result["verdict"], "ok", "{script}: {result}");
    }
}

#[test]
fn silence_is_no_answer_after_an_error() {
    let script = "read n; queenlab first $n --style columns | grep -v no";
    let result = verify("--sizes 2..5", script);
    assert_eq!(
        result["covered"],
        "right for n = 4, 5; for n = 2, 3 it exits with an error code and no answer"
    );

    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "exit 1").write("b.txt", ".xxxx.\n".to_string() + &"......\n".repeat(5));
    let flags = "--sizes 3,6 --board b.txt --solvers none --repeat 1 --external 'mine=sh a.sh'";
    sandbox.run(&format!("compare {flags} --csv a.csv")).exits(1);
    assert!(sandbox.rows("a.csv").iter().all(|row| row["answer"].is_empty()));
}
