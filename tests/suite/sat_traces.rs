//! The page of a SAT solver's search has steps that a reader could check by hand.

use std::collections::HashSet;

use queenlab::{Context, Problem, Registry};
use queenlab_core::contract::Counter;
use serde_json::Value;

use crate::cli::Sandbox;

/// Follows the events of `run`, and requires a valid reason for each. Returns the numbers of decisions,
/// propagations, conflicts and solutions.
fn replay(run: &Value, size: usize) -> [u64; 4] {
    let (mut trail, mut levels, mut totals) = (Vec::<i64>::new(), Vec::new(), [0; 4]);
    for event in run["events"].as_array().unwrap() {
        let numbers: Vec<_> =
            event.as_array().unwrap()[1..].iter().map(|it| it.as_i64().unwrap()).collect();
        let are_false = |literals: &[i64]| literals.iter().all(|literal| trail.contains(&-literal));
        match event[0].as_str().unwrap() {
            kind @ ("decide" | "backjump") => {
                let level = numbers[0] as usize;
                trail.truncate(levels.get(level).copied().unwrap_or(trail.len()));
                levels.truncate(level);
                if kind == "decide" {
                    levels.push(trail.len());
                    trail.push(numbers[1]);
                    totals[0] += u64::from(numbers[1] > 0);
                }
            }
            "propagate" => {
                assert!(are_false(&numbers[1..]), "{event}");
                trail.push(numbers[0]);
                totals[1] += 1;
            }
            "solved" => {
                let squares = run["variables"].as_array().unwrap().len() as i64;
                assert_eq!(
                    trail.iter().filter(|literal| (1..=squares).contains(literal)).count(),
                    size
                );
                totals[3] += 1;
            }
            kind => {
                assert!(are_false(&numbers), "{event}");
                totals[2] += u64::from(kind == "conflict");
            }
        }
        assert_eq!(
            trail.iter().map(|literal| literal.abs()).collect::<HashSet<_>>().len(),
            trail.len()
        );
    }
    totals
}

#[test]
fn each_step_has_its_reason_and_the_totals_are_those_of_the_real_search() {
    let (registry, sandbox) = (Registry::standard(), Sandbox::new());
    for name in ["dpll", "cdcl", "dpll:binary", "cdcl:sequential"] {
        for (flags, problem) in [
            ("6", Problem::open(6)),
            ("5 --queen 2,2", Problem::open(5).with_queens([(2, 2)]).unwrap()),
        ] {
            sandbox.run(&format!("trace {flags} --solver {name} --html a.html")).ok();
            let page = sandbox.read("a.html");
            let data = page
                .split("application/json\">")
                .nth(1)
                .unwrap()
                .split("</script>")
                .next()
                .unwrap();
            let run = &serde_json::from_str::<Value>(data).unwrap()["runs"][0];

            let context = Context::new();
            let count = registry.get(name).unwrap().count(&problem, &context).unwrap() as u64;
            let total = |counter| context.counters().get(counter).unwrap();
            let expected = [
                total(Counter::Decisions),
                total(Counter::Propagations),
                total(Counter::Conflicts),
                count,
            ];
            assert_eq!(replay(run, problem.size()), expected, "{name} on {flags}");
        }
    }
}
