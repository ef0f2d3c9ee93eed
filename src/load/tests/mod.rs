//! Tests of loading as a whole, from files made for the purpose.

mod corpus;
mod damage;
mod discovery;
mod entities;
#[path = "../../../tests/forge/mod.rs"]
mod forge;
mod logic;
mod props;
mod scenes;
mod search;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Loader, Map, Need, discover};
use crate::formats::nav::{self, NavArea, NavFile};
use crate::formats::tests::{assert_says, message};
use crate::geometry::Vec3;
use crate::world::{Body, Filter, Hull, Sweep, Tracer};
use forge::{Block, Bsp, put};

const FLOOR: Block = [[-512.0, -512.0, -80.0], [512.0, 512.0, -64.0]];
const CUBE: Block = [[-16.0; 3], [16.0; 3]];

/// A path in this repository.
fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A mesh of one area.
fn mesh_bytes(id: u32) -> Vec<u8> {
    let area = NavArea { id, south_east: Vec3::new(64.0, 64.0, 0.0), ..NavArea::default() };
    nav::write(&NavFile { areas: vec![area], ..NavFile::default() })
}

/// Writes a map and a mesh beside it.
fn put_map(path: PathBuf, bsp: &[u8]) -> PathBuf {
    put(path.with_extension("nav"), mesh_bytes(1));
    put(path, bsp)
}

fn load_path(path: &Path, game: &[PathBuf]) -> Result<Map> {
    let mut found = discover(&[path.to_owned()], Need::Geometry);
    found.problems.pop().map_or_else(|| Loader::new(game)?.load(&found.maps[0]), |e| Err(e.into()))
}

fn load_bytes(bsp: &[u8]) -> Result<Map> {
    let folder = tempfile::tempdir().unwrap();
    load_path(&put_map(folder.path().join("test.bsp"), bsp), &[])
}

fn load(bsp: &Bsp) -> Map {
    load_bytes(&bsp.bytes()).unwrap()
}

fn ray(map: &Map, from: [f32; 3], to: [f32; 3]) -> Sweep {
    Tracer::new(&map.level.world).sweep(Hull::RAY, from.into(), to.into(), Filter::PLAYER)
}

/// The height at which a ray from above stops.
fn height(map: &Map, x: f32, y: f32) -> f32 {
    ray(map, [x, y, 500.0], [x, y, -500.0]).end.z.round()
}

/// What stops a player at a point.
fn body_at(map: &Map, point: [f32; 3]) -> Option<&Body> {
    ray(map, point, point).solid.map(|solid| map.level.world.body_of(solid))
}
