//! Verifying a program that prints the formula, and leaves the solving to a SAT solver.

use super::{Examination, Failure, Mishap, Settings};
use crate::board::Problem;
use crate::check::formula;
use crate::error::{Error, Result};
use crate::formats::dimacs::header_in;
use crate::programs::{Feed, Runner};
use crate::sys::wording::ranges;

/// The small boards are checked against every solution. The last shows what is wrong only from
/// two-digit rows on, or with long lines.
const SIZES: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 20];
const PROBES: [usize; 2] = [5, 6];
/// The least that a program must take.
const SMALLEST: usize = 4;

/// The way of passing the size that the formula's header follows.
fn find_feed(runner: &mut Runner<'_>) -> Result<Option<Feed>> {
    for feed in [Feed::Stdin, Feed::Argument] {
        let small = runner.run(feed, &PROBES[..1])?;
        let large = runner.run(feed, &PROBES[1..])?;
        if header_in(small.text.content()) != header_in(large.text.content()) {
            return Ok(Some(feed));
        }
    }
    Ok(None)
}

pub(super) fn examine(runner: &mut Runner<'_>, settings: &Settings<'_>) -> Result<Examination> {
    let feed = match settings.overrides.feed {
        None => find_feed(runner)?.unwrap_or(Feed::Nothing),
        Some(given) => given,
    };
    let how = match feed {
        Feed::Nothing => "it takes no n",
        Feed::Argument => "it takes n as an argument",
        _ => "it reads n from standard input",
    };
    let mut result = Examination {
        understood: Some(format!("{how}; it prints a formula in DIMACS")),
        has_fixed_size: feed == Feed::Nothing,
        ..Examination::default()
    };
    let in_source = runner.program.built.as_ref().and_then(|built| built.fixed_size);
    let sizes = match (&settings.sizes, in_source) {
        (Some(sizes), _) => sizes.clone(),
        (None, _) if feed != Feed::Nothing => SIZES.into(),
        (None, Some(size)) => vec![size],
        (None, None) => {
            result.failure = Some(Failure::new(
                Mishap::Unreadable,
                "its formula is the same for every n; --sizes N says which it is for".into(),
            ));
            return Ok(result);
        }
    };

    result.cases = sizes.len();
    for &size in &sizes {
        (settings.tried)(sizes.len());
        let ran = runner.run(feed, &[size])?;
        if size < SMALLEST
            && settings.sizes.is_none()
            && !ran.was_stopped()
            && header_in(ran.text.content()).is_none()
        {
            result.cases -= 1;
            continue;
        }
        let checked = ran.is_orderly().then(|| {
            formula::check(&Problem::open(size), &ran.text, settings.numbering, &settings.context())
        });
        let failure = match checked {
            None => Failure::of_ending(&ran.finished, settings.timeout),
            Some(Err(Error::Input(cause))) => Failure::new(Mishap::Unreadable, cause),
            Some(Err(error)) => return Err(error),
            Some(Ok(formula::Findings { fault: Some(fault), .. })) => {
                let (cause, drawing) = fault.split_once('\n').unwrap_or((&fault, ""));
                Failure { drawing: drawing.into(), ..Failure::new(Mishap::Wrong, cause.into()) }
            }
            Some(Ok(findings)) => {
                result.notes = findings
                    .remarks
                    .iter()
                    .map(|remark| format!("at n = {size}: {}", remark.trim_end_matches('.')))
                    .collect();
                if !findings.is_undecided {
                    result.cases_passed += 1;
                    result.right_at.insert(size, ran.call.clone());
                }
                continue;
            }
        };
        result.notes.clear();
        result.failure = Some(Failure { ran: Some(ran), size: Some(size), ..failure });
        return Ok(result);
    }
    if result.right_at.is_empty() {
        return Err(Error::Limit(
            "the SAT solver could not decide whether this formula is right; try smaller --sizes"
                .into(),
        ));
    }
    result.coverage = format!("right for n = {}", ranges(&result.sizes()));
    Ok(result)
}
