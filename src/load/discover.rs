//! From the files and folders that a user names to a list of maps.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::files;
use super::game::mod_folder_above;
use super::layout::{self, DOWNLOAD_FOLDER, MAP_FOLDER, MESH_FOLDER};
use super::loader::packed_mesh_name;
use super::names::{self, FileKind};
use super::paths::{self, Listing};
use super::source::{MapSource, Origin};
use crate::formats::bsp::Pak;

/// What a command needs of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Geometry,
    /// A mesh with no .bsp will do.
    MeshOnly,
    /// A .bsp with no mesh will do.
    GeometryOnly,
}

/// A file or folder that gave no map, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {reason}", path.display())]
pub struct Problem {
    pub path: PathBuf,
    pub reason: Reason,
    /// It is half of a map and was met in a folder, which is worth a line but is no error.
    pub is_skipped: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Reason {
    #[error(transparent)]
    NotFound(#[from] paths::NotFound),
    #[error("not a map; expected a .bsp, a .nav, either as .bz2, a .scene.toml or a folder")]
    NotAMap,
    #[error("the folder holds no .bsp, .nav or .scene.toml")]
    EmptyFolder,
    #[error("no mesh: {name}.nav is not in {MESH_FOLDER}/, beside the map or packed in it")]
    NoMesh { name: String },
    #[error("no map: {name}.bsp was not found")]
    NoMap { name: String },
    /// `mesh` is this map's separate mesh, and `other` the files of the map that keeps the name.
    #[error("two maps are named {name}{}; the other is {}", with(mesh), files_of(other))]
    SameName { name: String, mesh: Option<PathBuf>, other: Vec<PathBuf> },
    #[error("{0:#}")]
    Unreadable(Error),
}

fn with(mesh: &Option<PathBuf>) -> String {
    mesh.iter().map(|mesh| format!(", this one with {}", mesh.display())).collect()
}

fn files_of(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" with ")
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// Sorted by name.
    pub maps: Vec<MapSource>,
    pub problems: Vec<Problem>,
}

impl Discovery {
    /// The halves of maps that were met in folders.
    pub fn skipped(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.is_skipped)
    }

    /// The problems that keep a job from being done in full.
    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| !problem.is_skipped)
    }

    fn fail(&mut self, path: &Path, reason: Reason) {
        self.problems.push(Problem { path: path.to_owned(), reason, is_skipped: false });
    }
}

/// An input is a .bsp, a .nav, either as .bz2, a scene, a folder of those, or a mod's folder.
pub fn discover(inputs: &[PathBuf], need: Need) -> Discovery {
    let mut search = Search { need, listings: HashMap::new(), found: Discovery::default() };
    inputs.iter().for_each(|input| search.input(input));
    without_repeats(search.found)
}

struct Search {
    need: Need,
    listings: HashMap<PathBuf, Listing>,
    found: Discovery,
}

impl Search {
    fn input(&mut self, input: &Path) {
        let path = match paths::required(input) {
            Ok(path) => path,
            Err(missing) => return self.found.fail(input, missing.into()),
        };
        if path.is_dir() {
            return self.folder(&path).unwrap_or_else(|reason| self.found.fail(&path, reason));
        }
        // Windows opens a file by any spelling, but a map is named as its folder spells it.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let path = self.listing(folder_of(&path)).find(&name).unwrap_or(&path).clone();
        match self.file(&path) {
            Ok(map) => self.found.maps.push(map),
            Err(reason) => self.found.fail(&path, reason),
        }
    }

    fn folder(&mut self, folder: &Path) -> Result<(), Reason> {
        let mut candidates = self.map_files(folder)?;
        if let Some(within) = layout::mod_in_checkout(folder).filter(|_| candidates.is_empty()) {
            candidates = self.map_files(&within)?;
        }
        if candidates.is_empty() {
            return Err(Reason::EmptyFolder);
        }
        candidates.retain(|path| !self.is_outranked(path));
        for path in candidates {
            match self.file(&path) {
                Ok(map) => self.found.maps.push(map),
                Err(reason) => {
                    let is_skipped = matches!(reason, Reason::NoMesh { .. } | Reason::NoMap { .. });
                    self.found.problems.push(Problem { path, reason, is_skipped });
                }
            }
        }
        Ok(())
    }

