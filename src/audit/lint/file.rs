//! Faults of a mesh's file as a whole, and of what is stored in it.

use super::facts::Reference;
use super::{Facts, Fault, Severity, Subject, Survey};
use crate::formats::nav::NavFile;
use crate::geometry::Vec3;
use crate::mesh::regions::{by_position, floor_size};
use crate::mesh::{Area, AreaFlags, Dangling, Mesh};
use crate::walk::has_floor;

/// A mesh with no more areas than this that was never analysed is a test rig, like a scene.
const MOST_AREAS_OF_A_RIG: usize = 16;

pub(super) fn empty(mesh: &Mesh) -> Option<Fault> {
    mesh.areas().is_empty().then(|| Fault::new(Facts::NoAreas, Subject::whole_mesh(), Vec3::ZERO))
}

/// Most areas have no floor. One that may stand on a missing model does not count against it.
pub(super) fn floorless(survey: &Survey) -> Option<Fault> {
    let (areas, tracer) = (survey.mesh.areas(), survey.tracer());
    let lacks_floor = |area: &&Area| !has_floor(area, &tracer);
    let lacking: Vec<&Area> = areas.iter().filter(lacks_floor).collect();
    let excused = lacking.iter().filter(|area| survey.may_lack_a_model(area.bounds())).count();
    let facts = Facts::NoFloor { lacking: lacking.len(), areas: areas.len() };
    let area =
        largest(&lacking).filter(|_| 2 * (lacking.len() - excused) > areas.len() - excused)?;
    Some(Fault::new(facts, Subject::whole_mesh(), area.level(area.centre())))
}

/// One fault for all the areas that see nothing.
pub(super) fn blind(mesh: &Mesh, nav: &NavFile) -> Option<Fault> {
    let (sight, areas) = (nav.sight(), mesh.areas().len());
    let stored = mesh.areas().iter().zip(&nav.areas);
    let blind: Vec<&Area> =
        stored.filter(|(_, s)| !sight.sees_any(s)).map(|(area, _)| area).collect();
    let fault = Fault::on_area(Facts::Blind { blind: blind.len(), areas }, largest(&blind)?);
    if blind.len() < areas {
        return Some(fault.over(blind.iter().map(|area| area.bounds())));
    }
    let is_a_rig = !nav.analysed && areas <= MOST_AREAS_OF_A_RIG;
    let mut fault = fault.over([]);
    fault.subject = Subject::whole_mesh();
    Some(if is_a_rig { fault.graded(Severity::Note) } else { fault })
}

fn largest<'a>(areas: &[&'a Area]) -> Option<&'a Area> {
    areas.iter().copied().max_by(|a, b| {
        floor_size(a).total_cmp(&floor_size(b)).then(by_position(a.centre(), b.centre()))
    })
}

pub(super) fn dangling(mesh: &Mesh) -> impl Iterator<Item = Fault> {
    mesh.dangling().iter().map(|&reference| match reference {
        Dangling::AreaToArea(area, to) => {
            Fault::on_area(Facts::Dangling(Reference::Link(to)), &mesh[area])
        }
        Dangling::AreaToLadder(area, to) => {
            Fault::on_area(Facts::Dangling(Reference::Ladder(to)), &mesh[area])
        }
        Dangling::LadderToArea(ladder, to) => {
            let (ladder, facts) = (&mesh[ladder], Facts::Dangling(Reference::Slot(to)));
            Fault::on_ladder(facts, ladder, ladder.bottom).graded(Severity::Warning)
        }
    })
}

pub(super) fn saved_blockers(mesh: &Mesh) -> impl Iterator<Item = Fault> {
    let blocked = mesh.areas().iter().filter(|area| area.flags.contains(AreaFlags::BLOCKED));
    blocked.map(|area| Fault::on_area(Facts::SavedBlocker, area))
}
