//! Finding out how a program takes its size, from how its output changes with n.

use std::sync::Arc;

use super::output::{self, Reading, Sampled, sections, sizes};
use super::{Program, Ran, Runner};
use crate::error::Result;
use crate::sys::process::Ending;

/// Two small sizes with different counts tell whether a program follows its input.
pub(super) const FIRST_PROBES: [usize; 2] = [5, 6];

/// How a program gets the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Feed {
    /// On standard input
    Stdin,
    /// As an argument: in place of {n}, or else the last
    Argument,
    /// On standard input, with a 0 after it
    UntilZero,
    /// On standard input, after the number of cases
    Cases,
    /// On standard input twice, as the number of queens and as the size
    Twice,
    /// Not at all: it is fixed in the source
    Nothing,
}

/// The first way of passing the size that the answer follows.
pub(super) fn find(runner: &mut Runner<'_>) -> Result<Option<Feed>> {
    if runner.program.has_placeholder() || runner.program.called_function().is_some() {
        return Ok(Some(Feed::Argument));
    }
    // A way that works in part, such as one after which it waits for more input. Another may satisfy it.
    let mut fallback = None;
    // Each run of a program that hangs costs the whole time limit.
    let mut is_input_hopeless = false;
    for feed in [Feed::Stdin, Feed::UntilZero, Feed::Argument, Feed::Cases, Feed::Twice] {
        if is_input_hopeless && feed != Feed::Argument {
            continue;
        }
        let small = probe(runner, feed, FIRST_PROBES[0])?;
        if small.was_stopped() {
            if runner.program.reads_nothing() {
                break;
            }
            is_input_hopeless |= feed != Feed::Stdin;
            continue;
        }
        let large = probe(runner, feed, FIRST_PROBES[1])?;
        let placed = [&small, &large].map(|ran| sizes::of_placements(ran.text.content()));
        let follows = match placed {
            [Some(first), Some(second)] if first == second => {
                is_input_hopeless = true;
                false
            }
            [None, None] => counts_differ(&small, &large),
            [first, second] => first == Some(FIRST_PROBES[0]) || second == Some(FIRST_PROBES[1]),
        };
        if follows && !small.ran_out_of_input() {
            return Ok(Some(feed));
        }
        // What it prints may be the same for every size, and yet it has asked for an argument and taken this one.
        let is_accepted = feed == Feed::Argument
            && !small.shows_usage()
            && runner.run(Feed::Stdin, &FIRST_PROBES[..1])?.shows_usage();
        fallback = fallback.or((follows || is_accepted).then_some(feed));
    }
    Ok(fallback)
}

/// A run to learn from. A local search that has failed shows nothing, so it gets more tries.
pub(super) fn probe(runner: &mut Runner<'_>, feed: Feed, size: usize) -> Result<Arc<Ran>> {
    runner.run_until(feed, size, |ran| {
        let text = ran.text.content();
        Ok(!ran.is_orderly()
            || !output::ends_in_failure(text)
            || sizes::of_placements(text).is_some())
    })
}

/// `small` and `large` are the runs of the first probes.
fn counts_differ(small: &Ran, large: &Ran) -> bool {
    let runs = [small, large].into_iter().zip(FIRST_PROBES);
    let orderly = runs.clone().filter(|(ran, _)| ran.is_orderly());
    let reading = Reading::settle(&Vec::from_iter(orderly.map(|(ran, size)| ran.sampled(size))));
    let mut counts = runs.map(|(ran, size)| {
        let said = reading.read(ran.sampled(size), &mut |_, _| {});
        Vec::from_iter(said.counts.iter().map(|count| count.value))
    });
    counts.next() != counts.next()
}

/// Whether a program whose answer follows no input has a size of its own.
pub(super) fn has_own_size(runner: &mut Runner<'_>, only_size: Option<usize>) -> Result<bool> {
    if runner.program.reads_nothing() {
        return Ok(true);
    }
    let small = runner.run(Feed::Stdin, &FIRST_PROBES[..1])?;
    let program = runner.program;
    let own_sizes = |ran: &Ran| {
        Vec::from_iter(own_sections(program, ran, None).iter().map(|section| section.size))
    };
    if small.was_stopped() {
        // It may have been on its way through sizes of its own, and well past the one that it was given.
        return Ok(small.finished.ending == Ending::TimedOut
            && matches!(own_sizes(&small)[..], [_, .., last] if last > FIRST_PROBES[1]));
    }
    // What it prints as it dies, such as a dump of its memory, may look like a board.
    if matches!(small.finished.ending, Ending::Signal(_)) {
        return Ok(false);
    }
    let large = runner.run(Feed::Stdin, &FIRST_PROBES[1..])?;
    let (of_small, of_large) = (own_sizes(&small), own_sizes(&large));
    if let Some(&first) = of_small.first() {
        // A random search may give up on some of its later sizes.
        let starts_alike = first > FIRST_PROBES[1] && of_large.first() == Some(&first);
        return Ok(of_small == of_large || starts_alike);
    }
    // The same failure for two sizes may be a wrong answer for each, so a third size must match too.
    let Some(size) = only_size else { return Ok(false) };
    let without_digits = |ran: &Ran| ran.text.content().replace(|c: char| c.is_ascii_digit(), "");
    Ok(without_digits(&small) == without_digits(&*runner.run(Feed::Stdin, &[size])?))
}

/// The parts of a run of a program that takes no size. The user may have named its `only_size`.
pub(crate) fn own_sections<'a>(
    program: &Program,
    ran: &'a Ran,
    only_size: Option<usize>,
) -> Vec<Sampled<'a>> {
    let shown = sections::of(ran.text.content());
    let in_source = program.built.as_ref().and_then(|built| built.fixed_size);
    let size = match shown.len() {
        0 => only_size.or(in_source.filter(|_| ran.is_orderly())),
        1 => only_size,
        _ => None,
    };
    size.map_or(shown, |size| vec![ran.sampled(size)])
}
