//! The order of the samples in a comparison, and which ones are left out.

use std::collections::HashMap;
use std::time::Duration;

use super::entrant::{Entrant, Executor};
use super::judge::{self, Evidence};
use super::log::Log;
use super::row::{Row, Status};
use super::sample::{Outcome, Request, Sample, nanoseconds};
use crate::formats::text::printable;
use crate::{Error, Problem, Result, Task, machine};

/// A problem, and what the CSV calls it.
pub(crate) struct Instance {
    pub name: String,
    pub problem: Problem,
}

pub(crate) struct Schedule<'a> {
    pub instances: Vec<Instance>,
    pub entrants: Vec<Entrant<'a>>,
    pub task: Task,
    pub rounds: u32,
    pub timeout: Duration,
    pub threads: usize,
    pub seed: u64,
}

impl Schedule<'_> {
    /// Takes every sample that `log` lacks. `starting` gets the instance and entrant of each turn.
    ///
    /// Each round on a problem runs all entrants in a new order, so that a change in the machine's
    /// speed falls on all of them alike.
    pub fn run(
        &self,
        executor: &mut impl Executor,
        log: &mut Log,
        mut starting: impl FnMut(&Instance, &str),
    ) -> Result<()> {
        let (mut random, cpu) = (fastrand::Rng::with_seed(self.seed), machine::cpu_name());
        // By entrant: the smallest open board on which a count timed out.
        let mut too_slow_from = vec![None; self.entrants.len()];
        for instance in &self.instances {
            let id = instance.problem.digest();
            let is_own = |row: &Row| {
                row.problem_id == id && row.problem == instance.name && row.task == self.task
            };
            let mut history: Vec<Vec<(u32, Status)>> = (self.entrants.iter())
                .map(|entrant| {
                    log.rows()
                        .iter()
                        .filter(|row| is_own(row) && row.solver == entrant.name())
                        .map(|row| (row.round, row.status))
                        .collect()
                })
                .collect();

            let mut order: Vec<_> = (0..self.entrants.len()).collect();
            let taken = (1..=self.rounds).try_for_each(|round| {
                random.shuffle(&mut order);
                order.iter().try_for_each(|&index| {
                    let entrant = &self.entrants[index];
                    starting(instance, entrant.name());
                    if history[index]
                        .iter()
                        .any(|&(done, status)| done == round || self.ends_the_rounds(status))
                    {
                        return Ok(());
                    }
                    let sample = self.sample(
                        executor,
                        entrant,
                        &instance.problem,
                        round,
                        too_slow_from[index],
                    )?;
                    let row = self.row(entrant, instance, &id, round, &cpu, sample);
                    history[index].push((round, row.status));
                    log.append(row)
                })
            });
            // Also after Ctrl-C, so that the rows so far are judged.
            cross_check(log, |row| row.problem_id == id && row.task == self.task)?;
            taken?;

            if self.task == Task::Count && instance.problem.is_open() {
                for (limit, history) in too_slow_from.iter_mut().zip(&history) {
                    if history.iter().any(|&(_, status)| status == Status::Timeout) {
                        *limit = Some(instance.problem.size().min(limit.unwrap_or(usize::MAX)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Refuses to continue `rows` that were taken under other settings, or on other boards of the same name.
    pub fn require_same_settings(&self, rows: &[Row]) -> Result<()> {
        let ids: HashMap<_, _> = self
            .instances
            .iter()
            .map(|instance| {
                ((instance.name.as_str(), instance.problem.size()), instance.problem.digest())
            })
            .collect();
        let colors = self.instances.first().map(|instance| instance.problem.colors());
        for row in rows {
            let differences = [
                (row.task != self.task, format!("--task {}", row.task)),
                (
                    Some(row.colors) != colors,
                    if row.colors == 2 { "--two-color" } else { "one color" }.into(),
                ),
                (row.threads != self.threads, format!("--threads {}", row.threads)),
                (row.seed != Some(self.seed_of(row.round.max(1))), "another --seed".into()),
                (
                    row.status == Status::Timeout
                        && row.cost.time_ns != Some(nanoseconds(self.timeout)),
                    "another --timeout".into(),
                ),
                (
                    ids.get(&(row.problem.as_str(), row.n)).is_some_and(|id| *id != row.problem_id),
                    format!("another board in {}", row.problem),
                ),
            ];
            if let Some((_, setting)) = differences.iter().find(|(differs, _)| *differs) {
                return Err(Error::Input(format!(
                    "--resume needs the same settings, but the CSV was made with {setting}"
                )));
            }
        }
        Ok(())
    }

    /// Whether more rounds would only repeat `status`. With `first`, another seed may be luckier.
    fn ends_the_rounds(&self, status: Status) -> bool {
        match status {
            Status::Ok | Status::Crash | Status::BadOutput => false,
            Status::Timeout => self.task == Task::Count,
            Status::Unsupported | Status::Skipped => true,
        }
    }

    /// Each round of `first` has its own seed. A count has no luck to sample.
    fn seed_of(&self, round: u32) -> u64 {
        if self.task == Task::First {
            self.seed.wrapping_add(u64::from(round) - 1)
        } else {
            self.seed
        }
    }

    fn sample(
        &self,
        executor: &mut impl Executor,
        entrant: &Entrant<'_>,
        problem: &Problem,
        round: u32,
        too_slow_from: Option<usize>,
    ) -> Result<Sample> {
        if let Some(size) = too_slow_from.filter(|&size| problem.is_open() && problem.size() > size)
        {
            return Ok(Outcome::Skipped(format!("timed out at n = {size}")).into());
        }
        if let Err(refusal) = entrant.supports(problem, self.task) {
            return Ok(Outcome::Unsupported(refusal.to_string()).into());
        }
        let seed = (self.task == Task::First).then(|| self.seed_of(round));
        let mut sample = executor.sample(
            entrant,
            Request {
                problem,
                task: self.task,
                threads: self.threads,
                seed,
                timeout: self.timeout,
            },
        )?;
        // An answer can slip in between the limit and the kill. It stays only if it is wrong.
        let late = sample.cost.time_ns > Some(nanoseconds(self.timeout))
            && judge::alone(problem, &sample.outcome).1.is_none();
        if late || sample.outcome == Outcome::TimedOut {
            sample.outcome = Outcome::TimedOut;
            (sample.cost.time_ns, sample.cost.iterations) = (Some(nanoseconds(self.timeout)), None);
        }
        Ok(sample)
    }

    fn row(
        &self,
        entrant: &Entrant<'_>,
        instance: &Instance,
        id: &str,
        round: u32,
        cpu: &str,
        sample: Sample,
    ) -> Row {
        let (verdict, objection) = judge::alone(&instance.problem, &sample.outcome);
        let (status, answer) = (sample.outcome.status(), sample.outcome.answer());
        let message = match sample.outcome {
            Outcome::TimedOut => format!("no answer within {} s", self.timeout.as_secs_f64()),
            Outcome::Crashed(cause)
            | Outcome::BadOutput(cause)
            | Outcome::Unsupported(cause)
            | Outcome::Skipped(cause) => cause,
            _ => objection.unwrap_or_default(),
        };
        Row {
            solver: entrant.name().into(),
            task: self.task,
            problem: instance.name.clone(),
            problem_id: id.into(),
            n: instance.problem.size(),
            colors: instance.problem.colors(),
            threads: self.threads,
            seed: Some(self.seed_of(round)),
            round,
            status,
            answer,
            verdict,
            clock: entrant.clock(),
            cost: sample.cost,
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: cpu.into(),
            simd: sample.simd.unwrap_or_default(),
            // One line per row keeps the file easy to read, and a torn last row easy to see.
            message: printable(&message),
        }
    }
}

/// Judges the answers to one problem against each other.
fn cross_check(log: &mut Log, concerns: impl Fn(&Row) -> bool) -> Result<()> {
    let mut evidence = Evidence::default();
    for row in log.rows().iter().filter(|row| concerns(row)) {
        row.answer.into_iter().for_each(|answer| evidence.add(&row.solver, answer, row.verdict));
    }
    log.revise(|row| {
        let verdict = row
            .answer
            .filter(|_| concerns(row))
            .map_or(row.verdict, |answer| evidence.judge(answer, row.verdict));
        std::mem::replace(&mut row.verdict, verdict) != verdict
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;
    use crate::measure::IfExists;

    /// A solver, a size and a seed.
    type Turn = (String, usize, Option<u64>);

    /// `array` times out from n = 5 on. Every other sample says that there is no solution.
    struct Scripted(Vec<Turn>);

    impl Executor for Scripted {
        fn sample(&mut self, entrant: &Entrant<'_>, request: Request<'_>) -> Result<Sample> {
            let size = request.problem.size();
            self.0.push((entrant.name().into(), size, request.seed));
            Ok(if entrant.name() == "array" && size >= 5 {
                Outcome::TimedOut
            } else {
                Outcome::NoSolution
            }
            .into())
        }
    }

    fn run(task: Task, seed: u64) -> (Vec<Turn>, Vec<Row>) {
        let (registry, folder) = (Registry::standard(), tempfile::tempdir().unwrap());
        let entrants = ["array", "column", "bitmask", "join"]
            .map(|name| Entrant::Registered(registry.get(name).unwrap()));
        let instances = (4..=7)
            .map(|size| Instance { name: "open".into(), problem: Problem::open(size) })
            .collect();
        let schedule = Schedule {
            instances,
            entrants: entrants.into(),
            task,
            rounds: 3,
            timeout: Duration::from_secs(1),
            threads: 1,
            seed,
        };
        let (mut executor, mut log) = (
            Scripted(Vec::new()),
            Log::open(&folder.path().join("log.csv"), IfExists::Refuse, |_| Ok(())).unwrap(),
        );
        schedule.run(&mut executor, &mut log, |_, _| {}).unwrap();
        let taken = executor.0.clone();
        schedule.run(&mut executor, &mut log, |_, _| {}).unwrap();
        assert_eq!(executor.0, taken, "a second run must find nothing to do");
        (taken, log.rows().to_vec())
    }

    fn statuses(rows: &[Row], solver: &str) -> Vec<(usize, Status)> {
        rows.iter().filter(|row| row.solver == solver).map(|row| (row.n, row.status)).collect()
    }

    #[test]
    fn a_count_that_times_out_skips_the_larger_sizes() {
        let (_, rows) = run(Task::Count, 0);
        assert_eq!(
            statuses(&rows, "array")[3..],
            [(5, Status::Timeout), (6, Status::Skipped), (7, Status::Skipped)]
        );
        assert_eq!(statuses(&rows, "column").len(), 12);
    }

    #[test]
    fn first_skips_nothing_and_has_a_seed_per_round() {
        let (taken, rows) = run(Task::First, 10);
        let seeds: Vec<_> = taken
            .iter()
            .filter(|(solver, size, _)| solver == "array" && *size == 7)
            .map(|turn| turn.2)
            .collect();
        assert_eq!(seeds, [Some(10), Some(11), Some(12)]);
        assert_eq!(statuses(&rows, "join"), [4, 5, 6, 7].map(|size| (size, Status::Unsupported)));
    }

    #[test]
    fn solvers_are_interleaved_in_an_order_that_the_seed_fixes() {
        let (taken, rows) = run(Task::Count, 1);
        assert_eq!(taken, run(Task::Count, 1).0);
        assert_ne!(taken, run(Task::Count, 2).0);
        assert!(rows.is_sorted_by_key(|row| (row.n, row.round)));
    }
}
