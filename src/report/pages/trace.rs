//! The page that steps through one recorded search, or two side by side.

use maud::{Markup, PreEscaped, html};
use queenlab_core::board::{Groups, Line, Problem, Square};
use queenlab_core::constraints::Queen;
use queenlab_core::contract::trace::{Arrival, Event, Position, SatStep, Step, Trace};
use queenlab_core::contract::{Counter, Counters};
use queenlab_core::sys::wording::{counted, joined};
use serde_json::{Value, json};

use super::frame::{Assets, frame};

/// The largest board that the page draws.
pub(crate) const MAX_SIZE: usize = 64;
const SPEEDS: [u32; 5] = [1, 4, 15, 60, 240];

const ASSETS: Assets = Assets {
    style: include_str!("assets/trace.css"),
    scripts: &[
        include_str!("assets/trace_frames.js"),
        include_str!("assets/trace_sat.js"),
        include_str!("assets/trace_drawings.js"),
        include_str!("assets/trace.js"),
    ],
};

/// One solver's search.
pub(crate) struct Run<'a> {
    pub solver: &'a str,
    /// Whether the solver is a local search, which moves queens about instead of placing them one by one.
    pub is_local: bool,
    pub trace: Trace,
    pub counters: Counters,
}

impl Run<'_> {
    /// Describes the part of the search that was recorded. `None` if all of it was.
    pub fn recorded_part(&self) -> Option<String> {
        let Trace { recorded_steps, is_capped, .. } = self.trace;
        if !is_capped {
            None
        } else if self.is_local {
            Some(format!("the first {recorded_steps} boards"))
        } else if self.trace.variables.is_some() {
            Some(format!("the first {recorded_steps} values and clauses"))
        } else {
            Some(format!("the first {recorded_steps} of {} placements", self.trace.nodes() - 1))
        }
    }

    /// The decisions, propagations and conflicts of a SAT solver. `None` for any other.
    pub fn sat_totals(&self) -> Option<[u64; 3]> {
        self.trace.variables.as_ref()?;
        Some(
            [Counter::Decisions, Counter::Propagations, Counter::Conflicts]
                .map(|it| self.counters.get(it).unwrap_or(0)),
        )
    }

    /// A sentence on how the whole search ends, including any part that was not recorded.
    fn outcome(&self) -> String {
        let Trace { full_boards, solutions, stops_at_first, .. } = self.trace;
        if self.is_local {
            let steps = self.trace.position.as_ref().map_or(0, |last| last.steps);
            let ending = if solutions > 0 { "finds a solution" } else { "gives up" };
            return format!("It {ending} after {}.", counted(steps as usize, "step"));
        }
        if let Some([decisions, propagations, conflicts]) = self.sat_totals() {
            let [solutions, decisions, propagations, conflicts] = [
                (solutions, "solution"),
                (decisions, "decision"),
                (propagations, "propagation"),
                (conflicts, "conflict"),
            ]
            .map(|(total, noun)| counted(total as usize, noun));
            return format!(
                "It finds {solutions} with {decisions}, {propagations} and {conflicts}."
            );
        }
        let nodes = counted(self.trace.nodes() as usize, "node");
        if stops_at_first && solutions > 0 {
            return format!("It finds a solution after {nodes}.");
        }
        let how = if solutions > full_boards {
            format!(": it reaches {full_boards}, and each stands for its mirror image too")
        } else if solutions < full_boards {
            format!(
                ": it fills the board {full_boards} times, reaching each in {} orders of the queens",
                full_boards / solutions.max(1)
            )
        } else {
            String::new()
        };
        format!("It visits {nodes} and counts {}{how}.", counted(solutions as usize, "solution"))
    }

    fn data(&self) -> Value {
        let trace = &self.trace;
        let mut board = Vec::new();
        let events: Vec<_> =
            trace.events.iter().map(|event| event_data(event, &mut board)).collect();
        let has_found = trace.stops_at_first && trace.solutions > 0;
        let steps = if has_found { &trace.path[..] } else { &[] };
        let path = steps.iter().map(|step| step_data("place", step));
        let [decisions, propagations, conflicts] = self.sat_totals().unwrap_or_default();
        let queen_data = |queen: &Queen| [queen.color, queen.square.row(), queen.square.column()];
        let variables = trace
            .variables
            .as_ref()
            .map(|queens| queens.iter().map(queen_data).collect::<Vec<_>>());
        let ending = trace.is_capped.then(|| {
            json!({
                "nodes": trace.nodes(), "solutions": trace.solutions, "fullBoards": trace.full_boards,
                "decisions": decisions, "propagations": propagations, "conflicts": conflicts,
                "path": path.collect::<Vec<_>>(),
                "position": trace.position.as_ref().map(|last| position_data(last, &mut board)),
            })
        });
        json!({
            "isLocal": self.is_local, "isWhole": trace.is_whole(), "variables": variables, "events": events, "ending": ending,
        })
    }
}

fn step_data(kind: &str, step: &Step) -> Value {
    let Step { depth, color, square, forced, .. } = step;
    json!([kind, depth, color, square.row(), square.column(), u8::from(*forced)])
}

/// The JSON for one position of a local search. It lists only the queens that differ from `board`, the
/// previous position, and then updates `board`.
fn position_data(position: &Position, board: &mut Vec<usize>) -> Value {
    let columns = position.columns.iter().enumerate();
    let moved: Vec<_> =
        columns.filter(|(queen, column)| board.get(*queen) != Some(column)).collect();
    board.clone_from(&position.columns);
    let kind = match position.arrival {
        Arrival::Start => "start",
        Arrival::Move | Arrival::Stay => "move",
        Arrival::Generation => "generation",
    };
    json!([kind, position.steps, position.conflicts, position.columns.len(), moved])
}

