//! Reading what an engine printed, with the patterns from its row of the engine table.

use std::str::FromStr;
use std::time::Duration;

use queenlab_core::contract::{Context, Counter, nanoseconds};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::excerpt;
use queenlab_reader::patterns::line_pattern;
use regex::Regex;

use super::table::{EngineRow, Pattern};
use crate::engines::languages::Language;
use crate::process::Finished;

/// The SAT competition's exit codes.
const SATISFIABLE_CODE: i32 = 10;
const UNSATISFIABLE_CODE: i32 = 20;
/// The exit codes that do not mean failure. clasp and clingo exit with 10 + 20 once they have found all
/// models.
const ORDERLY_CODES: [i32; 4] =
    [0, SATISFIABLE_CODE, UNSATISFIABLE_CODE, SATISFIABLE_CODE + UNSATISFIABLE_CODE];

/// The default patterns: the output formats of the SAT and model counting competitions, and the statistics as
/// most solvers word them.
const SATISFIABLE: &str = r"^s SATISFIABLE";
const UNSATISFIABLE: &str = r"^s UNSATISFIABLE";
const UNKNOWN: &str = r"^(s UNKNOWN|c UNKNOWN|s INDETERMINATE)";
const SOLUTIONS: &str = r"^(?:c s exact \w+ int|s p?mc) (\d+)\s*$";
const SECONDS: &str =
    r"^c (?:total process time since initialization|process-time):.*?([\d.]+)\s+seconds";
const DECISIONS: &str = r"^(?:c )?(?i:decisions)\s*:\s*(\d+)(?:\s|$)";
const CONFLICTS: &str = r"^(?:c )?(?i:conflicts)\s*:\s*(\d+)(?:\s|$)";

fn or_default(pattern: &Option<Pattern>, default: &str) -> Regex {
    match pattern {
        Some(pattern) => pattern.0.clone(),
        None => line_pattern(default).expect("the patterns in this crate are valid"),
    }
}

/// Parses the first capture group of the last match of `pattern` in `text`.
fn last<T: FromStr>(pattern: &Regex, text: &str) -> Option<T> {
    pattern.captures_iter(text).last()?.get(1)?.as_str().parse().ok()
}

pub struct Reply<'a> {
    pub(super) row: &'a EngineRow,
    /// The engine's standard output, followed by the content of the file `{output}`.
    pub text: String,
    pub finished: Finished,
    pub exit_code: i32,
}

impl Reply<'_> {
    fn matches(&self, pattern: &Option<Pattern>, default: &str) -> bool {
        or_default(pattern, default).is_match(&self.text)
    }

    pub(super) fn report_statistics(&self, context: &Context) {
        let row = self.row;
        for text in [&self.text, &self.finished.stderr] {
            let milliseconds =
                row.milliseconds.as_ref().and_then(|pattern| last::<f64>(&pattern.0, text));
            let seconds = match milliseconds {
                Some(milliseconds) => Some(milliseconds / 1e3),
                None => last(&or_default(&row.seconds, SECONDS), text),
            };
            let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let figures = [
                (Counter::ReportedNs, time.map(nanoseconds)),
                (Counter::Decisions, last(&or_default(&row.decisions, DECISIONS), text)),
                (Counter::Conflicts, last(&or_default(&row.conflicts, CONFLICTS), text)),
            ];
            for (counter, value) in figures {
                if let Some(value) = value {
                    context.add(counter, value);
                }
            }
            if figures.iter().any(|(_, value)| value.is_some()) {
                break;
            }
        }
    }

    pub fn has_ended_well(&self) -> bool {
        self.row.exit_codes.as_deref().unwrap_or(&ORDERLY_CODES).contains(&self.exit_code)
    }

    /// Refuses a reply that gives up, or whose exit code means failure.
    fn require_decided(&self) -> Result<()> {
        if self.matches(&self.row.unknown, UNKNOWN) {
            let cause = format!("{} gave up: its answer is \"unknown\"", self.row.name);
            return Err(Error::Limit(cause));
        }
        if !self.has_ended_well() {
            return Err(Error::Crashed(self.finished.error_summary()));
        }
        Ok(())
    }

    fn unreadable(&self, missing: &str) -> Error {
        if !self.finished.stderr.is_empty() && self.exit_code == 1 {
            return Error::Crashed(self.finished.error_summary());
        }
        let last_line = self.text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        Error::Unreadable(format!(
            "it printed no {missing}, ended with {}, and exited with code {}",
            excerpt(last_line),
            self.exit_code
        ))
    }

    pub fn is_satisfiable(&self) -> Result<bool> {
        self.require_decided()?;
        // A SAT solver also states its answer through its exit code.
        let exits_with =
            |code| self.row.language == Some(Language::Dimacs) && self.exit_code == code;
        let yes = self.matches(&self.row.satisfiable, SATISFIABLE) || exits_with(SATISFIABLE_CODE);
        let no =
            self.matches(&self.row.unsatisfiable, UNSATISFIABLE) || exits_with(UNSATISFIABLE_CODE);
        match (yes, no) {
            (true, true) => Err(Error::Unreadable(format!(
                "it says both satisfiable and unsatisfiable, with exit code {}",
                self.exit_code
            ))),
            (false, false) => Err(self.unreadable("verdict")),
            _ => Ok(yes),
        }
    }

    /// Refuses a reply that may lack some solutions.
    pub fn require_exhausted(&self) -> Result<()> {
        self.require_decided()?;
        if self.row.exhausted.as_ref().is_some_and(|pattern| !pattern.0.is_match(&self.text)) {
            return Err(self.unreadable("sign that it found all solutions"));
        }
        Ok(())
    }

    pub fn count(&self) -> Result<u128> {
        self.require_exhausted()?;
        match &self.row.each_solution {
            Some(pattern) => Ok(pattern.0.find_iter(&self.text).count() as u128),
            None => last(&or_default(&self.row.solutions, SOLUTIONS), &self.text)
                .ok_or_else(|| self.unreadable("count")),
        }
    }
}
