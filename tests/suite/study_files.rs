//! `compare --study`, and the files and outputs of a comparison.

use crate::cli::{Sandbox, assert_has, files_in, queenlab};

const STUDY: &str = r#"
board = ["boards/*.txt"]
sizes = [5, 7]
rules = "toroidal"
solvers = ["bitmask", "sat"]
external = { mine = "sh count.sh" }
repeat = 2
timeout = 60.0
certify = true
unique = false
svg = "out/plot.svg"
plot = "time"
"#;

fn with_a_study_in(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let program = "read n; board=$(cat); if [ -n \"$board\" ]; then echo \"$board\" | queenlab count --board - --rules toroidal; \
        else queenlab count $n --rules toroidal; fi";
    sandbox
        .write(&format!("{folder}/s.toml"), STUDY)
        .write(&format!("{folder}/count.sh"), program)
        .write(&format!("{folder}/boards/a.txt"), "x....\n".to_string() + &".....\n".repeat(4));
    sandbox
}

fn results(sandbox: &Sandbox, csv: &str) -> Vec<String> {
    let columns =
        ["solver", "problem", "problem_id", "round", "answer", "verdict", "setup", "study"];
    sandbox.rows(csv).iter().map(|row| columns.map(|column| &*row[column]).join(" ")).collect()
}

#[test]
fn a_study_gives_the_same_results_in_another_folder_and_resumes() {
    let (here, there) = (with_a_study_in("."), with_a_study_in("some/where"));
    here.run("compare --study s.toml").ok();
    there.run("compare --study some/where/s.toml").ok();
    let expected = results(&here, "s.csv");
    assert_eq!((expected.len(), &expected), (18, &results(&there, "some/where/s.csv")));
    assert_has(&there.read("some/where/out/plot.svg"), &["toroidal: time"]);

    there.run("compare --study some/where/s.toml").refused(2, "--resume");
    let first_rows: Vec<_> =
        here.read("s.csv").lines().take(6).map(|line| format!("{line}\n")).collect();
    there.write("some/where/s.csv", first_rows.concat());
    there.run("compare --study some/where/s.toml --resume").ok();
    assert_eq!(results(&there, "some/where/s.csv"), expected);
}

#[test]
fn a_flag_overrides_its_key_and_its_path_starts_from_the_current_folder() {
    let sandbox = with_a_study_in("study");
    sandbox.run("compare --study study/s.toml --csv mine.csv --solvers dlx --repeat 1").ok();
    assert!(sandbox.rows("mine.csv").iter().all(|row| ["dlx", "mine"].contains(&&*row["solver"])));
    assert!(!sandbox.path("study/s.csv").exists());
}

#[test]
fn a_mistake_in_a_study_gets_its_line_before_anything_runs() {
    for (line, message) in [
        ("timout = 3", "s.toml:2:1: unknown key \"timout\"; did you mean \"timeout\"?"),
        ("two_color = true", "did you mean \"two-color\"?"),
        ("study = 'other.toml'", "s.toml:2:1: unknown key"),
        ("repeat = 0", "s.toml:2:1: invalid value '0'"),
        ("task = 'list'", "s.toml:2:1: invalid value 'list'"),
        ("certify = 'yes'", "s.toml:2:1: certify must be true or false"),
        ("board = 'none/*.txt'", "s.toml:2:1: no file in the study's folder matches none/*.txt"),
        ("sizes = 5", "s.toml:2:1: duplicate key"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("sizes = 4\n{line}\n"));
        sandbox.run("compare --study s.toml").refused(2, message);
        assert!(!sandbox.path("s.csv").exists());
    }
}

#[test]
fn each_study_in_results_has_only_known_keys() {
    let studies: Vec<_> =
        files_in("results").filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(studies.len() > 5);
    for study in studies {
        let sandbox = Sandbox::new();
        sandbox
            .write("s.toml", std::fs::read(&study).unwrap())
            .write("csplib/blockedqueens.4.param", "....\n".repeat(4));
        // The solvers are looked up only once all keys have been accepted.
        sandbox.run("compare --study s.toml --solvers nobody").refused(2, "unknown solver");
    }
}

#[test]
fn a_huge_toml_file_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("big.toml", "# padding\n".repeat(200_000)).write("a.c", "");
    for command in [
        "compare --study big.toml",
        "solvers --engines big.toml",
        "verify a.c --assignment big.toml",
    ] {
        sandbox.run(command).refused(2, "at most 1 MiB");
    }
}

#[test]
fn a_dash_is_standard_output_and_never_a_file() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run("compare --sizes 6 --solvers bitmask --repeat 1 --csv -").ok();
    let rows = sandbox.write("a.csv", printed).rows("a.csv");
    assert_eq!([&rows[0]["answer"], &rows[0]["verdict"]], ["4", "correct"]);
    for command in [
        "report a.csv --html -",
        "report a.csv --svg -",
        "grade . --csv -",
        "trace 4 --html -",
        "count 9 --checkpoint -",
    ] {
        sandbox.run(command).refused(2, "cannot be -");
    }
    assert!(!sandbox.path("-").exists());
}

#[test]
fn no_solution_is_json_too() {
    assert_eq!(queenlab("first 3 --style json --explain").ok(), "{\"n\":3,\"columns\":null}\n");
    assert_eq!(
        queenlab("first 3 --style json --two-color").ok(),
        "{\"n\":3,\"white\":null,\"black\":null}\n"
    );
}

#[test]
fn an_engine_file_finds_its_own_files_from_any_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "my engines/e.toml",
            "[[engine]]\nname = 'no'\nlanguage = 'DIMACS'\nfirst = 'sh no.sh {model}'",
        )
        .write("my engines/no.sh", "echo s UNSATISFIABLE");
    assert_eq!(
        sandbox.run("first 3 --solver no --engines 'my engines/e.toml'").ok(),
        "no solution\n"
    );
}

#[test]
fn a_file_of_answers_may_have_other_usual_words() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", "x..\n...\n...")
        .write("b.txt", "x...\n....\n....\n....")
        .write("e.csv", "Filename,Solvable\na.txt,N\nb.txt,Y\n");
    sandbox.run("compare --board a.txt b.txt --task first --solvers bitmask --expect e.csv --repeat 1 --csv a.csv").ok();
    assert!(sandbox.rows("a.csv").iter().all(|row| row["verdict"] == "correct"));
}

#[test]
fn a_shard_has_the_same_random_boards_as_the_whole_study() {
    let sandbox = Sandbox::new();
    let study =
        "compare --family blocked --sizes 6,7 --param 0.2,0.3 --instances 2 --solvers bitmask";
    let boards = |flags: &str| -> Vec<_> {
        sandbox.run(&format!("{study} {flags} --csv a.csv --force")).ok();
        sandbox
            .rows("a.csv")
            .iter()
            .map(|row| [row["problem"].clone(), row["problem_id"].clone()])
            .collect()
    };
    assert_eq!(
        boards("--shard 2/3"),
        boards("").into_iter().skip(1).step_by(3).collect::<Vec<_>>()
    );
}

#[test]
fn the_short_help_of_compare_fits_one_screen() {
    assert!(queenlab("compare -h").ok().lines().count() <= 24);
    assert_has(&queenlab("compare --help").ok(), &["--external-sat", "--engines"]);
}
