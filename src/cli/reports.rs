//! The part of a walk that explains failures and writes the reports.

use std::path::Path;

use anyhow::Result;

use super::job::Job;
use super::records::Fault;
use crate::audit::tally::Tally;
use crate::report::rows::Why;
use crate::store::manifest::Manifest;
use crate::walk::{MapResults, Pool, Walker};

pub struct MapReport {
    /// For each of the map's results, in order.
    pub why: Vec<Option<Why>>,
    /// The map's own files in the run, by name.
    pub files: Vec<(String, Vec<u8>)>,
    pub digest: Digest,
}

/// What the reports on the whole run keep of a map once it is out of memory.
pub struct Digest;

/// `out` is the run's folder as the user gave it.
pub fn for_map(
    _walker: &Walker,
    _results: &MapResults,
    _faults: &[Fault],
    _out: &Path,
    _pool: &Pool,
) -> MapReport {
    MapReport { why: Vec::new(), files: Vec::new(), digest: Digest }
}

/// The files about the whole run. There are no digests under `--no-report`.
pub fn for_run(
    _job: &Job,
    _manifest: &Manifest,
    _tally: &Tally,
    _digests: Vec<Digest>,
) -> Result<Vec<(String, Vec<u8>)>> {
    Ok(Vec::new())
}
