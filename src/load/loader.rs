//! Reads the files of a [`MapSource`].

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::assemble::assemble;
use super::files::{self, LARGEST_MESH, LARGEST_SCENE, about};
use super::game::Game;
use super::source::{MapSource, Origin};
use super::{InputFile, Level, Map, MeshOrigin, MissingModel, layout, scene_from_text};
use crate::formats::bsp::{self, Bsp, Pak};
use crate::formats::nav::{self, NavFile};
use crate::mesh::Mesh;

/// Loads maps, on any number of threads.
pub struct Loader {
    game: Game,
}

/// What could not be had for a map. The fields are as in [`Level`] and [`Map`].
#[derive(Default)]
pub struct Shortfall {
    pub missing_models: Vec<MissingModel>,
    pub searched: Vec<String>,
    pub warnings: Vec<String>,
}

impl Loader {
    /// Models are sought in a map's pakfile, then in these paths, then in the install that the map
    /// lies in.
    pub fn new(game_paths: &[PathBuf]) -> Result<Self> {
        Ok(Self { game: Game::new(game_paths)? })
    }

    pub fn load(&self, source: &MapSource) -> Result<Map> {
        match &source.origin {
            Origin::Builtin(text) => scene_with_hash(&source.name, Path::new(""), text),
            Origin::Scene(path) => load_scene(&source.name, path),
            Origin::Compiled { bsp, mesh } => self.load_compiled(source, bsp, mesh.as_deref()),
            Origin::MeshAlone(path) => {
                bail!("{}: no map: {}.bsp was not found", path.display(), source.name)
            }
        }
    }

