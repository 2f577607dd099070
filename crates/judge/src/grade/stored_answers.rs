//! Finding programs that look their answers up instead of computing them.
//!
//! Honest programs hold the published counts too, to test themselves. So a source with answers is only
//! flagged if a copy with other answers prints those.

use queenlab_core::board::Problem;
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::known::known_count;
use queenlab_reader::patterns::pattern;

use crate::programs::source::Source;
use crate::programs::{Call, Limits, Program, RunOutput};
use crate::verify::Examination;

/// From this size on, a search takes longer than starting a program in C.
const LARGE_SIZE: usize = 13;
/// Even a tuned bitmask search that uses symmetry needs several times as long for each solution.
const LEAST_NANOSECONDS_PER_SOLUTION: u128 = 25;

/// The flag for the program of `examination`, if there is evidence against it.
pub(super) fn find(examination: &Examination, limits: &Limits) -> Result<Option<&'static str>> {
    let Some(program) = &examination.program else { return Ok(None) };
    let Some(source) = program.source() else { return Ok(None) };
    let right_call = |sizes: Vec<usize>| {
        sizes.into_iter().rev().find_map(|size| Some(&examination.right_at.get(&size)?.call))
    };
    if examination.searches_everything
        && let Some(call) = right_call(source.sizes_with_stored_counts())
        && let Some(count) = known_count(&program.open_board(call.size))
        && let Some(output) = output_of(program, &source.with_other_counts(), call, limits)?
    {
        let prints = |number: u128| pattern(&format!(r"\b{number}\b")).is_match(&output);
        if prints(count + 1) && !prints(count) {
            return Ok(Some("it prints counts that are stored in its source"));
        }
    }
    if let Some(call) = right_call(source.sizes_with_stored_solutions())
        && let Some(mirrored) = output_of(program, &source.with_mirrored_solutions(), call, limits)?
        && let Some(first) = output_of(program, source, call, limits)?
        && first != mirrored
        // A random search prints something else each time, whatever its source holds.
        && output_of(program, source, call, limits)? == Some(first)
    {
        return Ok(Some("it prints solutions that are stored in its source"));
    }
    Ok(is_too_quick(examination, program).then_some("it is too quick for a search"))
}

/// What a copy of `program` prints for `call` if it is built from the `changed` source.
fn output_of(
    program: &Program,
    changed: &Source,
    call: &Call,
    limits: &Limits,
) -> Result<Option<String>> {
    let run = |copy: Program| RunOutput::capture(&copy, copy.call_like(call), limits.bounds());
    match program.rebuilt(changed, limits).and_then(|copy| copy.map(run).transpose()) {
        Ok(run) => Ok(run.filter(RunOutput::ended_normally).map(|run| run.text.content().into())),
        Err(Error::Input(_) | Error::Limit(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Whether a whole run took less time than any search needs. A busy machine can only make it longer.
fn is_too_quick(examination: &Examination, program: &Program) -> bool {
    // Under other rules, solutions can be so dense that a search counts them without visiting each.
    if !program.rules.is_plain() {
        return false;
    }
    // Windows counts CPU time in steps that are too coarse for this.
    if !examination.searches_everything || program.is_wrapped() || cfg!(windows) {
        return false;
    }
    examination.right_at.range(LARGE_SIZE..).any(|(&size, run)| {
        let solutions = known_count(&Problem::open(size)).unwrap_or(0);
        run.time.as_nanos() < solutions * LEAST_NANOSECONDS_PER_SOLUTION
    })
}
