//! The part of a walk that keeps each mesh, with its faults, for `compare`.

use crate::audit::lint::Fault;
use crate::mesh::Link;
use crate::pool::Pool;
use crate::store::mesh_record::{MeshRecord, Refused};
use crate::walk::Walker;
use crate::world::Tracer;

/// The name and contents of a map's file in `meshes/`. `faults` is None if it was not linted.
pub fn mesh_record(walker: &Walker, faults: Option<&[Fault]>, pool: &Pool) -> (String, Vec<u8>) {
    let map = walker.terrain.map;
    let record = MeshRecord::new(map, refused_unwalked(walker, pool), faults);
    (MeshRecord::file_name(&map.name), record.to_bytes())
}

/// Reach rests on the planner's verdict on every link, so those that were not walked need one too.
fn refused_unwalked(walker: &Walker, pool: &Pool) -> Refused {
    let plan = walker.plan;
    let unwalked: Vec<Link> = walker.terrain.mesh.links().filter(|l| !plan.selects(l)).collect();
    let cases = plan.roster.indices().flat_map(|set| plan.classes.iter().map(move |&c| (set, c)));
    let cases: Vec<_> = cases.collect();
    let refused_in = |tracer: &mut Tracer, &(set, class): &_| {
        let refused = unwalked.iter().filter(|l| walker.refusal(tracer, l, class, set).is_some());
        refused.map(|link| link.id.to_string()).collect()
    };
    let mut refused = Refused::new();
    for (&(set, class), links) in cases.iter().zip(pool.map(&cases, || walker.tracer(), refused_in))
    {
        refused
            .entry(plan.roster.set(set).name.clone())
            .or_default()
            .insert(class.to_string(), links);
    }
    refused
}
