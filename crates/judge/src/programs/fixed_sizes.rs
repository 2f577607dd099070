//! Finding out which sizes a program solves if it takes none.

use std::collections::BTreeSet;

use queenlab_core::error::Result;
use queenlab_reader::sections;

use super::probes::probe;
use super::{InputMode, RunOutput, Runner};
use crate::process::Ending;

/// A program with a fixed size is assumed not to count a board larger than this within a time limit.
const LARGEST_COUNTED: usize = 20;

/// The sizes that a program solves whatever its input, or `None` if it may take a size after all. The list is
/// empty if the program is known to take no size, but does not show which it solves. `is_declared` means that
/// the user has said that it takes none, and `only_size` is the one size that the user asked for.
pub(super) fn find(
    runner: &Runner,
    only_size: Option<usize>,
    is_declared: bool,
) -> Result<Option<Vec<usize>>> {
    let Runner { program, probes, .. } = runner;
    let takes_none = is_declared || program.facts().reads_nothing();
    let call = program.call(InputMode::Nothing, &[probes.first]);
    let run = probe(runner, &call)?;
    // What a program prints as it crashes, such as a dump of its memory, may look like a board.
    let has_died = matches!(run.finished.ending, Ending::Signal(_));
    let shown_by =
        |run: &RunOutput| run.sections().iter().map(|section| section.size).collect::<Vec<_>>();
    let shown = if has_died { Vec::new() } else { shown_by(&run) };

    // Numbered lines look like a table of sizes, so several sizes prove nothing without an answer.
    let is_unconfirmed =
        shown.len() > 1 && !run.sections().into_iter().any(sections::shows_an_answer);
    let may_be_the_input = shown.iter().all(|size| [probes.first, probes.second].contains(size));
    if !takes_none && (may_be_the_input || is_unconfirmed) {
        if !run.ended_normally() || (runner.is_out_of_time() && only_size.is_none()) {
            return Ok(None);
        }
        // The same output for the two sizes tried so far may just be a wrong answer for each, so a third size
        // is tried to make sure that the input is ignored.
        let size = only_size.filter(|&size| size > probes.second).unwrap_or(probes.third);
        let other = runner.run(InputMode::Stdin, &[size])?;
        let is_alike = if shown.is_empty() {
            run.text_without_digits() == other.text_without_digits()
        } else {
            shown == shown_by(&other)
        };
        if !is_alike {
            return Ok(None);
        }
    }
    if shown.len() > 1 {
        let all = runner.earlier(&call).into_iter().flat_map(|run| shown_by(&run));
        return Ok(Some(all.collect::<BTreeSet<_>>().into_iter().collect()));
    }
    let source = program.source();
    let in_source = || Some(source.filter(|_| takes_none)?.size_constant(None)?.value);
    let has_an_answer = |&size: &usize| run.answers(size);
    // A source without a size constant has the size written into an array or a loop. Then a published count
    // in the output, such as 92, reveals the size.
    let counted = || source.and_then(|_| (probes.largest..=LARGEST_COUNTED).find(has_an_answer));
    // The size that is inferred from an invalid placement may be wrong. So unless the output has a right
    // answer for that size, the constant in the source is trusted more.
    let solved = shown.first().copied().filter(has_an_answer);
    let size = only_size.or(solved).or_else(in_source).or(shown.first().copied()).or_else(counted);
    Ok((takes_none || size.is_some()).then(|| size.into_iter().collect()))
}
