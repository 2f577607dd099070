//! The feedback text for a student: the test cases behind the score, and the facts needed to appeal it.

use std::collections::BTreeMap;
use std::env;
use std::path::MAIN_SEPARATOR;

use queenlab_core::sys::wording::{counted, printable, ranges};
use queenlab_reader::patterns::pattern;

use super::marks::Marks;
use super::part_mark::PartResult;
use crate::check::FailureKind;
use crate::verify::{self, CaseResult, Examination};

impl Marks<'_> {
    /// The whole feedback on the hand-in, without the marks, which the teacher may change. `command` is the command
    /// line with which the student can repeat the test.
    pub fn feedback(&self, command: &str) -> String {
        let mut sections = Vec::new();
        for (number, part) in self.assignment.parts.iter().enumerate() {
            let mut section = self.feedback_on_part(number);
            if self.assignment.is_from_a_file() {
                section = format!("== {} ==\n{section}", part.name);
            }
            sections.push(section);
        }
        sections.push(self.evidence(command));
        sections.join("\n")
    }

    pub fn feedback_on_part(&self, number: usize) -> String {
        let (part, mark) = (&self.assignment.parts[number], &self.parts[number]);
        let mut text = match &mark.result {
            PartResult::Examined(examination) => verify::feedback::for_a_student(examination),
            other => format!("{}.\n", verify::feedback::without_flags(&other.remark())),
        };
        let mut facts = String::new();
        if let Some(program) = &mark.program {
            facts += &format!("Program: {}", printable(program));
            if self.programs > 1 {
                facts += &format!(", of {} with code", counted(self.programs, "file"));
            }
            facts += ".\n";
        }
        if let Some(examination) = mark.result.examination()
            && !examination.cases.is_empty()
        {
            let seconds = part.settings.limits.timeout.as_secs_f64();
            let megabytes = part.settings.limits.memory_bytes.unwrap_or_default() / 1_000_000;
            facts += &format!("Limits: {seconds} s of CPU time and {megabytes} MB for each run.\n");
            facts += &describe_cases(examination);
        }
        if !facts.is_empty() {
            text += &format!("\n{facts}");
        }
        without_local_paths(&text)
    }

    /// The closing lines of the feedback: the version of queenlab, the digests of the files and of
    /// the assignment, and the `command` that repeats the test.
    pub fn evidence(&self, command: &str) -> String {
        let mut text = format!("Graded by queenlab {}.", env!("CARGO_PKG_VERSION"));
        if !self.digest.is_empty() {
            text += &format!(" Your files: {}.", self.digest);
        }
        if let Some(digest) = &self.assignment.digest {
            text += &format!(" The assignment: {digest}.");
        }
        let command = printable(command);
        format!("{text}\nTo repeat the test in the folder with your files:\n    {command}\n")
    }
}

/// How many cases had each result, and at which sizes.
fn describe_cases(examination: &Examination) -> String {
    let mut by_result: BTreeMap<(usize, &str), Vec<Option<usize>>> = BTreeMap::new();
    for case in &examination.cases {
        // The number gives the order in which the results are listed.
        let result = match case.result {
            CaseResult::Passed => (0, "passed"),
            CaseResult::Failed(FailureKind::TimeOut) => (2, "out of time"),
            CaseResult::Failed(FailureKind::Crash) => (3, "crashed"),
            CaseResult::Failed(FailureKind::Unreadable) => (4, "could not be read"),
            CaseResult::Failed(_) => (1, "without the right answer"),
            CaseResult::NotTried => (5, "not tried after two cases were stopped"),
        };
        by_result.entry(result).or_default().push(case.size);
    }
    let mut text = format!("Cases: {}.\n", examination.cases.len());
    for ((_, result), cases) in by_result {
        let mut sizes: Vec<_> = cases.iter().flatten().copied().collect();
        sizes.sort_unstable();
        sizes.dedup();
        let mut boards = Vec::new();
        if !sizes.is_empty() {
            boards.push(format!("n = {}", ranges(&sizes)));
        }
        if cases.contains(&None) {
            boards.push("several boards in one run".into());
        }
        text += &format!("    {} {result}: {}\n", cases.len(), boards.join("; "));
    }
    text
}

/// `text` without the scratch folders, and without the current and the home folder of whoever grades.
pub(super) fn without_local_paths(text: &str) -> String {
    let scratch = pattern(r#"[^\s"'(=:]*queenlab-\w+[/\\]own[/\\](work[/\\]?)?"#);
    let mut text = scratch.replace_all(text, "").into_owned();
    for (folder, name) in [(env::current_dir().ok(), "."), (env::home_dir(), "~")] {
        if let Some(folder) = folder.filter(|folder| folder.parent().is_some()) {
            let folder = format!("{}{MAIN_SEPARATOR}", folder.display());
            text = text.replace(&folder, &format!("{name}{MAIN_SEPARATOR}"));
        }
    }
    text
}
