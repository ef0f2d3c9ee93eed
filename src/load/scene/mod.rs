//! Scenes: small maps written as text. `docs/scenes.md` describes the form.

mod document;
pub mod edit;
mod form;
mod mesh;
mod solids;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Features, Landmark, Level, Map, MeshOrigin, features};
use crate::formats::{settings, version};
use crate::mesh::Mesh;
use crate::world::WorldBuilder;
use form::{Marker, Scene};

const FORMAT: u32 = 1;

pub fn scene_from_text(name: &str, text: &str) -> Result<Map> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    version::check_toml(text, FORMAT)?;
    let scene: Scene = settings::parse(text)?;
    ensure!(!scene.areas.is_empty(), "the scene has no areas");
    let mut world = WorldBuilder::default();
    let mut features = Features {
        spawns: landmarks(&scene.spawns, features::PLAIN_SPAWN),
        objectives: landmarks(&scene.objectives, features::GHOST_SPAWN),
        ..Features::default()
    };
    let landmarks = features.spawns.iter().chain(&features.objectives);
    features.juggernaut_starts =
        landmarks.filter(|mark| features::is_juggernaut_start(&mark.class)).cloned().collect();
    for (number, block) in (0..).zip(&scene.boxes) {
        solids::add(number, block, &mut world, &mut features)
            .with_context(|| format!("the box from {} to {}", block.min.0, block.max.0))?;
    }
    let nav = mesh::nav_file(&scene)?;
    Ok(Map {
        name: name.to_owned(),
        level: Arc::new(Level {
            world: world.build(),
            features,
            missing_models: Vec::new(),
            searched: Vec::new(),
        }),
        mesh: Mesh::new(&nav)?,
        nav: Arc::new(nav),
        mesh_origin: MeshOrigin::Scene,
        saved_for_another_build: false,
        files: Vec::new(),
        warnings: Vec::new(),
    })
}

fn landmarks(markers: &[Marker], usual_class: &str) -> Vec<Landmark> {
    let landmark = |marker: &Marker| {
        Landmark::new(marker.class.as_deref().unwrap_or(usual_class).to_lowercase(), marker.at.0)
    };
    markers.iter().map(landmark).collect()
}
