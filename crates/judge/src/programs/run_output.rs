//! One run of a program: what it printed, and what the way it ended shows.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use queenlab_core::board::Rules;
use queenlab_core::error::Result;
use queenlab_core::formats::text::{self, Text, offset_in};
use queenlab_core::sys::files;
use queenlab_reader::static_patterns;
use queenlab_reader::{SizedOutput, sections, sizes, words};

use super::source::callers;
use super::{Call, Program};
use crate::process::{Bounds, Ending, Finished, Scratch};

/// The number of bytes of output that are kept of a run that timed out or printed too much.
const STOPPED_BYTES: usize = 1 << 20;
const LONG_BYTES: usize = 4 << 20;
/// A usage message is looked for in this many bytes at the start of the output.
const USAGE_BYTES: usize = 4096;

// These patterns match what the run-time systems of the supported languages write to standard error.
static_patterns! {
    flags = "";
    RUNTIME_ERROR = r"Traceback|Exception|Error\b|(?i)panic|fatal|terminate called";
    /// Python's `input`, Java's `Scanner` and Java's `parseInt(readLine())` at the end of the input.
    END_OF_INPUT = r"EOFError|NoSuchElementException(: No line|\s+at java.base/java.util.Scanner)|Cannot parse null string";
    NO_DISPLAY = r"(?i)no display|\$DISPLAY|X11 DISPLAY|HeadlessException|no available video|open display";
    BAD_INPUT = r"ValueError|argv|NumberFormat|InputMismatch|ParseIntError|(length|len is) [01]\b|`None` value";
    /// "Assertion" in C, C++, Python and Java, and "assertion" in Rust.
    FAILED_ASSERTION = "[Aa]ssertion";
    /// An assertion that compares something, as `assert n >= 4` does.
    ASSERTED_COMPARISON = r"(?i)assert\w*\W[^\n]*[<>]=? ?\w";
    /// The assertion `__n < this->size()` of GCC's C++ library, which fails on an index out of bounds.
    LIBRARY_BOUNDS_CHECK = "__n <";
}

pub struct RunOutput {
    pub call: Call,
    pub finished: Finished,
    pub text: Text,
    pub rules: Rules,
    /// The time limit of this run.
    pub timeout: Duration,
    /// The board size of the placements in the output, computed on first use.
    placed_size: OnceLock<Option<usize>>,
    /// The board size and the byte range of each part of `text`, computed on first use.
    sections: OnceLock<Vec<(usize, Range<usize>)>>,
}

impl RunOutput {
    pub fn capture(program: &Program, call: Call, bounds: Bounds<'_>) -> Result<Self> {
        let before = program.answers_in_files.then(|| file_stamps(&call));
        let mut finished = program.run(program.prepare(&call), &call, bounds)?;
        if let Some(before) = before
            && let Some(written) = take_written_file(&call, &before)?
        {
            finished.stdout = written;
        }
        if matches!(finished.ending, Ending::Flooded | Ending::TimedOut) {
            finished.stdout.truncate(STOPPED_BYTES);
        }
        let text = queenlab_reader::clean("output", &finished.stdout);
        let (rules, timeout) = (program.rules, bounds.timeout);
        let (placed_size, sections) = Default::default();
        Ok(Self { call, finished, text, rules, timeout, placed_size, sections })
    }

    /// Whether the program ended normally enough for its output to be trusted.
    ///
    /// `void main` leaves an arbitrary exit code, so a nonzero code counts as a failure only with an error
    /// message. It is also not the program's fault if it asks "again?" and finds no more input, or finds no
    /// screen.
    pub fn ended_normally(&self) -> bool {
        let Ending::Exited(code) = self.finished.ending else { return false };
        code == 0 || !RUNTIME_ERROR.is_match(&self.finished.stderr) || self.has_a_harmless_error()
    }

    fn has_a_harmless_error(&self) -> bool {
        self.ran_out_of_input() || self.lacks_a_display()
    }

    /// Whether the run is orderly, but has a nonzero exit code that nothing explains and that could mean a
    /// failure.
    pub fn has_failed_quietly(&self) -> bool {
        self.ended_normally()
            && self.finished.ending != Ending::Exited(0)
            && !self.has_a_harmless_error()
    }

    /// Whether the output is so long, and so slow to read, that optional further runs should be skipped.
    pub fn is_long(&self) -> bool {
        self.text.content().len() > LONG_BYTES
    }

    /// The output without its digits, for comparing the words of runs whose numbers may differ.
    pub fn text_without_digits(&self) -> String {
        self.text.content().replace(|c: char| c.is_ascii_digit(), "")
    }

