//! What the difference between two meshes of one level can have changed for a bot.

use std::collections::{HashMap, HashSet};

use crate::geometry::{Bounds, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::{
    Area, AreaId, AreaIndex, Direction, Ladder, LadderId, LadderIndex, Link, Mesh, SENSED_BESIDE,
    SENSED_FROM_ABOVE,
};

/// A bot on any link may catch a ladder this near it and climb it, in units.
const LADDER_SENSED: f32 = 64.0;

/// Areas and ladders are paired by id, so a renumbered mesh is touched all over.
///
/// A trial has the same result in both meshes unless its link [has changed](Self::has_changed) or
/// its bot came [near a change](Self::is_near). A route also depends on every link that its
/// searches weighed.
pub struct Touched {
    areas: HashSet<AreaId>,
    ladders: HashSet<LadderId>,
    /// From where a bot senses each area or ladder that came, went, moved or changed its attributes.
    places: Locator,
}

impl Touched {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let (mut areas, mut ladders, mut places) = (HashSet::new(), HashSet::new(), Vec::new());
        for (this, other) in [(old, new), (new, old)] {
            for area in this.areas() {
                let twin = other.area_by_id(area.id);
                let twin = twin.filter(|t| t.corners() == area.corners() && t.flags == area.flags);
                if twin.is_none() {
                    let sensed = area.bounds().grown(Vec3::splat(SENSED_BESIDE));
                    let top = sensed.max.with_z(area.bounds().max.z + SENSED_FROM_ABOVE);
                    places.push(Bounds::between(sensed.min, top));
                }
                if twin.is_none_or(|twin| !lists(this, area).eq(lists(other, twin))) {
                    areas.insert(area.id);
                    // Where a path enters an area depends on which of its links lead back.
                    let twin_sides = |side| twin.map_or(&[][..], |twin| twin.neighbours(side));
                    for side in Direction::ALL {
                        let kept = |id| twin_sides(side).iter().any(|&to| other[to].id == id);
                        let ends = area.neighbours(side).iter().map(|&to| this[to].id);
                        areas.extend(ends.filter(|&id| !kept(id)));
                    }
                }
            }
            let twins: HashMap<_, _> = other.ladders().iter().map(|twin| (twin.id, twin)).collect();
            for ladder in this.ladders() {
                let twin = twins.get(&ladder.id);
                if twin.is_none_or(|twin| facts(this, ladder) != facts(other, twin)) {
                    ladders.insert(ladder.id);
                    let line = Bounds::between(ladder.bottom, ladder.top);
                    places.push(line.grown(Vec3::splat(LADDER_SENSED)));
                }
            }
        }
        Self { areas, ladders, places: Locator::new(places) }
    }

    /// Whether a link of either mesh has an end or a ladder that differs in the other.
    pub fn has_changed(&self, link: &Link) -> bool {
        self.areas.contains(&link.id.from)
            || self.areas.contains(&link.id.to)
            || link.id.ladder.is_some_and(|ladder| self.ladders.contains(&ladder))
    }

    /// Whether a bot whose feet stay within some bounds can sense an area or a ladder that differs.
    pub fn is_near(&self, feet: Bounds) -> bool {
        !self.places.touching(feet).is_empty()
    }
}

/// The ids in an area's four link lists and two ladder lists, each with the number of its list.
fn lists<'a>(mesh: &'a Mesh, area: &'a Area) -> impl Iterator<Item = (usize, u32)> + 'a {
    let floor = Direction::ALL.into_iter().flat_map(move |side| {
        area.neighbours(side).iter().map(move |&to| (side as usize, mesh[to].id.0))
    });
    let ladders = move |number: usize, list: &'a [LadderIndex]| {
        list.iter().map(move |&ladder| (number, mesh[ladder].id.0))
    };
    floor.chain(ladders(4, &area.ladders_up)).chain(ladders(5, &area.ladders_down))
}

/// All that a bot can tell of a ladder, with its areas by id.
fn facts(mesh: &Mesh, ladder: &Ladder) -> impl PartialEq + use<> {
    let id = |slot: Option<AreaIndex>| slot.map(|area| mesh[area].id);
    let tops = [ladder.top_forward, ladder.top_left, ladder.top_right, ladder.top_behind].map(id);
    (
        ladder.top,
        ladder.bottom,
        ladder.length,
        ladder.width,
        ladder.facing,
        tops,
        id(ladder.bottom_area),
    )
}
