//! Keeps a fixed number of threads at work, across maps and within them.
//!
//! All work runs on one set of lasting threads, so `--jobs` is a true cap. A thread with no map of
//! its own helps on another's links.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::thread;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Maps are finished in order, so the other threads need some in hand while the oldest is slow.
const IN_FLIGHT_A_THREAD: usize = 2;
/// More maps than this are never in memory at once, however many threads there are.
const MOST_IN_FLIGHT: usize = 8;
/// A thread that waits for its helpers takes up other work on top of its own.
const STACK_BYTES: usize = 16 << 20;

pub struct Pool {
    /// With one job, or if the system grants no threads, the caller does the work itself.
    threads: Option<ThreadPool>,
}

impl Pool {
    pub fn new(jobs: usize) -> Self {
        let start = || ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build();
        Self { threads: (jobs > 1).then(start).and_then(Result::ok) }
    }

    /// Does `work` on each item and returns the results in order. `prepare` makes whatever one
    /// thread needs for itself. Do not call it while holding a lock or filling a `OnceLock`.
    pub fn map<T: Sync, S, R: Send>(
        &self,
        items: &[T],
        prepare: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let share = || {
            let mut state = None;
            let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < items.len());
            let result = |i| (i, work(state.get_or_insert_with(&prepare), &items[i]));
            std::iter::from_fn(claim).map(result).collect::<Vec<_>>()
        };
        let mut done = match &self.threads {
            Some(threads) => threads.install(|| {
                let shares = (0..threads.current_num_threads().min(items.len())).into_par_iter();
                shares.with_max_len(1).flat_map_iter(|_| share()).collect()
            }),
            None => share(),
        };
        done.sort_by_key(|&(index, _)| index);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Does `work` on a few large items at a time, and hands each result to `finish` in order.
    /// It stops at the first error from `finish`.
    pub fn stream<T: Sync, R: Send, E>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
        mut finish: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(threads) = &self.threads else {
            return items.iter().try_for_each(|item| finish(work(item)));
        };
        let in_flight = (threads.current_num_threads() * IN_FLIGHT_A_THREAD).min(MOST_IN_FLIGHT);
        let work = &work;
        let outcome = thread::scope(|scope| {
            let mut waiting = items.iter();
            let mut begin_next = || {
                let item = waiting.next()?;
                Some(scope.spawn(move |_| threads.install(|| work(item))))
            };
            let mut running: VecDeque<_> = (0..in_flight).map_while(|_| begin_next()).collect();
            while let Some(oldest) = running.pop_front() {
                let result = oldest.join().unwrap_or_else(|panic| resume_unwind(panic));
                running.extend(begin_next());
                finish(result)?;
            }
            Ok(())
        });
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_work_comes_back_in_order_and_never_uses_more_threads_than_jobs() {
        let (pool, items) = (Pool::new(3), (0..40).collect::<Vec<u32>>());
        let (busy, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let product = |a: u32, b: u32| {
            most.fetch_max(busy.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            std::thread::yield_now();
            busy.fetch_sub(1, Ordering::SeqCst);
            a * b
        };
        let mut rows = Vec::new();
        let row = |&a: &u32| pool.map(&items, || (), |(), &b| product(a, b));
        let keep = |row| {
            rows.push(row);
            Ok::<(), ()>(())
        };
        pool.stream(&items, row, keep).unwrap();
        let table: Vec<Vec<u32>> = (0..40).map(|a| (0..40).map(|b| a * b).collect()).collect();
        assert_eq!(rows, table);
        assert!(most.into_inner() <= 3);
    }
}
