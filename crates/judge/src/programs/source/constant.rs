//! Finding the constant that sets the board size in a program that reads no size, and making copies of the
//! source with other values.

use std::ops::Range;

use queenlab_reader::patterns::pattern;

use super::{Source, SourceFile};

/// The smallest value that is taken for a board size. Smaller numbers are usually the start of a loop or a
/// recursion.
const SMALLEST: usize = 4;

#[derive(Clone)]
pub struct SizeConstant {
    pub value: usize,
    /// The index of the constant's file in the source. `digits` is the byte range of its value in that file's
    /// text.
    file: usize,
    digits: Range<usize>,
    /// Whether the constant has a name that is usual for a board size, such as `N`.
    is_named_as_a_size: bool,
}

impl Source {
    /// The one constant that sets the size. If the size is `known`, the constant may have any name.
    pub(crate) fn size_constant(&self, known: Option<usize>) -> Option<SizeConstant> {
        let mut constants = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            if file.has_code() {
                constants.extend(constants_in(&self.code(file), index));
            }
        }
        constants.retain(|constant| known.is_none_or(|size| size == constant.value));
        if known.is_none() || constants.len() > 1 {
            constants.retain(|constant| constant.is_named_as_a_size);
        }
        // Several constants with the same value still tell the size, but changing only one of them would not
        // resize the board. So they are accepted only when the size is not yet known.
        let constant = constants.pop()?;
        let all_agree = constants.iter().all(|other| other.value == constant.value);
        (constants.is_empty() || (known.is_none() && all_agree)).then_some(constant)
    }

    /// A copy of the source in which `constant` has the value `size`.
    pub(in crate::programs) fn with_size(&self, constant: &SizeConstant, size: usize) -> Self {
        let mut copy = self.clone();
        let file = &mut copy.files[constant.file];
        file.content = text_with(file, constant, size).into();
        copy
    }

    /// The number of the line that has `constant`, and that line with `size` in its place.
    pub fn changed_line(&self, constant: &SizeConstant, size: usize) -> (usize, String) {
        let text = text_with(&self.files[constant.file], constant, size);
        let index = text[..constant.digits.start].matches('\n').count();
        (index + 1, text.lines().nth(index).unwrap_or_default().trim().into())
    }
}

fn text_with(file: &SourceFile, constant: &SizeConstant, size: usize) -> String {
    let mut text = file.text().into_owned();
    text.replace_range(constant.digits.clone(), &size.to_string());
    text
}

/// The names in `code` that are set to a number, and the numbers that a solving function is called with.
fn constants_in(code: &str, file: usize) -> Vec<SizeConstant> {
    let setting = pattern(
        r"(?m)(?:#\s*define\s+(\w+)\s|\b(\w+)(?:\s*:\s*\w+| u?int\d*)?\s*:?=|\b((?i:\w*(?:queen|solve)\w*))\s*\()\s*(\d{1,4})\s*(?:[;,)]|$)",
    );
    let usual_name = pattern(r"(?i)^(n|num|dim\w*|\w*size|\w*queen\w*|\w*solve\w*)$");
    // A name with "pop" in it, such as `population_size`, belongs to a genetic algorithm.
    let constant = |found: regex::Captures<'_>| {
        let (_, [name, _]) = found.extract();
        let digits = found.get(4)?;
        Some(SizeConstant {
            value: digits.as_str().parse().ok().filter(|&value| value >= SMALLEST)?,
            file,
            digits: digits.range(),
            is_named_as_a_size: usual_name.is_match(name) && !name.to_lowercase().contains("pop"),
        })
    };
    setting.captures_iter(code).filter_map(constant).collect()
}

#[cfg(test)]
mod tests {
    use super::super::Language;
    use super::*;

    fn source(language: Language, text: &str) -> Source {
        Source::new(language, vec![SourceFile { path: "a.c".into(), content: text.into() }], None)
    }

    #[test]
    fn a_size_is_taken_only_from_a_program_that_sets_one() {
        let size =
            |language, text| source(language, text).size_constant(None).map(|found| found.value);
        assert_eq!(size(Language::Python, "# n = 6\nplace_queens(8) # or 9\n"), Some(8));
        assert_eq!(size(Language::C, "#define N 10\r\nint main() { solve(0); }"), Some(10));
        assert_eq!(size(Language::Rust, "const N: usize = 9;"), Some(9));
        assert_eq!(size(Language::C, "int n = 8; int size = 9;"), None);
        assert_eq!(size(Language::C, "int n = 8 * k; if (n == 8) {}"), None);
    }

    #[test]
    fn a_copy_differs_only_in_the_constant() {
        let source =
            source(Language::C, "/* 8 × 8 */\nconst int WIDTH = 8; // 8\nint tries = 100;");
        let constant = source.size_constant(Some(8)).unwrap();
        assert_eq!(source.changed_line(&constant, 12), (2, "const int WIDTH = 12; // 8".into()));
    }
}
