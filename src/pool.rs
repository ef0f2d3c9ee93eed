//! Keeps a fixed number of threads at work, across maps and within them.
//!
//! A thread works only while it holds a token. Each map in flight has a thread of its own, and any
//! token that those leave free goes to a helper on a map that still has links to walk.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::channel::{self, Receiver, Sender, select};
use crossbeam::thread;

/// More maps than this are never in memory at once, however many threads there are.
const MOST_IN_FLIGHT: usize = 8;

pub struct Pool {
    jobs: usize,
    free: Receiver<()>,
    give_back: Sender<()>,
}

/// The right to work, which goes back to the pool when it is dropped.
struct Token<'a>(&'a Pool);

impl Drop for Token<'_> {
    fn drop(&mut self) {
        self.0.give_back.send(()).ok();
    }
}

impl Pool {
    pub fn new(jobs: usize) -> Self {
        let jobs = jobs.max(1);
        let (give_back, free) = channel::unbounded();
        let pool = Self { jobs, free, give_back };
        (0..jobs).for_each(|_| drop(Token(&pool)));
        pool
    }

    /// Waits for a token, unless `over` is closed first.
    fn token(&self, over: &Receiver<()>) -> Option<Token<'_>> {
        select! {
            recv(self.free) -> _ => Some(Token(self)),
            recv(over) -> _ => None,
        }
    }

    /// Does `work` on each item and returns the results in order. The calling thread takes part.
    /// `prepare` makes whatever one thread needs for itself.
    pub fn map<T: Sync, S, R: Send>(
        &self,
        items: &[T],
        prepare: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let share = || {
            let mut state = prepare();
            let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < items.len());
            std::iter::from_fn(claim).map(|i| (i, work(&mut state, &items[i]))).collect::<Vec<_>>()
        };
        let (still_open, over) = channel::bounded::<()>(0);
        let outcome = thread::scope(|scope| {
            let help = |_: &thread::Scope| self.token(&over).map_or_else(Vec::new, |_held| share());
            let helpers: Vec<_> =
                (1..self.jobs.min(items.len())).map(|_| scope.spawn(help)).collect();
            let mut done = share();
            drop(still_open);
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            done
        });
        let mut done = outcome.unwrap_or_else(|panic| resume_unwind(panic));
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
        if self.jobs == 1 {
            return items.iter().try_for_each(|item| finish(work(item)));
        }
        let in_flight = (self.jobs + 1).min(MOST_IN_FLIGHT);
        let (work, never) = (&work, &channel::never());
        let outcome = thread::scope(|scope| {
            let mut waiting = items.iter();
            let mut begin_next = || {
                let item = waiting.next()?;
                Some(scope.spawn(move |_| {
                    let _held = self.token(never);
                    work(item)
                }))
            };
            let mut running: std::collections::VecDeque<_> =
                (0..in_flight).map_while(|_| begin_next()).collect();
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
