//! `linkwalk premerge`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::gate::Flags;
use super::options::WalkFlags;
use super::{Status, console, progress};
use crate::gate::pairing::Sides;
use crate::gate::selection::{self, Selection};
use crate::run::job::Job;
use crate::store::interrupt::Uninterrupted;
use crate::store::run::Run;
use crate::words;

#[derive(clap::Args)]
#[command(
    after_help = "By default links of every kind get 24 trials each. Uncommitted and untracked \
    files count as part of the change. The working tree and the index are only read."
)]
pub struct Args {
    /// The branch or commit that the change will be merged into, such as origin/main
    #[arg(value_name = "REF")]
    reference: String,
    /// A walk file, maps, or folders of maps [default: walks/premerge.toml, else the whole repository]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Keep the two runs, as `base` and `head` in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    options: WalkFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let mut policy = args.flags.policy()?;
    let scratch = tempfile::Builder::new().prefix("linkwalk-").tempdir();
    let scratch = scratch.context("cannot make a temporary folder")?;
    Uninterrupted::begin().remove_on_interrupt(scratch.path());
    let old_files = scratch.path().join("at-base");
    let selection =
        selection::select(&args.reference, &args.inputs, &args.options.into(), &old_files)?;
    selection.warnings.iter().for_each(console::warn);
    let Selection { base, head, .. } = &selection;
    let title = format!("{} at {}", args.reference, selection.commit);
    let unchecked = report_unchecked(&selection);
    if base.found.maps.is_empty() && head.found.maps.is_empty() {
        args.flags.say(&match unchecked {
            Status::Done => format!("Nothing to check: no map changed since {title}."),
            _ => format!("What changed since {title} could not be checked; the log says why."),
        })?;
        return Ok(unchecked);
    }
    if let Some(name) = &selection.selects_all {
        console::note(format_args!("{} changed, so every map is walked.", name.display()));
    }
    let out = args.out.unwrap_or_else(|| scratch.path().to_owned());
    let (head_run, head_status) = walk(head, "the working tree", &out.join("head"))?;
    let (base_run, _) = walk(base, &title, &out.join("base"))?;
    policy.waivers.retain(|waiver| !selection.unchanged.iter().any(|map| waiver.is_for(map)));
    policy.allows_found_models = selection.has_changed_models;
    let sides = Sides::of_runs([&title, "the working tree"], [base_run, head_run])?;
    Ok(args.flags.check(&policy, &sides)?.max(head_status).max(unchecked))
}

/// Tells of the changed files that no walk will cover.
fn report_unchecked(selection: &Selection) -> Status {
    let found = &selection.head.found;
    if found.maps.is_empty() {
        found.skipped.iter().for_each(console::skipped);
        found.errors.iter().for_each(console::error);
    }
    for mesh in &selection.orphans {
        console::note(format_args!(
            "error: {}: it changed, but cannot be walked without its .bsp; linkwalk diff needs none",
            mesh.display()
        ));
    }
    let is_whole = selection.orphans.is_empty() && found.errors.is_empty();
    if is_whole { Status::Done } else { Status::Incomplete }
}

/// There is no run of a side that has none of the maps.
fn walk(job: &Job, title: &str, folder: &Path) -> Result<(Option<Run>, Status)> {
    if job.found.maps.is_empty() {
        return Ok((None, Status::Done));
    }
    console::note(format_args!(
        "Walking {} of {title}.",
        words::count(job.found.maps.len(), "map")
    ));
    let (completed, status) =
        progress::walk(job, folder).with_context(|| format!("cannot walk {title}"))?;
    Ok((Some(Run { folder: folder.to_owned(), manifest: completed.manifest }), status))
}
