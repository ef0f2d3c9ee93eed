//! How long work tells of its progress.

use std::sync::atomic::{AtomicU64, Ordering};

/// The steps that each map's work is divided into.
pub const STEPS_A_MAP: u64 = 1000;

/// It is called from any thread.
pub trait Progress: Sync {
    fn begin_map(&self, name: &str);

    fn advance(&self, steps: u64);
}

/// Spreads some of a map's steps over a number of tasks. What is left of them is made when it is dropped.
pub struct Stage<'a> {
    progress: &'a dyn Progress,
    steps: u64,
    tasks: u64,
    done: AtomicU64,
}

impl<'a> Stage<'a> {
    pub fn new(progress: &'a dyn Progress, steps: u64, tasks: usize) -> Self {
        Self { progress, steps, tasks: (tasks as u64).max(1), done: AtomicU64::new(0) }
    }

    pub fn finish_task(&self) {
        let before = self.done.fetch_add(1, Ordering::Relaxed);
        let steps = self.steps_after(before + 1) - self.steps_after(before);
        if steps > 0 {
            self.progress.advance(steps);
        }
    }

    fn steps_after(&self, tasks: u64) -> u64 {
        tasks.min(self.tasks) * self.steps / self.tasks
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.progress.advance(self.steps - self.steps_after(self.done.load(Ordering::Relaxed)));
    }
}
