//! The arguments that say how a user's program is examined, for `verify` and `grade`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::Rules;
use queenlab_core::error::{Error, Result};
use queenlab_judge::check::reference::Answers;
use queenlab_judge::formats::contests::{self, Contest};
use queenlab_judge::formats::sizes::{Sizes, parse_sizes};
use queenlab_judge::grade::{self, Assignment};
use queenlab_judge::process::{self, Sandbox, Shell};
use queenlab_judge::programs::{Limits, Overrides};
use queenlab_judge::verify::Settings;

use super::formula_args::DeclarationArgs;
use super::options::{bytes_of_megabytes, parse_seconds, sorted};
use super::usage_args::{UsageArgs, given_flags};
use super::{interrupt, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Testing a program")]
pub(super) struct ProgramArgs {
    /// Score the program against the assignment in this TOML file, which sets the parts, sizes, limits and
    /// points
    #[arg(long, value_name = "FILE", conflicts_with_all = ["format", "sizes", "timeout", "memory", "seed", "prints", "rules"])]
    pub assignment: Option<PathBuf>,
    #[arg(long, value_name = "JUDGE", help = format!("Hold the program to an online judge's input and output: {}", contests::names()))]
    pub format: Option<&'static Contest>,
    /// The rules, joined with +: queens, rooks, semiqueens, toroidal, leap:A:B, regions, superqueens or
    /// linkedin [default: queens]
    #[arg(long, value_name = "TERMS")]
    pub rules: Option<Rules>,
    /// The board sizes that the program must answer: 8, 4..12 or 4,6,8..10
    /// [default: up to 14, as far as time allows]
    #[arg(long, value_parser = parse_sizes, allow_hyphen_values = true)]
    pub sizes: Option<Sizes>,
    /// The time limit of one run of the program, which for `grade` is CPU time [default: 5]
    #[arg(long, value_name = "SECS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// The memory limit of one run, in megabytes (Linux only)
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    pub memory: Option<u32>,
    /// The seed for the random test boards
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    usage: UsageArgs,
    #[command(flatten)]
    formula: DeclarationArgs,
    /// Let a submission read and change whatever you can; needed where the system cannot confine it
    #[arg(long)]
    pub unconfined: bool,
}

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// The largest size in `--sizes`. A placement of any size can be judged, but the drawing of a larger one
/// would not fit in the program's output.
const MAX_SIZE: usize = 1_000_000;

impl ProgramArgs {
    /// A flag that was given and only makes sense with a program, and not with a model or a solver.
    pub fn flag_for_a_program(&self) -> Option<String> {
        if self.format.is_some() {
            Some("--format".into())
        } else {
            self.formula.flags().into_iter().chain(self.usage.flags()).next()
        }
    }

    /// The sizes of `--sizes`, each once and in rising order.
    pub fn sorted_sizes(&self) -> Result<Option<Vec<usize>>> {
        let sizes = self.sizes.as_ref().map(sorted);
        if let Some(size) = sizes.iter().flatten().find(|size| !(1..=MAX_SIZE).contains(size)) {
            return Err(Error::Input(format!(
                "--sizes has {size}, but a program is tested on n = 1 to {MAX_SIZE}"
            )));
        }
        Ok(sizes)
    }

    pub fn settings<'a>(
        &self,
        answers: &'a Answers,
        tried: &'a (dyn Fn(usize) + Sync),
    ) -> Result<Settings<'a>> {
        let sizes = self.sorted_sizes()?;
        if let (Some(_), Some(flag)) = (self.format, self.formula.flags().first()) {
            return Err(Error::Input(format!(
                "{flag} is for a formula, and cannot be used with --format"
            )));
        }
        let limits = Limits::new(
            self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            self.memory.map(bytes_of_megabytes),
            interrupt::defer_briefly(),
        );
        let settings = self.usage.applied_to(Settings {
            contest: self.format,
            formula: self.formula.declaration(),
            overrides: Overrides { sizes, ..Overrides::default() },
            seed: self.seed,
            tried,
            ..Settings::new(limits, answers)
        })?;
        settings.with_rules(self.rules.unwrap_or_default())
    }

    /// Fails if other people's programs would run with nothing to hold them, and the user has not said so.
    pub fn require_protection(&self) -> Result<()> {
        if self.usage.has_a_wrapper() && !self.unconfined {
            terminal::note("the programs run under --wrap, in place of queenlab's confinement");
        } else if !self.unconfined && !process::can_confine() {
            return Err(Error::Input(
                "this system cannot confine a submission, which could then read or delete your files; give a sandbox with --wrap, or accept that with --unconfined".into(),
            ));
        }
        Ok(())
    }

    /// The assignment that a hand-in is scored against: the file of `--assignment`, or else one made from the
    /// other flags. Hand-ins cannot read the `private` paths, wherever those are.
    pub fn assignment<'a>(
        &self,
        private: &[&Path],
        answers: &'a Answers,
    ) -> Result<Assignment<'a>> {
        let mut settings = self.settings(answers, &|_| {})?;
        let sandbox = Sandbox::new(private, !self.unconfined && process::can_confine())?;
        settings.limits.sandbox = Some(Arc::new(sandbox));
        match &self.assignment {
            Some(path) => Assignment::read(path, settings),
            None => Ok(Assignment::from_flags(settings)),
        }
    }

    /// The command with which a student can reproduce the marks. It contains no path of this computer, since
    /// the student runs it on another.
    pub fn command_to_repeat(&self) -> String {
        let mut flags = [self.usage.flags_except_wrap(), self.rule_and_memory_flags()].concat();
        flags.extend(given_flags([
            ("--assignment", self.assignment.as_deref().map(grade::name_of)),
            ("--format", self.format.map(|contest| contest.name.into())),
            ("--sizes", self.sizes.as_ref().map(Sizes::to_string)),
            ("--timeout", self.timeout.map(|timeout| timeout.as_secs_f64().to_string())),
            ("--seed", (self.seed != 0).then(|| self.seed.to_string())),
        ]));
        let command = if self.assignment.is_some() { "verify ." } else { "grade . --as me" };
        format!("queenlab {command} {}", Shell::NATIVE.join(&flags)).trim_end().into()
    }

    /// The flags that a command which replays a failure needs, to run the program and read its output in the
    /// same way.
    pub fn reading_flags(&self) -> Vec<String> {
        [self.usage.flags(), self.rule_and_memory_flags()].concat()
    }

    fn rule_and_memory_flags(&self) -> Vec<String> {
        let flags = given_flags([
            ("--rules", self.rules.map(|rules| rules.to_string())),
            ("--memory", self.memory.map(|megabytes| megabytes.to_string())),
        ]);
        [self.formula.flags(), flags].concat()
    }
}
