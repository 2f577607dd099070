//! The SAT solvers that are compiled into this program. All of them get their formula from [`cnf`].

mod cdcl;
mod certify;
mod classes;
mod cubes;
mod dpll;
pub mod explain;
pub mod incremental;
mod log;
mod method;
mod models;
mod proof_writer;
pub mod refute;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::board::symmetry::Symmetry;
use crate::board::{Problem, Solution, validate};
use crate::cnf::{self, Encoding, Formula, Scheme, UserEncoder};
use crate::contract::trace::{Step, Trace, Traceable};
use crate::contract::{
    Abilities, Certified, Certifier, ClassCounter, Context, Solver, Task, Visitor, continue_if,
    first_of, require_size,
};
use crate::error::{Error, Result};
use cdcl::Cdcl;
use classes::Classes;
use cubes::Split;
use dpll::Dpll;
use log::SearchLog;
pub(crate) use method::Method;

/// A callback that gets the indices of the queens in each model.
type ModelVisitor<'a> = dyn FnMut(&[usize]) -> Result<ControlFlow<()>> + 'a;

pub struct Sat {
    name: String,
    method: Method,
    encoding: Encoding,
}

impl Sat {
    /// The solver with the plain name of `method`, which uses the pairwise encoding.
    pub(crate) fn pairwise(method: Method) -> Self {
        Self { name: method.name().into(), method, encoding: Encoding::PAIRWISE }
    }

    /// The solvers for `method`: one under its plain name, and one for each encoding, such as `sat:product`.
    pub(crate) fn variants(method: Method) -> impl Iterator<Item = Self> {
        let variant = move |encoding| Self {
            name: format!("{}:{encoding}", method.name()),
            method,
            encoding,
        };
        std::iter::once(Self::pairwise(method)).chain(Encoding::all().map(variant))
    }

    /// The solver with a name such as `sat:product+lex`, whose encoding may be one of the `users`'. `None` if
    /// the name is not that of a SAT solver.
    pub fn named(name: &str, users: &[Arc<dyn UserEncoder>]) -> Result<Option<Self>> {
        let Some((method, encoding)) = Method::split_from(name) else { return Ok(None) };
        let encoding = Encoding::parse(encoding, users)?;
        if method == Method::Cubes && encoding.breaks_symmetry() {
            return Err(Error::Input(format!(
                "sat-cubes uses the board's symmetry itself, so it cannot take {encoding}"
            )));
        }
        Ok(Some(Self { name: format!("{}:{encoding}", method.name()), method, encoding }))
    }

    /// A solver of this `name` for `encoding`. It is varisat, unless the name starts with another's.
    pub fn with_encoding(name: &str, encoding: Encoding) -> Self {
        let method = Method::split_from(name).map_or(Method::Varisat, |(method, _)| method);
        Self { name: name.into(), method, encoding }
    }

    /// Passes the solution of each model of `formula` to `visit`. The result is `Break` if `visit` ended the
    /// search.
    fn solve(
        &self,
        problem: &Problem,
        formula: &Formula,
        context: &Context,
        trace: Option<&mut Trace>,
        visit: &mut Visitor<'_>,
    ) -> Result<ControlFlow<()>> {
        context.check()?;
        let visit_model =
            &mut |queens: &[usize]| Ok(visit(&self.solution_in(problem, formula, queens)?));
        match self.method {
            Method::Varisat | Method::Cubes => {
                models::visit_all(formula, context, None, visit_model)
            }
            Method::Batsat => incremental::visit_models(formula, context, visit_model),
            Method::Dpll | Method::Cdcl => {
                let mut clauses = Vec::new();
                let size = formula.emit(context, &mut |clause| clauses.push(clause.to_vec()))?;
                size.report_to(context);
                let (variables, log) = (size.variables as usize, SearchLog::new(context, trace));
                if self.method == Method::Dpll {
                    Dpll::new(formula, variables, clauses, log).visit_models(visit_model)
                } else {
                    Cdcl::new(variables, log).visit_models(formula, clauses, visit_model)
                }
            }
        }
    }

