//! Keeps what `nav_analyze` made true through edits: visibility, hiding spots and encounter paths.
//!
//! Until [`Upkeep::finish`], the visibility lists go on naming the areas of the unedited file.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::formats::nav::{Approach, HidingSpot, List, NavArea, NavFile, Visible};
use crate::geometry::Vec3;
use crate::mesh::Area;

/// A new area touches those that come this near, in units.
const TOUCHING: Vec3 = Vec3::new(1.0, 1.0, 18.0);

#[derive(Clone, Default)]
pub(super) struct Upkeep {
    /// For each area that is gone, those that replace it.
    successors: HashMap<u32, Vec<u32>>,
    /// The areas that cover ground which was not analysed.
    grown: BTreeSet<u32>,
    /// The hiding spots of deleted areas.
    lost_spots: HashSet<u32>,
    /// Whether ids that never named an area go too.
    pub drops_unknown_ids: bool,
}

impl Upkeep {
    pub fn split(&mut self, whole: u32, halves: [u32; 2]) {
        self.successors.insert(whole, halves.into());
        if self.grown.remove(&whole) {
            self.grown.extend(halves);
        }
    }

    pub fn deleted(&mut self, gone: &NavArea, nav: &mut NavFile) {
        self.successors.insert(gone.id, Vec::new());
        self.grown.remove(&gone.id);
        self.lost_spots.extend(gone.hiding_spots.iter().map(|spot| spot.id));
        disinherit(nav, gone.id, &gone.visible);
    }

    pub fn grown(&mut self, area: u32) {
        self.grown.insert(area);
    }

    /// A hiding spot that is left outside moves to the nearest point inside.
    pub fn reshaped(&mut self, before: &Area, area: &mut NavArea) {
        let after = area.shape();
        if !before.covers(after.north_west) || !before.covers(after.south_east) {
            self.grown(area.id);
        }
        let settle = |spot: HidingSpot| match after.covers(spot.position) {
            true => spot,
            false => HidingSpot { position: after.nearest(spot.position), ..spot },
        };
        area.hiding_spots = area.hiding_spots.iter().map(settle).collect();
    }

    pub fn finish(&self, nav: &mut NavFile) {
        if !self.successors.is_empty() || self.drops_unknown_ids {
            let held: HashSet<u32> = nav.areas.iter().map(|area| area.id).collect();
            let is_gone = |id| match self.drops_unknown_ids {
                true => id != 0 && !held.contains(&id),
                false => self.successors.contains_key(&id),
            };
            nav.areas.iter_mut().for_each(|area| self.rename(area, is_gone));
        }
        if !self.grown.is_empty() {
            nav.analysed = false;
            let sight = nav.sight();
            if nav.areas.iter().any(|area| sight.sees_any(area)) {
                self.grown.iter().for_each(|&area| see_as_neighbours_do(nav, area));
            }
        }
    }

    /// Names the successors of each gone area instead of it, and drops the paths that went through one.
    fn rename(&self, area: &mut NavArea, is_gone: impl Fn(u32) -> bool) {
        if area.visible.iter().any(|entry| is_gone(entry.id)) {
            let mut entries = Vec::with_capacity(area.visible.len());
            area.visible
                .iter()
                .for_each(|entry| self.push_successors(entry, &is_gone, &mut entries));
            area.visible = entries.into_iter().collect();
        }
        if is_gone(area.inherits_from) {
            area.inherits_from = 0;
        }
        area.encounters.retain(|path| {
            let has_lost_spot = path.spots.iter().any(|(spot, _)| self.lost_spots.contains(spot));
            !is_gone(path.from) && !is_gone(path.to) && !has_lost_spot
        });
        let is_whole =
            |way: &Approach| ![way.here, way.previous, way.next].into_iter().any(&is_gone);
        area.approaches.retain(is_whole);
        area.game_approaches.retain(is_whole);
    }

    fn push_successors(
        &self,
        entry: Visible,
        is_gone: &impl Fn(u32) -> bool,
        out: &mut Vec<Visible>,
    ) {
        if !is_gone(entry.id) {
            return out.push(entry);
        }
        for &id in self.successors.get(&entry.id).into_iter().flatten() {
            self.push_successors(Visible { id, ..entry }, is_gone, out);
        }
    }
}

/// Gives each area that inherits from a source a whole list of its own.
fn disinherit(nav: &mut NavFile, source: u32, inherited: &List<Visible>) {
    for heir in nav.areas.iter_mut().filter(|area| area.inherits_from == source) {
        heir.visible = heir.visible.over(Some(inherited)).collect();
        heir.inherits_from = 0;
    }
}

/// Has an area see, and be seen by, the areas that it touches or leads to and all that they see.
fn see_as_neighbours_do(nav: &mut NavFile, id: u32) {
    let Some(index) = nav.areas.iter().position(|area| area.id == id) else { return };
    let (area, sight) = (&nav.areas[index], nav.sight());
    let reach = area.extent().grown(TOUCHING);
    let is_neighbour = |other: &&NavArea| {
        reach.overlaps(other.extent()) || area.links.iter().any(|side| side.contains(&other.id))
    };
    let neighbours: Vec<&NavArea> = nav.areas.iter().filter(is_neighbour).collect();
    let seen = neighbours.iter().flat_map(|other| sight.from(other)).map(|entry| entry.id);
    let mut gained: BTreeSet<u32> = seen.chain(neighbours.iter().map(|other| other.id)).collect();
    let mut list = sight.from(area);
    let kept: HashSet<u32> = list.iter().map(|entry| entry.id).collect();
    gained.retain(|id| !kept.contains(id));
    list.extend(gained.iter().copied().map(Visible::partly));

    let old_list = nav.areas[index].visible.clone();
    disinherit(nav, id, &old_list);
    (nav.areas[index].visible, nav.areas[index].inherits_from) = (list.into_iter().collect(), 0);
    for other in nav.areas.iter_mut().filter(|other| other.id != id) {
        let has_entry = || other.visible.iter().any(|entry| entry.id == id);
        let entry = if gained.contains(&other.id) {
            Visible::partly(id)
        } else if gained.contains(&other.inherits_from) && !kept.contains(&other.id) && !has_entry()
        {
            // An area that does not see it must not come to inherit the sight of it.
            Visible::hidden(id)
        } else {
            continue;
        };
        other.visible = other.visible.iter().filter(|old| old.id != id).chain([entry]).collect();
    }
}
