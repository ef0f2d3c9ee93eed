//! The places that bots could reach and now cannot: those that were cut off, and those that were deleted.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::links::Links;
use super::reach::{Loss, Reach};
use super::{Change, ChangeKind, Effect, LostPlace, Pair, SAME_PLACE};
use crate::audit::lint::{Check, Fault, PLAYERS};
use crate::geometry::Vec3;
use crate::load::Landmark;
use crate::mesh::locator::Locator;
use crate::mesh::regions::{AreaSet, by_position, floor_size, patches};
use crate::mesh::{Area, AreaIndex, Link};
use crate::movement::Class;

/// Deleting more than this share of the reachable floor is no pruning.
const MOST_PRUNED: f64 = 0.1;
/// An area that keeps less than this share of its floor has been deleted, though a strip of it is left.
const LEAST_KEPT: f64 = 0.5;
/// An area's bounds are drawn in by this, in units, so that it does not touch its neighbour's fault.
/// In height they grow, since a level area has none.
const INSET: Vec3 = Vec3::new(1.0, 1.0, -1.0);

/// Gathers what each class has lost, and then judges what was deleted. Areas are the base's.
pub(super) struct Places<'a> {
    pair: &'a Pair<'a>,
    /// The entity classes of the spawns and objectives on each area that has any.
    landmarks: HashMap<AreaIndex, BTreeSet<&'a str>>,
    /// The base's traps and hazards, a box for each of their areas.
    pitfalls: (Locator, Vec<&'a Fault>),
    /// For each area, whether some class could reach it.
    was_reached: Vec<bool>,
    /// For each area, whether it is part of a loss that is harm, or leads into one.
    is_cut_off: Vec<bool>,
}

impl<'a> Places<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let faults = pair.base.lint.iter().flat_map(|lint| lint.faults);
        let pitfalls = faults.filter(|fault| matches!(fault.check, Check::Trap | Check::Hazard));
        let (boxes, faults): (Vec<_>, _) =
            pitfalls.flat_map(|fault| fault.extent.iter().map(move |&part| (part, fault))).unzip();
        let none = vec![false; pair.base.mesh.areas().len()];
        Self {
            pair,
            landmarks: landmarks(pair),
            pitfalls: (Locator::new(boxes), faults),
            was_reached: none.clone(),
            is_cut_off: none,
        }
    }

    /// A loss is harm if it stands even when every doubtful link is taken as passable.
    pub fn lost(&mut self, links: &Links) -> Vec<Change> {
        let (base, head) = (self.pair.base, self.pair.head);
        let reach = |spawns: &[&Landmark]| {
            let was_passable = |link: &Link| links.base[link.index.get()].is_passable();
            Reach::new(
                self.pair.matching.forward(),
                was_passable,
                spawns.iter().map(|s| s.position),
            )
        };
        let reached = reach(&base.spawns).reached();
        for area in base.mesh.areas() {
            self.was_reached[area.index.get()] |= reached.has(area.index);
        }
        let reach = reach(&head.spawns);
        let seen = reach.losses(|link| links.is_passable(link.index));
        if seen.is_empty() {
            return Vec::new();
        }
        let sure =
            reach.losses(|link| links.is_passable(link.index) || links.is_in_doubt(link.index));
        let surely_lost: HashSet<AreaIndex> = sure.iter().flat_map(|l| &l.areas).copied().collect();
        let unsure = seen.iter().filter(|loss| !surely_lost.contains(&loss.ways_in[0].to));
        let losses = sure.iter().map(|loss| (loss, true)).chain(unsure.map(|loss| (loss, false)));
        let cut_off = losses.filter(|(loss, _)| loss.deleted < loss.areas.len());
        cut_off.flat_map(|(loss, is_sure)| self.changes_of(loss, links.class, is_sure)).collect()
    }

    fn changes_of(&mut self, loss: &Loss, class: Class, is_sure: bool) -> Vec<Change> {
        let (mesh, landmarks) = (self.pair.base.mesh, self.held_by(&loss.areas));
        let is_pitfall = |&area: &AreaIndex| self.is_pitfall(&mesh[area], Some(class));
        let (effect, excuse) = if landmarks.is_empty() && loss.areas.iter().all(is_pitfall) {
            (Effect::Pruned, Some("it was a trap or a hazard"))
        } else if is_sure {
            (Effect::Harm, None)
        } else {
            (Effect::Unsure, Some("the way in may have been no better before"))
        };
        if effect == Effect::Harm {
            let entered_from = loss.ways_in.iter().map(|link| &link.from);
            for area in loss.areas.iter().chain(entered_from) {
                self.is_cut_off[area.get()] = true;
            }
        }
        let change = |way_in: &Link| Change {
            effect,
            class: Some(class),
            position: way_in.point,
            what: ChangeKind::Reach(LostPlace {
                area: way_in.id.to,
                way_in: Some(way_in.id),
                areas: loss.areas.len(),
                deleted: loss.deleted,
                landmarks: landmarks.clone(),
            }),
            excuse: excuse.map(str::to_owned),
        };
        loss.ways_in.iter().map(change).collect()
    }

    /// The deleted floor that some class could reach, patch by patch. Call it after [`Self::lost`].
    pub fn deleted(&self) -> Vec<Change> {
        let (mesh, forward) = (self.pair.base.mesh, self.pair.matching.forward());
        let reachable = || mesh.areas().iter().filter(|area| self.was_reached[area.index.get()]);
        let kept = |area: &Area| forward.overlaps(area).map(|(_, shared)| shared).sum::<f64>();
        let is_gone = |area: &&Area| {
            forward.area_twin(area.index).is_none() && kept(area) < floor_size(area) * LEAST_KEPT
        };
        let gone: Vec<&Area> = reachable().filter(is_gone).collect();
        let useful = gone.iter().filter(|area| !self.is_pitfall(area, None));
        let share = useful.map(|area| floor_size(area) - kept(area)).sum::<f64>()
            / reachable().map(floor_size).sum::<f64>();

        let indices: HashSet<AreaIndex> = gone.iter().map(|area| area.index).collect();
        let regions =
            patches(mesh, mesh.all_links(), &AreaSet::of(mesh, |a| indices.contains(&a.index)));
        let mut by_patch: BTreeMap<usize, Vec<&Area>> = BTreeMap::new();
        gone.iter().for_each(|area| by_patch.entry(regions.of(area.index)).or_default().push(area));
        let mut changes: Vec<Change> =
            by_patch.values().filter_map(|patch| self.of_patch(patch)).collect();
        if share > MOST_PRUNED {
            changes.retain(|change| change.effect == Effect::Harm);
            let floor = ChangeKind::Floor { areas: gone.len(), share: share as f32 };
            changes.extend(
                largest(&gone).map(|area| Change::new(Effect::Harm, None, area.centre(), floor)),
            );
        }
        changes
    }

    /// None if the patch has been reported with what it cut off.
    fn of_patch(&self, patch: &[&Area]) -> Option<Change> {
        let areas: Vec<AreaIndex> = patch.iter().map(|area| area.index).collect();
        let (first, landmarks) = (largest(patch)?, self.orphans_of(patch));
        let effect = if landmarks.is_empty() { Effect::Pruned } else { Effect::Harm };
        if effect == Effect::Pruned && areas.iter().any(|area| self.is_cut_off[area.get()]) {
            return None;
        }
        let (area, areas) = (first.id, areas.len());
        let place = LostPlace { area, way_in: None, areas, deleted: areas, landmarks };
        let what = ChangeKind::Reach(place);
        Some(Change::new(effect, None, first.centre(), what))
    }

    /// The spawns and objectives on those of some areas of which nothing is left.
    fn orphans_of(&self, patch: &[&Area]) -> Vec<String> {
        let forward = self.pair.matching.forward();
        let gone = patch.iter().filter(|area| forward.same_floor(area).is_empty());
        self.held_by(&gone.map(|area| area.index).collect::<Vec<_>>())
    }

    fn held_by(&self, areas: &[AreaIndex]) -> Vec<String> {
        let held = areas.iter().filter_map(|area| self.landmarks.get(area)).flatten();
        held.collect::<BTreeSet<_>>().into_iter().map(|&class| class.to_owned()).collect()
    }

    /// Whether an area lay in a trap or a hazard, for one class or for any.
    fn is_pitfall(&self, area: &Area, class: Option<Class>) -> bool {
        let (boxes, faults) = &self.pitfalls;
        let catches = |classes: &[Class]| {
            // Lint does not ask about a class that does not play the map.
            let is_caught = |class| classes.contains(&class) || !PLAYERS.contains(&class);
            classes.is_empty() || class.is_none_or(is_caught)
        };
        let inside = area.bounds().grown(-INSET.min(area.size() / 2.0));
        boxes.touching(inside).into_iter().any(|index| catches(faults[index].classes()))
    }
}

