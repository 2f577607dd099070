//! The strict parser for the contract of docs/verify.md. Nothing here is a guess.

use queenlab_core::board::Square;

use crate::{CountClaim, Meaning, Message, ParseError, ParsedOutput, Placement};

/// The placements and the other answers in `text`, or the first line that the contract does not allow.
pub fn parse(text: &str) -> Result<(Vec<Placement>, ParsedOutput), ParseError> {
    let (mut placements, mut parsed) = (Vec::new(), ParsedOutput::default());
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let message = |meaning| Some(Message { line: line.into(), meaning });
        let (keyword, rest) = line.split_once(':').unwrap_or((line, ""));
        let values: Option<Vec<i128>> =
            rest.split_whitespace().map(|word| word.parse().ok()).collect();
        match (keyword.to_ascii_lowercase().as_str(), values.as_deref()) {
            ("solution", Some(columns @ [_, ..])) => placements.push(placement(columns, number)),
            ("count", Some(&[value])) if parsed.counts.is_empty() => {
                let (all, line) = (vec![Some(value)], line.into());
                parsed.counts.push(CountClaim { value, all, line, is_up_to_symmetry: false });
            }
            ("no solution", Some([])) => parsed.message = message(Meaning::Denial),
            // "No solution" is a claim that must be judged, even if the program also gives up.
            ("gave up", Some([])) => {
                parsed.message = parsed.message.or(message(Meaning::Surrender))
            }
            _ if line.is_empty() => {}
            _ => {
                let cause = "this is no line of the contract".into();
                return Err(ParseError { line: number, cause, is_a_partial_board: false });
            }
        }
    }
    Ok((placements, parsed))
}

/// A column below 0 is what programs print for a row without a queen.
fn placement(columns: &[i128], line: usize) -> Placement {
    let queen = |(row, &column): (usize, &i128)| Some(Square::new(row, column.try_into().ok()?));
    Placement { line, queens: vec![columns.iter().enumerate().filter_map(queen).collect()] }
}
