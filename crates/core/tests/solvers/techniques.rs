//! The constraint searches and the local searches, against the figures of the textbooks.

use queenlab_core::{Context, Problem};

use crate::selection::REGISTRY;

#[test]
fn each_technique_visits_the_known_nodes() {
    let techniques = ["rows+none", "rows+fc", "mrv+fc", "rows+mac", "mrv+mac"];
    for (size, expected) in
        [(4, [17, 17, 17, 11, 11]), (6, [153, 131, 119, 45, 45]), (8, [2057, 1725, 1361, 769, 739])]
    {
        let nodes = techniques.map(|technique| {
            let context = Context::new();
            REGISTRY
                .get(&format!("csp:{technique}"))
                .unwrap()
                .count(&Problem::open(size), &context)
                .unwrap();
            context.nodes().unwrap()
        });
        assert_eq!(nodes, expected, "n = {size}");
    }
}

fn success_rate(name: &str, runs: u32) -> f64 {
    let solver = REGISTRY.get(name).unwrap();
    let is_solved = |&seed: &u32| {
        solver.first(&Problem::open(8), &Context::new().with_seed(seed.into())).is_ok()
    };
    (0..runs).filter(is_solved).count() as f64 / f64::from(runs)
}

#[test]
fn local_searches_succeed_as_often_as_in_the_textbook() {
    // Russell and Norvig give 14% and 94%. The margins are three standard errors, and their rounding.
    assert!((success_rate("hill-climb", 10_000) - 0.14).abs() < 0.015);
    assert!((success_rate("hill-climb:sideways", 10_000) - 0.94).abs() < 0.012);
    assert_eq!(success_rate("hill-climb:restarts", 200), 1.0);
    assert!(success_rate("annealing", 100) > 0.8 && success_rate("genetic", 30) > 0.6);
    assert!(
        success_rate("annealing:steps=5", 100) < 0.1
            && success_rate("genetic:generations=0", 30) < 0.1
    );
}
