//! Judges that give a grid with blocked squares and ask for a count.

use std::ops::RangeInclusive;

use queenlab_core::board::Problem;
use queenlab_core::contract::Task;
use queenlab_core::formats::grid::{Alphabet, Mark, NUMBERS, write_rows};

use super::case::{Case, Claim};
use super::common::{lines, parse_count, print_count};
use super::contest::{Contest, Inputs, Marks};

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

fn counted(problem: Problem) -> Case {
    Case::new(problem, Task::Count)
}

/// Writes each case as a line with its size, followed by the rows of its board.
fn write_with_sizes(cases: &[Case], alphabet: &Alphabet, separator: &str) -> String {
    cases
        .iter()
        .map(|case| lines([case.problem.size()]) + &write_rows(&case.problem, alphabet, separator))
        .collect()
}

/// The input is a size and a grid of 1 (free) and 0 (blocked). The problem has two colors.
pub(super) static LANQIAO: Contest = Contest {
    name: "lanqiao",
    inputs: Inputs { colors: 2, ..blocked(1..=8) },
    read: |input| {
        let size = input.number("a size")?;
        Ok(vec![counted(input.grid(&NUMBERS, size)?.with_two_colors()?)])
    },
    write: |cases| write_with_sizes(cases, &NUMBERS, " "),
    print: print_count,
    parse: parse_count,
};

/// The input is a size and a grid of 1 (free) and 0 (blocked). The problem has one color.
pub(super) static GRID: Contest = Contest {
    name: "grid",
    inputs: blocked(1..=8),
    read: |input| {
        let size = input.number("a size")?;
        Ok(vec![counted(input.grid(&NUMBERS, size)?)])
    },
    write: |cases| write_with_sizes(cases, &NUMBERS, " "),
    print: print_count,
    parse: parse_count,
};

/// The input is a size and a grid in which `*` is a free square.
pub(super) static P1562: Contest = Contest {
    name: "p1562",
    inputs: blocked(1..=14),
    read: |input| {
        let size = input.number("a size")?;
        Ok(vec![counted(input.grid(&STAR_IS_FREE, size)?)])
    },
    write: |cases| write_with_sizes(cases, &STAR_IS_FREE, ""),
    print: print_count,
    parse: parse_count,
};

/// The input is eight rows in which `*` is a blocked square.
pub(super) static CSES1624: Contest = Contest {
    name: "cses1624",
    inputs: blocked(8..=8),
    read: |input| Ok(vec![counted(input.grid(&STAR_IS_BLOCKED, 8)?)]),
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
        input.cases_until_zero(|input, size| input.grid(&STAR_IS_BLOCKED, size).map(counted))
    },
    write: |cases| write_with_sizes(cases, &STAR_IS_BLOCKED, "") + "0\n",
    print: |number, _, claim| lines(claim.count.map(|count| format!("Case {number}: {count}"))),
    parse: |number, _, output| {
        Ok(Claim {
            count: Some(output.count_after(&format!("Case {number}: "))?),
            solutions: Vec::new(),
        })
    },
};
