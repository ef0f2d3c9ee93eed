//! Walking up to a ladder until the engine attaches the bot.

use super::{Climb, Going, LadderLeg, SQUARE_ON};
use crate::bot::{Action, Bot, Deadline, Hook};
use crate::geometry::{Flat, Vec3};
use crate::movement::Buttons;

const LONGEST_APPROACH_SECONDS: f32 = 3.0;
/// Within this of the ladder, in units, the bot stops lining up and walks at it.
pub const MOUNT_RANGE: f32 = 25.0;
/// It lines up on a point that is this share of its own distance out from the ladder.
const LINE_UP_SHARE: f32 = 0.8;
/// The least and the most that this comes to, in units.
const LINE_UP_DISTANCE: (f32, f32) = (10.0, 100.0);

/// How far out from a ladder a bot lines up when it is `range` away.
pub fn line_up_distance(range: f32) -> f32 {
    (range * LINE_UP_SHARE).clamp(LINE_UP_DISTANCE.0, LINE_UP_DISTANCE.1)
}

/// A way of approaching a ladder.
pub trait ApproachStyle {
    /// How long it may take, in seconds.
    fn patience(&self) -> f32 {
        LONGEST_APPROACH_SECONDS
    }

    /// Looks and presses keys. Returns whether the climb starts now.
    fn think(&mut self, bot: &mut Bot, leg: &LadderLeg) -> bool;

    /// Runs first in every tick.
    fn watch(&mut self, _bot: &mut Bot, _leg: &LadderLeg) {}
}

pub struct StockApproach;

impl StockApproach {
    pub fn look(bot: &mut Bot, leg: &LadderLeg) {
        let (entry, far_end) = leg.rungs.ends(leg.going);
        bot.glance_at(entry.midpoint(far_end).with_z(bot.player.eye().z));
    }

    /// Returns whether the climb starts now.
    pub fn walk(bot: &mut Bot, leg: &LadderLeg) -> bool {
        let (entry, normal, feet) = (leg.rungs.ends(leg.going).0, leg.rungs.normal, bot.feet());
        let range = feet.flat_distance(entry);
        let facing = (entry - feet).heading().dot(normal);
        if range >= MOUNT_RANGE {
            let out = line_up_distance(range);
            bot.steer(entry + normal * if facing > 0.0 { -out } else { out });
        } else if bot.player.ladder.is_some() {
            return true;
        } else {
            bot.steer(entry);
            if leg.going == Going::Down || facing < SQUARE_ON {
                bot.press(Buttons::FORWARD);
            }
        }
        false
    }
}

impl ApproachStyle for StockApproach {
    fn think(&mut self, bot: &mut Bot, leg: &LadderLeg) -> bool {
        Self::look(bot, leg);
        Self::walk(bot, leg)
    }
}

pub(in crate::bot) struct Approach<'a> {
    leg: LadderLeg,
    style: Box<dyn ApproachStyle + 'a>,
    gives_up: Deadline,
}

impl<'a> Approach<'a> {
    pub(super) fn start(bot: &Bot<'a>, leg: LadderLeg) -> Self {
        let by_rule = bot.hooks.ask(Hook::ApproachStyle, |rule, _| rule.approach_style(bot, &leg));
        let style = by_rule.unwrap_or_else(|| Box::new(StockApproach));
        Self { leg, gives_up: bot.now.after(style.patience()), style }
    }

    /// Returns the action of the next think, if the bot has not given up.
    pub fn update(mut self, bot: &mut Bot<'a>) -> Option<Action<'a>> {
        let ((entry, far_end), feet) = (self.leg.rungs.ends(self.leg.going), bot.feet());
        if self.gives_up.has_passed(bot.now) || feet.distance(far_end) < feet.distance(entry) {
            return None;
        }
        if !self.style.think(bot, &self.leg) {
            return Some(Action::Approach(self));
        }
        bot.player.velocity = Vec3::ZERO;
        Some(Action::Climb(Climb::start(bot, self.leg)))
    }
}

impl Bot<'_> {
    /// Gives an approach its turn at the start of a tick.
    #[inline(always)]
    pub(in crate::bot) fn watch_ladder(&mut self) {
        if matches!(self.action, Action::Approach(_)) {
            self.watch_approach();
        }
    }

    #[inline(never)]
    fn watch_approach(&mut self) {
        let mut action = std::mem::replace(&mut self.action, Action::Travel);
        if let Action::Approach(approach) = &mut action {
            approach.style.watch(self, &approach.leg);
        }
        self.action = action;
    }
}
