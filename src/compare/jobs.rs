//! Taking the samples of a schedule, one after the other or in parallel. A job is one of the threads that
//! take samples.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use queenlab_core::contract::Task;
use queenlab_core::error::Result;
use queenlab_core::instances::Instance;

use super::executor::Executor;
use super::sample::{Request, Sample};
use super::schedule::{Schedule, Turn};
use super::{Comparison, Log, cores};

impl Comparison<'_> {
    /// Takes every sample that `log` does not have yet. `on_turn` is called with the board and the solver's
    /// name as each turn begins, so that the caller can show progress.
    pub(crate) fn take_samples(
        &self,
        executor: &impl Executor,
        log: &mut Log,
        on_turn: impl Fn(&Instance, &str) + Sync,
    ) -> Result<()> {
        let schedule = Mutex::new(Schedule::new(self, log));
        let lock = || schedule.lock().unwrap_or_else(PoisonError::into_inner);
        let turn_has_ended = Condvar::new();
        let announce =
            |turn: Turn| on_turn(&self.instances[turn.board], self.solvers[turn.solver].name());

        let take_turns = || -> Result<()> {
            loop {
                let Some(turn) = lock().start_next(announce)? else { return Ok(()) };
                let sample = self.sample(turn, executor);
                let must_wait = |schedule: &mut Schedule<'_>| {
                    sample.as_ref().is_ok_and(|sample| schedule.must_wait(turn, sample))
                };
                let waited = turn_has_ended.wait_while(lock(), must_wait);
                let mut schedule = waited.unwrap_or_else(PoisonError::into_inner);
                let recorded = schedule.finish(turn, sample.as_ref().ok().cloned());
                turn_has_ended.notify_all();
                sample.and(recorded)?;
            }
        };
        // After an error the other jobs still record the samples that they are taking.
        let outcome = self.in_each_job(|| take_turns().inspect_err(|_| lock().stop()));
        schedule.into_inner().unwrap_or_else(PoisonError::into_inner).close().and(outcome)
    }

    /// Runs `work` once for each job, in parallel. If there are enough cores, each job is pinned to cores of
    /// its own.
    fn in_each_job(&self, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
        if self.jobs == 1 {
            return work();
        }
        let cores = cores::allowed();
        let run_job = |job: usize| {
            if cores.len() >= self.jobs * self.threads {
                cores::pin_to(&cores[job * self.threads..][..self.threads]);
            }
            work()
        };
        thread::scope(|scope| {
            let jobs: Vec<_> =
                (0..self.jobs).map(|job| scope.spawn(move || run_job(job))).collect();
            jobs.into_iter().try_for_each(|job| {
                job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn sample(&self, turn: Turn, executor: &impl Executor) -> Result<Sample> {
        let solver = self.solvers[turn.solver];
        let is_seeded = self.task == Task::First || solver.abilities().runs_a_program();
        let request = Request {
            problem: &self.instances[turn.board].problem,
            task: self.task,
            unique: self.unique,
            threads: self.threads_for(solver),
            seed: is_seeded.then_some(self.seed_for(turn.round)),
            timeout: self.timeout,
            memory_bytes: self.memory_bytes,
            // The extra solve for statistics is needed only in the first round, unless the rounds are seeded.
            // Unseeded rounds would only repeat the same figures.
            wants_statistics: is_seeded || turn.round == 1,
        };
        executor.sample_within_limits(solver, request)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use queenlab_core::checkpoint::Shard;
    use queenlab_core::contract::Solver;
    use queenlab_core::solvers::Registry;

    use super::super::sample::Outcome;
    use super::*;
    use crate::compare::answer::Answer;
    use crate::measurements::{Row, Status};

    /// A sample that was asked for: the name of the solver, the size of the board, and the seed.
    type Taken = (String, usize, Option<u64>);

    /// A fake executor that records each request. It pretends that `array` needs n seconds for a board of
    /// size n, and every answer that it gives is "no solution".
    #[derive(Default)]
    struct Scripted(Mutex<Vec<Taken>>);

    impl Executor for Scripted {
        fn sample(&self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
            let size = request.problem.size();
            self.0.lock().unwrap().push((solver.name().into(), size, request.seed));
            // This lets samples that run side by side end in any order.
            thread::sleep(Duration::from_micros(fastrand::u64(..500)));
            let is_slow = solver.name() == "array" && size as u64 > request.timeout.as_secs();
            Ok(if is_slow { Outcome::TimedOut } else { Outcome::Answered(Answer::NoSolution) }
                .into())
        }
    }

    fn comparison(registry: &Registry, task: Task, seed: u64) -> Comparison<'_> {
        let solvers =
            ["array", "column", "bitmask", "join"].map(|name| registry.get(name).unwrap());
        let comparison = Comparison::new(task).with_sizes(4..=7).with_rounds(3).with_seed(seed);
        Comparison { solvers: solvers.into(), ..comparison.with_timeout(Duration::from_secs(4)) }
    }

    /// Runs `comparison`, and returns the samples that it took to complete `log`.
    fn take(comparison: &Comparison<'_>, log: &mut Log) -> Vec<Taken> {
        let executor = Scripted::default();
        comparison.take_samples(&executor, log, |_, _| {}).unwrap();
        executor.0.into_inner().unwrap()
    }

    fn run(comparison: &Comparison<'_>) -> (Vec<Taken>, Vec<Row>) {
        let mut log = Log::default();
        let taken = take(comparison, &mut log);
        assert_eq!(take(comparison, &mut log), [], "a second run must find nothing to do");
        (taken, log.rows().to_vec())
    }

    fn statuses(rows: &[Row], solver: &str) -> Vec<(usize, Status)> {
        rows.iter().filter(|row| row.solver == solver).map(|row| (row.n, row.status)).collect()
    }

    fn in_any_order(rows: &[Row]) -> Vec<(&str, usize, u32, Status, &str)> {
        let mut samples: Vec<_> = rows
            .iter()
            .map(|row| (&*row.solver, row.n, row.round, row.status, &*row.message))
            .collect();
        samples.sort_unstable();
        samples
    }

    #[test]
    fn a_count_that_times_out_skips_the_larger_sizes() {
        let (_, rows) = run(&comparison(&Registry::standard(), Task::Count, 0));
        assert_eq!(
            statuses(&rows, "array")[3..],
            [(5, Status::Timeout), (6, Status::Skipped), (7, Status::Skipped)]
        );
        assert_eq!(statuses(&rows, "column").len(), 12);
    }

    #[test]
    fn first_skips_nothing_and_has_a_seed_per_round() {
        let (taken, rows) = run(&comparison(&Registry::standard(), Task::First, 10));
        let of_array = taken.iter().filter(|(solver, size, _)| solver == "array" && *size == 7);
        assert_eq!(of_array.map(|turn| turn.2).collect::<Vec<_>>(), [Some(10), Some(11), Some(12)]);
        assert_eq!(statuses(&rows, "join"), [4, 5, 6, 7].map(|size| (size, Status::Unsupported)));
    }

    #[test]
    fn solvers_are_interleaved_in_an_order_that_the_seed_fixes() {
        let registry = Registry::standard();
        let with_seed = |seed| run(&comparison(&registry, Task::Count, seed));
        let (taken, rows) = with_seed(1);
        assert_eq!(taken, with_seed(1).0);
        assert_ne!(taken, with_seed(2).0);
        assert!(rows.is_sorted_by_key(|row| (row.n, row.round)));
    }

    #[test]
    fn any_number_of_jobs_gives_the_rows_of_a_plain_run() {
        let registry = Registry::standard();
        for (task, seed) in (0..10).flat_map(|seed| [(Task::Count, seed), (Task::First, seed)]) {
            let plain = comparison(&registry, task, seed);
            let (_, expected) = run(&plain);
            for jobs in [2, 7, 30] {
                let (_, rows) = run(&Comparison { jobs, ..plain.clone() });
                assert_eq!(in_any_order(&rows), in_any_order(&expected), "{jobs} jobs");
            }
        }
    }

    #[test]
    fn the_shards_have_whole_boards_and_make_up_the_study() {
        let registry = Registry::standard();
        let whole = comparison(&registry, Task::First, 3);
        let shards = [1, 2, 3].map(|index| {
            run(&Comparison { shard: Some(Shard { index, count: 3 }), ..whole.clone() }).1
        });
        assert!(shards[0].iter().all(|row| [4, 7].contains(&row.n)));
        assert_eq!(in_any_order(&shards.concat()), in_any_order(&run(&whole).1));
    }

    #[test]
    fn a_longer_limit_takes_only_what_the_shorter_one_has_left_out() {
        let registry = Registry::standard();
        let short = comparison(&registry, Task::Count, 0);
        let long = short.clone().with_timeout(Duration::from_secs(5));
        let mut log = Log::default();
        take(&short, &mut log);
        let sizes = take(&long, &mut log).into_iter().map(|(_, size, _)| size);
        assert_eq!(sizes.collect::<Vec<_>>(), [5, 5, 5, 6]);
        assert_eq!(in_any_order(log.rows()), in_any_order(&run(&long).1));
    }
}
