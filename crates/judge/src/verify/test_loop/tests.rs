//! The rules of the loop, with a function of the size in place of a program.

use super::*;
use queenlab_core::board::Rules;

const TIMEOUT: Duration = Duration::from_secs(5);

fn right(milliseconds: u64) -> Trial {
    Trial::new(Ruling::Right, Duration::from_millis(milliseconds))
}

fn late() -> Trial {
    Trial::new(Failure::new(FailureKind::TimeOut, "late"), TIMEOUT)
}

fn ruled(ruling: impl Into<Ruling>) -> Trial {
    Trial::new(ruling, Duration::ZERO)
}

/// Tests a counter on n = 1 to 10. Returns the examination, and the sizes that the counter was asked for.
fn test(
    are_named: bool,
    is_scored: bool,
    program: impl Fn(usize) -> Trial,
) -> (Examination, Vec<usize>) {
    let mut examination = Examination { searches_everything: true, ..Examination::default() };
    let mut asked = Vec::new();
    let cases = open_boards(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], are_named, Rules::QUEENS);
    let try_case = |case: &TestCase<usize>| {
        asked.push(case.input);
        Ok(Some(program(case.input)))
    };
    TestLoop { timeout: TIMEOUT, is_scored, tried: &|_| {} }
        .run(&cases, &mut examination, try_case)
        .unwrap();
    (examination, asked)
}

#[test]
fn a_time_out_fails_up_to_6_or_on_a_named_size() {
    for (from, are_named, fails) in [(6, false, true), (7, false, false), (10, true, true)] {
        let (examination, asked) =
            test(are_named, false, |size| if size < from { right(1) } else { late() });
        assert_eq!(examination.failure_kind(), fails.then_some(FailureKind::TimeOut));
        assert_eq!(asked.last(), Some(&from));
    }
}

#[test]
fn a_hang_is_told_from_slowness_by_the_time_before_it() {
    for (time_at_7, warnings) in [(310, 1), (900, 0)] {
        let (examination, _) = test(false, false, |size| match size {
            ..7 => right(300),
            7 => right(time_at_7),
            _ => late(),
        });
        assert_eq!(examination.omissions(), ["n = 8 took too long"]);
        assert_eq!(examination.warnings.len(), warnings);
    }
}

#[test]
fn a_size_that_cannot_fit_is_not_waited_for_unless_it_is_named() {
    let program = |size| right(if size == 8 { 2000 } else { 10 });
    let (examination, asked) = test(false, false, program);
    assert_eq!(
        (examination.omissions(), asked.len()),
        (vec!["n = 9 would take too long".into()], 8)
    );
    assert_eq!(test(true, false, program).1.len(), 10);
}

#[test]
fn only_sizes_at_the_edges_may_be_refused() {
    let refusing = |sizes: &'static [usize], are_named| {
        let program = |size| if sizes.contains(&size) { ruled(Ruling::Refused) } else { right(1) };
        test(are_named, false, program).0.failure.map(|failure| failure.size)
    };
    assert_eq!(refusing(&[1, 2, 3, 9, 10], false), None);
    assert_eq!(refusing(&[1, 2, 3], true), None);
    assert_eq!(refusing(&[10], true), Some(Some(10)));
    assert_eq!(refusing(&[6], false), Some(Some(6)));
}

#[test]
fn a_size_that_may_not_be_refused_costs_its_points() {
    let program = |size| if size == 6 { ruled(Ruling::Refused) } else { right(1) };
    assert_eq!(test(false, true, program).0.share(), Some(0.9));
}

#[test]
fn giving_up_fails_only_on_a_named_size() {
    let program = |size| if size == 6 { ruled(Ruling::GaveUp) } else { right(1) };
    assert_eq!(test(false, false, program).0.omissions(), ["it gave up on n = 6"]);
    assert_eq!(test(true, false, program).0.failure_kind(), Some(FailureKind::Wrong));
}

#[test]
fn a_score_goes_on_after_failures_until_two_runs_were_stopped() {
    let program = |size| match size {
        4 => ruled(Failure::wrong("first")),
        6 | 7 => late(),
        _ => right(1),
    };
    assert_eq!(test(true, false, program).1, [1, 2, 3, 4]);
    let (examination, asked) = test(true, true, program);
    let untried = examination.cases.iter().filter(|case| case.result == CaseResult::NotTried);
    assert_eq!((asked.len(), untried.count()), (7, 3));
    assert_eq!(examination.failure.unwrap().cause, "first");
}

#[test]
fn one_size_is_thin_evidence() {
    for (largest, is_thin) in [(4, true), (5, false)] {
        let program = |size| if size <= largest { right(1) } else { Trial::excused("not n = {n}") };
        assert_eq!(test(false, false, program).0.has_thin_evidence, is_thin);
    }
}
