//! The parts of a climb that a rule may replace, and the stock bot's way of doing each.

use super::{LadderLeg, Rungs};
use crate::bot::{Bot, Events};
use crate::geometry::Vec3;
use crate::mesh::AreaIndex;
use crate::movement::Buttons;

/// How far off the ladder's line the stock bot teleports, in units.
const TELEPORT_OFFSET: f32 = 18.0;

/// Where a climb is bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub area: AreaIndex,
    pub point: Vec3,
    pub arrival: Arrival,
}

impl Exit {
    /// Whether a level direction to an exit leads over the top of the ladder and not to a side.
    pub fn is_straight_on(toward_exit: Vec3, rungs: &Rungs) -> bool {
        toward_exit.dot(rungs.normal) <= -0.5
    }

    pub(super) fn is_reached_by(&self, bot: &Bot) -> bool {
        let is_over_it = || bot.probes.terrain.mesh[self.area].covers(bot.feet());
        match self.arrival {
            Arrival::Never => false,
            Arrival::InArea => bot.area() == self.area,
            Arrival::StandingInArea => {
                bot.area() == self.area && bot.player.on_ground && is_over_it()
            }
        }
    }
}

/// What ends a dismount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The stock bot aims at the area after the landing, which a trial never reaches.
    Never,
    /// The exit area is its current area.
    InArea,
    /// That, and it is on the ground over the exit area.
    StandingInArea,
}

/// The parts of a climb that a rule may replace. The defaults are the stock bot's.
pub trait ClimbStyle {
    /// Deals with something overhead as a climb up starts. The stock bot teleports without looking.
    fn get_clear(&mut self, bot: &mut Bot, rungs: &Rungs) {
        bot.player.place(StockStyle::teleport_spot(bot, rungs));
        bot.events |= Events::TELEPORTED;
    }

    fn exit(&self, bot: &Bot, leg: &LadderLeg) -> Exit {
        let arrival = if bot.journey().is_some() { Arrival::InArea } else { Arrival::Never };
        Exit { area: leg.beyond, point: bot.probes.terrain.mesh[leg.beyond].centre(), arrival }
    }

    /// Runs at the start, and first in each climbing think that finds the bot attached.
    fn hold_on(&mut self, _bot: &mut Bot, _leg: &LadderLeg, _exit: &Exit) {}

    /// Whether it is not yet trying to make way, so that the time does not count toward a stall.
    fn is_waiting(&self, _bot: &Bot, _rungs: &Rungs) -> bool {
        false
    }

    /// Whether to jump off when the exit is a safe drop below.
    fn may_drop(&self, _bot: &Bot, _rungs: &Rungs) -> bool {
        true
    }

    /// Whether an ordinary climbing think looks along the ladder.
    fn looks(&self, _bot: &Bot) -> bool {
        true
    }

    /// Whether to go on after a stall instead of jumping off.
    fn outlasts_stall(&mut self, _bot: &Bot) -> bool {
        false
    }

    /// Whether to get off, now that the bot is high enough.
    fn may_dismount(&self, _bot: &Bot, _toward_exit: Vec3) -> bool {
        true
    }

    /// The keys of an ordinary climbing think.
    fn keys(&self, _bot: &Bot, _rungs: &Rungs) -> Buttons {
        Buttons::FORWARD
    }
}

pub struct StockStyle;

impl ClimbStyle for StockStyle {}

impl StockStyle {
    pub fn teleport_spot(bot: &Bot, rungs: &Rungs) -> Vec3 {
        rungs.at_height(bot.feet().z) + rungs.normal * TELEPORT_OFFSET
    }
}

/// A rule's own way of getting off a ladder.
pub trait WayOff {
    /// Runs in the think that offered it. Returns whether the dismount begins now, this way.
    fn begin(&mut self, bot: &mut Bot) -> bool;

    /// Runs in each later think, until the bot arrives or its time is up.
    fn update(&mut self, bot: &mut Bot, toward_exit: Vec3);
}
