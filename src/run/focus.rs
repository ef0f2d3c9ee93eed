//! Which of a map's links a walk has to try in full.
//!
//! Where two sides of a check differ only in a mesh, a trial that stays out of the edit's range goes
//! the same way on both. Such a link can show no harm itself, and matters only for what it leads to.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::geometry::{Bounds, Vec3};
use crate::load::names;
use crate::mesh::edit::Touched;
use crate::mesh::locator::Locator;
use crate::mesh::regions::Network;
use crate::mesh::{Link, Mesh};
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
    edits: HashMap<String, Arc<Edit>>,
}

/// How the two meshes of a map differ.
struct Edit {
    touched: Touched,
    /// A new link is judged by the failures round it.
    new_links: Locator,
}

impl Edit {
    fn between(old: &Mesh, new: &Mesh) -> Self {
        let new_links = new.all_links().iter().filter(|link| old.link(link.id).is_err());
        let new_links = Locator::of_points(new_links.map(|link| link.point));
        Self { touched: Touched::between(old, new), new_links }
    }

    fn is_near(&self, range: Bounds) -> bool {
        self.touched.is_near(range) || !self.new_links.touching(range).is_empty()
    }
}

impl Focus {
    /// Says that the two sides of a map differ only in their meshes.
    pub fn narrow(&mut self, map: &str, old: &Mesh, new: &Mesh) {
        self.edits.insert(names::key(map), Arc::new(Edit::between(old, new)));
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
            let brief = (!edit.touched.has_changed(link))
                .then(|| walker.walk_link_up_to(tracer, link, BRIEF_TRIALS));
            let brief = brief.filter(|brief| !edit.is_near(range(link, &brief.links)));
            let part = (brief.is_some(), brief.unwrap_or_else(|| walker.walk_link(tracer, link)));
            on_link();
            part
        };
        let (is_brief, mut parts): (Vec<bool>, Vec<MapResults>) =
            pool.map(&walker.links, || walker.tracer(), first_try).into_iter().unzip();
        let again = deciding_reach(walker.terrain.mesh, &parts, &is_brief);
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
    points.map(Bounds::at).fold(Bounds::at(link.point), Bounds::union).grown(Vec3::splat(STRAYING))
}

/// The indices of the briefly walked links on which no trial has arrived, or none could start, and
/// which have no way round for that class. One more trial there could change what the class reaches.
///
/// Only a way round by other briefly walked links counts. Those are the same on both sides, so both
/// choose the same links, and no link's few trials are set against its many.
fn deciding_reach(mesh: &Mesh, parts: &[MapResults], is_brief: &[bool]) -> Vec<usize> {
    let mut deciding = BTreeSet::new();
    // Each link has its results in the same order, by class and rule set.
    for case in 0..parts.first().map_or(0, |part| part.links.len()) {
        let results = parts.iter().map(|part| &part.links[case]).enumerate();
        let allowed =
            results.filter(|&(index, result)| is_brief[index] && result.refusal.is_none());
        let mut is_proved = vec![false; mesh.all_links().len()];
        for (_, result) in allowed.clone() {
            is_proved[result.link.index.get()] = result.counts().arrived > 0;
        }
        let regions = Network::of(mesh, |link| is_proved[link.index.get()]).regions();
        let decides = |link: &Link| {
            !is_proved[link.index.get()] && regions.of(link.from) != regions.of(link.to)
        };
        deciding
            .extend(allowed.filter(|(_, result)| decides(&result.link)).map(|(index, _)| index));
    }
    deciding.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::Terrain;
    use crate::load::scene_from_text;
    use crate::mesh::Kinds;
    use crate::movement::Class;
    use crate::walk::Plan;

    const TRIALS: usize = 5;

    //   1 ─ 2 ─ 3 ▓ 4      walls part 3 from 4 and from 7
    //   5 ─ 6 ─ 7 ─ 8      1 and 4 are linked to the areas below them
    const RING: &str = "
        boxes = [
          { min = [-99, -99, -16], max = [2999, 299, 0] },
          { min = [1998, -99, 0], max = [2002, 100, 200] },
          { min = [1100, 98, 0], max = [2300, 102, 200] },
        ]
        areas = [
          { id = 1, min = [0, 0], max = [100, 100] }, { id = 5, min = [0, 100], max = [100, 200] },
          { id = 2, min = [100, 0], max = [1000, 100] }, { id = 6, min = [100, 100], max = [1000, 200] },
          { id = 3, min = [1000, 0], max = [2000, 100] }, { id = 7, min = [1000, 100], max = [2000, 200] },
          { id = 4, min = [2000, 0], max = [2900, 100] }, { id = 8, min = [2000, 100], max = [2900, 200] },
        ]
        links = ['1<>2', '2<>3', '3<>4', '5<>6', '6<>7', '7<>8', '4<>8', '1<>5']
    ";

    /// How many trials a link gets in the old scene, and in the new.
    fn trials(link: &str, scenes: [&str; 2]) -> [usize; 2] {
        let maps = scenes.map(|text| scene_from_text("map", text).unwrap());
        let mut focus = Focus::default();
        focus.narrow("map", &maps[0].mesh, &maps[1].mesh);
        let (classes, trials) = (vec![Class::Recon], TRIALS as u32);
        let plan = Plan { kinds: Kinds::all(), classes, trials, ..Plan::default() };
        maps.each_ref().map(|map| {
            let results = focus.walk(&Walker::new(&Terrain::new(map), &plan), &Pool::new(1), || {});
            let result = results.links.iter().find(|result| result.link.id.to_string() == link);
            result.unwrap().trials.len()
        })
    }

    #[test]
    fn a_failing_link_whose_way_round_is_cut_gets_every_trial_on_both_sides() {
        let cut = RING.replace(", '1<>5'", "");
        assert_eq!(trials("3>4", [RING, RING]), [3, 3]);
        assert_eq!(trials("3>4", [RING, &cut]), [TRIALS; 2]);
        assert_eq!(trials("7>8", [RING, &cut]), [3, 3]);
    }

    #[test]
    fn a_link_beside_a_new_link_gets_every_trial() {
        let without = RING.replace("'1<>2', ", "");
        assert_eq!(trials("5>6", [&without, RING]), [TRIALS; 2]);
        assert_eq!(trials("5>6", [RING, &without]), [3, 3]);
    }

    #[test]
    fn a_link_beside_a_deleted_ladder_gets_every_trial() {
        let loft = RING.replace(
            "areas = [",
            "areas = [{ id = 9, min = [900, -99], max = [1000, 0], z = 200 },",
        );
        let ladder = "boxes = [{ min = [898, -32, 0], max = [900, 0, 200], \
            ladder = { faces = 'west', bottom = 2, forward = 9 } },";
        assert_eq!(trials("6>7", [&loft.replace("boxes = [", ladder), &loft]), [TRIALS; 2]);
    }
}
