//! Backtracking, with the order of the rows and the inference as parameters.

use std::ops::ControlFlow;

use super::Csp;
use super::domain::Domain;
use super::network::{Network, Queen, Variable, WipeOut};
use crate::board::{Line, Problem, Solution};
use crate::contract::trace::{Step, Trace, Worth};
use crate::contract::{Context, Counter, Visitor};
use crate::error::Result;

/// Chooses the variable to give a queen next. `None` if all have one.
pub(super) type Order = fn(&Network) -> Option<Variable>;

pub(super) trait Inference: Sync {
    /// Whether `queen` may be placed. The default is always yes, because an inference that looks ahead has
    /// already removed the squares that conflict with earlier queens.
    fn admits(&self, _network: &mut Network, _queen: Queen) -> bool {
        true
    }

    /// Removes values of the unassigned variables, after `queen` was put down.
    fn infer(&self, network: &mut Network, queen: Queen) -> Result<(), WipeOut>;
}

pub(super) struct Search<'a> {
    network: Network,
    colors: usize,
    order: Order,
    inference: &'a dyn Inference,
    context: &'a Context,
    /// The number of search nodes so far: one for the root, and one for each queen placed.
    nodes: u64,
    trace: Option<&'a mut Trace>,
}

impl<'a> Search<'a> {
    pub fn new(solver: &Csp, problem: &Problem, context: &'a Context) -> Self {
        let Csp { order, inference, .. } = *solver;
        let network = Network::from_problem(problem);
        Self { network, colors: problem.colors(), order, inference, context, nodes: 1, trace: None }
    }

    pub fn run(mut self, visit: &mut Visitor<'_>) -> Result<()> {
        let outcome = self.extend(visit);
        self.context.add(Counter::Nodes, self.nodes);
        self.context.add(Counter::Checks, self.network.checks);
        outcome.map(drop)
    }

    pub fn record(self, trace: &'a mut Trace) -> Result<()> {
        Self { trace: Some(trace), ..self }.run(&mut |_| ControlFlow::Continue(()))
    }

    /// Completes the queens on the board in every way.
    fn extend(&mut self, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>> {
        self.context.check()?;
        let Some(variable) = (self.order)(&self.network) else {
            return Ok(match &mut self.trace {
                Some(trace) => trace.solved(Worth::One),
                None => visit(&self.solution()),
            });
        };
        let domains = self.network.domains.clone();
        let nodes_before = self.nodes;
        for column in domains[variable].columns() {
            let queen = Queen { variable, column };
            if !self.inference.admits(&mut self.network, queen) {
                continue;
            }
            self.nodes += 1;
            self.network.assign(queen);
            let inferred = self.inference.infer(&mut self.network, queen);
            self.trace_node(queen, &domains);
            match inferred {
                Ok(()) if self.extend(visit)?.is_break() => return Ok(ControlFlow::Break(())),
                Ok(()) => {}
                Err(WipeOut(empty)) => self.trace_dead_end(empty),
            }
            self.network.unassign();
            self.network.domains.copy_from_slice(&domains);
        }
        if self.nodes == nodes_before {
            self.trace_dead_end(variable);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn solution(&self) -> Solution {
        let mut columns = vec![0; self.network.queens.len()];
        for queen in &self.network.queens {
            columns[queen.variable] = queen.column;
        }
        Solution::from_sequence(columns, self.colors)
    }

    /// Adds `queen` to the trace, with the values that the inference has removed from the domains `before`.
    fn trace_node(&mut self, queen: Queen, before: &[Domain]) {
        let Some(trace) = &mut self.trace else { return };
        let network = &self.network;
        let step = |depth, queen: Queen| Step {
            depth,
            color: network.color(queen.variable),
            square: network.square(queen),
            forced: false,
        };
        let depth = network.queens.len();
        trace.place(step(depth - 1, queen));
        for &variable in &network.unassigned {
            for column in before[variable].columns() {
                if !network.domains[variable].contains(column) {
                    trace.infer(step(depth, Queen { variable, column }));
                }
            }
        }
    }

    fn trace_dead_end(&mut self, variable: Variable) {
        if let Some(trace) = &mut self.trace {
            trace.dead_end(self.network.color(variable), Line::Row(self.network.row(variable)));
        }
    }
}
