//! Sharing independent jobs among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Context;
use crate::error::Result;

/// Runs `work(state, job)` for each job below `jobs`, and returns each thread's final state.
///
/// Threads take the jobs in order as they become free. The first error ends the run.
fn for_each<State: Send>(
    context: &Context,
    jobs: usize,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, usize) -> Result<()> + Sync,
) -> Result<Vec<State>> {
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let mut state = new_state();
        loop {
            let job = next.fetch_add(1, Ordering::Relaxed);
            if job >= jobs {
                return Ok(state);
            }
            if let Err(error) = context.check().and_then(|()| work(&mut state, job)) {
                next.store(jobs, Ordering::Relaxed);
                return Err(error);
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses to start a thread, only speed is lost: the other threads take its jobs.
        let workers: Vec<_> = (1..context.threads().min(jobs))
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, take_jobs).ok())
            .collect();
        let on_this_thread = take_jobs();
        let joined = workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::iter::once(on_this_thread).chain(joined).collect()
    })
}

/// Runs `work` on each of `items` in parallel, and returns the results in the order of the items.
pub fn map<Item: Sync, Output: Send>(
    context: &Context,
    items: &[Item],
    work: impl Fn(&Item) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let states = for_each(context, items.len(), Vec::new, |outputs, job| {
        outputs.push((job, work(&items[job])?));
        Ok(())
    })?;
    let mut outputs: Vec<_> = states.into_iter().flatten().collect();
    outputs.sort_by_key(|(job, _)| *job);
    Ok(outputs.into_iter().map(|(_, output)| output).collect())
}

/// The sum of `count(scratch, job)` over the jobs below `jobs`, with progress reports.
///
/// The jobs are taken in a scattered order. The finished jobs are then a fair sample of all, so the share of
/// jobs done also estimates the share of the time, however uneven the jobs are.
pub(crate) fn sum<Scratch: Send>(
    context: &Context,
    jobs: usize,
    new_scratch: impl Fn() -> Scratch + Sync,
    count: impl Fn(&mut Scratch, usize) -> Result<u128> + Sync,
) -> Result<u128> {
    let stride = scattering_stride(jobs);
    let done = AtomicUsize::new(0);
    context.report_progress(0.0);
    let new_state = || (new_scratch(), 0);
    let states = for_each(context, jobs, new_state, |(scratch, total), turn| {
        let job = (turn as u64 * stride % jobs as u64) as usize;
        *total += count(scratch, job)?;
        let finished = done.fetch_add(1, Ordering::Relaxed) + 1;
        context.report_progress(finished as f64 / jobs as f64);
        Ok(())
    })?;
    Ok(states.iter().map(|(_, total)| total).sum())
}

/// A stride with no factor in common with `jobs`, so that its multiples modulo `jobs` visit every job once.
/// It divides `jobs` in about the golden ratio, which spreads any run of consecutive steps evenly.
fn scattering_stride(jobs: usize) -> u64 {
    const GOLDEN_SECTION: f64 = 0.618_034;
    let gcd = |mut a: u64, mut b: u64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let mut stride = (jobs as f64 * GOLDEN_SECTION) as u64;
    while gcd(stride, jobs as u64) != 1 {
        stride += 1;
    }
    stride
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn every_job_runs_exactly_once() {
        let context = Context::new().with_threads(3);
        for jobs in 0..120 {
            let one_bit_per_job = sum(&context, jobs, || (), |(), job| Ok(1 << job));
            assert_eq!(one_bit_per_job.unwrap(), (1 << jobs) - 1);
        }
        assert_eq!(map(&context, &[1, 2, 3, 4], |item| Ok(item * 2)).unwrap(), [2, 4, 6, 8]);
    }

    #[test]
    fn one_failed_job_fails_the_sum() {
        let fail_once = |(): &mut (), job| if job == 70 { Err(Error::TimedOut) } else { Ok(1) };
        let outcome = sum(&Context::new().with_threads(3), 100, || (), fail_once);
        assert!(matches!(outcome, Err(Error::TimedOut)));
    }
}
