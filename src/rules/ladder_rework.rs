//! `ladder-rework`: five changes to the climb up a ladder. Descents stay as they are.

use super::definition::{Definition, Provenance, Stage, parameters};
use super::held_climb::{Sidesteps, exit_onto};
use crate::bot::{
    Bot, ClimbStyle, Events, Exit, Going, Hook, LadderLeg, Rule, Rungs, SOLID, StockStyle,
};
use crate::geometry::{Flat, Vec3};
use crate::movement::{Buttons, HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::world::Filter;

pub const RULE: Definition = Definition {
    name: "ladder-rework",
    summary: "Climbs up standing, from a checked spot, to the real landing, round snags and over parapets.",
    provenance: Provenance::Checked,
    stage: Stage::Trial,
    implies: &[],
    parameters: LadderRework::PARAMETERS,
    build: LadderRework::build,
};

parameters! {
    struct LadderRework {
        /// With something overhead, move only to a spot where the hull is free.
        safe_placement: bool = true;
        /// The search for that spot starts this far clear of the ladder, in units.
        placement_standoff: f32 = 2.0, 0.0..=64.0;
        /// It goes this far toward the ladder, in units.
        placement_reach: f32 = 16.0, 0.0..=64.0;
        /// The spot is this far off what it hits, in units.
        placement_gap: f32 = 1.0, 0.0..=16.0;
        /// Get off at the ladder's own top area, not toward the area after it.
        real_landing: bool = true;
        /// How far into the landing to aim, in units.
        landing_depth: f32 = 16.0, 0.0..=256.0;
        /// On a landing narrower than this, in units, aim at its centre.
        narrow_landing: f32 = 16.0, 0.0..=256.0;
        /// Keep the older routine running, so that the bot is not detached at each think.
        claim: bool = true;
        /// How many stalls are met with a sidestep before jumping off.
        sidesteps: f32 = 3.0, 0.0..=100.0;
        /// How long each sidestep lasts, in seconds.
        sidestep_time: f32 = 0.4, 0.0..=10.0;
        /// Climb on while a wall stands between the ladder and the exit.
        parapet_check: bool = true;
        /// How far toward the exit that wall is sought, in units.
        parapet_reach: f32 = 48.0, 0.0..=512.0;
    }
}

impl Rule for LadderRework {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::ClimbStyle]
    }

    fn climb_style(&self, going: Going) -> Option<Box<dyn ClimbStyle + '_>> {
        let style =
            Reworked { rule: self, sidesteps: Sidesteps::new(self.sidesteps, self.sidestep_time) };
        (going == Going::Up).then(|| Box::new(style) as _)
    }
}

struct Reworked<'a> {
    rule: &'a LadderRework,
    sidesteps: Sidesteps,
}

impl Reworked<'_> {
    /// Just off the ladder's face at the bot's height, or on a step there.
    fn spot_at_face(&self, bot: &Bot, rungs: &Rungs) -> Vec3 {
        let (rule, normal, height) = (self.rule, rungs.normal, bot.feet().z);
        let sweep = |from, to| bot.probes.tracer.sweep(bot.player.hull(), from, to, SOLID);
        let standoff =
            HULL_HALF_WIDTH * (normal.x.abs() + normal.y.abs()) + rule.placement_standoff;
        let start = (rungs.at_height(height) + normal * standoff).with_z(height);
        let spot = match sweep(start, start - normal * rule.placement_reach) {
            inward if inward.start_solid => StockStyle::teleport_spot(bot, rungs),
            inward if inward.hit() => inward.end + normal * rule.placement_gap,
            _ => start,
        };
        let lowered = sweep(spot.raised(STEP_HEIGHT), spot);
        if lowered.landed() { lowered.end } else { spot }
    }
}

impl ClimbStyle for Reworked<'_> {
    fn get_clear(&mut self, bot: &mut Bot, rungs: &Rungs) {
        if !self.rule.safe_placement {
            return StockStyle.get_clear(bot, rungs);
        }
        let spot = self.spot_at_face(bot, rungs);
        if bot.probes.tracer.fits(bot.player.hull(), spot, SOLID) {
            bot.player.place(spot);
            bot.snap_view(-rungs.normal);
            bot.events |= Events::TELEPORTED;
        }
    }

    fn exit(&self, bot: &Bot, leg: &LadderLeg) -> Exit {
        let (rule, mesh) = (self.rule, bot.probes.terrain.mesh);
        if !rule.real_landing {
            return StockStyle.exit(bot, leg);
        }
        let is_at_the_top = mesh[leg.ladder].top_areas().any(|area| area == leg.beyond);
        let landing = &mesh[if is_at_the_top { leg.beyond } else { leg.landing }];
        let inward = -leg.rungs.normal.heading() * rule.landing_depth;
        exit_onto(landing, leg.rungs.top, inward, rule.narrow_landing)
    }

    fn hold_on(&mut self, bot: &mut Bot, leg: &LadderLeg, exit: &Exit) {
        if self.rule.claim {
            bot.claim_ladder(leg, exit.area);
        }
    }

    fn outlasts_stall(&mut self, bot: &Bot) -> bool {
        self.sidesteps.begin(bot)
    }

    fn may_dismount(&self, bot: &Bot, toward_exit: Vec3) -> bool {
        let (feet, hull) = (bot.feet(), bot.player.hull());
        let ahead = feet + toward_exit * self.rule.parapet_reach;
        !self.rule.parapet_check
            || !bot.is_on_ladder()
            || bot.probes.tracer.sweep(hull, feet, ahead, Filter::NPC).is_clear()
    }

    fn keys(&self, bot: &Bot, _rungs: &Rungs) -> Buttons {
        Buttons::FORWARD | self.sidesteps.keys(bot)
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //       ╫▓  a wall 128 high between the ladder and the roof
    //       ╫▓───
    //  A →  ╫▓▓▓▓
    #[test]
    fn it_is_the_parapet_check_that_gets_a_bot_over_a_parapet() {
        let map = scene("ladder_parapet");
        assert_eq!(verdict(&map, "1>L1>2", Assault, "stock"), Failed);
        assert_eq!(verdict(&map, "1>L1>2", Assault, "ladder-rework"), Crossed);
        assert_eq!(verdict(&map, "1>L1>2", Assault, "ladder-rework.parapet_check = false"), Failed);
    }
}
