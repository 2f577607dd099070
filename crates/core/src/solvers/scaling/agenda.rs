//! The parts of the tree that are still to be searched, and sharing them among threads.
//!
//! The parts are kept in the order in which a single thread would search them, and the threads always take
//! the earliest ones. A result is *settled* once every part before it has been searched, and only settled
//! results are passed on. So solutions come in the same order with any number of threads.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::search::{Findings, Node, SearchStep, Searcher};
use super::vectors::LANES;
use crate::board::Solution;
use crate::contract::{Context, Task, parallel};
use crate::error::Result;
use crate::sys::simd::{SimdPath, with_isa};

/// A *slice* is the work, measured in endgame nodes, that each thread does before the parts are handed out
/// again. It starts small, since at first there is only one part, and doubles until it takes about ten
/// milliseconds.
const MIN_SLICE: i64 = 1 << 14;
const MAX_SLICE: i64 = 1 << 21;

/// A part of the search tree: a subtree that is still to be searched, or the results of searching one.
enum Part {
    Open(Box<Node>),
    Searched(Findings),
}

/// A search in progress, which is run one slice at a time so that it can take turns with another solver.
pub(crate) struct Agenda {
    path: SimdPath,
    size: usize,
    task: Task,
    settled: Findings,
    /// The parts that follow the settled findings, in search order. The first of them is always `Part::Open`.
    parts: Vec<Part>,
    slice: i64,
    /// The searchers that no thread is using at the moment. They are kept so that their buffers can be
    /// reused.
    idle: Mutex<Vec<Box<dyn SearchStep>>>,
}

impl Agenda {
    /// `allowed` has one bit mask per row, of the columns that may take a queen.
    pub(super) fn new(path: SimdPath, allowed: &[u64], task: Task) -> Self {
        Self {
            path,
            size: allowed.len(),
            task,
            settled: Findings::default(),
            parts: vec![Part::Open(Box::new(Node::root(allowed)))],
            slice: MIN_SLICE,
            idle: Mutex::default(),
        }
    }

    /// Whether the whole tree has been searched. With [`Task::First`], the search also ends at the first
    /// solution.
    pub fn is_finished(&self) -> bool {
        self.parts.is_empty()
    }

    /// The work that a single thread would have needed to reach the settled findings.
    pub fn settled_work(&self) -> u64 {
        self.settled.work
    }

    pub fn settled_count(&self) -> u128 {
        self.settled.count
    }

    /// The settled solutions that have not been taken yet.
    pub fn take_solutions(&mut self) -> impl Iterator<Item = Solution> {
        let size = self.size;
        let columns =
            move |queens: &[u8]| queens[..size].iter().map(|&column| column.into()).collect();
        self.settled.solutions.drain(..).map(move |queens| Solution::new(columns(&queens)))
    }

    /// Lets each thread work for one slice.
    pub fn advance(&mut self, context: &Context) -> Result<()> {
        // All threads draw on one shared allowance of work, so they stop at about the same time.
        let allowance = AtomicI64::new(self.slice * context.threads() as i64);
        self.slice = MAX_SLICE.min(2 * self.slice);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, size, task) = (self.path, self.size, self.task);
        let outcomes = parallel::map(context, &self.parts, |part| {
            let Part::Open(node) = part else { return Ok(None) };
            if allowance.load(Ordering::Relaxed) <= 0 {
                return Ok(None);
            }
            let searcher = idle().pop();
            let mut searcher = searcher.unwrap_or_else(|| new_searcher(path, size, task));
            let outcome = search(&mut *searcher, node, task, &allowance);
            idle().push(searcher);
            context.add_nodes(outcome.0.nodes);
            Ok(Some(outcome))
        })?;

        for (part, outcome) in std::mem::take(&mut self.parts).into_iter().zip(outcomes) {
            let (findings, stack) = match (part, outcome) {
                (_, Some(outcome)) => outcome,
                (Part::Searched(findings), None) => (findings, Vec::new()),
                (Part::Open(node), None) => {
                    self.parts.push(Part::Open(node));
                    continue;
                }
            };
            let ends_the_search = self.task == Task::First && findings.count > 0;
            match self.parts.last_mut() {
                None => self.settled.append(findings),
                Some(Part::Searched(earlier)) => earlier.append(findings),
                Some(Part::Open(_)) => self.parts.push(Part::Searched(findings)),
            }
            if ends_the_search {
                break;
            }
            self.parts.extend(stack.into_iter().rev().map(|node| Part::Open(Box::new(node))));
        }
        Ok(())
    }
}

/// Searches the subtree of `node` while the `allowance` of work lasts. Returns the findings, and the stack of
/// nodes that are still to be searched.
fn search(
    searcher: &mut dyn SearchStep,
    node: &Node,
    task: Task,
    allowance: &AtomicI64,
) -> (Findings, Vec<Node>) {
    let mut findings = Findings::default();
    let mut stack = vec![node.clone()];
    while !stack.is_empty() {
        let before = findings.work;
        searcher.step(&mut stack, &mut findings);
        let spent = (findings.work - before) as i64;
        if task == Task::First && findings.count > 0 {
            allowance.store(0, Ordering::Relaxed);
        }
        if allowance.fetch_sub(spent, Ordering::Relaxed) <= spent {
            break;
        }
    }
    (findings, stack)
}

fn new_searcher(path: SimdPath, size: usize, task: Task) -> Box<dyn SearchStep> {
    with_isa!(path, isa => if size <= 2 * LANES {
        Box::new(Searcher::<_, 2>::new(isa, size, task))
    } else {
        Box::new(Searcher::<_, 4>::new(isa, size, task))
    })
}
