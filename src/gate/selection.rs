//! Works out which maps a change bears on, and makes the job of each side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::checkout::History;
use super::files::{self, settled};
use super::git::Repository;
use crate::load::{self, Discovery, MapSource, Need};
use crate::mesh::Kinds;
use crate::rules::RuleSet;
use crate::run::job::{Defaults, Inputs, Job, Options};
use crate::run::walk_file::WalkFile;
use crate::walk::Roster;

const USUAL_TRIALS: u32 = 24;
const WALKS_FOLDER: &str = "walks";
const USUAL_WALK_FILE: &str = "premerge.toml";

/// The jobs of the two sides, each with only the maps that the change bears on.
pub struct Selection {
    pub base: Job,
    pub head: Job,
    pub commit: String,
    /// The file that made every map count as changed.
    pub selects_all: Option<PathBuf>,
    pub has_changed_models: bool,
    /// Meshes that changed and have no map to be walked on.
    pub orphans: Vec<PathBuf>,
    /// The names of the head's other maps.
    pub unchanged: Vec<String>,
    pub warnings: Vec<String>,
}

/// What the user asked for, with every path settled.
struct Request<'a> {
    options: &'a Options,
    walk_file: Option<PathBuf>,
    /// Maps and folders. With none, the whole repository is meant.
    places: Vec<PathBuf>,
    game: Vec<PathBuf>,
}

impl<'a> Request<'a> {
    fn new(root: &Path, inputs: &[PathBuf], options: &'a Options) -> Result<Self> {
        let (files, given): (Vec<_>, Vec<_>) =
            inputs.iter().partition(|p| WalkFile::is_named_by(p));
        ensure!(files.len() <= 1, "only one walk file can be walked at a time");
        let usual = root.join(WALKS_FOLDER).join(USUAL_WALK_FILE);
        let usual = (inputs.is_empty() && usual.is_file()).then_some(usual);
        let walk_file = files.first().map(|path| settled(path)).or(usual);
        let file = walk_file.as_deref().map(WalkFile::read).transpose()?.unwrap_or_default();
        // A walk file from elsewhere lends its settings, but its maps are not this repository's.
        let is_own = walk_file.as_ref().is_some_and(|path| path.starts_with(root));
        let listed = file.maps.iter().filter(|path| is_own || settled(path).starts_with(root));
        let places = if given.is_empty() { listed.collect() } else { given };
        let game = options.game.iter().chain(&file.game).map(|path| settled(path)).collect();
        Ok(Self {
            options,
            walk_file,
            places: places.into_iter().map(|p| settled(p)).collect(),
            game,
        })
    }

    /// A job with the request's settings, for maps that have been found.
    fn job(&self, found: Discovery) -> Result<Job> {
        let defaults =
            Defaults { kinds: Kinds::all(), trials: USUAL_TRIALS, ..Defaults::default() };
        Job::of_maps(found, &Inputs::read(self.walk_file.as_slice())?, self.options, defaults)
    }
}

/// `scratch` is an empty folder, which must outlive the base's job.
pub fn select(
    reference: &str,
    inputs: &[PathBuf],
    options: &Options,
    scratch: &Path,
) -> Result<Selection> {
    let repository = Repository::here()?;
    let request = Request::new(&repository.root, inputs, options)?;
    let (history, warnings) = history(repository, reference, &request)?;
    let selects_all = history.changed.iter().find(|name| files::map_of(name).is_none()).cloned();
    let has_changed_models = history.changed.iter().any(|name| files::is_model(name));
    let places = places(&history, &request)?;
    let present: Vec<PathBuf> = places.iter().filter(|path| path.exists()).cloned().collect();
    let mut head = request.job(load::discover(&present, Need::Geometry))?;

    let is_edited = |map: &MapSource| map.paths().iter().any(|path| history.has_changed(path));
    let mut names: BTreeSet<String> =
        history.changed.iter().filter_map(|p| files::map_of(p)).collect();
    names.extend(head.found.maps.iter().filter(|m| selects_all.is_some() || is_edited(m)).map(key));
    let old = OldFiles { history: &history, scratch, has_changed_models };
    old.lay_out(&names, &head.found.maps)?;
    let mut base = request.job(old.discover(&places))?;
    base.game = request.game.iter().map(|path| old.game_path(path)).collect();
    base.plan.roster = old.roster(&request, &head)?.unwrap_or(base.plan.roster);
    let has_maps = !head.found.maps.is_empty() || !base.found.maps.is_empty();
    ensure!(has_maps || head.only.is_empty(), "no map matches {}", head.only.join(" or "));

    if let Some(place) = request.places.first().filter(|_| !has_maps) {
        ensure!(!head.found.skipped.is_empty(), "{}: there is no map to walk", place.display());
    }

    // A changed file may only share its name with a map.
    if selects_all.is_none() {
        let was_edited = |map: &&MapSource| map.paths().iter().any(|path| old.has_changed(path));
        let edited = head.found.maps.iter().filter(|map| is_edited(map));
        names = edited.chain(base.found.maps.iter().filter(was_edited)).map(key).collect();
    }
    let unchanged = head.found.maps.iter().map(key).filter(|name| !names.contains(name)).collect();
    for found in [&mut base.found, &mut head.found] {
        found.maps.retain(|map| names.contains(&key(map)));
    }
    let orphans = keep_what_concerns_the_change(&mut head.found, &history, selects_all.is_some());
    let commit = history.base.short_id().to_owned();
    Ok(Selection {
        base,
        head,
        commit,
        selects_all,
        has_changed_models,
        orphans,
        unchanged,
        warnings,
    })
}

