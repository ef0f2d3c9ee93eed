//! A loaded map: all that a walk needs to know about one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Features;
use crate::formats::nav::NavFile;
use crate::geometry::{Flat, Vec3};
use crate::mesh::Mesh;
use crate::words;
use crate::world::{Filter, Hull, Sweep, Tracer, World};

/// As wide as a player. Its height does not bear on a fall, so it is low enough to fit any spawn.
const FALLING_HULL: Hull = Hull::column(16.0, 0.0, 36.0);
/// The game starts a player 1 unit above a spawn. One that is sunk in the floor is tried a step higher.
const SPAWN_LIFTS: [f32; 2] = [1.0, 18.0];
/// The height of the engine's world, in units.
const LONGEST_FALL: f32 = 32_768.0;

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

    pub fn missing_models_warning(&self) -> Option<String> {
        let first = self.level.missing_models.first()?;
        let models = words::count(self.level.missing_models.len(), "solid model");
        Some(format!(
            "it lacks {models}, such as {}; name the game's folder with --game",
            first.name
        ))
    }

    pub fn stale_mesh_warning(&self) -> Option<String> {
        let warning = || "its mesh was saved for a .bsp of another size".to_owned();
        self.saved_for_another_build.then(warning)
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

impl Level {
    /// Where a bot that spawns at a point comes to rest. Over nothing, that is the point itself.
    pub fn landing(&self, spawn: Vec3) -> Vec3 {
        let tracer = Tracer::new(&self.world);
        let fall = |lift| {
            let (from, to) = (spawn.raised(lift), spawn.raised(-LONGEST_FALL));
            Some(tracer.sweep(FALLING_HULL, from, to, Filter::PLAYER)).filter(|s| !s.start_solid)
        };
        let fall = SPAWN_LIFTS.into_iter().find_map(fall);
        fall.filter(Sweep::hit).map_or(spawn, |sweep| sweep.end)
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
