//! Rebuilds a C or C++ program with sanitizers, which stop it at the first out-of-bounds access and name the
//! line.

use std::time::Duration;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;

use super::{Examination, Settings};
use crate::check::FailureKind;
use crate::process::{Bounds, Finished};
use crate::programs::source::Source;
use crate::programs::{Call, Program};

/// The total time for the runs with sanitizers. They make a program many times slower, so only the inputs
/// that fit into this time are tried.
const TIME: Duration = Duration::from_millis(1500);
/// The options for AddressSanitizer. It must handle aborts, since that is how a bounds-checked container
/// reports an error. Stack frames are printed briefly, so that the program's own frames fit into the part of
/// standard error that we keep.
const OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:print_legend=0:print_summary=0:stack_trace_format='at %s:%l'";

/// Matches an invalid access as it is reported by AddressSanitizer, by UndefinedBehaviorSanitizer ("out of
/// bounds") and by the checked containers of libstdc++ ("attempt to").
const INVALID_ACCESS: &str =
    r"AddressSanitizer: (?:[\w-]*(?:overflow|underflow|use-after)|SEGV)|out.of.bounds|attempt to ";

/// If the sanitizers find an invalid memory access, adds a warning to an `examination` that passes, or a hint
/// to one that fails.
pub(super) fn add_findings(
    program: &Program,
    examination: &mut Examination,
    settings: &Settings<'_>,
) -> Result<()> {
    let calls: Vec<&Call> = match &examination.failure {
        None => examination.right_at.values().map(|right| &right.call).collect(),
        Some(failure) if matches!(failure.kind, FailureKind::Wrong | FailureKind::Crash) => {
            failure.run.iter().filter(|run| !run.was_stopped()).map(|run| &run.call).collect()
        }
        Some(_) => Vec::new(),
    };
    let source = program.source().filter(|_| !calls.is_empty()).and_then(Source::with_sanitizers);
    let Some(source) = source else { return Ok(()) };
    // Not every compiler has sanitizers.
    let Some(checked) = program.rebuilt(&source, &settings.limits)? else { return Ok(()) };

    let files = joined(source.file_names().iter().map(|name| regex::escape(name)), "|");
    let source_line = pattern(&format!(r"(?:^|[\s/\\])({files}):(\d+)"));
    let mut spent = Duration::ZERO;
    for call in calls {
        let Some(timeout) = TIME.checked_sub(spent) else { break };
        let checked_call = checked.call_like(call);
        let mut command = checked.prepare(&checked_call);
        command.env("ASAN_OPTIONS", OPTIONS);
        // The sanitizers need extra memory, so the limit is doubled.
        let memory_bytes = settings.limits.memory_bytes.map(|bytes| 2 * bytes);
        let bounds = Bounds { timeout, memory_bytes, ..settings.limits.bounds() };
        let Finished { stderr, time, .. } = match checked.run(command, &checked_call, bounds) {
            // This computer lacks the extra memory, and the program's own runs have fitted.
            Err(Error::Limit(_)) => break,
            finished => finished?,
        };
        spent += time;
        if !pattern(INVALID_ACCESS).is_match(&stderr) {
            continue;
        }
        let Some(place) = source_line.captures(&stderr) else { continue };
        let finding =
            format!("{}:{} reaches outside an array or outside its memory", &place[1], &place[2]);
        let size = call.size;
        if let Some(failure) = &mut examination.failure {
            let earlier = failure.hint.take().map(|hint| format!(" {hint}")).unwrap_or_default();
            failure.hint = Some(format!("A build with sanitizers shows that {finding}.{earlier}"));
        } else {
            let mut warning = format!("{finding}, as a build with sanitizers shows");
            if !examination.has_fixed_size {
                warning = format!("for n = {size}, {warning}");
            }
            examination.warnings.push(warning);
        }
        break;
    }
    Ok(())
}
