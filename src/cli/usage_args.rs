//! The arguments that say how a user's program is run and read, for `verify`, `grade` and `compare`.

use std::fmt::Display;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;
use queenlab_judge::process::CommandLine;
use queenlab_judge::programs::{InputMode, Overrides, Prints};
use queenlab_judge::verify::Settings;
use queenlab_reader::patterns::line_pattern;
use regex::Regex;

#[derive(clap::Args)]
pub(super) struct UsageArgs {
    /// How the program takes the board size n, instead of detecting that by trial runs
    #[arg(long, value_name = "HOW", conflicts_with = "format", ignore_case = true)]
    takes: Option<InputMode>,
    /// The lines to type if the program shows a menu or asks questions, separated by commas, such as
    /// '1,{n},3'; {n} stands for the size
    #[arg(long, value_name = "LINES", conflicts_with_all = ["format", "takes", "several"], value_delimiter = ',', allow_hyphen_values = true)]
    stdin: Vec<String>,
    /// Whether the program answers several sizes in one run
    #[arg(long, value_name = "yes|no", conflicts_with = "format", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    several: Option<bool>,
    /// What the program prints; separate several with commas, as in all,count
    #[arg(
        long,
        value_name = "WHAT",
        conflicts_with = "format",
        value_delimiter = ',',
        ignore_case = true
    )]
    prints: Vec<Prints>,
    /// A regular expression that finds the count in the program's output: the count is its last match, or the
    /// first group of that match
    #[arg(long, value_name = "REGEX", conflicts_with = "format", value_parser = line_pattern, allow_hyphen_values = true)]
    answer: Option<Regex>,
    /// Run the program under this command, such as a sandbox
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    wrap: Option<String>,
}

impl UsageArgs {
    /// `settings` with what these flags say.
    pub fn applied_to<'a>(&self, settings: Settings<'a>) -> Result<Settings<'a>> {
        let ignores_standard_input =
            matches!(self.takes, Some(InputMode::Argument | InputMode::Twice | InputMode::Nothing));
        if self.several == Some(true) && ignores_standard_input {
            return Err(Error::Input(
                "--several yes needs a program that reads its sizes from standard input".into(),
            ));
        }
        // A compiled program runs in a folder of its own, so the paths in the wrapper's command are made
        // absolute (`anchored`) below.
        let wrapper = self.wrap.as_deref().map(CommandLine::parse).transpose()?;
        Ok(Settings {
            overrides: Overrides {
                mode: self.takes,
                takes_several: self.several,
                prints: self.prints.clone(),
                answer: self.answer.clone(),
                ..settings.overrides
            },
            typed: self.stdin.clone(),
            wrapper: wrapper.map(CommandLine::anchored),
            ..settings
        })
    }

    pub fn has_a_wrapper(&self) -> bool {
        self.wrap.is_some()
    }

    /// The flags that were given, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        [self.flags_except_wrap(), given_flags([("--wrap", self.wrap.clone())])].concat()
    }

    pub fn flags_except_wrap(&self) -> Vec<String> {
        let prints: Vec<_> = self.prints.iter().filter_map(value_name).collect();
        given_flags([
            ("--takes", self.takes.as_ref().and_then(value_name)),
            ("--stdin", comma_list(&self.stdin)),
            ("--several", self.several.map(|several| several.to_string())),
            ("--prints", comma_list(&prints)),
            ("--answer", self.answer.as_ref().map(Regex::to_string)),
        ])
    }
}

/// The word that stands for `value` on the command line.
fn value_name(value: &impl clap::ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

/// The value of a flag that takes a list. `None` if the list is empty.
pub(super) fn comma_list(items: &[impl Display]) -> Option<String> {
    if items.is_empty() { None } else { Some(joined(items, ",")) }
}

/// The words of a command line for `flags`: each flag followed by its value. A flag whose value is `None` is
/// left out.
pub(super) fn given_flags<'a>(
    flags: impl IntoIterator<Item = (&'a str, Option<String>)>,
) -> Vec<String> {
    flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
}
