//! The game's own files: where they are sought, and the models read from them.

mod gameinfo;
mod model;
mod place;
mod shelf;
mod steam;
mod surface;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

pub(super) use gameinfo::{is_mod_folder, is_ntre, mod_folder_above};
pub(super) use model::Model;
pub(super) use shelf::Shelf;
pub(super) use surface::Surface;

use super::{files, layout, paths};
use crate::formats::bsp::Pak;
use place::Place;
use shelf::ModelCache;

/// Places to look in, in order.
#[derive(Default)]
struct SearchPath {
    places: Vec<Place>,
    /// Why some places are not known.
    warnings: Vec<String>,
}

/// All that maps share. It is read as maps ask for it, from any thread.
pub(super) struct Game {
    /// What the user named.
    given: SearchPath,
    /// By the mod's folder. Maps that lie in none share an empty search path.
    installs: Mutex<HashMap<Option<PathBuf>, Arc<SearchPath>>>,
    models: ModelCache,
}

impl Game {
    /// Each path is a mod's folder or its gameinfo.txt, a checkout of the game, a plain folder, or a VPK.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let (mut places, mut warnings) = (Vec::new(), Vec::new());
        for path in paths {
            let path = files::about(path, || Ok(paths::required(path)?))?;
            let info = if path.is_dir() { gameinfo::file_in(&path) } else { Some(path.clone()) };
            match info {
                Some(info) if gameinfo::is_one(&info) => places.extend(gameinfo::places(&info)?),
                Some(_) => places.push(Place::opened_archive(path)?),
                None => {
                    let within = layout::mod_in_checkout(&path);
                    places.extend(Place::folder_and_its_archives(path));
                    let SearchPath { places: more, warnings: faults } =
                        within.as_deref().map(search_path_of).unwrap_or_default();
                    places.extend(more);
                    warnings.extend(faults);
                }
            }
        }
        let given = SearchPath { places, warnings };
        Ok(Self { given, installs: Mutex::default(), models: ModelCache::default() })
    }

    /// The files that one map can reach.
    pub fn shelf(&self, map: &Path, pak: Option<Pak<File>>) -> Shelf<'_> {
        Shelf::new(pak, &self.given, self.install_of(map), &self.models)
    }

    fn install_of(&self, map: &Path) -> Arc<SearchPath> {
        let folder = map.parent().unwrap_or(map);
        let home = mod_folder_above(folder).or_else(|| folder_with_models_above(folder));
        let read = |home: &Option<PathBuf>| home.as_deref().map(search_path_of).unwrap_or_default();
        Arc::clone(lock(&self.installs).entry(home).or_insert_with_key(|home| Arc::new(read(home))))
    }
}

fn search_path_of(home: &Path) -> SearchPath {
    let plain = || vec![Place::folder(home.to_owned())];
    match gameinfo::file_in(home).map(|info| gameinfo::places(&info)) {
        Some(Ok(places)) => SearchPath { places, warnings: Vec::new() },
        Some(Err(error)) => SearchPath {
            places: plain(),
            warnings: vec![format!("the game's search paths are not used, because of {error:#}")],
        },
        None => SearchPath { places: plain(), warnings: Vec::new() },
    }
}

/// A checkout of a game's assets has `maps` and `models` side by side, but no gameinfo.txt.
fn folder_with_models_above(maps: &Path) -> Option<PathBuf> {
    let maps = paths::whole(maps).filter(|maps| paths::is_named(maps, layout::MAP_FOLDER))?;
    let mut homes =
        maps.parent().map(Path::to_owned).into_iter().chain(layout::mod_of_downloads(&maps));
    homes.find(|home| paths::existing(&home.join("models")).is_some())
}

/// Every cache here is sound between any two statements, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
