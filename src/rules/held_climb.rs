//! What the later climbs up and down have in common: a real landing, and sidesteps at a stall.

use crate::bot::{Arrival, Bot, Deadline, Exit};
use crate::geometry::Vec3;
use crate::mesh::Area;
use crate::movement::Buttons;

/// The point of a landing nearest to a ladder's `end`, moved by `inward`. On a landing that is under
/// `narrow` on either axis it is the centre.
pub(super) fn exit_onto(landing: &Area, end: Vec3, inward: Vec3, narrow: f32) -> Exit {
    let area = landing.index;
    if landing.size().x.min(landing.size().y) < narrow {
        Exit { area, point: landing.centre(), arrival: Arrival::InArea }
    } else {
        let point = landing.nearest(landing.nearest(end) + inward);
        Exit { area, point, arrival: Arrival::StandingInArea }
    }
}

/// Steps right, then left and so on, to get round what a climb has stalled on.
pub(super) struct Sidesteps {
    most: f32,
    seconds: f32,
    stalls: u8,
    ends: Deadline,
}

impl Sidesteps {
    pub fn new(most: f32, seconds: f32) -> Self {
        Self { most, seconds, stalls: 0, ends: Deadline::PAST }
    }

    /// Returns whether there is one left for this stall.
    pub fn begin(&mut self, bot: &Bot) -> bool {
        self.stalls += 1;
        self.ends = bot.now.after(self.seconds);
        f32::from(self.stalls) <= self.most
    }

    pub fn keys(&self, bot: &Bot) -> Buttons {
        if self.ends.has_passed(bot.now) || !bot.is_on_ladder() {
            Buttons::empty()
        } else if self.stalls % 2 == 1 {
            Buttons::RIGHT
        } else {
            Buttons::LEFT
        }
    }
}
