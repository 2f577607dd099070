//! Checks that a formula admits no invalid placement. For each rule of the puzzle, a SAT solver is asked for
//! a model (a satisfying assignment) that breaks this rule.

use std::collections::BTreeSet;

use queenlab_core::board::{Groups, Square, Violation};
use queenlab_core::cnf::Literal;
use queenlab_core::constraints::Queen;
use queenlab_core::error::Result;
use queenlab_core::sys::wording::joined;
use queenlab_reader::Placement;

use super::Findings;
use super::loaded::LoadedFormula;
use crate::check::Failure;
use crate::check::fault::describe_violation;
use crate::formats::diagram;

/// The SAT solver's budget of restarts for one question, in each of two rounds: a few at first, and many for
/// the rules that the first round left undecided.
const RESTARTS: [u64; 2] = [3, 1000];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    /// Blocked squares are empty, given queens are present, and no square holds queens of both colors.
    Squares,
    /// All that the rules forbid besides rows and columns, such as diagonals.
    Attacks,
    NoTwoInARow,
    NoTwoInAColumn,
    OneInEachRow,
    OneInEachColumn,
}

const LINE_RULES: [Rule; 4] =
    [Rule::NoTwoInARow, Rule::NoTwoInAColumn, Rule::OneInEachRow, Rule::OneInEachColumn];

/// One query to the SAT solver, which describes a way to break a rule: all `assumptions` are true, and so is
/// at least one of `choices`, if those are given.
struct Question {
    assumptions: Vec<Literal>,
    choices: Option<Vec<Literal>>,
}

pub(super) fn check(formula: &mut LoadedFormula<'_>, findings: &mut Findings) -> Result<()> {
    let mut open: BTreeSet<_> =
        LINE_RULES.into_iter().chain([Rule::Squares, Rule::Attacks]).collect();
    for restarts in RESTARTS {
        for rule in open.clone() {
            if follows_by_counting(rule, &open) {
                continue;
            }
            match can_be_broken(formula, rule, restarts)? {
                Some(true) => {
                    findings.failure = Some(failure_in_model(formula));
                    return Ok(());
                }
                Some(false) => {
                    open.remove(&rule);
                }
                None => {}
            }
        }
    }
    findings.is_undecided = open.iter().any(|&rule| !follows_by_counting(rule, &open));
    let remark = if findings.is_undecided {
        "No invalid placement was found, but the SAT solver could not decide every rule"
    } else {
        "It admits no invalid placement: that is proved for every rule"
    };
    findings.remarks.push(remark.into());
    Ok(())
}

/// Whether `rule` follows from the rules that are already proved, which are those not in `open`. With a queen
/// in each row and no two in a column, there are exactly n queens, so the other rules on rows and columns
/// hold too. A SAT solver would need exponential time for that pigeonhole argument.
fn follows_by_counting(rule: Rule, open: &BTreeSet<Rule>) -> bool {
    let are_proved = |rules: &[Rule]| rules.iter().all(|rule| !open.contains(rule));
    let is_the_last = LINE_RULES.iter().all(|other| *other == rule || !open.contains(other));
    LINE_RULES.contains(&rule)
        && (is_the_last
            || are_proved(&[Rule::OneInEachRow, Rule::NoTwoInAColumn])
            || are_proved(&[Rule::OneInEachColumn, Rule::NoTwoInARow]))
}

/// Whether the formula has a model that breaks `rule`, or `None` as soon as one question is too hard for
/// that many `restarts`. After `Some(true)`, the solver still holds that model.
fn can_be_broken(
    formula: &mut LoadedFormula<'_>,
    rule: Rule,
    restarts: u64,
) -> Result<Option<bool>> {
    for color in 0..formula.problem.colors() {
        for Question { assumptions, choices } in questions(formula, rule, color) {
            let answer = match choices {
                Some(choices) => formula.try_with_one_of(&assumptions, &choices, restarts)?,
                None => formula.solver.try_to_solve(&assumptions, restarts)?,
            };
            if answer != Some(false) {
                return Ok(answer);
            }
        }
    }
    Ok(Some(false))
}

fn questions(formula: &LoadedFormula<'_>, rule: Rule, color: usize) -> Vec<Question> {
    let problem = formula.problem;
    let size = problem.size();
    let literal = |square| formula.literal(color, square);
    let plain = |assumptions| Question { assumptions, choices: None };
    let empty_lines = |square_at: fn(usize, usize) -> Square| {
        (0..size)
            .map(|line| plain((0..size).map(|along| !literal(square_at(line, along))).collect()))
            .collect()
    };
    let two_queens = |attacks: &dyn Fn(Square, Square) -> bool| {
        let question = |queen| {
            let attacked =
                Square::all(size).filter(|&other| other > queen && attacks(queen, other));
            let choices = Some(attacked.map(literal).collect());
            Question { assumptions: vec![literal(queen)], choices }
        };
        Square::all(size).map(question).collect()
    };
    match rule {
        Rule::OneInEachRow => empty_lines(Square::new),
        Rule::OneInEachColumn => empty_lines(|column, row| Square::new(row, column)),
        Rule::NoTwoInARow => two_queens(&|a, b| a.row() == b.row()),
        Rule::NoTwoInAColumn => two_queens(&|a, b| a.column() == b.column()),
        Rule::Attacks => {
            let groups = Groups::new(problem);
            two_queens(&|a, b| {
                a.row() != b.row() && a.column() != b.column() && groups.attacks(a, b)
            })
        }
        Rule::Squares => {
            let blocked = problem.blocked().iter().map(|&square| vec![literal(square)]);
            let missing = problem.queens().iter().map(|&square| vec![!literal(square)]);
            let mut questions: Vec<_> = blocked.chain(missing).map(plain).collect();
            if color == 1 {
                let shared = |square| plain(vec![literal(square), formula.literal(0, square)]);
                questions.extend(Square::all(size).map(shared));
            }
            questions
        }
    }
}

/// Describes the invalid placement in the solver's last model. As a cross-check, the validator must reject
/// that placement too.
fn failure_in_model(formula: &LoadedFormula<'_>) -> Failure {
    let (problem, size) = (formula.problem, formula.problem.size());
    let has_a_queen =
        |color, square| formula.solver.is_true(formula.literal(color, square).variable());
    let queens_of =
        |color| Square::all(size).filter(|&square| has_a_queen(color, square)).collect();
    let placement = Placement { line: 1, queens: (0..problem.colors()).map(queens_of).collect() };
    let Err(violation) = placement.solving(problem) else {
        return Failure::wrong(
            "it has a model that breaks a rule, although the validator accepts it",
        );
    };
    let queens = placement.queens;
    let mut drawing = diagram::draw(problem, &queens, Some(&violation), 0);
    if let Violation::Attack(first, second) | Violation::SameRegion(first, second) = violation {
        let has_both = |squares: &Vec<_>| squares.contains(&first) && squares.contains(&second);
        let color = queens.iter().position(has_both).unwrap_or(0);
        let literals =
            [first, second].map(|square| formula.legend.literals(Queen { color, square }));
        let negated = literals.into_iter().flatten().flatten().map(|&literal| !literal);
        drawing += &format!("A clause such as `{} 0` is missing.\n", joined(negated, " "));
    }
    if matches!(violation, Violation::Queens(_)) && !formula.legend.is_direct() {
        drawing += "The variables of each row must spell exactly one of the board's columns.\n";
    }
    let violation = describe_violation(&violation, &queens, 0);
    Failure { drawing, ..Failure::wrong(format!("it admits an invalid placement: {violation}")) }
}