    /// The files of maps in a folder, in its `maps` and in its `download/maps`.
    fn map_files(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Reason> {
        let mut files = self.files_and_meshes(folder)?;
        if let Some(maps) = self.subfolder(folder, MAP_FOLDER) {
            files.extend(self.files_and_meshes(&maps)?);
        }
        if let Some(downloads) = self.downloads(folder) {
            // The game takes the mod's own map before a downloaded one of the same name.
            let key = |path: &PathBuf| names::map_file(path).map(|(_, name)| names::key(&name));
            let levels = files.iter().filter(|path| names::kind_of(path) != Some(FileKind::Nav));
            let own: HashSet<_> = levels.map(key).collect();
            let downloaded = self.files_and_meshes(&downloads)?;
            files.extend(downloaded.into_iter().filter(|path| !own.contains(&key(path))));
        }
        Ok(files)
    }

    /// The files of maps in a folder and in its `nav`.
    fn files_and_meshes(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Reason> {
        let mut files = Vec::new();
        for folder in self.subfolder(folder, MESH_FOLDER).as_deref().into_iter().chain([folder]) {
            let listing =
                Listing::read(folder).map_err(|error| Reason::Unreadable(error.into()))?;
            files.extend(listing.paths().cloned());
        }
        files.retain(|p| !names::is_hidden(p) && !p.is_dir() && names::kind_of(p).is_some());
        Ok(files)
    }

    fn downloads(&mut self, home: &Path) -> Option<PathBuf> {
        let download = self.subfolder(home, DOWNLOAD_FOLDER)?;
        self.subfolder(&download, MAP_FOLDER)
    }

    /// Whether the game would load another file of the same name instead of this one.
    fn is_outranked(&mut self, path: &Path) -> bool {
        let folder = folder_of(path);
        let chosen = match names::map_file(path) {
            Some((FileKind::Nav, name)) => {
                let is_apart = paths::is_named(folder, MESH_FOLDER);
                self.mesh_for(if is_apart { folder_of(folder) } else { folder }, &name)
            }
            Some((FileKind::Bsp, name)) if names::is_packed(path) => {
                self.named(folder, &name, FileKind::Bsp)
            }
            _ => None,
        };
        chosen.is_some_and(|chosen| chosen != path)
    }

    fn file(&mut self, path: &Path) -> Result<MapSource, Reason> {
        let (kind, mut name) = names::map_file(path).ok_or(Reason::NotAMap)?;
        let origin = match kind {
            FileKind::Scene => Origin::Scene(path.to_owned()),
            FileKind::Bsp => {
                let mesh = self.mesh_for(folder_of(path), &name);
                let lacks_one = mesh.is_none() && self.need != Need::GeometryOnly;
                if lacks_one && !packs_a_mesh(path, &name).map_err(Reason::Unreadable)? {
                    return Err(Reason::NoMesh { name });
                }
                Origin::Compiled { bsp: path.to_owned(), mesh }
            }
            FileKind::Nav => match self.map_for(folder_of(path), &name) {
                Some(bsp) => {
                    name = names::map_file(&bsp).map_or(name, |(_, spelt)| spelt);
                    Origin::Compiled { bsp, mesh: Some(path.to_owned()) }
                }
                None if self.need == Need::MeshOnly => Origin::MeshAlone(path.to_owned()),
                None => return Err(Reason::NoMap { name }),
            },
        };
        Ok(MapSource { name, origin, original: None })
    }

    /// The mesh of a map in `folder`: in `nav`, else beside it, else in its mod's own `maps/nav`.
    /// For a downloaded map that last comes first, as it is the only one that the game reads.
    fn mesh_for(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let in_mod = |search: &mut Self, home: Option<PathBuf>| {
            let maps = search.subfolder(&home?, MAP_FOLDER)?;
            search.mesh_apart(&maps, name)
        };
        in_mod(self, layout::mod_of_downloads(folder))
            .or_else(|| self.mesh_apart(folder, name))
            .or_else(|| self.named(folder, name, FileKind::Nav))
            .or_else(|| in_mod(self, mod_folder_above(folder)))
    }

    /// A mesh in the `nav` folder of a folder of maps.
    fn mesh_apart(&mut self, maps: &Path, name: &str) -> Option<PathBuf> {
        let apart = self.subfolder(maps, MESH_FOLDER)?;
        self.named(&apart, name, FileKind::Nav)
    }

    /// The map of a mesh in `folder`: beside it, or if that folder is `nav`, in the one above or
    /// among its mod's downloads.
    fn map_for(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.named(folder, name, FileKind::Bsp).or_else(|| {
            // The folder may be the current one, whose name the path does not show.
            let mut spellings = [folder.to_owned()].into_iter().chain(paths::absolute(folder));
            let apart = spellings.find(|folder| paths::is_named(folder, MESH_FOLDER))?;
            self.named(folder_of(&apart), name, FileKind::Bsp).or_else(|| {
                let downloads = self.downloads(paths::absolute(&apart)?.parent()?.parent()?)?;
                self.named(&downloads, name, FileKind::Bsp)
            })
        })
    }

    fn named(&mut self, folder: &Path, name: &str, kind: FileKind) -> Option<PathBuf> {
        let listing = self.listing(folder);
        kind.endings().iter().find_map(|ending| listing.find(&format!("{name}{ending}"))).cloned()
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
        let entry = kept.entry(names::key(&map.name));
        let (first, seen) = entry.or_insert_with(|| (map.clone(), vec![paths.clone()]));
        if !seen.contains(&paths) {
            seen.push(paths);
            let files = map.paths();
            let (name, mesh) = (map.name.clone(), files.get(1).map(PathBuf::from));
            let other = first.paths().iter().map(PathBuf::from).collect();
            found.fail(files[0], Reason::SameName { name, mesh, other });
        }
    }
    found.maps = kept.into_values().map(|(map, _)| map).collect();
    found.maps.sort_by(|a, b| a.name.cmp(&b.name));
    found
}
