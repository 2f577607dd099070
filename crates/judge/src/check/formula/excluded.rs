//! Looks for a valid solution that the formula rules out, and for the clauses that rule it out.

use std::collections::{BTreeSet, HashMap, HashSet};

use queenlab_core::board::symmetry::{Symmetry, class_of};
use queenlab_core::board::{Problem, Solution};
use queenlab_core::cnf::{Encoding, Formula, Literal};
use queenlab_core::contract::{Context, list};
use queenlab_core::error::Result;
use queenlab_core::solvers::default_solver;
use queenlab_core::solvers::sat::incremental::Incremental;
use queenlab_core::sys::wording::{counted, joined};

use super::Findings;
use super::loaded::LoadedFormula;
use crate::check::Failure;
use crate::formats::diagram;
use crate::formats::dimacs::Clause;

/// Every solution is tried if the board has at most `MAX_LISTED_SIZE` rows and at most `MAX_LISTED`
/// solutions. Otherwise, up to `SAMPLED` random solutions are tried.
const MAX_LISTED_SIZE: usize = 14;
const MAX_LISTED: usize = 15_000;
const SAMPLED: u64 = 300;
/// The SAT solver's budget of restarts for deciding whether some solution makes one given clause false.
const RESTARTS: u64 = 200;
/// When the set of clauses to blame is minimized, at most `MAX_MINIMIZED` clauses are tested for removal. The
/// message shows at most `SHOWN` clauses.
const MAX_MINIMIZED: usize = 300;
const SHOWN: usize = 8;
const UNDECLARED: &str = "it keeps a rotation or reflection of every solution tried, which a stray clause can do by \
    chance; if it breaks symmetry on purpose, say so with --breaks-symmetry";

/// Records in `findings` whether the formula excludes a solution, and returns solutions that it admits. If it
/// `breaks_symmetry`, one solution of each class is enough.
pub(super) fn check(
    formula: &mut LoadedFormula<'_>,
    breaks_symmetry: bool,
    findings: &mut Findings,
) -> Result<Vec<Solution>> {
    let (mut solutions, are_all) = solutions_of(formula.problem, formula.context)?;
    let tried = counted(solutions.len(), "solution");
    let mut proof = Search::Undecided;
    if !are_all && !breaks_symmetry && formula.legend.is_direct() {
        proof = solution_against_a_clause(formula)?;
    }
    if let Search::Found(solution) = &proof {
        solutions.push(solution.clone());
    }

    let symmetries = Symmetry::group_of(formula.problem);
    let (mut admitted, mut first_excluded) = (Vec::new(), None);
    for solution in solutions {
        if formula.admits(&solution)? {
            admitted.push(solution);
            continue;
        }
        let first = first_excluded.get_or_insert_with(|| solution.clone());
        let images = class_of(&solution, &symmetries);
        let has_an_image =
            images.iter().map(|image| formula.admits(image)).find(|it| !matches!(it, Ok(false)));
        if has_an_image.transpose()?.is_none() {
            findings.failure = Some(if breaks_symmetry {
                exclusion_of(formula, &solution, ", and each of its rotations and reflections")?
            } else {
                exclusion_of(formula, first, "")?
            });
            return Ok(admitted);
        }
    }
    findings.excludes_a_solution = first_excluded.is_some();
    if !breaks_symmetry && let Some(solution) = first_excluded {
        findings.undeclared_breaking =
            Some(exclusion_of(formula, &solution, "")?.with_doubt(UNDECLARED));
    }

    let kept = admitted.len();
    findings.remarks.push(match proof {
        _ if breaks_symmetry && are_all => format!("It keeps a solution of every class: {kept} of {tried}"),
        _ if breaks_symmetry => {
            format!("It keeps a solution in the class of each of {tried} at random. That is a sample, and no proof")
        }
        _ if are_all => format!("It excludes no solution: all were tried ({tried})"),
        Search::Proved if formula.auxiliaries().is_empty() => {
            "It excludes no solution: that is proved for every clause".into()
        }
        Search::Proved => format!(
            "It excludes none of {tried} at random. That is a sample, and no proof, for its clauses with auxiliary variables"
        ),
        _ => format!("It excludes none of {tried} at random. That is a sample, and no proof"),
    });
    Ok(admitted)
}

/// The solutions to try, and whether they are all that there are.
fn solutions_of(problem: &Problem, context: &Context) -> Result<(Vec<Solution>, bool)> {
    if problem.size() <= MAX_LISTED_SIZE {
        let solutions = list(default_solver(), problem, MAX_LISTED + 1, context)?;
        if solutions.len() <= MAX_LISTED {
            return Ok((solutions, true));
        }
    }
    let mut solutions = BTreeSet::new();
    for seed in 0..SAMPLED {
        let Some(solution) = default_solver().first(problem, &context.reseeded(seed))? else {
            return Ok((Vec::new(), true));
        };
        solutions.insert(solution);
    }
    Ok((solutions.into_iter().collect(), false))
}

enum Search {
    Found(Solution),
    Proved,
    Undecided,
}

