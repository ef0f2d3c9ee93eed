//! Hashes of what bots meet in a level, by which two runs tell whether and where it changed.

use crate::geometry::{Bounds, Vec3};
use crate::load::{Effect, Hazard, Hurt, Level, Teleport};
use crate::mesh::Mesh;
use crate::world::{SolidId, Traits, World};

/// A bot on an area can meet what lies this far beside or below it, in units.
const BESIDE: f32 = 32.0;
/// And what lies this far above it.
const ABOVE: f32 = 128.0;

/// The steps of FNV-1a, on 32-bit words. Stored runs hold its results, so it must not change.
struct Hash(u64);

impl Hash {
    const PRIME: u64 = 0x0100_0000_01B3;

    fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    fn add(&mut self, point: Vec3, extra: u32) {
        for word in point.to_array().map(f32::to_bits).into_iter().chain([extra]) {
            self.0 = (self.0 ^ u64::from(word)).wrapping_mul(Self::PRIME);
        }
    }

    fn add_solid(&mut self, world: &World, id: SolidId) {
        let solid = world.solid(id);
        self.add(Vec3::ZERO, solid.contents.bits());
        self.add(Vec3::ZERO, (solid.traits - Traits::FACES_UP).bits().into());
        match world.triangle(id) {
            Some(corners) => corners.into_iter().for_each(|corner| self.add(corner, 0)),
            None => world.planes(id).iter().for_each(|p| self.add(p.normal, p.distance.to_bits())),
        }
    }

    fn add_hazard(&mut self, hazard: &Hazard) {
        let Bounds { min, max } = hazard.volume.bounds();
        self.add(min, 0);
        spelled(hazard.effect).chars().for_each(|letter| self.add(max, letter.into()));
    }

    /// A 32-bit hash that can be summed with others, in any order.
    fn of(add: impl FnOnce(&mut Self)) -> u32 {
        let mut hash = Self::new();
        add(&mut hash);
        (hash.0 ^ (hash.0 >> u32::BITS)) as u32
    }
}

/// The text by which an effect is hashed.
fn spelled(effect: Effect) -> String {
    let vector = |vector: Vec3| format!("Vec3({:?}, {:?}, {:?})", vector.x, vector.y, vector.z);
    match effect {
        Effect::Hurt(Hurt { damage, cap }) => {
            format!("Hurt(Hurt {{ damage: {damage:?}, cap: {cap:?} }})")
        }
        Effect::Teleport(Teleport { target, landmark }) => {
            let landmark = landmark.map_or("None".to_owned(), |at| format!("Some({})", vector(at)));
            format!("Teleport(Teleport {{ target: {}, landmark: {landmark} }})", vector(target))
        }
        Effect::Push(velocity) => format!("Push({})", vector(velocity)),
    }
}

/// Of every solid's shape and contents, and of every hazard.
pub fn of_level(level: &Level) -> u64 {
    let mut hash = Hash::new();
    level.world.solids().for_each(|id| hash.add_solid(&level.world, id));
    level.features.hazards.iter().for_each(|hazard| hash.add_hazard(hazard));
    hash.0
}

/// For each area, of the solids and hazards round it.
pub fn of_areas(level: &Level, mesh: &Mesh) -> Vec<u32> {
    let world = &level.world;
    let hazards = level.features.hazards.iter();
    let hazards: Vec<_> =
        hazards.map(|h| (h.volume.bounds(), Hash::of(|hash| hash.add_hazard(h)))).collect();
    let about = |Bounds { min, max }| {
        let region =
            Bounds::between(min - Vec3::splat(BESIDE), max + Vec3::new(BESIDE, BESIDE, ABOVE));
        let solids = world
            .solids_in(region)
            .into_iter()
            .map(|id| Hash::of(|hash| hash.add_solid(world, id)));
        let hazards =
            hazards.iter().filter(|(bounds, _)| bounds.overlaps(region)).map(|&(_, hash)| hash);
        solids.chain(hazards).fold(0, u32::wrapping_add)
    };
    mesh.areas().iter().map(|area| about(area.bounds())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::scene_from_text;
    use crate::world::{Body, Contents, Source, WorldBuilder};

    /// If these changed, every map would look edited when it is compared with a stored run.
    #[test]
    fn the_hashes_of_solids_and_hazards_are_those_that_runs_hold() {
        let scene = "
            boxes = [
              { min = [0, 0, -16], max = [256, 64, 0] },
              { min = [0, 0, 0], max = [8, 8, 8], kind = 'hurt', damage = 5 },
              { min = [16, 0, 0], max = [24, 8, 8], kind = 'teleport', to = [200, 32, 0] },
              { min = [32, 0, 0], max = [40, 8, 8], kind = 'push', velocity = [0, 0, 9] },
            ]
            areas = [{ id = 1, min = [0, 0], max = [256, 64] }]
        ";
        let map = scene_from_text("map", scene).unwrap();
        assert_eq!(of_level(&map.level), 0xAA81_AC90_D912_5FD6);
        assert_eq!(of_areas(&map.level, &map.mesh), [414_605_909]);
    }

    #[test]
    fn so_is_the_hash_of_a_triangle() {
        let mut world = WorldBuilder::default();
        let body = world.add_body(Body::new(Source::Displacement { number: 0 }, Traits::empty()));
        world.add_triangle(body, Contents::SOLID, [Vec3::ZERO, Vec3::Y, Vec3::X]);
        let world = world.build();
        let triangle = world.solids().next().unwrap();
        assert_eq!(Hash::of(|hash| hash.add_solid(&world, triangle)), 610_124_952);
    }
}
