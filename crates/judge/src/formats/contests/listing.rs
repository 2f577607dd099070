//! Judges that ask for placements.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::Task;
use queenlab_core::error::Result;
use queenlab_core::sys::wording::joined;

use super::case::{Case, Claim, Listed, open_case};
use super::common::{lines, write_sizes, write_sizes_and_zero};
use super::contest::{Contest, Inputs, Marks};
use super::input::Input;
use super::output::queen_in_row;

/// The input is the number of cases, then for each a size and a 0 or 1 that says whether to list the
/// solutions. The output is each listed solution as `(row,col)` pairs, then the count.
pub(super) static BATCH: Contest = Contest {
    name: "batch",
    inputs: Inputs { several_cases: true, ..Inputs::open(1..=10, &[Task::Count, Task::List]) },
    read: |input| {
        let mut cases = Vec::new();
        for _ in 0..input.number("the number of cases")? {
            let size = input.number("a size")?;
            let lists = input.number_in(0..=1, "0 or 1")? == 1;
            cases.push(open_case(size, if lists { Task::List } else { Task::Count }));
        }
        Ok(cases)
    },
    write: |cases| {
        let line =
            |case: &Case| format!("{} {}", case.problem.size(), u8::from(case.task != Task::Count));
        lines([cases.len()]) + &lines(cases.iter().map(line))
    },
    print: |_, _, claim| {
        let coords = |solution: &Solution| joined(&solution.squares()[0], " ");
        lines(claim.solutions.iter().map(coords)) + &lines(claim.count)
    },
    parse: |_, case, output| {
        let mut solutions = Vec::new();
        while case.task != Task::Count && output.peek().is_some_and(|line| line.starts_with('(')) {
            solutions
                .push(output.line("a (row,col) pair for each row, from row 0 on", pairs_in_order)?);
        }
        Ok(Claim { count: Some(output.count_after("")?), solutions })
    },
};

/// The input is one size. The output is the first three solutions, then the count.
pub(super) static P1219: Contest = Contest {
    name: "p1219",
    inputs: Inputs { listed: Listed::FirstThree, ..Inputs::open(6..=13, &[Task::List]) },
    read: read_one_size,
    write: write_sizes,
    print: |_, _, claim| lines(claim.solutions.iter().map(columns_from_one)) + &lines(claim.count),
    parse: |_, case, output| {
        let mut solutions = Vec::new();
        while output.lines_left() > 1 {
            solutions.push(output.columns(case.problem.size())?);
        }
        Ok(Claim { count: Some(output.count_after("")?), solutions })
    },
};

/// The input is the number of pre-placed queens on an 8x8 board, and their squares. The output is the
/// completed board.
pub(super) static AOJ: Contest = Contest {
    name: "aoj",
    inputs: Inputs { marks: Marks::Queens, ..Inputs::open(8..=8, &[Task::First]) },
    read: |input| {
        let mut problem = Problem::open(8);
        for _ in 0..input.number_in(0..=8, "a number of queens up to 8")? {
            let row = input.number_in(0..=7, "a row from 0 to 7")?;
            let column = input.number_in(0..=7, "a column from 0 to 7")?;
            problem = problem.with_queens([(row, column)])?;
        }
        Ok(vec![Case::new(problem, Task::First)])
    },
    write: |cases| {
        let queens = cases[0].problem.queens();
        lines([queens.len()])
            + &lines(queens.iter().map(|queen| format!("{} {}", queen.row(), queen.column())))
    },
    print: |_, _, claim| lines(claim.solutions.iter().flat_map(rows)),
    parse: |_, _, output| Ok(listed(vec![output.board(8)?])),
};

/// The input is one size. The output is a drawing of every solution, each followed by a blank line.
pub(super) static ACWING843: Contest = Contest {
    name: "acwing843",
    inputs: Inputs::open(1..=9, &[Task::List]),
    read: read_one_size,
    write: write_sizes,
    print: |_, _, claim| lines(claim.solutions.iter().map(|solution| lines(rows(solution)))),
    parse: |_, case, output| {
        output.forbid_trailing_spaces()?;
        let mut solutions = Vec::new();
        while output.lines_left() > 0 {
            if !solutions.is_empty() || case.problem.size() == 0 {
                output.line("blank", |line| line.is_empty().then_some(()))?;
            }
            solutions.push(output.board(case.problem.size())?);
        }
        Ok(listed(solutions))
    },
};

/// The input is one size. The output is a JSON array of boards, each an array of rows.
pub(super) static LEETCODE51: Contest = Contest {
    name: "leetcode51",
    inputs: Inputs::open(1..=9, &[Task::List]),
    read: read_one_size,
    write: write_sizes,
    print: |_, _, claim| {
        let boards: Vec<Vec<String>> =
            claim.solutions.iter().map(|solution| rows(solution).collect()).collect();
        lines([serde_json::json!(boards)])
    },
    parse: |_, case, output| {
        let size = case.problem.size();
        let boards: Vec<Vec<String>> = serde_json::from_str(&output.rest())
            .map_err(|cause| format!("it is not a JSON array of arrays of strings: {cause}"))?;
        let solutions = boards.iter().zip(1..).map(|(rows, number)| {
            let columns: Option<_> = rows.iter().map(|row| queen_in_row(row, size)).collect();
            columns.map(Solution::new).ok_or_else(|| {
                format!("each row of board {number} should be {size} of . and Q, with one Q")
            })
        });
        solutions.collect::<Result<_, _>>().map(listed)
    },
};

/// The input is a list of sizes that ends with a 0. The output is any one solution for each size.
pub(super) static POJ3239: Contest = Contest {
    name: "poj3239",
    inputs: Inputs { several_cases: true, ..Inputs::open(8..=300, &[Task::First]) },
    read: |input| input.cases_until_zero(|_, size| Ok(open_case(size, Task::First))),
    write: write_sizes_and_zero,
    print: |_, _, claim| lines(claim.solutions.iter().map(columns_from_one)),
    parse: |_, case, output| Ok(listed(vec![output.columns(case.problem.size())?])),
};

fn pairs_in_order(line: &str) -> Option<Solution> {
    let mut columns = Vec::new();
    for pair in line.split_terminator(')') {
        let (row, column) =
            pair.trim_start_matches([' ', '\t', ',']).strip_prefix('(')?.split_once(',')?;
        if row.trim().parse() != Ok(columns.len()) || !line.ends_with(')') {
            return None;
        }
        columns.push(column.trim().parse::<u32>().ok()? as usize);
    }
    Some(Solution::new(columns))
}

fn listed(solutions: Vec<Solution>) -> Claim {
    Claim { count: None, solutions }
}

fn read_one_size(input: &mut Input<'_>) -> Result<Vec<Case>> {
    Ok(vec![open_case(input.number("a size")?, Task::List)])
}

fn columns_from_one(solution: &Solution) -> String {
    solution.describe(1)
}

fn rows(solution: &Solution) -> impl Iterator<Item = String> {
    let size = solution.columns().len();
    solution.columns().iter().map(move |&queen| {
        (0..size).map(|column| if column == queen { 'Q' } else { '.' }).collect()
    })
}
