//! Which of a map's links a walk has to try in full.
//!
//! Where two sides of a check differ only in a mesh, a trial that stays out of the edit's range goes
//! the same way on both. Such a link can show no harm itself, and matters only for what it leads to.

use std::collections::HashMap;
use std::sync::Arc;

use crate::geometry::{Bounds, Vec3};
use crate::load::names;
use crate::mesh::Link;
use crate::mesh::edit::Touched;
use crate::mesh::regions::Network;
use crate::pool::Pool;
use crate::walk::{LinkResult, MapResults, Walker};
use crate::world::Tracer;

/// The trials of a link that the edit cannot have touched.
pub const BRIEF_TRIALS: u32 = 3;
/// A bot is taken to stay within this of where a link's first trials began and ended, in units.
const STRAYING: f32 = 256.0;

/// By default, every link that the plan chooses gets every trial.
#[derive(Clone, Default)]
pub struct Focus {
    /// By the key of a map's name.
    edits: HashMap<String, Arc<Touched>>,
}

impl Focus {
    /// Says that the two sides of a map differ only by an edit of its mesh.
    pub fn narrow(&mut self, map: &str, edit: Touched) {
        self.edits.insert(names::key(map), Arc::new(edit));
    }

    pub fn is_narrowed(&self) -> bool {
        !self.edits.is_empty()
    }

    pub fn walk(&self, walker: &Walker, pool: &Pool, on_link: impl Fn() + Sync) -> MapResults {
        let edit = self.edits.get(&names::key(&walker.terrain.map.name));
        let Some(edit) = edit.filter(|_| walker.plan.trials > BRIEF_TRIALS) else {
            return walker.walk(pool, on_link);
        };
        let first_try = |tracer: &mut Tracer, link: &Link| {
            let brief = (!edit.has_changed(link))
                .then(|| walker.walk_link_up_to(tracer, link, BRIEF_TRIALS));
            let brief = brief.filter(|brief| !edit.is_near(range(link, &brief.links)));
            let part = (brief.is_some(), brief.unwrap_or_else(|| walker.walk_link(tracer, link)));
            on_link();
            part
        };
        let (is_brief, mut parts): (Vec<bool>, Vec<MapResults>) =
            pool.map(&walker.links, || walker.tracer(), first_try).into_iter().unzip();
        let mut again = deciding_reach(walker, &parts);
        again.retain(|&index| is_brief[index]);
        let in_full =
            |tracer: &mut Tracer, &index: &usize| walker.walk_link(tracer, &walker.links[index]);
        for (&index, part) in again.iter().zip(pool.map(&again, || walker.tracer(), in_full)) {
            parts[index] = MapResults { ticks: part.ticks + parts[index].ticks, ..part };
        }
        let ticks = parts.iter().map(|part| part.ticks).sum();
        let links = parts.into_iter().flat_map(|part| part.links).collect();
        MapResults { links, routes: Vec::new(), ticks }
    }
}

/// Where the bots that try a link can be.
fn range(link: &Link, results: &[LinkResult]) -> Bounds {
    let trials = results.iter().flat_map(|result| &result.trials);
    let points = trials
        .flat_map(|trial| [trial.start.feet, trial.end])
        .chain(results.iter().map(|r| r.goal));
    let at = |point: Vec3| Bounds::between(point, point);
    points.map(at).fold(at(link.point), Bounds::union).grown(Vec3::splat(STRAYING))
}

/// The indices of the links on which no trial has arrived so far, or none could start, and which have
/// no way round for that class. One more trial there could change what the class reaches.
fn deciding_reach(walker: &Walker, parts: &[MapResults]) -> Vec<usize> {
    let mesh = walker.terrain.mesh;
    let mut deciding = Vec::new();
    // Each link has its results in the same order, by class and rule set.
    for case in 0..parts.first().map_or(0, |part| part.links.len()) {
        let results = || parts.iter().map(|part| &part.links[case]);
        let mut is_proved = vec![false; mesh.all_links().len()];
        for result in results().filter(|result| result.refusal.is_none()) {
            is_proved[result.link.index.get()] = result.counts().arrived > 0;
        }
        let regions = Network::of(mesh, |link| is_proved[link.index.get()]).regions();
        let decides = |(_, result): &(usize, &LinkResult)| {
            let Link { index, from, to, .. } = result.link;
            result.refusal.is_none()
                && !is_proved[index.get()]
                && regions.of(from) != regions.of(to)
        };
        deciding.extend(results().enumerate().filter(decides).map(|(index, _)| index));
    }
    deciding.sort_unstable();
    deciding.dedup();
    deciding
}
