//! The climb along a ladder and the dismount from it.

use super::{ClimbStyle, Exit, Going, LadderLeg, Rungs, StockStyle, WayOff};
use crate::bot::{Bot, Deadline, Events, Hook};
use crate::geometry::{Flat, Vec3};
use crate::movement::Buttons;
use crate::world::Filter;

// Distances, in units.
const HEADROOM_REACH: f32 = 100.0;
const FALLEN_AWAY: f32 = 100.0;
const LEAST_PROGRESS: f32 = 2.0;
const NEARLY_THERE: f32 = 36.0;
/// A bot no further than this above its exit jumps off, whichever way it is going.
const SAFE_DROP: f32 = 200.0;
const LOOK_BEHIND_FACE: f32 = 50.0;
// Speeds, in units a second.
const EXPECTED_SPEED: f32 = 200.0;
const KICK_SPEED: f32 = 150.0;
// Times, in seconds.
const SPARE_TIME: f32 = 3.0;
const LONGEST_DISMOUNT: f32 = 3.0;
const PROGRESS_INTERVAL: f32 = 0.4;

enum Phase<'a> {
    Climbing,
    Dismounting { gives_up: Deadline, has_kicked: bool },
    LeavingByRule { gives_up: Deadline, way: Box<dyn WayOff + 'a> },
}

pub(in crate::bot) struct Climb<'a> {
    leg: LadderLeg,
    style: Box<dyn ClimbStyle + 'a>,
    exit: Exit,
    phase: Phase<'a>,
    gives_up: Deadline,
    progress_due: Deadline,
    checked_height: f32,
}

impl<'a> Climb<'a> {
    pub(super) fn start(bot: &mut Bot<'a>, leg: LadderLeg) -> Self {
        let LadderLeg { rungs, going, .. } = leg;
        let by_rule = bot.hooks.ask(Hook::ClimbStyle, |rule, _| rule.climb_style(going));
        let mut style = by_rule.unwrap_or_else(|| Box::new(StockStyle));
        let feet = bot.feet();
        let overhead = feet.with_z(rungs.top.z.min(feet.z + HEADROOM_REACH));
        if going == Going::Up
            && !bot.probes.tracer.sweep(bot.player.hull(), feet, overhead, Filter::NPC).is_clear()
        {
            bot.player.velocity = Vec3::ZERO;
            style.get_clear(bot, &rungs);
            bot.reset_locomotion();
        }
        let exit = style.exit(bot, &leg);
        style.hold_on(bot, &leg, &exit);
        Self {
            leg,
            exit,
            style,
            phase: Phase::Climbing,
            gives_up: bot.now.after(rungs.length / EXPECTED_SPEED + SPARE_TIME),
            progress_due: bot.now.after(PROGRESS_INTERVAL),
            checked_height: bot.feet().z,
        }
    }

    pub fn is_dismounting(&self) -> bool {
        !matches!(self.phase, Phase::Climbing)
    }

    /// Returns whether the climb goes on.
    pub fn update(&mut self, bot: &mut Bot<'a>) -> bool {
        let has_landed = bot.player.on_ground && !bot.is_on_ladder();
        let toward_exit = (self.exit.point - bot.feet()).heading();
        let has_arrived = self.exit.is_reached_by(bot);
        match &mut self.phase {
            _ if self.gives_up.has_passed(bot.now) => false,
            Phase::Climbing => !has_landed && self.climb(bot, toward_exit),
            Phase::Dismounting { gives_up, has_kicked } => {
                let goes_on = !has_landed && !has_arrived && !gives_up.has_passed(bot.now);
                if goes_on {
                    dismount(bot, &self.leg.rungs, self.exit.point, has_kicked);
                }
                goes_on
            }
            Phase::LeavingByRule { gives_up, way } => {
                let goes_on = !has_arrived && !gives_up.has_passed(bot.now);
                if goes_on {
                    way.update(bot, toward_exit);
                }
                goes_on
            }
        }
    }

