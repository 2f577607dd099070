//! Putting numbers and other people's text into messages.

/// Text from a user or a program, quoted and cut to fit in a one-line message.
pub fn excerpt(text: &str) -> String {
    quoted_up_to(40, text)
}

/// A line from a user or a program, quoted and cut at a length that still shows a whole sentence.
pub fn quoted(text: &str) -> String {
    quoted_up_to(100, text)
}

fn quoted_up_to(characters: usize, text: &str) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `text` with its control characters escaped, so that untrusted text cannot send commands to a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // XML forbids U+FFFE and U+FFFF, so either of them would make a whole SVG plot invalid.
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// `count` followed by `noun` in the singular or the plural: "1 thread", "2 threads".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes `numbers`, which must be in rising order, with runs shortened: "1 to 4, 6, 8 to 12".
pub fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        short => joined(short, ", "),
    };
    joined(numbers.chunk_by(|a, b| a + 1 == *b).map(range), ", ")
}

/// `items` with `separator` between them.
pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
