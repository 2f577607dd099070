//! A SAT solver with the competition's output, which gets our formula.

use std::io::{BufWriter, Write};

use super::exit_code;
use crate::board::{Problem, Solution};
use crate::contract::{Abilities, Context, Solver, Task, require_task};
use crate::error::{Error, Result};
use crate::model::cnf::{self, Encoding, Formula, FormulaSize, dimacs};
use crate::programs::fingerprint;
use crate::sys::process::{self, CommandLine, Finished};

/// In a command, the name of a file with the formula. Without it, the formula is on standard input.
const FILE_PLACEHOLDER: &str = "{cnf}";
/// What the solver may print: its log, and a literal for each variable.
const LOG_BYTES: usize = 64 << 20;
const BYTES_PER_LITERAL: usize = 16;
/// For nothing said, satisfiable and unsatisfiable.
const ORDERLY_EXIT_CODES: [i32; 3] = [0, 10, 20];

pub(crate) struct DimacsSolver {
    name: String,
    command: CommandLine,
    encoding: Encoding,
    fingerprint: String,
}

impl DimacsSolver {
    pub fn new(name: String, command: CommandLine, encoding: Encoding) -> Self {
        Self { name, fingerprint: fingerprint(&command), command, encoding }
    }

    /// The time is that of the solver's process: reading the formula counts, and writing it does not.
    fn run(&self, formula: &Formula, context: &Context) -> Result<Finished> {
        let run = |command: &CommandLine, input, size: FormulaSize| {
            size.report_to(context);
            let bounds = context.bounds(LOG_BYTES + BYTES_PER_LITERAL * size.variables as usize);
            process::run(command.to_command(), input, bounds)
        };
        if !self.command.mentions(FILE_PLACEHOLDER) {
            let mut input = Vec::new();
            let size = dimacs::write(formula, &mut input, context)?;
            return run(&self.command, input, size);
        }
        let file = tempfile::Builder::new().suffix(".cnf").tempfile();
        let file = file.map_err(Error::io("create a temporary file"))?;
        let mut out = BufWriter::new(file.as_file());
        let size = dimacs::write(formula, &mut out, context)?;
        out.flush().map_err(Error::io("write the formula"))?;
        run(
            &self.command.filled_in(FILE_PLACEHOLDER, &file.path().to_string_lossy()),
            Vec::new(),
            size,
        )
    }
}

impl Solver for DimacsSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::First]).running_a_program()
    }

    fn lineage(&self) -> &str {
        cnf::LINEAGE
    }

    fn setup(&self) -> String {
        format!("{}, {}", self.command, self.encoding.setup())
    }

    fn engine_version(&self) -> String {
        self.fingerprint.clone()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        cnf::require_encodable(&self.name, problem, task, self.encoding)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        self.supports(problem, Task::First)?;
        let formula = Formula::of(problem, self.encoding, context.seed());
        let finished = self.run(&formula, context)?;
        let code = exit_code(&finished, context)?;
        match dimacs::read_answer(&String::from_utf8_lossy(&finished.stdout), code) {
            Ok(None) => Ok(None),
            Ok(Some(model)) => match formula.decode(&formula.queens_in(model)) {
                Some(solution) => Ok(Some(solution)),
                None => Err(Error::InvalidPlacement(
                    "its model does not have one queen in each row".into(),
                )),
            },
            Err(cause) if ORDERLY_EXIT_CODES.contains(&code) => Err(Error::Unreadable(cause)),
            Err(_) => Err(Error::Crashed(finished.last_words())),
        }
    }
}
