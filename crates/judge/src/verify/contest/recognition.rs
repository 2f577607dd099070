//! Finds out which online judge's input format a program reads. The program is given a board with blocked
//! squares or given queens in each format, to see whether its answer takes them into account.

use std::sync::Arc;

use queenlab_core::board::Problem;
use queenlab_core::contract::Task;
use queenlab_core::error::Result;
use queenlab_reader::Amount;

use super::lenient;
use crate::formats::contests::{Case, Claim, Contest, Marks};
use crate::programs::{InputMode, ProgramProfile, RunOutput, Runner};
use crate::verify::Settings;

/// The inputs of these formats start with the size, so a program for them may also answer a bare size
/// correctly.
const SIZE_FIRST: [&str; 3] = ["grid", "p1562", "uva11195"];
const OTHERS: [&str; 5] = ["lanqiao", "cses1624", "aoj", "uva750", "batch"];

/// The board size for these trials. Its counts are too large to be matched by chance, and are still quick to
/// compute with two colors.
const SIZE: usize = 7;
const SMALL_SIZE: usize = 5;
/// No rotation or reflection maps the blocked squares to themselves, and the given queens can be completed to
/// exactly one solution.
const BLOCKED: [(usize, usize); 3] = [(0, 1), (2, 4), (5, 3)];
const QUEENS: [(usize, usize); 2] = [(2, 2), (5, 3)];

/// What shows that a program was written for an online judge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::verify) enum Evidence {
    /// The user has named the judge.
    Named,
    /// An answer was right, or near enough to tell the format from the others.
    Certain,
    /// The program was only seen to read the board or to count two colors.
    Doubtful,
}

/// What a program answered to one case in one format.
struct Reply {
    contest: &'static Contest,
    case: Case,
    run: Arc<RunOutput>,
    count: Option<u128>,
    is_right: bool,
}

impl Reply {
    /// Whether a second run gives the same count. If it does not, the number may be a time or a random value.
    fn is_repeatable(&self, runner: &Runner) -> Result<bool> {
        let run = runner.again(&self.run.call)?;
        Ok(claim_in(&run, self.contest, &self.case).and_then(|claim| claim.count) == self.count)
    }
}

/// The judge that the program of `profile` was written for, if it needs more input than a size.
pub(in crate::verify) fn recognize(
    runner: &Runner,
    profile: &ProgramProfile,
    settings: &Settings<'_>,
) -> Result<Option<(&'static Contest, Evidence)>> {
    let (program, reading, overrides) = (&runner.program, &profile.reading, &settings.overrides);
    let is_described = overrides.describe_the_program() || program.has_typed_lines();
    let takes_no_lines =
        program.facts().ignores_standard_input || profile.mode == InputMode::Argument;
    let answers_sizes = profile.follows_size && reading.has_right_answers;
    let first_runs = runner.earlier(&profile.call(runner, runner.probes.first));
    let is_long = first_runs.iter().any(|run| run.is_long());
    let lists_for_a_size = answers_sizes && reading.amount > Amount::None;
    // No online judge has other rules.
    let is_for_no_judge = !settings.rules.is_plain() || reading.is_random || lists_for_a_size;
    if is_long || is_described || takes_no_lines || is_for_no_judge {
        return Ok(None);
    }
    let others: &[&str] = if answers_sizes { &[] } else { &OTHERS };
    let contests = SIZE_FIRST.iter().chain(others).map(|name| name.parse());
    let contests = contests.collect::<Result<Vec<&Contest>>>()?;
    let mut size = SIZE;
    let mut marked = ask(runner, &contests, |contest| marked_case(contest, size), settings)?;
    // A slow program that reads a grid of numbers needs a smaller one, or else it would be judged without a grid.
    let is_a_slow_grid = |reply: &Reply| {
        reply.run.was_stopped() && ["grid", "lanqiao"].contains(&reply.contest.name)
    };
    let slow: Vec<_> =
        marked.iter().filter(|reply| is_a_slow_grid(reply)).map(|reply| reply.contest).collect();
    if !answers_sizes && !slow.is_empty() && !marked.iter().any(|reply| reply.is_right) {
        size = SMALL_SIZE;
        marked = ask(runner, &slow, |contest| marked_case(contest, size), settings)?;
    }
    if let Some(reply) = marked.iter().find(|reply| reply.is_right) {
        return Ok(Some((reply.contest, Evidence::Certain)));
    }
    let one_color = settings.answers.count(&Problem::open(size), &settings.context())?;

    // A wrong program still shows its format if the blocked squares change its count.
    let counted: Vec<_> = marked
        .iter()
        .filter(|reply| reply.count.is_some() && reply.contest.inputs.marks == Marks::Blocked)
        .filter(|reply| !answers_sizes || reply.count != Some(one_color))
        .collect();
    let contests: Vec<_> = counted.iter().map(|reply| reply.contest).collect();
    let open = ask(runner, &contests, |contest| open_case(contest, size), settings)?;
    let mut reacting = Vec::new();
    for (open, marked) in open.iter().zip(&counted) {
        let has_changed = open.count.is_some() && open.count != marked.count;
        if has_changed && open.is_repeatable(runner)? && marked.is_repeatable(runner)? {
            reacting.push(open);
        }
    }
    let is_nearer = |reply: &&&Reply| match reply.contest.name {
        // Both formats are grids of 0 and 1, and a count above 0 shows that the program takes 1 for a free
        // square. The size of the count tells them apart, since two colors (lanqiao) have many times more
        // solutions.
        "lanqiao" => reply.count > Some(4 * one_color),
        "grid" => (Some(1)..=Some(4 * one_color)).contains(&reply.count),
        _ => false,
    };
    let certain = reacting.iter().find(|reply| reply.is_right).or(reacting.iter().find(is_nearer));
    if let Some(reply) = certain {
        return Ok(Some((reply.contest, Evidence::Certain)));
    }
    // No other task has the two-color count of the open board as its answer, so that count suggests the
    // format even if the program ignores the grid.
    let mut doubtful = open.iter().find(|reply| reply.is_right && reply.contest.inputs.colors == 2);
    if !answers_sizes && reading.amount == Amount::None {
        doubtful = doubtful.or(reacting.first().copied());
    }
    Ok(doubtful.map(|reply| (reply.contest, Evidence::Doubtful)))
}

