//! Seeing whether a program keeps the contract. That takes only runs which its test needs anyway.

use queenlab_core::board::{Problem, Rules, Solution, validate};
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;
use queenlab_reader::{Amount, Declared, Meaning, Placement, Reading, contract};

use super::{InputMode, Runner};

/// How to read the program, if it reads n from standard input and prints only the lines of the contract.
pub(super) fn reading(runner: &Runner, declared: Declared) -> Result<Option<Reading>> {
    let mut reading = Reading::for_the_contract(declared);
    let (mut counts, mut has_a_line) = (Vec::new(), false);
    let (rules, mut has_failed) = (runner.program.rules, false);
    for size in [runner.probes.first, runner.probes.second, 4, 1] {
        // The smaller sizes are needed only if the program has stayed silent so far.
        if size < runner.probes.first && (has_a_line || has_failed) {
            break;
        }
        let call = runner.program.call(InputMode::Stdin, &[size]);
        // After a crash or a hang, the program may need other input, and gets less time.
        let run = if has_failed { runner.guess_one(call)? } else { runner.first(&call)? };
        has_failed = !run.ended_normally();
        if has_failed {
            continue;
        }
        let Ok((placements, parsed)) = contract::parse(run.text.content()) else { return Ok(None) };
        if placements.iter().any(|placement| follows_another_convention(placement, size, rules)) {
            return Ok(None);
        }
        let problem = runner.program.open_board(size);
        let count = parsed.counts.first().and_then(|count| u128::try_from(count.value).ok());
        let has_a_solution = placements.iter().any(|placement| placement.solving(&problem).is_ok());
        has_a_line |= !run.text.content().trim().is_empty();
        counts.extend(count);
        reading.has_right_answers |= has_a_solution || count == known_count(&problem);
        reading.has_a_stated_count |= !parsed.counts.is_empty();
        reading.is_local_search |=
            parsed.message.is_some_and(|it| it.meaning == Meaning::Surrender);
        let amount = match placements.len() {
            0 if !reading.is_local_search => Amount::None,
            0 | 1 => Amount::One,
            _ => Amount::All,
        };
        reading.amount = reading.declared.amount.unwrap_or(reading.amount.max(amount));
    }
    // The right count of one size, whatever the input, comes from a program that takes n in another way.
    let is_of_one_size =
        matches!(counts[..], [first, second] if first == second && is_a_known_count(first, rules));
    Ok((has_a_line && !is_of_one_size).then_some(reading))
}

/// Whether `placement` is a solution with columns from 1, or one of another size than `size`. Such a program
/// may well be right, so it is left to the reader of free output.
fn follows_another_convention(placement: &Placement, size: usize, rules: Rules) -> bool {
    let queens = &placement.queens[0];
    let origin = queens.iter().map(|queen| queen.column()).min().unwrap_or(0);
    let solution = Solution::new(queens.iter().map(|queen| queen.column() - origin).collect());
    let differs = origin == 1 || (origin == 0 && queens.len() != size && queens.len() > 1);
    differs && validate(&Problem::open_with(queens.len(), rules), &solution).is_ok()
}

/// Whether `count` is the number of solutions of some open board, other than 0 and 1.
pub(crate) fn is_a_known_count(count: u128, rules: Rules) -> bool {
    let mut known = (1..).map_while(|size| known_count(&Problem::open_with(size, rules)));
    count > 1 && known.any(|other| other == count)
}
