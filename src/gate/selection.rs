//! Works out which maps a change bears on, makes the job of each side, and accounts for every
//! changed file that neither job walks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checkout::{Checkout, is_game_file, key, map_of};
use super::git::Repository;
use super::history::History;
use super::request::{PlacesFrom, Request};
use super::unwalked::Unwalked;
use crate::load::{self, MapSource, Need};
use crate::run::job::{Job, Options};
use crate::walk::Plan;

/// The jobs of the two sides, each with only the maps that the change bears on.
pub struct Selection {
    pub base: Job,
    pub head: Job,
    /// The short id of the base's commit.
    pub commit: String,
    /// The file that made every map count as changed.
    pub selects_all: Option<PathBuf>,
    pub has_changed_game_files: bool,
    /// The keys of the head's other maps.
    pub unchanged: Vec<String>,
    /// The keys of the maps of which only the mesh has changed.
    pub remeshed: BTreeSet<String>,
    pub unwalked: Unwalked,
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

    let changed_game_file = changed_game_file(&history, &head.game);
    let changed_walk_file = history.changed.iter().find(|name| request.is_walk_file(name));
    let selects_all = changed_game_file.or(changed_walk_file).cloned();
    let old = Checkout {
        history: &history,
        scratch,
        has_changed_game_files: changed_game_file.is_some(),
    };
    let has_changed = |files: Vec<PathBuf>| {
        selects_all.is_some() || files.iter().any(|name| history.has_changed(name))
    };
    let edited = head.found.maps.iter().filter(|map| has_changed(history.files_of(map)));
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
    if let Some(old_plan) = request.old_plan(&old)? {
        [&mut base, &mut head].into_iter().for_each(|job| widen(&mut job.plan, &old_plan));
        base.plan.roster = old_plan.roster;
    }
    chosen.extend(base.found.maps.iter().filter(|map| has_changed(old.files_of(map))).map(key));

    let base_files = base.found.maps.iter().flat_map(|map| old.files_of(map));
    let mut unwalked = Unwalked::of(&history, &request, &head, base_files, selects_all.is_some())?;
    if head.found.maps.is_empty() && base.found.maps.is_empty() && unwalked.gaps.is_empty() {
        refuse_empty_choice(&request, &head)?;
    }
    if !history.base.is_fork_point {
        unwalked.warnings.push(format!(
            "this clone does not show where HEAD parted from {reference}, so the base is its tip"
        ));
    }
    let unchanged = head.found.maps.iter().map(key).filter(|map| !chosen.contains(map)).collect();
    for Job { found, inputs, .. } in [&mut base, &mut head] {
        found.maps.retain(|map| chosen.contains(&key(map)));
        // `unwalked` has the problems that concern the change.
        found.problems.clear();
        // The reports' `mend` command has to name the maps, which the user did not.
        inputs
            .written
            .extend(found.maps.iter().filter_map(|map| map.paths().first().map(PathBuf::from)));
    }
    let has_old_level = |map: &&MapSource| {
        let was = base.found.maps.iter().find(|other| key(other) == key(map));
        let level = history.files_of(map).into_iter().next();
        was.is_some_and(|was| old.files_of(was).first() == level.as_ref())
            && !has_changed(Vec::from_iter(level))
    };
    let remeshed = head.found.maps.iter().filter(has_old_level).map(key).collect();
    let (commit, has_changed_game_files) =
        (history.base.short_id().to_owned(), old.has_changed_game_files);
    Ok(Selection {
        base,
        head,
        commit,
        selects_all,
        has_changed_game_files,
        unchanged,
        remeshed,
        unwalked,
    })
}

/// With no map on either side, a pattern or a path that the user gave is taken to be a mistake.
fn refuse_empty_choice(request: &Request, head: &Job) -> Result<()> {
    ensure!(head.only.is_empty(), "no map matches {}", head.only.join(" or "));
    if let Some(place) = request.places.first().filter(|_| request.source != PlacesFrom::Everywhere)
    {
        let has_halves = head.found.skipped().next().is_some();
        ensure!(has_halves, "{}: there is no map to walk", place.display());
    }
    Ok(())
}

/// Both sides must walk the same things, and a change to the walk file must not weaken its own check.
fn widen(plan: &mut Plan, old: &Plan) {
    plan.kinds |= old.kinds;
    plan.classes.extend(&old.classes);
    plan.classes.sort();
    plan.classes.dedup();
    plan.are_classes_named &= old.are_classes_named;
    (plan.trials, plan.routes) = (plan.trials.max(old.trials), plan.routes.max(old.routes));
}

/// A changed model or material, or a link to a folder that now leads elsewhere and so may change any file.
fn changed_game_file<'a>(history: &'a History, game: &[PathBuf]) -> Option<&'a PathBuf> {
    // Models that a CI job has fetched into the working tree are no part of the change.
    let fetched = game.iter().filter_map(|path| history.name_of(path));
    let fetched: Vec<PathBuf> = fetched.filter(|name| !history.base_holds(name)).collect();
    let mut own =
        history.changed.iter().filter(|name| !fetched.iter().any(|f| name.starts_with(f)));
    own.find(|name| is_game_file(name) || history.is_link_to_folder(name))
}