/// Looks for a solution that makes some clause of the user's formula false. For each clause without auxiliary
/// variables, our own formula is solved under the assumption that this clause is false.
fn solution_against_a_clause(formula: &LoadedFormula<'_>) -> Result<Search> {
    let ours = Formula::new(formula.problem, &Encoding::PAIRWISE, None, formula.context)?;
    let mut solver = Incremental::new(formula.context);
    ours.emit(formula.context, &mut |clause| solver.add(clause))?;
    // Map the user's variable for each square to ours. A square that has no variable in our formula can never
    // hold a queen, so it maps to a literal that is always false.
    let never = Literal::positive(ours.queens().len());
    solver.add(&[!never]);
    let mut as_ours: HashMap<_, _> =
        formula.squares.iter().map(|literal| (literal.variable(), never)).collect();
    for (variable, queen) in ours.queens().iter().enumerate() {
        let theirs = formula.literal(queen.color, queen.square).variable();
        as_ours.insert(theirs, Literal::positive(variable));
    }

    // If the user's formula has no variable for a square, that acts like a clause that forbids a queen there.
    let unnamed = formula.squares.iter().filter(|&&literal| formula.is_added(literal));
    let unnamed = unnamed.map(|&literal| vec![!literal]);
    let mut outcome = Search::Proved;
    for clause in formula.cnf.clauses.iter().map(|clause| clause.literals.clone()).chain(unnamed) {
        let negated = |literal: &Literal| {
            let &ours = as_ours.get(&literal.variable())?;
            Some(if literal.is_positive() { !ours } else { ours })
        };
        let Some(assumptions) = clause.iter().map(negated).collect::<Option<Vec<_>>>() else {
            continue;
        };
        match solver.try_to_solve(&assumptions, RESTARTS)? {
            Some(false) => {}
            None => outcome = Search::Undecided,
            Some(true) => {
                let queens = ours.queens_in(|variable| solver.is_true(variable));
                return Ok(ours.decode(&queens).map_or(Search::Undecided, Search::Found));
            }
        }
    }
    Ok(outcome)
}

fn exclusion_of(
    formula: &LoadedFormula<'_>,
    solution: &Solution,
    and_more: &str,
) -> Result<Failure> {
    let failure =
        Failure::wrong(format!("it excludes the solution with the columns {solution}{and_more}"));
    let board = diagram::draw(formula.problem, &solution.squares(), None, 0);
    Ok(Failure { drawing: board + &explain_exclusion(formula, solution)?, ..failure })
}

fn explain_exclusion(formula: &LoadedFormula<'_>, solution: &Solution) -> Result<String> {
    let is_unnamed_queen = |&literal: &Literal| literal.is_positive() && formula.is_added(literal);
    if formula.legend.is_direct() && formula.assumptions(solution).iter().any(is_unnamed_queen) {
        return Ok("One of its queens is on a square that has no variable.\n".into());
    }
    let blamed = blame(formula, solution)?;
    let mut text = String::from(match blamed.len() {
        1 => "This clause is false there:\n",
        _ => "No values of the auxiliary variables make all of these clauses true there:\n",
    });
    for clause in blamed.iter().take(SHOWN) {
        let words = clause.literals.iter().map(Literal::to_string).chain(["0".into()]);
        text += &format!("    line {}: {}\n", clause.line, joined(words, " "));
    }
    if blamed.len() > SHOWN {
        text += &format!("    and {} more\n", blamed.len() - SHOWN);
    }
    Ok(text)
}

/// A set of clauses that cannot all be true for `solution` (an unsatisfiable core). None of them can be left
/// out, unless the set is too large to minimize.
fn blame<'a>(formula: &LoadedFormula<'a>, solution: &Solution) -> Result<Vec<&'a Clause>> {
    let facts: HashSet<_> = formula.assumptions(solution).into_iter().collect();
    let is_true = |clause: &Clause| clause.literals.iter().any(|literal| facts.contains(literal));
    let is_false =
        |clause: &Clause| clause.literals.iter().all(|&literal| facts.contains(&!literal));
    let suspects: Vec<_> = formula.cnf.clauses.iter().filter(|clause| !is_true(clause)).collect();
    if let Some(plainly_false) = suspects.iter().find(|clause| is_false(clause)) {
        return Ok(vec![plainly_false]);
    }

    // Each clause gets a selector variable that switches it on, so that the solver can report which clauses
    // it needed to prove unsatisfiability.
    let mut solver = Incremental::new(formula.context);
    facts.iter().for_each(|&fact| solver.add(&[fact]));
    formula.channel.iter().for_each(|clause| solver.add(clause));
    let switch = |index: usize| Literal::positive(formula.next_variable + index);
    for (index, clause) in suspects.iter().enumerate() {
        solver.add(&[&clause.literals[..], &[!switch(index)]].concat());
    }
    let mut needed: Vec<_> = (0..suspects.len()).map(switch).collect();
    solver.solve(&needed)?;
    needed.retain(|&switch| solver.is_in_unsat_core(switch));
    for candidate in needed.clone().into_iter().take(MAX_MINIMIZED) {
        let others: Vec<_> = needed.iter().copied().filter(|&other| other != candidate).collect();
        if !solver.solve(&others)? {
            needed = others;
        }
    }
    Ok(needed.iter().map(|switch| suspects[switch.variable() - formula.next_variable]).collect())
}
