//! `headroom-duck`: duck for a low beam that the mesh does not mark.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Deadline, Hook, Memory, Rule, SOLID};
use crate::geometry::{Flat, Vec3};
use crate::mesh::AreaFlags;
use crate::movement::Stance;

pub const RULE: Definition = Definition {
    name: "headroom-duck",
    summary: "Ducks when something just ahead stops the standing hull and not the ducked one.",
    provenance: Provenance::Checked,
    stage: Stage::Trial,
    implies: &[],
    parameters: HeadroomDuck::PARAMETERS,
    build: HeadroomDuck::build,
};

/// A steering point nearer than this, in units, gives no direction to look in.
const LEAST_DISTANCE: f32 = 1.0;

parameters! {
    struct HeadroomDuck {
        /// The least time between checks, in seconds. Dropped: 0, for every think.
        interval: f32 = 0.2, 0.0..=10.0;
        /// How far ahead a bot at rest looks, in units.
        reach: f32 = 32.0, 0.0..=512.0;
        /// It looks further by the distance that it covers in this many seconds.
        look_ahead: f32 = 0.2, 0.0..=5.0;
        /// How long crouch is held, in seconds.
        hold: f32 = 0.3, 0.0..=10.0;
        /// Dropped: check in CROUCH areas and in areas with a ladder too.
        everywhere: bool = false;
    }
}

impl Rule for HeadroomDuck {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::Ducks]
    }

    fn ducks(&self, bot: &Bot, toward: Vec3, memory: &Memory) -> Option<f32> {
        let timer = memory.of::<Deadline>();
        if !bot.player.on_ground || bot.is_on_ladder() || !timer.get().has_passed(bot.now) {
            return None;
        }
        let area = &bot.probes.terrain.mesh[bot.area()];
        let has_ladder = !area.ladders_up.is_empty() || !area.ladders_down.is_empty();
        if !self.everywhere && (has_ladder || bot.area_flags().contains(AreaFlags::CROUCH)) {
            return None;
        }
        timer.set(bot.now.after(self.interval));
        let (feet, distance) = (bot.feet(), toward.flat_distance(bot.feet()));
        let reach =
            (self.reach + self.look_ahead * bot.sampled_velocity().flat_length()).min(distance);
        let ahead = feet + (toward - feet).heading() * reach;
        let passes = |stance| {
            bot.probes
                .tracer
                .sweep(bot.probes.hull_above_step(stance), feet, ahead, SOLID)
                .is_clear()
        };
        (distance >= LEAST_DISTANCE && !passes(Stance::Standing) && passes(Stance::Ducked))
            .then_some(self.hold)
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓  beam at 60, and no CROUCH area
    //  A →  ─────────  Assault stands 65 and ducks to 48; the Juggernaut ducks to 75
    #[test]
    fn a_bot_ducks_for_a_beam_that_it_can_get_under() {
        let map = scene("lintel_60");
        assert_eq!(verdict(&map, "1>2", Assault, "stock"), Failed);
        assert_eq!(verdict(&map, "1>2", Assault, "headroom-duck"), Crossed);
        assert_eq!(verdict(&map, "1>2", Juggernaut, "headroom-duck"), Failed);
    }
}
