//! What a long count will cost, from timing a sample of its jobs.
//!
//! A count takes its jobs in a scattered order, so the first ones are a fair sample. Every job that has begun
//! is allowed to finish, since the sample would otherwise lack the long jobs.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::mean::Mean;
use crate::board::Problem;
use crate::contract::Context;
use crate::contract::jobs::{Ledger, Resumable};
use crate::error::{Error, Result};
use crate::sys::machine;
use crate::sys::wording::counted;

/// These constants decide when sampling stops. It takes at least `MIN_JOBS` jobs and `MIN_SECONDS`.
/// It goes on for up to `MAX_SECONDS` while the 95% interval reaches further than the share
/// `WANTED_WIDTH` of the estimate on each side. It is not extended once it has done one job in
/// `JOBS_PER_SAMPLED`, since it would then be more of a count than an estimate.
const MIN_JOBS: usize = 30;
const MIN_SECONDS: f64 = 5.0;
const MAX_SECONDS: f64 = 60.0;
const WANTED_WIDTH: f64 = 0.15;
const JOBS_PER_SAMPLED: usize = 4;
/// For a mean of 30 values or more, the 95% confidence interval reaches about this many standard errors to
/// each side.
const STANDARD_ERRORS: f64 = 2.05;

/// A shard should take about an hour, and have enough jobs to keep its threads busy to the end.
const SHARD_SECONDS: f64 = 3600.0;
const JOBS_PER_SHARD_AND_THREAD: usize = 24;
/// Each checkpoint has a bit for every job of the whole count, so more shards would fill a disk.
const MAX_SUGGESTED_SHARDS: usize = 1000;

pub struct Estimate {
    /// `seconds` is the estimated CPU time of the whole count, and `width` is half the width of its 95%
    /// interval.
    seconds: f64,
    width: f64,
    sampled: usize,
    jobs: usize,
    bytes: f64,
    threads: usize,
}

/// Times the first jobs of the count, with the threads of `context`. `own_cpu_time` reads the CPU clock of
/// this process, where the system has one.
pub fn estimate(
    solver: &dyn Resumable,
    problem: &Problem,
    context: &Context,
    own_cpu_time: fn() -> Option<Duration>,
) -> Result<Estimate> {
    let threads = context.threads();
    let sampler = Sampler { context, sample: Mutex::default() };
    let cpu_seconds = || own_cpu_time().map(|time| time.as_secs_f64());
    let (start, cpu_at_start) = (Instant::now(), cpu_seconds());
    // The solver gets a separate context, since it would report the progress of the whole count and not that
    // of the sample.
    let outcome = solver.count_jobs(problem, &sampler, &context.reseeded(0).with_threads(threads));
    let sample = sampler.sample();
    // The sampler ends the count with `Cancelled`, which is a failure only if the caller asked to stop too.
    if sample.is_complete && matches!(outcome, Err(Error::Cancelled)) {
        context.check()?;
    } else {
        outcome?;
    }

    let preparing = sample.began.unwrap_or_else(Instant::now).duration_since(start).as_secs_f64();
    let wall_seconds = preparing + sample.seconds.iter().sum::<f64>();
    let spent = cpu_seconds().zip(cpu_at_start).map_or(wall_seconds, |(now, then)| now - then);
    // Jobs are timed by the wall clock, which overstates the CPU time of a job that had to share its core.
    // This factor corrects for that.
    let cpu_share = (spent / wall_seconds).min(1.0);
    let jobs_left = (sample.jobs - sample.seconds.len()) as f64;
    let Mean { value, error } = sample.typical_job();
    Ok(Estimate {
        seconds: spent + jobs_left * value * cpu_share,
        width: jobs_left * STANDARD_ERRORS * error * cpu_share,
        sampled: sample.seconds.len(),
        jobs: sample.jobs,
        bytes: solver.bytes(problem, threads),
        threads,
    })
}

#[derive(Default)]
struct Sample {
    jobs: usize,
    /// `began` is when the first job began, and `running` has the start of each thread's current job.
    began: Option<Instant>,
    running: HashMap<ThreadId, Instant>,
    /// The wall-clock time of each finished job.
    seconds: Vec<f64>,
    is_complete: bool,
}

impl Sample {
    /// The mean time of a job. The first jobs also fill caches that the later ones use, so a large sample
    /// leaves them out.
    fn typical_job(&self) -> Mean {
        let count = self.seconds.len();
        Mean::from_values(&self.seconds[(count / 2).min(count.saturating_sub(MIN_JOBS))..])
    }

