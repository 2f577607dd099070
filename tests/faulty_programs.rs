//! Faults seen in real N-Queens programs, and what `verify` makes of each. This program is the test
//! runner and, when started as `faulty_programs --as FORMAT FAULT`, the program under test.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

/// A student's search, with the slip called `fault`.
fn solve(fault: &str, free: &[Vec<bool>], columns: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let size = free.len();
    let row = columns.len();
    if row == size {
        return found.push(columns.clone());
    }
    let reach = match fault {
        "previous-row" => 1,
        "short-diagonals" => size.saturating_sub(2),
        _ => size,
    };
    for column in 0..size {
        let attacks = |(other_row, &other): (usize, &usize)| {
            other == column || other.abs_diff(column) == row - other_row && row - other_row <= reach
        };
        if free[row][column] && !columns.iter().enumerate().any(attacks) {
            columns.push(column);
            solve(fault, free, columns, found);
            columns.pop();
        }
    }
}

fn solutions(fault: &str, free: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    solve(fault, free, &mut Vec::new(), &mut found);
    found
}

fn count(fault: &str, free: &[Vec<bool>]) -> usize {
    let size = free.len();
    let all = solutions(fault, free);
    let left_of = |bound| all.iter().filter(|columns| columns[0] < bound).count();
    match fault {
        "middle-doubled" => 2 * left_of(size.div_ceil(2)),
        "mirror-assumed" => left_of(size / 2) + left_of(size.div_ceil(2)),
        "doubled" => 2 * all.len(),
        "small-unsolvable" if size <= 3 => 0,
        "fixed-array" => all.len() + std::hint::black_box([0; 8])[size - 1],
        _ => all.len(),
    }
}

fn act(format: &str, fault: &str) {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let open = |size: usize| vec![vec![true; size]; size];
    let drawn = |columns: &Vec<usize>| -> String {
        columns
            .iter()
            .map(|&queen| ".".repeat(queen) + "Q" + &".".repeat(columns.len() - 1 - queen) + "\n")
            .collect()
    };
    let mut output = String::new();
    let mut total = 0;
    let mut case = 0;
    while let Some(size) = words.next().map(|word| word.parse().unwrap()).filter(|&size| size > 0) {
        case += 1;
        match format {
            "plain" | "hdu2553" => {
                total = count(fault, &open(size)) + if fault == "no-reset" { total } else { 0 };
                output +=
                    &format!("{}{total}\n", if fault == "prompts" { "Enter n: " } else { "" });
            }
            "uva11195" => {
                let is_free = |symbol| (symbol == '.') != (fault == "symbols-swapped");
                let free: Vec<_> = words
                    .by_ref()
                    .take(size)
                    .map(|row| row.chars().map(is_free).collect())
                    .collect();
                output += &format!("Case {case}: {}\n", count(fault, &free));
            }
            "aoj" => {
                let numbers: Vec<usize> =
                    words.by_ref().map(|word| word.parse().unwrap()).collect();
                let (row, column) = if fault == "transposed" { (1, 0) } else { (0, 1) };
                let fits = |columns: &&Vec<usize>| {
                    numbers.chunks(2).all(|queen| columns[queen[row]] == queen[column])
                };
                output += &drawn(solutions(fault, &open(8)).iter().find(fits).unwrap());
            }
            _ => {
                let mut all = solutions(fault, &open(size));
                match (fault, all.len()) {
                    ("repeats", 2..) => all[1] = all[0].clone(),
                    ("omits", 2..) => drop(all.pop()),
                    ("invalid", 2..) => all[0].swap(0, 1),
                    _ => all.reverse(),
                }
                output.extend(all.iter().map(|columns| drawn(columns) + "\n"));
            }
        }
        if fault == "one-case" {
            break;
        }
    }
    print!(
        "{}",
        if fault == "harmless" && format == "acwing843" {
            output.replace('\n', "\r\n")
        } else if fault == "harmless" {
            output.replace('\n', "  \r\n") + "\r\n"
        } else {
            output
        }
    );
}

