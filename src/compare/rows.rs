//! Turning a sample into a CSV row, and recognizing the rows of a solver.

use queenlab_core::board::Problem;
use queenlab_core::cnf::{Formula, Inference};
use queenlab_core::contract::{Context, Counter, External, Solver, nanoseconds};
use queenlab_core::formats::cells::or_empty;
use queenlab_core::instances::Instance;
use queenlab_core::sys::machine;
use queenlab_core::sys::wording::printable;

use super::Comparison;
use super::sample::{Outcome, Sample};
use crate::measurements::{Clock, Row, SCHEMA, Verdict};

/// The size of the open board on which an encoding's unit propagation is tried.
const INFERENCE_SIZE: usize = 8;

/// A solver in a comparison, with the setup, engine version and build that identify it in its rows.
pub(super) struct SolverIdentity<'a> {
    pub solver: &'a dyn Solver,
    pub setup: String,
    pub engine_version: String,
    pub build: String,
    /// What unit propagation infers from its formula, if it has one.
    pub inference: String,
}

impl SolverIdentity<'_> {
    /// Whether `row` is a sample of this solver with the same setup, engine version and build. Rows of
    /// schemas before 3 name no build, so an empty build matches any.
    pub fn matches(&self, row: &Row) -> bool {
        row.solver == self.solver.name()
            && row.setup == self.setup
            && row.engine_version == self.engine_version
            && (row.build == self.build || row.build.is_empty())
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn identities(&self) -> Vec<SolverIdentity<'a>> {
        let cell = |text: &str| printable(text.trim());
        let identity = |&solver: &&'a dyn Solver| SolverIdentity {
            solver,
            setup: cell(&solver.setup()),
            engine_version: cell(&solver.engine_version()),
            build: cell(solver.abilities().external().map_or("", External::build)),
            inference: or_empty(self.inference_of(solver)),
        };
        self.solvers.iter().map(identity).collect()
    }

    /// What unit propagation infers depends on the encoding, and hardly on the board. So one small board shows it.
    fn inference_of(&self, solver: &dyn Solver) -> Option<Inference> {
        let (encoding, context) = (solver.abilities().encoding()?, Context::new());
        let rules = self.instances.first().map(|board| board.problem.rules());
        let small = Problem::open_with(INFERENCE_SIZE, rules.unwrap_or_default());
        let mut boards =
            [&small].into_iter().chain(self.instances.iter().map(|board| &board.problem));
        let has_a_formula =
            |board: &&Problem| encoding.user().is_none_or(|user| user.supports(board).is_ok());
        let board =
            boards.find(has_a_formula).filter(|board| board.size() <= Inference::MAX_SIZE)?;
        Inference::from_formula(&Formula::new(board, encoding, None, &context).ok()?, &context).ok()
    }

    pub(super) fn row(
        &self,
        identity: &SolverIdentity<'_>,
        instance: &Instance,
        problem_id: &str,
        round: u32,
        sample: Sample,
    ) -> Row {
        let abilities = identity.solver.abilities();
        let status = sample.outcome.status();
        let mut number = None;
        let mut verdict = Verdict::Unchecked;
        let message = match sample.outcome {
            Outcome::Answered(answer) => {
                let (first_verdict, reason) = answer.judge(&instance.problem);
                number = Some(answer.number());
                verdict = first_verdict;
                reason
            }
            Outcome::TimedOut => format!("no answer within {} s", self.timeout.as_secs_f64()),
            Outcome::EncoderTimedOut => "the encoder did not end within its time limit".into(),
            Outcome::OutOfMemory => {
                format!("it needed more than {} MB", self.memory_bytes.unwrap_or(0) / 1_000_000)
            }
            Outcome::Crashed(cause)
            | Outcome::BadOutput(cause)
            | Outcome::Unsupported(cause)
            | Outcome::Skipped(cause)
            | Outcome::GaveUp(cause) => cause,
        };
        let counters = sample.counters;
        let takes_seed = abilities.external().is_none_or(External::takes_seed);
        Row {
            schema: SCHEMA,
            solver: identity.solver.name().into(),
            task: self.task,
            problem: instance.name.clone(),
            problem_id: problem_id.into(),
            n: instance.problem.size(),
            colors: instance.problem.colors(),
            threads: self.threads_for(identity.solver),
            seed: takes_seed.then_some(self.seed_for(round)),
            round,
            status,
            answer: number,
            verdict,
            time_ns: sample.time.map(nanoseconds),
            iterations: sample.iterations,
            clock: if abilities.runs_a_program() { Clock::Process } else { Clock::Solver },
            cpu_ns: sample.cpu_time.map(nanoseconds),
            peak_rss_bytes: sample.peak_memory,
            nodes: counters.get(Counter::Nodes),
            variables: counters.get(Counter::Variables),
            clauses: counters.get(Counter::Clauses),
            encode_ns: counters.get(Counter::EncodeNs),
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: machine::cpu_name().into(),
            simd: sample.simd.unwrap_or_default(),
            // The message is put on one line. One line per row keeps the file easy to read, and makes a last
            // row that was cut off easy to detect.
            message: printable(&message),
            setup: identity.setup.clone(),
            lineage: printable(identity.solver.lineage()),
            engine_version: identity.engine_version.clone(),
            reported_ns: counters.get(Counter::ReportedNs),
            family: or_empty(instance.origin.map(|origin| origin.family)),
            parameter: or_empty(instance.origin.map(|origin| origin.parameter)),
            instance: instance.origin.map(|origin| origin.instance),
            decisions: counters.get(Counter::Decisions),
            conflicts: counters.get(Counter::Conflicts),
            checks: counters.get(Counter::Checks),
            steps: counters.get(Counter::Steps),
            timeout_ns: Some(nanoseconds(self.timeout)),
            memory_limit_bytes: self.memory_bytes,
            build: identity.build.clone(),
            jobs: Some(self.jobs),
            study: printable(&self.study),
            boards: Some(self.instances.len()),
            shard: self.shard.map(|shard| shard.index),
            shards: self.shard.map(|shard| shard.count),
            unique: self.unique,
            rules: instance.problem.rules().to_string(),
            propagations: counters.get(Counter::Propagations),
            encoder_ns: counters.get(Counter::EncoderNs),
            inference: identity.inference.clone(),
        }
    }
}
