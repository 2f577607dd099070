//! Running one program again and again.

use std::collections::HashMap;
use std::rc::Rc;

use super::output::{self, Sampled};
use super::source::callers;
use super::{Call, Feed, Program};
use crate::error::Result;
use crate::formats::text::Text;
use crate::sys::process::{self, Bounds, Ending, Finished};

/// A longer output is not kept for a second look.
const MAX_KEPT_BYTES: usize = 4 << 20;

/// One run.
pub(crate) struct Ran {
    pub call: Call,

    pub finished: Finished,
    pub text: Text,
}

impl Ran {
    /// Runs the program. Its standard output is kept only as `text`.
    pub fn of(program: &Program, call: Call, bounds: Bounds<'_>) -> Result<Self> {
        let mut ran = Self::keeping_bytes(program, call, bounds)?;
        ran.finished.stdout = Vec::new();
        Ok(ran)
    }

    /// For a judge, which sees every byte.
    pub fn keeping_bytes(program: &Program, call: Call, bounds: Bounds<'_>) -> Result<Self> {
        let finished = process::run(program.prepare(&call), call.input.clone().into(), bounds)?;
        Ok(Self { call, text: output::clean("output", &finished.stdout), finished })
    }

    /// Whether the program ended in a way that says nothing against its output.
    ///
    /// `void main` leaves an arbitrary exit code, so a code counts only with a complaint. A program
    /// that asks "again?" finds no more input, which is not its fault.
    pub fn is_orderly(&self) -> bool {
        match self.finished.ending {
            Ending::Exited(code) => {
                code == 0 || self.finished.stderr.is_empty() || self.ran_out_of_input()
            }
            _ => false,
        }
    }

    pub fn ran_out_of_input(&self) -> bool {
        [
            "EOFError",
            "NoSuchElementException: No line",
            "NoSuchElementException\n\tat java.base/java.util.Scanner",
        ]
        .iter()
        .any(|sign| self.finished.stderr.contains(sign))
    }

    pub fn was_stopped(&self) -> bool {
        !matches!(self.finished.ending, Ending::Exited(_) | Ending::Signal(_))
    }

    /// The output for each call of a generated caller, or else the whole output.
    pub fn parts(&self) -> Vec<&str> {
        callers::results(self.text.content())
    }

    /// The output, taken as the answer for `size`.
    pub fn sampled(&self, size: usize) -> Sampled<'_> {
        Sampled { size, text: self.parts().first().copied().unwrap_or_default() }
    }
}

/// Runs a program, and remembers short outputs, so that finding out and testing share their runs.
pub(crate) struct Runner<'a> {
    pub program: &'a Program,
    bounds: Bounds<'a>,
    earlier: HashMap<Call, Rc<Ran>>,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, bounds: Bounds<'a>) -> Self {
        Self { program, bounds, earlier: HashMap::new() }
    }

    pub fn run(&mut self, feed: Feed, sizes: &[usize]) -> Result<Rc<Ran>> {
        match self.earlier.get(&self.program.call(feed, sizes)) {
            Some(ran) => Ok(Rc::clone(ran)),
            None => self.run_again(feed, sizes),
        }
    }

    /// Whether any output that is remembered passes `test`.
    pub fn has_printed(&self, test: impl Fn(&str) -> bool) -> bool {
        self.earlier.values().any(|ran| test(ran.text.content()))
    }

    pub fn run_again(&mut self, feed: Feed, sizes: &[usize]) -> Result<Rc<Ran>> {
        let ran = Rc::new(Ran::of(self.program, self.program.call(feed, sizes), self.bounds)?);
        if ran.text.content().len() <= MAX_KEPT_BYTES {
            self.earlier.entry(ran.call.clone()).or_insert_with(|| Rc::clone(&ran));
        }
        Ok(ran)
    }
}
