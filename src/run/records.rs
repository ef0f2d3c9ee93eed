//! The part of a walk that keeps each mesh, with its faults, for `compare`.

use crate::audit::lint::Fault;
use crate::pool::Pool;
use crate::store::mesh_record::MeshRecord;
use crate::walk::Walker;

/// The name and contents of a map's file in `meshes/`. `faults` is None if it was not linted.
pub fn mesh_record(walker: &Walker, faults: Option<&[Fault]>, pool: &Pool) -> (String, Vec<u8>) {
    let record = MeshRecord::of_walk(walker, faults, pool);
    (MeshRecord::file_name(&walker.terrain.map.name), record.to_bytes())
}
