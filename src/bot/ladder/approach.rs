//! Walking up to a ladder until the engine attaches the bot.

use super::{Climb, Going, LadderLeg, SQUARE_ON};
use crate::bot::{Action, Bot, Deadline, Tick};
use crate::geometry::{Flat, Vec3};
use crate::movement::Buttons;

const LONGEST_APPROACH_SECONDS: f32 = 3.0;
/// Within this of the ladder, in units, the bot stops lining up and walks at it.
const MOUNT_RANGE: f32 = 25.0;
/// It lines up on a point that is this share of its own distance out from the ladder.
const LINE_UP_SHARE: f32 = 0.8;
/// The least and the most that this comes to, in units.
const LINE_UP_DISTANCE: (f32, f32) = (10.0, 100.0);

pub(in crate::bot) struct Approach {
    leg: LadderLeg,
    gives_up: Deadline,
}

impl Approach {
    pub(super) fn start(leg: LadderLeg, now: Tick) -> Self {
        Self { leg, gives_up: now.after(LONGEST_APPROACH_SECONDS) }
    }

    /// Returns the action of the next think, if the bot has not given up.
    pub fn update<'a>(self, bot: &mut Bot<'a>) -> Option<Action<'a>> {
        let ((entry, far_end), normal, feet) =
            (self.leg.rungs.ends(self.leg.going), self.leg.rungs.normal, bot.feet());
        if self.gives_up.has_passed(bot.now) || feet.distance(far_end) < feet.distance(entry) {
            return None;
        }
        bot.glance_at(entry.midpoint(far_end).with_z(bot.player.eye().z));
        let range = feet.flat_distance(entry);
        let facing = (entry - feet).heading().dot(normal);
        if range >= MOUNT_RANGE {
            let out = (range * LINE_UP_SHARE).clamp(LINE_UP_DISTANCE.0, LINE_UP_DISTANCE.1);
            bot.steer(entry + normal * if facing > 0.0 { -out } else { out });
        } else if bot.player.ladder.is_some() {
            bot.player.velocity = Vec3::ZERO;
            return Some(Action::Climb(Climb::start(bot, self.leg)));
        } else {
            bot.steer(entry);
            if self.leg.going == Going::Down || facing < SQUARE_ON {
                bot.press(Buttons::FORWARD);
            }
        }
        Some(Action::Approach(self))
    }
}
