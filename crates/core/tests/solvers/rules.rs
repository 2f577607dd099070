//! Other rules: every solver against a brute force, and against published counts.

use proptest::prelude::*;
use queenlab_core::board::published::{all_published, published_classes};
use queenlab_core::board::symmetry::{Symmetry, class_of};
use queenlab_core::contract::require_able;
use queenlab_core::instances::families::{Parameters, Sweep};
use queenlab_core::solvers::unique;
use queenlab_core::{
    Context, Error, Problem, Registry, Solution, Square, Task, default_solver, validate,
};

use crate::properties::{assert_all_agree, boards, listed, seeded};

const TERMS: [&str; 10] = [
    "rooks",
    "semiqueens",
    "queens",
    "toroidal",
    "leap:1:1",
    "leap:2:1",
    "leap:2:2",
    "leap:1:3",
    "leap:0:2",
    "regions",
];

/// Whether `term` forbids two queens, in the words of the manual.
fn forbids(term: &str, problem: &Problem, one: Square, other: Square) -> bool {
    let size = problem.size() as i64;
    let (down, across) =
        (other.row() as i64 - one.row() as i64, other.column() as i64 - one.column() as i64);
    match term.split(':').collect::<Vec<_>>()[..] {
        ["rooks"] => false,
        ["semiqueens"] => down + across == 0,
        ["queens"] => down.abs() == across.abs(),
        ["toroidal"] => (down + across) % size == 0 || (down - across) % size == 0,
        ["regions"] => {
            problem.regions().unwrap().name_at(one) == problem.regions().unwrap().name_at(other)
        }
        ["leap", a, b] => {
            let (a, b) = (a.parse().unwrap(), b.parse().unwrap());
            [(a, b), (b, a)].contains(&(down.abs(), across.abs()))
        }
        _ => unreachable!(),
    }
}

fn permutations(size: usize) -> Vec<Vec<usize>> {
    (0..size).fold(vec![vec![]], |shorter, _| {
        let longer = |start: Vec<usize>| {
            let unused: Vec<_> = (0..size).filter(|column| !start.contains(column)).collect();
            unused.into_iter().map(move |column| [&start[..], &[column]].concat())
        };
        shorter.into_iter().flat_map(longer).collect()
    })
}

/// All solutions in order, found by trying each permutation. On the way it checks the validator.
fn brute_force(problem: &Problem, terms: &[&str]) -> Vec<Solution> {
    let is_solution = |columns: &Vec<usize>| {
        let queens: Vec<_> = columns.iter().copied().enumerate().map(Square::from).collect();
        let clash = |(index, &one): (usize, &Square)| {
            queens[..index]
                .iter()
                .any(|&other| terms.iter().any(|term| forbids(term, problem, one, other)))
        };
        let is_right = !queens.iter().enumerate().any(clash)
            && !queens.iter().any(|&queen| problem.is_blocked(queen))
            && problem.queens().iter().all(|queen| queens.contains(queen));
        if problem.colors() == 1 {
            assert_eq!(
                validate(problem, &Solution::new(columns.clone())).is_ok(),
                is_right,
                "{columns:?}"
            );
        }
        is_right
    };
    let singles: Vec<_> = permutations(problem.size()).into_iter().filter(is_solution).collect();
    if problem.colors() == 1 {
        return singles.into_iter().map(Solution::new).collect();
    }
    let pairs = singles.iter().flat_map(|white| singles.iter().map(move |black| (white, black)));
    let are_apart =
        |(white, black): &(&Vec<usize>, &Vec<usize>)| white.iter().zip(*black).all(|(a, b)| a != b);
    pairs
        .filter(are_apart)
        .map(|(white, black)| Solution::two_color(white.clone(), black.clone()))
        .collect()
}

/// Random boards with one to three terms. Regions are random, or stripes that keep some symmetry.
fn boards_with_rules(
    boards: impl Strategy<Value = Problem>,
) -> impl Strategy<Value = (Problem, Vec<&'static str>)> {
    let terms = prop::sample::subsequence(&TERMS[..], 1..=3);
    (boards, terms, any::<u64>(), any::<bool>()).prop_map(|(board, terms, seed, is_open)| {
        let (size, mut board) = (board.size(), if is_open { board.without_marks() } else { board });
        if terms.contains(&"regions") {
            let mut regions: Vec<_> =
                Square::all(size).map(|it| (it.row() + it.column()) % size).collect();
            if seed % 3 > 0 {
                fastrand::Rng::with_seed(seed).shuffle(&mut regions);
            }
            board = board.with_regions(regions).unwrap();
        }
        (board.with_rules(terms.join("+").parse().unwrap()).unwrap(), terms)
    })
}

