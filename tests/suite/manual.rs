//! The examples in the README and in docs/ print what they show.
//!
//! In a `console` block, each `$` line runs in a shell, in a folder with the files of docs/examples.
//! In its output, a line `...` stands for any lines.
//!
//! After a change of wording, `UPDATE_EXPECT=1 cargo test` writes the new output into the pages.

use std::fs;
use std::path::Path;

use crate::cli::{Sandbox, assert_has, files_in, queenlab};

fn matches(shown: &[&str], actual: &[&str]) -> bool {
    match (shown, actual) {
        (["...", rest @ ..], _) => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        ([line, rest @ ..], [same, more @ ..]) => line == same && matches(rest, more),
        _ => shown.is_empty() && actual.is_empty(),
    }
}

/// Runs the examples of `page`, and returns their number.
fn run_examples(page: &Path) -> usize {
    let sandbox = Sandbox::with_files_of(&["docs/examples"]);
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for example in &examples {
        let lines: Vec<_> = example.trim_end().lines().collect();
        let actual = sandbox.shell(&format!("exec 2>&1; {}", lines[0])).out;
        let actual_lines: Vec<_> = actual.trim_end().lines().collect();
        if matches(&lines[1..], &actual_lines) {
            continue;
        }
        let may_update = std::env::var_os("UPDATE_EXPECT").is_some();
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
    assert!(pages.map(|page| run_examples(&page)).sum::<usize>() > 15);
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