fn largest<'a>(areas: &[&'a Area]) -> Option<&'a Area> {
    areas.iter().copied().max_by(|a, b| {
        floor_size(a).total_cmp(&floor_size(b)).then(by_position(b.centre(), a.centre()))
    })
}

/// The head's spawns and objectives, and those of the base that were removed and not just moved.
fn landmarks<'a>(pair: &Pair<'a>) -> HashMap<AreaIndex, BTreeSet<&'a str>> {
    let [old, new] = [pair.base, pair.head].map(|side| side.landmarks().collect::<Vec<_>>());
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    old.iter().for_each(|mark| *surplus.entry(&mark.class).or_default() += 1);
    new.iter().for_each(|mark| *surplus.entry(&mark.class).or_default() -= 1);
    let present = Locator::of_points(new.iter().map(|mark| mark.position));
    let is_removed = |mark: &&Landmark| {
        surplus[&*mark.class] > 0 && !present.has_near(mark.position, SAME_PLACE)
    };
    let mut by_area: HashMap<_, BTreeSet<_>> = HashMap::new();
    for mark in old.into_iter().filter(is_removed).chain(new) {
        if let Some(area) = pair.base.mesh.area_of(mark.position) {
            by_area.entry(area).or_default().insert(mark.class.as_str());
        }
    }
    by_area
}

/// Losing every spawn of a team, or every objective, is harm in itself, since no route is left to show it.
pub(super) fn missing_landmarks(pair: &Pair) -> Vec<Change> {
    let (base, head) = (pair.base, pair.head);
    let teams =
        |spawns: &[&Landmark]| spawns.iter().map(|s| &s.class).collect::<BTreeSet<_>>().len();
    let is_missing = |old: &&&Landmark| head.spawns.iter().all(|new| new.class != old.class);
    let spawn = (teams(&head.spawns) < teams(&base.spawns).min(2))
        .then(|| base.spawns.iter().find(is_missing));
    let objective = base.objectives.first().filter(|_| head.objectives.is_empty());
    let change = |mark: &Landmark| {
        Change::new(Effect::Harm, None, mark.position, ChangeKind::Landmark(mark.class.clone()))
    };
    spawn.flatten().copied().into_iter().chain(objective).map(change).collect()
}
