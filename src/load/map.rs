//! A loaded map: all that a walk needs to know about one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::formats::nav::NavFile;
use crate::geometry::{Bounds, Vec3};
use crate::mesh::Mesh;
use crate::words;
use crate::world::World;

/// A level and one mesh for it.
pub struct Map {
    pub name: String,
    pub level: Arc<Level>,
    pub mesh: Mesh,
    /// The file behind `mesh`, with its areas and ladders in the same order.
    pub nav: Arc<NavFile>,
    pub mesh_origin: MeshOrigin,
    /// The mesh was saved for a .bsp of another size.
    pub saved_for_another_build: bool,
    /// The files that it was read from: the .bsp or scene first, then a separate mesh.
    pub files: Vec<InputFile>,
    /// Each is one sentence that does not name the map.
    pub warnings: Vec<String>,
}

/// Where a map's mesh was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MeshOrigin {
    /// The text of a scene, which has no visibility, hiding spots or places.
    Scene,
    /// A .nav or .nav.bz2.
    Loose(PathBuf),
    /// The entry of this name in the map's pakfile.
    Packed(String),
}

impl Map {
    pub fn is_scene(&self) -> bool {
        self.mesh_origin == MeshOrigin::Scene
    }

    /// The same level with another mesh. The level is shared, not copied.
    pub fn with_nav(&self, nav: NavFile) -> Result<Self> {
        Ok(Self {
            name: self.name.clone(),
            level: Arc::clone(&self.level),
            mesh: Mesh::new(&nav)?,
            nav: Arc::new(nav),
            mesh_origin: self.mesh_origin.clone(),
            saved_for_another_build: self.saved_for_another_build,
            files: self.files.clone(),
            warnings: self.warnings.clone(),
        })
    }

    /// The ways in which it may differ from what the mesh was made on, as further warnings.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        let missing = self.level.missing_models.first().map(|first| {
            let models = words::count(self.level.missing_models.len(), "solid model");
            format!("it lacks {models}, such as {}; name the game's folder with --game", first.name)
        });
        let stale = "its mesh was saved for a .bsp of another size";
        missing.into_iter().chain(self.saved_for_another_build.then(|| stale.to_owned()))
    }
}

/// A map without its mesh: the solids, the entities and the models. Many meshes can share one.
pub struct Level {
    pub world: World,
    pub features: Features,
    /// Solid models that were placed but not found: holes in the geometry. Sorted by name.
    pub missing_models: Vec<MissingModel>,
    /// Where models were sought, in order, in words for the user.
    pub searched: Vec<String>,
}

/// What a map's entities mean for a walk, apart from being solid.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// The bounds of each solid entity that can move, and of each door that is taken as open.
    pub moving: Vec<Bounds>,
    /// The bounds of each `func_nav_blocker` that is on at round start.
    pub nav_blockers: Vec<Bounds>,
    /// The two ends of each `func_useableladder`.
    pub useable_ladders: Vec<[Vec3; 2]>,
    pub spawns: Vec<Landmark>,
    pub objectives: Vec<Landmark>,
}

/// A place where bots start or go.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    /// The entity's class, which also tells the teams' spawns apart.
    pub class: String,
    pub position: Vec3,
}

impl Landmark {
    pub fn new(class: String, position: Vec3) -> Self {
        Self { class, position }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MissingModel {
    /// In lower case, with forward slashes.
    pub name: String,
    /// Where it is placed.
    pub origins: Vec<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    pub path: PathBuf,
    /// Hexadecimal SHA-256 of what matters in it.
    pub hash: String,
}
