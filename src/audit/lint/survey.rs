//! A map made ready for the checks that need its geometry.

use super::plans::Plans;
use crate::bot::{Planner, Probes, Rules, Start, Terrain};
use crate::geometry::{Bounds, Flat, Vec3, yaw_of};
use crate::mesh::locator::Locator;
use crate::mesh::{Area, Mesh};
use crate::movement::Class;
use crate::walk::{Attempt, MISSING_MODEL_REACH, Trial, TrialSpec, Watcher, resting_spot};
use crate::world::Tracer;

/// Where a bot does not fit, it may start this much further on or aside, in units.
const ONWARD: [f32; 3] = [0.0, 8.0, 16.0];
const ASIDE: [f32; 7] = [0.0, 8.0, -8.0, 16.0, -16.0, 24.0, -24.0];
/// The think phases of the tries that are made from one spot.
pub(super) const THINK_PHASES: [u32; 3] = [0, 2, 5];

pub(super) struct Survey<'a> {
    pub terrain: &'a Terrain<'a>,
    pub mesh: &'a Mesh,
    /// The stock bot's. Faults do not depend on the rule sets or the seed of a walk.
    pub planner: Planner<'a>,
    /// The classes that play the map.
    pub classes: Vec<Class>,
    missing_models: Locator,
}

impl<'a> Survey<'a> {
    pub fn new(terrain: &'a Terrain<'a>) -> Self {
        let level = &terrain.map.level;
        let origins = level.missing_models.iter().flat_map(|model| &model.origins);
        let plays = |&class: &Class| class != Class::Juggernaut || level.features.has_juggernaut();
        Self {
            terrain,
            mesh: terrain.mesh,
            planner: Planner::new(terrain, []),
            classes: Class::USUAL.into_iter().filter(plays).collect(),
            missing_models: Locator::of_points(origins.copied()),
        }
    }

    pub fn tracer(&self) -> Tracer<'a> {
        Tracer::new(&self.terrain.map.level.world)
    }

    /// For each class that plays, Recon first.
    pub fn plans(&self) -> Vec<Plans<'a>> {
        let tracer = self.tracer();
        let of_class = |&class: &Class| {
            let probes = Probes::new(self.terrain, &tracer, class);
            Plans::new(self.mesh, class, |link| self.planner.refusal(&probes, link))
        };
        self.classes.iter().map(of_class).collect()
    }

    /// Whether a solid model that was not found may stand in a region.
    pub fn may_lack_a_model(&self, region: Bounds) -> bool {
        !self.missing_models.touching(region.grown(Vec3::splat(MISSING_MODEL_REACH))).is_empty()
    }
}

/// The feet of a class that rests on an area at or near `aim`, no further back along `onward`.
pub(super) fn spot_near(probes: &Probes, area: &Area, aim: Vec3, onward: Vec3) -> Option<Vec3> {
    let left = onward.left();
    let points = ONWARD.iter().flat_map(|&on| ASIDE.map(|aside| aim + onward * on + left * aside));
    points.filter(|&point| area.covers(point)).find_map(|point| resting_spot(probes, area, point))
}

/// Sends a stock bot from some feet, facing a point, over an attempt's link.
pub(super) fn send(
    attempt: &Attempt,
    class: Class,
    (feet, toward): (Vec3, Vec3),
    think_phase: u32,
    watcher: &mut impl Watcher,
) -> Trial {
    let yaw = yaw_of(toward - feet);
    let start =
        Start::at(&Probes::new(attempt.terrain, attempt.tracer, class), feet, yaw, think_phase);
    TrialSpec { class, number: think_phase, seed: 0, start, rules: Rules::stock() }
        .run(attempt, watcher)
}
