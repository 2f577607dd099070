//! Turns an examination into the text that the program's author reads.

use queenlab_core::sys::wording::{counted, joined, printable, ranges};
use queenlab_reader::patterns::pattern;

use super::{Examination, Job};
use crate::check::{Failure, FailureKind};

/// How much of an input or output is shown.
const SHOWN_LINES: usize = 20;
const SHOWN_CHARACTERS: usize = 160;

/// Advice for a program whose output could not be read: an output format that is always understood.
const CONTRACT: &str = "\nThis always works: read n from standard input, and print only lines such as `solution: 1 3 0 2`,\n\
    `count: 2` or `no solution`. See \"The contract\" in docs/verify.md.\n";

pub fn describe(examination: &Examination) -> String {
    describe_with(examination, str::to_string)
}

/// Like [`describe`], but without advice about command-line flags, which a graded student cannot choose.
pub(crate) fn for_a_student(examination: &Examination) -> String {
    describe_with(examination, without_flags)
}

/// Removes the clauses that recommend a command-line flag from `sentences`, which must be our own text.
pub(crate) fn without_flags(sentences: &str) -> String {
    let advice = pattern(r"(?:^|;|, and|\.) ?(?:[^;.]*[ `])?--[a-z]{3,}[^;]*");
    advice.replace_all(sentences, "").into()
}

/// Describes `examination`. `edit` is applied to our own sentences, but not to the quoted output of the
/// program.
fn describe_with(examination: &Examination, edit: fn(&str) -> String) -> String {
    let mut text = String::new();
    if let Some(understood) = &examination.understood {
        text += &format!("Understood: {}.\n", printable(understood));
    }
    match &examination.failure {
        Some(failure) => text += &explain(failure, examination, edit),
        None => text += &format!("OK: {}.\n", edit(&examination.coverage)),
    }
    let remarks = [
        ("Not judged", &examination.all_not_judged()),
        ("Warning", &examination.warnings),
        ("Note", &examination.notes),
    ];
    for (kind, lines) in remarks {
        text.extend(lines.iter().map(|line| format!("{kind}: {}.\n", edit(line))));
    }
    text
}

impl Failure {
    /// The verdict and its cause, in one line.
    pub fn headline(&self) -> String {
        let verdict = match self.kind {
            FailureKind::Wrong => "WRONG ANSWER",
            FailureKind::Unreadable => "UNREADABLE OUTPUT",
            FailureKind::Crash => "CRASH",
            FailureKind::TimeOut => "TIME-OUT",
            FailureKind::BuildFailed => "BUILD FAILED",
        };
        let place = self.size.map(|size| format!("for n = {size}, ")).unwrap_or_default();
        format!("{verdict}: {place}{}", printable(&self.cause))
    }
}

fn explain(failure: &Failure, examination: &Examination, edit: fn(&str) -> String) -> String {
    let mut text = edit(&failure.headline()) + "\n";
    if !failure.tool_output.is_empty() {
        text += &section("It said", &failure.tool_output);
    }
    if examination.contest.is_none() && !examination.right_at.is_empty() {
        text += &format!("It is right for n = {}.\n", ranges(&examination.sizes()));
    }
    if let Some(run) = &failure.run {
        if !examination.has_fixed_size {
            text += &section("Input", &run.call.input);
        }
        if let Some(expected) = &failure.expected {
            text += &section("Expected output", expected);
        }
        let output = joined(run.parts().iter().map(|part| part.trim_matches('\n')), "\n");
        text += &section("Actual output", &output);
        if !run.finished.stderr.is_empty() {
            text += &section("Standard error", &both_ends(&run.finished.stderr));
        }
    }
    if !failure.drawing.is_empty() {
        text += &format!("\nBoard (rows and columns count from 0):\n{}", failure.drawing);
    }
    if let Some(hint) = failure.hint.as_deref().map(edit).filter(|hint| !hint.is_empty()) {
        text += &format!("\nHint: {hint}\n");
    }
    let could_keep_the_contract =
        examination.contest.is_none() && examination.job != Some(Job::Formula);
    if failure.kind == FailureKind::Unreadable && could_keep_the_contract {
        text += CONTRACT;
    }
    text
}

/// The first and the last lines of `text`. A stack trace names its exception at the start or at the end,
/// depending on the language.
fn both_ends(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > SHOWN_LINES {
        lines.splice(SHOWN_LINES / 2..=lines.len() - SHOWN_LINES / 2, ["..."]);
    }
    lines.join("\n")
}

/// The start of `text` under a heading, indented.
fn section(heading: &str, text: &str) -> String {
    let mut section =
        format!("\n{heading}:{}\n", if text.trim().is_empty() { " nothing" } else { "" });
    let mut lines = text.trim_end().lines();
    for line in lines.by_ref().take(SHOWN_LINES) {
        let shown: String = line.chars().take(SHOWN_CHARACTERS).collect();
        let ellipsis = if shown.len() < line.len() { "..." } else { "" };
        let indented = format!("    {}{ellipsis}", printable(&shown.replace('\t', "  ")));
        section += &format!("{}\n", indented.trim_end());
    }
    match lines.count() {
        0 => section,
        more => format!("{section}    ... and {}\n", counted(more, "more line")),
    }
}
