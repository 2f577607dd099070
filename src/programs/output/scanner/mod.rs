//! One pass over an output, which hands on each placement as soon as it is whole.
//!
//! A line is tried as [`boards`], then as [`squares`], then as [`columns`]. What remains is prose.

mod boards;
mod columns;
mod squares;

use super::layout::LEAST_TELLING_SIZE;
use super::lines::{Line, lines};
use super::prose::{Introduction, Prose};
use super::remarks::Caption;
use super::sequences::{self, Pair};
use super::steps::Steps;
use super::tokens::{Token, tokens};
use super::{Form, Layout, Oddity, drawings};
use crate::sys::digest::sha256_prefix;
use crate::sys::wording::excerpt;
use boards::PartialBoard;

/// A line is held as tokens, so one without any bracket to cut at has a limit.
const MAX_LINE: usize = 4 << 20;
const MAX_BYTES_PER_QUEEN: usize = 64;
/// Fewer numbers or squares in a row are taken for something else, unless the board is as small.
const SHORTEST_LIST: usize = 3;

/// A placement in the numbers that were written.
pub(super) struct Raw {
    pub form: Form,
    pub line: usize,
    /// By color.
    pub queens: Vec<Vec<Pair>>,
    pub caption: Caption,
    /// How many of the layout's headings came before it.
    pub part: usize,
}

impl Raw {
    /// The same for equal placements in one form, wherever they stand.
    pub fn digest(&self) -> u128 {
        let numbers = self.queens.iter().flatten().flatten().copied().chain([self.form as i128]);
        sha256_prefix(numbers.map(i128::to_le_bytes))
    }
}

/// What an output holds besides its placements.
#[derive(Default)]
pub(super) struct Scanned {
    pub prose: Prose,
    pub oddity: Option<Oddity>,
    /// Of all forms.
    pub placements: usize,
}

/// Passes every placement of `size` in `text` to `found`.
pub(super) fn scan(
    text: &str,
    size: usize,
    layout: &Layout,
    found: &mut dyn FnMut(Raw),
) -> Scanned {
    let mut scanner = Scanner {
        size: size.max(1),
        layout,
        found,
        scanned: Scanned::default(),
        board: None,
        squares: None,
        ruler: None,
        white: None,
        follows_a_drawing: false,
        caption: Caption::Neutral,
        is_caption_used: false,
        is_solution_announced: false,
        part: 0,
        strange_rows: 0,
        odd_state: None,
    };
    for line in lines(text).filter(|line| !line.text.trim().is_empty()) {
        scanner.read(line);
    }
    scanner.end_board();
    scanner.end_squares();
    scanner.end_ruler();
    if let Some(white) = scanner.white.take() {
        (scanner.found)(white);
    }
    Scanned { oddity: scanner.scanned.oddity.or(scanner.odd_state), ..scanner.scanned }
}

struct Scanner<'a> {
    size: usize,
    layout: &'a Layout,
    found: &'a mut dyn FnMut(Raw),
    scanned: Scanned,
    board: Option<PartialBoard>,
    /// Squares that wait for more.
    squares: Option<Raw>,
    /// `1 2 3 4`: a placement, unless a drawing follows.
    ruler: Option<Raw>,
    /// Of two colors, the first.
    white: Option<Raw>,
    follows_a_drawing: bool,
    /// Of the next placement.
    caption: Caption,
    /// Whether a placement has come since the caption.
    is_caption_used: bool,
    /// Whether the last words were like "A solution exists:", and no placement has come since.
    is_solution_announced: bool,
    part: usize,
    /// How many lines in a row looked like a drawing in unknown symbols.
    strange_rows: usize,
    /// An oddity among the states of a local search, which matters only if it is the last of them.
    odd_state: Option<Oddity>,
}

