//! The ways to split a line of a drawn board into its squares.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Cut {
    /// At spaces and commas: `False True False`.
    Words,
    /// Each character is one square: `.Q..`.
    #[default]
    Characters,
    /// At vertical bars or brackets, so that a square may be empty: `|   | Q |`, `[ ][Q]`.
    Frames,
    /// At tabs, so that a square may hold a space: `Q 1`.
    Tabs,
}

impl Cut {
    pub fn squares(self, line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Words => Box::new(line.split(is_separator).filter(|word| !word.is_empty())),
            Self::Characters => Box::new(line.matches(|symbol| !is_separator(symbol))),
            Self::Frames => Box::new(framed(line)),
            Self::Tabs => Box::new(line.split('\t').map(str::trim).filter(|word| !word.is_empty())),
        }
    }
}

fn is_frame(symbol: char) -> bool {
    matches!(symbol, '|' | '│' | '┃' | '║')
}

/// Whether `symbol` never stands for a square.
fn is_separator(symbol: char) -> bool {
    let is_punctuation = matches!(
        symbol,
        ',' | ';' | '\'' | '"' | '[' | ']' | '(' | ')' | '{' | '}' | ':' | '?' | '=' | '>'
    );
    symbol.is_whitespace() || is_punctuation || is_frame(symbol)
}

fn framed(line: &str) -> impl Iterator<Item = &str> {
    let inside = line.trim().trim_start_matches(is_frame);
    let pieces = inside.split_terminator(|symbol| is_frame(symbol) || matches!(symbol, ']' | ','));
    let squares =
        pieces.filter(|piece| !piece.is_empty()).filter_map(|piece| piece.rsplit('[').next());
    squares.map(|square| square.trim_matches([' ', '\t', '\n', '\'', '"']))
}
