//! The game's own files: where they are sought, and the models read from them.

mod assets;
mod gameinfo;
mod model;
mod mount;
mod steam;
mod surface;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

pub(super) use assets::Assets;
pub(super) use gameinfo::{is_mod_folder, is_ntre, mod_folder_above};
pub(super) use model::Model;
pub(super) use surface::Surface;

use super::{files, layout, paths};
use crate::formats::bsp::Pak;
use assets::ModelCache;
use mount::Mount;

/// The folders and archives to look in, in order.
#[derive(Default)]
struct SearchPath {
    mounts: Vec<Mount>,
    /// Why some of them could not be worked out.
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
        let mut given = SearchPath::default();
        for path in paths {
            let path = files::about(path, || Ok(paths::required(path)?))?;
            let info = if path.is_dir() { gameinfo::file_in(&path) } else { Some(path.clone()) };
            match info {
                Some(info) if gameinfo::is_one(&info) => {
                    given.mounts.extend(gameinfo::mounts(&info)?)
                }
                Some(_) => given.mounts.push(Mount::opened_archive(path)?),
                None => {
                    let within = layout::mod_in_checkout(&path).map(|home| search_path_of(&home));
                    let SearchPath { mounts, warnings } = within.unwrap_or_default();
                    given
                        .mounts
                        .extend(Mount::folder_and_its_archives(path).into_iter().chain(mounts));
                    given.warnings.extend(warnings);
                }
            }
        }
        Ok(Self { given, installs: Mutex::default(), models: ModelCache::default() })
    }

    /// The files that one map can reach.
    pub fn assets(&self, map: &Path, pak: Option<Pak<File>>) -> Assets<'_> {
        Assets::new(pak, &self.given, self.install_of(map), &self.models)
    }

    fn install_of(&self, map: &Path) -> Arc<SearchPath> {
        let folder = map.parent().unwrap_or(map);
        let home = mod_folder_above(folder).or_else(|| folder_with_models_above(folder));
        let read = |home: &Option<PathBuf>| home.as_deref().map(search_path_of).unwrap_or_default();
        Arc::clone(lock(&self.installs).entry(home).or_insert_with_key(|home| Arc::new(read(home))))
    }
}

fn search_path_of(home: &Path) -> SearchPath {
    let plain = || vec![Mount::folder(home.to_owned())];
    match gameinfo::file_in(home).map(|info| gameinfo::mounts(&info)) {
        Some(Ok(mounts)) => SearchPath { mounts, warnings: Vec::new() },
        Some(Err(error)) => SearchPath {
            mounts: plain(),
            warnings: vec![format!("the game's search paths are not used, because of {error:#}")],
        },
        None => SearchPath { mounts: plain(), warnings: Vec::new() },
    }
}

/// A checkout of a game's assets has `maps` and `models` side by side, but no gameinfo.txt.
fn folder_with_models_above(maps: &Path) -> Option<PathBuf> {
    let mut homes = layout::home_of_maps(maps).into_iter().chain(layout::mod_of_downloads(maps));
    homes.find(|home| paths::existing(&home.join("models")).is_some())
}

/// Every cache here is sound between any two statements, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
