//! The page that steps through a recorded search.

use maud::{PreEscaped, html};
use serde_json::json;

use super::frame::frame;
use crate::board::{Problem, Square};
use crate::contract::trace::Trace;

/// The largest board that the page draws.
pub(crate) const MAX_SIZE: usize = 64;

/// Rows and columns are shown counted from `origin`.
pub(crate) fn page(solver: &str, problem: &Problem, trace: &Trace, origin: usize) -> String {
    let pairs = |squares: &[Square]| -> Vec<_> {
        squares.iter().map(|square| [square.row(), square.column()]).collect()
    };
    let steps = trace.steps.iter().map(|(step, solves)| {
        [
            step.depth,
            step.color,
            step.square.row(),
            step.square.column(),
            step.forced.into(),
            usize::from(*solves),
        ]
    });
    // Only numbers go in, so nothing can end the script element.
    let data = json!({
        "size": problem.size(), "colors": problem.colors(), "origin": origin, "blocked": pairs(problem.blocked()),
        "queens": pairs(problem.queens()), "steps": steps.collect::<Vec<_>>(), "whole": trace.is_whole(),
    });
    frame(
        &format!("The search of {solver} on the {0}×{0} board", problem.size()),
        &html! {
            @if trace.is_capped() {
                p.warning { "This page has the first " (trace.steps.len()) " of " (trace.nodes() - 1) " placements. The table counts them all." }
            }
            div.viewer {
                div {
                    div #board role="img" aria-label="The board" {}
                    p.note { "Hatched squares are attacked, and dark ones blocked. Pre-placed queens are blue. A frame marks the latest move." }
                }
                div {
                    p #event {}
                    div {
                        button #start { "Start" } button #back { "Back" } button #play { "Play" } button #forward { "Step" }
                        button #solution { "Next solution" } button #end { "End" }
                        select #speed aria-label="Speed" { @for speed in [1, 4, 15, 60] { option value=(speed) selected[speed == 4] { (speed) " per second" } } }
                    }
                    input #position type="range" min="0" value="0" aria-label="Step";
                    p #tally {}
                    p.note { "Keys: ← and → step, Space plays and pauses, S goes to the next solution, Home and End jump." }
                    table {
                        thead { tr { th.number scope="col" { "queens placed" } th.number scope="col" { "nodes" } } }
                        tbody #profile { @for (depth, nodes) in trace.profile.iter().enumerate() { tr { td.number { (depth) } td.number { (nodes) } } } }
                    }
                }
            }
            script #trace type="application/json" { (PreEscaped(data.to_string())) }
            script { (PreEscaped(include_str!("assets/trace.js"))) }
        },
    )
}
