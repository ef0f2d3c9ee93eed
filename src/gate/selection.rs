//! Works out which maps a change bears on, makes the job of each side, and accounts for every
//! changed file that neither job walks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checkout::{Checkout, is_model, map_of};
use super::git::Repository;
use super::history::History;
use super::request::{PlacesFrom, Request};
use crate::load::{self, MapSource, Need, Problem, Reason, names};
use crate::run::job::{self, Job, Options};

/// The jobs of the two sides, each with only the maps that the change bears on.
pub struct Selection {
    pub base: Job,
    pub head: Job,
    pub commit: String,
    /// The file that made every map count as changed.
    pub selects_all: Option<PathBuf>,
    pub has_changed_models: bool,
    /// The names of the head's other maps.
    pub unchanged: Vec<String>,
    /// The keys of the maps of which only the mesh has changed.
    pub remeshed: BTreeSet<String>,
    pub unwalked: Unwalked,
}

/// What changed and is not walked. Each is a sentence with no full stop.
#[derive(Default)]
pub struct Unwalked {
    /// These keep the check from passing.
    pub gaps: Vec<String>,
    /// Files that are gone, and that were not walked at the base either.
    pub removed: Vec<String>,
    pub warnings: Vec<String>,
}

/// `scratch` is an empty folder, which must outlive the base's job.
pub fn select(
    reference: &str,
    inputs: &[PathBuf],
    options: &Options,
    scratch: &Path,
) -> Result<Selection> {
    let history = History::since(Repository::here()?, reference)?;
    let request = Request::new(&history, inputs, options)?;
    let present = request.places.iter().map(|name| history.repository.root.join(name));
    let present: Vec<PathBuf> = present.filter(|path| path.exists()).collect();
    let mut head = request.job(load::discover(&present, Need::Geometry))?;

    let changed_model = changed_model(&history, &head.game);
    let changed_walk_file = history.changed.iter().find(|name| request.is_walk_file(name));
    let selects_all = changed_model.or(changed_walk_file).cloned();
    let old = Checkout { history: &history, scratch, has_changed_models: changed_model.is_some() };
    let has_changed = |files: Vec<PathBuf>| {
        selects_all.is_some() || files.iter().any(|name| history.has_changed(name))
    };
    let edited = head.found.maps.iter().filter(|map| has_changed(files_of(map, &history)));
    let mut chosen: BTreeSet<String> = edited.map(key).collect();
    // A changed file may only share its name with a map, so it is laid out but does not choose one.
    let namesakes: BTreeSet<String> = history.changed.iter().filter_map(|p| map_of(p)).collect();
    if selects_all.is_some() || !chosen.is_empty() || !namesakes.is_empty() {
        let is_wanted =
            |map: &str| selects_all.is_some() || chosen.contains(map) || namesakes.contains(map);
        old.lay_out(is_wanted, &head.found.maps)?;
    }
    let mut base = request.job(old.discover(&request.places))?;
    base.game = head.game.iter().map(|path| old.game_path(path)).collect();
    base.plan.roster = request.old_roster(&old)?.unwrap_or(base.plan.roster);
    chosen.extend(base.found.maps.iter().filter(|map| has_changed(old.files_of(map))).map(key));

    let account = Account { history: &history, request: &request, is_all: selects_all.is_some() };
    let mut unwalked =
        account.of(&head, base.found.maps.iter().flat_map(|map| old.files_of(map)))?;
    if head.found.maps.is_empty() && base.found.maps.is_empty() && unwalked.gaps.is_empty() {
        ensure!(head.only.is_empty(), "no map matches {}", head.only.join(" or "));
        if let Some(place) =
            request.places.first().filter(|_| request.source != PlacesFrom::Everywhere)
        {
            let has_halves = head.found.skipped().next().is_some();
            ensure!(has_halves, "{}: there is no map to walk", place.display());
        }
    }
    if !history.base.is_fork_point {
        unwalked.warnings.push(format!(
            "this clone does not show where HEAD parted from {reference}, so the base is its tip"
        ));
    }
    let unchanged = head.found.maps.iter().map(key).filter(|map| !chosen.contains(map)).collect();
    for found in [&mut base.found, &mut head.found] {
        found.maps.retain(|map| chosen.contains(&key(map)));
        found.retain(|_| false);
    }
    let has_old_level = |map: &&MapSource| {
        let was = base.found.maps.iter().find(|other| key(other) == key(map));
        let level = files_of(map, &history).into_iter().next();
        was.is_some_and(|was| old.files_of(was).first() == level.as_ref())
            && !has_changed(Vec::from_iter(level))
    };
    let remeshed = head.found.maps.iter().filter(has_old_level).map(key).collect();
    let (commit, has_changed_models) = (history.base.short_id().to_owned(), old.has_changed_models);
    Ok(Selection {
        base,
        head,
        commit,
        selects_all,
        has_changed_models,
        unchanged,
        remeshed,
        unwalked,
    })
}

pub(super) fn key(map: &MapSource) -> String {
    names::key(map.name())
}

fn files_of(map: &MapSource, history: &History) -> Vec<PathBuf> {
    map.paths().into_iter().filter_map(|path| history.name_of(path)).collect()
}

