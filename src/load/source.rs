//! Where a map comes from, before it is read.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{self, LARGEST_SCENE};

#[derive(Clone, Debug)]
pub struct MapSource {
    pub(super) name: String,
    pub(super) origin: Origin,
    /// The path of the .bsp that this one is a copy of.
    pub(super) original: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    /// The text of a scene in the program itself.
    Builtin(&'static str),
    Scene(PathBuf),
    /// With no `mesh`, it is in the pakfile.
    Compiled {
        bsp: PathBuf,
        mesh: Option<PathBuf>,
    },
    MeshAlone(PathBuf),
}

impl MapSource {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its files: the .bsp or scene first, then a separate mesh. None if it is built in.
    pub fn paths(&self) -> Vec<&Path> {
        match &self.origin {
            Origin::Builtin(_) => Vec::new(),
            Origin::Scene(path) | Origin::MeshAlone(path) => vec![path],
            Origin::Compiled { bsp, mesh } => {
                [bsp.as_path()].into_iter().chain(mesh.as_deref()).collect()
            }
        }
    }

    /// The text of a scene, built in or not. Nothing for any other map.
    pub fn scene_text(&self) -> Option<Result<String>> {
        match &self.origin {
            Origin::Builtin(text) => Some(Ok((*text).to_owned())),
            Origin::Scene(path) => Some(files::read_text_up_to(path, LARGEST_SCENE)),
            Origin::Compiled { .. } | Origin::MeshAlone(_) => None,
        }
    }

    /// Has its models sought as if its .bsp lay at `original`.
    pub fn seek_models_as_from(&mut self, original: PathBuf) {
        self.original = Some(original);
    }

    /// False for a mesh that came without its map.
    pub fn has_geometry(&self) -> bool {
        !matches!(self.origin, Origin::MeshAlone(_))
    }
}
