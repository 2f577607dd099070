//! Generates inputs in an online judge's format, with their right outputs, to test a program or to set up a
//! judge.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use queenlab_core::board::Rules;
use queenlab_core::contract::Context;
use queenlab_core::error::{Error, Result};

use crate::check::reference::Answers;
use crate::formats::contests::{Case, Claim, Contest, Inputs};

/// At most one in this many test files may have the answer 0, which is easy to get right by accident.
const FILES_PER_ZERO: usize = 10;
/// The most rounds of new random boards that are drawn to find enough different inputs.
const MOST_ROUNDS: usize = 50;

/// The test cases for `sizes`, smallest first: open boards, and boards with marks (blocked squares or given
/// queens).
pub(super) fn single_cases(
    contest: &Contest,
    sizes: &[usize],
    rules: Rules,
    random: &mut Rng,
) -> Result<Vec<Case>> {
    let allowed = &contest.inputs;
    let is_fixed = allowed.sizes.start() == allowed.sizes.end();
    if let Some(size) = sizes.iter().find(|size| is_fixed && !allowed.sizes.contains(size)) {
        let (name, only) = (contest.name, allowed.sizes.start());
        return Err(Error::Input(format!("the {name} format has only n = {only}, not {size}")));
    }
    let mut singles = Vec::new();
    for &size in sizes {
        singles.extend(allowed.cases_of_size(size, rules, random)?);
    }
    if singles.is_empty() {
        return Err(Error::Input(format!(
            "the rules {rules} allow no solution at these sizes; name others with --sizes"
        )));
    }
    singles.sort_by_key(|case| case.problem.size());
    Ok(singles)
}

/// The answer to each case of `input`, and the output that the judge expects.
pub(super) fn right_answers(
    contest: &Contest,
    input: &[Case],
    known: &Answers,
    context: &Context,
) -> Result<(Vec<Arc<Claim>>, String)> {
    let (mut answers, mut output) = (Vec::new(), String::new());
    for (case, number) in input.iter().zip(1..) {
        let answer = known.get(case, context)?;
        output += &contest.print_answer(number, case, &answer);
        answers.push(answer);
    }
    Ok((answers, output))
}

pub struct TestFile {
    pub input: String,
    pub output: String,
    largest_size: usize,
    is_zero: bool,
}

/// Up to `wanted` different inputs with their outputs, from the smallest. Their outputs differ too,
/// as far as possible, so that no constant answer passes many of them.
pub fn test_files(
    contest: &Contest,
    sizes: Option<&[usize]>,
    wanted: usize,
    rules: Rules,
    seed: u64,
) -> Result<Vec<TestFile>> {
    let rules = contest.rules_for(rules)?;
    let sizes = sizes.map_or_else(|| contest.inputs.usual_sizes(), <[_]>::to_vec);
    if let Some(size) = sizes.iter().find(|size| !contest.inputs.sizes.contains(size)) {
        let (name, allowed) = (contest.name, &contest.inputs.sizes);
        let (least, most) = (allowed.start(), allowed.end());
        return Err(Error::Input(format!(
            "the {name} format has n = {least} to {most}, not {size}"
        )));
    }
    let mut random = Rng::with_seed(seed);
    let known = Answers::default();
    let (mut inputs, mut outputs) = (BTreeSet::new(), BTreeSet::new());
    let (mut zeros, mut new_outputs, mut repeated_outputs) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let singles = single_cases(contest, &sizes, rules, &mut random)?;
        let mut round: Vec<_> = singles.iter().map(|case| vec![case.clone()]).collect();
        if contest.inputs.several_cases {
            round.extend(Inputs::combinations(&singles, &mut random));
        }
        for cases in &round {
            if !inputs.insert(contest.write_input(cases)) {
                continue;
            }
            let file = TestFile::new(contest, cases, &known)?;
            if file.is_zero {
                zeros.push(file);
            } else if outputs.insert(file.output.clone()) {
                new_outputs.push(file);
            } else {
                repeated_outputs.push(file);
            }
        }
        if new_outputs.len() >= wanted {
            break;
        }
    }
    let possible = wanted.min(new_outputs.len() + repeated_outputs.len() + 1);
    let mut files = spread(zeros, possible / FILES_PER_ZERO);
    files.extend(spread(new_outputs, wanted - files.len()));
    files.extend(spread(repeated_outputs, wanted - files.len()));
    files.sort_by_key(|file| file.largest_size);
    Ok(files)
}

impl TestFile {
    fn new(contest: &Contest, cases: &[Case], known: &Answers) -> Result<Self> {
        let (answers, output) = right_answers(contest, cases, known, &Context::new())?;
        Ok(Self {
            input: contest.write_input(cases),
            output,
            largest_size: cases.iter().map(|case| case.problem.size()).max().unwrap_or(0),
            is_zero: answers.iter().all(|answer| answer.count == Some(0)),
        })
    }
}

/// Picks at most `wanted` of `files`, evenly spaced from the largest board to the smallest.
fn spread(mut files: Vec<TestFile>, wanted: usize) -> Vec<TestFile> {
    files.sort_by_key(|file| std::cmp::Reverse(file.largest_size));
    let last = files.len().saturating_sub(1);
    let places: BTreeSet<_> = (0..wanted).map(|step| step * last / (wanted - 1).max(1)).collect();
    let chosen = files.into_iter().enumerate().filter(|(place, _)| places.contains(place));
    chosen.map(|(_, file)| file).collect()
}
