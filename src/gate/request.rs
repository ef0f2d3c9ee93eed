//! What `premerge` was asked to check: the walk file, the maps and the models, as names in the repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::checkout::{self, Checkout};
use super::history::History;
use crate::load::{self, Discovery};
use crate::run::inputs::Inputs;
use crate::run::job::{self, Defaults, Job, Options};
use crate::run::walk_file::WalkFile;
use crate::walk::Plan;

const USUAL_TRIALS: u32 = 24;
const WALKS_FOLDER: &str = "walks";
const USUAL_WALK_FILE: &str = "premerge.toml";

pub struct Request<'a> {
    options: &'a Options,
    inputs: Inputs,
    /// Its name, if it is in the repository. It may exist only at the base.
    walk_file: Option<PathBuf>,
    /// The maps and folders to look in. Some may exist only at the base.
    pub places: Vec<PathBuf>,
    pub source: PlacesFrom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlacesFrom {
    CommandLine,
    WalkFile,
    /// Every folder of the repository that has a map's file.
    Everywhere,
}

impl<'a> Request<'a> {
    pub fn new(history: &History, inputs: &[PathBuf], options: &'a Options) -> Result<Self> {
        let root = &history.repository.root;
        let (mut files, given): (Vec<_>, Vec<_>) =
            inputs.iter().cloned().partition(|path| WalkFile::is_named_by(path));
        let mut walk_file = files.first().and_then(|path| history.name_of(path));
        if inputs.is_empty() {
            let usual = Path::new(WALKS_FOLDER).join(USUAL_WALK_FILE);
            ensure!(
                !history.not_checked_out.contains(&usual),
                "{}: the sparse checkout leaves it out",
                usual.display()
            );
            files.extend(Some(root.join(&usual)).filter(|path| path.is_file()));
            walk_file = Some(usual);
        }
        let inputs = Inputs::read(&files)?;
        // A walk file from elsewhere lends its settings, but its maps are not this repository's.
        let mut listed = inputs.file.maps.clone();
        listed.retain(|path| walk_file.is_some() || history.name_of(path).is_some());
        let named = |paths: &[PathBuf]| -> Result<_> {
            paths.iter().map(|path| place(history, path)).collect()
        };
        let (source, places) = match (given.is_empty(), listed.is_empty()) {
            (false, _) => (PlacesFrom::CommandLine, named(&given)?),
            (true, false) => (PlacesFrom::WalkFile, named(&listed)?),
            (true, true) => (PlacesFrom::Everywhere, folders_with_maps(history)),
        };
        Ok(Self { options, inputs, walk_file, places, source })
    }

    /// A job with the request's settings, for maps that have been found.
    pub fn job(&self, found: Discovery) -> Result<Job> {
        Job::of_maps(found, &self.inputs, self.options, defaults())
    }

    /// Whether a file is the walk file, or another that may change how maps are walked.
    pub fn is_walk_file(&self, name: &Path) -> bool {
        let is_in_walks = name.parent().is_some_and(|folder| folder.ends_with(WALKS_FOLDER));
        (WalkFile::is_named_by(name) && is_in_walks) || self.walk_file.as_deref() == Some(name)
    }

    /// The patterns that leave maps out on purpose. Those that the change itself has put into the
    /// walk file do not count, or it could excuse itself from the check.
    pub fn trusted_patterns(&self, history: &History) -> &[String] {
        let is_unchanged = self.walk_file.as_ref().is_none_or(|name| !history.has_changed(name));
        if self.options.only.is_empty() && is_unchanged {
            &self.inputs.file.only
        } else {
            &self.options.only
        }
    }

    /// What the walk file asked for at the base, if it has changed and could be read then.
    pub fn old_plan(&self, old: &Checkout) -> Result<Option<Plan>> {
        let Some(name) = self.walk_file.as_ref().filter(|name| old.history.has_changed(name))
        else {
            return Ok(None);
        };
        let file = WalkFile::read(&old.restore(name)?);
        Ok(file.and_then(|file| job::plan(self.options, &file, defaults())).ok())
    }
}

fn defaults() -> Defaults {
    Defaults { trials: USUAL_TRIALS, ..super::defaults() }
}

fn place(history: &History, path: &Path) -> Result<PathBuf> {
    let name = history.name_of(path);
    let name = name.with_context(|| format!("{}: it is outside the repository", path.display()))?;
    let is_there = load::local_path(path).exists() || history.base_holds(&name);
    ensure!(is_there, "{}: no such file or folder", path.display());
    Ok(name)
}

fn folders_with_maps(history: &History) -> Vec<PathBuf> {
    let files = history.base.files.keys().chain(&history.changed);
    let folders = files.filter(|name| checkout::map_of(name).is_some()).filter_map(|n| n.parent());
    folders.collect::<BTreeSet<_>>().into_iter().map(Path::to_owned).collect()
}
