//! The SAT solvers that are compiled into this program. All of them get the formula from [`cnf`].

mod certify;
mod cubes;
mod dpll;
pub mod explain;
pub mod incremental;
mod models;
mod proof_writer;
pub mod refute;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::board::{Problem, Solution};
use crate::cnf::{self, Encoding, Formula, Literal};
use crate::contract::{
    Abilities, Certified, Certifier, Context, Encoder, Solver, Task, Visitor, first_of,
    require_size,
};
use crate::error::{Error, Result};
use cubes::Split;
use dpll::Dpll;

/// How the models of the formula are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// One instance of varisat gets the whole formula.
    Varisat,
    /// The problem is split into cubes, with one instance of varisat each.
    Cubes,
    Batsat,
    Dpll,
}

/// A callback that gets the queen variables that are true in each model.
type ModelVisitor<'a> = dyn FnMut(&[Literal]) -> Result<ControlFlow<()>> + 'a;

pub(crate) struct Sat {
    name: String,
    method: Method,
    encoding: Encoding,
}

impl Sat {
    /// The solver with the plain name of `method`, which uses the pairwise encoding.
    pub fn pairwise(method: Method) -> Self {
        let name = match method {
            Method::Varisat => "sat",
            Method::Cubes => "sat-cubes",
            Method::Batsat => "batsat",
            Method::Dpll => "dpll",
        };
        Self { name: name.into(), method, encoding: Encoding::PAIRWISE }
    }

    /// The solvers for `method`: one under its plain name, and one for each encoding, such as `sat:product`.
    pub fn variants(method: Method) -> impl Iterator<Item = Self> {
        let plain = Self::pairwise(method);
        let name = |encoding: Encoding| format!("{}:{}", plain.name, encoding.name());
        let others = Encoding::ALL.map(|encoding| Self { name: name(encoding), method, encoding });
        std::iter::once(plain).chain(others)
    }

    /// Passes each solution of `formula` to `visit`. The result is `Break` if `visit` ended the search.
    fn solve(
        &self,
        formula: &Formula,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<ControlFlow<()>> {
        if matches!(self.method, Method::Varisat | Method::Cubes) {
            return models::visit_all(formula, context, None, visit);
        }
        context.check()?;
        let mut visit_model = |queens: &[Literal]| match formula.decode(queens) {
            Some(solution) => Ok(visit(&solution)),
            None => Err(Error::Check(format!("a model of {} is not a placement", self.name))),
        };
        if self.method == Method::Batsat {
            incremental::visit_models(formula, context, &mut visit_model)
        } else {
            Dpll::new(formula, context)?.visit_models(&mut visit_model)
        }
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
        // varisat always counts on the unshuffled formula.
        let seed = if self.method == Method::Varisat { None } else { context.seed() };
        let mut count = 0;
        solve(&Formula::new(problem, self.encoding, seed), &mut |_| count += 1)?;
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
        if self.method == Method::Cubes {
            return Split::for_search(problem, task).for_each(context, |boards| {
                self.solve(&Formula::over(boards, self.encoding, context.seed()), context, visit)
            });
        }
        self.solve(&Formula::new(problem, self.encoding, context.seed()), context, visit).map(drop)
    }
}

impl Certifier for Sat {
    fn require_certifiable(&self, problem: &Problem) -> Result<()> {
        self.supports(problem, Task::Count)
    }

    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified> {
        let (proofs, models) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let count = self.count_by(problem, context, |formula, visit| {
            let found = certify::check_all_models(problem, formula, context, visit)?;
            proofs.fetch_add(1, Ordering::Relaxed);
            models.fetch_add(found, Ordering::Relaxed);
            Ok(())
        })?;
        let certificate =
            certify::certificate(self.method, proofs.into_inner(), models.into_inner());
        Ok(Certified { count, certificate })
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
            Method::Varisat => "CNF in varisat, with one blocking clause per solution",
            Method::Cubes => "CNF split into cubes, each in a fresh varisat; threads and symmetry",
            Method::Batsat => {
                "CNF in batsat, a port of MiniSat, with one blocking clause per solution"
            }
            Method::Dpll => {
                "CNF in a textbook DPLL: unit propagation and backtracking, no learning"
            }
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        let with_varisat = Abilities::new().certified_by(self).with_costly_statistics();
        match self.method {
            Method::Varisat => with_varisat.encoded_by(self),
            // Which cubes get a formula depends on how far the search goes, so no size can be reported in
            // advance.
            Method::Cubes => with_varisat,
            Method::Batsat | Method::Dpll => {
                Abilities::new().compared_only_by_name().encoded_by(self)
            }
        }
    }

    fn lineage(&self) -> &str {
        cnf::LINEAGE
    }

    fn setup(&self) -> String {
        self.encoding.setup()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        if self.method == Method::Dpll {
            require_size(&self.name, problem, task, dpll::MAX_SIZE)?;
        }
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
            self.solve(formula, context, &mut visit).map(drop)
        })
    }
}
