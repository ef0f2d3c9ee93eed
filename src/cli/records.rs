//! The part of a walk that keeps each mesh, with its faults, for `compare`.

pub use crate::audit::lint::Fault;
use crate::bot::Terrain;
use crate::walk::{Pool, Walker};

/// The faults of a map's mesh.
pub fn lint(_terrain: &Terrain, _pool: &Pool) -> Vec<Fault> {
    Vec::new()
}

/// The name and contents of a map's file in `meshes/`. `faults` is None if it was not linted.
pub fn mesh_record(walker: &Walker, _faults: Option<&[Fault]>, _pool: &Pool) -> (String, Vec<u8>) {
    (format!("meshes/{}.json", walker.terrain.map.name), b"{}".to_vec())
}
