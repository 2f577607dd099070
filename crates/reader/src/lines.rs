//! Splitting an output into logical lines. A list that is wrapped over several lines becomes one line, and a
//! huge list of lists on one line becomes many.

/// Once a line has this many bytes, it is split between two inner lists, so that no huge line has to be held
/// in memory as tokens.
const LONG_LINE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(crate) struct Line<'a> {
    /// The number of the output line on which this logical line starts, counted from 1.
    pub number: usize,
    pub text: &'a str,
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    let mut number = 1;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (taken, after) = rest.split_at(length_of_first(rest));
        let line = Line { number, text: taken.trim_end_matches('\n') };
        number += taken.bytes().filter(|&byte| byte == b'\n').count();
        rest = after;
        Some(line)
    })
}

/// The length in bytes of the first logical line of `text`, including its line end.
fn length_of_first(text: &str) -> usize {
    let bytes = text.as_bytes();
    // Whether the last bracket opened a list, and whether that list has held only numbers since.
    let mut is_in_list = false;
    let mut is_numeric = false;
    let mut last_visible = b' ';
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'[' | b'(' | b'{' => {
                is_in_list = true;
                is_numeric = byte == b'[';
            }
            b']' | b')' | b'}' => is_in_list = false,
            b',' if index > LONG_LINE_BYTES && b"])}".contains(&last_visible) => return index + 1,
            b'\n' => {
                let next = bytes[index + 1..].iter().find(|&&byte| byte != b' ' && byte != b'\t');
                let continues = is_numeric
                    || b",[{".contains(&last_visible)
                    || next.is_some_and(|next| b"])}".contains(next));
                if !is_in_list || !continues || next == Some(&b'\n') {
                    return index + 1;
                }
            }
            b'0'..=b'9' | b' ' | b',' => {}
            _ => is_numeric = false,
        }
        if !byte.is_ascii_whitespace() {
            last_visible = byte;
        }
    }
    bytes.len()
}
