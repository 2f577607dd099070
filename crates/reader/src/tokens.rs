//! The numbers, words and marks of a line.

/// From this board size on, `1,103` could be two columns, so no mark is read as a thousands separator.
const FIRST_WIDE_SIZE: usize = 100;
const TIME_UNITS: [&str; 6] = ["ns", "µs", "μs", "us", "ms", "s"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Digits, perhaps after a minus sign.
    Integer(i128),
    /// A whole number with separators or decimal zeros, such as `14,200` or `92.0`.
    Formatted(i128),
    Decimal,
    Word,
    Mark(char),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    /// The text of this token, which must come from `line`.
    pub fn text(self, line: &str) -> &str {
        &line[self.start..self.end]
    }

    pub fn is_number(self) -> bool {
        !matches!(self.kind, Kind::Word | Kind::Mark(_))
    }

    pub fn integer(self) -> Option<i128> {
        if let Kind::Integer(value) = self.kind { Some(value) } else { None }
    }

    pub fn whole_value(self) -> Option<i128> {
        if let Kind::Formatted(value) = self.kind { Some(value) } else { self.integer() }
    }

    pub fn is_mark(self, marks: &str) -> bool {
        matches!(self.kind, Kind::Mark(mark) if marks.contains(mark))
    }

    /// Whether this is a word of a sentence. A lone Latin letter is more likely a symbol.
    pub fn is_prose(self) -> bool {
        self.kind == Kind::Word && self.end - self.start > 1
    }
}

/// The tokens of `line`, in the output for a board of `size`.
pub(crate) fn tokens(line: &str, size: usize) -> impl Iterator<Item = Token> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = line[start..].trim_start();
        start = line.len() - rest.len();
        let first = rest.chars().next()?;
        let follows_a_term = line[..start].ends_with(|c: char| c.is_alphanumeric() || c == '-');
        let is_negative = first == '-' && !follows_a_term && digits_at(&rest[1..]) > 0;
        let (kind, length) = if first.is_ascii_digit() || is_negative {
            number(rest, size)
        } else if first.is_alphabetic() {
            (Kind::Word, rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()))
        } else {
            (Kind::Mark(first), first.len_utf8())
        };
        start += length;
        Some(Token { kind, start: start - length, end: start })
    })
}

pub(crate) fn has_words(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is_prose())
}

pub(crate) fn has_a_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn digits_at(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The number at the start of `text`, and its length.
fn number(text: &str, size: usize) -> (Kind, usize) {
    let sign = usize::from(text.starts_with('-'));
    let length = sign + digits_at(&text[sign..]);
    // A number too large for an `i128` becomes `i128::MAX`, which is just as wrong as a count or as a column.
    let value = text[..length].parse().unwrap_or(i128::MAX);
    if let Some(grouped) = grouped(text, length, value, size) {
        return grouped;
    }
    let Some(fraction) = text[length..].strip_prefix('.').filter(|rest| digits_at(rest) > 0) else {
        return (Kind::Integer(value), length);
    };
    let mut end = length + 1 + digits_at(fraction);
    let is_whole = text[length + 1..end].bytes().all(|digit| digit == b'0');
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let digits = exponent.trim_start_matches(['+', '-']);
        end = text.len() - digits.len() + digits_at(digits);
        return (Kind::Decimal, end);
    }
    (if is_whole { Kind::Formatted(value) } else { Kind::Decimal }, end)
}

/// Reads a number with thousands separators, such as `14,200`, and returns it with its length. The first
/// `length` bytes of `text` are its leading digits, which have the given `value`.
fn grouped(text: &str, length: usize, mut value: i128, size: usize) -> Option<(Kind, usize)> {
    let separator = text[length..].chars().next().filter(|mark| ",.'_ ".contains(*mark))?;
    // At n = 10, `10 724` is the size followed by its count, and not the number 10724.
    let is_table_row = separator != '.' && value == size as i128;
    if size >= FIRST_WIDE_SIZE || length > 3 || value <= 0 || is_table_row {
        return None;
    }
    let mut end = length;
    while let Some(group) =
        text[end..].strip_prefix(separator).filter(|group| digits_at(group) == 3)
    {
        value = value.saturating_mul(1000).saturating_add(group[..3].parse().ok()?);
        end += 4;
    }
    (end > length).then_some((Kind::Formatted(value), end))
}

/// The skeleton of a line: its tokens with `#` for each number, and without commas, brackets and units of
/// time. All lines that one print statement of a program writes have the same skeleton.
pub(crate) fn skeleton(line: &str, tokens: &[Token]) -> String {
    let mut skeleton = String::new();
    for &token in tokens {
        extend_skeleton(&mut skeleton, line, token);
    }
    skeleton
}

pub(crate) fn extend_skeleton(skeleton: &mut String, line: &str, token: Token) {
    let text = token.text(line);
    // Go and Rust print a duration in whichever unit suits it, so the unit must not change the skeleton.
    let is_a_unit = skeleton.ends_with('#') && TIME_UNITS.contains(&text);
    if !is_a_unit && !token.is_mark(",[](){}") {
        skeleton.push_str(if skeleton.is_empty() { "" } else { " " });
        skeleton.push_str(if token.is_number() { "#" } else { text });
    }
}
