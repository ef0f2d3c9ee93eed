//! One side of a comparison, straight from a walk in memory.

use super::{LinkRecord, LinkRecords, Side};
use crate::audit::lint::Fault;
use crate::geometry::Vec3;
use crate::mesh::{Link, LinkId};
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, SetIndex, Walker};
use crate::world::{Tracer, World};

impl<'a> Side<'a> {
    /// A map under one rule set. `results` may hold other sets' too. A link without a result counts
    /// by the planner's verdict alone.
    pub fn of_walk(
        walker: &Walker<'a>,
        set: SetIndex,
        results: &[LinkResult],
        faults: Option<&'a [Fault]>,
        pool: &Pool,
    ) -> Self {
        let map = walker.terrain.map;
        let record = |result: &LinkResult| LinkRecord {
            verdict: result.verdict(),
            counts: result.counts(),
            confidence: result.confidence,
            why: result.refusal.map(|refusal| refusal.to_string().into()),
        };
        let results = results.iter().filter(|result| result.set == set);
        let links: LinkRecords = results.map(|r| ((r.link.id, r.class), record(r))).collect();
        let is_walked =
            |link: &Link| walker.plan.classes.iter().all(|&c| links.contains_key(&(link.id, c)));
        let unwalked: Vec<_> =
            map.mesh.all_links().iter().filter(|link| !is_walked(link)).collect();
        let refused = refused_among(&unwalked, walker, set, pool).into_iter();
        let refused = refused.flat_map(|(class, ids)| ids.into_iter().map(move |id| (id, class)));
        Self {
            mesh: &map.mesh,
            world: fingerprint(&map.level.world),
            spawns: &map.level.features.spawns,
            objectives: &map.level.features.objectives,
            faults,
            links,
            refused: refused.collect(),
        }
    }
}

/// For each class of a walk, those of some links that its planner refuses.
pub fn refused_among(
    links: &[&Link],
    walker: &Walker,
    set: SetIndex,
    pool: &Pool,
) -> Vec<(Class, Vec<LinkId>)> {
    let refused_to = |tracer: &mut Tracer, &class: &Class| {
        let refused = links.iter().filter(|l| walker.refusal(tracer, l, class, set).is_some());
        (class, refused.map(|link| link.id).collect())
    };
    pool.map(&walker.plan.classes, || walker.tracer(), refused_to)
}

/// A hash of every solid's shape and contents, by the steps of FNV-1a on 32-bit words.
pub fn fingerprint(world: &World) -> u64 {
    const START: u64 = 0xCBF2_9CE4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01B3;
    let mut hash = START;
    let mut add = |point: Vec3, extra: u32| {
        for word in point.to_array().map(f32::to_bits).into_iter().chain([extra]) {
            hash = (hash ^ u64::from(word)).wrapping_mul(PRIME);
        }
    };
    for id in world.solids() {
        let solid = world.solid(id);
        add(Vec3::ZERO, solid.contents.bits());
        add(Vec3::ZERO, solid.traits.bits().into());
        match world.triangle(id) {
            Some(corners) => corners.into_iter().for_each(|corner| add(corner, 0)),
            None => world.planes(id).iter().for_each(|p| add(p.normal, p.distance.to_bits())),
        }
    }
    hash
}
