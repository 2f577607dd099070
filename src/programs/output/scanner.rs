//! One pass over an output, which hands on each placement as soon as it is whole.

use super::drawings::{self, Content, Drawn};
use super::layout::LEAST_TELLING_SIZE;
use super::lines::{Line, lines};
use super::prose::{Introduction, Prose};
use super::sequences::{self, Pair, Run, Spanned};
use super::tokens::{Token, skeleton, tokens};
use super::{Form, Layout, wording};
use crate::sys::wording::excerpt;

/// A line is held as tokens, so one without any bracket to cut at has a limit.
const MAX_LINE: usize = 4 << 20;
const MAX_BYTES_PER_QUEEN: usize = 64;
/// Fewer numbers or squares in a row are taken for something else, unless the board is as small.
const SHORTEST_LIST: usize = 3;

/// What follows this is a size, even where one number is a whole placement.
const JSON_SIZE: &str = "\"n\":";

/// A placement in the numbers that were written.
pub(super) struct Raw {
    pub form: Form,
    pub line: usize,
    /// By color.
    pub queens: Vec<Vec<Pair>>,
    /// Whether the text calls it a start or a step.
    pub is_called_unfinished: bool,
    /// How many of the layout's headings came before it.
    pub part: usize,
}

/// Something that looks like a placement, and cannot be read as one.
#[derive(Clone, Debug)]
pub(crate) struct Oddity {
    pub line: usize,
    pub cause: String,
}

/// What an output holds besides its placements.
pub(super) struct Scanned {
    pub prose: Prose,
    pub oddity: Option<Oddity>,
    /// Of all forms.
    pub placements: usize,
}