/// The format, the fault, the smallest input that shows it, and what else must be said.
const FAULTS: &[(&str, &str, &str, &[&str])] = &[
    (
        "plain",
        "middle-doubled",
        "1\n",
        &["WRONG ANSWER: its count is 2, but the right one is 1", "middle column are doubled"],
    ),
    ("plain", "doubled", "1\n", &["exactly double"]),
    (
        "uva11195",
        "mirror-assumed",
        "4\n.*..\n....\n....\n....\n0\n",
        &["its count is 0, but the right one is 1", "mirror-symmetric", "0 .  x  .  ."],
    ),
    (
        "plain",
        "previous-row",
        "5\n",
        &["its count is 14, but the right one is 10", "previous row only"],
    ),
    ("hdu2553", "short-diagonals", "2\n0\n", &["its count is 2, but the right one is 0"]),
    ("plain", "small-unsolvable", "1\n", &["Only n = 1 is wrong"]),
    (
        "hdu2553",
        "fixed-array",
        "9\n0\n",
        &["CRASH: the program exited with code 101", "index out of bounds", "8x8"],
    ),
    ("hdu2553", "no-reset", "1\n1\n0\n", &["in case 2", "reset the counter"]),
    (
        "plain",
        "one-case",
        "1\n1\n",
        &["UNREADABLE OUTPUT: the output ends where line 2", "go on to the next case"],
    ),
    (
        "plain",
        "prompts",
        "1\n",
        &["UNREADABLE OUTPUT: line 1 should be a count, but is \"Enter n: 1\""],
    ),
    (
        "uva11195",
        "symbols-swapped",
        "4\n....\n....\n....\n....\n0\n",
        &["free and blocked squares are swapped"],
    ),
    ("aoj", "transposed", "", &["pre-placed queen", "rows and columns are swapped"]),
    ("acwing843", "repeats", "4\n", &["solution 2 repeats solution 1"]),
    ("acwing843", "omits", "4\n", &["the solution with the columns 2 0 3 1 is missing"]),
    (
        "acwing843",
        "invalid",
        "4\n",
        &["the queens (1,1) and (2,0) attack each other", "1 . [Q] .  ."],
    ),
];

/// Runs `verify` on this program in `folder`. Returns its exit code and output.
fn verify(
    folder: &std::path::Path,
    options: &[&str],
    format: &str,
    fault: &str,
) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queenlab"));
    command
        .args(["verify", "--format", format])
        .args(options)
        .arg("--")
        .arg(std::env::current_exe().unwrap())
        .args(["--as", format, fault]);
    let output = command.env("RUST_BACKTRACE", "0").current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn main() -> ExitCode {
    if let [_, flag, format, fault] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--as"
    {
        act(format, fault);
        return ExitCode::SUCCESS;
    }
    let caught = FAULTS.iter().map(|&(format, fault, smallest, parts)| {
        Trial::test(format!("{fault}_is_caught"), move || {
            let folder = tempfile::tempdir()?;
            let (code, said) = verify(folder.path(), &[], format, fault);
            assert_eq!(code, Some(1), "{said}");
            parts
                .iter()
                .for_each(|part| assert!(said.contains(part), "{part:?} is not in:\n{said}"));
            let saved = std::fs::read_to_string(folder.path().join("failing-input.txt"))?;
            assert!(saved == smallest || format == "aoj" && saved.lines().count() <= 4, "{said}");
            let replay =
                |fault| verify(folder.path(), &["--input", "failing-input.txt"], format, fault).0;
            assert_eq!((replay(fault), replay("none")), (Some(1), Some(0)));
            Ok(())
        })
    });
    let passed = ["hdu2553", "aoj", "acwing843"].map(|format| {
        Trial::test(format!("harmless_differences_pass_{format}"), move || {
            let (code, said) = verify(tempfile::tempdir()?.path(), &[], format, "harmless");
            assert_eq!(code, Some(0), "{said}");
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), caught.chain(passed).collect()).exit_code()
}