fn key(map: &MapSource) -> String {
    map.name().to_lowercase()
}

/// Its changed files are only those that matter to a walk.
fn history(
    repository: Repository,
    reference: &str,
    request: &Request,
) -> Result<(History, Vec<String>)> {
    let base = repository.base(reference)?;
    let mut history = History { repository, base, changed: BTreeSet::new() };
    // Models that a CI job has fetched into the working tree are no part of the change.
    let fetched = request.game.iter().filter_map(|path| history.relative(path));
    let fetched: Vec<PathBuf> = fetched.filter(|name| !history.base_holds(name)).collect();
    let own_walk_file = request.walk_file.as_ref().and_then(|path| history.relative(path));
    let is_submodule = |name: &Path| history.base.files.get(name).is_some_and(|e| e.is_submodule());
    let matters = |name: &Path| {
        let is_in_walks = name.parent().is_some_and(|folder| folder.ends_with(WALKS_FOLDER));
        files::map_of(name).is_some()
            || (files::is_model(name) && !fetched.iter().any(|folder| name.starts_with(folder)))
            || (WalkFile::is_named_by(name) && is_in_walks)
            || own_walk_file.as_deref() == Some(name)
            || is_submodule(name)
    };
    let changed = history.repository.changed(&history.base, matters)?;
    let (submodules, changed): (BTreeSet<_>, _) =
        changed.into_iter().partition(|n| is_submodule(n));
    let mut warnings = Vec::new();
    if !history.base.is_fork_point {
        warnings.push(format!(
            "this clone does not show where HEAD parted from {reference}, so the base is its tip"
        ));
    }
    for name in submodules {
        warnings.push(format!("{}: changes inside a submodule are not checked", name.display()));
    }
    history.changed = changed;
    Ok((history, warnings))
}

/// The maps and folders to look in. Some may exist only at the base.
fn places(history: &History, request: &Request) -> Result<Vec<PathBuf>> {
    for path in &request.places {
        let name = history.relative(path);
        let name =
            name.with_context(|| format!("{}: it is outside the repository", path.display()))?;
        ensure!(
            path.exists() || history.base_holds(&name),
            "{}: no such file or folder",
            path.display()
        );
    }
    if !request.places.is_empty() {
        return Ok(request.places.clone());
    }
    let names = history.base.files.keys().chain(&history.changed);
    let folders =
        names.filter(|name| files::map_of(name).is_some()).filter_map(|name| name.parent());
    let folders: BTreeSet<&Path> = folders.collect();
    Ok(folders.into_iter().map(|folder| history.repository.root.join(folder)).collect())
}

