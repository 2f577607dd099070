//! Judges that give sizes and ask for counts.

use super::{
    Demand, Judge, Limits, open_case, parse_count, print_count, write_sizes, write_sizes_and_zero,
};

/// Sizes until the end of the input.
pub(super) static PLAIN: Judge = Judge {
    name: "plain",
    limits: Limits { several_cases: true, ..Limits::open(1..=12, &[Demand::Count]) },
    read: |input| input.cases(false, |_, size| Ok(open_case(size, Demand::Count))),
    write: write_sizes,
    print: print_count,
    parse: parse_count,
};

/// Sizes until a 0.
pub(super) static HDU2553: Judge = Judge {
    name: "hdu2553",
    limits: Limits { several_cases: true, ..Limits::open(1..=10, &[Demand::Count]) },
    read: |input| input.cases(true, |_, size| Ok(open_case(size, Demand::Count))),
    write: write_sizes_and_zero,
    print: print_count,
    parse: parse_count,
};
