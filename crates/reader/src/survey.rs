//! One output, sorted into its slots. Nothing is decided here about what a slot is.

use std::collections::HashMap;
use std::mem::take;

use queenlab_core::formats::text::offset_in;

use super::SizedOutput;
use super::lines::Line;
use super::notation::{Form, Notation, RawPlacement};
use super::scanner::{self, Item, ParseError};
use super::tokens::{Kind, Token, extend_skeleton, has_words};

/// If an output keeps producing new kinds of line, this many of the first and of the latest kinds are kept.
const MAX_KINDS: usize = 1024;
const MAX_VALUES: usize = 64;
/// The most tokens of a line that are looked at, and (`MAX_KEPT`) the most bytes of it that are kept for
/// quoting.
const MAX_TOKENS: usize = 100;
const MAX_KEPT: usize = 200;
/// This many letters of the word after a number are part of its key. With more, "1 way" and "2 ways" would
/// get different keys.
const LETTERS_AFTER: usize = 3;

/// A slot for placements: those of one form, under one heading and with one label on their right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Heading {
    pub form: Form,
    /// The skeleton of the last words before the placement.
    pub above: String,
    pub beside: String,
}

/// The numbers that were printed after the same words.
#[derive(Default)]
pub(crate) struct Numbers<'a> {
    /// The first `MAX_VALUES` values. `None` stands for a number that is not whole.
    pub values: Vec<Option<i128>>,
    pub last: Option<i128>,
    pub times: usize,
    /// Whether the values rise in steps of one from 0, 1 or 2, as running numbers do.
    pub count_up: bool,
    /// The first line that has such a number. `before` and `after` are the text on either side of that
    /// number, up to the neighbouring numbers.
    pub line: Line<'a>,
    pub before: &'a str,
    pub after: &'a str,
    /// The previous number on that line, if it is an integer.
    pub previous: Option<i128>,
}

/// The numbers and the lines of text in one output, grouped by the words that they come with.
#[derive(Default)]
pub(crate) struct Survey<'a> {
    pub output: SizedOutput<'a>,
    /// The key is the skeleton of the line up to the number, and the start of the next word.
    pub numbers: HashMap<String, Numbers<'a>>,
    /// The latest line of each skeleton that has words or numbers.
    pub lines: HashMap<String, Line<'a>>,
    pub lines_with_words: usize,
    pub unread: Option<ParseError>,
    prompt_end: usize,
    /// The skeleton of the latest words, under which the next placement will stand.
    heading: String,
    /// The previous line, if it ends in `:` or `=` as "Nodes:" does. It then labels a number that stands
    /// alone on the next line.
    caption: Option<&'a str>,
}

impl<'a> Survey<'a> {
    /// Surveys `output`, and passes each placement to `found` with its heading and an index for that heading.
    /// The program's `prompt` is left out of all skeletons, so that the first answer gets the same slot as
    /// the others.
    pub fn new(
        output: SizedOutput<'a>,
        notation: &Notation,
        prompt: &str,
        found: &mut dyn FnMut(&Heading, usize, RawPlacement),
    ) -> Self {
        let SizedOutput { size, text, .. } = output;
        let prompt_end = if text.starts_with(prompt) { prompt.len() } else { 0 };
        let mut survey = Self { output, prompt_end, ..Self::default() };
        let mut slots: HashMap<Heading, usize> = HashMap::new();
        let mut first_heading = None;
        // The last word of a prompt may run into the first square of a board, so its words are not scanned.
        // They are kept as a line, because they may include a claim such as "Solution found".
        let words_end = text[..prompt_end].trim_end_matches(|c: char| !c.is_alphabetic()).len();
        if words_end > 0 {
            survey.lines.insert(String::new(), Line { number: 1, text: &text[..prompt_end] });
        }
        scanner::scan(&text[words_end..], size, notation, &mut |item| match item {
            Item::Text { line, tokens, is_on_the_right } => {
                survey.add_text(line, tokens, is_on_the_right);
            }
            Item::Unread(error) => survey.unread = survey.unread.take().or(Some(error)),
            Item::Placement(mut written) => {
                survey.caption = None;
                // The first heading may start with a prompt that was not recognized, so a later heading that
                // matches its end is treated as the same heading.
                let current = &survey.heading;
                let first: &String = first_heading.get_or_insert_with(|| current.clone());
                let is_like_the_first = !current.is_empty() && first.ends_with(current);
                let above = if is_like_the_first { first.clone() } else { current.clone() };
                let heading =
                    Heading { form: written.form, above, beside: take(&mut written.label) };
                let next = slots.len();
                found(&heading.clone(), *slots.entry(heading).or_insert(next), written);
            }
        });
        survey
    }

