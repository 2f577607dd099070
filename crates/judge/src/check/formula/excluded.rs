//! Looks for a valid solution that the formula rules out, and for the clauses that rule it out.

use std::collections::{BTreeSet, HashMap, HashSet};

use queenlab_core::board::{Problem, Solution};
use queenlab_core::cnf::{Encoding, Formula, Literal};
use queenlab_core::contract::{Context, list};
use queenlab_core::error::Result;
use queenlab_core::solvers::default_solver;
use queenlab_core::solvers::sat::incremental::Incremental;
use queenlab_core::sys::wording::{counted, joined};

use super::findings::Findings;
use super::subject::Subject;
use crate::formats::diagram;
use crate::formats::dimacs::Clause;

/// Every solution is tried if the board has at most `MAX_LISTED_SIZE` rows and at most `MAX_LISTED`
/// solutions. Otherwise, up to `SAMPLED` random solutions are tried.
const MAX_LISTED_SIZE: usize = 14;
const MAX_LISTED: usize = 15_000;
const SAMPLED: u64 = 300;
/// The SAT solver's budget of restarts for deciding whether some solution makes one given clause false.
const EFFORT: u64 = 200;
/// When the set of clauses to blame is minimized, at most `MAX_MINIMIZED` clauses are tested for removal. The
/// message shows at most `SHOWN` clauses.
const MAX_MINIMIZED: usize = 300;
const SHOWN: usize = 8;

/// Records in `findings` whether the formula excludes a solution, and returns the solutions that were tried.
pub(super) fn check(subject: &mut Subject<'_>, findings: &mut Findings) -> Result<Vec<Solution>> {
    let Solutions { solutions, are_all } = solutions_of(subject.problem, subject.context)?;
    for solution in &solutions {
        if !subject.solver.solve(&subject.assumptions(solution))? {
            findings.fault = Some(describe(subject, solution)?);
            return Ok(solutions);
        }
    }
    let tried = counted(solutions.len(), "solution");
    let remark = if are_all {
        format!("It excludes no solution: all were tried ({tried}).")
    } else {
        match breaker_of_a_clause(subject)? {
            Search::Found(solution) => {
                findings.fault = Some(describe(subject, &solution)?);
                return Ok(solutions);
            }
            Search::Proved if subject.auxiliaries().is_empty() => {
                "It excludes no solution: that is proved for every clause.".into()
            }
            Search::Proved => format!(
                "It excludes none of {tried} at random. That is a sample, and no proof, for its clauses with auxiliary variables."
            ),
            Search::Undecided => {
                format!("It excludes none of {tried} at random. That is a sample, and no proof.")
            }
        }
    };
    findings.remarks.push(remark);
    Ok(solutions)
}

struct Solutions {
    solutions: Vec<Solution>,
    are_all: bool,
}

fn solutions_of(problem: &Problem, context: &Context) -> Result<Solutions> {
    if problem.size() <= MAX_LISTED_SIZE {
        let solutions = list(default_solver(), problem, MAX_LISTED + 1, context)?;
        if solutions.len() <= MAX_LISTED {
            return Ok(Solutions { solutions, are_all: true });
        }
    }
    let mut solutions = BTreeSet::new();
    for seed in 0..SAMPLED {
        match default_solver().first(problem, &context.reseeded(seed))? {
            Some(solution) => solutions.insert(solution),
            None => return Ok(Solutions { solutions: Vec::new(), are_all: true }),
        };
    }
    Ok(Solutions { solutions: solutions.into_iter().collect(), are_all: false })
}

enum Search {
    Found(Solution),
    Proved,
    Undecided,
}

