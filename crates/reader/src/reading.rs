//! How to interpret one program's output. This is learned once from samples, and then applied at every size.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::zip;
use std::rc::Rc;

use queenlab_core::board::Square;

use super::counts::{CountClaim, Counting, OtherAnswers};
use super::messages::{Meaning, Message, UsualText};
use super::notation::{Form, Notation};
use super::numbers::{self, Series};
use super::roles::{ProgramTraits, Role, Roles, Seen, Tally};
use super::survey::Survey;
use super::tokens::tokens;
use super::{Amount, Declared, ParseError, SizedOutput, contract, learn};
use crate::placement::Placement;

/// The middle of a much longer sample is left out. This many bytes hold all solutions of n = 11 as drawn
/// boards.
const SAMPLE_BYTES: usize = 1 << 19;

/// All that was learned about a program's output: its notation, and which slots hold its answers.
#[derive(Clone, Default)]
pub struct Reading {
    notation: Notation,
    /// The input prompt that starts every output. Input from a pipe is not echoed, so no line break follows
    /// the prompt and the answer continues on the same line.
    pub prompt: String,
    roles: Roles,
    counting: Counting,
    usual_text: UsualText,
    pub declared: Declared,
    /// Whether the program keeps the contract, so that its output is parsed strictly.
    pub is_contract: bool,
    pub has_a_stated_count: bool,
    pub amount: Amount,
    /// Whether two runs at one size gave different placements.
    pub is_random: bool,
    /// Whether the program is a local search, which may give up, and may show invalid placements on its way.
    pub is_local_search: bool,
    /// Whether any sample has a valid placement, or a number that is the right count beyond chance.
    pub has_right_answers: bool,
    /// The number of sizes with solutions among the samples.
    pub sizes_seen: usize,
    /// Whether a row or column is written as 0.
    pub has_a_zero: bool,
}

/// A placement in an output.
pub struct FoundPlacement {
    pub role: Role,
    pub form: Form,
    /// An identifier that is the same for all placements under one heading in this output.
    pub slot: usize,
    pub placement: Placement,
}

impl FoundPlacement {
    /// An answer that stands under no heading.
    pub fn answer(form: Form, placement: Placement) -> Self {
        Self { role: Role::Answer, form, slot: 0, placement }
    }
}

/// What an output says besides its placements.
#[derive(Default)]
pub struct ParsedOutput {
    pub counts: Vec<CountClaim>,
    /// Whether only one of `counts` is meant as the count, and nothing shows which.
    pub is_count_ambiguous: bool,
    /// The lines with a number that could be an answer and is not judged, as pairs of the slot's key and the
    /// line. The key is the same at every size.
    pub other_numbers: Vec<(String, String)>,
    pub message: Option<Message>,
    /// Whether the text of this output differs from that of every sample with an answer.
    pub differs_from_answers: bool,
    /// The output's lines of text, in order. Of lines that differ only in their numbers, only the last is
    /// kept.
    pub lines: Vec<String>,
    pub lines_with_words: usize,
    pub unread: Option<ParseError>,
}