/// Passes every placement of `size` in `text` to `found`.
pub(super) fn scan_raw(
    text: &str,
    size: usize,
    layout: &Layout,
    found: &mut dyn FnMut(Raw),
) -> Scanned {
    let mut scanner = Scanner {
        size: size.max(1),
        layout,
        found,
        scanned: Scanned { prose: Prose::default(), oddity: None, placements: 0 },
        board: None,
        squares: None,
        ruler: None,
        white: None,
        follows_a_drawing: false,
        is_called_unfinished: false,
        part: 0,
        strange_rows: 0,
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
    scanner.scanned
}

/// A drawing that lacks rows.
struct PartialBoard {
    line: usize,
    rows: usize,
    queens: [Vec<Pair>; 2],
    starts_in_prose: bool,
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
    is_called_unfinished: bool,
    part: usize,
    /// How many lines in a row looked like a drawing in unknown symbols.
    strange_rows: usize,
}

impl Scanner<'_> {
    fn read(&mut self, line: Line<'_>) {
        if line.text.len() > MAX_LINE.max(self.size.saturating_mul(MAX_BYTES_PER_QUEEN)) {
            return self.report(line.number, "the line is too long to be read".into());
        }
        if let Some(symbols) = &self.layout.symbols
            && let Some(drawn) = symbols.rows_on(line.text, self.size, self.board.is_some())
        {
            return self.read_drawn(line.number, &drawn);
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
        if self.layout.shows_arrays && runs.iter().any(|run| run.value.len() > self.size + 1) {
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

    fn report(&mut self, line: usize, cause: String) {
        self.scanned.oddity.get_or_insert(Oddity { line, cause });
    }

    /// Reports a line without words that is nearly a row or a list.
    fn suspect(&mut self, line: Line<'_>, tokens: &[Token]) {
        let size = self.size;
        if size < LEAST_TELLING_SIZE {
            return;
        }
        self.strange_rows =
            if drawings::could_be_a_row(line, size) { self.strange_rows + 1 } else { 0 };
        let has_lists = self.layout.has(Form::Columns) || self.layout.has(Form::Pairs);
        let numbers = tokens.iter().filter(|token| token.is_number()).count();
        let small = tokens
            .iter()
            .filter_map(|token| token.integer())
            .filter(|&value| sequences::is_small(value, size))
            .count();
        let is_nearly_pairs = small == numbers && small + 2 >= 2 * size;
        let is_nearly_a_list = has_lists && numbers + 1 >= size || is_nearly_pairs;
        let is_nearly_a_row = self
            .layout
            .symbols
            .as_ref()
            .is_some_and(|symbols| symbols.nearly_fits(line.text, size));
        if is_nearly_a_list || is_nearly_a_row || self.strange_rows >= size {
            let what = if is_nearly_a_list {
                format!("{size} columns or squares")
            } else {
                format!("a row of {size} squares")
            };
            self.report(
                line.number,
                format!("expected {what}, found {}", excerpt(line.text.trim())),
            );
        }
    }

    fn read_prose(&mut self, line: &str, tokens: &[Token]) {
        let Introduction { skeleton, is_unfinished } =
            self.scanned.prose.read(line, tokens, self.size, self.scanned.placements);
        self.part += usize::from(self.layout.headings.contains(&skeleton));
        if tokens.iter().any(|token| token.is_prose()) {
            // A statistic between the label and the board does not end the label.
            self.is_called_unfinished = is_unfinished
                || self.is_called_unfinished
                    && !wording::FINISHED.is_match(line)
                    && wording::STATISTIC.is_match(line);
        }
    }

    /// Reads the text beside a drawn row, unless that is only its number.
    fn read_margin(&mut self, text: &str) -> bool {
        let tokens: Vec<_> = tokens(text, self.size).collect();
        let has_words = tokens.iter().any(|token| token.is_prose());
        if has_words {
            self.read_prose(text, &tokens);
        }
        has_words
    }

    fn read_drawn(&mut self, line: usize, drawn: &Drawn<'_>) {
        self.ruler = None;
        self.strange_rows = 0;
        self.end_squares();
        let starts_in_prose = self.read_margin(drawn.before);
        for row in drawn.squares.chunks(self.size) {
            let board = self.board.get_or_insert(PartialBoard {
                line,
                rows: 0,
                queens: Default::default(),
                starts_in_prose,
            });
            for (column, content) in
                row.iter().enumerate().filter(|(_, content)| **content != Content::Blank)
            {
                board.queens[usize::from(*content == Content::Black)]
                    .push([board.rows as i128, column as i128]);
            }
            board.rows += 1;
            if let Some(PartialBoard { line, queens, .. }) =
                self.board.take_if(|board| board.rows == self.size)
            {
                let mut queens = Vec::from(queens);
                queens.pop_if(|black| black.is_empty());
                self.emit(Raw { queens, ..self.raw(Form::Drawing, line, Vec::new()) });
            }
        }
        self.read_margin(drawn.after);
        self.follows_a_drawing = true;
    }

    fn end_board(&mut self) {
        // One row in a sentence is an accident, such as the decimals of a time.
        if let Some(board) = self.board.take()
            && !(board.rows == 1 && board.starts_in_prose)
            && self.size >= LEAST_TELLING_SIZE
        {
            self.report(
                board.line,
                format!("expected {} rows in this board, found {}", self.size, board.rows),
            );
        }
    }

    /// Whether `form` is looked for. On a small board it is too easily seen where it is not.
    fn expects(&self, form: Form) -> bool {
        self.layout.has(form) || self.size >= LEAST_TELLING_SIZE
    }

    /// Reads the squares on `line`, and says whether it has any.
    fn read_squares(&mut self, line: Line<'_>, tokens: &[Token], runs: &[Run]) -> bool {
        let is_queen_line = |wanted: &String| skeleton(line.text, tokens).ends_with(wanted);
        if self.layout.queen_line.as_ref().is_some_and(is_queen_line)
            && let Some(pair) = sequences::lone_pair(tokens)
        {
            self.add_squares(Form::Pairs, line.number, [pair]);
            return true;
        }
        if self.layout.column_line.as_ref().is_some_and(is_queen_line)
            && let Some(column) = sequences::lone_number(tokens)
        {
            let row = self.squares.as_ref().map_or(0, |raw| raw.queens[0].len());
            self.add_squares(Form::Columns, line.number, [[row as i128, column]]);
            return true;
        }
        let least = if self.squares.is_some() { 1 } else { SHORTEST_LIST.min(self.size) };
        let has_lists = self.size > 2 && runs.iter().any(|run| run.value.len() == self.size);
        let found = [
            (Form::Pairs, sequences::bracketed_pairs(tokens, runs)),
            (Form::Chess, sequences::chess_squares(line.text, tokens, self.size)),
        ];
        let is_usable = |form, squares: &[Spanned<Pair>]| {
            // `a1=2 a2=4` names variables, not squares.
            let is_one_name = form == Form::Chess
                && squares.len() > 1
                && squares.iter().all(|square| square.value[1] == squares[0].value[1]);
            self.expects(form) && squares.len() >= least && !is_one_name
        };
        let (form, Spanned { value: pairs, tokens: span }) =
            match found.into_iter().find(|(form, squares)| is_usable(*form, squares)) {
                Some((form, squares)) => {
                    let span = squares[0].tokens.start..squares[squares.len() - 1].tokens.end;
                    (
                        form,
                        Spanned {
                            value: squares.into_iter().map(|square| square.value).collect(),
                            tokens: span,
                        },
                    )
                }
                None if has_lists || !self.expects(Form::Pairs) => return false,
                None => match sequences::mapping(tokens, runs, self.size) {
                    Some(mapping) => (Form::Pairs, mapping),
                    None => return false,
                },
            };
        self.read_label(line.text, &tokens[..span.start]);
        let is_wrapped = line.text.trim_end().ends_with(',');
        if self.squares.is_none() && !is_wrapped && !pairs.len().is_multiple_of(self.size) {
            self.emit(self.raw(form, line.number, pairs));
        } else {
            self.add_squares(form, line.number, pairs);
        }
        self.read_label(line.text, &tokens[span.end..]);
        true
    }

    /// Reads the text beside a placement, unless that is only its number.
    fn read_label(&mut self, line: &str, tokens: &[Token]) {
        if tokens.iter().any(|token| token.is_prose()) {
            self.read_prose(line, tokens);
        }
    }

    fn add_squares(&mut self, form: Form, line: usize, pairs: impl IntoIterator<Item = Pair>) {
        for pair in pairs {
            let mut raw = self.squares.take().unwrap_or_else(|| self.raw(form, line, Vec::new()));
            raw.queens[0].push(pair);
            if raw.queens[0].len() == self.size { self.emit(raw) } else { self.squares = Some(raw) }
        }
    }

    fn end_squares(&mut self) {
        if let Some(raw) = self.squares.take() {
            self.emit(raw);
        }
    }

    /// Reads the lists of columns on `line`, and says whether it has any.
    fn read_columns(&mut self, line: Line<'_>, tokens: &[Token], runs: Vec<Run>) -> bool {
        let mut lists = Vec::new();
        for run in runs {
            if self.layout.has_digit_strings && run.value.len() < self.size {
                let strings = run.tokens.filter_map(|index| {
                    Some(Spanned {
                        value: sequences::digit_string(line.text, tokens[index], self.size)?,
                        tokens: index..index + 1,
                    })
                });
                lists.extend(strings);
            } else if self.is_list(&run.value)
                && !line.text[..tokens[run.tokens.start].start].ends_with(JSON_SIZE)
            {
                lists.push(run);
            }
        }
        let Some(first) = lists.first() else { return false };
        let label = &line.text[..tokens[first.tokens.start].start];
        let mut unread = 0;
        for Spanned { value: mut columns, tokens: span } in lists {
            self.read_label(line.text, &tokens[unread..span.start]);
            unread = span.end;
            // The number of the solution may come first, or the unused slot of an array that counts from 1.
            if columns.len() % self.size == 1
                && columns.len() > self.size
                && self.could_be_a_label(columns[0])
            {
                columns.remove(0);
            }
            let each =
                if columns.len().is_multiple_of(self.size) { self.size } else { columns.len() };
            for columns in columns.chunks(each) {
                let raw = self.raw(
                    Form::Columns,
                    line.number,
                    (0..).zip(columns).map(|(row, &column)| [row, column]).collect(),
                );
                self.end_ruler();
                if !sequences::is_ruler(columns) || columns.len() < 2 {
                    self.emit(raw);
                } else if !self.follows_a_drawing && !is_axis_label(label) {
                    self.ruler = Some(raw);
                }
            }
        }
        self.read_label(line.text, &tokens[unread..]);
        true
    }

    fn could_be_a_label(&self, value: i128) -> bool {
        let forms = self.layout.origins.len().max(1);
        let ordinals = [self.scanned.placements, self.scanned.placements / forms]
            .map(|earlier| earlier as i128);
        (-1..=0).contains(&value)
            || self.layout.symbols.is_some()
            || ordinals.iter().any(|&earlier| (earlier..=earlier + 1).contains(&value))
    }

    /// A list of the wrong length is still a placement, and is judged as one.
    fn is_list(&self, values: &[i128]) -> bool {
        let are_small = values
            .iter()
            .skip(usize::from(values.len() > self.size))
            .all(|&value| sequences::is_small(value, self.size + 1));

        let is_known = self.layout.has(Form::Columns);
        let is_long_enough = values.len() >= self.size
            || values.len() >= SHORTEST_LIST && (is_known || 2 * values.len() > self.size);
        self.expects(Form::Columns)
            && is_long_enough
            && (are_small || is_known && values.len() == self.size)
    }

    fn end_ruler(&mut self) {
        if let Some(raw) = self.ruler.take() {
            self.emit(raw);
        }
    }

    fn raw(&self, form: Form, line: usize, queens: Vec<Pair>) -> Raw {
        Raw {
            form,
            line,
            queens: vec![queens],
            is_called_unfinished: self.is_called_unfinished,
            part: self.part,
        }
    }

    fn emit(&mut self, mut raw: Raw) {
        if self.layout.has_two_colors && raw.form != Form::Drawing {
            match self.white.take() {
                None => return self.white = Some(raw),
                Some(mut white) => {
                    white.queens.append(&mut raw.queens);
                    raw = white;
                }
            }
        }
        self.is_called_unfinished = false;
        self.scanned.placements += 1;
        (self.found)(raw);
    }
}

/// Whether `label` names an axis, as in `Row: 1 2 3 4`, and does not just ask for the number of queens.
fn is_axis_label(label: &str) -> bool {
    let label = wording::without_prompt(label);
    label.split_whitespace().count() <= 2 && wording::AXIS.is_match(label)
}