/// Looks for a solution that makes some clause of the user's formula false. For each clause without auxiliary
/// variables, our own formula is solved under the assumption that this clause is false.
fn breaker_of_a_clause(subject: &Subject<'_>) -> Result<Search> {
    let ours = Formula::new(subject.problem, Encoding::PAIRWISE, None);
    let mut solver = Incremental::new(subject.context);
    ours.emit(subject.context, &mut |clause| solver.add(clause))?;
    // Map the user's variable for each square to ours. A square that has no variable in our formula can never
    // hold a queen, so it maps to a literal that is always false.
    let never = Literal::positive(ours.queens().len());
    solver.add(&[!never]);
    let mut as_ours: HashMap<_, _> =
        subject.squares.iter().map(|literal| (literal.variable(), never)).collect();
    for (variable, queen) in ours.queens().iter().enumerate() {
        as_ours.insert(
            subject.literal(queen.color, queen.square).variable(),
            Literal::positive(variable),
        );
    }

    // If the user's formula has no variable for a square, that acts like a clause that forbids a queen there.
    let unnamed = subject
        .squares
        .iter()
        .filter(|literal| literal.variable() >= subject.cnf.variables)
        .map(|&literal| vec![!literal]);
    let mut outcome = Search::Proved;
    for clause in subject.cnf.clauses.iter().map(|clause| clause.literals.clone()).chain(unnamed) {
        let negated = |literal: &Literal| {
            as_ours
                .get(&literal.variable())
                .map(|&own| if literal.is_positive() { !own } else { own })
        };
        let Some(assumptions) = clause.iter().map(negated).collect::<Option<Vec<_>>>() else {
            continue;
        };
        match solver.try_to_solve(&assumptions, EFFORT)? {
            Some(false) => {}
            None => outcome = Search::Undecided,
            Some(true) => {
                let queens = (0..ours.queens().len())
                    .filter(|&variable| solver.is_true(variable))
                    .map(Literal::positive);
                return Ok(ours
                    .decode(&queens.collect::<Vec<_>>())
                    .map_or(Search::Undecided, Search::Found));
            }
        }
    }
    Ok(outcome)
}

fn describe(subject: &Subject<'_>, solution: &Solution) -> Result<String> {
    let drawing = diagram::draw(subject.problem, &solution.squares(), None, 0);
    let mut text = format!("it excludes the solution with the columns {solution}\n{drawing}");
    let is_unnamed =
        |literal: &Literal| literal.is_positive() && literal.variable() >= subject.cnf.variables;
    if subject.assumptions(solution).iter().any(is_unnamed) {
        return Ok(text + "One of its queens is on a square that has no variable.\n");
    }
    let blamed = blame(subject, solution)?;
    text += match blamed.len() {
        1 => "This clause is false there:\n",
        _ => "No values of the auxiliary variables make all of these clauses true there:\n",
    };
    for clause in blamed.iter().take(SHOWN) {
        text += &format!(
            "    line {}: {}\n",
            clause.line,
            joined(clause.literals.iter().map(Literal::to_string).chain(["0".into()]), " ")
        );
    }
    if blamed.len() > SHOWN {
        text += &format!("    and {} more\n", blamed.len() - SHOWN);
    }
    Ok(text)
}

/// A set of clauses that cannot all be true for `solution` (an unsatisfiable core). None of them can be left
/// out, unless the set is too large to minimize.
fn blame<'a>(subject: &Subject<'a>, solution: &Solution) -> Result<Vec<&'a Clause>> {
    let facts: HashSet<_> = subject.assumptions(solution).into_iter().collect();
    let mut suspects: Vec<_> = subject
        .cnf
        .clauses
        .iter()
        .filter(|clause| !clause.literals.iter().any(|literal| facts.contains(literal)))
        .collect();
    if let Some(plainly_false) = suspects
        .iter()
        .find(|clause| clause.literals.iter().all(|&literal| facts.contains(&!literal)))
    {
        return Ok(vec![plainly_false]);
    }

    // Each clause gets a selector variable that switches it on, so that the solver can report which clauses
    // it needed to prove unsatisfiability.
    let mut solver = Incremental::new(subject.context);
    facts.iter().for_each(|&fact| solver.add(&[fact]));
    let switch = |index: usize| Literal::positive(subject.next_variable + index);
    for (index, clause) in suspects.iter().enumerate() {
        solver.add(&[&clause.literals[..], &[!switch(index)]].concat());
    }
    let mut needed: Vec<_> = (0..suspects.len()).map(switch).collect();
    solver.solve(&needed)?;
    needed.retain(|&switch| solver.needed(switch));
    for candidate in needed.clone().into_iter().take(MAX_MINIMIZED) {
        let others: Vec<_> = needed.iter().copied().filter(|&other| other != candidate).collect();
        if !solver.solve(&others)? {
            needed = others;
        }
    }
    suspects =
        needed.iter().map(|switch| suspects[switch.variable() - subject.next_variable]).collect();
    Ok(suspects)
}