    fn add_text(&mut self, line: Line<'_>, tokens: &[Token], is_on_the_right: bool) {
        let tokens = &tokens[..tokens.len().min(MAX_TOKENS)];
        let whole = self.output.text;
        let offset = offset_in(whole, line.text);
        let between = |start: usize, end: usize| truncated(&whole[offset + start..offset + end]);
        let end = tokens[tokens.len() - 1].end;
        let text = between(tokens[0].start, end).trim_start_matches([']', ')', ' ']);
        let shown = Line { number: line.number, text };
        let has_words = has_words(tokens);

        let mut skeleton = String::new();
        let mut previous: Option<Token> = None;
        for (index, &token) in tokens.iter().enumerate() {
            if offset + token.start < self.prompt_end {
                continue;
            }
            extend_skeleton(&mut skeleton, line.text, token);
            if !token.is_number() {
                continue;
            }
            let later = &tokens[index + 1..];
            let next_word = later.first().filter(|next| next.kind == Kind::Word);
            let letters = next_word.map_or("", |word| word.text(line.text)).chars();
            let key: String = skeleton.chars().chain(letters.take(LETTERS_AFTER)).collect();
            let numbers = self.numbers.entry(key).or_insert_with(|| {
                let start = previous.map_or(tokens[0].start, |previous| previous.end);
                let next = later.iter().find(|next| next.is_number());
                let caption = if has_words || previous.is_some() { None } else { self.caption };
                Numbers {
                    count_up: true,
                    line: shown,
                    before: caption.unwrap_or(between(start, token.start)),
                    after: between(token.end, next.map_or(end, |next| next.start)),
                    previous: previous.and_then(Token::integer),
                    ..Numbers::default()
                }
            });
            numbers.add(token.whole_value());
            previous = Some(token);
        }

        self.caption = Some(shown.text).filter(|text| text.ends_with([':', '=']));
        if has_words && !is_on_the_right {
            self.heading.clone_from(&skeleton);
        }
        self.lines_with_words += usize::from(has_words);
        self.lines.insert(skeleton, shown);
        drop_middle_entries(&mut self.lines, |line| line.number);
        drop_middle_entries(&mut self.numbers, |numbers| numbers.line.number);
    }
}

impl Numbers<'_> {
    fn add(&mut self, value: Option<i128>) {
        self.count_up &= match (self.times, self.last, value) {
            (0, _, Some(first)) => (0..=2).contains(&first),
            (_, Some(last), Some(next)) => last.checked_add(1) == Some(next),
            _ => false,
        };
        if self.values.len() < MAX_VALUES {
            self.values.push(value);
        }
        self.last = value;
        self.times += 1;
    }
}

fn truncated(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_KEPT)]
}

/// Keeps `entries` small by dropping those from the middle of the output. In a long log, the answer is at the
/// start or at the end.
fn drop_middle_entries<T>(entries: &mut HashMap<String, T>, line_of: impl Fn(&T) -> usize) {
    if entries.len() > 4 * MAX_KINDS {
        let mut by_line: Vec<_> = entries.drain().collect();
        by_line.sort_unstable_by_key(|(_, entry)| line_of(entry));
        by_line.drain(MAX_KINDS..by_line.len() - MAX_KINDS);
        entries.extend(by_line);
    }
}
