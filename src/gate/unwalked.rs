//! Goes through the changed files, and says of each that is not walked why that is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::checkout::{is_game_file, key, map_of};
use super::history::History;
use super::request::{PlacesFrom, Request};
use crate::load::{self, Need, Problem, Reason, names};
use crate::run::inputs;
use crate::run::job::Job;

/// What changed and is not walked. Each is a sentence with no full stop.
#[derive(Default)]
pub struct Unwalked {
    /// These keep the check from passing.
    pub gaps: Vec<String>,
    /// Files that are gone, and that were not walked at the base either.
    pub removed: Vec<String>,
    pub warnings: Vec<String>,
}

impl Unwalked {
    /// `head` still has all the maps that were found. `selects_all` says that every map counts as changed.
    pub(super) fn of(
        history: &History,
        request: &Request,
        head: &Job,
        base_files: impl Iterator<Item = PathBuf>,
        selects_all: bool,
    ) -> Result<Self> {
        let head_files = head.found.maps.iter().flat_map(|map| history.files_of(map));
        let account = Account {
            history,
            request,
            head,
            walked: head_files
                .flat_map(|name| history.real_name(&name).into_iter().chain([name]))
                .collect(),
            was_walked: base_files.map(|name| history.name_at_base(&name)).collect(),
            is_chosen: &inputs::matcher(request.trusted_patterns(history))?,
            selects_all,
        };
        let mut unwalked = Self::default();
        history
            .changed
            .difference(&account.walked)
            .for_each(|name| account.enter(name, &mut unwalked));
        let errors = head.found.errors().filter(|problem| account.keeps_a_chosen_map_out(problem));
        unwalked.gaps.extend(errors.map(Problem::to_string));
        let sparse = history.not_checked_out.difference(&history.changed).filter(|_| selects_all);
        for name in sparse.filter(|name| map_of(name).is_some() && !account.is_left_out(name)) {
            unwalked.gaps.push(format!("{}: the sparse checkout leaves it out", name.display()));
        }
        Ok(unwalked)
    }
}

/// What is needed to tell why a changed file is not walked.
struct Account<'a> {
    history: &'a History,
    request: &'a Request<'a>,
    head: &'a Job,
    /// The files of the head's maps.
    walked: BTreeSet<PathBuf>,
    /// Those of the base's.
    was_walked: BTreeSet<PathBuf>,
    is_chosen: &'a dyn Fn(&str) -> bool,
    selects_all: bool,
}

impl Account<'_> {
    /// Adds what there is to say of a changed file that belongs to none of the head's maps.
    fn enter(&self, name: &Path, unwalked: &mut Unwalked) {
        let (history, is_map) = (self.history, map_of(name).is_some());
        let Unwalked { gaps, removed, warnings } = unwalked;
        let (list, why) = if history.base.files.get(name).is_some_and(|entry| entry.is_submodule())
        {
            let list = if self.is_submodule_in_use(name) { gaps } else { warnings };
            (list, "changes inside a submodule are not checked".to_owned())
        } else if is_map && self.is_left_out(name) {
            (warnings, "it changed, but is not among the chosen maps".to_owned())
        } else if history.not_checked_out.contains(name) && (is_map || is_game_file(name)) {
            (gaps, "it changed, but the sparse checkout leaves it out".to_owned())
        } else if is_map && history.repository.root.join(name).symlink_metadata().is_ok() {
            (gaps, format!("it changed, but {}", self.why_unwalked(name)))
        } else if is_map && !self.was_walked.contains(&history.name_at_base(name)) {
            (removed, "it is gone, and was not among the walked maps".to_owned())
        } else {
            return;
        };
        list.push(format!("{}: {why}", name.display()));
    }

    /// Whether the user has left a file out on purpose.
    fn is_left_out(&self, name: &Path) -> bool {
        let holds = |place: &PathBuf| {
            name.starts_with(place)
                || self.history.real_name(place).is_some_and(|p| name.starts_with(p))
        };
        let is_elsewhere = self.request.source == PlacesFrom::CommandLine
            && !self.request.places.iter().any(holds)
            && !self.was_walked.contains(name);
        is_elsewhere || names::map_file(name).is_some_and(|(_, map)| !(self.is_chosen)(&map))
    }

    fn is_submodule_in_use(&self, name: &Path) -> bool {
        let games = self.head.game.iter().filter_map(|path| self.history.name_of(path));
        let has_maps = || {
            !load::discover(&[self.history.repository.root.join(name)], Need::MeshOnly)
                .maps
                .is_empty()
        };
        self.walked.iter().cloned().chain(games).any(|used| used.starts_with(name))
            || (!self.is_left_out(name) && has_maps())
    }

    fn why_unwalked(&self, name: &Path) -> String {
        let is_it = |path: &Path| self.history.name_of(path).as_deref() == Some(name);
        let problem = self.head.found.problems.iter().find(|problem| is_it(&problem.path));
        match problem.map(|problem| &problem.reason) {
            Some(Reason::NoMap { .. }) => {
                "cannot be walked without its .bsp; linkwalk diff --check needs none".to_owned()
            }
            Some(reason) => format!("cannot be walked: {reason}"),
            None if self.head.found.maps.iter().any(|map| Some(key(map)) == map_of(name)) => {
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
            && (is_rival || (self.selects_all && map_of(&problem.path).is_some()))
    }
}
