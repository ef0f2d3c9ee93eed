//! The files of the base, laid out in a scratch folder as they were in the repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::history::History;
use crate::load::{self, Discovery, MapSource, Need, names};

/// Models, their collision shapes, materials, which say what can be climbed, and archives of them.
const GAME_ENDINGS: [&str; 4] = [".mdl", ".phy", ".vmt", ".vpk"];
/// It says where models and meshes are.
const GAME_INFO: &str = "gameinfo.txt";
/// It says which models break.
const PROP_DATA: &str = "propdata.txt";

pub struct Checkout<'a> {
    pub history: &'a History,
    pub scratch: &'a Path,
    /// If not, both sides seek models and materials in the working tree.
    pub has_changed_game_files: bool,
}

/// What a map is known by, in any letter case.
pub fn key(map: &MapSource) -> String {
    names::key(map.name())
}

/// The key of the map that a .bsp, a .nav or a scene belongs to.
pub fn map_of(path: &Path) -> Option<String> {
    names::map_file(path).filter(|_| !names::is_hidden(path)).map(|(_, name)| names::key(&name))
}

/// Whether a file is one of the game's that the loader may read for any map.
pub fn is_game_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    GAME_ENDINGS.iter().any(|ending| names::stem(&name, ending).is_some())
        || is_named(path, GAME_INFO)
        || is_named(path, PROP_DATA)
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

impl Checkout<'_> {
    /// Lays out the files of the maps that are wanted and, if any has changed, the game's files.
    pub fn lay_out(&self, is_wanted: impl Fn(&str) -> bool, head: &[MapSource]) -> Result<()> {
        let mut files: BTreeSet<PathBuf> = self.history.base_names();
        files.extend(self.history.repository.ignored()?);
        files.extend(head.iter().flat_map(|map| self.history.files_of(map)));
        files.retain(|name| {
            map_of(name).is_some_and(|map| is_wanted(&map))
                || (is_game_file(name) && self.has_changed_game_files)
                || is_named(name, GAME_INFO)
        });
        files.iter().try_for_each(|name| self.restore(name).map(drop))
    }

    /// Gives the path of the base's version of a file, which exists only if the base had one.
    pub fn restore(&self, name: &Path) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        let restored = self.history.restore(name, &path);
        restored.with_context(|| format!("{}: cannot get it from the base", name.display()))?;
        Ok(path)
    }

    /// The maps at some names. Only what was laid out is there, so a name with no map is no error.
    pub fn discover(&self, names: &[PathBuf]) -> Discovery {
        let there: Vec<PathBuf> = names.iter().map(|name| self.scratch.join(name)).collect();
        let mut maps = load::discover(&there, Need::Geometry).maps;
        for map in maps.iter_mut().filter(|_| !self.has_changed_game_files) {
            if let Some(name) = self.files_of(map).first() {
                map.seek_models_as_from(self.history.repository.root.join(name));
            }
        }
        Discovery { maps, ..Discovery::default() }
    }

    /// The names in the repository of the files of a map that was discovered here.
    pub fn files_of(&self, map: &MapSource) -> Vec<PathBuf> {
        let names = map.paths().into_iter().filter_map(|path| path.strip_prefix(self.scratch).ok());
        names.map(Path::to_owned).collect()
    }

    /// Where the base finds the models that the head finds at `path`.
    pub fn game_path(&self, path: &Path) -> PathBuf {
        let name = self.history.name_of(path).filter(|name| self.history.base_holds(name));
        let old = name.filter(|_| self.has_changed_game_files).map(|name| self.scratch.join(name));
        old.filter(|old| old.exists()).unwrap_or(path.to_owned())
    }
}
