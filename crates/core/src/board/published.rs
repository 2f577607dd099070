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

/// Whether `problem` is the classic puzzle, which is the only one that the tables are about.
fn is_classic(problem: &Problem) -> bool {
    problem.is_open() && problem.colors() == 1
}

/// The published number of solutions of `problem`, if there is one.
pub fn published_count(problem: &Problem) -> Option<u128> {
    if is_classic(problem) { SOLUTIONS.get(problem.size()).copied() } else { None }
}

/// The published number of solutions of `problem` up to rotation and reflection, if there is one.
pub fn published_classes(problem: &Problem) -> Option<u128> {
    if is_classic(problem) { CLASSES.get(problem.size()).copied() } else { None }
}

/// Whether `problem` has a solution, if that is published. Every open board that is too large for the table
/// has one.
pub fn published_solvable(problem: &Problem) -> Option<bool> {
    if is_classic(problem) { Some(published_count(problem) != Some(0)) } else { None }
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
