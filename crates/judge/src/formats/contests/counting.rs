//! Judges that ask for counts, of open boards or of grids with blocked squares.

use std::ops::RangeInclusive;

use queenlab_core::board::Problem;
use queenlab_core::contract::Task;
use queenlab_core::error::Result;
use queenlab_core::formats::grid::{Alphabet, Mark, NUMBERS, write_rows};

use super::case::{Case, Claim, open_case};
use super::common::{lines, write_sizes, write_sizes_and_zero};
use super::contest::{Contest, Inputs, Marks};
use super::input::Input;
use super::output::Output;

const STAR_IS_FREE: Alphabet = Alphabet {
    symbols: &[("*", Mark::Free), (".", Mark::Blocked)],
    expected: "* (free) or . (blocked)",
};
const STAR_IS_BLOCKED: Alphabet = Alphabet {
    symbols: &[(".", Mark::Free), ("*", Mark::Blocked)],
    expected: ". (free) or * (blocked)",
};

const fn blocked(sizes: RangeInclusive<usize>) -> Inputs {
    Inputs { marks: Marks::Blocked, ..Inputs::open(sizes, &[Task::Count]) }
}

fn count_case(problem: Problem) -> Case {
    Case::new(problem, Task::Count)
}

fn read_with_size(input: &mut Input<'_>, alphabet: &Alphabet) -> Result<Problem> {
    let size = input.number("a size")?;
    input.grid(alphabet, size)
}

/// Writes each case as a line with its size, followed by the rows of its board.
fn write_with_sizes(cases: &[Case], alphabet: &Alphabet, separator: &str) -> String {
    let rows = |case: &Case| write_rows(&case.problem, alphabet, separator);
    cases.iter().map(|case| lines([case.problem.size()]) + &rows(case)).collect()
}

pub(super) fn print_count(_: usize, _: &Case, claim: &Claim) -> String {
    lines(claim.count)
}

pub(super) fn parse_count(_: usize, _: &Case, output: &mut Output<'_>) -> Result<Claim, String> {
    Ok(Claim { count: Some(output.count_after("")?), solutions: Vec::new() })
}

/// The input is a list of sizes, up to the end of the file.
pub(super) static PLAIN: Contest = Contest {
    name: "plain",
    inputs: Inputs { several_cases: true, ..Inputs::open(1..=14, &[Task::Count]) },
    read: |input| {
        let sizes = std::iter::from_fn(|| input.next_number("a size").transpose());
        sizes.map(|size| Ok(open_case(size?, Task::Count))).collect()
    },
    write: write_sizes,
    print: print_count,
    parse: parse_count,
};

/// The input is a list of sizes that ends with a 0.
pub(super) static HDU2553: Contest = Contest {
    name: "hdu2553",
    inputs: Inputs { several_cases: true, ..Inputs::open(1..=10, &[Task::Count]) },
    read: |input| input.cases_until_zero(|_, size| Ok(open_case(size, Task::Count))),
    write: write_sizes_and_zero,
    print: print_count,
    parse: parse_count,
};

/// The input is a size and a grid of 1 (free) and 0 (blocked). The problem has two colors.
pub(super) static LANQIAO: Contest = Contest {
    name: "lanqiao",
    inputs: Inputs { colors: 2, ..blocked(1..=8) },
    read: |input| Ok(vec![count_case(read_with_size(input, &NUMBERS)?.with_two_colors()?)]),
    write: |cases| write_with_sizes(cases, &NUMBERS, " "),
    print: print_count,
    parse: parse_count,
};

/// The input is a size and a grid of 1 (free) and 0 (blocked). The problem has one color.
pub(super) static GRID: Contest = Contest {
    name: "grid",
    inputs: blocked(1..=8),
    read: |input| Ok(vec![count_case(read_with_size(input, &NUMBERS)?)]),
    write: |cases| write_with_sizes(cases, &NUMBERS, " "),
    print: print_count,
    parse: parse_count,
};

/// The input is a size and a grid in which `*` is a free square.
pub(super) static P1562: Contest = Contest {
    name: "p1562",
    inputs: blocked(1..=14),
    read: |input| Ok(vec![count_case(read_with_size(input, &STAR_IS_FREE)?)]),
    write: |cases| write_with_sizes(cases, &STAR_IS_FREE, ""),
    print: print_count,
    parse: parse_count,
};

/// The input is eight rows in which `*` is a blocked square.
pub(super) static CSES1624: Contest = Contest {
    name: "cses1624",
    inputs: blocked(8..=8),
    read: |input| Ok(vec![count_case(input.grid(&STAR_IS_BLOCKED, 8)?)]),
    write: |cases| {
        cases.iter().map(|case| write_rows(&case.problem, &STAR_IS_BLOCKED, "")).collect()
    },
    print: print_count,
    parse: parse_count,
};

/// Each case is a size and a grid in which `*` is a blocked square. A size of 0 ends the input.
pub(super) static UVA11195: Contest = Contest {
    name: "uva11195",
    inputs: Inputs { several_cases: true, ..blocked(3..=15) },
    read: |input| {
        input.cases_until_zero(|input, size| input.grid(&STAR_IS_BLOCKED, size).map(count_case))
    },
    write: |cases| write_with_sizes(cases, &STAR_IS_BLOCKED, "") + "0\n",
    print: |number, _, claim| lines(claim.count.map(|count| format!("Case {number}: {count}"))),
    parse: |number, _, output| {
        let count = output.count_after(&format!("Case {number}: "))?;
        Ok(Claim { count: Some(count), solutions: Vec::new() })
    },
};