    fn climb(&mut self, bot: &mut Bot<'a>, toward_exit: Vec3) -> bool {
        let (rungs, feet) = (self.leg.rungs, bot.feet());
        if !bot.is_on_ladder() && feet.distance(rungs.at_height(feet.z)) > FALLEN_AWAY {
            return false;
        }
        if bot.player.ladder.is_some() {
            self.style.hold_on(bot, &self.leg, &self.exit);
        }
        if self.style.is_waiting(bot, &rungs) {
            (self.progress_due, self.checked_height) = (bot.now.after(PROGRESS_INTERVAL), feet.z);
        }
        if self.has_stalled(bot) {
            if (rungs.ends(self.leg.going).1.z - feet.z).abs() < NEARLY_THERE {
                self.begin_dismount(bot);
                return true;
            }
            bot.events |= Events::LADDER_STALL;
            if !self.style.outlasts_stall(bot) {
                bot.press(Buttons::JUMP | Buttons::BACK);
                return false;
            }
        }
        if self.leg.going == Going::Up
            && let Some(mut way) =
                bot.hooks.ask(Hook::WayOff, |rule, _| rule.way_off(bot, &rungs, toward_exit))
            && way.begin(bot)
        {
            self.phase = Phase::LeavingByRule { gives_up: bot.now.after(LONGEST_DISMOUNT), way };
            return true;
        }
        let leaving_height = self.leaving_height(toward_exit);
        let above_exit = feet.z - self.exit.point.z;
        let is_there = match self.leg.going {
            _ if above_exit > 0.0
                && above_exit <= SAFE_DROP
                && self.style.may_drop(bot, &rungs) =>
            {
                true
            }
            Going::Up => feet.z >= leaving_height,
            Going::Down => feet.z <= leaving_height,
        };
        if is_there && self.style.may_dismount(bot, toward_exit) {
            self.begin_dismount(bot);
        } else {
            bot.press(self.style.keys(bot, &rungs));
            if bot.is_on_ladder() {
                bot.sink(0);
            }
            if self.style.looks(bot) {
                bot.glance_at(rungs.at_height(leaving_height) - rungs.normal * LOOK_BEHIND_FACE);
            }
        }
        true
    }

    fn has_stalled(&mut self, bot: &Bot) -> bool {
        if !self.progress_due.has_passed(bot.now) {
            return false;
        }
        self.progress_due = bot.now.after(PROGRESS_INTERVAL);
        let before = std::mem::replace(&mut self.checked_height, bot.feet().z);
        (bot.feet().z - before).abs() < LEAST_PROGRESS
    }

    fn leaving_height(&self, toward_exit: Vec3) -> f32 {
        let (rungs, exit) = (&self.leg.rungs, self.exit.point.z);
        match self.leg.going {
            Going::Up if toward_exit.dot(rungs.normal) > 0.0 => rungs.top.z.min(exit),
            Going::Up => rungs.top.z,
            Going::Down => rungs.bottom.z.max(exit),
        }
    }

    fn begin_dismount(&mut self, bot: &mut Bot) {
        bot.player.velocity = Vec3::ZERO;
        self.phase =
            Phase::Dismounting { gives_up: bot.now.after(LONGEST_DISMOUNT), has_kicked: false };
    }
}

/// Climbs on toward an exit straight ahead, and otherwise kicks off toward it once.
fn dismount(bot: &mut Bot, rungs: &Rungs, exit: Vec3, has_kicked: &mut bool) {
    bot.glance_at(exit);
    let toward_exit = (exit - bot.feet()).heading();
    let is_on_ladder = bot.is_on_ladder();
    if is_on_ladder && bot.feet().z >= exit.z {
        bot.sink(0);
    }
    if is_on_ladder && bot.feet().z < exit.z && Exit::is_straight_on(toward_exit, rungs) {
        bot.press(Buttons::FORWARD);
    } else if !*has_kicked {
        *has_kicked = true;
        bot.press(Buttons::JUMP);
        bot.reset_locomotion();
        bot.player.velocity = (bot.player.velocity + toward_exit * KICK_SPEED).with_z(KICK_SPEED);
        bot.events |= Events::LADDER_KICK;
    } else if !is_on_ladder {
        bot.press(Buttons::FORWARD);
    }
}
