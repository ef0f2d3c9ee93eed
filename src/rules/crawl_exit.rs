//! `crawl-exit`: leave the top of a ladder through an opening that only a ducked hull fits.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Events, Exit, Hook, Rule, Rungs, SOLID, WayOff};
use crate::geometry::{Flat, Vec3, unit};
use crate::movement::{Buttons, Stance};
use crate::world::Filter;

pub const RULE: Definition = Definition {
    name: "crawl-exit",
    summary: "Ducks at the top of a ladder and is pushed through an exit too low to stand in.",
    provenance: Provenance::Checked,
    stage: Stage::Trial,
    implies: &["ladder-rework"],
    parameters: CrawlExit::PARAMETERS,
    build: CrawlExit::build,
};

/// How far off a crawling bot's steering and looking points lie, in units.
const AIM_DISTANCE: f32 = 100.0;

parameters! {
    struct CrawlExit {
        /// The crawl's height above the ladder's top, in units.
        lift: f32 = 4.0, -64.0..=64.0;
        /// The exit is tested from this far below that height, in units.
        test_range: f32 = 64.0, 0.0..=512.0;
        /// How far into the exit the hulls are swept, in units.
        reach: f32 = 48.0, 0.0..=512.0;
        /// The crawl starts within this of its height, in units.
        start_range: f32 = 24.0, 0.0..=512.0;
        /// The push into the exit, in units a second.
        push: f32 = 150.0, 0.0..=1000.0;
        /// The push upward, in units a second.
        hop: f32 = 40.0, 0.0..=1000.0;
        /// Dropped: get to the height with the keys, without being put there.
        by_keys: bool = false;
        /// Dropped: put the bot there standing, lower by the lift of a duck in the air.
        place_standing: bool = false;
        /// Dropped: hold forward during the push.
        hold_forward: bool = false;
    }
}

impl Rule for CrawlExit {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::WayOff]
    }

    fn way_off(&self, bot: &Bot, rungs: &Rungs, toward_exit: Vec3) -> Option<Box<dyn WayOff + '_>> {
        let height = rungs.top.z + self.lift;
        if !bot.is_on_ladder() || bot.feet().z <= height - self.test_range {
            return None;
        }
        let face = rungs.normal.heading();
        let along_face = unit(toward_exit - face * toward_exit.dot(face));
        let is_onward = Exit::is_straight_on(toward_exit, rungs) || along_face == Vec3::ZERO;
        let direction = if is_onward { toward_exit } else { along_face };
        let from = bot.feet().with_z(height);
        let passes = |stance| {
            let hull = bot.player.build.hull(stance);
            bot.probes
                .tracer
                .sweep(hull, from, from + direction * self.reach, Filter::NPC)
                .is_clear()
        };
        if passes(Stance::Standing) || !passes(Stance::Ducked) {
            return None;
        }
        Some(Box::new(Crawl { rule: self, height, direction }))
    }
}

struct Crawl<'a> {
    rule: &'a CrawlExit,
    height: f32,
    direction: Vec3,
}

impl WayOff for Crawl<'_> {
    fn begin(&mut self, bot: &mut Bot) -> bool {
        let rule = self.rule;
        let is_near = (bot.feet().z - self.height).abs() <= rule.start_range;
        if is_near || !rule.place_standing {
            bot.crouch();
        }
        let lift_to_come = match bot.player.stance() {
            _ if !is_near => return false,
            Stance::Ducked => 0.0,
            Stance::Standing if rule.place_standing => bot.player.build.duck_lift,
            Stance::Standing => return false,
        };
        if rule.by_keys && bot.feet().z < self.height {
            return false;
        }
        bot.player.velocity = Vec3::ZERO;
        let spot =
            if rule.by_keys { bot.feet() } else { bot.feet().with_z(self.height - lift_to_come) };
        if bot.probes.tracer.fits(bot.player.hull(), spot, SOLID) {
            bot.player.place(spot);
            bot.player.ladder = None;
            bot.player.velocity = (self.direction * rule.push).with_z(rule.hop);
            bot.events |= Events::LADDER_KICK;
            if rule.hold_forward {
                bot.press(Buttons::FORWARD);
            }
        }
        true
    }

    fn update(&mut self, bot: &mut Bot, toward_exit: Vec3) {
        bot.crouch();
        bot.glance_at(bot.player.eye() + toward_exit * AIM_DISTANCE);
        if bot.player.on_ground {
            bot.steer(bot.feet() + toward_exit * AIM_DISTANCE);
        } else if self.rule.hold_forward {
            bot.press(Buttons::FORWARD);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓
    //       ╫    a window 52 high at the top
    //  R →  ╫▓▓
    #[test]
    fn recon_crawls_through_a_window_that_the_reworked_climb_misses() {
        let map = scene("ladder_window");
        assert_eq!(verdict(&map, "1>L1>2", Recon, "ladder-rework"), Failed);
        assert_eq!(verdict(&map, "1>L1>2", Recon, "crawl-exit"), Crossed);
        assert_eq!(verdict(&map, "1>L1>2", Support, "crawl-exit"), Failed);
    }
}
