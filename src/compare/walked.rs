//! One side of a comparison, straight from a walk or a mesh in memory.

use super::{LinkRecord, LinkRecords, Lint, RouteRecord, Side, fingerprint};
use crate::audit::lint::Fault;
use crate::bot::{Beliefs, Refusal};
use crate::mesh::{AreaId, Link, LinkId, Mesh};
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, RouteResult, SetIndex, Walker};
use crate::world::Tracer;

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
            world: fingerprint::of_level(&map.level),
            spawns: map.level.features.spawns_in_use().collect(),
            objectives: &map.level.features.objectives,
            lint: faults.map(Lint::by_every_check),
            links,
            refused: refused.collect(),
            ..Self::bare(&map.mesh)
        }
    }

    /// The same with its routes. `results` may hold other sets' too.
    pub fn with_routes(self, set: SetIndex, results: &[RouteResult]) -> Self {
        let record = |route: &RouteResult| RouteRecord {
            spec: route.spec,
            planned: route.planned.clone(),
            outcome: route.outcome,
            ticks: route.ticks,
            end: route.end,
            stuck: route.stuck.iter().map(|event| (event.position, event.area)).collect(),
        };
        Self {
            routes: results.iter().filter(|route| route.set == set).map(record).collect(),
            ..self
        }
    }

    /// A mesh with no map. The planner can refuse its links only for their height.
    pub fn of_mesh(mesh: &'a Mesh, faults: &'a [Fault], classes: &[Class]) -> Self {
        let refused_to = |&class: &Class| {
            let is_refused =
                move |link: &&Link| Refusal::by_height(link, &Beliefs::of(class)).is_some();
            mesh.all_links().iter().filter(is_refused).map(move |link| (link.id, class))
        };
        let refused = classes.iter().flat_map(refused_to).collect();
        Self { lint: Some(Lint::by_every_check(faults)), refused, ..Self::bare(mesh) }
    }

    /// A mesh of which nothing else is known.
    pub fn bare(mesh: &'a Mesh) -> Self {
        Self {
            mesh,
            world: 0,
            surroundings: &[],
            spawns: Vec::new(),
            objectives: &[],
            lint: None,
            links: LinkRecords::new(),
            refused: Default::default(),
            blocked: None,
            routes: Vec::new(),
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

/// The areas that the planner of one rule set takes as blocked.
pub fn blocked_areas(walker: &Walker, set: SetIndex) -> Vec<AreaId> {
    let (planner, tracer) = (walker.planner(set), walker.tracer());
    let areas = walker.terrain.mesh.areas().iter();
    areas.filter(|area| planner.is_blocked(area.index, &tracer)).map(|area| area.id).collect()
}