    /// How much of the sample has been taken, from 0 to 1.
    fn progress(&self) -> f64 {
        let Mean { value, error } = self.typical_job();
        let is_enough = STANDARD_ERRORS * error <= WANTED_WIDTH * value
            || self.seconds.len() * JOBS_PER_SAMPLED >= self.jobs;
        let elapsed = self.began.map_or(0.0, |began| began.elapsed().as_secs_f64());
        let time_share = elapsed / if is_enough { MIN_SECONDS } else { MAX_SECONDS };
        let job_share = (self.seconds.len() + self.running.len()) as f64 / MIN_JOBS as f64;
        time_share.min(job_share).min(1.0)
    }
}

/// A ledger that times the jobs of a count, and cancels the count once the sample is large enough.
struct Sampler<'a> {
    context: &'a Context,
    sample: Mutex<Sample>,
}

impl Sampler<'_> {
    fn sample(&self) -> MutexGuard<'_, Sample> {
        self.sample.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger for Sampler<'_> {
    fn pending(&self, _scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        self.sample().jobs = jobs;
        Ok((0..jobs).collect())
    }

    fn begin(&self) -> Result<()> {
        let mut sample = self.sample();
        let progress = sample.progress();
        self.context.report_progress(progress);
        sample.is_complete |= progress == 1.0;
        if sample.is_complete {
            return Err(Error::Cancelled);
        }
        sample.began.get_or_insert_with(Instant::now);
        sample.running.insert(thread::current().id(), Instant::now());
        Ok(())
    }

    fn record(&self, _job: usize, _count: u128) -> Result<()> {
        let mut sample = self.sample();
        let began = sample.running.remove(&thread::current().id());
        sample.seconds.extend(began.map(|began| began.elapsed().as_secs_f64()));
        Ok(())
    }
}

impl Estimate {
    fn shards(&self) -> usize {
        let by_time = (self.seconds / self.threads as f64 / SHARD_SECONDS).round() as usize;
        let by_jobs = self.jobs / (JOBS_PER_SHARD_AND_THREAD * self.threads);
        by_time.min(by_jobs).clamp(1, MAX_SUGGESTED_SHARDS)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seconds, width, sampled, jobs, bytes, threads } = *self;
        write!(f, "CPU time: {}", in_words(seconds))?;
        if sampled == jobs {
            writeln!(f, ", for {}; all were counted", counted(jobs, "job"))?;
        } else {
            let (low, high) = (in_words((seconds - width).max(0.0)), in_words(seconds + width));
            writeln!(f, " (95% interval: {low} to {high}), from {sampled} of {jobs} jobs")?;
        }
        let with_threads = counted(threads, "thread");
        let memory = machine::in_words(bytes.max(1e6));
        writeln!(f, "memory: up to about {memory} with {with_threads}")?;
        let each = in_words(seconds / (self.shards() * threads) as f64);
        writeln!(f, "shards: {}, taking about {each} each with {with_threads}", self.shards())
    }
}

/// Writes a time with two or three digits, in the largest unit in which it is at least 2, such as "90
/// minutes" or "2.5 days".
fn in_words(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "seconds"));
    let amount = seconds / length;
    let decimals = match amount {
        ..1.0 => 2,
        ..10.0 => 1,
        _ => 0,
    };
    format!("{amount:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_count_gets_shards_of_an_hour_up_to_a_thousand() {
        let estimate = |seconds: f64, jobs| Estimate {
            seconds,
            width: seconds / 4.0,
            sampled: 30,
            jobs,
            bytes: 2.5e9,
            threads: 2,
        };
        expect_test::expect![[r#"
            CPU time: 20 hours (95% interval: 15 hours to 25 hours), from 30 of 9000 jobs
            memory: up to about 2.5 GB with 2 threads
            shards: 10, taking about 60 minutes each with 2 threads
        "#]]
        .assert_eq(&estimate(72_000.0, 9000).to_string());
        assert_eq!(estimate(72_000.0, 100).shards(), 2);
        assert_eq!(estimate(1e8, 1_500_000).shards(), MAX_SUGGESTED_SHARDS);
    }

    #[test]
    fn a_large_sample_leaves_out_the_jobs_that_filled_the_caches() {
        let seconds = [vec![9.0; 40], vec![1.0; 60]].concat();
        assert_eq!(Sample { seconds, ..Sample::default() }.typical_job().value, 1.0);
    }
}
