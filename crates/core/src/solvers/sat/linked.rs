//! `batsat` and `dpll`: the same formula as `sat`, in two other solvers.

use super::dpll::{Dpll, ModelVisitor};
use super::incremental::Incremental;
use super::variants::named_encodings;
use crate::board::Problem;
use crate::cnf::{self, Encoding, Formula, Literal};
use crate::contract::{Abilities, Context, Encoder, Solver, Task, Visitor, require_size};
use crate::error::{Error, Result};

/// The largest board for `dpll`. It recurses once for each variable, so the stack limits the size.
const MAX_DPLL_SIZE: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Backend {
    Batsat,
    Dpll,
}

/// A solver that passes the CNF formula to a `Backend` that is compiled into this program.
pub(crate) struct Linked {
    name: String,
    backend: Backend,
    encoding: Encoding,
}

impl Linked {
    /// The solvers for `backend`: one under its plain name, and one for each encoding, such as
    /// `batsat:product`.
    pub fn variants(backend: Backend) -> impl Iterator<Item = Self> {
        let family = if backend == Backend::Batsat { "batsat" } else { "dpll" };
        named_encodings(family).map(move |(name, encoding)| Self { name, backend, encoding })
    }
}

impl Encoder for Linked {
    fn encode(
        &self,
        problem: &Problem,
        context: &Context,
        add_clause: &mut dyn FnMut(&[Literal]),
    ) -> Result<usize> {
        Ok(Formula::new(problem, self.encoding, None).emit(context, add_clause)?.variables as usize)
    }
}

impl Solver for Linked {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        match self.backend {
            Backend::Batsat => {
                "CNF in batsat, a port of MiniSat, with one blocking clause per solution"
            }
            Backend::Dpll => {
                "CNF in a textbook DPLL: unit propagation and backtracking, no learning"
            }
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().compared_only_by_name().encoded_by(self)
    }

    fn lineage(&self) -> &str {
        cnf::LINEAGE
    }

    fn setup(&self) -> String {
        self.encoding.setup()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        if self.backend == Backend::Dpll {
            require_size(&self.name, problem, task, MAX_DPLL_SIZE)?;
        }
        cnf::require_encodable(&self.name, problem, task, self.encoding)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        context.check()?;
        let formula = Formula::new(problem, self.encoding, context.seed());
        let mut visit_model = |queens: &[Literal]| match formula.decode(queens) {
            Some(solution) => Ok(visit(&solution)),
            None => Err(Error::Check(format!("a model of {} is not a placement", self.name))),
        };
        match self.backend {
            Backend::Batsat => block_one_by_one(&formula, context, &mut visit_model),
            Backend::Dpll => Dpll::new(&formula, context)?.visit_models(&mut visit_model),
        }
    }
}

fn block_one_by_one(
    formula: &Formula,
    context: &Context,
    visit: &mut ModelVisitor<'_>,
) -> Result<()> {
    let mut solver = Incremental::new(context);
    formula.emit(context, &mut |clause| solver.add(clause))?.report_to(context);
    while solver.solve(&[])? {
        let true_variables =
            (0..formula.queens().len()).filter(|&variable| solver.is_true(variable));
        let queens: Vec<_> = true_variables.map(Literal::positive).collect();
        if visit(&queens)?.is_break() {
            break;
        }
        solver.add(&queens.into_iter().map(|queen| !queen).collect::<Vec<_>>());
    }
    solver.report_statistics();
    Ok(())
}