fn event_data(event: &Event, board: &mut Vec<usize>) -> Value {
    match event {
        Event::Place(step) => step_data("place", step),
        Event::Inferred(step) => step_data("inferred", step),
        Event::Exhausted(step) => step_data("exhausted", step),
        Event::DeadEnd { color, line: Line::Row(row) } => json!(["dead", color, "row", row]),
        Event::DeadEnd { color, line: Line::Column(column) } => {
            json!(["dead", color, "column", column])
        }
        Event::EmptyRegion { color, region } => json!(["dead", color, "region", region]),
        Event::Restart { depth } => json!(["restart", depth]),
        Event::Solved(worth) => json!(["solved", *worth as u8]),
        Event::Arrive(position) => position_data(position, board),
        Event::Sat(step) => sat_data(step),
    }
}

fn sat_data(step: &SatStep) -> Value {
    let (kind, clause) = match step {
        SatStep::Decide { literal, level } => return json!(["decide", level, literal.to_dimacs()]),
        SatStep::Backjump(level) => return json!(["backjump", level]),
        SatStep::Propagate(clause) => ("propagate", clause),
        SatStep::Conflict(clause) => ("conflict", clause),
        SatStep::Learn(clause) => ("learn", clause),
        SatStep::Block(clause) => ("block", clause),
    };
    [json!(kind)]
        .into_iter()
        .chain(clause.iter().map(|literal| json!(literal.to_dimacs())))
        .collect()
}

/// The page that steps through `runs` on `problem`. It numbers rows and columns from `origin`.
pub(crate) fn page(problem: &Problem, runs: &[Run<'_>], origin: usize) -> String {
    let pairs = |squares: &[Square]| -> Vec<_> {
        squares.iter().map(|square| [square.row(), square.column()]).collect()
    };
    let (size, rules, groups) = (problem.size(), problem.rules(), Groups::new(problem));
    let groups_at = |square| {
        let mut numbers = Vec::new();
        groups.for_each_at(square, |group| numbers.push(group));
        numbers
    };
    let regions = problem.regions().map(|regions| {
        json!({"names": regions.names(), "numbers": Square::all(size).map(|it| regions.number_at(it)).collect::<Vec<_>>()})
    });
    // The data hold only numbers, our own fixed words, and names of regions, which have no ASCII punctuation. So
    // they can be embedded unescaped: nothing in them can close the script element.
    let data = json!({
        "size": problem.size(), "colors": problem.colors(), "origin": origin, "blocked": pairs(problem.blocked()),
        "groups": Square::all(size).map(groups_at).collect::<Vec<_>>(), "regions": regions,
        "queens": pairs(problem.queens()), "runs": runs.iter().map(Run::data).collect::<Vec<_>>(),
    });
    let solvers = joined(runs.iter().map(|run| run.solver), " and ");
    let rules = if rules.is_plain() { String::new() } else { format!(", with the rules {rules}") };
    frame(
        &format!("The search of {solvers} on the {size}×{size} board{rules}"),
        &ASSETS,
        &html! {
            div.controls {
                button #start { "Start" } button #back { "Back" } button #play { "Play" } button #forward { "Step" }
                button #solution { "Next solution" } button #end { "End" }
                select #speed aria-label="Speed" { @for speed in SPEEDS { option value=(speed) selected[speed == 4] { (speed) " per second" } } }
                input #position type="range" min="0" value="0" aria-label="Step";
            }
            div.runs.two[runs.len() == 2] { @for (index, run) in runs.iter().enumerate() { (panel(run, index)) } }
            p.note {
                "Hatched squares are attacked, crossed ones ruled out by the solver, and dark ones blocked. Pre-placed queens are blue. "
                "A frame marks the latest move, and a red one the place of a dead end."
                @if runs.iter().any(|run| run.is_local) { " Red lines join queens that attack each other." }
                @if runs.iter().any(|run| run.trace.variables.is_some()) {
                    " For a SAT solver, the squares of the clause at hand are yellow, or red if it is false, and the tree has its decisions."
                }
            }
            p.note.keys { "Keys: ← and →, or Page Up and Page Down, step; Space plays and pauses, S goes to the next solution, Home and End jump." }
            script #trace type="application/json" { (PreEscaped(data.to_string())) }
        },
    )
}

fn panel(run: &Run<'_>, index: usize) -> Markup {
    let id = |name: &str| if index == 0 { name.to_string() } else { format!("{name}-2") };
    html! {
        section.run {
            svg.board role="img" aria-label={ "The board of " (run.solver) } { g.squares id=(id("board")) {} }
            div.story {
                h2 { (run.solver) }
                p.event id=(id("event")) {}
                p.tally id=(id("tally")) {}
                @if run.trace.variables.is_some() { ul.reasons tabindex="0" aria-label="The clause that forced each value" {} }
                svg.chart role="img" aria-label=(if run.is_local { "The conflicts after each move" } else { "The search tree" }) {}
                p.outcome { (run.outcome()) }
                @if let Some(recorded_part) = run.recorded_part() {
                    p.warning { "This page has " (recorded_part) ". Its last step jumps to the end of the search." }
                }
                @if !run.is_local {
                    details {
                        summary { "Nodes at each depth" }
                        table {
                            thead { tr { th.number scope="col" { @if run.trace.variables.is_some() { "decisions" } @else { "queens placed" } } th.number scope="col" { "nodes" } } }
                            tbody.profile id=(id("profile")) {
                                @for (depth, nodes) in run.trace.profile.iter().enumerate() { tr { td.number { (depth) } td.number { (nodes) } } }
                            }
                        }
                    }
                }
            }
        }
    }
}
