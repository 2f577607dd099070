//! Tests a program whose size is a constant in its source on other sizes, by building copies with that
//! constant changed.
//!
//! Other code may depend on the size too. So a wrong answer from a copy is only a warning, and a copy that
//! does not build, or crashes, proves nothing about the program.

use std::ops::RangeInclusive;

use queenlab_core::error::Result;
use queenlab_core::sys::wording::{printable, ranges};

use super::tester::Tester;
use crate::check::{FailureKind, Ruling};

const SIZES: RangeInclusive<usize> = 4..=9;

/// Returns a phrase that says which copies are right, if any are.
pub(super) fn test(tester: &Tester<'_>, warnings: &mut Vec<String>) -> Result<Option<String>> {
    let source = tester.runner.program.source();
    let (Some(constant), Some(source)) = (&tester.profile.constant, source) else {
        return Ok(None);
    };
    let mut right = Vec::new();
    for size in SIZES.filter(|&size| size != constant.value) {
        let Some(call) = tester.runner.call_of_copy(constant, size)? else { continue };
        let trial = tester.test(&call, size)?;
        match trial.ruling {
            _ if trial.ending.was_stopped() => break,
            Ruling::Right => right.push(size),
            Ruling::Failed(failure) if failure.kind == FailureKind::Wrong => {
                let (number, line) = source.changed_line(constant, size);
                warnings.push(format!(
                    "with `{}` in line {number}, {}; that is a bug, unless other code depends on the size",
                    printable(&line),
                    failure.cause
                ));
                break;
            }
            Ruling::GaveUp => break,
            _ => {}
        }
    }
    Ok(right.last().map(|&last| {
        let (number, line) = source.changed_line(constant, last);
        let (line, sizes) = (printable(&line), ranges(&right));
        format!("copies with line {number} changed, as in `{line}`, are right for n = {sizes}")
    }))
}