    /// Hands `visit` the name and bytes of each game file that a map needs and does not pack.
    pub fn each_needed_file(
        &self,
        source: &MapSource,
        visit: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Result<Shortfall> {
        let Origin::Compiled { bsp: path, .. } = &source.origin else {
            return Ok(Shortfall::default());
        };
        let Compiled { bsp, pak, mut warnings } = Compiled::open(path)?;
        let mut assets = self.game.assets(path, pak);
        let assembly = about(path, || assemble(&bsp, &mut assets))?;
        assets.each_used_file(visit)?;
        warnings.extend(assets.warnings());
        Ok(Shortfall {
            missing_models: assembly.missing_models,
            searched: assets.searched(),
            warnings,
        })
    }

    fn load_compiled(
        &self,
        source: &MapSource,
        path: &Path,
        mesh_path: Option<&Path>,
    ) -> Result<Map> {
        let name = source.name();
        let Compiled { bsp, mut pak, mut warnings } = Compiled::open(path)?;
        let digests = [bsp.digest, pak.as_ref().map(|pak| pak.digest).unwrap_or_default()];
        let input = |path: &Path, bytes: &[u8]| InputFile {
            path: path.to_owned(),
            hash: files::hash(bytes),
        };
        let mut files = vec![input(path, digests.as_flattened())];
        let LoadedMesh { mesh, nav, origin } = match mesh_path {
            Some(mesh_path) => {
                let bytes = about(mesh_path, || files::read(mesh_path, LARGEST_MESH))?;
                files.push(input(mesh_path, &bytes));
                loose_mesh(mesh_path, &bytes)?
            }
            None => about(path, || packed_mesh(pak.as_mut(), name))?,
        };
        let mut assets = self.game.assets(source.original.as_deref().unwrap_or(path), pak);
        let assembly = about(path, || assemble(&bsp, &mut assets))?;
        warnings.extend(assets.warnings().chain(assembly.warnings));
        warnings.extend(layout::unread_mesh(path, name, &origin));
        Ok(Map {
            name: name.to_owned(),
            level: Arc::new(Level {
                world: assembly.world,
                features: assembly.features,
                missing_models: assembly.missing_models,
                searched: assets.searched(),
            }),
            mesh,
            // Packing a mesh changes the map's size, so the game does not test a packed one.
            saved_for_another_build: mesh_path.is_some() && u64::from(nav.bsp_size) != bsp.size,
            nav,
            mesh_origin: origin,
            files,
            warnings,
        })
    }
}

struct Compiled {
    bsp: Bsp,
    pak: Option<Pak<File>>,
    warnings: Vec<String>,
}

impl Compiled {
    /// A damaged pakfile is only a warning: what it should have held will be reported as missing.
    fn open(path: &Path) -> Result<Self> {
        let mut file = about(path, || files::open_map(path))?;
        let bsp = about(path, || bsp::read(&mut file))?;
        let mut warnings = Vec::new();
        let pak = Pak::open(file).unwrap_or_else(|error| {
            warnings.push(format!("no packed file is used, because {error:#}"));
            None
        });
        Ok(Self { bsp, pak, warnings })
    }
}

/// A map's mesh without its level. The fields are as in [`Map`].
pub struct LoadedMesh {
    pub mesh: Mesh,
    pub nav: Arc<NavFile>,
    pub origin: MeshOrigin,
}

impl LoadedMesh {
    fn parse(bytes: &[u8], origin: MeshOrigin) -> Result<Self> {
        let nav = nav::read(bytes)?;
        Ok(Self { mesh: Mesh::new(&nav)?, nav: Arc::new(nav), origin })
    }
}

impl From<Map> for LoadedMesh {
    fn from(map: Map) -> Self {
        Self { mesh: map.mesh, nav: map.nav, origin: map.mesh_origin }
    }
}

/// Reads no more of a map than its mesh.
pub fn load_nav(source: &MapSource) -> Result<LoadedMesh> {
    match &source.origin {
        Origin::Builtin(text) => scene_from_text(&source.name, text).map(LoadedMesh::from),
        Origin::Scene(path) => load_scene(&source.name, path).map(LoadedMesh::from),
        Origin::MeshAlone(path) | Origin::Compiled { mesh: Some(path), .. } => {
            loose_mesh(path, &about(path, || files::read(path, LARGEST_MESH))?)
        }
        Origin::Compiled { bsp, mesh: None } => {
            about(bsp, || packed_mesh(Pak::open(files::open_map(bsp)?)?.as_mut(), &source.name))
        }
    }
}

/// As [`load_nav`], for a caller that needs only the areas and links.
pub fn load_mesh(source: &MapSource) -> Result<Mesh> {
    load_nav(source).map(|loaded| loaded.mesh)
}

fn load_scene(name: &str, path: &Path) -> Result<Map> {
    let text = files::read_text_up_to(path, LARGEST_SCENE)?;
    about(path, || scene_with_hash(name, path, &text))
}

fn scene_with_hash(name: &str, path: &Path, text: &str) -> Result<Map> {
    let mut map = scene_from_text(name, text)?;
    map.files.push(InputFile { path: path.to_owned(), hash: files::hash(text.as_bytes()) });
    Ok(map)
}

fn loose_mesh(path: &Path, bytes: &[u8]) -> Result<LoadedMesh> {
    about(path, || LoadedMesh::parse(bytes, MeshOrigin::Loose(path.to_owned())))
}

fn packed_mesh(pak: Option<&mut Pak<File>>, map: &str) -> Result<LoadedMesh> {
    let pak = pak.context("it has no readable pakfile to hold its mesh")?;
    let name = packed_mesh_name(pak, map).context("its pakfile holds no mesh")?;
    let bytes = pak.read(&name, LARGEST_MESH).map(Option::unwrap_or_default);
    let parse = |bytes: Vec<u8>| LoadedMesh::parse(&bytes, MeshOrigin::Packed(name.clone()));
    bytes.and_then(parse).with_context(|| format!("the packed {name}"))
}

/// The entry of a pakfile that is the map's mesh.
pub(super) fn packed_mesh_name(pak: &Pak<impl Read + Seek>, map: &str) -> Option<String> {
    layout::packed_mesh_names(map).into_iter().find(|name| pak.holds(name))
}
