//! The color, marker and dashes of a curve.
//!
//! Styles vary all three, so that curves can be told apart in grayscale and by color-blind readers.

use std::collections::{BTreeMap, BTreeSet};

use queenlab_core::sys::digest::sha256_prefix;

/// Each color for a light background and for a dark one. Most of those for a light background are from the
/// palettes of Okabe and Ito, and of Paul Tol.
const COLORS: [(&str, &str); 11] = [
    ("#0072b2", "#3d9be0"),
    ("#d55e00", "#f07a28"),
    ("#009e73", "#2fc79b"),
    ("#cc79a7", "#e8a0c8"),
    ("#000000", "#f2f2f2"),
    ("#e69f00", "#f0cf4a"),
    ("#56b4e9", "#a3e0ff"),
    ("#7a4a12", "#b08850"),
    ("#332288", "#9c8cff"),
    ("#8a9a1b", "#b5d43c"),
    ("#808080", "#909090"),
];
/// For each entry of `COLORS`, the solvers that are drawn in that color. Solvers that are usually compared
/// have different colors, and a solver's position in its list decides its marker.
const SOLVERS_BY_COLOR: [&[&str]; COLORS.len()] = [
    &["bitmask", "sat:pairwise", "hill-climb", "clasp", "csp:rows+none"],
    &["sat", "sat:sequential", "csp:rows+fc", "hill-climb:sideways"],
    &["propagate", "hill-climb:restarts"],
    &["sat-cubes", "sat:binary", "annealing", "cadical", "picosat"],
    &["parity", "sat:commander", "genetic", "gecode", "scaling"],
    &["join", "sat:product", "clingo", "csp:mrv+mac"],
    &["column", "csp", "cryptominisat", "kissat", "csp:rows+mac"],
    &["array", "dpll", "cbc"],
    &["min-conflicts", "batsat", "z3", "csp:mrv+fc"],
    &["permutation", "minisat"],
    &["whole-board", "cvc5", "csp:mrv+none"],
];
/// The number of styles after which the combinations of color, dashes and marker repeat.
const STYLES: usize = 220;
/// Each dash pattern, as an SVG `stroke-dasharray` and as a pgfplots style.
const DASHES: [(&str, &str); 4] =
    [("none", "solid"), ("7 3", "dashed"), ("none", "solid"), ("10 3 2 3", "dashdotted")];
/// Each marker, as an SVG path and as the names of the filled and the hollow mark in pgfplots. Styles
/// alternate between five with filled markers and five with hollow ones.
const MARKERS: [(&str, [&str; 2]); 5] = [
    ("M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", ["*", "o"]),
    ("M-3.6-3.6h7.2v7.2h-7.2z", ["square*", "square"]),
    ("M0-5 4.6 3.4h-9.2z", ["triangle*", "triangle"]),
    ("M0-5 5 0 0 5-5 0z", ["diamond*", "diamond"]),
    ("M0 5 4.6-3.4h-9.2z", ["pentagon*", "pentagon"]),
];

pub(in crate::report) struct Style {
    pub color: &'static str,
    pub color_on_dark: &'static str,
    pub dashes: &'static str,
    pub marker: &'static str,
    pub is_hollow: bool,
    pub latex_dashes: &'static str,
    pub latex_marker: &'static str,
}

impl Style {
    pub fn numbered(number: usize) -> Self {
        let (color, color_on_dark) = COLORS[number % COLORS.len()];
        let (dashes, latex_dashes) = DASHES[number % DASHES.len()];
        let (marker, [filled, hollow]) = MARKERS[number % MARKERS.len()];
        let is_hollow = number / MARKERS.len() % 2 == 1;
        let latex_marker = if is_hollow { hollow } else { filled };
        Self { color, color_on_dark, dashes, marker, is_hollow, latex_dashes, latex_marker }
    }
}

/// Gives each label a style number. The number depends on the label alone, so a solver looks the same in
/// every report. The exception is when two labels hash to the same style: the later one then takes the next
/// free style.
pub(in crate::report) fn assign(labels: BTreeSet<String>) -> BTreeMap<String, usize> {
    let reserved = SOLVERS_BY_COLOR.iter().enumerate().flat_map(|(color, solvers)| {
        solvers
            .iter()
            .enumerate()
            .map(move |(place, &solver)| (solver, color + COLORS.len() * place))
    });
    let reserved: BTreeMap<_, _> = reserved.collect();
    let is_free = |style: &usize| !reserved.values().any(|other| other == style);
    let free: Vec<_> = (0..STYLES).filter(is_free).collect();
    let mut taken = BTreeSet::new();
    let mut styles = BTreeMap::new();
    for label in labels {
        let style = reserved.get(label.as_str()).copied().unwrap_or_else(|| {
            let favorite = (sha256_prefix([&label]) % free.len() as u128) as usize;
            let mut choices = free[favorite..].iter().chain(&free[..favorite]).copied();
            choices.find(|&style| taken.insert(style)).unwrap_or(free[favorite])
        });
        styles.insert(label, style);
    }
    styles
}
