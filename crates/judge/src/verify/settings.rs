//! How a program is to be examined.

use std::sync::Arc;

use queenlab_core::board::{Problem, Rules};
use queenlab_core::contract::Context;
use queenlab_core::error::Result;

use super::test_loop::TestLoop;
use crate::check::formula::Declaration;
use crate::check::reference::Answers;
use crate::formats::contests::{Case, Contest};
use crate::process::CommandLine;
use crate::programs::{Limits, Overrides, Prints};

#[derive(Clone)]
pub struct Settings<'a> {
    /// The rules that the program must keep. [`with_rules`](Self::with_rules) sets them.
    pub rules: Rules,
    /// The online judge whose input and output format the program must keep to. Without one, the program may
    /// print in any layout.
    pub contest: Option<&'static Contest>,
    /// Whether the program may add prompts and words of its own to the output that the judge expects.
    pub allows_prompts: bool,
    /// The function that a generated caller must call, in place of the program as it is written.
    pub function: Option<String>,
    /// With a judge's format, the only input to try.
    pub input: Option<Vec<Case>>,
    pub overrides: Overrides,
    /// The lines to type on standard input, for a program that asks for more than the size.
    pub typed: Vec<String>,
    /// What the user says about the formula that the program prints, if it prints one.
    pub formula: Declaration,
    pub limits: Limits,
    /// A command that is put in front of the program's own, such as a sandbox.
    pub wrapper: Option<CommandLine>,
    pub seed: u64,
    /// Whether to keep testing after a wrong answer, so that a score can be computed.
    pub is_scored: bool,
    pub answers: &'a Answers,
    /// A progress callback. It is called once for each input, with the total number of inputs.
    pub tried: &'a (dyn Fn(usize) + Sync),
}

impl<'a> Settings<'a> {
    /// The settings of a user who has given no flag.
    pub fn new(limits: Limits, answers: &'a Answers) -> Self {
        Self {
            rules: Rules::QUEENS,
            contest: None,
            allows_prompts: false,
            function: None,
            input: None,
            overrides: Overrides::default(),
            typed: Vec::new(),
            formula: Declaration::default(),
            limits,
            wrapper: None,
            seed: 0,
            is_scored: false,
            answers,
            tried: &|_| {},
        }
    }

    /// The settings for a program that must keep `rules`. A board with regions needs a format to be given in, so
    /// the format and what the program prints must be set first.
    pub fn with_rules(mut self, rules: Rules) -> Result<Self> {
        if rules.has_regions() && self.contest.is_none() {
            let counts = self.overrides.prints.contains(&Prints::Count);
            self.contest = Some(if counts { "regions-count" } else { "regions" }.parse()?);
            self.allows_prompts = true;
        }
        self.rules = self.contest.map_or(Ok(rules), |contest| contest.rules_for(rules))?;
        Ok(self)
    }

    pub(super) fn open_board(&self, size: usize) -> Problem {
        Problem::open_with(size, self.rules)
    }

    /// The sizes that the program must answer, in rising order. If the user has named none, the program is
    /// tested as far as time allows.
    pub(super) fn sizes(&self) -> Option<&[usize]> {
        self.overrides.sizes.as_deref()
    }

    pub(super) fn test_loop(&self) -> TestLoop<'_> {
        TestLoop { timeout: self.limits.timeout, is_scored: self.is_scored, tried: self.tried }
    }

    /// The context in which reference answers are computed.
    pub(super) fn context(&self) -> Context {
        Context::new().with_cancel_flag(Arc::clone(&self.limits.cancel))
    }
}
