//! `linkwalk premerge`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::gate::CheckFlags;
use super::{Status, console, progress};
use crate::gate::lock::FolderLock;
use crate::gate::selection;
use crate::store::interrupt::Uninterrupted;
use crate::words;

#[derive(clap::Args)]
#[command(
    after_help = "By default links of every kind get 24 trials each. If only a mesh has changed, \
    links far from the edit get 3, unless --no-reuse or --out is given. Uncommitted and untracked \
    files count as part of the change. The working tree and the index are only read."
)]
pub struct Args {
    /// The branch or commit that the change will be merged into, such as origin/main
    #[arg(value_name = "REF")]
    reference: String,
    /// A walk file, maps, or folders of maps [default: walks/premerge.toml, else the whole repository]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Walk both sides in full, and keep the runs as `base` and `head` in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: CheckFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let (flags, options) = (args.flags.gate, args.flags.walk.into());
    let mut policy = flags.policy()?;
    let scratch = tempfile::Builder::new().prefix("linkwalk-").tempdir();
    let scratch = scratch.context("cannot make a temporary folder")?;
    Uninterrupted::begin().remove_on_interrupt(scratch.path());
    let old_files = scratch.path().join("at-base");
    let mut selection = selection::select(&args.reference, &args.inputs, &options, &old_files)?;
    let title = format!("{} at {}", args.reference, selection.commit);
    if args.out.is_none() {
        selection.narrow();
    }
    selection.inform(&mut policy);
    if selection.is_empty() {
        policy.warnings.iter().for_each(console::warn);
        policy.gaps.iter().for_each(console::failure);
        flags.say(&match (policy.gaps.is_empty(), policy.warnings.is_empty()) {
            (true, true) => format!("Nothing to check: no map changed since {title}."),
            (true, false) => format!("Nothing to check since {title}, but see the log's warnings."),
            (false, _) => {
                format!("What changed since {title} could not be checked; the log says why.")
            }
        })?;
        return Ok(Status::Done.if_whole(policy.gaps.is_empty()));
    }
    if let Some(name) = &selection.selects_all {
        console::note(format_args!("{} changed, so every map is walked.", name.display()));
    }
    let _lock = args.out.as_deref().map(FolderLock::take).transpose()?;
    let out = args.out.as_deref().unwrap_or(scratch.path());
    let sides = selection.walk(&title, out, &mut policy, |job, title, folder| {
        let maps = words::count(job.found.maps.len(), "map");
        console::note(format_args!("Walking {maps} of {title}."));
        progress::walk(job, folder)
    })?;
    flags.report(&policy.check(&sides)?)
}
