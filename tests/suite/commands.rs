//! `count`, `first`, `list` and `solvers`: their output forms, notes and exit codes.

use std::io::Read;

use crate::cli::{Ran, Sandbox, assert_has, queenlab};

#[test]
fn count_prints_a_number_or_lines_of_size_and_number() {
    assert_eq!(queenlab("count 8").ok(), "92\n");
    assert_eq!(queenlab("count 4,6..7 --solver BitMask").ok(), "4 2\n6 4\n7 40\n");
    assert_eq!(queenlab("count 4 --two-colour").ok(), "2\n");
    // Nauck's puzzle of 1850.
    assert_eq!(queenlab("count 8 --queen 3,3 --queen 4,1").ok(), "2\n");
    assert_eq!(queenlab("count 8 --queen 4,4 --queen 5,2 --one-based").ok(), "2\n");
}

#[test]
fn unique_counts_and_lists() {
    // OEIS A002562, after a 1 for the empty board.
    const UNIQUE: [u128; 17] =
        [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752, 285_053, 1_846_955];
    let expected: String =
        UNIQUE.iter().enumerate().map(|(size, count)| format!("{size} {count}\n")).collect();
    assert_eq!(queenlab("count 0..16 --unique").ok(), expected);
    for (size, &classes) in UNIQUE.iter().enumerate().take(11) {
        assert_eq!(
            queenlab(&format!("list {size} --unique --style columns")).ok().lines().count() as u128,
            classes
        );
    }
    for board in
        ["9 --queen 4,4", "8 --block 0,0 --block 0,7 --block 7,0 --block 7,7", "13 --block 6,6"]
    {
        let listed =
            queenlab(&format!("list {board} --unique --style columns --solver permutation"))
                .ok()
                .lines()
                .count();
        assert_eq!(queenlab(&format!("count {board} --unique")).ok(), format!("{listed}\n"));
    }
}

#[test]
fn the_first_solutions_in_lexicographic_order() {
    // OEIS A141843.
    assert_eq!(
        queenlab("list 8,12 --limit 1 --style columns --one-based").ok(),
        "1 5 8 6 3 7 2 4\n1 3 5 8 10 12 6 11 2 7 9 4\n"
    );
}

#[test]
fn the_four_styles() {
    assert_eq!(
        queenlab("list 4 --block 0,0").ok(),
        "x Q . .\n. . . Q\nQ . . .\n. . Q .\n\nx . Q .\nQ . . .\n. . . Q\n. Q . .\n"
    );
    assert_eq!(queenlab("list 4 --style columns").ok(), "1 3 0 2\n2 0 3 1\n");
    assert_eq!(queenlab("first 4 --style coords --one-based").ok(), "(1,2) (2,4) (3,1) (4,3)\n");
    assert_eq!(queenlab("first 4 --style JSON").ok(), "{\"n\":4,\"columns\":[1,3,0,2]}\n");
    assert_eq!(queenlab("first 4 --two-color").ok(), ". W B .\nB . . W\nW . . B\n. B W .\n");
    assert_eq!(queenlab("first 4 --two-color --style columns").ok(), "1 3 0 2 | 2 0 3 1\n");
    assert_eq!(
        queenlab("first 4 --two-color --style json").ok(),
        "{\"n\":4,\"white\":[1,3,0,2],\"black\":[2,0,3,1]}\n"
    );
    assert_eq!(queenlab("first 0..3 --style columns").ok(), "\n0\nno solution\nno solution\n");
    assert_eq!(queenlab("list 8 --limit 0").ok(), "");
}

#[test]
fn queens_that_attack_give_zero_and_a_note() {
    let ran = queenlab("count 12 --queen 0,0 --queen 5,5");
    assert_has(&ran.err, &["(0,0) and (5,5) attack"]);
    assert_eq!(ran.ok(), "0\n");
}

