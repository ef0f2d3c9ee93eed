//! Triggers that hurt, teleport and push. The bot neither sees them nor plans round them.

use super::{Bot, Deadline, SOLID};
use crate::geometry::{Flat, Vec3};
use crate::load::{Effect, HazardIndex, Hurt};
use crate::movement::{Stance, TICK};

/// How far an upward push lifts a bot off the ground, in units.
const PUSH_LIFT: f32 = 1.0;

#[derive(Default)]
pub(super) struct Hazards {
    /// No hazard can be touched while the feet are within this distance of this point on every axis.
    clear: (Vec3, f32),
    hurting: Vec<Hurting>,
    /// The hazard that acted in the latest tick, and the last that acted at all.
    acting: Option<HazardIndex>,
    pub latest: Option<HazardIndex>,
    has_lifted: bool,
}

/// A trigger that has hurt the bot and is waiting to do so again.
struct Hurting {
    hazard: HazardIndex,
    hits: u32,
    due: Deadline,
}

impl Bot<'_> {
    /// The hazard that acted on it in the latest tick.
    pub fn hazard(&self) -> Option<HazardIndex> {
        self.hazards.acting
    }

    /// The last hazard that acted on it. If it is dead, that killed it; with none, a fall did.
    pub fn latest_hazard(&self) -> Option<HazardIndex> {
        self.hazards.latest
    }

    /// Whether a push has ever carried it upward.
    pub fn was_lifted(&self) -> bool {
        self.hazards.has_lifted
    }

    #[inline(always)]
    pub(super) fn meet_hazards(&mut self) {
        let (centre, reach) = self.hazards.clear;
        if !self.probes.terrain.map.level.features.hazards.is_empty()
            && (self.feet() - centre).abs().max_element() >= reach
        {
            self.touch_hazards();
        }
    }

    #[inline(never)]
    fn touch_hazards(&mut self) {
        let (feet, space) = (self.feet(), self.player.hull().at(self.feet()));
        let (mut push, mut nearest) = (Vec3::ZERO, f32::MAX);
        self.hazards.acting = None;
        for (index, hazard) in
            (0..).map(HazardIndex).zip(&self.probes.terrain.map.level.features.hazards)
        {
            let bounds = hazard.volume.bounds();
            nearest = nearest.min((bounds.nearest(feet) - feet).abs().max_element());
            if self.is_dead() || !bounds.overlaps(space) || !hazard.volume.touches(space) {
                continue;
            }
            match hazard.effect {
                Effect::Hurt(hurt) if !self.suffer(index, hurt) => continue,
                Effect::Hurt(_) => {}
                Effect::Teleport(teleport) => {
                    self.player.place(teleport.destination(feet));
                    self.player.on_ground = false;
                }
                Effect::Push(velocity) => push += velocity,
            }
            (self.hazards.acting, self.hazards.latest) = (Some(index), Some(index));
        }
        self.be_pushed(push);
        let height = self.probes.height(Stance::Standing);
        self.hazards.clear = (feet, nearest - height);
    }

    /// Returns whether a trigger that the bot touches hit it in this tick.
    fn suffer(&mut self, hazard: HazardIndex, hurt: Hurt) -> bool {
        let (now, hurting) = (self.now, &mut self.hazards.hurting);
        // A trigger that found nobody when it was due begins afresh.
        hurting.retain(|earlier| !earlier.due.has_passed(now.previous()));
        let hits = match hurting.iter().position(|earlier| earlier.hazard == hazard) {
            Some(index) if !hurting[index].due.has_passed(now) => return false,
            Some(index) => hurting.swap_remove(index).hits,
            None => 0,
        };
        // The engine rounds the interval to the nearest tick, and a deadline passes a tick late.
        hurting.push(Hurting {
            hazard,
            hits: hits + 1,
            due: now.after(Hurt::INTERVAL - TICK / 2.0),
        });
        self.hurt(hurt.hit(hits));
        true
    }

    /// A bot that leaves a push keeps the speed that it had from it.
    fn be_pushed(&mut self, push: Vec3) {
        let player = &mut self.player;
        if push == Vec3::ZERO {
            player.velocity += player.push.take().unwrap_or_default();
            return;
        }
        self.hazards.has_lifted |= push.z > 0.0;
        if push.z > 0.0 && player.on_ground {
            let lifted = self.probes.tracer.sweep(
                player.hull(),
                player.feet,
                player.feet.raised(PUSH_LIFT),
                SOLID,
            );
            (player.feet, player.on_ground) = (lifted.end, false);
        }
        player.push = Some(if player.on_ground { push.flat() } else { push });
    }
}

#[cfg(test)]
mod tests {
    use crate::load::{HazardIndex, Map, scene_from_text};
    use crate::movement::Class::{self, *};
    use crate::walk::testing::result;
    use crate::walk::{Doubts, Outcome, Trial};

    //          ░░░░  the trigger, from 16 before the link to the link
    //  A →  ───────┼───────
    fn across(trigger: &str) -> Map {
        let text = format!(
            "boxes = [
                {{ min = [-2000, -200, -16], max = [2000, 200, 0] }},
                {{ min = [-16, -200, 0], max = [0, 200, 64], {trigger} }},
            ]
            areas = [{{ id = 1, min = [-100, -64], max = [0, 64] }}, {{ id = 2, min = [0, -64], max = [100, 64] }}]
            links = ['1>2']"
        );
        scene_from_text("across", &text).unwrap()
    }

    fn trial(map: &Map, class: Class) -> Trial {
        result(map, "1>2", class, "stock").trials[0]
    }

    #[test]
    fn a_hit_is_half_the_damage_and_kills_only_a_class_with_no_more_health() {
        let map = across("kind = 'hurt', damage = 240");
        let outcomes = [Recon, Assault, Support].map(|class| trial(&map, class).outcome);
        assert_eq!(outcomes, [Outcome::Died, Outcome::Died, Outcome::Crossed]);
        assert_eq!(trial(&map, Recon).hazard, Some(HazardIndex(0)));
    }

    #[test]
    fn a_teleport_back_keeps_a_bot_from_ever_crossing() {
        let sent_back = trial(&across("kind = 'teleport', to = [-300, 0, 1]"), Support);
        assert!(!sent_back.outcome.has_arrived() && sent_back.hazard == Some(HazardIndex(0)));
    }

    #[test]
    fn a_push_is_added_to_the_bots_own_speed() {
        let pushed =
            |velocity| trial(&across(&format!("kind = 'push', velocity = {velocity}")), Support);
        let (helped, slowed) = (pushed("[60, 0, 0]"), pushed("[-60, 0, 0]"));
        assert!(slowed.outcome.is_clean() && helped.ticks < slowed.ticks);
        assert!(!pushed("[-400, 0, 0]").outcome.has_arrived());
        assert!(slowed.doubts.is_full());
        let lifted = pushed("[0, 0, 600]");
        assert!(lifted.ticks > slowed.ticks && lifted.doubts == Doubts::MOVING_ENTITY);
    }
}
