//! The examples in the README and in docs/ print what they show.
//!
//! In a `console` block, each `$` line runs in a shell, in a folder with the files of docs/examples.
//! In its output, a line `...` stands for any lines, and a last line may give the exit code.
//!
//! After a change of wording, `UPDATE_EXPECT=1 cargo test` writes the new output into the
//! pages. It leaves the fixtures alone, since they hold what earlier versions promised.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::{Sandbox, assert_has, queenlab};

fn matches(shown: &[&str], actual: &[&str]) -> bool {
    match (shown, actual) {
        (["...", rest @ ..], _) => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        ([line, rest @ ..], [same, more @ ..]) => line == same && matches(rest, more),
        _ => shown.is_empty() && actual.is_empty(),
    }
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Runs the examples of `page` among copies of the files in `folders`, and returns their number.
fn run_examples(page: &Path, folders: &[&str], is_released: bool) -> usize {
    let sandbox = Sandbox::new();
    for file in folders.iter().flat_map(|folder| files_in(folder)).filter(|path| path.is_file()) {
        fs::copy(&file, sandbox.path("").join(file.file_name().unwrap())).unwrap();
    }
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for example in &examples {
        let lines: Vec<_> = example.trim_end().lines().collect();
        let ran = sandbox.shell(&format!("exec 2>&1; {}", lines[0]));
        let mut actual = ran.out;
        if is_released && ran.code != Some(0) {
            actual += &format!("[exit code {}]", ran.code.unwrap());
        }
        let actual_lines: Vec<_> = actual.trim_end().lines().collect();
        if matches(&lines[1..], &actual_lines) {
            continue;
        }
        let may_update = !is_released && std::env::var_os("UPDATE_EXPECT").is_some();
        assert!(may_update, "{}: `{}` printed:\n{actual}", page.display(), lines[0]);
        let new = [&lines[..1], &actual_lines].concat().join("\n");
        let updated = fs::read_to_string(page).unwrap().replacen(example.trim_end(), &new, 1);
        fs::write(page, updated).unwrap();
    }
    examples.len()
}

#[cfg(unix)]
#[test]
fn examples_print_what_they_show() {
    let pages =
        files_in("docs").chain(files_in("")).filter(|path| path.extension() == Some("md".as_ref()));
    assert!(pages.map(|page| run_examples(&page, &["docs/examples"], false)).sum::<usize>() > 15);
}

#[cfg(unix)]
#[test]
fn the_released_commands_print_what_they_did() {
    for (name, commands) in [("v1-commands.md", 50), ("v2-commands.md", 30)] {
        let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        assert!(run_examples(&page, &["docs/examples", "tests/fixtures"], true) >= commands);
    }
}

#[test]
fn the_size_placeholder_survives_in_the_help() {
    assert_has(&queenlab("verify --help").ok(), &["queens.py --size '{n}'"]);
    assert_has(&queenlab("compare --help").ok(), &["{n}"]);
}

#[test]
fn every_help_has_an_example_and_every_command_completes() {
    let help = queenlab("--help").ok();
    let completions = queenlab("completions bash").ok();
    let listed =
        help.split("Options:").next().unwrap().lines().filter(|line| line.starts_with("  "));
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&command| command != "help")
        .collect();
    assert!(commands.contains(&"compare") && commands.contains(&"completions"));
    for command in commands {
        assert_has(
            queenlab(&format!("{command} --help")).ok().split("\nExample").nth(1).unwrap(),
            &[&format!("queenlab {command}")],
        );
        assert_has(&completions, &[command]);
    }
}
