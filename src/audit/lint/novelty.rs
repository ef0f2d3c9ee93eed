//! Which faults of one version of a mesh the other does not have. Ids play no part.
//!
//! A fault is known if the other version has one of its check, at least as grave and for each of its
//! classes, at each of its places. Some checks find more or less as areas are split and merged, so
//! their faults are also known where the other mesh led bots the same way through the same map.

use std::collections::BTreeMap;

use super::{Check, Fault, Severity};
use crate::bot::{Beliefs, Refusal};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::{Area, AreaFlags, Link, Mesh};
use crate::movement::{Class, STEP_HEIGHT};

// How far a fault may have moved and still be the same one, in units.
/// A fault of an area. Any further, and its neighbour's would hide a new one.
const AREA_RANGE: f32 = 8.0;
const LADDER_RANGE: f32 = 32.0;
const HAZARD_RANGE: f32 = 32.0;
/// A fault at a point of the floor, such as a spawn or a barrier.
const GROUND_RANGE: f32 = 64.0;
/// Floor this near an area, in units, was part of it but for rounding.
const BORDER: f32 = 2.0;
/// A part of a mesh with one in so many of its areas may have been taken for its body.
const BODY_SHARE: usize = 3;

/// A mesh and all its faults.
#[derive(Clone, Copy)]
pub struct Linted<'a> {
    pub mesh: &'a Mesh,
    pub faults: &'a [Fault],
}

/// The faults of `this` that `other` lacks. `is_same_world` says that the map's solids are the same.
pub fn only_in<'a>(this: Linted<'a>, other: Linted, is_same_world: bool) -> Vec<&'a Fault> {
    let other = Other::new(other, is_same_world);
    // Nothing else is checked on a mesh of the wrong map, so nothing can be compared with it.
    if other.by_check.contains_key(&Check::WrongMesh) {
        return Vec::new();
    }
    this.faults.iter().filter(|fault| !other.knows(fault)).collect()
}

struct Other<'a> {
    mesh: &'a Mesh,
    is_same_world: bool,
    by_check: BTreeMap<Check, Alike<'a>>,
}

/// The faults of one check.
struct Alike<'a> {
    faults: Vec<&'a Fault>,
    places: Locator,
    /// The fault of each of `places`.
    owners: Vec<&'a Fault>,
}

/// The boxes that a fault is found at.
fn places(fault: &Fault) -> &[Bounds] {
    match fault.check {
        // The rest of the extent is the way that the bot was sent.
        Check::BarrierInArea | Check::HoleInArea => fault.extent.get(..1).unwrap_or_default(),
        _ => &fault.extent,
    }
}

