//! Writing and reading one cell of a CSV file. Cells are written so that a spreadsheet does not run
//! them as formulas, and can still be read after a spreadsheet has reformatted them.

use crate::sys::wording::{excerpt, printable};

/// The result of reading a cell. The error is a message that lacks only the column's name at its start, such
/// as "is 1.5; expected a whole number".
pub type Read<T> = std::result::Result<T, String>;

pub fn unexpected(cell: &str, expected: &str) -> String {
    format!("is {}; expected {expected}", excerpt(cell))
}

/// Removes the quotes around `cell`. Some programs put a space before the opening quote, and the CSV parser
/// then leaves the quotes in the cell.
pub fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

/// Reads a number whose every digit matters, such as a count, and so refuses scientific notation. An empty
/// cell gives `None`.
pub fn exact<T: TryFrom<u128>>(cell: &str) -> Read<Option<T>> {
    let cell = unquoted(cell);
    if cell.is_empty() {
        return Ok(None);
    }
    if scientific(cell).is_some() {
        return Err(format!(
            "is {cell}, in scientific notation: a spreadsheet has lost its digits; use the original file"
        ));
    }
    let number = whole_number(cell).and_then(|number| T::try_from(number).ok());
    number.map(Some).ok_or_else(|| unexpected(cell, "a whole number"))
}

/// Reads a measurement, such as a time. Unlike `exact`, it accepts scientific notation, since rounding does a
/// measurement no harm.
pub fn measured(cell: &str) -> Read<Option<u64>> {
    let cell = unquoted(cell);
    // `whole_number` refuses `5,000` as ambiguous, but among many times with grouped digits some do end in
    // `,000`. They are read as thousands: if the file had three decimals instead, its longer times would be
    // refused.
    if let Some(digits) = cell.strip_suffix(",000").or(cell.strip_suffix(".000"))
        && digits.len() <= 3
        && let Ok(thousands) = digits.parse::<u64>()
    {
        return Ok(Some(1000 * thousands));
    }
    match scientific(cell) {
        Some(value) => Ok(Some(value.round() as u64)),
        None => exact(cell),
    }
}

pub fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The characters that a spreadsheet takes for the start of a formula, and the apostrophe that escapes them.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Makes `text` safe as a CSV cell: a spreadsheet shows it instead of running it as a formula, and it has no
/// control characters that a terminal would obey.
pub fn escape_formula(text: &str) -> String {
    let text = printable(text);
    if needs_escaping(&text) { format!("'{text}") } else { text }
}

/// Undoes [`escape_formula`].
pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_escaping(text)).unwrap_or(cell)
}

fn needs_escaping(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(FORMULA_STARTS)
}

/// The value of a cell such as `1.5E+11` or `1,5E+11`.
fn scientific(cell: &str) -> Option<f64> {
    if !cell.contains(['e', 'E']) {
        return None;
    }
    let value: f64 = cell.replace(',', ".").parse().ok()?;
    if value.is_finite() && value >= 0.0 { Some(value) } else { None }
}

/// Parses a whole number, which may have thousands separators, or decimals that are all zero. `5.000` could
/// be either, so it is refused.
fn whole_number(cell: &str) -> Option<u128> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "000")) if whole.len() <= 3 => return None,
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|digit| digit == b'0') => {
            whole
        }
        _ => cell,
    };
    let Some(separator) = whole.chars().find(|character| !character.is_ascii_digit()) else {
        return whole.parse().ok();
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let is_usual_separator = separator.is_whitespace() || ",.'’".contains(separator);
    if is_grouped && is_usual_separator { groups.concat().parse().ok() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_may_be_grouped_but_not_ambiguous() {
        let whole = ["14200", "14,200", "14.200", "14\u{a0}200", "14'200"];
        for cell in whole.into_iter().chain(["14200.0", "14,200.00", "14.200,00"]) {
            assert_eq!(whole_number(cell), Some(14_200), "{cell}");
        }
        for cell in ["92.000", "92.5", "0.125", "1,42,00", "-1", "1.234,567", "n/a"] {
            assert_eq!(whole_number(cell), None, "{cell}");
        }
    }
}