impl Reading {
    /// The reading of a program that printed `samples`. Several samples of one size are repeated runs.
    pub fn build<'a>(samples: &[SizedOutput<'a>], declared: &Declared) -> Self {
        let abridge =
            |sample: &SizedOutput<'a>| learn::abridged_to(SAMPLE_BYTES, sample.text, sample.size);
        let texts: Vec<_> = samples.iter().map(abridge).collect();
        let samples: Vec<_> =
            zip(samples, &texts).map(|(sample, text)| SizedOutput { text, ..*sample }).collect();
        let mut notation = learn::notation_of(&samples, declared);
        notation.has_two_colors = declared.has_two_colors;
        let has_a_prompt = !notation.forms.is_empty() && samples.len() > 1;
        let prompt = if has_a_prompt { prompt_of(&samples) } else { "" };

        // A board without a solution shows only how the program says so, unless it is the only sample.
        let (mut surveys, mut tallies, mut unsolvable) = (Vec::new(), Vec::new(), Vec::new());
        for &output in &samples {
            let mut seen = Vec::new();
            let survey = Survey::new(output, &notation, prompt, &mut |heading, _, written| {
                let origin = written.origin_as_solution(output);
                seen.push(Rc::new(Seen { heading: heading.clone(), written, origin }));
            });
            if output.count() == Some(0) && samples.len() > 1 {
                unsolvable.push(survey);
            } else {
                surveys.push(survey);
                tallies.push(Tally { output, seen });
            }
        }

        // The roles of the placements come first, because they limit which number can be the count.
        let series = numbers::series_of(&surveys);
        let has_right_count = series.iter().any(Series::is_right_count);
        let is_random = placements_vary(&tallies);
        let is_a_list = declared.amount > Some(Amount::One);
        let lists_many = is_a_list || tallies.iter().any(Tally::is_a_long_list);
        let is_local_search = (is_random || declared.is_local_search) && !lists_many;
        let roles =
            Roles::decide(&tallies, ProgramTraits { is_local_search, has_right_count, declared });
        let amount = declared.amount.unwrap_or_else(|| roles.amount(&tallies, is_local_search));
        let others = OtherAnswers {
            amount,
            shown: &tallies.iter().map(|sample| roles.answers_in(sample)).collect::<Vec<_>>(),
            is_local_search,
            has_unread_shapes: surveys.iter().any(|survey| survey.unread.is_some()),
        };
        let counting = Counting::choose(&series, &others, declared);

        let has_a_count = |survey| counting.claims(survey).iter().any(|count| count.value > 0);
        let answered: Vec<_> = zip(&surveys, &tallies)
            .filter(|(survey, tallies)| tallies.solutions() > 0 || has_a_count(survey))
            .map(|(survey, _)| survey)
            .collect();
        let has_solutions = tallies.iter().any(|sample| sample.solutions() > 0);
        Self {
            usual_text: UsualText::learn(&answered, &unsolvable),
            prompt: prompt.into(),
            declared: declared.clone(),
            is_contract: false,
            has_a_stated_count: counting.has_total(),
            has_right_answers: has_right_count || counting.has_classes() || has_solutions,
            sizes_seen: surveys.iter().map(|it| it.output.size).collect::<BTreeSet<_>>().len(),
            has_a_zero: tallies.iter().any(Tally::has_a_zero),
            notation,
            roles,
            counting,
            amount,
            is_random,
            is_local_search,
        }
    }

    pub fn for_the_contract(declared: Declared) -> Self {
        Self { declared, is_contract: true, sizes_seen: 2, has_a_zero: true, ..Self::default() }
    }

    pub fn has_count(&self) -> bool {
        self.has_total() || self.counting.has_classes()
    }

    fn has_total(&self) -> bool {
        self.has_a_stated_count || self.declared.has_count == Some(true)
    }

    pub fn counts_only_classes(&self) -> bool {
        !self.counting.has_total()
            && (self.counting.has_classes() || self.amount == Amount::Classes)
    }

    pub fn finds_nothing(&self) -> bool {
        !self.is_contract && !self.has_count() && self.amount == Amount::None
    }

    /// Whether any placement was seen, whatever the user has said that the program prints.
    pub fn has_placements(&self) -> bool {
        Form::ALL.iter().any(|&form| self.roles.usual_origin(form).is_some())
    }

    pub fn draws_boards(&self) -> bool {
        self.roles.usual_origin(Form::Drawing).is_some()
    }

    pub fn counts_from_one(&self) -> bool {
        Form::ALL.iter().any(|&form| matches!(self.roles.usual_origin(form), Some([_, 1])))
    }

    /// Reads `output`, and passes each placement to `found`.
    pub fn read(
        &self,
        output: SizedOutput<'_>,
        found: &mut dyn FnMut(FoundPlacement),
    ) -> ParsedOutput {
        if self.is_contract {
            let unread =
                |error| (Vec::new(), ParsedOutput { unread: Some(error), ..Default::default() });
            let (placements, parsed) = contract::parse(output.text).unwrap_or_else(unread);
            for placement in placements {
                found(FoundPlacement::answer(Form::Columns, placement));
            }
            return parsed;
        }
        // At n = 1, every 0 and 1 looks like a placement, so no placements are looked for and all are read as
        // numbers.
        let no_notation = Notation::default();
        let notation = if output.size == 1 { &no_notation } else { &self.notation };
        let survey = Survey::new(output, notation, &self.prompt, &mut |heading, slot, written| {
            let (role, origin) = self.roles.role_and_origin(heading, &written, output);
            let role = if self.amount == Amount::None { Role::Side } else { role };
            let placement = written.counted_from(origin);
            found(FoundPlacement { role, form: heading.form, slot, placement });
        });
        let mut message = self.usual_text.message_in(&survey);
        let mut counts = self.counting.claims(&survey);
        // Contests ask for -1 where there is no solution.
        if let Some(none) = counts.extract_if(.., |count| count.value == -1).last() {
            message = Some(Message { line: none.line, meaning: Meaning::Denial });
        }
        let denies = message.as_ref().is_some_and(|message| message.meaning > Meaning::Unknown);
        let may_show_a_queen = output.size == 1 && self.amount > Amount::None && !denies;
        if may_show_a_queen
            && self.shows_one_queen(output.text.strip_prefix(&self.prompt).unwrap_or(output.text))
        {
            let placement = Placement { line: 1, queens: vec![vec![Square::new(0, 0)]] };
            found(FoundPlacement::answer(Form::Drawing, placement));
        }
        let others = if output.size > 1 { self.counting.unexplained(&survey) } else { Vec::new() };
        let mut lines: Vec<_> = survey.lines.values().collect();
        lines.sort_by_key(|line| (line.number, line.text));
        ParsedOutput {
            counts,
            is_count_ambiguous: self.counting.are_rivals,
            other_numbers: others,
            message,
            differs_from_answers: self.has_right_answers && self.usual_text.differs_from(&survey),
            lines: lines.into_iter().map(|line| line.text.into()).collect(),
            lines_with_words: survey.lines_with_words,
            unread: survey.unread,
        }
    }

    /// Whether `text`, the output for n = 1, shows a queen. A placement on one square cannot be invalid, so
    /// nothing more needs to be read.
    fn shows_one_queen(&self, text: &str) -> bool {
        let has_numbers = self.notation.forms.iter().any(|form| *form != Form::Drawing);
        let is_written =
            has_numbers && tokens(text, 1).any(|token| matches!(token.integer(), Some(0 | 1)));
        is_written
            || self.notation.symbols.as_ref().is_some_and(|symbols| symbols.has_a_queen(text))
    }
}

