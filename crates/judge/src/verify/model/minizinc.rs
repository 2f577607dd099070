//! A user's model in MiniZinc, whose solutions are read as JSON.

use std::collections::HashSet;

use queenlab_core::board::Square;
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::offset_in;
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;
use serde_json::Value;

use super::dialect::{Conventions, Definition, Dialect, Listing, Parameter, SHOWN, Values};
use super::queens::{Queens, QueensLayout};
use crate::engines::Reply;
use crate::engines::languages::Language;

const AS_JSON: [&str; 2] = ["--output-mode", "json"];
const END_OF_SOLUTION: &str = "\n----------\n";

static CONVENTIONS: Conventions = Conventions {
    language: Language::Minizinc,
    default_engine: "gecode",
    comments_and_strings: r#"(?s)/\*.*?\*/|%[^\n]*|"(?:[^"\\\n]|\\.)*""#,
    objective: r"\b(minimize|maximize)\b",
    // One variable with such an annotation leaves all others out of the JSON.
    hiding_statements: r"::\s*(add_to_output|no_output|output)\b",
    output_statements: r"(^|;)\s*output\b[^;]*",
    refused_argument: r"Unrecognized option or bad format `([^']*)'",
    interface_arguments: Some(&["--model-interface-only"]),
    // Debian's Gecode has a solver library that is older than Debian's MiniZinc, and that breaks
    // `globals.mzn`.
    plain_library_arguments: Some(&["-G", "std"]),
    // MiniZinc takes `--num-solutions` only for a solver that declares it, and CP-SAT does not.
    unlimited_listing_arguments: Some(&["--output-mode", "json", "--all-solutions"]),
};

pub(super) struct Minizinc;

impl Dialect for Minizinc {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn parameters(&self, code: &str, interface: &str) -> Vec<Parameter> {
        let interface = json_in(interface).unwrap_or_default();
        let inputs = interface["input"].as_object().into_iter().flatten();
        let mut parameters = Vec::new();
        for (name, _) in inputs {
            let definition = Definition::Open(format!("{name} = {{n}};"));
            parameters.push(Parameter { name: name.clone(), definition });
        }
        let assignment =
            pattern(r"^\s*(?:(?:par\s+)?(?:int|[\d\s]+\.\.[\d\s]+)\s*:\s*)?(\w+)\s*=\s*(\d+)\s*$");
        for found in code.split(';').filter_map(|item| assignment.captures(item)) {
            let (_, [name, digits]) = found.extract();
            parameters.extend(Parameter::assigned(name, digits, offset_in(code, digits)));
        }
        parameters
    }

    fn separator(&self, code: &str) -> &'static str {
        // The last item needs no semicolon, and two in a row are an error.
        if code.trim().is_empty() || code.trim_end().ends_with(';') { "" } else { ";" }
    }

    fn show_only(&self, queens: &Queens, size: usize) -> String {
        let values = joined(queens.names.iter().map(|name| format!("array1d({name})")), " ++ ");
        let value = |index: &str| format!("{SHOWN}[1 + {index}] - {}", queens.origin);
        let some_queen = |row: &str, column: &str| {
            let (row, column) = (value(row), value(column));
            format!("exists (k in 0..{size} - 1) ({row} = row /\\ {column} = column)")
        };
        let is_taken = match queens.layout {
            QueensLayout::Columns => format!("{} = column", value("row")),
            QueensLayout::Board => format!("{SHOWN}[1 + {size} * row + column] = 1"),
            QueensLayout::SquareNumbers => {
                format!("exists (k in 0..{size} - 1) ({} = {size} * row + column)", value("k"))
            }
            QueensLayout::Tuples { width, row, column } => {
                some_queen(&format!("{width} * k + {row}"), &format!("{width} * k + {column}"))
            }
            QueensLayout::RowsThenColumns => some_queen("k", &format!("{size} + k")),
        };
        format!(
            "array [int] of var int: {SHOWN} :: add_to_output = {values};\n\
            predicate queenlab_taken(int: row, int: column) = {is_taken};"
        )
    }

    fn shown_layout(&self, queens: &Queens) -> QueensLayout {
        queens.layout
    }

    fn fix(&self, square: Square, has_a_queen: bool) -> String {
        let sign = if has_a_queen { "" } else { "not " };
        format!("constraint {sign}queenlab_taken({}, {});", square.row(), square.column())
    }

    fn listing_arguments(&self, limit: Option<usize>, _is_projected: bool) -> Vec<String> {
        let mut arguments = AS_JSON.map(String::from).to_vec();
        if let Some(limit) = limit {
            arguments.extend(["--num-solutions".into(), limit.to_string()]);
        }
        arguments
    }

    fn listing_in(&self, reply: &Reply<'_>) -> Result<Listing> {
        reply.is_satisfiable()?;
        let solutions = solutions_in(reply)?;
        Ok(Listing { solutions, is_complete: reply.require_exhausted().is_ok() })
    }

    fn timed_arguments(&self, _task: Task) -> &'static [&'static str] {
        &AS_JSON
    }

    fn first_in(&self, reply: &Reply<'_>) -> Result<Option<Values>> {
        Ok(self.listing_in(reply)?.solutions.pop())
    }

    fn count_in(&self, reply: &Reply<'_>) -> Result<u128> {
        reply.require_exhausted()?;
        Ok(solutions_in(reply)?.into_iter().collect::<HashSet<_>>().len() as u128)
    }
}

/// The first JSON object in `text` that starts a line. Statistics may stand before and after it.
fn json_in(text: &str) -> Option<Value> {
    let start = offset_in(text, text.lines().find(|line| line.starts_with('{'))?);
    serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok()
}

fn solutions_in(reply: &Reply<'_>) -> Result<Vec<Values>> {
    let solutions =
        reply.text.split_inclusive(END_OF_SOLUTION).filter(|text| text.ends_with(END_OF_SOLUTION));
    let values_in = |text: &str| match json_in(text) {
        Some(Value::Object(variables)) => {
            Ok(variables.into_iter().map(|(name, value)| (name, integers_in(&value))).collect())
        }
        _ => Err(Error::Unreadable("the engine printed a solution that is not JSON".into())),
    };
    solutions.map(values_in).collect()
}

/// The integers and truth values in `value`, row by row. Sets and enumerations give none.
fn integers_in(value: &Value) -> Vec<i64> {
    match value {
        Value::Array(items) => items.iter().flat_map(integers_in).collect(),
        other => other.as_i64().or(other.as_bool().map(i64::from)).into_iter().collect(),
    }
}
