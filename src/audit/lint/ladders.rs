//! Ladders that lead nowhere, that disagree with their areas or with the map, or that the mesh lacks.

use std::collections::BTreeSet;

use super::facts::{End, Misplacement};
use super::{Facts, Fault, Subject, Survey};
use crate::audit::causes::ladder_face::{FACE_REACH, faces, is_climbable, wall_faced};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::{Area, AreaIndex, Ladder, Mesh};
use crate::movement::STEP_HEIGHT;
use crate::world::{SolidId, Tracer, World};

// Distances, in units.
/// Climbable solids this close together are parts of one ladder.
const PART_GAP: Vec3 = Vec3::new(2.0, 2.0, STEP_HEIGHT);
/// A mesh ladder this close to a climbable solid stands for it.
const FACE_GAP: Vec3 = Vec3::new(16.0, 16.0, 0.0);
const WIDEST_LADDER: f32 = 512.0;
/// The editor takes a ladder's length before it moves the top to the highest top area.
const LENGTH_TOLERANCE: f32 = 256.0;
/// The editor seeks top areas up to 96 ahead and 176 behind, and takes the nearest to that point.
const FURTHEST_AREA: f32 = 256.0;

/// The faults of every ladder of the mesh. With a survey, they are held against the map too.
pub(super) fn broken(mesh: &Mesh, survey: Option<&Survey>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for ladder in mesh.ladders() {
        let backwards = survey.and_then(|survey| backwards(&survey.tracer(), ladder));
        // Flipping the ladder turns the area behind it into its exit.
        let has_exit_once_flipped = backwards.is_some() && ladder.top_behind.is_some();
        faults.extend(backwards);
        faults.extend(misplaced(mesh, ladder, survey));
        if ladder.bottom_area.is_none() {
            faults.push(Fault::on_ladder(Facts::LadderNoFoot, ladder, ladder.bottom));
        }
        faults.extend(at_top(mesh, ladder, has_exit_once_flipped));
        faults.extend(areas_that_ignore(mesh, ladder));
    }
    faults.extend(mesh.areas().iter().flat_map(|area| ladders_that_ignore(mesh, area)));
    faults
}

fn at_top(mesh: &Mesh, ladder: &Ladder, has_exit_once_flipped: bool) -> Option<Fault> {
    let tops: BTreeSet<AreaIndex> = ladder.top_areas().collect();
    let facts = if ladder.exits().next().is_none() && !has_exit_once_flipped {
        Facts::LadderNoExit { behind: ladder.top_behind.map(|area| mesh[area].id) }
    } else if !leads_on(mesh, ladder, &tops) {
        Facts::LadderDeadEnd { tops: tops.iter().map(|&area| mesh[area].id).collect() }
    } else {
        return None;
    };
    Some(Fault::on_ladder(facts, ladder, ladder.top))
}

/// Whether a top area has a link that is not to another of them, nor straight back down.
fn leads_on(mesh: &Mesh, ladder: &Ladder, tops: &BTreeSet<AreaIndex>) -> bool {
    let mut links = tops.iter().flat_map(|&area| mesh.links_from(&mesh[area]));
    links.any(|link| link.way.ladder() != Some(ladder.index) && !tops.contains(&link.to))
}

/// The areas that a ladder names and that do not list it.
fn areas_that_ignore(mesh: &Mesh, ladder: &Ladder) -> Vec<Fault> {
    let fault = |area: &Area, end| {
        Fault::on_ladder(Facts::LadderNotListed { area: area.id, end }, ladder, end_of(ladder, end))
    };
    let foot = ladder.bottom_area.map(|area| &mesh[area]);
    let foot = foot.filter(|area| !area.ladders_up.contains(&ladder.index));
    let tops: BTreeSet<AreaIndex> = ladder.top_areas().collect();
    let tops = tops.iter().map(|&area| &mesh[area]);
    let tops = tops.filter(|area| !area.ladders_down.contains(&ladder.index));
    let of_tops = tops.map(|area| fault(area, End::Top));
    foot.map(|area| fault(area, End::Bottom)).into_iter().chain(of_tops).collect()
}

