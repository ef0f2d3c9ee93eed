//! `ladder-descent`: back onto a ladder from above, and climb down it instead of jumping.

use super::definition::{Definition, Provenance, Stage, parameters};
use super::held_climb::{Sidesteps, exit_onto};
use crate::bot::{
    ApproachStyle, Bot, ClimbStyle, Deadline, Descent, Exit, Going, Hook, LadderLeg, MOUNT_RANGE,
    Rule, Rungs, SOLID, SQUARE_ON, Tick, line_up_distance,
};
use crate::geometry::{Flat, Vec3};
use crate::movement::{Buttons, HULL_HALF_WIDTH, STEP_HEIGHT, Stance};

pub const RULE: Definition = Definition {
    name: "ladder-descent",
    summary: "Backs over the edge onto a ladder, catches it, and climbs down to its real landing.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: LadderDescent::PARAMETERS,
    build: LadderDescent::build,
};

// Distances, in units.
/// A bot hangs this far out from a ladder's line.
const HANG_OFFSET: f32 = 18.0;
/// Feet that move no further than this, flat, are being held.
const LEAST_HEADWAY: f32 = 4.0;
/// The edge begins this far behind the ladder.
const EDGE_DEPTH: f32 = 24.0;
const LEAST_LANE_HALF_WIDTH: f32 = 6.0;
/// A backing bot looks at a point this far behind the ladder and this far below its eyes.
const BACKING_SIGHT: (f32, f32) = (1000.0, 50.0);
const HOP_REACH: f32 = 4.0;
/// The catch waits until the feet are this far out from the ladder.
const CATCH_OFFSET: f32 = 12.0;
/// The catch needs at least this part of the view to point into the ladder's face.
const CATCH_FACING: f32 = 0.707;
const CATCH_ARMED_SECONDS: f32 = 0.5;
const CATCH_SINKING_TICKS: u8 = 14;
/// Forward takes a bot down once its view's parts into the face and upward add up to less than this.
const DOWNWARD_VIEW: f32 = -0.25;

parameters! {
    struct LadderDescent {
        /// From behind the ladder, back over the edge. Otherwise every approach is direct.
        backing: bool = true;
        /// A backing approach is given up after this long, in seconds.
        backing_time: f32 = 5.0, 0.0..=60.0;
        /// A direct one is given up after this long, in seconds.
        direct_time: f32 = 3.0, 0.0..=60.0;
        /// A backing bot that gets nowhere for this long, in seconds, jumps or turns round.
        held_time: f32 = 0.6, 0.0..=60.0;
        /// Press forward and down on the tick that a falling bot passes the ladder.
        catch: bool = true;
        /// How far into the landing to aim, in units.
        landing_depth: f32 = 16.0, 0.0..=256.0;
        /// On a landing narrower than this, in units, aim at its centre.
        narrow_landing: f32 = 16.0, 0.0..=256.0;
        /// How many stalls are met with a sidestep before jumping off.
        sidesteps: f32 = 3.0, 0.0..=100.0;
        /// How long each sidestep lasts, in seconds.
        sidestep_time: f32 = 0.4, 0.0..=10.0;
    }
}

impl Rule for LadderDescent {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::ApproachStyle, Hook::ClimbStyle, Hook::SkipsMount, Hook::Descent]
    }

    fn approach_style(&self, bot: &Bot, leg: &LadderLeg) -> Option<Box<dyn ApproachStyle + '_>> {
        (leg.going == Going::Down).then(|| Box::new(Approach::new(self, bot, &leg.rungs)) as _)
    }

    fn climb_style(&self, going: Going) -> Option<Box<dyn ClimbStyle + '_>> {
        let sidesteps = Sidesteps::new(self.sidesteps, self.sidestep_time);
        (going == Going::Down).then(|| Box::new(Climb { rule: self, sidesteps }) as _)
    }

    fn skips_mount(&self, going: Going) -> bool {
        going == Going::Down
    }

    fn descent(&self, bot: &Bot, rungs: &Rungs) -> Option<Descent> {
        Some(Descent { facing: facing(bot, rungs), waits: !looks_down(bot, rungs) })
    }
}

