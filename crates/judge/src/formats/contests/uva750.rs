//! UVa 750, "8 Queens Chess Problem": all solutions that have a queen on a given square.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::Task;
use queenlab_core::error::Result;

use super::case::{Case, Claim, Listed};
use super::common::lines;
use super::contest::{Contest, Inputs, Marks};
use super::input::Input;
use super::output::Output;

const SIZE: usize = 8;
const HEADING: [&str; 3] = ["SOLN       COLUMN", " #      1 2 3 4 5 6 7 8", ""];

/// The input is the number of cases, then the row and the column of one queen for each, counted from 1. A
/// solution is printed as the row of the queen in each column.
pub(super) static UVA750: Contest = Contest {
    name: "uva750",
    inputs: Inputs {
        marks: Marks::OneQueen,
        listed: Listed::ByRowOfEachColumn,
        several_cases: true,
        ..Inputs::open(SIZE..=SIZE, &[Task::List])
    },
    read,
    write: |cases| {
        let queens = cases.iter().map(|case| case.problem.queens()[0].counted_from(1));
        lines([cases.len()])
            + &lines(queens.map(|queen| format!("\n{} {}", queen.row(), queen.column())))
    },
    print,
    parse,
};

fn read(input: &mut Input<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for _ in 0..input.number("the number of cases")? {
        let row = input.number_in(1..=SIZE, "a row from 1 to 8")?;
        let column = input.number_in(1..=SIZE, "a column from 1 to 8")?;
        let problem = Problem::open(SIZE).with_queens([(row - 1, column - 1)])?;
        cases.push(Case::new(problem, Task::List));
    }
    Ok(cases)
}

fn label(position: usize) -> String {
    format!("{position:2}      ")
}

/// The lines before the solutions of case `number`. A blank line separates it from the previous case.
fn heading(number: usize) -> Vec<&'static str> {
    if number > 1 { [&[""][..], &HEADING].concat() } else { HEADING.to_vec() }
}

fn print(number: usize, _: &Case, claim: &Claim) -> String {
    let rows = claim.solutions.iter().map(|solution| solution.transposed().describe(1));
    lines(heading(number)) + &lines(rows.zip(1..).map(|(rows, position)| label(position) + &rows))
}

fn parse(number: usize, _: &Case, output: &mut Output<'_>) -> Result<Claim, String> {
    for expected in heading(number) {
        // Blank lines at the end of the output have been trimmed, so an expected blank line may be missing
        // there.
        if output.lines_left() > 0 || !expected.is_empty() {
            output.line(&format!("{expected:?}"), |line| (line == expected).then_some(()))?;
        }
    }
    let mut solutions = Vec::new();
    while output.peek().is_some_and(|line| !line.is_empty()) {
        let label = label(solutions.len() + 1);
        let expected = format!("{label:?} and the row of each column, from 1 to 8");
        solutions.push(output.line(&expected, |line| parse_rows(line.strip_prefix(&label)?))?);
    }
    Ok(Claim { count: None, solutions })
}

fn parse_rows(text: &str) -> Option<Solution> {
    let row = |word: &str| word.parse::<usize>().ok()?.checked_sub(1).filter(|&row| row < SIZE);
    let rows: Vec<_> = text.split(' ').map(row).collect::<Option<_>>()?;
    (rows.len() == SIZE).then(|| Solution::new(rows).transposed())
}
