//! A user's model in answer set programming, whose solutions are read from clingo's JSON.

use std::sync::LazyLock;

use queenlab_core::board::Square;
use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::formats::text::offset_in;
use queenlab_reader::patterns::pattern;
use regex::Regex;
use serde_json::Value;

use super::dialect::{Conventions, Definition, Dialect, Listing, Parameter, SHOWN, SLOT, Values};
use super::queens::{Queens, QueensLayout};
use crate::engines::Reply;
use crate::engines::languages::Language;

static CONVENTIONS: Conventions = Conventions {
    language: Language::Asp,
    default_engine: "clingo",
    comments_and_strings: r#"(?s)%\*.*?\*%|%[^\n]*|"(?:[^"\\\n]|\\.)*""#,
    objective: r"#(minimi|maximi)[sz]e\b|:~",
    hiding_statements: r"#(show|project)\b(\.\.|[^.])*\.",
    output_statements: r"#show\b(\.\.|[^.])*\.",
    refused_argument: r"In context '[^']*': .*(?:option|value for): '([^']*)'",
    interface_arguments: None,
    plain_library_arguments: None,
    unlimited_listing_arguments: None,
};

pub(super) struct Asp;

impl Dialect for Asp {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn parameters(&self, code: &str, _interface: &str) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        // The size is a constant, or a fact such as `size(8).`
        let assignment =
            pattern(r"(?m)#const\s+(\w+)\s*=\s*(\d+)\s*\.|^\s*([a-z]\w*)\(\s*(\d+)\s*\)\s*\.");
        for found in assignment.captures_iter(code) {
            let (_, [name, digits]) = found.extract();
            parameters.extend(Parameter::assigned(name, digits, offset_in(code, digits)));
        }
        // A predicate with several facts, such as `row(1). row(2).`, is a list and cannot be the size.
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
        let is_unique = |name: &String| names.iter().filter(|other| *other == name).count() == 1;
        parameters.retain(|parameter| is_unique(&parameter.name));
        // A name that is the upper bound of a range, as in `1..n`, and is defined nowhere must be a parameter
        // that comes from the command line or from another file.
        for found in pattern(r"\.\.[\s(]*([A-Za-z]\w*)").captures_iter(code) {
            let end = &found[1];
            // A bound in lower case is a constant. One in upper case is a variable, which a fact such as
            // `size(N)` must bind.
            let (name, definition) = if end.starts_with(char::is_lowercase) {
                (end.to_string(), format!("#const {end} = {{n}}."))
            } else {
                let binding = pattern(&format!(r"\b([a-z]\w*)\(\s*{end}\s*\)"));
                let Some(fact) = binding.captures(code) else { continue };
                (fact[1].to_string(), format!("{}({{n}}).", &fact[1]))
            };
            let defining =
                pattern(&format!(r"(?m)#const\s+{name}\b|(^|\.)\s*{name}\([^)]*\)\s*(\.|:-)"));
            if !defining.is_match(code) && parameters.iter().all(|known| known.name != name) {
                parameters.push(Parameter { name, definition: Definition::Open(definition) });
            }
        }
        parameters
    }

    fn separator(&self, _code: &str) -> &'static str {
        "#program base."
    }

    fn show_only(&self, queens: &Queens, size: usize) -> String {
        let mut atom = queens.names[0].clone();
        for slot in 0..atom.matches(SLOT).count() {
            atom = atom.replacen(SLOT, &format!("X{slot}"), 1);
        }
        let origin = queens.origin;
        let (row, column) = match queens.layout {
            QueensLayout::Tuples { row, column, .. } => (format!("X{row}"), format!("X{column}")),
            _ => (
                format!("(X0 - {origin}) / {size} + {origin}"),
                format!("(X0 - {origin}) \\ {size} + {origin}"),
            ),
        };
        format!(
            "{SHOWN}({row}, {column}) :- {atom}.\n\
            queenlab_taken(R - {origin}, C - {origin}) :- {SHOWN}(R, C).\n\
            #show {SHOWN}/2.\n#project {SHOWN}/2."
        )
    }

    fn shown_layout(&self, _queens: &Queens) -> QueensLayout {
        QueensLayout::PAIRS
    }

    fn fix(&self, square: Square, has_a_queen: bool) -> String {
        let sign = if has_a_queen { "not " } else { "" };
        format!(":- {sign}queenlab_taken({}, {}).", square.row(), square.column())
    }

    fn listing_arguments(&self, limit: Option<usize>, is_projected: bool) -> Vec<String> {
        let mut arguments = vec!["--outf=2".into(), format!("--models={}", limit.unwrap_or(0))];
        // Projection is left off when optimizing (there is no limit then), since clingo cannot do both
        // reliably.
        if is_projected && limit.is_some() {
            arguments.push("--project".into());
        }
        arguments
    }

    fn listing_in(&self, reply: &Reply<'_>) -> Result<Listing> {
        let report: Value = serde_json::from_str(&reply.text).map_err(|cause| {
            Error::Unreadable(format!("the engine's output is not JSON: {cause}"))
        })?;
        let witnesses = report["Call"][0]["Witnesses"].as_array().into_iter().flatten();
        let solution = |witness: &Value| {
            values_of(witness["Value"].as_array().into_iter().flatten().filter_map(Value::as_str))
        };
        let is_complete = report["Models"]["More"] == "no" && report["Result"] != "UNKNOWN";
        Ok(Listing { solutions: witnesses.map(solution).collect(), is_complete })
    }

    fn timed_arguments(&self, task: Task) -> &'static [&'static str] {
        if task == Task::Count { &["--project"] } else { &[] }
    }

    fn first_in(&self, reply: &Reply<'_>) -> Result<Option<Values>> {
        let atoms = reply.text.split_whitespace().filter(|word| word.starts_with(SHOWN));
        Ok(reply.is_satisfiable()?.then(|| values_of(atoms)))
    }

    fn count_in(&self, reply: &Reply<'_>) -> Result<u128> {
        reply.count()
    }
}

/// Groups the integers of `atoms` by the atom's pattern, so that `queen(1,2)` adds 1 and 2 to the entry
/// `queen(#,#)`.
fn values_of<'a>(atoms: impl Iterator<Item = &'a str>) -> Values {
    static INTEGER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?\b\d+\b"));
    let mut tuples: Vec<(String, Vec<i64>)> = Vec::new();
    // Skip atoms with a string and assignments to theory variables: we could not write those back into a
    // rule.
    for atom in atoms.filter(|atom| !atom.contains(['"', '=', SLOT])) {
        let integers = INTEGER.find_iter(atom).filter_map(|found| found.as_str().parse().ok());
        tuples.push((INTEGER.replace_all(atom, SLOT.to_string()).into(), integers.collect()));
    }
    // The order of atoms in an answer set means nothing, so sort them to make equal sets compare equal.
    tuples.sort();
    let mut values = Values::new();
    for (pattern, integers) in tuples {
        values.entry(pattern).or_default().extend(integers);
    }
    values
}
