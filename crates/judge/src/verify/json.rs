//! An examination as JSON, for scripts and autograders. docs/verify.md lists the fields.

use serde_json::{Value, json};

use super::{CaseResult, Examination};

pub fn describe(examination: &Examination) -> String {
    let mut cases = Vec::new();
    for case in &examination.cases {
        let result = match case.result {
            CaseResult::Passed => "ok",
            CaseResult::Failed(kind) => kind.keyword(),
            CaseResult::NotTried => "not-tried",
        };
        cases.push(json!({ "n": case.size, "result": result }));
    }
    for &size in examination.left_out.values().flatten() {
        cases.push(json!({ "n": size, "result": "left-out" }));
    }
    cases.sort_by_key(|case| case["n"].as_u64().unwrap_or(u64::MAX));
    let failure = examination.failure.as_ref().map(|failure| {
        let run = failure.run.as_ref();
        json!({
            "cause": failure.cause,
            "n": failure.size,
            "input": run.map(|run| &run.call.input),
            "output": run.map(|run| run.parts().join("\n")),
            "stderr": run.map_or(&failure.tool_output, |run| &run.finished.stderr),
            "expected": failure.expected,
            "hint": failure.hint,
        })
    });
    let all: Value = json!({
        "verdict": examination.failure_kind().map_or("ok", |kind| kind.keyword()),
        "understood": examination.understood,
        "format": examination.contest.map(|contest| contest.name),
        "covered": failure.is_none().then_some(&examination.coverage),
        "failure": failure,
        "cases": cases,
        "not_judged": examination.all_not_judged(),
        "warnings": examination.warnings,
        "notes": examination.notes,
    });
    format!("{all}\n")
}