/// Describes the output in words that complete the sentence "it prints ...".
impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_contract {
            return f.write_str("the lines of the contract");
        }
        let amount = match self.amount {
            Amount::None | Amount::One => "one solution",
            Amount::Some => "some solutions",
            Amount::Classes => "the solutions up to symmetry",
            Amount::All => "all solutions",
        };
        let mut parts = Vec::new();
        let forms: &[Form] = if self.amount == Amount::None { &[] } else { &Form::ALL };
        for &form in forms {
            let Some([_, first_column]) = self.roles.usual_origin(form) else { continue };
            let how = match form {
                Form::Drawing => "drawn as a board",
                Form::Columns if self.notation.numbers_its_squares => "as numbered squares",
                Form::Columns => "as columns",
                Form::Pairs => "as squares",
                Form::Chess => "in chess notation",
                Form::Literals => "as the literals of a model",
            };
            parts.push(format!("{amount} {how}{}", if first_column == 1 { " from 1" } else { "" }));
        }
        if self.has_total() {
            parts.push("the count".into());
        }
        if self.counting.has_classes() {
            parts.push("the count up to symmetry".into());
        }
        if parts.is_empty() {
            parts.push("no count and no placement".into());
        }
        f.write_str(&parts.join(" and "))
    }
}

/// Whether two runs at one size have different placements, in whatever order they come.
fn placements_vary(samples: &[Tally<'_>]) -> bool {
    samples.iter().any(|sample| {
        let first = samples.iter().find(|first| first.output.size == sample.output.size);
        first.is_some_and(|first| first.different() != sample.different())
    })
}

/// The program's input prompt: the start of the first line that all `samples` share, provided that none
/// prints it again. One sample must be for a board without a solution, because otherwise the heading of the
/// first placement would be taken for a part of the prompt.
fn prompt_of<'a>(samples: &[SizedOutput<'a>]) -> &'a str {
    let unsolvable = samples.iter().find(|sample| sample.count() == Some(0));
    let Some(unsolvable) = unsolvable else { return "" };
    let line = unsolvable.text.lines().next().unwrap_or_default();
    let ends = tokens(line, 0).take(100).map(|token| token.end);
    let is_shared =
        |&end: &usize| samples.iter().all(|sample| sample.text.starts_with(&line[..end]));
    let prompt = &line[..ends.take_while(is_shared).last().unwrap_or(0)];
    let comes_again = samples.iter().any(|sample| sample.text[prompt.len()..].contains(prompt));
    if comes_again { "" } else { prompt }
}
