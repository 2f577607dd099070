//! Refusing a formula that would not fit in memory, before any of it is built.

use std::ops::Add;

use super::legend::bits_per_row;
use super::{Breaking, Encoding, Scheme};
use crate::board::{Candidates, Problem};
use crate::contract::{Task, require_size};
use crate::error::{Error, Result};
use crate::sys::machine::{fits_in_memory, require_memory};

/// The largest board that is encoded.
const MAX_SIZE: usize = 4096;

/// The memory that the SAT solver varisat needs per clause and per variable before it learns any clause. Both
/// were measured from its peak memory on open boards.
const BYTES_PER_CLAUSE: f64 = 16.0;
const BYTES_PER_VARIABLE: f64 = 450.0;
/// A clause of more than two literals also needs two watches, and room for each literal.
const BYTES_PER_LONG_CLAUSE: f64 = 48.0;
const BYTES_PER_LITERAL: f64 = 4.0;

/// Up to this size every formula for plain queens takes under 10 MB.
const SMALL: usize = 32;

/// Refuses `problem` if it is too large for the solver `name` to encode. If only its formula would not fit in
/// memory, the error names an encoding that would.
pub fn require_encodable(
    name: &str,
    problem: &Problem,
    task: Task,
    encoding: &Encoding,
) -> Result<()> {
    require_size(name, problem, task, MAX_SIZE)?;
    if let Some(user) = encoding.user() {
        return user.supports(problem);
    }
    if problem.size() <= SMALL && problem.rules().is_plain() {
        return Ok(());
    }
    let lengths = group_lengths(problem);
    let estimate = |encoding: &Encoding| Estimate::new(&lengths, problem, encoding);
    let wanted = estimate(encoding);
    let what = || {
        let (size, millions) = (problem.size(), wanted.clauses / 1e6);
        format!("the {encoding} encoding of n = {size}, with {millions:.0} million clauses,")
    };
    let refusal = match require_memory(wanted.bytes(), what) {
        Err(Error::Limit(refusal)) => refusal,
        other => return other,
    };
    let bytes = |encoding: &Encoding| estimate(encoding).bytes();
    let advice = match Encoding::all().min_by(|a, b| bytes(a).total_cmp(&bytes(b))) {
        Some(other) if fits_in_memory(bytes(&other))? => format!("the {other} encoding would fit"),
        _ => "no encoding would fit, but the solvers propagate and min-conflicts need none".into(),
    };
    Err(Error::Limit(format!("{refusal}; {advice}")))
}

/// The number of free squares in each group, starting with the rows.
fn group_lengths(problem: &Problem) -> Vec<usize> {
    let board = Candidates::from_problem(problem);
    let mut lengths = vec![0; board.groups().count()];
    for square in board.squares() {
        board.groups().for_each_at(square, |group| lengths[group] += 1);
    }
    lengths
}

/// The size of a formula, computed without building it.
struct Estimate {
    variables: f64,
    clauses: f64,
    /// The further bytes for those clauses that are long and many.
    long_bytes: f64,
}

impl Estimate {
    fn new(group_lengths: &[usize], problem: &Problem, encoding: &Encoding) -> Self {
        let size = problem.size();
        let (n, colors) = (size as f64, problem.colors() as f64);
        let squares = group_lengths[..size].iter().sum::<usize>() as f64;
        let mut long_bytes = 0.0;
        let (variables, clauses) = if let Scheme::Direct(at_most_one) = encoding.scheme {
            let costs = group_lengths.iter().map(|&length| at_most_one.cost(length));
            let at_least_one = if problem.regions().is_some() { 3.0 * n } else { 2.0 * n };
            let cost = costs.reduce(Add::add).unwrap_or_default();
            (squares + cost.variables as f64, at_least_one + cost.clauses as f64)
        } else {
            let bits = bits_per_row(size) as f64;
            // For each row: its variables, the clauses that make them a column, and the literals of a queen.
            let (variables, clauses, literals) = match encoding.scheme {
                Scheme::Log => (bits, bits.exp2() - n, bits),
                _ => (n - 1.0, n - 2.0, 2.0),
            };
            let pairs = group_lengths[size..]
                .iter()
                .map(|&it| it * it.saturating_sub(1) / 2)
                .sum::<usize>() as f64;
            long_bytes += pairs * (BYTES_PER_LONG_CLAUSE + 2.0 * literals * BYTES_PER_LITERAL);
            (n * variables, n * clauses + (n * n - squares) + pairs)
        };
        if encoding.breaking == Some(Breaking::Lex) {
            // For each of up to seven symmetries, each square has three clauses, one as long as half a row.
            long_bytes +=
                7.0 * squares * (3.0 * BYTES_PER_LONG_CLAUSE + n / 2.0 * BYTES_PER_LITERAL);
        }
        let clauses = colors * clauses + (colors - 1.0) * squares;
        Self { variables: colors * variables, clauses, long_bytes: colors * long_bytes }
    }

    fn bytes(&self) -> f64 {
        self.variables * BYTES_PER_VARIABLE + self.clauses * BYTES_PER_CLAUSE + self.long_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::super::Formula;
    use super::*;
    use crate::contract::Context;

    #[test]
    fn the_estimate_is_the_size_of_the_formula() {
        let blocked =
            Problem::open(37).with_blocked((0..37).map(|row| (row, row * row % 37))).unwrap();
        for problem in [
            Problem::open(100),
            blocked.clone().with_two_colors().unwrap(),
            blocked.clone().with_rules("toroidal+leap:1:2".parse().unwrap()).unwrap(),
            blocked.clone().with_regions((0..37 * 37).map(|square| square / 2 % 37)).unwrap(),
            blocked.with_queens([(3, 4)]).unwrap(),
        ] {
            for encoding in Encoding::all() {
                let formula = Formula::new(&problem, &encoding, None, &Context::new()).unwrap();
                let real = formula.emit(&Context::new(), &mut |_| {}).unwrap();
                let estimate = Estimate::new(&group_lengths(&problem), &problem, &encoding);
                assert_eq!(estimate.variables as u64, real.variables, "{encoding}");
                assert_eq!(estimate.clauses as u64, real.clauses, "{encoding}");
            }
        }
    }
}