    /// The placement of a model's `queens`. That of a user's formula is validated, also while counting.
    fn solution_in(
        &self,
        problem: &Problem,
        formula: &Formula,
        queens: &[usize],
    ) -> Result<Solution> {
        match (formula.decode(queens), self.encoding.user()) {
            (Some(solution), None) => Ok(solution),
            (None, None) => {
                Err(Error::Check(format!("a model of {} is not a placement", self.name)))
            }
            (Some(solution), Some(_)) => match validate(problem, &solution) {
                Ok(()) => Ok(solution),
                Err(violation) => Err(Error::InvalidPlacement(violation.to_string())),
            },
            (None, Some(_)) => {
                Err(Error::InvalidPlacement("a row has no queen, or several".into()))
            }
        }
    }

    /// The formula that a count gets. varisat always counts on the unshuffled one.
    fn formula_to_count(&self, problem: &Problem, context: &Context) -> Result<Formula> {
        let seed = if self.method == Method::Varisat { None } else { context.seed() };
        Formula::new(problem, &self.encoding, seed, context)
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
                solve(&Formula::within(problem, boards, &self.encoding, None, context)?, visit)
            });
        }
        let formula = self.formula_to_count(problem, context)?;
        let (mut count, mut classes) = (0, Classes::new(formula.broken_symmetries()));
        solve(&formula, &mut |solution| count += classes.weight_of(solution))?;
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
                let formula =
                    Formula::within(problem, boards, &self.encoding, context.seed(), context)?;
                self.solve(problem, &formula, context, None, visit)
            });
        }
        let formula = Formula::new(problem, &self.encoding, context.seed(), context)?;
        if task == Task::First || !self.encoding.breaks_symmetry() {
            return self.solve(problem, &formula, context, None, visit).map(drop);
        }
        let mut classes = Classes::new(formula.broken_symmetries());
        let mut visit_class =
            |solution: &Solution| classes.if_new(solution).iter().try_for_each(&mut *visit);
        self.solve(problem, &formula, context, None, &mut visit_class).map(drop)
    }
}

impl ClassCounter for Sat {
    fn count_classes(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        let symmetries = Symmetry::group_of(problem);
        let mut classes = Classes::new(&symmetries);
        let _ = self.solve(
            problem,
            &self.formula_to_count(problem, context)?,
            context,
            None,
            &mut |solution| {
                classes.if_new(solution);
                ControlFlow::Continue(())
            },
        )?;
        Ok(classes.count() as u128)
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
        let certificate = certify::certificate(self, proofs.into_inner(), models.into_inner());
        Ok(Certified { count, certificate })
    }
}

impl Traceable for Sat {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let formula = Formula::new(problem, &self.encoding, context.seed(), context)?;
        trace.variables = Some(formula.queens().into());
        let (goes_on, mut last) = (!trace.stops_at_first, None);
        let _ = self.solve(problem, &formula, context, Some(trace), &mut |solution| {
            last = Some(solution.squares());
            continue_if(goes_on)
        })?;
        // A page whose recording ends early shows this solution as its last step.
        for (color, squares) in last.into_iter().flatten().enumerate() {
            for square in squares {
                trace.path.push(Step { depth: trace.path.len(), color, square, forced: false });
            }
        }
        Ok(())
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
            Method::Cdcl => {
                "CNF in a textbook CDCL: watched literals, clause learning and backjumping"
            }
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        let basic = Abilities::new().with_any_rules();
        let with_varisat = basic.certified_by(self).with_costly_statistics();
        let abilities = match self.method {
            // Which cubes get a formula depends on how far the search goes, so no size can be reported in
            // advance.
            Method::Cubes if self.encoding.user().is_none() => return with_varisat,
            Method::Cubes => return with_varisat.encoded_by(&self.encoding),
            Method::Varisat => with_varisat,
            Method::Batsat | Method::Dpll | Method::Cdcl => basic.compared_only_by_name(),
        };
        // The board can show only those variables that are squares.
        let is_traceable = matches!(self.method, Method::Dpll | Method::Cdcl)
            && matches!(self.encoding, Encoding { scheme: Scheme::Direct(_), breaking: None });
        let abilities = abilities.encoded_by(&self.encoding).classes_counted_by(self);
        if is_traceable { abilities.traced_by(self) } else { abilities }
    }

    fn lineage(&self) -> &str {
        self.encoding.lineage()
    }

    fn setup(&self) -> String {
        self.encoding.setup()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        if self.method == Method::Dpll {
            require_size(&self.name, problem, task, dpll::MAX_SIZE)?;
        }
        cnf::require_encodable(&self.name, problem, task, &self.encoding)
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
            self.solve(problem, formula, context, None, &mut visit).map(drop)
        })
    }
}