    /// Whether `other` printed the same, and ended in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.text.content() == other.text.content() && self.finished.ending == other.finished.ending
    }

    pub fn was_stopped(&self) -> bool {
        self.finished.ending.was_stopped()
    }

    pub fn ran_out_of_input(&self) -> bool {
        END_OF_INPUT.is_match(&self.finished.stderr)
    }

    /// Whether the program died of an input line or an argument that was missing, or was not what it
    /// expected.
    pub fn rejects_its_input(&self) -> bool {
        BAD_INPUT.is_match(&self.finished.stderr)
    }

    pub fn lacks_a_display(&self) -> bool {
        NO_DISPLAY.is_match(&self.finished.stderr)
    }

    /// Whether the program failed an assertion that checks the size. Below n = 4, any failed assertion is
    /// taken for such a check.
    pub fn fails_a_size_assertion(&self, size: usize) -> bool {
        let stderr = &self.finished.stderr;
        let is_the_authors =
            FAILED_ASSERTION.is_match(stderr) && !LIBRARY_BOUNDS_CHECK.is_match(stderr);
        is_the_authors && (size < 4 || ASSERTED_COMPARISON.is_match(stderr))
    }

    /// The line of standard error that names the exception. Java prints it before the stack trace, and Python
    /// after.
    pub fn exception(&self) -> Option<&str> {
        self.finished.stderr.lines().rfind(|line| {
            let name = line.split(':').next().unwrap_or_default();
            let is_pythons = name.ends_with("Error") && !name.contains(' ');
            is_pythons || line.starts_with("Exception")
        })
    }

    /// The program's error message: the line that names an exception, or else all of standard error. This
    /// leaves out the source lines of a stack trace.
    pub fn error_message(&self) -> &str {
        self.exception().unwrap_or(&self.finished.stderr)
    }

    /// Whether the program printed a usage message, as programs do when their arguments are missing.
    pub fn shows_usage(&self) -> bool {
        let start = &self.text.content()[..self.text.content().floor_char_boundary(USAGE_BYTES)];
        words::USAGE.is_match(start) || words::USAGE.is_match(&self.finished.stderr)
    }

    /// The output for each call of a generated caller, or else the whole output.
    pub fn parts(&self) -> Vec<&str> {
        callers::results(self.text.content())
    }

    /// The output, taken as the answer for `size`.
    pub fn sized(&self, size: usize) -> SizedOutput<'_> {
        let text = self.parts().first().copied().unwrap_or_default();
        SizedOutput { size, rules: self.rules, text }
    }

    /// Whether the output has a solution of `size`, or the published count for it.
    pub fn answers(&self, size: usize) -> bool {
        sections::shows_an_answer(self.sized(size))
    }

    /// The board size of the placements in the output, if it has any.
    pub(super) fn placed_size(&self) -> Option<usize> {
        *self.placed_size.get_or_init(|| sizes::infer_size(self.text.content(), self.rules))
    }

    /// The output, split into one part for each board size that it shows. If the run was stopped, the last of
    /// several parts may be unfinished, and is left out unless it is one whole line.
    pub fn sections(&self) -> Vec<SizedOutput<'_>> {
        let whole = self.text.content();
        let ranges = self.sections.get_or_init(|| {
            let mut parts = sections::split(whole, self.rules, self.placed_size());
            let is_a_row = |text: &str| text.ends_with('\n') && text.lines().count() == 1;
            if self.was_stopped() && parts.len() > 1 {
                parts.pop_if(|last| !is_a_row(last.text));
            }
            let with_range = |part: SizedOutput<'_>| {
                let start = offset_in(whole, part.text);
                (part.size, start..start + part.text.len())
            };
            parts.into_iter().map(with_range).collect()
        });
        let (rules, ranges) = (self.rules, ranges.iter().cloned());
        ranges.map(|(size, range)| SizedOutput { size, rules, text: &whole[range] }).collect()
    }
}

type FileStamps = BTreeMap<PathBuf, (SystemTime, u64)>;

/// The files that `call` may write its answer to, each with its time of last change and its length. Outside a
/// scratch folder, only `.cnf` files are looked at.
pub(crate) fn file_stamps(call: &Call) -> FileStamps {
    let entries =
        files::visible_entries(&call.scratch.as_deref().map_or(".".into(), Scratch::work));
    let is_a_formula = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "cnf");
    let stamped = |path: PathBuf| {
        let metadata = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some((path, (metadata.modified().ok()?, metadata.len())))
    };
    let paths = entries.unwrap_or_default().into_iter();
    paths.filter(|path| call.scratch.is_some() || is_a_formula(path)).filter_map(stamped).collect()
}

/// The content of the largest file that has changed since `before`.
fn take_written_file(call: &Call, before: &FileStamps) -> Result<Option<Vec<u8>>> {
    let changed =
        file_stamps(call).into_iter().filter(|(path, stamp)| before.get(path) != Some(stamp));
    let Some((path, _)) = changed.max_by_key(|(_, (_, bytes))| *bytes) else {
        return Ok(None);
    };
    let content = files::read(&path, text::MAX_BYTES).unwrap_or_default();
    if call.scratch.is_some() {
        // Remove the file, because the next run might append to it.
        fs::remove_file(&path).map_err(files::unwritable(&path))?;
    }
    Ok(Some(content))
}
