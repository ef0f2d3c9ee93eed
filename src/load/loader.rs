//! Reads the files of a [`MapSource`].

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::assemble::assemble;
use super::files::{self, LARGEST_MESH, LARGEST_SCENE, about};
use super::source::{MapSource, Origin};
use super::{InputFile, Map, scene_from_text};
use crate::formats::bsp::{self, Pak};
use crate::formats::{nav, text};
use crate::mesh::Mesh;

/// Loads maps, on any number of threads.
pub struct Loader {}

impl Loader {
    pub fn new(_game_paths: &[PathBuf]) -> Result<Self> {
        Ok(Self {})
    }

    pub fn load(&self, source: &MapSource) -> Result<Map> {
        match &source.origin {
            Origin::Builtin(text) => scene_from_text(&source.name, text),
            Origin::Scene(path) => load_scene(&source.name, path),
            Origin::Compiled { bsp, mesh } => {
                self.load_compiled(&source.name, bsp, mesh.as_deref())
            }
            Origin::MeshAlone(path) => {
                bail!("{}: no map: {}.bsp was not found", path.display(), source.name)
            }
        }
    }

    fn load_compiled(&self, name: &str, path: &Path, mesh_path: Option<&Path>) -> Result<Map> {
        let mut file = about(path, || files::open_map(path))?;
        let bsp = about(path, || bsp::read(&mut file))?;
        let mut warnings = Vec::new();
        let mut pak = Pak::open(file).unwrap_or_else(|error| {
            warnings.push(format!("no packed file is used, because {error:#}"));
            None
        });
        let mesh = match mesh_path {
            Some(mesh_path) => loose_mesh(mesh_path)?,
            None => about(path, || packed_mesh(pak.as_mut(), name))?,
        };
        let digests = [bsp.digest, pak.as_ref().map(|pak| pak.digest).unwrap_or_default()];
        let mut files =
            vec![InputFile { path: path.to_owned(), hash: files::hash(digests.as_flattened()) }];
        files.extend(
            mesh_path
                .map(|path| InputFile { path: path.to_owned(), hash: files::hash(&mesh.bytes) }),
        );
        let contents = about(path, || assemble(&bsp))?;
        warnings.extend(contents.warnings);
        Ok(Map {
            name: name.to_owned(),
            world: contents.world,
            mesh: mesh.mesh,
            features: contents.features,
            missing_models: Vec::new(),
            searched: Vec::new(),
            // Packing a mesh changes the size of the map, so a packed one never has it right.
            saved_for_another_build: mesh_path.is_some() && u64::from(mesh.bsp_size) != bsp.size,
            files,
            warnings,
        })
    }
}

/// Reads no more of a map than its mesh.
pub fn load_mesh(source: &MapSource) -> Result<Mesh> {
    Ok(match &source.origin {
        Origin::Builtin(text) => scene_from_text(&source.name, text)?.mesh,
        Origin::Scene(path) => load_scene(&source.name, path)?.mesh,
        Origin::MeshAlone(path) | Origin::Compiled { mesh: Some(path), .. } => {
            loose_mesh(path)?.mesh
        }
        Origin::Compiled { bsp, mesh: None } => {
            about(bsp, || packed_mesh(Pak::open(files::open_map(bsp)?)?.as_mut(), &source.name))?
                .mesh
        }
    })
}

fn load_scene(name: &str, path: &Path) -> Result<Map> {
    let text = files::read_text_up_to(path, LARGEST_SCENE)?;
    let mut map = about(path, || scene_from_text(name, &text))?;
    map.files.push(InputFile { path: path.to_owned(), hash: files::hash(text.as_bytes()) });
    Ok(map)
}

struct MeshFile {
    mesh: Mesh,
    bsp_size: u32,
    bytes: Vec<u8>,
}

impl MeshFile {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let file = nav::read(&bytes)?;
        Ok(Self { mesh: Mesh::new(&file)?, bsp_size: file.bsp_size, bytes })
    }
}

fn loose_mesh(path: &Path) -> Result<MeshFile> {
    about(path, || MeshFile::parse(files::read(path, LARGEST_MESH)?))
}

fn packed_mesh(pak: Option<&mut Pak<File>>, map: &str) -> Result<MeshFile> {
    let pak = pak.context("it has no pakfile to hold its mesh")?;
    let name = packed_mesh_name(pak, map).context("its pakfile holds no mesh")?;
    let bytes = pak.read(&name, LARGEST_MESH).map(Option::unwrap_or_default);
    bytes.and_then(MeshFile::parse).with_context(|| format!("the packed {name}"))
}

/// The entry of a pakfile that is the map's mesh: NT;RE's two names first, then other games'.
pub(super) fn packed_mesh_name(pak: &Pak<impl Read + Seek>, map: &str) -> Option<String> {
    let map = text::game_name(map);
    let names = [format!("maps/nav/{map}.nav"), "maps/embed.nav".into(), format!("maps/{map}.nav")];
    names.into_iter().find(|name| pak.holds(name))
}
