//! A user's own program as a solver.

use super::exit_code;
use crate::board::{Candidates, Problem, Solution, Square};
use crate::contract::{Abilities, Context, Solver, Task, require_size, require_task};
use crate::error::{Error, Result};
use crate::formats::grid::{NUMBERS, write_rows};
use crate::formats::placements;
use crate::formats::text::{self, Text};
use crate::programs::{Program, fingerprint};
use crate::sys::wording::excerpt;

/// The largest board that is written out square by square.
const MAX_GRID: usize = 4096;

pub(crate) struct ProgramSolver {
    name: String,
    program: Program,
    lineage: String,
    fingerprint: String,
}

impl ProgramSolver {
    pub fn new(name: String, program: Program) -> Self {
        // Two names for one command are one witness, and so are `mine:a` and `mine:b`.
        let lineage = match name.split_once(':') {
            Some((family, _)) => family.into(),
            None => program.command().to_string(),
        };
        Self { name, lineage, fingerprint: fingerprint(program.command()), program }
    }

    /// What the program prints for `problem`.
    fn run(&self, problem: &Problem, task: Task, context: &Context) -> Result<Text> {
        self.supports(problem, task)?;
        let bounds = context.bounds(text::MAX_BYTES as usize);
        let finished = self.program.run(problem.size(), input_for(problem)?, bounds)?;
        match exit_code(&finished, context)? {
            0 => Ok(Text::from_bytes("output", &finished.stdout)),
            _ => Err(Error::Crashed(finished.last_words())),
        }
    }
}

/// The size, and then a number grid unless the board is open.
fn input_for(problem: &Problem) -> Result<String> {
    let size = problem.size();
    if problem.is_open() {
        return Ok(format!("{size}\n"));
    }
    // A number grid has no queens, but blocking what they attack leaves the same solutions.
    let candidates = Candidates::of(problem);
    let ruled_out =
        Square::all(size).filter(|square| !candidates.allows(square.row(), square.column()));
    Ok(format!(
        "{size}\n{}",
        write_rows(&Problem::open(size).with_blocked(ruled_out)?, &NUMBERS, " ")
    ))
}

impl Solver for ProgramSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count, Task::First]).running_a_program()
    }

    fn lineage(&self) -> &str {
        &self.lineage
    }

    fn setup(&self) -> String {
        self.program.command().to_string()
    }

    fn engine_version(&self) -> String {
        self.fingerprint.clone()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        require_size(
            &self.name,
            problem,
            task,
            if problem.is_open() { usize::MAX } else { MAX_GRID },
        )
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        let output = self.run(problem, Task::Count, context)?;
        let output = output.content().trim();
        output
            .parse()
            .map_err(|_| Error::Unreadable(format!("expected a count, found {}", excerpt(output))))
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        let output = self.run(problem, Task::First, context)?;
        let found = placements::read(&output, false)
            .map_err(|cause| Error::Unreadable(cause.to_string()))?;
        match (&found.all[..], found.says_none) {
            ([], true) => Ok(None),
            ([placement], false) => match placement.to_solution(problem.size()) {
                Ok(solution) => Ok(Some(solution)),
                Err(violation) => Err(Error::InvalidPlacement(violation.to_string())),
            },
            (all, _) => Err(Error::Unreadable(format!(
                "expected one placement or \"no solution\", found {} placements",
                all.len()
            ))),
        }
    }
}
