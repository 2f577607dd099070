//! Published numbers of solutions. They are used to judge answers, and no solver may look one up.

use super::Problem;
use crate::error::{Error, Result};

/// The number of solutions of the open board, indexed by n from 0 (OEIS A000170).
const SOLUTIONS: [u128; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

/// The number of solutions of the open board up to rotation and reflection, indexed by n from 0 (OEIS
/// A002562).
const CLASSES: [u128; 28] = [
    1,
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1787,
    9233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// The published numbers of the open boards under one set of rules, indexed by n from 0.
struct Sequence {
    rules: &'static str,
    solutions: &'static [u128],
    /// The numbers up to rotation and reflection.
    classes: &'static [u128],
}

const SEQUENCES: [Sequence; 7] = [
    Sequence { rules: "queens", solutions: &SOLUTIONS, classes: &CLASSES },
    // OEIS A051906.
    Sequence {
        rules: "toroidal",
        solutions: &[
            1,
            1,
            0,
            0,
            0,
            10,
            0,
            28,
            0,
            0,
            0,
            88,
            0,
            4524,
            0,
            0,
            0,
            140_692,
            0,
            820_496,
            0,
            0,
            0,
            128_850_048,
            0,
            1_957_725_000,
        ],
        classes: &[],
    },
    // OEIS A051223 and A051224.
    Sequence {
        rules: "superqueens",
        solutions: &[
            1,
            1,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            4,
            44,
            156,
            1876,
            5180,
            32_516,
            202_900,
            1_330_622,
            8_924_976,
            64_492_432,
            495_864_256,
        ],
        classes: &[1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 6, 22, 239, 653, 4089, 25_411, 166_463],
    },
    // OEIS A099152.
    Sequence {
        rules: "semiqueens",
        solutions: &[
            1, 1, 1, 3, 7, 23, 83, 405, 2113, 12_657, 82_297, 596_483, 4_698_655, 40_071_743,
        ],
        classes: &[],
    },
    // OEIS A002464.
    Sequence {
        rules: "leap:1:1",
        solutions: &[1, 1, 0, 0, 2, 14, 90, 646, 5242, 47_622, 479_306, 5_296_790],
        classes: &[],
    },
    // OEIS A137774.
    Sequence {
        rules: "leap:1:2",
        solutions: &[1, 1, 2, 2, 8, 20, 94, 438, 2766, 19_480, 163_058, 1_546_726],
        classes: &[],
    },
    // The factorials, OEIS A000142.
    Sequence {
        rules: "rooks",
        solutions: &[
            1,
            1,
            2,
            6,
            24,
            120,
            720,
            5040,
            40_320,
            362_880,
            3_628_800,
            39_916_800,
            479_001_600,
        ],
        classes: &[],
    },
];

/// The rules that have published counts, with those counts by n from 0.
pub fn all_published() -> impl Iterator<Item = (&'static str, &'static [u128])> {
    SEQUENCES.iter().map(|sequence| (sequence.rules, sequence.solutions))
}

/// The tables are only about open boards in one color.
fn sequence_for(problem: &Problem) -> Option<&'static Sequence> {
    if !problem.is_open() || problem.colors() > 1 {
        return None;
    }
    let rules = problem.rules().to_string();
    SEQUENCES.iter().find(|sequence| sequence.rules == rules)
}

/// The published number of solutions of `problem`, if there is one.
pub fn published_count(problem: &Problem) -> Option<u128> {
    sequence_for(problem)?.solutions.get(problem.size()).copied()
}

/// The published number of solutions of `problem` up to rotation and reflection, if there is one.
pub fn published_classes(problem: &Problem) -> Option<u128> {
    sequence_for(problem)?.classes.get(problem.size()).copied()
}

/// Whether `problem` has a solution, if that is published.
pub fn published_solvable(problem: &Problem) -> Option<bool> {
    let size = problem.size();
    match (published_count(problem), sequence_for(problem)?.rules) {
        (Some(count), _) => Some(count > 0),
        (None, "queens" | "rooks" | "semiqueens") => Some(true),
        // Pólya proved this in 1918.
        (None, "toroidal") => Some(!size.is_multiple_of(2) && !size.is_multiple_of(3)),
        _ => None,
    }
}

/// Returns an error if `count` contradicts the published count, so that it is never passed on as an answer.
/// `counter` names what produced the count.
pub fn require_published(counter: &str, problem: &Problem, count: u128) -> Result<()> {
    require_equal(counter, problem, count, published_count(problem))
}

/// Like [`require_published`], for any `published` number about `problem`.
pub fn require_equal(
    counter: &str,
    problem: &Problem,
    count: u128,
    published: Option<u128>,
) -> Result<()> {
    match published {
        Some(published) if published != count => Err(Error::Check(format!(
            "{counter} gives {count} for n = {}, but the published count is {published}",
            problem.size()
        ))),
        _ => Ok(()),
    }
}