impl Scanner<'_> {
    fn read(&mut self, line: Line<'_>) {
        if line.text.len() > MAX_LINE.max(self.size.saturating_mul(MAX_BYTES_PER_QUEEN)) {
            return self.report(line.number, "the line is too long to be read".into());
        }
        if self.read_rows(line) {
            return;
        }
        let tokens: Vec<_> = tokens(line.text, self.size).collect();
        let has_words = tokens.iter().any(|token| token.is_prose());
        if !has_words && !tokens.iter().any(|token| token.is_number()) {
            // A frame or a rule, which may stand between the rows of a board.
            return self.suspect(line, &tokens);
        }
        self.end_board();
        self.end_ruler();
        let runs = sequences::runs(&tokens);
        if self.layout.shows_arrays && sequences::has_an_array(&runs, self.size) {
            return;
        }
        if !self.read_squares(line, &tokens, &runs) {
            self.end_squares();
            if !self.read_columns(line, &tokens, runs) {
                if !has_words {
                    self.suspect(line, &tokens);
                }
                self.read_prose(line.text, &tokens);
            }
        }
        self.follows_a_drawing = false;
    }

    fn read_prose(&mut self, line: &str, tokens: &[Token]) {
        let Introduction { skeleton, caption } =
            self.scanned.prose.read(line, tokens, self.size, self.scanned.placements);
        self.part += usize::from(self.layout.headings.contains(&skeleton));
        // A statistic does not end a caption that still waits for its placement.
        let is_waiting = caption.is_none() && !self.is_caption_used;
        // Nor does the "Current board:" of a function that draws the steps and the solution alike.
        let is_overruled = self.is_solution_announced && self.layout.steps == Steps::PartialBoards;
        if !is_waiting && !is_overruled && tokens.iter().any(|token| token.is_prose()) {
            self.caption = caption.unwrap_or_default();
            self.is_caption_used = false;
            self.is_solution_announced =
                self.caption == Caption::Solution && line.trim_end().ends_with(':');
        }
    }

    /// Reads the text beside a placement, unless that is only its number, and says whether it did.
    fn read_label(&mut self, line: &str, tokens: &[Token]) -> bool {
        let has_words = tokens.iter().any(|token| token.is_prose());
        if has_words {
            self.read_prose(line, tokens);
        }
        has_words
    }

    fn report(&mut self, line: usize, cause: String) {
        let could_be_a_state =
            self.layout.steps == Steps::States && self.caption != Caption::Solution;
        let slot = if could_be_a_state { &mut self.odd_state } else { &mut self.scanned.oddity };
        slot.get_or_insert(Oddity { line, cause });
    }

    /// Reports a line without words that is nearly a row or a list.
    fn suspect(&mut self, line: Line<'_>, tokens: &[Token]) {
        let size = self.size;
        if size < LEAST_TELLING_SIZE || self.scanned.oddity.is_some() {
            return;
        }
        self.strange_rows =
            if drawings::could_be_a_row(line.text, size) { self.strange_rows + 1 } else { 0 };
        let symbols = self.layout.symbols.as_ref();
        let expected = if self.is_nearly_a_list(tokens) {
            format!("{size} columns or squares")
        } else if self.strange_rows >= size
            || symbols.is_some_and(|symbols| symbols.nearly_fits(line.text, size))
        {
            format!("a row of {size} squares")
        } else {
            return;
        };
        let found = excerpt(line.text.trim());
        self.report(line.number, format!("expected {expected}, found {found}"));
    }

    fn is_nearly_a_list(&self, tokens: &[Token]) -> bool {
        let numbers = tokens.iter().filter(|token| token.is_number()).count();
        let integers = tokens.iter().filter_map(|token| token.integer());
        let small = integers.filter(|&value| sequences::is_small(value, self.size)).count();
        let has_lists = self.layout.has(Form::Columns) || self.layout.has(Form::Pairs);
        let is_nearly_pairs = small == numbers && small + 2 >= 2 * self.size;
        has_lists && numbers + 1 >= self.size || is_nearly_pairs
    }

    /// Whether `form` is looked for. On a small board it is too easily seen where it is not.
    fn expects(&self, form: Form) -> bool {
        self.layout.has(form) || self.size >= LEAST_TELLING_SIZE
    }

    /// A placement of one color that starts here.
    fn raw(&self, form: Form, line: usize, queens: Vec<Pair>) -> Raw {
        Raw { form, line, queens: vec![queens], caption: self.caption, part: self.part }
    }

    fn emit(&mut self, mut raw: Raw) {
        if self.layout.has_two_colors && raw.form != Form::Drawing {
            let Some(mut white) = self.white.take() else {
                self.white = Some(raw);
                return;
            };
            white.queens.append(&mut raw.queens);
            raw = white;
        }
        // "Solutions:" may stand over a whole list, but a step is one placement.
        if self.caption == Caption::Unfinished {
            self.caption = Caption::Neutral;
        }
        self.is_caption_used = true;
        self.is_solution_announced = false;
        self.odd_state = None;
        self.scanned.placements += 1;
        (self.found)(raw);
    }
}
