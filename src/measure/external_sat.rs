//! Timing a DIMACS solver on our formula, and validating its model.

use std::io::{BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::sample::{Outcome, Request, Sample, crash, nanoseconds};
use crate::cnf::{Encoding, Formula, dimacs};
use crate::process::{self, CommandLine, Limits};
use crate::{Context, Error, Result};

/// In a command, the name of a file with the formula. Without it, the formula is on standard input.
const FILE_PLACEHOLDER: &str = "{cnf}";

/// The time is that of the solver's process: reading the formula counts, and writing it does not.
pub(super) fn sample(
    command: &CommandLine,
    encoding: Encoding,
    request: Request<'_>,
    cancel: &Arc<AtomicBool>,
) -> Result<Sample> {
    let formula = Formula::of(request.problem, encoding, request.seed);
    let context = Context::new().with_cancel_flag(Arc::clone(cancel));
    let (mut input, mut file) = (Vec::new(), None);
    let (size, command) = if command.mentions(FILE_PLACEHOLDER) {
        let created = tempfile::Builder::new()
            .suffix(".cnf")
            .tempfile()
            .map_err(Error::io("create a temporary file"))?;
        let file = file.insert(created);
        let mut out = BufWriter::new(file.as_file());
        let size = dimacs::write(&formula, &mut out, &context)?;
        out.flush().map_err(Error::io("write the formula"))?;
        (size, command.filled_in(FILE_PLACEHOLDER, &file.path().to_string_lossy()))
    } else {
        (dimacs::write(&formula, &mut input, &context)?, command.clone())
    };

    let limits = Limits {
        timeout: request.timeout,
        output_bytes: (64 << 20) + 16 * size.variables as usize,
        cancel,
    };
    let finished = process::run(command.to_command(), input, limits)?;
    let mut sample = Sample::of_process(&finished, |code, output| {
        match dimacs::read_answer(&String::from_utf8_lossy(output), code) {
            Ok(None) => Outcome::NoSolution,
            Ok(Some(model)) => match formula.decode(&formula.queens_in(&model)) {
                Some(solution) => Outcome::of_placement(request.problem, Some(&solution)),
                None => Outcome::Invalid("its model does not have one queen in each row".into()),
            },
            Err(_) if ![0, 10, 20].contains(&code) => crash(&finished),
            Err(cause) => Outcome::BadOutput(cause),
        }
    });
    sample.cost.variables = Some(size.variables);
    sample.cost.clauses = Some(size.clauses);
    sample.cost.encode_ns = Some(nanoseconds(size.encode_time));
    Ok(sample)
}