/// The direction from the bot's side of a ladder into it.
fn facing(bot: &Bot, rungs: &Rungs) -> Vec3 {
    if (bot.feet() - rungs.top).dot(rungs.normal) < 0.0 { rungs.normal } else { -rungs.normal }
}

fn looks_down(bot: &Bot, rungs: &Rungs) -> bool {
    let view = bot.view().forward();
    let inward = view.dot(facing(bot, rungs));
    inward >= 0.0 && inward + view.z < DOWNWARD_VIEW
}

/// Where a bot hangs at the top of a ladder.
fn hang_point(rungs: &Rungs) -> Vec3 {
    rungs.top + rungs.normal * HANG_OFFSET
}

/// How far a point is out from a ladder's face and to either side of its line, seen from above.
fn out_and_aside(offset: Vec3, rungs: &Rungs) -> (f32, f32) {
    (offset.flat().dot(rungs.normal), offset.dot(rungs.normal.heading().left()).abs())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Backing over an edge at the height of the ladder's top.
    Level,
    /// Backing over a wall that the ladder's top stands on.
    Barrier,
    Direct,
}

struct Approach<'a> {
    rule: &'a LadderDescent,
    mode: Mode,
    /// Where and when the bot last made headway.
    mark: (Vec3, Tick),
    catch_ends: Deadline,
}

impl<'a> Approach<'a> {
    fn new(rule: &'a LadderDescent, bot: &Bot, rungs: &Rungs) -> Self {
        let (feet, top) = (bot.feet(), rungs.top);
        let floor = feet.z.min(bot.probes.terrain.mesh[bot.area()].height_at(feet));
        let is_behind = rule.backing && out_and_aside(feet - top, rungs).0 < 0.0;
        let mode = match floor {
            floor if is_behind && floor < top.z - STEP_HEIGHT => Mode::Barrier,
            floor if is_behind && floor < top.z + STEP_HEIGHT => Mode::Level,
            _ => Mode::Direct,
        };
        Self { rule, mode, mark: (feet, bot.now), catch_ends: Deadline::PAST }
    }

    /// Returns whether the climb starts now.
    fn go_direct(bot: &mut Bot, rungs: &Rungs) -> bool {
        bot.glance_at(rungs.bottom);
        let (feet, hang) = (bot.feet(), hang_point(rungs));
        let (range, facing) = (feet.flat_distance(hang), (hang - feet).heading().dot(rungs.normal));
        let is_on_top =
            feet.z >= rungs.top.z || (bot.player.on_ground && feet.z > rungs.top.z - STEP_HEIGHT);
        if range < MOUNT_RANGE && bot.player.ladder.is_some() && !is_on_top {
            return true;
        }
        if facing < 0.0 && !(range < MOUNT_RANGE && facing < SQUARE_ON) {
            bot.steer(hang + rungs.normal * line_up_distance(range));
        } else {
            if !is_on_top {
                bot.press(Buttons::FORWARD);
            }
            bot.steer(hang);
        }
        false
    }

    fn back_up(&mut self, bot: &mut Bot, rungs: &Rungs) {
        let (feet, top, normal) = (bot.feet(), rungs.top, rungs.normal);
        let sight = (top - normal * BACKING_SIGHT.0).with_z(bot.player.eye().z - BACKING_SIGHT.1);
        bot.glance_at(sight);
        self.catch_ends = bot.now.after(CATCH_ARMED_SECONDS);
        let (out, aside) = out_and_aside(feet - top, rungs);
        let is_up = top.z - feet.z <= STEP_HEIGHT;
        let is_at_edge = is_up && out > -EDGE_DEPTH;
        let is_held =
            self.mode == Mode::Level && bot.now.seconds_since(self.mark.1) > self.rule.held_time;
        if !bot.player.on_ground {
            bot.press(Buttons::BACK);
        } else if is_held && out < 0.0 {
            (self.mode, self.catch_ends) = (Mode::Direct, Deadline::PAST);
        } else if aside > (rungs.width / 2.0).max(LEAST_LANE_HALF_WIDTH) {
            let depth = match (is_at_edge, is_up) {
                (true, _) => -out,
                (false, true) => HULL_HALF_WIDTH,
                (false, false) => EDGE_DEPTH,
            };
            bot.steer(top - normal * depth);
        } else if !is_up {
            if Self::is_hop_due(bot, rungs) {
                bot.player.velocity = Vec3::ZERO;
                bot.jump();
            }
            bot.press(Buttons::BACK);
        } else if is_at_edge && bot.view().forward().z > 0.0 {
            bot.crouch();
        } else if out < 0.0 {
            bot.crouch();
            bot.steer(hang_point(rungs));
        } else {
            bot.crouch();
            bot.press(Buttons::BACK);
            if is_held && !bot.is_jumping() {
                bot.jump();
            }
        }
    }

