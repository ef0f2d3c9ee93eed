//! From the files and folders that a user names to a list of maps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};

use super::files::{self, about};
use super::game::mod_folder_above;
use super::loader::packed_mesh_name;
use super::paths::{self, Listing};
use super::source::{MapSource, Origin};
use crate::formats::bsp::Pak;

/// The endings of each kind of file, the preferred one first.
const SCENE: &[&str] = &[".scene.toml"];
const MAP: &[&str] = &[".bsp", ".bsp.bz2"];
const MESH: &[&str] = &[".nav", ".nav.bz2"];
const MAP_FOLDER: &str = "maps";
/// The folder, beside the maps, in which NT;RE keeps their meshes.
const MESH_FOLDER: &str = "nav";

/// What a command needs of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Geometry,
    /// A mesh with no .bsp will do.
    MeshOnly,
    /// A .bsp with no mesh will do.
    GeometryOnly,
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// Sorted by name.
    pub maps: Vec<MapSource>,
    /// A line for each half of a map that was met in a folder.
    pub skipped: Vec<String>,
    pub errors: Vec<Error>,
}

/// An input is a .bsp, a .nav, either as .bz2, a scene, a folder of those, or a mod's folder.
pub fn discover(inputs: &[PathBuf], need: Need) -> Discovery {
    let mut search = Search { need, listings: HashMap::new(), found: Discovery::default() };
    for input in inputs {
        if let Err(error) = search.input(input) {
            search.found.errors.push(error);
        }
    }
    without_repeats(search.found)
}

/// What one file amounts to.
enum Measurement {
    Map(MapSource),
    /// Why it is only half of a map.
    Half(String),
    Foreign,
}

struct Search {
    need: Need,
    listings: HashMap<PathBuf, Listing>,
    found: Discovery,
}

impl Search {
    fn input(&mut self, input: &Path) -> Result<()> {
        let path = paths::required(input)?;
        if path.is_dir() {
            return about(&path, || self.folder(&path));
        }
        // Windows opens a file by any spelling, but a map is named as its folder spells it.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let path = self.listing(folder_of(&path)).find(&name).unwrap_or(&path).clone();
        match self.file(&path)? {
            Measurement::Map(map) => self.found.maps.push(map),
            Measurement::Half(why) => bail!("{}: {why}", path.display()),
            Measurement::Foreign => bail!(
                "{}: not a map; expected a .bsp, a .nav, either as .bz2, a .scene.toml or a folder",
                path.display()
            ),
        }
        Ok(())
    }

    fn folder(&mut self, folder: &Path) -> Result<()> {
        let mut folders = vec![folder.to_owned()];
        folders.extend(self.subfolder(folder, MAP_FOLDER));
        let mut candidates = Vec::new();
        for folder in folders {
            for folder in [self.subfolder(&folder, MESH_FOLDER), Some(folder)].iter().flatten() {
                candidates.extend(Listing::read(folder)?.paths().cloned());
            }
        }
        candidates.retain(|path| {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            !is_hidden && !path.is_dir() && name_of(path, &[SCENE, MAP, MESH].concat()).is_some()
        });
        ensure!(!candidates.is_empty(), "the folder holds no .bsp, .nav or .scene.toml");
        for path in &candidates {
            if self.is_outranked(path) {
                continue;
            }
            match self.file(path) {
                Ok(Measurement::Map(map)) => self.found.maps.push(map),
                Ok(Measurement::Half(why)) => {
                    self.found.skipped.push(format!("{}: {why}", path.display()));
                }
                Ok(Measurement::Foreign) => {}
                Err(error) => self.found.errors.push(error),
            }
        }
        Ok(())
    }

    /// Whether this is a mesh, and the game would load another of the same name in its place.
    fn is_outranked(&mut self, path: &Path) -> bool {
        let Some(name) = name_of(path, MESH) else { return false };
        let chosen = self.mesh_for(folder_of(path), &name);
        chosen.is_some_and(|chosen| chosen != path)
    }

