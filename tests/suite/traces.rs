//! `trace` records the search that the solver really makes.

use queenlab::{Context, Problem, Solution};
use serde_json::Value;

use crate::cli::{REGISTRY, Sandbox, assert_has, queenlab};

#[test]
fn trace_prints_the_published_depth_profile() {
    // OEIS A319284.
    for solver in ["", "--solver array", "--solver column", "--solver csp:rows+none"] {
        assert_has(
            &queenlab(&format!("trace 8 {solver}")).ok(),
            &["profile: 1, 8, 42, 140, 344, 568, 550, 312, 92\n"],
        );
    }
    assert_has(&queenlab("trace 4 --first").ok(), &["profile: 1, 2, 3, 2, 1\n"]);
    assert_has(&queenlab("trace 10 --html a.html").err, &["the first 20000 of 35538 placements"]);
    queenlab("trace 8 --solver sat").refused(2, "cannot be traced");
    queenlab("trace 8 --solver array,column,bitmask").refused(2, "one solver or two");
}

/// What the events in a page come to.
#[derive(Default)]
struct Replay {
    nodes: u64,
    solutions: u128,
    /// The last board, by color and row.
    columns: Vec<usize>,
}

fn replay(board: &Problem, arguments: &str) -> Replay {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", board.to_string())
        .run(&format!("trace --board a.txt --seed 3 --html a.html {arguments}"))
        .ok();
    let page = sandbox.read("a.html");
    let data = page.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let run = &serde_json::from_str::<Value>(data).unwrap()["runs"][0];

    let mut replay =
        Replay { nodes: 1, columns: vec![0; board.size() * board.colors()], ..Replay::default() };
    board.queens().iter().for_each(|queen| replay.columns[queen.row()] = queen.column());
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let events = run["events"].as_array().unwrap().iter();
    for event in events.chain(Some(&run["ending"]["position"]).filter(|last| last.is_array())) {
        match event[0].as_str().unwrap() {
            "place" => {
                replay.nodes += 1;
                replay.columns[number(&event[2]) * board.size() + number(&event[3])] =
                    number(&event[4]);
            }
            "solved" => replay.solutions += number(&event[1]) as u128,
            "start" | "move" | "generation" => {
                for change in event[4].as_array().unwrap() {
                    replay.columns[number(&change[0])] = number(&change[1]);
                }
                replay.solutions =
                    u128::from(number(&event[2]) == 0 && number(&event[3]) == replay.columns.len());
            }
            _ => {}
        }
    }
    replay
}

#[test]
fn a_page_has_the_nodes_the_count_and_the_solution_of_the_real_search() {
    let boards = [
        Problem::open(5),
        Problem::open(5).with_blocked([(0, 0), (2, 3)]).unwrap(),
        Problem::open(5).with_queens([(2, 2)]).unwrap(),
        Problem::open(4).with_queens([(0, 1), (1, 3), (2, 0), (3, 2)]).unwrap(),
        Problem::open(4).with_two_colors().unwrap(),
    ];
    let has_a_formula = |solver: &&dyn queenlab::Solver| solver.abilities().encoder().is_some();
    for solver in
        REGISTRY.iter().filter(|solver| solver.abilities().can_trace() && !has_a_formula(solver))
    {
        for board in &boards {
            let named = format!("--solver {}", solver.name());
            let [counting, finding] = [(); 2].map(|()| Context::new().with_seed(3));
            if let Ok(count) = solver.count(board, &counting) {
                let all = replay(board, &named);
                assert_eq!(
                    (all.solutions, Some(all.nodes)),
                    (count, counting.nodes()),
                    "{named}\n{board}"
                );
            }
            let first = replay(board, &format!("{named} --first"));
            let (white, black) = first.columns.split_at(board.size());
            let shown = if black.is_empty() {
                Solution::new(white.to_vec())
            } else {
                Solution::two_color(white.to_vec(), black.to_vec())
            };
            let found = solver.first(board, &finding).ok().flatten();
            assert_eq!((first.solutions > 0).then_some(shown), found, "{named}\n{board}");
            assert_eq!(first.nodes, finding.nodes().unwrap_or(1), "{named}\n{board}");
        }
    }
}

#[test]
fn a_trace_of_a_local_search_has_its_steps_and_its_ending() {
    for seed in 0..8 {
        let search = format!("8 --solver hill-climb --seed {seed}");
        let traced = queenlab(&format!("trace {search}")).ok();
        let real = queenlab(&format!("first {search} --stats"));
        assert_eq!(traced.starts_with("solved"), real.code == Some(0));
        let steps = real.err.lines().find(|line| line.starts_with("steps: ")).unwrap();
        assert_has(&traced, &[&format!("{steps};")]);
    }
}