    /// Whether it has backed into a wall that it can jump onto.
    fn is_hop_due(bot: &mut Bot, rungs: &Rungs) -> bool {
        let from = bot.feet().raised(STEP_HEIGHT);
        let to = from + (hang_point(rungs) - from).heading() * HOP_REACH;
        !bot.is_jumping()
            && rungs.top.z - bot.feet().z <= bot.probes.beliefs.jump_limit
            && !bot.probes.tracer.sweep(bot.player.hull(), from, to, SOLID).is_clear()
    }
}

impl ApproachStyle for Approach<'_> {
    fn patience(&self) -> f32 {
        if self.mode == Mode::Direct { self.rule.direct_time } else { self.rule.backing_time }
    }

    fn think(&mut self, bot: &mut Bot, leg: &LadderLeg) -> bool {
        let (rungs, feet) = (&leg.rungs, bot.feet());
        if feet.flat_distance(self.mark.0) > LEAST_HEADWAY {
            self.mark = (feet, bot.now);
        }
        if self.mode == Mode::Direct {
            return Self::go_direct(bot, rungs);
        }
        let is_hanging = bot.player.ladder.is_some()
            && !bot.player.on_ground
            && feet.z < rungs.top.z
            && feet.flat_distance(hang_point(rungs)) < MOUNT_RANGE;
        if !is_hanging {
            self.back_up(bot, rungs);
        }
        is_hanging
    }

    /// The catch. A think comes too seldom for a bot that falls past a ladder.
    fn watch(&mut self, bot: &mut Bot, leg: &LadderLeg) {
        if bot.player.ladder.is_some() {
            self.catch_ends = Deadline::PAST;
        }
        let (rungs, feet) = (&leg.rungs, bot.feet());
        let (out, aside) = out_and_aside(feet - rungs.at_height(feet.z), rungs);
        if self.rule.catch
            && !self.catch_ends.has_passed(bot.now)
            && bot.view().forward().flat().dot(-rungs.normal) >= CATCH_FACING
            && !bot.player.on_ground
            && feet.z < rungs.top.z + STEP_HEIGHT
            && out >= CATCH_OFFSET
            && aside <= rungs.width / 2.0 + HULL_HALF_WIDTH
        {
            bot.tap(Buttons::FORWARD);
            bot.sink(CATCH_SINKING_TICKS);
        }
    }
}

struct Climb<'a> {
    rule: &'a LadderDescent,
    sidesteps: Sidesteps,
}

impl ClimbStyle for Climb<'_> {
    fn exit(&self, bot: &Bot, leg: &LadderLeg) -> Exit {
        let (landing, rule) = (&bot.probes.terrain.mesh[leg.landing], self.rule);
        let inward = leg.rungs.normal.heading() * rule.landing_depth;
        exit_onto(landing, leg.rungs.bottom, inward, rule.narrow_landing)
    }

    fn hold_on(&mut self, bot: &mut Bot, leg: &LadderLeg, exit: &Exit) {
        bot.claim_ladder(leg, exit.area);
    }

    fn is_waiting(&self, bot: &Bot, rungs: &Rungs) -> bool {
        !looks_down(bot, rungs)
    }

    fn may_drop(&self, bot: &Bot, rungs: &Rungs) -> bool {
        bot.feet().z < rungs.top.z - bot.probes.height(Stance::Standing)
    }

    fn looks(&self, bot: &Bot) -> bool {
        !bot.is_in_ladder_routine()
    }

    fn outlasts_stall(&mut self, bot: &Bot) -> bool {
        self.sidesteps.begin(bot)
    }

    fn keys(&self, bot: &Bot, rungs: &Rungs) -> Buttons {
        let onward = if looks_down(bot, rungs) { Buttons::FORWARD } else { Buttons::empty() };
        onward | self.sidesteps.keys(bot)
    }
}
