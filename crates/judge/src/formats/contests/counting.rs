//! Judges that give sizes and ask for counts.

use queenlab_core::contract::Task;

use super::case::open_case;
use super::common::{parse_count, print_count, write_sizes, write_sizes_and_zero};
use super::contest::{Contest, Inputs};

/// The input is a list of sizes, up to the end of the file.
pub(super) static PLAIN: Contest = Contest {
    name: "plain",
    inputs: Inputs { several_cases: true, ..Inputs::open(1..=14, &[Task::Count]) },
    read: |input| input.cases(|_, size| Ok(open_case(size, Task::Count))),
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
