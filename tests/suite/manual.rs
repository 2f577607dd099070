//! The examples in the README and in docs/ print what they show.
//!
//! In a `console` block, each `$` line runs in a shell, in a folder with the files of docs/examples.
//! In its output, a line `...` stands for any lines.

use std::fs;
use std::path::Path;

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

#[cfg(unix)]
#[test]
fn examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        |folder: &str| fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in files("docs")
        .chain([root.join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
    {
        let (sandbox, text) = (Sandbox::new(), fs::read_to_string(&page).unwrap());
        for example in files("docs/examples") {
            fs::copy(&example, sandbox.path("").join(example.file_name().unwrap())).unwrap();
        }
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let lines: Vec<_> = example.lines().collect();
                let actual = sandbox.shell(&format!("exec 2>&1; {}", lines[0])).out;
                assert!(
                    matches(&lines[1..], &actual.lines().collect::<Vec<_>>()),
                    "{}: `{}` printed:\n{actual}",
                    page.display(),
                    lines[0]
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}

#[test]
fn every_help_has_an_example_and_every_command_completes() {
    let (help, completions) = (queenlab("--help").ok(), queenlab("completions bash").ok());
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&command| command != "help")
        .collect();
    assert_eq!(commands.len(), 13);
    for command in commands {
        assert_has(
            queenlab(&format!("{command} --help")).ok().split("\nExample").nth(1).unwrap(),
            &[&format!("queenlab {command}")],
        );
        assert_has(&completions, &[command]);
    }
}
