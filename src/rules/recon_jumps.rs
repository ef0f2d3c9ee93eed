//! `recon-jumps`: a Recon super jumps only on purpose, along a straight path with floor under it.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Deadline, Events, Hook, IN_LINE, Memory, NO_LEAPING, Rule, SuperJump};
use crate::geometry::{Flat, Vec3};
use crate::mesh::AreaFlags;
use crate::movement::{Buttons, Class};
use crate::world::{Contents, Filter, Hull, Traits};

pub const RULE: Definition = Definition {
    name: "recon-jumps",
    summary: "Keeps a Recon's ordinary jumps from being super jumps, and checks the way before it leaps.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: ReconJumps::PARAMETERS,
    build: ReconJumps::build,
};

/// A Recon does not leap from an area with any of these.
const NO_TAKE_OFF: AreaFlags = AreaFlags::CLIFF.union(AreaFlags::PRECISE).union(AreaFlags::AVOID);
/// Brushes and terrain, but neither clips nor models that are entities.
const FLOORS: Filter = Filter {
    contents: Contents::BLOCKS_PLAYERS.difference(Contents::PLAYER_CLIP),
    ignored: Traits::MODEL_ENTITY,
};

parameters! {
    struct ReconJumps {
        /// A think that presses jump does not press sprint.
        plain_jumps: bool = true;
        /// It must already have this share of its greatest speed.
        least_speed: f32 = 0.5, 0.0..=1.0;
        /// The least time between looks along the path while unhurt, in seconds.
        interval: f32 = 1.0, 0.0..=60.0;
        /// A hurt Recon leaps only this far from its path's end, in units.
        least_to_go: f32 = 200.0, 0.0..=4096.0;
        /// An unhurt one needs this much straight path, in units.
        least_straight: f32 = 300.0, 0.0..=8192.0;
        /// The time that it expects to be in the air, in seconds.
        flight_time: f32 = 0.735, 0.0..=5.0;
        /// The path and the floor must go on this far past the landing, in units.
        run_out: f32 = 100.0, 0.0..=1024.0;
        /// Floor is also sought this far to either side, in units.
        floor_width: f32 = 64.0, 0.0..=512.0;
        /// And this far down, in units.
        floor_depth: f32 = 250.0, 0.0..=4096.0;
    }
}

impl Rule for ReconJumps {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::SuperJump, Hook::KeysOfJump]
    }

    fn keys_of_jump(&self, bot: &Bot) -> Option<Buttons> {
        let is_accident = bot.player.class == Class::Recon
            && bot.buttons().contains(Buttons::SPRINT)
            && !bot.events.contains(Events::SUPER_JUMP);
        (self.plain_jumps && is_accident).then(|| bot.buttons() - Buttons::SPRINT)
    }

    fn super_jump(&self, bot: &Bot, stock: SuperJump, memory: &Memory) -> Option<SuperJump> {
        let own = self.key_to_leap_by(bot, memory).map_or(SuperJump::No, SuperJump::ByKeys);
        (own != stock).then_some(own)
    }
}

impl ReconJumps {
    fn key_to_leap_by(&self, bot: &Bot, memory: &Memory) -> Option<Buttons> {
        let player = &bot.player;
        let way = player.buttons.axis(Buttons::FORWARD, Buttons::BACK);
        let onward = bot.view().level_forward() * way;
        let is_ready = way != 0.0
            && !player.buttons.contains(Buttons::JUMP)
            && player.is_upright()
            && player.velocity.dot(onward) >= self.least_speed * player.speed_limit
            && !bot.area_flags().intersects(NO_TAKE_OFF);
        if !is_ready || !self.has_cause(bot, memory) || bot.sampled_heading().dot(onward) < IN_LINE
        {
            return None;
        }
        let is_strafing = player.buttons.intersects(Buttons::SIDEWAYS);
        let boost =
            player.speed_limit * if is_strafing { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 };
        let flight = (player.velocity.flat() + onward * boost) * self.flight_time;
        let least = if bot.is_alarmed() { 0.0 } else { self.least_straight };
        let length = (flight.length() + self.run_out).max(least);
        (runs_straight(bot, onward, length) && self.has_floor(bot, flight))
            .then_some(if way > 0.0 { Buttons::FORWARD } else { Buttons::BACK })
    }

    fn has_cause(&self, bot: &Bot, memory: &Memory) -> bool {
        if bot.is_alarmed() {
            let end = bot.nodes_ahead().last();
            return end
                .is_some_and(|end| end.position.flat_distance(bot.feet()) >= self.least_to_go);
        }
        let next_look = memory.of::<Deadline>();
        let is_due = next_look.get().has_passed(bot.now);
        if is_due {
            next_look.set(bot.now.after(self.interval));
        }
        is_due
    }

    fn has_floor(&self, bot: &Bot, flight: Vec3) -> bool {
        let (onward, length) = (flight.heading(), flight.length());
        let distances = [0.25, 0.5, 0.75, 1.0].map(|share| share * length);
        distances.into_iter().chain([length + self.run_out]).all(|distance| {
            [0.0, self.floor_width, -self.floor_width].into_iter().all(|aside| {
                let top = bot.feet() + onward * distance + onward.left() * aside;
                bot.probes.tracer.sweep(Hull::RAY, top, top.raised(-self.floor_depth), FLOORS).hit()
            })
        })
    }
}

/// Whether the path goes on for `length` in one direction, through areas that allow a leap.
fn runs_straight(bot: &Bot, onward: Vec3, mut length: f32) -> bool {
    /// A shorter leg, in units, has no direction worth the name.
    const LEAST_LEG: f32 = 1.0;
    let mut from = bot.feet();
    for node in bot.nodes_ahead() {
        let leg = (node.position - from).flat();
        let turns = leg.length() > LEAST_LEG && leg.heading().dot(onward) < IN_LINE;
        if turns || bot.probes.flags(node.area).intersects(NO_LEAPING) {
            return false;
        }
        (from, length) = (node.position, length - leg.length());
        if length <= 0.0 {
            return true;
        }
    }
    false
}
