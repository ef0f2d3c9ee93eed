//! The progress bar, and a walk with it on show.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{console, mend_command};
use crate::report::escape;
use crate::report::text::closing;
use crate::run::job::Job;
use crate::run::pipeline::{self, Completed};
use crate::run::progress::{Progress, STEPS_A_MAP};

/// It shows only when stderr is a terminal, and goes when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(maps: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {elapsed} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(maps as u64 * STEPS_A_MAP).with_style(style);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin_map(&self, name: &str) {
        self.0.set_message(escape::line(name));
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

/// Walks a job into a folder, and tells on stderr what was skipped, doubtful or unreadable.
pub fn walk(job: &Job, out: &Path) -> Result<Completed> {
    let mend_arguments = mend_command::arguments(job)?;
    let completed = pipeline::walk(job, out, &mend_arguments, &Bar::new(job.found.maps.len()))?;
    completed.manifest.skipped.iter().for_each(console::skipped);
    job.warnings.iter().for_each(console::warn);
    closing::gathered_warnings(&completed.headlines).iter().for_each(console::warn);
    completed.errors.iter().for_each(console::failure);
    Ok(completed)
}