/// Drops what discovery said of files that did not change, and returns the orphaned meshes.
fn keep_what_concerns_the_change(
    found: &mut Discovery,
    history: &History,
    is_all: bool,
) -> Vec<PathBuf> {
    let root = &history.repository.root;
    let names = |line: &str, name: &Path| line.contains(&*root.join(name).to_string_lossy());
    let concerns = |line: &str| history.changed.iter().any(|name| names(line, name));
    found.skipped.retain(|line| concerns(line));
    found.skipped.sort();
    found.skipped.dedup();
    let is_of_a_map = |line: &str| {
        line.split(": ").next().is_some_and(|path| files::map_of(Path::new(path)).is_some())
    };
    found.errors.retain(|error| {
        let line = format!("{error:#}");
        concerns(&line) || (is_all && is_of_a_map(&line))
    });
    let meshes = history.changed.iter().filter(|name| files::is_mesh(name));
    meshes.filter(|name| found.skipped.iter().any(|line| names(line, name))).cloned().collect()
}

/// The base's files in the scratch folder.
struct OldFiles<'a> {
    history: &'a History,
    scratch: &'a Path,
    /// If not, both sides seek their models in the working tree.
    has_changed_models: bool,
}

impl OldFiles<'_> {
    /// Lays out the files of the named maps and, if any has changed, the models.
    fn lay_out(&self, maps: &BTreeSet<String>, head: &[MapSource]) -> Result<()> {
        if self.history.changed.is_empty() {
            return Ok(());
        }
        let mut names: BTreeSet<PathBuf> = self.history.base.files.keys().cloned().collect();
        names.extend(self.history.repository.ignored()?);
        names.extend(
            head.iter().flat_map(MapSource::paths).filter_map(|p| self.history.relative(p)),
        );
        names.retain(|name| {
            files::map_of(name).is_some_and(|map| maps.contains(&map))
                || (files::is_model(name) && self.has_changed_models)
                || files::is_game_info(name)
        });
        names.iter().try_for_each(|name| {
            let restored = self.history.restore(name, &self.scratch.join(name));
            restored.with_context(|| format!("{}: cannot get it from the base", name.display()))
        })
    }

    /// Only what was laid out is there, so a place with no map is no error.
    fn discover(&self, places: &[PathBuf]) -> Discovery {
        let names = places.iter().filter_map(|path| self.history.relative(path));
        let there: Vec<PathBuf> = names.map(|name| self.scratch.join(name)).collect();
        let mut maps = load::discover(&there, Need::Geometry).maps;
        for map in maps.iter_mut().filter(|_| !self.has_changed_models) {
            let name = map.paths().first().and_then(|path| path.strip_prefix(self.scratch).ok());
            if let Some(home) = name.map(|name| self.history.repository.root.join(name)) {
                map.seek_models_as_from(home);
            }
        }
        Discovery { maps, ..Discovery::default() }
    }

    fn has_changed(&self, path: &Path) -> bool {
        path.strip_prefix(self.scratch).is_ok_and(|name| self.history.changed.contains(name))
    }

    fn game_path(&self, path: &Path) -> PathBuf {
        let name = self.history.relative(path).filter(|name| self.history.base_holds(name));
        let old = name.filter(|_| self.has_changed_models).map(|name| self.scratch.join(name));
        old.filter(|old| old.exists()).unwrap_or(path.to_owned())
    }

    /// The rule sets that the walk file had, if it has changed. Its other settings must be the
    /// head's on both sides, or they could not be compared.
    fn roster(&self, request: &Request, head: &Job) -> Result<Option<Roster>> {
        let name = request.walk_file.as_ref().and_then(|path| self.history.relative(path));
        let Some(name) = name.filter(|name| self.history.changed.contains(name)) else {
            return Ok(None);
        };
        let path = self.scratch.join(&name);
        self.history.restore(&name, &path)?;
        let Ok(file) = WalkFile::read(&path) else { return Ok(None) };
        let asked =
            if request.options.rules.is_empty() { &file.rules } else { &request.options.rules };
        let sets: Result<Vec<_>> =
            asked.iter().map(|set| RuleSet::parse(set, &file.sets)).collect();
        let roster =
            if asked.is_empty() { Ok(Roster::stock()) } else { sets.and_then(Roster::new) };
        let (now, then) = (&head.plan.roster, roster.ok());
        let shares_a_set = |then: &Roster| {
            then.indices().any(|a| now.indices().any(|b| then.set(a).name == now.set(b).name))
        };
        let is_one_each = |then: &Roster| then.indices().len() == 1 && now.indices().len() == 1;
        Ok(then.filter(|then| is_one_each(then) || shares_a_set(then)))
    }
}
