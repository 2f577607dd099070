//! Reading a user's DIMACS formula, and working out which of its variables stands for which square.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use queenlab_core::board::{Problem, Square};
use queenlab_core::cnf::{Legend, Literal, UserFormula};
use queenlab_core::constraints::Queen;
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;

use super::numbering::Numbering;
use super::unexpected;

/// More variables than this would not fit in a SAT solver's memory.
pub(super) const MAX_VARIABLES: usize = 20_000_000;

pub(crate) struct Clause {
    /// The number of the line on which the clause starts.
    pub line: usize,
    pub literals: Vec<Literal>,
}

pub(crate) struct Cnf {
    pub variables: usize,
    pub clauses: Vec<Clause>,
    /// The variable (counted from 0) of each color and square, as the formula's `c var` lines declare it.
    named: HashMap<(usize, Square), usize>,
}

/// The `p cnf` header with which a formula starts in a program's output. A prompt may stand before it on the
/// same line.
pub(crate) fn header_in(text: &str) -> Option<&str> {
    text.find("p cnf ").map(|start| text[start..].lines().next().unwrap_or_default())
}

impl Cnf {
    pub fn read(text: &Text) -> Result<Self> {
        let mut cnf = Self { variables: 0, clauses: Vec::new(), named: HashMap::new() };
        let mut header = None;
        let mut unfinished: Option<Clause> = None;
        // SATLIB's files end with a percent sign and a stray 0.
        for (line, number) in text.lines().take_while(|line| line.trim() != "%").zip(1..) {
            let words: Vec<_> = line.split_whitespace().collect();
            match words[..] {
                [] => {}
                // A `c var` line names a variable only if it has exactly this form. Any other is an ordinary
                // comment.
                ["c", "var", variable, row, column, ref color @ ..]
                    if [variable, row, column].iter().all(|word| word.parse::<u64>().is_ok())
                        && matches!(color, [] | ["white" | "black"]) =>
                {
                    cnf.name_variable(text, line, [variable, row, column], color == ["black"])?
                }
                [first, ..] if first.starts_with('c') => {}
                [.., "p", "cnf", variables, clauses] if header.is_none() => {
                    let expected = "a number of variables up to 20 million";
                    cnf.variables = number_in(text, variables, 0..=MAX_VARIABLES, expected)?;
                    let stated = number_in(text, clauses, 0..=usize::MAX, "a number of clauses")?;
                    header = Some((clauses, stated));
                }
                // Other text may come before the header, such as a program's prompt.
                _ if header.is_none() && line.contains(char::is_alphabetic) && words[0] != "p" => {}
                _ if header.is_none() => {
                    let cause = "expected a header such as `p cnf 64 744` before the clauses";
                    return Err(text.error_at(line, cause));
                }
                _ => {
                    for word in words {
                        let clause =
                            unfinished.get_or_insert(Clause { line: number, literals: Vec::new() });
                        match cnf.literal(text, word)? {
                            Some(literal) => clause.literals.push(literal),
                            None => cnf.clauses.extend(unfinished.take()),
                        }
                    }
                }
            }
        }
        let Some((stated_at, stated)) = header else {
            return Err(text.error("expected a header such as `p cnf 64 744`"));
        };
        if unfinished.is_some() {
            return Err(text.error_at(text.end(), "expected the 0 that ends the last clause"));
        }
        let found = cnf.clauses.len();
        if found != stated {
            let mut cause = format!("the header says {stated} clauses, but there are {found}");
            if cnf.clauses.windows(2).any(|pair| pair[0].line == pair[1].line) {
                cause += "; a 0 ends a clause, so variables are numbered from 1";
            }
            return Err(text.error_at(stated_at, cause));
        }
        Ok(cnf)
    }

    /// The literal that `word` stands for, or `None` for the 0 that ends a clause.
    fn literal(&self, text: &Text, word: &str) -> Result<Option<Literal>> {
        let number: i32 = word.parse().map_err(|_| unexpected(text, word, "a literal"))?;
        let last = self.variables;
        if number.unsigned_abs() as usize > last {
            let cause = format!("the header allows variables up to {last}, but this is {word}");
            return Err(text.error_at(word, cause));
        }
        Ok(Literal::from_dimacs(number))
    }

    fn name_variable(
        &mut self,
        text: &Text,
        line: &str,
        [variable, row, column]: [&str; 3],
        is_black: bool,
    ) -> Result<()> {
        let index = |word| number_in(text, word, 0..=MAX_VARIABLES, "a row or a column from 0");
        let queen = (usize::from(is_black), Square::new(index(row)?, index(column)?));
        let variable = number_in(text, variable, 1..=MAX_VARIABLES, "a variable")?;
        match self.named.insert(queen, variable - 1) {
            Some(_) => Err(text.error_at(line, "this square has a variable already")),
            None => Ok(()),
        }
    }

    /// Whether `c var` lines say which variable is which square. The formula of a board with no free square has
    /// neither.
    pub fn names_its_variables(&self) -> bool {
        !self.named.is_empty() || (self.variables == 0 && !self.clauses.is_empty())
    }

    /// The legend that `numbering` gives, or without one the `c var` lines. A square that those leave out has no
    /// variable, and never holds a queen.
    pub fn legend(
        &self,
        problem: &Problem,
        numbering: Option<Numbering>,
    ) -> Result<Legend, String> {
        let size = problem.size();
        let legend = if let Some(numbering) = numbering {
            numbering.legend(problem)?
        } else {
            let is_off_the_board = |(color, square): &&(usize, Square)| {
                *color >= problem.colors() || square.row().max(square.column()) >= size
            };
            if let Some((_, square)) = self.named.keys().filter(is_off_the_board).max() {
                return Err(format!(
                    "a `c var` line names the square {square}, which this board does not have in that color; they count from 0"
                ));
            }
            Legend::new(size, problem.colors(), |Queen { color, square }| {
                Some(vec![Literal::positive(*self.named.get(&(color, square))?)])
            })
        };
        let (needed, present) = (legend.least_variables(), self.variables);
        if needed > present {
            return Err(format!(
                "the {size}x{size} board needs variables up to {needed}, but the formula has 1 to {present}; --variables says what they mean, as in `--variables log` or `--variables order`"
            ));
        }
        let mut used = HashSet::new();
        if let Some((_, [shared])) = legend.queens().find(|(_, literals)| !used.insert(*literals)) {
            return Err(format!("two squares would both be variable {shared}"));
        }
        Ok(legend)
    }

    /// The formula for a solver, with this `legend`.
    pub fn into_formula(self, legend: Legend, breaks_symmetry: bool) -> UserFormula {
        let clauses = self.clauses.into_iter().map(|clause| clause.literals).collect();
        UserFormula {
            variables: self.variables,
            clauses,
            legend,
            breaks_symmetry,
            encoder_time: None,
        }
    }
}

fn number_in(text: &Text, word: &str, range: RangeInclusive<usize>, what: &str) -> Result<usize> {
    let number = word.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| unexpected(text, word, what))
}