    fn file(&mut self, path: &Path) -> Result<Measurement> {
        let (name, origin) = if let Some(name) = name_of(path, SCENE) {
            (name, Origin::Scene(path.to_owned()))
        } else if let Some(name) = name_of(path, MAP) {
            let mesh = self.mesh_for(folder_of(path), &name);
            let lacks_one = mesh.is_none() && self.need != Need::GeometryOnly;
            if lacks_one && !about(path, || packs_a_mesh(path, &name))? {
                return Ok(Measurement::Half(format!(
                    "no mesh: {name}.nav is not in {MESH_FOLDER}/, beside the map or packed in it"
                )));
            }
            (name, Origin::Compiled { bsp: path.to_owned(), mesh })
        } else if let Some(name) = name_of(path, MESH) {
            match self.map_for(folder_of(path), &name) {
                Some(bsp) => {
                    let name = name_of(&bsp, MAP).unwrap_or(name);
                    (name, Origin::Compiled { bsp, mesh: Some(path.to_owned()) })
                }
                None if self.need == Need::MeshOnly => (name, Origin::MeshAlone(path.to_owned())),
                None => return Ok(Measurement::Half(format!("no map: {name}.bsp was not found"))),
            }
        } else {
            return Ok(Measurement::Foreign);
        };
        Ok(Measurement::Map(MapSource { name, origin, original: None }))
    }

    /// The mesh of a map in `folder`: in `nav`, else beside it, else in its mod's own `maps/nav`.
    fn mesh_for(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.mesh_apart(folder, name).or_else(|| self.named(folder, name, MESH)).or_else(|| {
            let maps = self.subfolder(&mod_folder_above(folder)?, MAP_FOLDER)?;
            self.mesh_apart(&maps, name)
        })
    }

    fn mesh_apart(&mut self, maps: &Path, name: &str) -> Option<PathBuf> {
        let apart = self.subfolder(maps, MESH_FOLDER)?;
        self.named(&apart, name, MESH)
    }

    /// The map of a mesh in `folder`: beside it, or in the folder above if that one is `nav`.
    fn map_for(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.named(folder, name, MAP).or_else(|| {
            // The folder may be the current one, whose name the path does not show.
            let mut spellings = [folder.to_owned()].into_iter().chain(paths::whole(folder));
            let apart = spellings.find(|folder| paths::is_named(folder, MESH_FOLDER))?;
            self.named(folder_of(&apart), name, MAP)
        })
    }

    fn named(&mut self, folder: &Path, name: &str, endings: &[&str]) -> Option<PathBuf> {
        let listing = self.listing(folder);
        endings.iter().find_map(|ending| listing.find(&format!("{name}{ending}"))).cloned()
    }

    fn subfolder(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.listing(folder).find(name).filter(|path| path.is_dir()).cloned()
    }

    fn listing(&mut self, folder: &Path) -> &Listing {
        let read = || Listing::read(folder).unwrap_or_default();
        self.listings.entry(folder.to_owned()).or_insert_with(read)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn name_of(path: &Path, endings: &[&str]) -> Option<String> {
    endings.iter().find_map(|ending| paths::stem(path, ending))
}

fn packs_a_mesh(bsp: &Path, name: &str) -> Result<bool> {
    Ok(Pak::open(files::open_map(bsp)?)?.is_some_and(|pak| packed_mesh_name(&pak, name).is_some()))
}

/// Sorts the maps. One that was reached twice counts once; of two with one name, the first stays.
fn without_repeats(mut found: Discovery) -> Discovery {
    let real_paths = |map: &MapSource| -> Vec<PathBuf> {
        map.paths().iter().map(|&path| path.canonicalize().unwrap_or(path.to_owned())).collect()
    };
    let mut kept: HashMap<String, (MapSource, Vec<Vec<PathBuf>>)> = HashMap::new();
    for map in std::mem::take(&mut found.maps) {
        let paths = real_paths(&map);
        let entry = kept.entry(map.name.to_lowercase());
        let (first, seen) = entry.or_insert_with(|| (map.clone(), vec![paths.clone()]));
        if !seen.contains(&paths) {
            seen.push(paths);
            found.errors.push(clash(first, &map));
        }
    }
    found.maps = kept.into_values().map(|(map, _)| map).collect();
    found.maps.sort_by(|a, b| a.name.cmp(&b.name));
    found
}

fn clash(first: &MapSource, second: &MapSource) -> Error {
    let files = |map: &MapSource| {
        map.paths().iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" with ")
    };
    anyhow!("{}: two maps are named {}; the other is {}", files(second), second.name, files(first))
}
