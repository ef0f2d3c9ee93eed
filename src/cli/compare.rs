//! `linkwalk compare`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Status;
use super::gate::{Flags, Gate, RunSide};
use crate::load;
use crate::store::manifest;
use crate::store::run::Run;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  linkwalk compare out/maps:stock out/maps:crouch-gap
  linkwalk compare before after --waivers waivers.csv")]
pub struct Args {
    /// The run before the change, as RUN or, if it holds several rule sets, RUN:RULESET
    base: PathBuf,
    /// The run after it
    head: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<Status> {
    let gate = Gate::new(args.flags)?;
    let ((base, base_set), (head, head_set)) = (split(&args.base), split(&args.head));
    let (base, head) = (Run::open(&base)?, Run::open(&head)?);
    let is_one_run = base.folder == head.folder;
    let party = |given: &Path, run, set| -> Result<RunSide> {
        let set = Run::rule_set(run, set)?;
        let title = if is_one_run { set.name.clone() } else { given.display().to_string() };
        Ok(RunSide { title, run: Some((run, set)) })
    };
    gate.check(&[[party(&args.base, &base, base_set)?, party(&args.head, &head, head_set)?]])
}

/// A side's folder and rule set. The colon of a Windows drive is not the one that parts them.
fn split(side: &Path) -> (PathBuf, Option<&str>) {
    let whole = load::local_path(side);
    if whole.is_file() && whole.ends_with(manifest::FILE) {
        return (whole.with_file_name("."), None);
    }
    let parts = side.to_str().and_then(|text| text.rsplit_once(':'));
    match parts.filter(|(_, set)| !whole.is_dir() && !set.contains(['/', '\\'])) {
        Some((folder, set)) => (load::local_path(Path::new(folder)), Some(set)),
        None => (whole, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_letter_is_no_rule_set() {
        let parts = |side| split(Path::new(side));
        assert_eq!(parts(r"Q:\runs\a"), (r"Q:\runs\a".into(), None));
        assert_eq!(parts("Q:/runs/a"), ("Q:/runs/a".into(), None));
        assert_eq!(parts(r"Q:\runs\a:crouch-gap"), (r"Q:\runs\a".into(), Some("crouch-gap")));
    }
}