/// A changed model, or a link to a folder that now leads elsewhere and so may change any file.
fn changed_model<'a>(history: &'a History, game: &[PathBuf]) -> Option<&'a PathBuf> {
    // Models that a CI job has fetched into the working tree are no part of the change.
    let fetched = game.iter().filter_map(|path| history.name_of(path));
    let fetched: Vec<PathBuf> = fetched.filter(|name| !history.base_holds(name)).collect();
    let mut own =
        history.changed.iter().filter(|name| !fetched.iter().any(|f| name.starts_with(f)));
    own.find(|name| is_model(name) || history.is_link_to_folder(name))
}

/// Goes through the changed files, and says of each that is not walked why that is.
struct Account<'a> {
    history: &'a History,
    request: &'a Request<'a>,
    /// Every map counts as changed.
    is_all: bool,
}

impl Account<'_> {
    fn of(&self, head: &Job, base_files: impl Iterator<Item = PathBuf>) -> Result<Unwalked> {
        let (history, mut unwalked) = (self.history, Unwalked::default());
        let head_files = head.found.maps.iter().flat_map(|map| files_of(map, history));
        let walked: BTreeSet<PathBuf> = head_files
            .flat_map(|name| history.real_name(&name).into_iter().chain([name]))
            .collect();
        let was_walked: BTreeSet<PathBuf> =
            base_files.map(|name| history.name_at_base(&name)).collect();
        let is_chosen = job::matcher(self.request.trusted_patterns(history))?;
        let is_left_out = |name: &Path| {
            let is_inside = self.request.places.iter().any(|place| {
                name.starts_with(place)
                    || history.real_name(place).is_some_and(|p| name.starts_with(p))
            });
            (self.request.source == PlacesFrom::CommandLine
                && !is_inside
                && !was_walked.contains(name))
                || names::map_file(name).is_some_and(|(_, map)| !is_chosen(&map))
        };
        for name in history.changed.iter().filter(|name| !walked.contains(*name)) {
            let (shown, path) = (name.display(), history.repository.root.join(name));
            let is_sparse = history.not_checked_out.contains(name);
            if history.base.files.get(name).is_some_and(|entry| entry.is_submodule()) {
                let is_used = walked.iter().any(|file| file.starts_with(name))
                    || head
                        .game
                        .iter()
                        .filter_map(|p| history.name_of(p))
                        .any(|p| p.starts_with(name))
                    || (!is_left_out(name)
                        && !load::discover(&[path], Need::MeshOnly).maps.is_empty());
                let list = if is_used { &mut unwalked.gaps } else { &mut unwalked.warnings };
                list.push(format!("{shown}: changes inside a submodule are not checked"));
            } else if is_sparse
                && (is_model(name) || (map_of(name).is_some() && !is_left_out(name)))
            {
                unwalked
                    .gaps
                    .push(format!("{shown}: it changed, but the sparse checkout leaves it out"));
            } else if map_of(name).is_none() {
                continue;
            } else if is_left_out(name) {
                unwalked
                    .warnings
                    .push(format!("{shown}: it changed, but is not among the chosen maps"));
            } else if path.symlink_metadata().is_ok() {
                let why = self.why_unwalked(name, head);
                unwalked.gaps.push(format!("{shown}: it changed, but {why}"));
            } else if !was_walked.contains(&history.name_at_base(name)) {
                unwalked
                    .removed
                    .push(format!("{shown}: it is gone, and was not among the walked maps"));
            }
        }
        let errors = head.found.errors().filter(|problem| self.keeps_a_chosen_map_out(problem));
        unwalked.gaps.extend(errors.map(Problem::to_string));
        let sparse = history.not_checked_out.difference(&history.changed).filter(|_| self.is_all);
        for name in sparse.filter(|name| map_of(name).is_some() && !is_left_out(name)) {
            unwalked.gaps.push(format!("{}: the sparse checkout leaves it out", name.display()));
        }
        Ok(unwalked)
    }

    fn why_unwalked(&self, name: &Path, head: &Job) -> String {
        let is_it = |path: &Path| self.history.name_of(path).as_deref() == Some(name);
        match head.found.problems.iter().find(|problem| is_it(&problem.path)).map(|p| &p.reason) {
            Some(Reason::NoMap { .. }) => {
                "cannot be walked without its .bsp; linkwalk diff --check needs none".to_owned()
            }
            Some(reason) => format!("cannot be walked: {reason}"),
            None if head.found.maps.iter().any(|map| Some(key(map)) == map_of(name)) => {
                "the map of that name is read from other files".to_owned()
            }
            None => "is not among the maps to walk; a folder's subfolders are not searched, \
                     so name its folder too"
                .to_owned(),
        }
    }

    /// Whether an error about a file that did not change concerns the change all the same.
    fn keeps_a_chosen_map_out(&self, problem: &Problem) -> bool {
        let has_changed = |path: &PathBuf| {
            self.history.name_of(path).is_some_and(|n| self.history.changed.contains(&n))
        };
        let is_rival = matches!(&problem.reason, Reason::SameName { other, .. } if other.iter().any(has_changed));
        !has_changed(&problem.path)
            && (is_rival || (self.is_all && map_of(&problem.path).is_some()))
    }
}