fn open_case(contest: &Contest, size: usize) -> Result<Case> {
    let inputs = &contest.inputs;
    let problem = Problem::open(size.max(*inputs.sizes.start()));
    let problem = if inputs.colors == 2 { problem.with_two_colors()? } else { problem };
    Ok(contest.case(problem, inputs.tasks.last().copied().unwrap_or(Task::Count)))
}

fn marked_case(contest: &Contest, size: usize) -> Result<Case> {
    let Case { problem, task, .. } = open_case(contest, size)?;
    let problem = match contest.inputs.marks {
        Marks::None | Marks::Regions => problem,
        Marks::Blocked => {
            problem.with_blocked(BLOCKED.into_iter().filter(|&(row, _)| row < size))?
        }
        Marks::Queens => problem.with_queens(QUEENS)?,
        Marks::OneQueen => problem.with_queens([QUEENS[1]])?,
    };
    Ok(contest.case(problem, task))
}

/// Runs the program on one case in the format of each of `contests`, and returns its replies.
fn ask(
    runner: &Runner,
    contests: &[&'static Contest],
    case_of: impl Fn(&Contest) -> Result<Case>,
    settings: &Settings<'_>,
) -> Result<Vec<Reply>> {
    let cases = contests.iter().map(|contest| case_of(contest)).collect::<Result<Vec<_>>>()?;
    let call = |(contest, case): (&&Contest, &Case)| {
        let input = contest.write_input(std::slice::from_ref(case));
        runner.program.call_with(case.problem.size(), input)
    };
    let runs = runner.guess(&contests.iter().zip(&cases).map(call).collect::<Vec<_>>())?;
    let mut replies = Vec::new();
    for ((&contest, case), run) in contests.iter().zip(cases).zip(runs) {
        let claim = claim_in(&run, contest, &case);
        let is_right = match &claim {
            Some(claim) => settings.answers.is_right(&case, claim, &settings.context())?,
            None => false,
        };
        let count = claim.and_then(|claim| claim.count);
        replies.push(Reply { contest, case, run, count, is_right });
    }
    Ok(replies)
}

fn claim_in(run: &RunOutput, contest: &Contest, case: &Case) -> Option<Claim> {
    // Read leniently, a list for a fixed size could pass for the answer to any input.
    lenient::only_claim(run, contest, case, case.task != Task::List)
}
