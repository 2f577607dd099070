//! Our own formats for boards with regions. The input is n, and then n rows with the number of each square's
//! region, from 0.

use queenlab_core::board::{Problem, Square};
use queenlab_core::contract::Task;
use queenlab_core::error::Result;
use queenlab_core::sys::wording::joined;

use super::case::{Case, Claim};
use super::contest::{Contest, Inputs, Marks};
use super::counting::{parse_count, print_count};
use super::input::Input;

/// The board has exactly one solution. The output is the line of the contract for it.
pub(super) static REGIONS: Contest = Contest {
    name: "regions",
    inputs: Inputs { marks: Marks::Regions, ..Inputs::open(4..=9, &[Task::First]) },
    read: |input| read(input, Task::First),
    write,
    print: |_, _, claim| format!("solution: {}\n", joined(&claim.solutions, "")),
    parse: |_, _, output| {
        let expected = "`solution:` and the column of each row's queen, counted from 0 (for a count, use --prints count)";
        let solution =
            output.line(expected, |line| line.strip_prefix("solution:")?.parse().ok())?;
        Ok(Claim { count: None, solutions: vec![solution] })
    },
};

/// The board may have any number of solutions, and the output is that number.
pub(super) static REGIONS_COUNT: Contest = Contest {
    name: "regions-count",
    inputs: Inputs { marks: Marks::Regions, ..Inputs::open(4..=9, &[Task::Count]) },
    read: |input| read(input, Task::Count),
    write,
    print: print_count,
    parse: parse_count,
};

fn read(input: &mut Input<'_>, task: Task) -> Result<Vec<Case>> {
    let size = input.number("a size")?;
    let regions = Square::all(size)
        .map(|_| input.number("the number of a region"))
        .collect::<Result<Vec<_>>>()?;
    Ok(vec![Case::new(
        Problem::open(size).with_regions(regions).map_err(|cause| input.text.error(cause))?,
        task,
    )])
}

fn write(cases: &[Case]) -> String {
    let mut text = String::new();
    for Case { problem, .. } in cases {
        let size = problem.size();
        text += &format!("{size}\n");
        for (row, regions) in (0..size).zip(problem.regions().into_iter().cycle()) {
            text +=
                &joined((0..size).map(|column| regions.number_at(Square::new(row, column))), " ");
            text += "\n";
        }
    }
    text
}
