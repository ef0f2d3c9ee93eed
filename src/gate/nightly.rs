//! The folder of a nightly check, and when a night is recorded or accepted.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::check::Policy;
use super::lock::FolderLock;
use super::pairing::{MapPairs, Sides};
use crate::compare::{AddedMap, Comparison};
use crate::load::{self, Need};
use crate::store::manifest::Settings;
use crate::store::run::Run;

const NAME: &str = "nightly";
const USUAL_WALK_FILE: &str = "walks/nightly.toml";

/// The two runs' folders, which no other check can use while this lives.
pub struct Nights {
    pub tonight: PathBuf,
    pub accepted: PathBuf,
    _lock: FolderLock,
}

/// What came of setting tonight's run against the accepted one.
pub enum Night {
    Compared(Vec<Comparison>),
    /// A difference could be the tool's and not a map's. This is the accepted run's version.
    OtherVersion(String),
}

/// The inputs when none is given. With no walk file and no map here there are none, which means
/// the built-in maps.
pub fn usual_inputs() -> Vec<PathBuf> {
    let (file, here) = (load::local_path(Path::new(USUAL_WALK_FILE)), vec![PathBuf::from(".")]);
    if file.is_file() {
        return vec![file];
    }
    let found = load::discover(&here, Need::Geometry);
    if found.maps.is_empty() && found.skipped().next().is_none() { Vec::new() } else { here }
}

impl Nights {
    /// `walk` is the job's name, after which the folder is named unless `out` is given.
    pub fn new(out: Option<PathBuf>, walk: &str) -> Result<Self> {
        let name = if walk == NAME { NAME.to_owned() } else { format!("{NAME}-{walk}") };
        let out = out.unwrap_or_else(|| Path::new("out").join(name));
        let _lock = FolderLock::take(&out)?;
        Ok(Self { tonight: out.join("tonight"), accepted: out.join("accepted"), _lock })
    }

    pub fn is_first(&self) -> bool {
        !self.accepted.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    pub fn compare(&self, tonight: &Run, policy: &Policy) -> Result<Night> {
        let accepted = Run::open(&self.accepted)?;
        if accepted.manifest.version != tonight.manifest.version {
            return Ok(Night::OtherVersion(accepted.manifest.version));
        }
        let runs = [Some(accepted), Some(tonight.clone())];
        policy.check(&Sides::of_runs(["the accepted run", "tonight"], runs)).map(Night::Compared)
    }

    /// Makes tonight's run the accepted one, if all of it could be walked and no map has gone missing.
    pub fn accept(&self, tonight: &Run, is_whole: bool, allows_removed_maps: bool) -> Result<()> {
        const KEPT: &str = "so the accepted run stays as it was";
        ensure!(is_whole, "tonight's run is incomplete, {KEPT}");
        if !self.is_first() && !allows_removed_maps {
            let accepted = Run::open(&self.accepted)?;
            let removed =
                MapPairs::new([Some(&accepted.manifest), Some(&tonight.manifest)]).removed;
            let names = removed.join("; ");
            ensure!(
                removed.is_empty(),
                "tonight lacks {names}, {KEPT}; --allow-removed accepts that"
            );
        }
        tonight.copy_to(&self.accepted, None)
    }

    /// Adds tonight's new maps to the accepted run, so that they are watched from now on, and returns
    /// their names. One that shows harm stays out, and so stays red.
    pub fn adopt<'a>(&self, tonight: &Run, comparisons: &'a [Comparison]) -> Result<Vec<&'a str>> {
        let added = comparisons.iter().take(1).flat_map(|first| &first.added).enumerate();
        let is_sound = |&(index, _): &(usize, &AddedMap)| {
            comparisons.iter().all(|comparison| !comparison.added[index].has_harm())
        };
        let names: Vec<&str> = added.filter(is_sound).map(|(_, map)| map.name.as_str()).collect();
        if names.is_empty() {
            return Ok(names);
        }
        let accepted = Run::open(&self.accepted)?;
        ensure!(
            is_walked_alike(&accepted.manifest.settings, &tonight.manifest.settings),
            "the accepted run was walked with other settings, so {} cannot be watched until a night is accepted",
            names.join(", ")
        );
        accepted.copy_to(&self.accepted, Some((tonight, &names)))?;
        Ok(names)
    }
}

/// Whether tonight's rows can stand among the accepted run's. A comparison has checked the rest.
fn is_walked_alike(accepted: &Settings, tonight: &Settings) -> bool {
    let terms = |s: &Settings| (s.trials, s.routes, s.seed, s.report);
    terms(accepted) == terms(tonight) && accepted.rule_sets == tonight.rule_sets
}
