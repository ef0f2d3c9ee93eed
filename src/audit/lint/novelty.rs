//! Which faults of one version of a mesh the other does not have. Ids play no part.

use super::{Check, Fault};
use crate::geometry::Vec3;
use crate::mesh::locator::Locator;
use crate::mesh::{AreaFlags, Mesh};
use crate::movement::STEP_HEIGHT;

// How far a fault may have moved and still be the same one, in units.
/// A fault of an area. Any further, and its neighbour's would hide a new one.
const AREA_RANGE: f32 = 8.0;
const LADDER_RANGE: f32 = 32.0;
const GROUND_RANGE: f32 = 64.0;
/// Floor this near an area, in units, was part of it but for rounding.
const BORDER: f32 = 2.0;

/// A mesh and all its faults.
#[derive(Clone, Copy)]
pub struct Linted<'a> {
    pub mesh: &'a Mesh,
    pub faults: &'a [Fault],
}

/// The faults of `this` that `other` lacks. `is_same_world` says that the map's solids are the same.
pub fn only_in<'a>(this: Linted<'a>, other: Linted, is_same_world: bool) -> Vec<&'a Fault> {
    let known = Check::ALL.map(|check| {
        let alike = other.faults.iter().filter(|fault| fault.check == check);
        Locator::new(alike.flat_map(|fault| &fault.extent).copied())
    });
    let is_known = |fault: &Fault| {
        let known = &known[fault.check as usize];
        match fault.check {
            Check::UnmarkedCrouch => fault.extent.iter().map(|spot| spot.centre()).all(|feet| {
                match marking_at(other.mesh, feet) {
                    Marking::Crouch => false,
                    Marking::Unmarked if is_same_world => true,
                    Marking::Unmarked | Marking::NoArea => known.has_near(feet, GROUND_RANGE),
                }
            }),
            Check::DanglingLink | Check::SavedBlocker | Check::Trap => {
                known.has_near(fault.position, AREA_RANGE)
            }
            _ => known.has_near(fault.position, LADDER_RANGE),
        }
    };
    this.faults.iter().filter(|fault| !is_known(fault)).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Marking {
    NoArea,
    Crouch,
    Unmarked,
}

/// Where areas meet or overlap, an unmarked one counts.
fn marking_at(mesh: &Mesh, feet: Vec3) -> Marking {
    let under = mesh.areas_near(feet, BORDER);
    let under = under.filter(|area| (area.height_at(feet) - feet.z).abs() <= STEP_HEIGHT + BORDER);
    let marking = |flags: AreaFlags| match flags.contains(AreaFlags::CROUCH) {
        true => Marking::Crouch,
        false => Marking::Unmarked,
    };
    under.map(|area| marking(area.flags)).max().unwrap_or(Marking::NoArea)
}