#[test]
fn bad_input_gets_one_line_and_its_exit_code() {
    for (line, code, cause) in [
        ("count -3", 2, "negative"),
        ("count eight", 2, "\"eight\""),
        ("count", 2, "--board"),
        ("count 8 --solver bitmsk", 2, "did you mean \"bitmask\""),
        ("count 8 --solver sat:prodct", 2, "did you mean \"product\""),
        ("count 8 --queen 8,0", 2, "--queen 8,0 is off the 8x8 board"),
        ("count 8 --block 0,1 --one-based", 2, "count from 1"),
        ("count 8 --block -1,2", 2, "a row and a column"),
        ("count 8 --queen 0,0 --two-color", 2, "two colors"),
        ("count --board missing.txt", 2, "missing.txt"),
        ("count 8 --timeout 0", 2, "positive"),
        ("count 8 --threads 0", 2, "from 1"),
        ("count 8 --block 0,0 --unique", 2, "every rotation and reflection"),
        ("list 8 --two-color --unique", 2, "two colors"),
        ("first 8 --solver join", 2, "join does not"),
        ("count 8 --solver min-conflicts", 2, "does not count"),
        ("count 100", 3, "up to n = 28"),
        ("count 4,100", 3, "up to n = 28"),
        ("count 28", 3, "--estimate"),
        ("count 29 --estimate", 3, "up to n = 28"),
        ("count 12 --estimate --solver bitmask", 2, "--estimate works only with join or parity"),
        ("count 100 --block 0,0", 3, "years"),
        ("first 65 --solver scaling", 3, "up to n = 64"),
        ("first 8 --two-color --solver scaling", 2, "one color only"),
        ("count 40 --solver bitmask", 3, "ever been counted"),
        ("first 65 --solver array", 3, "up to n = 64"),
        ("first 5000 --solver propagate", 3, "up to 4096"),
        ("first 5000 --style board", 3, "too large to draw"),
        ("first 4000000000", 3, "beyond"),
        ("count 21 --timeout 0.05", 3, "time limit"),
    ] {
        queenlab(line).refused(code, cause);
    }
}

#[test]
fn settings_come_from_the_environment() {
    let with = |name: &str, value: &str, line: &str| {
        Ran::from(Sandbox::new().command(line).env(name, value).output().unwrap())
    };
    assert_eq!(with("QUEENLAB_SIMD", "off", "count 13").ok(), "73712\n");
    with("QUEENLAB_SIMD", "mmx", "count 8").refused(2, "QUEENLAB_SIMD");
    with("QUEENLAB_MEMORY_MB", "100", "count 27").refused(3, "of memory, and 100 MB is available");
    with("QUEENLAB_MEMORY_MB", "1000", "count 20 --two-color")
        .refused(3, "in two colors needs about");
    with("QUEENLAB_MEMORY_MB", "20000", "first 2000 --solver sat")
        .refused(3, "the product encoding would fit");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in ["list 20", "cnf 80"] {
        let mut child = Sandbox::new().command(line).current_dir(".").spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
fn a_help_shows_only_what_its_command_can_use() {
    let help = |command: &str| queenlab(&format!("{command} --help")).ok();
    assert!(help("first").contains("min-conflicts") && !help("count").contains("min-conflicts"));
    assert!(help("count").contains("--engines") && !help("merge").contains("--engines"));
    // It is hidden, but released commands may have it.
    queenlab("cnf 4 --engines absent.toml").refused(2, "absent.toml");
}

#[test]
fn solvers_and_help_name_every_solver() {
    for text in [queenlab("solvers").ok(), queenlab("compare --help").ok()] {
        let words: Vec<_> = text.split([' ', ',', ']', '\n']).collect();
        for solver in crate::cli::REGISTRY.iter().filter(|solver| !solver.name().contains(':')) {
            assert!(words.contains(&solver.name()), "{} is not in:\n{text}", solver.name());
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_terminal_leaves_no_child_behind_and_nohup_still_works() {
    use crate::cli::{eventually, is_running, signal};

    let waiting = "sleep 100 & echo $! > tmp; mv tmp pid; wait";
    for line in [
        "verify --timeout 100 -- sh a.sh",
        "compare --sizes 6 --solvers none --timeout 100 --csv a.csv --external 'a=sh a.sh'",
    ] {
        for name in ["HUP", "QUIT"] {
            let sandbox = Sandbox::new();
            // The tests themselves may have been started with these signals ignored.
            let mut command = sandbox.write("a.sh", waiting).prepare("env");
            command.args(["--default-signal", "queenlab"]).args(shell_words::split(line).unwrap());
            let mut child = command.spawn().unwrap();
            eventually(|| sandbox.path("pid").exists());
            signal(&child, name);
            assert_eq!(child.wait().unwrap().code(), Some(130));
            eventually(|| !is_running(&sandbox.read("pid")));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "kill -HUP $PPID; read n; queenlab count $n");
    sandbox.shell("nohup queenlab verify --sizes 4..6 -- sh a.sh").ok();
}

#[test]
fn the_time_limit_holds_while_a_board_is_read() {
    for command in ["count", "first", "list", "trace", "count --checkpoint a.ckpt"] {
        let sandbox = Sandbox::new();
        let mut child =
            sandbox.command(&format!("{command} --board - --timeout 0.05")).spawn().unwrap();
        // The input stays open, so reading it never ends.
        let _input = child.stdin.take();
        Ran::from(child.wait_with_output().unwrap()).refused(3, "time limit");
    }
}