impl<'a> Other<'a> {
    fn new(Linted { mesh, faults }: Linted<'a>, is_same_world: bool) -> Self {
        let mut grouped: BTreeMap<Check, Vec<&Fault>> = BTreeMap::new();
        faults.iter().for_each(|fault| grouped.entry(fault.check).or_default().push(fault));
        let alike = |faults: Vec<&'a Fault>| Alike {
            places: Locator::new(faults.iter().flat_map(|fault| places(fault)).copied()),
            owners: faults.iter().flat_map(|&f| places(f).iter().map(move |_| f)).collect(),
            faults,
        };
        let by_check = grouped.into_iter().map(|(check, faults)| (check, alike(faults))).collect();
        Self { mesh, is_same_world, by_check }
    }

    fn knows(&self, fault: &Fault) -> bool {
        let mut middles = fault.extent.iter().map(|place| place.centre());
        let has = |point, range| self.has_near(fault, point, range, |_| true);
        match fault.check {
            Check::WrongMesh => false,
            // A mesh that is blind all over has no extent, and covers any other.
            Check::NoVisibility => {
                let mut known = self.by_check.get(&fault.check).into_iter().flat_map(|a| &a.faults);
                known.any(|known| known.extent.is_empty())
                    || (!fault.extent.is_empty() && middles.all(|point| has(point, AREA_RANGE)))
            }
            Check::SpawnOffMesh | Check::ObjectiveOffMesh => middles.all(|p| has(p, GROUND_RANGE)),
            Check::ObjectiveUnreachable => {
                let is_same_goal =
                    |known: &Fault| known.position.distance(fault.position) <= GROUND_RANGE;
                middles.all(|start| self.has_near(fault, start, GROUND_RANGE, is_same_goal))
            }
            Check::Trap => {
                let mut old_floor = middles.filter(|&point| self.under(point).next().is_some());
                (has(fault.position, AREA_RANGE) && old_floor.all(|point| has(point, AREA_RANGE)))
                    || self.was_a_shut_body(fault)
            }
            Check::Hazard => middles.all(|point| has(point, HAZARD_RANGE)),
            Check::BarrierInArea | Check::HoleInArea => {
                let way: Vec<Vec3> = middles.skip(1).collect();
                has(fault.position, GROUND_RANGE) || (self.is_same_world && self.leads_along(&way))
            }
            Check::UnmarkedCrouch => middles.all(|feet| match self.marking_at(feet) {
                Marking::Crouch => false,
                Marking::Unmarked if self.is_same_world => true,
                Marking::Unmarked | Marking::NoArea => has(feet, GROUND_RANGE),
            }),
            Check::DanglingLink | Check::SavedBlocker => has(fault.position, AREA_RANGE),
            Check::MissingLink => has(fault.position, GROUND_RANGE),
            Check::LadderUnmeshed
            | Check::LadderNoFoot
            | Check::LadderNoExit
            | Check::LadderDeadEnd
            | Check::LadderBackwards
            | Check::LadderMisplaced
            | Check::LadderMismatch => has(fault.position, LADDER_RANGE),
        }
    }

    /// Whether faults of the same check near a point are together as bad as this one.
    fn has_near(
        &self,
        fault: &Fault,
        point: Vec3,
        range: f32,
        is_wanted: impl Fn(&Fault) -> bool,
    ) -> bool {
        let Some(alike) = self.by_check.get(&fault.check) else { return false };
        let near = alike.places.near(point, range).map(|index| alike.owners[index]);
        let known: Vec<&Fault> = near.filter(|known| is_wanted(known)).collect();
        let gravest: Option<Severity> = known.iter().map(|known| known.severity()).min();
        // Which class must duck is told of one spot only, which moves with the area's size.
        let is_affected = |class: &Class| {
            fault.check == Check::UnmarkedCrouch
                || known
                    .iter()
                    .any(|known| known.classes().is_empty() || known.classes().contains(class))
        };
        gravest.is_some_and(|gravest| gravest <= fault.severity())
            && fault.classes().iter().all(is_affected)
    }

    /// The areas that feet stand on.
    fn under(&self, feet: Vec3) -> impl Iterator<Item = &'a Area> {
        let is_level =
            move |area: &&Area| (area.height_at(feet) - feet.z).abs() <= STEP_HEIGHT + BORDER;
        self.mesh.areas_near(feet, BORDER).filter(is_level)
    }

    /// Whether each point is on the area of the one before, or on one that it links to.
    fn leads_along(&self, way: &[Vec3]) -> bool {
        let Some((&first, rest)) = way.split_first() else { return false };
        let mut reached: Vec<&Area> = self.under(first).collect();
        for &point in rest {
            let follows = |next: &&Area| {
                let leads =
                    |from: &&Area| self.mesh.links_from(from).iter().any(|l| l.to == next.index);
                reached.iter().any(|from| from.index == next.index || leads(from))
            };
            reached = self.under(point).filter(follows).collect();
        }
        !reached.is_empty()
    }

    /// Whether a trap's floor could already be entered and not left, and was so much of the mesh that
    /// it may have counted as its body. On a small mesh, a split can tip that choice.
    fn was_a_shut_body(&self, trap: &Fault) -> bool {
        // Most traps are far too small, and this saves looking at the whole mesh for each.
        if trap.extent.len() * BODY_SHARE * BODY_SHARE < self.mesh.areas().len() {
            return false;
        }
        let floor = Locator::new(trap.extent.iter().copied());
        let is_in = |area: &Area| floor.has_near(area.level(area.centre()), BORDER);
        let inside: Vec<bool> = self.mesh.areas().iter().map(is_in).collect();
        let is_shut = |&class: &Class| {
            let is_allowed = |link: &&Link| Refusal::by_height(link, &Beliefs::of(class)).is_none();
            let links = self.mesh.all_links().iter().filter(is_allowed);
            let mut sides = links.map(|link| (inside[link.from.get()], inside[link.to.get()]));
            sides.clone().any(|sides| sides == (false, true))
                && sides.all(|sides| sides != (true, false))
        };
        inside.iter().filter(|&&is_in| is_in).count() * BODY_SHARE >= inside.len()
            && trap.classes().iter().all(is_shut)
    }

    /// Where areas meet or overlap, an unmarked one counts.
    fn marking_at(&self, feet: Vec3) -> Marking {
        let marking = |area: &Area| match area.flags.contains(AreaFlags::CROUCH) {
            true => Marking::Crouch,
            false => Marking::Unmarked,
        };
        self.under(feet).map(marking).max().unwrap_or(Marking::NoArea)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Marking {
    NoArea,
    Crouch,
    Unmarked,
}
