//! The SAT solvers that are compiled into this program. This file has `sat` and `sat-cubes`, in which varisat
//! finds the solutions one by one.

mod certify;
mod conflicts;
mod cubes;
mod dpll;
pub mod explain;
pub mod incremental;
mod linked;
mod models;
pub mod refute;
mod variants;

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use crate::board::{Problem, Solution};
use crate::cnf::{self, Encoding, Formula, Literal};
use crate::contract::{
    Abilities, Certified, Certifier, Context, Encoder, Solver, Task, Visitor, first_of,
};
use crate::error::Result;
use certify::Certificate;
use cubes::Split;
pub(crate) use linked::{Backend, Linked};
pub(crate) use variants::Method;
use variants::named_encodings;

pub(crate) struct Sat {
    name: String,
    method: Method,
    encoding: Encoding,
}

impl Sat {
    pub fn pairwise(method: Method) -> Self {
        Self { name: method.family().into(), method, encoding: Encoding::PAIRWISE }
    }

    /// The solvers for `method`: one under its plain name, and one for each encoding, such as `sat:product`.
    pub fn variants(method: Method) -> impl Iterator<Item = Self> {
        named_encodings(method.family()).map(move |(name, encoding)| Self {
            name,
            method,
            encoding,
        })
    }

    /// Counts with `solve`, which must pass every solution of a formula to its visitor.
    fn count_by(
        &self,
        problem: &Problem,
        context: &Context,
        solve: impl Fn(&Formula, &mut (dyn FnMut(&Solution) + Send)) -> Result<()> + Sync,
    ) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        if self.method == Method::Cubes {
            return Split::for_counting(problem).count(context, |boards, visit| {
                solve(&Formula::over(boards, self.encoding, None), visit)
            });
        }
        let mut count = 0;
        solve(&Formula::new(problem, self.encoding, None), &mut |_| count += 1)?;
        Ok(count)
    }

    fn search(
        &self,
        problem: &Problem,
        task: Task,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, task)?;
        let mut solve = |formula: Formula| models::visit_all(&formula, context, None, visit);
        match self.method {
            Method::Whole => solve(Formula::new(problem, self.encoding, context.seed())).map(drop),
            Method::Cubes => Split::for_search(problem, task).for_each(context, |boards| {
                solve(Formula::over(boards, self.encoding, context.seed()))
            }),
        }
    }
}

impl Certifier for Sat {
    fn require_certifiable(&self, problem: &Problem) -> Result<()> {
        self.supports(problem, Task::Count)
    }

    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified> {
        let certificate = Mutex::new(Certificate::new(self.method));
        let certificate = || certificate.lock().unwrap_or_else(PoisonError::into_inner);
        let count = self.count_by(problem, context, |formula, visit| {
            let models = certify::check_all_models(problem, formula, context, visit)?;
            certificate().add_proof(models);
            Ok(())
        })?;
        Ok(Certified { count, certificate: certificate().to_string() })
    }
}

impl Encoder for Sat {
    fn encode(
        &self,
        problem: &Problem,
        context: &Context,
        add_clause: &mut dyn FnMut(&[Literal]),
    ) -> Result<usize> {
        Ok(Formula::new(problem, self.encoding, None).emit(context, add_clause)?.variables as usize)
    }
}

impl Solver for Sat {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        match self.method {
            Method::Whole => "CNF in varisat, with one blocking clause per solution",
            Method::Cubes => "CNF split into cubes, each in a fresh varisat; threads and symmetry",
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        let abilities = Abilities::new().certified_by(self).with_costly_statistics();
        // Only the whole formula has a size that can be reported in advance. Which cubes get a formula
        // depends on how far the search goes.
        if self.method == Method::Whole { abilities.encoded_by(self) } else { abilities }
    }

    fn lineage(&self) -> &str {
        cnf::LINEAGE
    }

    fn setup(&self) -> String {
        self.encoding.setup()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        cnf::require_encodable(&self.name, problem, task, self.encoding)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.search(problem, Task::List, context, visit)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        first_of(|visit| self.search(problem, Task::First, context, visit))
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_by(problem, context, |formula, visit| {
            let mut visit = |solution: &Solution| {
                visit(solution);
                ControlFlow::Continue(())
            };
            models::visit_all(formula, context, None, &mut visit).map(drop)
        })
    }
}
