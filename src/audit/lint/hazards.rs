//! Areas that lie in a trigger that kills or teleports.

use super::{Facts, Fault, Subject, Survey};
use crate::bot::Beliefs;
use crate::geometry::{Bounds, Vec3};
use crate::load::{Effect, Hazard, Hurt};
use crate::mesh::regions::by_position;
use crate::mesh::{Area, AreaIndex};
use crate::movement::{Class, HULL_WIDTH, Stance};

/// A trigger must reach this far into an area, in units, to be more than rounding.
const LEAST_DEPTH: f32 = 1.0;
/// An area is tried in squares of this side, in units, since it or the trigger may slope.
const TILE: f32 = 32.0;
const MOST_TILES_A_SIDE: f32 = 64.0;
/// Bounds the work on a trigger of absurd length.
const MOST_HITS: f32 = 1000.0;

/// One fault for each trigger.
pub(super) fn find(survey: &Survey) -> Vec<Fault> {
    let hazards = &survey.terrain.map.level.features.hazards;
    hazards.iter().filter_map(|hazard| fault(survey, hazard)).collect()
}

fn fault(survey: &Survey, hazard: &Hazard) -> Option<Fault> {
    let (mesh, bounds) = (survey.mesh, hazard.volume.bounds());
    let kills = match hazard.effect {
        Effect::Hurt(hurt) if is_lethal(hurt, bounds) => true,
        Effect::Teleport(_) => false,
        Effect::Hurt(_) | Effect::Push(_) => return None,
    };
    let near = mesh.areas_near(bounds.centre(), bounds.size().truncate().max_element() / 2.0);
    let mut parts: Vec<(&Area, Bounds)> =
        near.filter_map(|area| Some((area, part_in(area, hazard)?))).collect();
    parts.sort_by(|a, b| by_position(a.1.centre(), b.1.centre()).then(a.0.id.cmp(&b.0.id)));
    let mut inside: Vec<AreaIndex> = parts.iter().map(|(area, _)| area.index).collect();
    inside.sort();
    let entering = parts.iter().flat_map(|(area, _)| mesh.links_into(area.index));
    let ways_in = entering.filter(|link| inside.binary_search(&link.from).is_err());
    let facts = Facts::Hazard {
        areas: parts.iter().map(|(area, _)| area.id).collect(),
        ways_in: ways_in.map(|link| link.id).collect(),
        trigger: hazard.source.to_string(),
        kills,
    };
    let size = |part: &Bounds| part.size().x * part.size().y;
    let (area, largest) = parts.iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)))?;
    let fault = Fault::new(facts, Subject::Area(area.id), area.level(largest.centre()));
    Some(fault.over(parts.iter().map(|&(_, part)| part)))
}

/// Whether it kills a Recon, who has the least health, while he walks the length of it.
fn is_lethal(hurt: Hurt, bounds: Bounds) -> bool {
    let length = bounds.size().truncate().max_element() + HULL_WIDTH;
    let seconds = length / Beliefs::of(Class::Recon).walk_speed;
    let hits = (seconds / Hurt::INTERVAL).ceil().min(MOST_HITS) as u32;
    (0..hits).map(|earlier| hurt.hit(earlier)).sum::<f32>() >= Class::Recon.build().health as f32
}

/// The bounds of an area's floor over which a standing bot is in a trigger.
fn part_in(area: &Area, hazard: &Hazard) -> Option<Bounds> {
    let (volume, height) = (hazard.volume.bounds(), Class::Recon.height(Stance::Standing));
    let min = (area.north_west + LEAST_DEPTH).max(volume.min).with_z(0.0);
    let max = (area.south_east - LEAST_DEPTH).min(volume.max).with_z(0.0);
    let mut space = area.bounds();
    space.max.z += height;
    if min.cmpgt(max).any() || !space.overlaps(volume) {
        return None;
    }
    let counts = ((max - min) / TILE).ceil().clamp(Vec3::ONE, Vec3::splat(MOST_TILES_A_SIDE));
    let tile = (max - min) / counts;
    let cells = (0..counts.x as u32).flat_map(|x| (0..counts.y as u32).map(move |y| (x, y)));
    let floor_of = |(x, y): (u32, u32)| {
        let corner = min + tile * Vec3::new(x as f32, y as f32, 0.0);
        let z = area.height_at(corner + tile / 2.0);
        Bounds::between(corner.with_z(z), (corner + tile).with_z(z))
    };
    let is_in = |floor: &Bounds| {
        hazard.volume.touches(Bounds { max: floor.max + Vec3::Z * height, ..*floor })
    };
    cells.map(floor_of).filter(is_in).reduce(Bounds::union)
}
