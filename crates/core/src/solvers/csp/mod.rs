//! `csp:ORDER+INFERENCE`: constraint search as the textbooks build it up, one technique at a time.
//!
//! Each row is a variable, whose values are columns. search.rs is the backtracking, and asks two
//! questions: which row is next (the *order*), and what follows from a new queen (the *inference*).
//! Each answer is one file. See Russell and Norvig, "Artificial Intelligence", on constraint
//! satisfaction.

mod arc_consistency;
mod domain;
mod fewest_values;
mod forward_checking;
mod network;
mod next_row;
mod no_inference;
mod search;

use crate::board::Problem;
use crate::contract::trace::{Trace, Traceable};
use crate::contract::{Abilities, Context, Solver, Task, Visitor, require_size};
use crate::error::Result;
use domain::Domain;
use search::{Inference, Order, Search};

const ORDERS: [(&str, Order); 2] = [("rows", next_row::choose), ("mrv", fewest_values::choose)];
const INFERENCES: [(&str, &dyn Inference); 3] = [
    ("none", &no_inference::NoInference),
    ("fc", &forward_checking::ForwardChecking),
    ("mac", &arc_consistency::ArcConsistency),
];

pub(crate) struct Csp {
    name: String,
    order: Order,
    inference: &'static dyn Inference,
}

impl Csp {
    /// `csp` itself, and each order with each inference.
    pub fn variants() -> Vec<Self> {
        let mut variants = vec![Self {
            name: "csp".into(),
            order: fewest_values::choose,
            inference: &forward_checking::ForwardChecking,
        }];
        for (inference_name, inference) in INFERENCES {
            for (order_name, order) in ORDERS {
                let name = format!("csp:{order_name}+{inference_name}");
                variants.push(Self { name, order, inference });
            }
        }
        variants
    }
}

impl Solver for Csp {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        "Textbook constraint search, as ORDER+INFERENCE; alone it is mrv+fc"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().with_any_rules().compared_only_by_name().traced_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_size(&self.name, problem, task, Domain::MAX_COLUMNS)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        Search::new(self, problem, context).run(visit)
    }
}

impl Traceable for Csp {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        Search::new(self, problem, context).record(trace)
    }
}
