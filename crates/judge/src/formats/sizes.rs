//! Lists of board sizes as people type them, such as `4,6,8..10`.

use queenlab_core::sys::wording::joined;

/// The most sizes in one list.
const MAX_SIZES: usize = 10_000;

/// Board sizes, in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes(pub Vec<usize>);

/// Writes the sizes in the form in which they are typed, such as `4,6,8..10`.
impl std::fmt::Display for Sizes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let range = |run: &[usize]| match run {
            [first, _, .., last] => format!("{first}..{last}"),
            short => joined(short, ","),
        };
        f.write_str(&joined(self.0.chunk_by(|a, b| a + 1 == *b).map(range), ","))
    }
}

pub fn parse_sizes(text: &str) -> Result<Sizes, String> {
    let size = |word: &str| match word.trim().parse::<i128>() {
        Ok(..0) => Err("a size cannot be negative".to_string()),
        Ok(size) if size > u32::MAX.into() => Err(format!("the size {size} is too large")),
        Ok(size) => Ok(size as usize),
        Err(_) => Err(format!("expected a size such as 8, 4..12 or 4,6,8..10, found {word:?}")),
    };
    let mut sizes = Vec::new();
    for part in text.split(',') {
        let (low, high) = part.split_once("..=").or(part.split_once("..")).unwrap_or((part, part));
        let low = size(low)?;
        let high = size(high)?;
        if low > high {
            return Err(format!("the range {part} is empty; write the smaller size first"));
        }
        if sizes.len() + (high - low) >= MAX_SIZES {
            return Err(format!("that is more than {MAX_SIZES} sizes"));
        }
        sizes.extend(low..=high);
    }
    Ok(Sizes(sizes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_lists_of_inclusive_ranges() {
        assert_eq!(parse_sizes("4, 6,8..10,0..=1"), Ok(Sizes(vec![4, 6, 8, 9, 10, 0, 1])));
        for (text, cause) in [
            ("-3", "negative"),
            ("eight", "found \"eight\""),
            ("9..4", "empty"),
            ("4..", "expected"),
            ("0..99999", "more than"),
            ("99999999999", "too large"),
        ] {
            assert!(parse_sizes(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