fn assert_all_find(problem: &Problem, terms: &[&str], seed: u64) {
    let expected = brute_force(problem, terms);
    assert_eq!(listed(default_solver(), problem, &Context::new()), expected);
    assert_eq!(&problem.to_string().parse::<Problem>().unwrap(), problem);
    assert_all_agree(problem, seed);
    let symmetries = Symmetry::group_of(problem);
    let leaders =
        expected.iter().filter(|&solution| class_of(solution, &symmetries)[0] == *solution).count();
    for name in ["bitmask", "sat:pairwise+lex"]
        .into_iter()
        .filter(|_| symmetries.len() == 8 && problem.colors() == 1)
    {
        let classes =
            unique::count(Registry::standard().get(name).unwrap(), problem, &Context::new());
        assert_eq!(classes.unwrap(), leaders as u128, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_solver_finds_what_a_brute_force_finds((problem, terms) in boards_with_rules(boards(1..=6, 1, 15)), seed: u64) {
        assert_all_find(&problem, &terms, seed);
    }

    #[test]
    fn so_it_does_in_two_colors((problem, terms) in boards_with_rules(boards(1..=4, 2, 10)), seed: u64) {
        assert_all_find(&problem, &terms, seed);
    }

    /// Only boards of this size are counted with endings, and only larger ones are cut into cubes.
    #[test]
    fn the_fast_counters_agree_with_bitmask((problem, _) in boards_with_rules(boards(8..=9, 1, 25))) {
        let count = |name| Registry::standard().get(name).unwrap().count(&problem, &Context::new().with_threads(2)).unwrap();
        prop_assert_eq!([count("lookahead"), count("propagate")], [count("bitmask"); 2]);
    }
}

#[test]
fn cubes_use_only_the_symmetries_that_the_rules_keep() {
    let registry = Registry::standard();
    for rules in [
        "toroidal",
        "superqueens",
        "semiqueens+leap:1:1+leap:1:2+leap:1:3+leap:2:3+leap:1:4+leap:2:2",
        "leap:1:1+leap:1:2+leap:1:3+leap:2:3+leap:2:2+leap:1:4",
    ] {
        let problem = Problem::open(11).with_rules(rules.parse().unwrap()).unwrap();
        let count = |name| registry.get(name).unwrap().count(&problem, &Context::new()).unwrap();
        assert_eq!(count("sat-cubes"), count("bitmask"), "{rules}");
    }
}

#[test]
fn the_default_solver_gives_the_published_counts() {
    for (rules, counts) in all_published() {
        for (size, &published) in
            counts.iter().enumerate().take(if rules == "toroidal" { 18 } else { 13 })
        {
            let problem = Problem::open(size).with_rules(rules.parse().unwrap()).unwrap();
            let count = default_solver().count(&problem, &Context::new()).unwrap();
            assert_eq!(count, published, "{rules}, n = {size}");
            if let Some(classes) = published_classes(&problem) {
                assert_eq!(unique::classes(count, &problem, &Context::new()).unwrap(), classes);
            }
        }
    }
}

#[test]
fn a_solver_for_plain_queens_refuses_other_rules_however_it_is_asked() {
    let (problem, context) =
        (Problem::open(7).with_rules("toroidal".parse().unwrap()).unwrap(), Context::new());
    for solver in Registry::standard().iter().filter(|solver| !solver.abilities().takes_any_rules())
    {
        let outcomes = [
            require_able(solver, &problem, Task::First),
            solver.count(&problem, &context).map(drop),
            solver.first(&problem, &context).map(drop),
            solver.enumerate(&problem, &context, &mut |_| panic!("{} lists", solver.name())),
        ];
        assert!(
            outcomes.iter().all(|it| matches!(it, Err(Error::Unsupported(_)))),
            "{}",
            solver.name()
        );
    }
}

#[test]
fn a_generated_puzzle_has_connected_regions_and_one_solution() {
    for (rules, sizes) in
        [(None, [1, 4, 7]), (Some("regions+queens"), [5, 6, 7]), (Some("regions"), [2, 3, 6])]
    {
        let (family, parameters) = ("regions".parse().unwrap(), &Parameters::none().0);
        let sweep = Sweep {
            family,
            sizes: &sizes,
            parameters,
            instances: 5,
            seed: 1,
            rules: rules.map(|it| it.parse().unwrap()),
        };
        for puzzle in sweep.boards().unwrap().into_iter().map(|instance| instance.problem) {
            let terms: Vec<_> = rules.unwrap_or("regions+leap:1:1").split('+').collect();
            let [solution] = &brute_force(&puzzle, &terms)[..] else { panic!("{puzzle}") };
            let regions = puzzle.regions().unwrap();
            let touches = |one: Square, other: Square| {
                regions.number_at(one) == regions.number_at(other)
                    && one.row().abs_diff(other.row()) + one.column().abs_diff(other.column()) == 1
            };
            let mut reached = solution.squares().concat();
            while let Some(next) = Square::all(puzzle.size())
                .find(|it| !reached.contains(it) && reached.iter().any(|&one| touches(one, *it)))
            {
                reached.push(next);
            }
            assert_eq!(reached.len(), puzzle.size().pow(2), "{puzzle}");
        }
    }
}
