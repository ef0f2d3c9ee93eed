//! The folder of a nightly check, and when a night is recorded or accepted.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::pairing::Sides;
use crate::load::{self, Need};
use crate::store::run::Run;

const NAME: &str = "nightly";
const USUAL_WALK_FILE: &str = "walks/nightly.toml";

/// The two runs' folders.
pub struct Nights {
    pub tonight: PathBuf,
    pub accepted: PathBuf,
}

/// What tonight's run has to be compared with.
pub enum Baseline {
    Comparable(Box<Sides>),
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
    if found.maps.is_empty() && found.skipped.is_empty() { Vec::new() } else { here }
}

impl Nights {
    /// `walk` is the job's name, after which the folder is named unless `out` is given.
    pub fn new(out: Option<PathBuf>, walk: &str) -> Self {
        let name = if walk == NAME { NAME.to_owned() } else { format!("{NAME}-{walk}") };
        let out = out.unwrap_or_else(|| Path::new("out").join(name));
        Self { tonight: out.join("tonight"), accepted: out.join("accepted") }
    }

    pub fn is_first(&self) -> bool {
        !self.accepted.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    pub fn baseline(&self, tonight: &Run) -> Result<Baseline> {
        let accepted = Run::open(&self.accepted)?;
        if accepted.manifest.version != tonight.manifest.version {
            return Ok(Baseline::OtherVersion(accepted.manifest.version));
        }
        let runs = [Some(accepted), Some(tonight.clone())];
        Ok(Baseline::Comparable(Sides::of_runs(["the accepted run", "tonight"], runs)?.into()))
    }

    /// Makes tonight's run the accepted one, if all of it could be walked.
    pub fn accept(&self, tonight: &Run, is_whole: bool) -> Result<()> {
        ensure!(is_whole, "tonight's run is incomplete, so the accepted run stays as it was");
        tonight.copy_to(&self.accepted)
    }
}