/// The ladders that an area lists and that do not name it.
fn ladders_that_ignore(mesh: &Mesh, area: &Area) -> Vec<Fault> {
    let fault = |ladder, end| {
        Fault::on_ladder(Facts::LadderNotNaming { area: area.id, end }, ladder, end_of(ladder, end))
    };
    let up = area.ladders_up.iter().map(|&ladder| &mesh[ladder]);
    let up = up.filter(|ladder| ladder.bottom_area != Some(area.index));
    let down = area.ladders_down.iter().map(|&ladder| &mesh[ladder]);
    let down = down.filter(|ladder| ladder.top_areas().all(|top| top != area.index));
    up.map(|ladder| fault(ladder, End::Bottom))
        .chain(down.map(|ladder| fault(ladder, End::Top)))
        .collect()
}

fn end_of(ladder: &Ladder, end: End) -> Vec3 {
    match end {
        End::Bottom => ladder.bottom,
        End::Top => ladder.top,
    }
}

fn misplaced(mesh: &Mesh, ladder: &Ladder, survey: Option<&Survey>) -> Option<Fault> {
    let (height, real) = (ladder.top.z - ladder.bottom.z, ladder.top.distance(ladder.bottom));
    let far_from = |area: AreaIndex, end| {
        let (area, point) = (&mesh[area], end_of(ladder, end));
        let distance = area.nearest(point).distance(point);
        (distance > FURTHEST_AREA).then_some(Misplacement::FarFrom { area: area.id, end, distance })
    };
    let wrong = [
        (ladder.width <= 0.0 || ladder.width > WIDEST_LADDER)
            .then_some(Misplacement::Width(ladder.width)),
        (height <= 0.0).then_some(Misplacement::Height(height)),
        (ladder.length <= 0.0 || (ladder.length - real).abs() > LENGTH_TOLERANCE.max(real))
            .then_some(Misplacement::Length { stored: ladder.length, real }),
        ladder.bottom_area.and_then(|area| far_from(area, End::Bottom)),
        ladder.top_areas().find_map(|area| far_from(area, End::Top)),
        survey
            .is_some_and(|s| lacks_a_face(s, ladder))
            .then_some(Misplacement::NothingToClimb(FACE_REACH.x)),
    ];
    let wrong: Vec<_> = wrong.into_iter().flatten().collect();
    (!wrong.is_empty())
        .then(|| Fault::on_ladder(Facts::LadderMisplaced(wrong), ladder, ladder.bottom))
}

/// Nothing climbable is there, and no ladder entity or missing model could be it.
fn lacks_a_face(survey: &Survey, ladder: &Ladder) -> bool {
    let level = &survey.terrain.map.level;
    let region = Bounds::between(ladder.bottom, ladder.top);
    let (features, within_reach) = (&level.features, region.grown(FACE_REACH));
    let is_this =
        |&[a, b]: &[Vec3; 2]| Bounds::between(a, b).grown(FACE_REACH).overlaps(within_reach);
    faces(&level.world, ladder).is_empty()
        && !features.useable_ladders.iter().any(is_this)
        && !features.unsure_ladders.iter().any(|unsure| unsure.overlaps(within_reach))
        && !survey.may_lack_a_model(region)
}

fn backwards(tracer: &Tracer, ladder: &Ladder) -> Option<Fault> {
    let wall = tracer.world().body_of(wall_faced(tracer, ladder)?).source.to_string();
    Some(Fault::on_ladder(Facts::LadderBackwards { wall }, ladder, ladder.bottom))
}

/// Climbable solids that no ladder of the mesh stands for. One that can be stepped onto is left out.
pub(super) fn unmeshed(world: &World, mesh: &Mesh) -> Vec<Fault> {
    let meshed = Locator::new(mesh.ladders().iter().map(|l| Bounds::between(l.bottom, l.top)));
    let climbable = climbable_things(world).into_iter();
    let lacking = climbable.filter(|(_, bounds)| {
        bounds.size().z > STEP_HEIGHT && meshed.touching(bounds.grown(FACE_GAP)).is_empty()
    });
    let fault = |(solid, bounds): (SolidId, Bounds)| {
        let subject = Subject::Solid(world.body_of(solid).source.to_string());
        let facts = Facts::LadderUnmeshed { height: bounds.size().z };
        Fault::new(facts, subject, bounds.centre().with_z(bounds.min.z)).over([bounds])
    };
    lacking.map(fault).collect()
}

/// The first solid, and the bounds, of each group of climbable solids that touch.
fn climbable_things(world: &World) -> Vec<(SolidId, Bounds)> {
    let mut left: BTreeSet<_> = world.solids().filter(|&id| is_climbable(world, id)).collect();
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
