//! The color, marker and dashes of a curve.
//!
//! Curves differ in all three, so they stay apart in gray and for color-blind readers.

use std::collections::{BTreeMap, BTreeSet};

use crate::sys::digest::sha256_prefix;

/// For light paper and for dark. The first are from the palettes of Okabe and Ito, and of Paul Tol.
const COLORS: [(&str, &str); 9] = [
    ("#0072b2", "#3d9be0"),
    ("#d55e00", "#f07a28"),
    ("#009e73", "#2fc79b"),
    ("#cc79a7", "#e8a0c8"),
    ("#000000", "#f2f2f2"),
    ("#e69f00", "#f0cf4a"),
    ("#56b4e9", "#a3e0ff"),
    ("#882255", "#e0558c"),
    ("#332288", "#9c8cff"),
];
/// For SVG and for pgfplots.
const DASHES: [(&str, &str); 4] =
    [("none", "solid"), ("7 3", "dashed"), ("none", "solid"), ("10 3 2 3", "dashdotted")];
/// For SVG, and for pgfplots filled and hollow. The first five styles have them filled, and the next five hollow.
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
        let (marker, latex_markers) = MARKERS[number % MARKERS.len()];
        let is_hollow = number / MARKERS.len() % 2 == 1;
        let latex_marker = latex_markers[usize::from(is_hollow)];
        Self { color, color_on_dark, dashes, marker, is_hollow, latex_dashes, latex_marker }
    }
}

/// A style for each label. Each has a favorite color, which it gets in every report unless an
/// earlier label has taken it. No color is used twice until all are used.
pub(in crate::report) fn assign(labels: BTreeSet<String>) -> BTreeMap<String, usize> {
    let mut taken = BTreeSet::new();
    let mut styles = BTreeMap::new();
    for label in labels {
        let round = taken.len() / COLORS.len() * COLORS.len();
        let mut color = (sha256_prefix([&label]) % COLORS.len() as u128) as usize;
        while !taken.insert(round + color) {
            color = (color + 1) % COLORS.len();
        }
        styles.insert(label, round + color);
    }
    styles
}
