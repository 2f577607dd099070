//! Checks that a formula admits no invalid placement. For each rule of the puzzle, a SAT solver is asked for
//! a model (a satisfying assignment) that breaks this rule.

use std::collections::BTreeSet;

use queenlab_core::board::{Square, Violation, validate};
use queenlab_core::cnf::Literal;
use queenlab_core::error::Result;

use super::findings::Findings;
use super::subject::Subject;
use crate::check::fault::describe_violation;
use crate::formats::diagram;
use crate::formats::placements::Placement;

/// The SAT solver's budget of restarts for one question, in each of two rounds: a few at first, and many for
/// the rules that the first round left undecided.
const EFFORTS: [u64; 2] = [3, 1000];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    /// Blocked squares are empty, given queens are present, and no square holds queens of both colors.
    Marks,
    Diagonals,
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

pub(super) fn check(subject: &mut Subject<'_>, findings: &mut Findings) -> Result<()> {
    let mut open: BTreeSet<_> =
        LINE_RULES.into_iter().chain([Rule::Marks, Rule::Diagonals]).collect();
    for effort in EFFORTS {
        for rule in open.clone() {
            if follows_by_counting(rule, &open) {
                continue;
            }
            match can_be_broken(subject, rule, effort)? {
                Some(true) => {
                    findings.fault = Some(describe_model(subject));
                    return Ok(());
                }
                Some(false) => drop(open.remove(&rule)),
                None => {}
            }
        }
    }
    findings.is_undecided |= open.iter().any(|&rule| !follows_by_counting(rule, &open));
    findings.remarks.push(match open.iter().all(|&rule| follows_by_counting(rule, &open)) {
        true => "It admits no invalid placement: that is proved for every rule.".into(),
        false => {
            "No invalid placement was found, but the SAT solver could not decide every rule.".into()
        }
    });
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

/// Whether the formula has a model that breaks `rule`, or `None` as soon as one question is too hard for the
/// `effort`. After `Some(true)`, the solver still holds that model.
fn can_be_broken(subject: &mut Subject<'_>, rule: Rule, effort: u64) -> Result<Option<bool>> {
    for color in 0..subject.problem.colors() {
        for Question { assumptions, choices } in questions(subject, rule, color) {
            let answer = match choices {
                Some(choices) => subject.try_with_one_of(&assumptions, &choices, effort)?,
                None => subject.solver.try_to_solve(&assumptions, effort)?,
            };
            if answer != Some(false) {
                return Ok(answer);
            }
        }
    }
    Ok(Some(false))
}

fn questions(subject: &Subject<'_>, rule: Rule, color: usize) -> Vec<Question> {
    let problem = subject.problem;
    let size = problem.size();
    let literal = |square| subject.literal(color, square);
    let plain = |assumptions| Question { assumptions, choices: None };
    let empty_lines = |square_at: fn(usize, usize) -> Square| {
        (0..size)
            .map(|line| plain((0..size).map(|along| !literal(square_at(line, along))).collect()))
            .collect()
    };
    let two_queens = |attacks: fn(Square, Square) -> bool| {
        let attacked = |queen| {
            Square::all(size)
                .filter(|&other| other > queen && attacks(queen, other))
                .map(literal)
                .collect()
        };
        Square::all(size)
            .map(|queen| Question {
                assumptions: vec![literal(queen)],
                choices: Some(attacked(queen)),
            })
            .collect()
    };
    match rule {
        Rule::OneInEachRow => empty_lines(Square::new),
        Rule::OneInEachColumn => empty_lines(|column, row| Square::new(row, column)),
        Rule::NoTwoInARow => two_queens(|a, b| a.row() == b.row()),
        Rule::NoTwoInAColumn => two_queens(|a, b| a.column() == b.column()),
        Rule::Diagonals => {
            two_queens(|a, b| a.row().abs_diff(b.row()) == a.column().abs_diff(b.column()))
        }
        Rule::Marks => {
            let blocked = problem.blocked().iter().map(|&square| vec![literal(square)]);
            let missing = problem.queens().iter().map(|&square| vec![!literal(square)]);
            let shared = Square::all(size)
                .filter(|_| color == 1)
                .map(|square| vec![literal(square), subject.literal(0, square)]);
            blocked.chain(missing).chain(shared).map(plain).collect()
        }
    }
}

/// Describes the invalid placement in the solver's last model. As a cross-check, the validator must reject
/// that placement too.
fn describe_model(subject: &Subject<'_>) -> String {
    let problem = subject.problem;
    let of_color = |color| {
        Square::all(problem.size())
            .filter(|&square| subject.solver.is_true(subject.literal(color, square).variable()))
            .collect()
    };
    let placement = Placement { line: 1, queens: (0..problem.colors()).map(of_color).collect() };
    let Some(violation) = placement
        .to_solution(problem.size())
        .and_then(|solution| validate(problem, &solution))
        .err()
    else {
        return "it has a model that breaks a rule, although the validator accepts it\n".into();
    };
    let advice = match violation {
        Violation::Attack(first, second) => {
            let color = placement
                .queens
                .iter()
                .position(|queens| queens.contains(&first) && queens.contains(&second))
                .unwrap_or(0);
            format!(
                "A clause such as `{} {} 0` is missing.\n",
                !subject.literal(color, first),
                !subject.literal(color, second)
            )
        }
        _ => String::new(),
    };
    let drawing = diagram::draw(problem, &placement.queens, Some(&violation), 0);
    format!(
        "it admits an invalid placement: {}\n{drawing}{advice}",
        describe_violation(&violation, &placement.queens, 0)
    )
}
