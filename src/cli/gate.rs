//! What `compare`, `premerge` and `nightly` share: their flags, their output and their exit status.

use std::path::PathBuf;

use anyhow::Result;

use super::options::WalkFlags;
use super::{Status, console};
use crate::compare::Comparison;
use crate::gate::check::Policy;
use crate::gate::waiver_file;
use crate::report::escape;
use crate::report::markdown::comparison as report;
use crate::words;

/// The least `--max-bytes`.
const LEAST_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub struct GateFlags {
    /// A file of known harms to accept
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
    /// Pass though the head lacks a map that the base has
    #[arg(long)]
    allow_removed: bool,
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// Cut the Markdown to this size; a pull request's comment holds 65536
    #[arg(long, value_name = "N", default_value_t = report::STEP_SUMMARY_BYTES as u64,
        value_parser = clap::value_parser!(u64).range(LEAST_BYTES..))]
    max_bytes: u64,
}

/// The flags of a check that walks its own two sides.
#[derive(clap::Args)]
pub struct CheckFlags {
    #[command(flatten)]
    pub gate: GateFlags,
    #[command(flatten)]
    pub walk: WalkFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    Csv,
}

impl GateFlags {
    /// Call this before walking, so that a mistake in the waivers does not cost a walk.
    pub fn policy(&self) -> Result<Policy> {
        let policy = Policy::with_waivers(self.waivers.as_deref())?;
        Ok(Policy { allows_removed_maps: self.allow_removed, ..policy })
    }

    /// Says why there was nothing to compare.
    pub fn say(&self, sentence: &str) -> Result<()> {
        if self.format == Format::Csv {
            console::note(sentence);
            return console::print(report::CSV_HEADER);
        }
        console::print(escape::markdown(sentence) + "\n")
    }

    pub fn report(&self, comparisons: &[Comparison]) -> Result<Status> {
        match self.format {
            Format::Markdown => {
                let most_bytes = usize::try_from(self.max_bytes).unwrap_or(usize::MAX);
                console::print(report::markdown(comparisons, waiver_file::lines, most_bytes))?;
            }
            Format::Csv => {
                console::print(report::csv(comparisons))?;
                comparisons.iter().for_each(note_what_rows_cannot_say);
            }
        }
        Ok(comparisons.iter().map(conclude).max().unwrap_or(Status::Done))
    }
}

fn note_what_rows_cannot_say(comparison: &Comparison) {
    for map in &comparison.added {
        let failures = words::count(map.failures.len(), "failure");
        console::note(format_args!("added: {}, with {failures}", map.name));
    }
    comparison.removed.iter().for_each(|map| console::note(format_args!("removed: {map}")));
    let lines = waiver_file::lines(comparison);
    if !lines.is_empty() {
        console::note(
            "To accept this harm, add these lines to the waiver file, with your reasons:",
        );
        lines.iter().for_each(console::note);
    }
}

/// Repeats the warnings and errors on stderr, for those who send the report elsewhere.
fn conclude(comparison: &Comparison) -> Status {
    comparison.warnings.iter().for_each(console::warn);
    for waiver in &comparison.unused_waivers {
        console::warn(format_args!("a waiver matches nothing: {}", report::unused_waiver(waiver)));
    }
    comparison.gaps.iter().for_each(console::failure);
    Status::found_if(comparison.has_harm()).if_whole(comparison.gaps.is_empty())
}
