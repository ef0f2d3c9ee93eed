//! Ladders that lead nowhere, that disagree with their areas, or that the mesh lacks.

use std::collections::BTreeSet;

use super::{Check, Fault, Subject};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::{Area, AreaIndex, Ladder, Mesh};
use crate::movement::STEP_HEIGHT;
use crate::world::{Contents, SolidId, World};

/// Climbable solids this close together, in units, are parts of one ladder.
const PART_GAP: Vec3 = Vec3::new(2.0, 2.0, STEP_HEIGHT);
/// A mesh ladder this close to a climbable solid, in units, stands for it.
const FACE_GAP: Vec3 = Vec3::new(16.0, 16.0, 0.0);

pub(super) fn broken(mesh: &Mesh) -> Vec<Fault> {
    let of_ladders = mesh
        .ladders()
        .iter()
        .flat_map(|ladder| ends(mesh, ladder).into_iter().chain(areas_that_ignore(mesh, ladder)));
    of_ladders.chain(mesh.areas().iter().flat_map(|area| ladders_that_ignore(mesh, area))).collect()
}

fn ends(mesh: &Mesh, ladder: &Ladder) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut add = |check, end, message| faults.push(Fault::on_ladder(check, ladder, end, message));
    if ladder.bottom_area.is_none() {
        let message = "it has no bottom area, so no bot can climb down it";
        add(Check::LadderNoFoot, ladder.bottom, message.to_owned());
    }
    let tops: BTreeSet<AreaIndex> = ladder.top_areas().collect();
    if ladder.exits().next().is_none() {
        let behind = ladder.top_behind.map_or(String::new(), |area| {
            format!("; area {}, behind it, does not count", mesh[area].id)
        });
        let message = "it has no forward, left or right top area, so no bot can climb up it";
        add(Check::LadderNoExit, ladder.top, format!("{message}{behind}"));
    } else if !leads_on(mesh, ladder, &tops) {
        let ids: Vec<String> = tops.iter().map(|&area| mesh[area].id.to_string()).collect();
        let message = match &ids[..] {
            [id] => format!("its top area {id} leads nowhere else"),
            ids => format!("its top areas {} lead nowhere else", ids.join(", ")),
        };
        add(Check::LadderDeadEnd, ladder.top, message);
    }
    faults
}

/// Whether a top area has a link that is not to another of them, nor straight back down.
fn leads_on(mesh: &Mesh, ladder: &Ladder, tops: &BTreeSet<AreaIndex>) -> bool {
    let mut links = tops.iter().flat_map(|&area| mesh.links_from(&mesh[area]));
    links.any(|link| link.way.ladder() != Some(ladder.index) && !tops.contains(&link.to))
}

/// The areas that a ladder names and that do not list it.
fn areas_that_ignore(mesh: &Mesh, ladder: &Ladder) -> Vec<Fault> {
    let fault = |end, area: &Area, role: &str, way: &str| {
        let message = format!("its {role} area {} does not list it as leading {way}", area.id);
        Fault::on_ladder(Check::LadderMismatch, ladder, end, message)
    };
    let foot = ladder.bottom_area.map(|area| &mesh[area]);
    let foot = foot.filter(|area| !area.ladders_up.contains(&ladder.index));
    let tops: BTreeSet<AreaIndex> = ladder.top_areas().collect();
    let tops = tops.iter().map(|&area| &mesh[area]);
    let tops = tops.filter(|area| !area.ladders_down.contains(&ladder.index));
    let of_tops = tops.map(|area| fault(ladder.top, area, "top", "down"));
    foot.map(|area| fault(ladder.bottom, area, "bottom", "up")).into_iter().chain(of_tops).collect()
}

/// The ladders that an area lists and that do not name it.
fn ladders_that_ignore(mesh: &Mesh, area: &Area) -> Vec<Fault> {
    let fault = |ladder, end, way: &str, role: &str| {
        let message = format!("area {} lists it as leading {way}, but is not {role}", area.id);
        Fault::on_ladder(Check::LadderMismatch, ladder, end, message)
    };
    let up = area.ladders_up.iter().map(|&ladder| &mesh[ladder]);
    let up = up.filter(|ladder| ladder.bottom_area != Some(area.index));
    let down = area.ladders_down.iter().map(|&ladder| &mesh[ladder]);
    let down = down.filter(|ladder| ladder.top_areas().all(|top| top != area.index));
    up.map(|ladder| fault(ladder, ladder.bottom, "up", "its bottom area"))
        .chain(down.map(|ladder| fault(ladder, ladder.top, "down", "one of its top areas")))
        .collect()
}

/// Climbable solids that no ladder of the mesh stands for. One that can be stepped onto is left out.
pub(super) fn unmeshed(world: &World, mesh: &Mesh) -> Vec<Fault> {
    let meshed = Locator::new(mesh.ladders().iter().map(|l| Bounds::between(l.bottom, l.top)));
    let climbable = climbable_things(world).into_iter();
    let lacking = climbable.filter(|(_, bounds)| {
        bounds.size().z > STEP_HEIGHT && meshed.touching(bounds.grown(FACE_GAP)).is_empty()
    });
    let fault = |(solid, bounds): (SolidId, Bounds)| Fault {
        check: Check::LadderUnmeshed,
        subject: Subject::Solid(world.body_of(solid).source.to_string()),
        position: bounds.centre().with_z(bounds.min.z),
        message: format!(
            "it can be climbed for {:.0} units, but the mesh has no ladder there",
            bounds.size().z
        ),
        extent: vec![bounds],
    };
    lacking.map(fault).collect()
}

/// The first solid, and the bounds, of each group of climbable solids that touch.
fn climbable_things(world: &World) -> Vec<(SolidId, Bounds)> {
    let is_climbable = |&id: &SolidId| world.solid(id).contents.contains(Contents::LADDER);
    let mut left: BTreeSet<SolidId> = world.solids().filter(is_climbable).collect();
    let mut things = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut whole, mut open) = (world.solid(first).bounds(), vec![first]);
        while let Some(part) = open.pop() {
            let bounds = world.solid(part).bounds();
            whole = whole.union(bounds);
            let touching = world.solids_in(bounds.grown(PART_GAP));
            open.extend(touching.into_iter().filter(|other| left.remove(other)));
        }
        things.push((first, whole));
    }
    things
}
